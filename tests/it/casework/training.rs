//! Exercises: setting, handing out, grading and the debrief.

use casework::{Assignment, Course, Help, Level, Overlap, Pair, Paper, Topic, Verdict, report};
use engine::gallery::{Details, Gallery, Submission};
use engine::progress::Progress;

use super::*;
use crate::support::Scratch;

const LATENT: MarkId = MarkId(0);
/// In the trainee's copy, where the first is on one of the trainer's two minutiae.
const FEATURES: [(f32, f32); 3] = [(163.0, 112.0), (60.0, 60.0), (90.0, 200.0)];

/// An exercise on `searched_case` whose source is the second print, handed out as `x`.
struct Class {
    case: Case,
    mark: MarkId,
    listed: Vec<MarkId>,
    scratch: Scratch,
}

impl Class {
    fn new(mated: bool, value: Option<Value>, help: Help) -> Self {
        let ((mut case, mark, listed), scratch) = (searched_case(), Scratch::new());
        let exercise = Assignment { value, ..case.exercise(mark, Some(listed[1]), mated, 2) };
        case.apply(Command::Assign(mark, exercise)).unwrap();
        case.apply(case.write_exercises(&scratch.path("x"), help).unwrap()).unwrap();
        Self { case, mark, listed, scratch }
    }

    /// A trainee's copy, committed with [`FEATURES`] as placed on `view`, if there is one.
    fn analysed(&self, name: &str, view: Option<View>, value: Value) -> Case {
        let mut theirs = Case::open(&self.scratch.path("x"), name).unwrap();
        if let Some(view) = view {
            let minutiae = FEATURES.map(|(x, y)| minutia(x, y)).into();
            mark_up(&mut theirs, LATENT, view, |markup| markup.minutiae = minutiae);
        }
        theirs.edit(LATENT, Edit::Value(Some(value))).unwrap();
        theirs.apply(Command::Commit(LATENT)).unwrap();
        theirs
    }

    /// Concludes on the listed prints, pairing [`FEATURES`] with those that are identified.
    fn say(&self, theirs: &mut Case, said: &[(usize, Conclusion)], machine: bool) {
        for &(index, conclusion) in said {
            let against = counterpart(&self.case, self.listed[index]);
            conclude(theirs, LATENT, against, conclusion);
            if conclusion == Conclusion::Identification {
                let pairs = FEATURES.map(|at| Pair { machine, ..Pair::new(at.into(), at.into()) });
                compare(theirs, LATENT, against, |it| it.pairs = pairs.into());
            }
        }
    }

    /// Signs if the rules allow it, and merges.
    fn collect(&mut self, theirs: &mut Case) -> casework::Grade {
        _ = theirs.sign(LATENT, "for the test", None);
        self.case.merge(theirs).unwrap();
        self.case.grade(self.case.returned.last().unwrap()).unwrap()
    }

    fn attempt(&mut self, name: &str, said: &[(usize, Conclusion)]) -> Paper {
        let mut theirs = self.analysed(name, Some(View::Original), Value::Identification);
        self.say(&mut theirs, said, false);
        self.collect(&mut theirs);
        self.case.papers().pop().unwrap()
    }
}

#[test]
fn generated_exercises_repeat_and_their_file_holds_neither_answers_nor_seed() {
    assert_ne!(Course::default().seed, Course::default().seed);
    let seed = 918_273_645;
    let course = Course { exercises: 2, mateless: 1, candidates: 2, seed, ..Course::default() };
    let generate = |course: &Course| course.generate("Trainer", &Progress::default()).unwrap().case;
    let (case, again) = (generate(&course), generate(&Course { exercises: 1, ..course.clone() }));
    assert_eq!(case.originals[..2], again.originals[..2]);
    let lists: Vec<_> = case.exercises().map(|(_, each)| each).collect();
    assert!(lists.iter().all(|each| each.candidates.len() == 2 && each.difficulty.is_some()));
    assert_eq!(lists.iter().filter(|each| each.is_mated()).count(), 1);

    let scratch = Scratch::new();
    case.write_exercises(&scratch.path("x"), Help::Off).unwrap();
    let bytes = scratch.read("x");
    for secret in
        ["918273645", "seed", "Trainer", ": mate", "mate:Some", "look-alike", "minutiae", "rival"]
    {
        assert!(!holds(&bytes, secret), "the exercises hold {secret:?}");
    }
    let theirs = Case::open(&scratch.path("x"), "Trainee").unwrap();
    assert!(theirs.is_practice());
    assert_eq!((theirs.latents().count(), theirs.exemplars().count()), (2, 4));
    assert!(theirs.marks.iter().all(|mark| mark.findings == Default::default()));
}

#[test]
fn a_hard_generated_exercise_is_measured_and_counts_only_minutiae_that_show() {
    let (level, seed) = (Some(Level::Hard), 5);
    let course = Course { exercises: 1, mateless: 0, candidates: 2, level, value: None, seed };
    let set = course.generate("Trainer", &Progress::default()).unwrap();
    let (mark, exercise) = set.case.exercises().next().unwrap();
    assert_eq!((exercise.difficulty.map(|it| it.level()), set.remarks.len()), (level, 0));

    let (finger, pixels) = (Finger::new(seed, 0), set.case.print(mark.id).unwrap().pixels);
    let mut latents =
        (0..80).flat_map(|it| [Grade::Ugly, Grade::Bad].map(|grade| finger.latent(it, grade)));
    let is_drawn = |it: &Impression| {
        it.print.pixels.crop_imm(0, 0, pixels.width(), pixels.height()) == *pixels
    };
    let truth = latents.find(is_drawn).unwrap().truth.minutiae;
    let (key, shows_ridges) = (&mark.markup().minutiae, set.case.ridge_test(mark.id).unwrap());
    assert!((6..truth.len()).contains(&key.len()) && key.iter().all(|it| truth.contains(it)));
    assert!(key.iter().all(|it| shows_ridges(it.at)));
}

#[test]
fn a_truth_table_gives_exercises_with_the_closest_non_mates_and_names_what_it_leaves_out() {
    let (scratch, (latent, rolled)) = (Scratch::new(), &*PRINTS);
    let finger = Finger::new(2, 17);
    let small = |print: &Impression| {
        let pixels = Arc::new(print.print.pixels.crop_imm(56, 56, 400, 400));
        Impression { print: Print { pixels, ..print.print.clone() }, ..print.clone() }
    };
    let prints = [
        ("mate", "Ann", small(&rolled[0])),
        ("again", "Ann", finger.rolled(1)),
        ("twin", "Bo", finger.twin().rolled(0)),
        ("small", "Cy", small(&rolled[1])),
        ("other", "Di", rolled[2].clone()),
    ];
    let prints = prints.map(|(name, subject, print)| Submission {
        details: Details { subject: Some(subject.into()), finger: None },
        ..Submission::file(scratch.write_print(&format!("prints/{name}.png"), &print, false))
    });
    let gallery = Gallery::in_memory("county").unwrap();
    gallery.enroll(&prints, &Progress::default()).unwrap();
    for name in ["sill", "typo", "two"] {
        scratch.write_print(&format!("{name}.png"), latent, true);
    }
    scratch.write("blank.png", b"no image");
    let rows = "latent,mate\nsill,mate\ntypo,nate\ntwo,mate\ntwo,twin\nlost,mate\nblank,mate\n";
    let table = scratch.write("truth.csv", rows);
    let course = Course { exercises: 3, mateless: 0, candidates: 3, ..Course::default() };
    let make = |course: &Course| {
        course.from_table((&table, None), &gallery, "Trainer", &Progress::default())
    };

    let set = make(&course).unwrap();
    let left_out = [
        "Only 1",
        "typo is left out: its mate nate",
        "two is left out",
        "lost is left",
        "blank is left",
    ];
    tells(&set.remarks.join("\n"), &left_out);
    let (mark, exercise) = set.case.exercises().next().unwrap();
    let names: Vec<_> = exercise.candidates.iter().map(|it| &*set.case.marks[it.0].label).collect();
    assert!(
        names.len() == 3
            && names[0] == "mate"
            && names.contains(&"small")
            && !names.contains(&"again")
    );
    let measured = exercise.difficulty.unwrap();
    let query = set.case.query(mark.id, &Default::default(), None, &Progress::default()).unwrap();
    let score = |&print: &MarkId| query.probe.compare(&set.case.template(print).unwrap()).score;
    let closest = exercise.candidates[1..].iter().map(score).fold(f32::MIN, f32::max);
    assert!((closest - measured.rival).abs() < 1.0, "{closest} {measured}");
    assert_eq!(set.case.doubts(mark.id), [""; 0]);

    // The fit leads to the very skin that left the mark.
    let anchor = exercise.fit.unwrap().anchor;
    let there = rolled[0].truth.to_image(latent.truth.to_finger(anchor.mark));
    assert!(anchor.exemplar.distance(there - Point::new(56.0, 56.0)) < 15.0);

    set.case.write_exercises(&scratch.path("x"), Help::Off).unwrap();
    let theirs = Case::open(&scratch.path("x"), "").unwrap();
    assert!(theirs.originals[1..].iter().all(|print| print.size == theirs.originals[1].size));
    assert!(!holds(&scratch.read("x"), "sill") && !holds(&scratch.read("x"), "county"));
    assert_ne!(measured.level(), Level::Hard);
    refused(make(&Course { level: Some(Level::Hard), ..course }), "holds no hard mark");
}

#[test]
fn own_prints_make_lists_of_the_closest_non_mates() {
    let (mut case, mark, listed) = searched_case();
    let same_finger = Exemplar { subject: "Suspect 1".into(), ..Exemplar::default() };
    case.add_exemplar(evidence("second card", 30.0), same_finger).unwrap();
    let mate = Some(listed[1]);
    assert_eq!(case.exercise(mark, mate, true, 3).candidates, [listed[1], listed[0], listed[2]]);
    assert_eq!(case.exercise(mark, mate, false, 9).candidates, [listed[0], listed[2], listed[3]]);
}

#[test]
fn a_non_mate_that_stood_out_for_an_own_mark_is_pointed_out() {
    let (mut case, (latent, rolled)) = (Case::new("Trainer", Purpose::Casework).unwrap(), &*PRINTS);
    let received = |it: &Impression| Evidence::of_print(it.print.clone()).unwrap();
    let mark = case.add_latent(received(latent).with_markup(latent.markup.clone())).unwrap();
    let candidates =
        rolled[..2].iter().map(|it| (received(it), Exemplar::default(), 9.0)).collect();
    let list = Returned { candidates, standing_out: Some(1), ..Returned::default() };
    let listed = case.record_search(mark, list).unwrap();
    for (mate, is_doubted) in [(listed[0], false), (listed[1], true)] {
        let exercise = case.measured(mark, case.exercise(mark, Some(mate), true, 2));
        assert_eq!(exercise.difficulty.unwrap().rival_stands_out, is_doubted);
    }
}

#[test]
fn a_key_never_says_no_mate_beside_the_print_that_was_identified() {
    let ((mut case, mark, listed), scratch) = (searched_case(), Scratch::new());
    let too_early = case.exercise(mark, None, true, 4);
    case.apply(Command::Assign(mark, too_early.clone())).unwrap();
    conclude(&mut case, mark, listed[2], Conclusion::Identification);
    sign(&mut case, mark);
    assert_eq!(case.known_mate(mark), Some(listed[2]));
    refused(case.write_exercises(&scratch.path("x"), Help::Off), "key says that it has no mate");
    refused(case.apply(Command::Assign(mark, too_early)), "key says that it has no mate");
    assert!(!case.exercise(mark, None, true, 4).candidates.contains(&listed[2]));

    // An erroneous identification makes a good exercise, but not by accident.
    case.apply(Command::Assign(mark, case.exercise(mark, Some(listed[0]), true, 4))).unwrap();
    tells(&case.doubts(mark).concat(), &["not the print that this case identifies"]);
}

#[test]
fn no_work_is_saved_into_the_file_that_was_handed_out() {
    let Class { mut case, mark, scratch, .. } = Class::new(true, None, Help::Off);
    case.sign(mark, "for the test", Some(&key("First Examiner"))).unwrap();
    case.write_package(&[mark], &scratch.path("package")).unwrap();
    for file in ["x", "package"] {
        let (before, own) = (scratch.read(file), scratch.path(format!("own {file}")));
        let mut theirs = Case::open(&scratch.path(file), "Dev").unwrap();
        theirs.edit(LATENT, Edit::Value(Some(Value::NoValue))).unwrap();
        refused(theirs.save(&scratch.path(file)), "the file that was handed out");
        assert!(scratch.read(file) == before);
        theirs.save(&own).unwrap();
        theirs.apply(Command::Commit(LATENT)).unwrap();
        theirs.save(&own).unwrap();
    }
}

#[test]
fn the_trainer_sets_when_the_software_helps() {
    for (help, withheld) in
        [(Help::Off, [true; 2]), (Help::AfterValue, [true, false]), (Help::On, [false; 2])]
    {
        let class = Class::new(true, None, help);
        let fresh = Case::open(&class.scratch.path("x"), "Dev").unwrap();
        let mut theirs = class.analysed("Dev", None, Value::Identification);
        assert_eq!([fresh.withholds_help(LATENT), theirs.withholds_help(LATENT)], withheld);
        let pairings = theirs.apply(Command::ShowPairings { mark: LATENT, against: MarkId(1) });
        assert_eq!(pairings.is_err(), withheld[1]);
        let other =
            casework::Settings { unaided: !theirs.settings.unaided, ..theirs.settings.clone() };
        refused(theirs.apply(Command::Settings(other)), "keeps the rules");
    }
}

#[test]
fn the_class_and_the_trainer_have_the_same_labels() {
    let Class { mut case, mark, scratch, .. } = Class::new(true, None, Help::Off);
    let shown =
        |case: &Case, mark| Vec::from_iter(case.candidates(mark).into_iter().map(|it| it.name));
    case.apply(case.write_exercises(&scratch.path("again"), Help::On).unwrap()).unwrap();
    assert_eq!(shown(&case, mark), ["Print 1A", "Print 1B"]);
    for file in ["x", "again"] {
        let theirs = Case::open(&scratch.path(file), "Dev").unwrap();
        assert_eq!(theirs.marks[0].label, case.class_name(mark));
        for (ours, its) in case.candidates(mark).into_iter().zip(theirs.candidates(LATENT)) {
            assert_eq!((ours.name, counterpart(&case, ours.id)), (its.name, its.id));
        }
    }
}

#[test]
fn returned_work_is_graded_against_the_truth() {
    use Conclusion::{Exclusion, Identification, Inconclusive};
    for (mated, said, verdict) in [
        (true, &[(1, Identification)][..], Verdict::Correct),
        (true, &[(1, Identification), (0, Identification)], Verdict::ErroneousIdentification),
        (true, &[(1, Exclusion)], Verdict::ErroneousExclusion),
        (true, &[(1, Inconclusive)], Verdict::Inconclusive),
        (true, &[(0, Exclusion)], Verdict::Unfinished),
        (false, &[(0, Exclusion)], Verdict::Unfinished),
        (false, &[(0, Exclusion), (2, Exclusion)], Verdict::Correct),
        (false, &[(0, Exclusion), (2, Inconclusive)], Verdict::Inconclusive),
        (false, &[(2, Identification)], Verdict::ErroneousIdentification),
    ] {
        let mut class = Class::new(mated, None, Help::Off);
        let mut theirs = class.analysed("=Trainee", Some(View::Original), Value::Identification);
        class.say(&mut theirs, said, false);
        mark_up(&mut theirs, LATENT, View::Original, |it| it.minutiae.push(minutia(20.0, 20.0)));
        // The list that counts is the one that was handed out.
        let changed = class.case.exercise(class.mark, Some(class.listed[1]), !mated, 4);
        class.case.apply(Command::Assign(class.mark, changed)).unwrap();

        let grade = class.collect(&mut theirs);
        assert_eq!(grade.verdict, verdict, "{said:?}");
        assert_eq!(
            (grade.minutiae, grade.late),
            (Some(Overlap { shared: 1, missed: 1, extra: 3 }), 1)
        );
        let scores = String::from_utf8(class.case.scores().unwrap()).unwrap();
        tells(&scores, &[&format!("\n'=Trainee,window-sill,{mated},{verdict},1,1,3,1,Exercise 1")]);
    }
}

#[test]
fn the_right_print_is_correct_only_on_the_trainees_own_signed_analysis() {
    use Value::{ExclusionOnly, Identification};
    let found = [(1, Conclusion::Identification)];
    for (view, value, expected, verdict, late, remark) in [
        (None, Identification, None, Verdict::Unsupported, 3, "marked before comparing: 0"),
        (Some(View::Machine), Identification, None, Verdict::Unsupported, 0, "comparing: 0"),
        (Some(View::Imported), Identification, None, Verdict::Unsupported, 0, "comparing: 0"),
        (Some(View::Original), ExclusionOnly, None, Verdict::Unsupported, 0, "the trainee's value"),
        (
            Some(View::Original),
            Identification,
            Some(ExclusionOnly),
            Verdict::Unsupported,
            0,
            "expected value",
        ),
        (
            Some(View::Original),
            Identification,
            Some(Identification),
            Verdict::Correct,
            0,
            "software: 3",
        ),
    ] {
        let mut class = Class::new(true, expected, Help::On);
        let mut theirs = class.analysed("Dev", view, value);
        class.say(&mut theirs, &found, true);
        let grade = class.collect(&mut theirs);
        assert_eq!((grade.verdict, grade.late), (verdict, late), "{view:?} {value:?}");
        tells(&grade.remarks.join(" "), &[remark]);
    }
    let mut class = Class::new(true, None, Help::Off);
    let mut theirs = class.analysed("Dev", Some(View::Original), Identification);
    class.say(&mut theirs, &found, false);
    class.case.merge(&theirs).unwrap();
    assert_eq!(class.case.papers()[0].attempts[&class.mark].grade.verdict, Verdict::Unsigned);
    assert_eq!(class.collect(&mut theirs).verdict, Verdict::Correct);
    assert_eq!(class.case.papers().len(), 1);
}

#[test]
fn the_value_decision_is_held_against_the_expected_one() {
    use Value::{ExclusionOnly, Identification, NoValue, NotAPrint};
    let limited = &[(1, Conclusion::Inconclusive), (0, Conclusion::Exclusion)][..];
    for (expected, value, said, result) in [
        (NoValue, NotAPrint, &[][..], "Correct"),
        (Identification, NoValue, &[], "Judged of no value"),
        (ExclusionOnly, ExclusionOnly, limited, "Correct"),
        (ExclusionOnly, Identification, limited, "Correct, other value"),
        (Identification, ExclusionOnly, limited, "Inconclusive, other value"),
        (NoValue, ExclusionOnly, limited, "Unsupported, other value"),
    ] {
        let mut class = Class::new(true, Some(expected), Help::Off);
        let mut theirs = class.analysed("Dev", None, value);
        class.say(&mut theirs, said, false);
        assert_eq!(class.collect(&mut theirs).to_string(), result);
    }
}

#[test]
fn the_debrief_shows_the_chosen_print_the_mate_the_rates_and_the_comments() {
    use Conclusion::{Exclusion, Identification};
    let mut earlier = Class::new(true, None, Help::Off);
    earlier.attempt(" dev", &[(1, Exclusion)]);
    let mut class = Class::new(true, None, Help::Off);
    for _ in 0..2 {
        class.case.apply(class.case.recall(&earlier.case).unwrap()).unwrap();
    }
    let dev = class.attempt("Dev", &[(0, Identification), (1, Exclusion)]);
    let eve = class.attempt("Eve", &[(1, Identification)]);
    assert_eq!(class.attempt("EVE", &[(0, Exclusion)]).trainee, "EVE (2)");
    let Class { mut case, mark, listed, scratch } = class;
    for (topic, text) in [
        (dev.topic(Some(mark)), "Count the ridges, Δ first."),
        (dev.topic(None), "Slow down."),
        (Topic { exercise: Some(mark), paper: None }, "A twisted touch."),
        (eve.topic(Some(mark)), "Well done."),
    ] {
        case.apply(Command::Comment(topic, text.into())).unwrap();
    }
    case.save(&scratch.path("key")).unwrap();
    let case = Case::open(&scratch.path("key"), "").unwrap();

    let history = case.history();
    let errors = |who| history.total(who).errors().map(|rate| (rate.count, rate.total));
    assert_eq!([errors(Some("Dev")), errors(None)], [[(1, 2), (2, 2)], [(1, 3), (2, 3)]]);
    let curves = history.chart(Some("Dev")).series;
    let points = |name| &curves.iter().find(|curve| curve.name == name).unwrap().points;
    assert_eq!(points("Dev: false positives"), &[[1.0, 0.0], [2.0, 1.0]]);
    assert_eq!(points("The class: false negatives"), &[[1.0, 1.0], [2.0, 0.5]]);

    let panes = case.spread(&case.returned[dev.attempts[&mark].work]).unwrap().panes;
    assert_eq!(Vec::from_iter(panes.iter().map(|pane| pane.print)), [mark, listed[0], listed[1]]);
    for _ in 0..2 {
        assert_eq!(
            report::write_debriefs(&case, &scratch.path("back"), &Progress::default())
                .unwrap()
                .len(),
            3
        );
    }
    assert!(scratch.path("back/Debrief for Dev - 2.pdf").exists());
    let text = poppler("pdftotext", &[], &scratch.path("back/Debrief for Dev.pdf"));
    let [chosen, mate] = [0, 1].map(|index| case.class_label(mark, listed[index]).unwrap());
    tells(&text, &[&format!("{chosen}: not the mate"), &format!("{mate}: the mate")]);
    tells(
        &text,
        &["Erroneous identification", "Δ first.", "Slow down.", "A twisted touch.", "2 of 3, 67%"],
    );
    omits(&text, &["Eve", "Well done", "Suspect", "card-", "window-sill"]);
}

#[test]
fn work_under_two_names_in_one_file_is_pointed_out() {
    let mut class = Class::new(true, None, Help::Off);
    let is_told =
        |grade: casework::Grade| grade.remarks.iter().any(|it| it.contains("another name"));
    let mut theirs = class.analysed("login", Some(View::Original), Value::Identification);
    assert!(!is_told(class.collect(&mut theirs)));
    theirs.examiner = "Ana".into();
    class.say(&mut theirs, &[(1, Conclusion::Identification)], false);
    assert!(is_told(class.collect(&mut theirs)));
}
