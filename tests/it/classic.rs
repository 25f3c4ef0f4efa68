//! The classic matchers, fusion, the search for a hand, and minutia verification.

use std::sync::atomic::{AtomicUsize, Ordering};

use engine::analysis::WholePrint;
use engine::gallery::{Coder, Gallery};
use engine::geometry::{Bounds, Direction, Point, Rigid};
use engine::learn::Stored;
use engine::matching::fusion::{Fusion, FusionError, Rule, Scored, best_assignment, highest_rank};
use engine::matching::{Matcher, Template};
use engine::pattern::CodeParams;
use engine::print::{Field, Markup, Minutia, MinutiaKind, Print};
use engine::progress::Progress;
use engine::stats::Rate;
use engine::synth::Grade;
use lab::classic::{
    Landmarks, MatcherKind, Panel, PlainReading, Portrait, PublishedCode, Skeleton, Typing,
    Verifier,
};
use lab::studies::fusion::Scores;
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};

use crate::support::{Scratch, finger};

fn scattered(seed: u64) -> Vec<Minutia> {
    let mut random = rand_pcg::Pcg64::seed_from_u64(seed);
    let mut minutia = |_| {
        let [x, y, degrees] = [300.0, 300.0, 360.0].map(|end| random.random_range(0.0..end));
        Minutia {
            at: Point::new(x, y),
            direction: Direction::from_degrees(degrees),
            kind: MinutiaKind::Ending,
            confidence: 1.0,
        }
    };
    (0..35).map(&mut minutia).collect()
}

/// With no flow, every ridge is taken to run straight.
fn portrait(minutiae: Vec<Minutia>) -> Portrait {
    Landmarks::new(minutiae, &Field::from_fn(Bounds::default(), 16.0, |_| [0.0; 2])).into()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn minutia_matchers_find_any_pose(seed in 0..1000_u64, rotation in -3.1..3.1_f32, x in -900.0..900.0_f32) {
        let pose = Rigid { rotation, shift: Point::new(x, 70.0) };
        let moved = |m: &Minutia| Minutia { at: pose.apply(m.at), direction: m.direction.turned(rotation), ..*m };
        let probe = portrait(scattered(seed)[..25].iter().map(moved).collect());
        let panel = Panel::of(&MatcherKind::OF_MINUTIAE);
        let [mate, other] = [seed, seed + 1].map(|seed| panel.scores(&probe, &portrait(scattered(seed))));
        for (mate, other) in mate.into_iter().zip(other) {
            prop_assert!(mate > 1.5 * other && mate <= 99.0 && other >= 0.0, "{mate} {other}");
        }
    }
}

#[test]
fn types_and_the_limit_on_rotation_forbid_pairs() {
    let original = portrait(scattered(3));
    let retyped = scattered(3).into_iter().map(|m| Minutia { kind: MinutiaKind::Bifurcation, ..m });
    let upside_down = scattered(3).into_iter().map(|m| Minutia {
        at: m.at * -1.0,
        direction: m.direction.turned(std::f32::consts::PI),
        ..m
    });
    let (retyped, upside_down) = (portrait(retyped.collect()), portrait(upside_down.collect()));
    for kind in MatcherKind::OF_MINUTIAE {
        let mut panel = Panel::of(&[kind]);
        assert!(
            panel.score(&original, &retyped) > 50.0 && panel.score(&original, &upside_down) > 50.0
        );
        (panel.typing, panel.params.max_rotation) = (Typing::Phase, 0.5);
        assert!(
            panel.score(&original, &retyped) == 0.0 && panel.score(&original, &upside_down) < 30.0,
            "{kind}"
        );
        assert_eq!(panel.score(&portrait(Vec::new()), &original), 0.0);
    }
}

#[test]
fn every_matcher_compares_searches_and_evaluates() {
    let scratch = Scratch::new();
    for number in 1..=3 {
        scratch.rolled(&format!("prints/f{number}.png"), &finger(number), 0);
    }
    scratch.rolled("again.png", &finger(2), 1);
    scratch.write("truth.csv", "latent,mate\nagain,f2\n");
    scratch.run(&["enroll", "g.db", "prints"]).exits(0);
    for matcher in &MatcherKind::ALL[1..] {
        let run = |args: &[&str]| {
            scratch.run(&[args, &["--csv", "--matcher", matcher.name()]].concat()).exits(0).rows()
        };
        let pairs = run(&["compare", "again.png", "prints"]);
        let best = pairs
            .iter()
            .max_by(|a, b| a[2].parse::<f32>().unwrap().total_cmp(&b[2].parse().unwrap()));
        assert_eq!(best.unwrap()[..2], ["again", "f2"], "{matcher}");
        let list = run(&["search", "g.db", "again.png", "--hypotheses", "1"]);
        assert_eq!((list.len(), list[0][2].as_str()), (3, "f2"), "{matcher}");
    }
    // The second search reads the codes that the first one stored.
    scratch.run(&["enroll", "fresh.db", "prints"]).exits(0);
    let [first, second] = [0; 2].map(|_| {
        let search =
            ["search", "fresh.db", "again.png", "--csv", "--matcher", "fingercode", "--quick"];
        scratch.run(&search).exits(0).rows()
    });
    assert_eq!(first, second);
    let evaluate =
        ["evaluate", "g.db", "truth.csv", "--csv", "--matcher", "dynamic", "--hypotheses", "1"];
    assert_eq!(scratch.run(&evaluate).exits(0).rows()[0][..3], ["all", "1", "1.0000"]);
    scratch.run(&[&evaluate[..], &["--crowd", "5"]].concat()).exits(2);
    scratch.run(&["compare", "prints", "--minutiae", "verified"]).exits(2);
    let bare = scratch.write_minutiae([1]);
    scratch.run_on(&["search", "g.db", "--matcher", "hough"], &bare).exits(0);
    scratch.run_on(&["search", "g.db", "--matcher", "fingercode"], &bare).exits(1).says("no image");
}

/// Two matchers with independent errors, and a third that is noise.
fn noisy_scores(count: usize) -> Vec<Scored> {
    let mut random = rand_pcg::Pcg64::seed_from_u64(5);
    let mut row = |index: usize| {
        let genuine = index.is_multiple_of(3);
        let mut draw = |gap: f32| {
            random.sample::<f32, _>(rand_distr::StandardNormal) + gap * f32::from(genuine)
        };
        Scored { scores: vec![draw(2.5), 50.0 + 10.0 * draw(2.5), draw(0.0)], genuine }
    };
    (0..count).map(&mut row).collect()
}

#[test]
fn the_likelihood_ratio_follows_the_true_one_and_selection_drops_noise() {
    let (rows, names) = (noisy_scores(1500), ["a", "b", "noise"].map(String::from));
    let rows: Vec<&Scored> = rows.iter().collect();
    let subsets = Fusion::subsets(&names, &rows).unwrap();
    assert_eq!(subsets.len(), 7);
    assert_eq!(subsets[0].0.names().take(2).collect::<Vec<_>>(), ["a", "b"]);
    assert_eq!(subsets[6].0.names().collect::<Vec<_>>(), ["noise"]);
    let both = Fusion::fit(&names, &[0, 1], &rows).unwrap();
    // Two unit Gaussians 2.5·√2 apart differ by 1.846 in the integral, and are equal midway.
    assert!((both.separation(&rows) - 1.846).abs() < 0.06);
    let ratio = |scores: [f32; 2]| both.fuse(Rule::LikelihoodRatio, &scores);
    assert!(
        ratio([1.25, 62.5]).abs() < 0.3 && ratio([0.0, 50.0]) < -1.0 && ratio([2.5, 75.0]) > 1.0
    );
    assert!(ratio([1e6, 1e6]) > 1.0 && ratio([-1e6, -1e6]) < -1.0);
    assert_eq!(Fusion::from_bytes(&both.to_bytes()).unwrap(), both);
    assert_eq!(Fusion::fit(&names, &[0], &rows[..6]), Err(FusionError::TooFew));
}

#[test]
fn a_labs_table_is_studied_and_trained_on() {
    let scratch = Scratch::new();
    let line = |row: Scored| {
        let kind = if row.genuine { "Genuine" } else { "Impostor" };
        format!("{kind};{};{};checked\r\n", row.scores[0], row.scores[1]).replace('.', ",")
    };
    let lines: String = noisy_scores(600).into_iter().map(line).collect();
    let table = scratch.write("lab.csv", format!("\u{feff}Kind;Dynamic;Theirs;Remarks\r\n{lines}"));
    let findings = Scores::read(&table, &[]).unwrap().study(&Progress::default()).unwrap();
    let errors: Vec<f32> =
        findings.table("errors").unwrap().rows.iter().map(|row| row[1].parse().unwrap()).collect();
    assert!(errors[2..].iter().all(|&fused| fused < 0.7 * errors[0].min(errors[1])), "{errors:?}");

    scratch
        .run(&["train", "fusion", "lab.csv", "--out", "both.model"])
        .exits(0)
        .says("dynamic, theirs");
    scratch.run(&["train", "fusion", "lab.csv", "--out", "lab.csv"]).exits(2);
    scratch
        .run(&["train", "fusion", "lab.csv", "--matchers", "dynamic", "--out", "one.model"])
        .exits(0);
    (0..2).for_each(|index| scratch.rolled(&format!("p/{index}.png"), &finger(1), index));
    scratch.run(&["compare", "p", "--fusion", "both.model"]).exits(1).says("theirs");
    scratch.run(&["compare", "p", "--fusion", "lab.csv"]).exits(1).says("not a fusion model");
    let rows = scratch.run(&["compare", "p", "--fusion", "one.model", "--csv"]).exits(0).rows();
    assert!(rows[0][2].parse::<f32>().unwrap() > 0.0);
    scratch.write("bad.csv", "kind,x\ngenuine,1\nmaybe,2\n");
    scratch.run(&["stats", "fusion", "bad.csv"]).exits(1).says("genuine or impostor");
}

#[test]
fn a_table_that_repeats_one_genuine_row_and_nine_impostors_is_studied() {
    let line = |row: usize| match row % 10 {
        0 => format!("genuine,{}\n", 50 + row % 7),
        _ => format!("impostor,{}\n", row % 13),
    };
    let (scratch, lines) = (Scratch::new(), (0..300).map(line).collect::<String>());
    let table = scratch.write("lab.csv", format!("kind,ours\n{lines}"));
    let findings = Scores::read(&table, &[]).unwrap().study(&Progress::default()).unwrap();
    assert!(findings.table("errors").unwrap().rows.iter().all(|row| row[1] == "0.00"));
}

#[test]
fn a_study_takes_no_mate_for_a_stranger_and_no_file_for_two_impressions() {
    let scratch = Scratch::new();
    scratch.run_on(&["enroll", "g.db"], &scratch.write_minutiae(0..4)).exits(0);
    let table = scratch.write("t.csv", "latent,mate\nm0.xyt,m0\nm0.xyt,m1\nm2.xyt,mistyped\n");
    let gallery = Gallery::open(scratch.path("g.db")).unwrap();
    let (trials, quiet) = (engine::evaluation::read_truth(&table).unwrap(), Progress::default());
    let scores = Scores::of_searches(&gallery, &trials, &["hough".into()], None, &quiet).unwrap();
    let mut kinds: Vec<_> =
        scores.comparisons.iter().map(|it| (&*it.prints[1], it.scored.genuine)).collect();
    kinds.sort();
    assert_eq!(kinds, [("m0", true), ("m1", true), ("m2", false), ("m3", false)]);
    assert_eq!(scores.refused, ["m2.xyt: its mate mistyped is not in the gallery"]);
    scratch.run(&["stats", "restoration", "g.db", "t.csv"]).exits(1).says("its mate mistyped");

    for name in ["set/1_1.png", "set/1_1.tif"] {
        scratch.write_print(name, &finger(0).plain(0), false);
    }
    scratch.run(&["stats", "fingercode", "set"]).exits(1).says("already named 1_1");
}

#[test]
fn fingers_are_assigned_once_and_lists_fuse_by_highest_rank() {
    assert_eq!(best_assignment(&[vec![5.0, 4.0, 0.0], vec![5.0, 1.0, 0.0]]), (9.0, vec![1, 0]));
    let lists =
        [vec![('a', 3.0), ('b', 2.5), ('c', 2.0)], vec![('c', 9.0), ('a', 8.0), ('d', 7.0)]];
    assert_eq!(highest_rank(&lists), [('c', 9.0), ('a', 8.0), ('b', 2.5), ('d', 7.0)]);
}

#[test]
fn latents_of_one_hand_find_their_subject_and_fingers() {
    let scratch = Scratch::new();
    let mut details = String::from("print,subject,finger\n");
    for number in 0..6 {
        scratch.rolled(&format!("prints/f{number}.png"), &finger(number), 0);
        details +=
            &format!("f{number},{},{}\n", ["Ash", "Elm"][number as usize / 3], 7 + number % 3);
    }
    scratch.write("details.csv", details);
    scratch.run(&["enroll", "g.db", "prints", "--details", "details.csv"]).exits(0);
    for number in [3, 5] {
        let latent = finger(number).latent(0, Grade::Good);
        let path = scratch.write(&format!("marks/m{number}.png"), "");
        engine::formats::write_image(&path, &latent.print.pixels, Some(500.0)).unwrap();
        engine::formats::write_markup(&engine::formats::markup_path(&path), &latent.markup)
            .unwrap();
    }
    let rows =
        scratch.run(&["hand", "g.db", "marks", "--csv", "--hypotheses", "1"]).exits(0).rows();
    let cells = |row: usize| [0, 1, 2, 4, 5, 6].map(|column| rows[row][column].as_str());
    assert_eq!(
        [cells(0), cells(1)],
        [["1", "Elm", "left", "m3", "f3", "7"], ["1", "Elm", "left", "m5", "f5", "9"]]
    );
    assert!(rows[0][3].parse::<f32>().unwrap() > rows[2][3].parse().unwrap());
    scratch.run_on(&["hand", "g.db"], &scratch.write_minutiae(0..6)).exits(1).says("from 1 to 5");
}

#[test]
fn the_verifier_gets_nine_patches_in_ten_right_on_other_fingers() {
    let examples = Verifier::generated(3, 99, &Progress::default()).unwrap();
    let right =
        Rate::of(examples.iter().map(|example| Verifier::shipped().unwrap().is_right(example)));
    assert!(right.total > 300 && right.share() > 0.9, "{right:?}");
}

#[test]
fn the_verifier_drops_the_plain_extractors_false_minutiae_and_keeps_true_ones() {
    let (mut kept_true, mut kept_false, mut found) = (Vec::new(), Vec::new(), Vec::new());
    for impression in (1..=4).map(|number| finger(number).rolled(0)) {
        let grey = WholePrint::grey(&impression.print, &Default::default()).unwrap();
        let (truth, detected) = (impression.truth.minutiae, PlainReading::of(&grey).minutiae);
        let same = |a: &Minutia, b: &Minutia| {
            a.at.distance(b.at) < 8.0 && a.direction.minus(b.direction).abs() < 0.6
        };
        found.extend(truth.iter().map(|t| detected.iter().any(|m| same(m, t))));
        for minutia in &detected {
            let kept = Verifier::shipped().unwrap().accepts(&grey, minutia);
            if truth.iter().any(|t| same(minutia, t)) {
                kept_true.push(kept);
            } else if truth.iter().all(|t| t.at.distance(minutia.at) > 12.0) {
                kept_false.push(kept);
            }
        }
    }
    let [found, kept_true, kept_false] =
        [found, kept_true, kept_false].map(|all| Rate::of(all).share());
    assert!(
        found > 0.5 && kept_true > 0.85 && kept_false < 0.5,
        "{found} {kept_true} {kept_false}"
    );
}

#[test]
fn fingercode_needs_no_core_and_the_published_one_rejects_by_its_rule() {
    let whole = |number, index| finger(number).rolled(index).print;
    let cut = |print: Print, top| Print {
        pixels: print.pixels.crop_imm(100, top, 300, 170).into(),
        ..print
    };
    let [several, published] =
        [MatcherKind::Fingercode, MatcherKind::FingercodePublished].map(|kind| Panel::of(&[kind]));
    let read = |panel: &Panel, print: Print| panel.features(&print, &Default::default());
    let tip = read(&several, cut(whole(1, 1), 20)).unwrap();
    let [mate, second, third] =
        [1, 2, 3].map(|n| several.score(&tip, &read(&several, whole(n, 0)).unwrap()));
    assert!(mate > second && mate > third, "{mate} {second} {third}");
    let refusal = read(&published, cut(whole(1, 1), 20)).unwrap_err().to_string();
    assert!(
        refusal.contains("Prabhakar's rule") && refusal.contains("leaves the image"),
        "{refusal}"
    );

    let code =
        |print: Print| PublishedCode::of(&WholePrint::of(&print, &Default::default()).unwrap());
    // The larger disc leaves this image, as it does a live scanner's.
    let print = whole(2, 1);
    let centre = CodeParams::MATCHING.centre(&WholePrint::of(&print, &Default::default()).unwrap());
    let [left, top] = centre.map(|at| [at.x, at.y].map(|part| part as u32 - 145)).unwrap();
    let small = Print { pixels: print.pixels.crop_imm(left, top, 290, 290).into(), ..print };
    let (rolled, plain) = (code(whole(2, 0)).unwrap(), code(small).unwrap());
    assert_eq!([rolled.features(), plain.features()], [896, 640]);
    assert_eq!(PublishedCode::from_bytes(&rolled.to_bytes()).unwrap(), rolled);
    assert!(plain.score(&rolled) > plain.score(&code(whole(3, 0)).unwrap()));
}

/// Codes a print as its stamp, and counts how often it does.
struct Counting(i64, AtomicUsize);

impl Coder for Counting {
    fn name(&self) -> &'static str {
        "test"
    }

    fn stamp(&self) -> i64 {
        self.0
    }

    fn code(&self, _: &Print, _: &Markup) -> Result<Vec<u8>, engine::gallery::Error> {
        self.1.fetch_add(1, Ordering::Relaxed);
        Ok(format!("code number {}", self.0).into_bytes())
    }
}

#[test]
fn a_gallery_makes_a_code_once_and_again_when_its_coder_changes() {
    let (scratch, progress) = (Scratch::with_gallery(2), Progress::default());
    let made = |stamp: i64| {
        let (gallery, coder) =
            (Gallery::open(scratch.path("g.db")).unwrap(), Counting(stamp, 0.into()));
        let entries = gallery.entries(&Default::default(), 0, 9).unwrap();
        gallery.store_codes(&entries, &coder, &progress).unwrap();
        assert_eq!(
            gallery.code(entries[0].id, &coder).unwrap(),
            format!("code number {stamp}").as_bytes()
        );
        assert!(gallery.thumbnail(entries[0].id).unwrap().width() > 0);
        coder.1.into_inner()
    };
    assert_eq!([made(1), made(1), made(2)], [2, 0, 2]);
    scratch.run(&["gallery", "check", "g.db"]).exits(0);
    scratch.run(&["gallery", "rebuild", "g.db"]).exits(0);
    assert_eq!(made(2), 2);
}

#[test]
fn the_skeleton_types_minutiae_and_a_negative_swaps_the_types() {
    let truth = finger(4).plain(0).truth;
    let [skeleton, negative] =
        [1.0, -1.0].map(|sign| Skeleton::of(&truth.ridges.map(|_, value| sign * value)));
    let kinds = truth.minutiae.iter().map(|m| [m.kind, skeleton.kind(m), negative.kind(m)]);
    // Many minutiae are half-way between the two types, so agreement with the truth is partial.
    assert!(Rate::of(kinds.clone().map(|[truth, own, _]| own == truth)).share() > 0.6);
    assert!(Rate::of(kinds.map(|[_, own, swapped]| own != swapped)).share() > 0.8);
}

#[test]
fn a_mirror_image_is_found_only_when_asked_for() {
    let print = finger(2).plain(0).print;
    let flipped = engine::print::Print { pixels: print.pixels.fliph().into(), ..print.clone() };
    let [ours, theirs] =
        [flipped, print].map(|print| Template::extract(&print, &Default::default()).unwrap());
    let panel = Panel::of(&[MatcherKind::Dynamic]);
    let exemplar = panel.exemplar(theirs);
    let [plain, mirrored] = [false, true].map(|mirrored| {
        let options = engine::matching::SearchOptions { mirrored, ..Default::default() };
        panel.score(&panel.bare_latent(&ours, &options).unwrap(), &exemplar)
    });
    assert!(mirrored > 2.0 * plain, "{plain} {mirrored}");
}

#[cfg(feature = "gui")]
#[test]
fn the_lab_studies_fusion_and_verification() {
    let mut window = crate::driver::Window::open(None);
    window.click("Lab").click("Fusion");
    assert!(window.shows("best matcher alone") && window.shows("Simulated data"));
    window.click("Correlations table").click("Dynamic warping chart");
    assert!(window.shows("Hough transform and String distance"));
    window.click("Minutia checks");
    assert!(window.shows("generated, true labels") && window.shows("Verifying takes the plain"));
    window.click("Errors table");
    assert!(window.shows("verified and typed"));
}
