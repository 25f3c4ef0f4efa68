//! The examiner's and the verifier's day, each from start to finish.

use std::path::Path;

use casework::{
    Command, Conclusion, Edit, Evidence, Exemplar, Gyro, MarkId, Standing, Value, report,
};
use egui::{Key, Modifiers, vec2};

use super::*;

impl Window {
    pub(super) fn open_case(&mut self, path: &Path) -> &mut Self {
        self.chord(Modifiers::COMMAND | Modifiers::SHIFT, Key::O).choose(path)
    }

    /// Makes a key if one is asked for, and answers any challenge.
    pub(super) fn sign(&mut self, name: &str) -> &mut Self {
        self.click("Sign opinion…").fill("Your name", name);
        for field in ["Explanation", "Passphrase", "Passphrase again"] {
            if self.query_all_by_label(field).next().is_some() {
                self.fill(field, "as it says here");
            }
        }
        self.click("Sign")
    }

    pub(super) fn save_public_key(&mut self, path: &Path) -> &mut Self {
        self.click_containing("At work: ").click("Save my public key…").choose(path)
    }

    /// Where the pixels of the mark and of a rolled exemplar lie when Compare opens.
    fn on_panes(&self) -> [impl Fn(Point) -> Pos2 + use<>; 2] {
        let region = self.markup().roi.bounds().unwrap();
        let room = region.size() * 0.12;
        let panes = ["Mark image", "Exemplar image"].map(|name| self.get_by_label(name).rect());
        let shown = Bounds { min: region.min - room, max: region.max + room };
        let left = View::default().fitting(shown, panes[0].size() * 0.97);
        let right = View { centre: Point::new(256.0, 256.0), ..left };
        [Transform::new(left, panes[0], 1.0), Transform::new(right, panes[1], 1.0)]
            .map(|transform| move |at| transform.to_screen(at))
    }

    /// Commits the current mark of a handout as of value, and presses a key on each candidate.
    pub(super) fn examine(&mut self, key_for: impl Fn(&Case, MarkId) -> Option<Key>) -> &mut Self {
        self.click("Analyse").press(Key::Num1).click("Commit and compare");
        for candidate in self.case().candidates(self.mark().id) {
            self.press(Key::ArrowDown);
            if let Some(key) = key_for(self.case(), candidate.id) {
                self.press(key);
            }
        }
        self
    }
}

#[test]
fn the_examiners_day() {
    let (scratch, latent, mate) = (Scratch::new(), latent(), Finger::new(SEED, MATE).rolled(0));
    let (_, gallery) = gallery_of(&scratch, 16..19);
    let smudge =
        save(&scratch, "smudge.png", &Finger::new(SEED, 1).latent(0, Grade::Ugly), Some(500.0));
    let mut window = Window::open(Some(&smudge));
    window.press(Key::Num3).click("ACE-V").sign("Ana Examiner");
    assert_eq!(window.case().standing(window.mark().id), Standing::Unverified);

    // Analysis.
    window.chord(Modifiers::COMMAND, Key::O).choose(&save(
        &scratch,
        "sill.png",
        &latent,
        Some(500.0),
    ));
    let (on, mark) = (window.on_latent(), window.mark().id);
    let outline: Vec<_> = latent.markup.roi.0.iter().map(|&at| on(at)).collect();
    window.press(Key::F).drag(&outline).press(Key::M);
    let features: Vec<_> =
        latent.truth.minutiae.iter().step_by(4).take(4).map(|each| each.at).collect();
    features[..3].iter().for_each(|&at| {
        _ = window.drag(&[on(at), on(at) + vec2(12.0, 0.0), on(at) + vec2(25.0, 0.0)])
    });
    let placed = window.markup().minutiae.into_iter().map(|each| each.at);
    let features: Vec<_> = placed.chain([features[3]]).collect();
    window
        .press(Key::Y)
        .press(Key::B)
        .drag(&[on(features[0]), on(features[1]), on(features[2])])
        .press(Key::V);
    window.press(Key::Num1).click("Notes").fill("Substrate", "Painted wood");
    assert!(window.case().snapshots.is_empty());

    // The householder's print first, then the gallery.
    window.click("Compare").click("Add prints…").choose(&rolled(&scratch, 40));
    assert_eq!(window.mark().findings.notes.substrate, "Painted wood");
    window
        .fill("Subject", "Householder")
        .pick("Role", "Elimination")
        .pick("Shows", "ten-print card")
        .click("Add");
    assert!(window.case().snapshots.is_empty(), "no exemplar has been shown");
    window.press(Key::ArrowDown).press(Key::Num1);
    let analysis = window.case().snapshots[&mark].findings.clone();
    let colours: Vec<_> = analysis.markup.minutiae.iter().map(Gyro::of).collect();
    assert_eq!(
        (colours, analysis.clarity.len()),
        (vec![Gyro::Green, Gyro::Green, Gyro::Yellow], 1)
    );
    window.click("Analyse").click("Search this mark").use_gallery(&gallery).click("Compare");

    // Comparison and evaluation.
    window.press(Key::ArrowDown).press(Key::P);
    let against = window.shell().against.unwrap();
    assert_eq!(window.case().marks[against.0].label, "finger-17");
    assert!(!window.shows("finger-17") && !window.shows("Householder"));
    let ([left, right], across) =
        (window.on_panes(), |at| mate.truth.to_image(latent.truth.to_finger(at)));
    features.iter().for_each(|&at| _ = window.click_at(left(at)).click_at(right(across(at))));
    window.press(Key::C).click_at(left(features[0])).click_at(left(features[3]));
    window.press(Key::T).drag(&[left(features[0]), left(features[1]), left(features[2])]);
    window.press(Key::A).press(Key::X).press(Key::B).press(Key::B).press(Key::M);
    let comparison = window.mark().comparisons[&against].clone();
    assert!(
        comparison
            .pairs
            .iter()
            .zip(&features)
            .all(|(pair, &at)| pair.exemplar.distance(across(at)) < 2.0)
    );
    let late: Vec<_> =
        comparison.pairs.iter().map(|pair| window.case().is_late(mark, pair)).collect();
    assert_eq!(late, [false, false, false, true]);
    assert!(
        comparison.counts[0].ridges > 0
            && comparison.traces.len() == 1
            && comparison.alignment.is_some()
    );
    assert!(window.shows("Accept ") && comparison.conclusion.is_none());
    window
        .press(Key::D)
        .click_at(right(across(features[0])) + vec2(30.0, 30.0))
        .click("Scar")
        .click("Add note");
    window.press(Key::Num3).fill("Basis", "Four minutiae in sequence").pick("About", "right index");
    window
        .click("Grade and chart the pairs")
        .click("Chart pair 2")
        .click("Grade pair 4")
        .click("low confidence");
    window.click("Exemplar").click("Invert").press(Key::Escape);
    let comparison = &window.mark().comparisons[&against];
    assert_eq!(
        (comparison.notes.len(), comparison.pairs[1].uncharted, comparison.pairs[3].grade),
        (1, true, Some(Gyro::Red))
    );
    assert!(engine::print::Step::invert(&window.case().marks[against.0].markup().steps));
    window.press(Key::ArrowDown).press(Key::Num2).click("The exemplar is unclear").click("Record");
    window.sign("Ana Examiner");

    window.click("Report").fill("Case number", "B-17").click("Preview");
    assert!(
        window.shows("Identification: finger-17, right index")
            && window.shows("(The exemplar is unclear)")
    );
    assert!(window.pick("Chapter", "Notes on sill").shows("Four minutiae in sequence"));
    assert!(window.click("Overview").shows("Incomplete: fingers and palms needed"));
    window.click("For experts").click("Bench notes…").choose(&scratch.path("notes.pdf"));
    window.click("For experts").click("Signed opinions…").choose(&scratch.path("signed"));
    assert!(
        scratch.path("notes.pdf").exists() && scratch.path("signed/opinion-2.txt.sig").exists()
    );
    window.shell().against = Some(against);
    window.click("Compare").click("Chart…").choose(&scratch.path("chart.png")).click("Report");
    window.click("Export PDF…").choose(&scratch.path("report.pdf"));
    window.click("Journal").chord(Modifiers::COMMAND, Key::S).choose(&scratch.path("b.ridgecase"));
    assert!(scratch.read("report.pdf").starts_with(b"%PDF"));
    let filed = Case::open(&scratch.path("b.ridgecase"), "").unwrap();
    assert_eq!((&*filed.settings.title, filed.overall_standing()), ("B-17", Standing::Unverified));
    assert_eq!(filed.conclusion(mark, against), Some(Conclusion::Identification));
    assert!(
        image::open(scratch.path("chart.png")).unwrap().to_rgb8()
            == report::chart(&filed, mark, against).unwrap()
    );
}

#[test]
fn the_verifiers_day() {
    let scratch = Scratch::new();
    let read = |path: PathBuf| Evidence::read(&path, None).unwrap().remove(0);
    let mut case = Case::new("Ana Examiner", Default::default()).unwrap();
    let mark = case.add_latent(read(marked_latent(&scratch))).unwrap();
    let prints = [MATE, 3, 4].map(|finger| {
        case.add_exemplar(read(rolled(&scratch, finger)), Exemplar::default()).unwrap()
    });
    case.edit(mark, Edit::Value(Some(Value::Identification))).unwrap();
    case.apply(Command::Commit(mark)).unwrap();
    case.save(&scratch.path("case.ridgecase")).unwrap();

    let mut first = Window::open(Some(&scratch.path("case.ridgecase")));
    first
        .click("Compare")
        .press(Key::ArrowDown)
        .press(Key::Num3)
        .sign("Ana Examiner")
        .save_public_key(&scratch.path("Ana.pub"))
        .click("Review");
    for name in ["Bea", "Cem"] {
        let (package, returned) = (
            scratch.path(format!("for {name}.ridgecase")),
            scratch.path(format!("{name}.ridgecase")),
        );
        first.click("Package all signed marks…").choose(&package);

        let mut verifier = Window::open(Some(&package));
        assert!(verifier.audit().shows("are intact"));
        assert!(verifier.click("Compare").press(Key::ArrowDown).shows("Analyse the mark first"));
        let aliases = &first.case().handouts.last().unwrap().aliases;
        let identifies = |print: MarkId| name == "Cem" && aliases[print.0].mark == prints[0];
        verifier
            .click("Review")
            .fill("Your name", name)
            .examine(|_, print| identifies(print).then_some(Key::Num3));
        assert!(
            verifier.shows("3 OF 3 VIEWED")
                && !verifier.shows("finger-")
                && !verifier.shows("Ana Examiner")
        );
        verifier.press(Key::N).sign(name).save_public_key(&scratch.path(format!("{name}.pub")));
        verifier.click("Review").click("Save for return…").choose(&returned);

        first.click("Merge returned file…").choose(&returned).audit();
        assert_eq!(first.case().standing(mark), Standing::Disputed);
        assert!(first.shows(if name == "Bea" {
            "Difference of opinion"
        } else {
            "signer not confirmed"
        }));
        assert!(first.shows("Second comparison") && !first.shows("Not shown to be blind"));
    }
    first
        .click("File")
        .click("Laboratory profile…")
        .click("Make a profile…")
        .choose(&scratch.path("county"));
    for name in ["Ana", "Bea", "Cem"] {
        first.click("Add keys…").choose(&scratch.path(format!("{name}.pub")));
    }
    assert!(first.click("Save profile").shows("Agrees"));
    first.fill("Remark", "Discussed by all three").click("Record as the resolution");
    assert_eq!(first.case().standing(mark), Standing::Resolved);
    let said: Vec<_> =
        first.case().reviews(mark).map(|review| review.conclusion(prints[0])).collect();
    assert_eq!(said, [Some(Conclusion::Exclusion), Some(Conclusion::Identification)]);
}
