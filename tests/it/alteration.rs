//! Altered prints: the generator's, their detection, and the restoration of Z-cuts.

use engine::analysis::Exemplar;
use engine::geometry::{Bounds, Point};
use engine::matching::Matcher;
use engine::pattern::alteration::{
    AlterationDetector, AlterationMaps, CutError, Finding, YoonMaps, ZCut,
};
use engine::print::{Channel, Field, Markup, Print, picture};
use engine::stats::Rate;
use engine::synth::{Alteration, Surgery};
use lab::classic::{MatcherKind, Panel};
use proptest::prelude::*;

use crate::support::{Scratch, finger};

fn examine(print: &Print) -> Finding {
    AlterationDetector::shipped()
        .unwrap()
        .examine(&AlterationMaps::of(print, &Markup::default()).unwrap())
}

#[test]
fn alterations_without_seams_are_found_and_seams_alone_are_not() {
    let (mut found, mut alarms) = (Vec::new(), Vec::new());
    for seed in 0..4 {
        let print = finger(seed).rolled(0).print;
        let sham = Alteration::Sham.apply(&print, &Surgery { seed, ..Surgery::default() }).print;
        alarms.extend([&print, &sham].map(|print| examine(print).score >= 0.5));
        // Imitation is made to pass for natural.
        for kind in Alteration::ALL.into_iter().filter(|&kind| kind != Alteration::Imitation) {
            let altered = kind.apply(&print, &Surgery { seed, seams: false, ..Surgery::default() });
            let Finding { score, heat } = examine(&altered.print);
            let warmth = |inside: bool| {
                let cells = heat.iter().filter(|(at, _)| altered.outline.contains(*at) == inside);
                Rate::of(cells.map(|(_, &heat)| heat > 0.5)).share()
            };
            found.push(score >= 0.5 && warmth(true) > 3.0 * warmth(false));
        }
    }
    assert!(
        Rate::of(found.clone()).count >= 11 && Rate::of(alarms.clone()).count <= 1,
        "{found:?} {alarms:?}"
    );
}

fn yoons_maps(print: &Print) -> YoonMaps {
    YoonMaps::new(&Exemplar::read(print, &Markup::default()).unwrap()).unwrap()
}

#[test]
fn yoons_histograms_follow_the_finger_when_it_is_turned_and_moved() {
    let print = finger(1).plain(0).print;
    let grey = Field { origin: Point::default(), step: 1.0, cells: print.grey(Channel::Luminance) };
    let (middle, blank) = (grey.bounds().centre(), grey.cells[(0, 0)]);
    let laid = |centre: Point, turn: f32| {
        let sheet = Bounds { min: Point::default(), max: Point::new(700.0, 700.0) };
        let laid = Field::from_fn(sheet, 1.0, |at| {
            let from = middle + (at - centre).rotated(-turn);
            grey.get(from).map_or(blank, |_| grey.sample(from))
        });
        yoons_maps(&Print { pixels: picture(&laid.cells).into(), ..print.clone() })
    };
    let (upright, turned) =
        (laid(Point::new(350.0, 350.0), 0.0), laid(Point::new(300.0, 390.0), 0.4));
    assert!(
        (turned.pose.lean - upright.pose.lean - 0.4).abs() < 0.08,
        "{:?}",
        [upright.pose, turned.pose]
    );
    let filled = |maps: &YoonMaps| -> Vec<f32> {
        maps.histograms().chunks(42).map(|cell| cell[..21].iter().sum()).collect()
    };
    let (before, after) = (filled(&upright), filled(&turned));
    assert!(before.iter().zip(&after).all(|(a, b)| (a - b).abs() < 0.1), "{before:?} {after:?}");
}

#[test]
fn imitation_leaves_ridges_everywhere_and_less_to_compare() {
    let (panel, markup) = (Panel::of(&[MatcherKind::Hough]), Markup::default());
    let mate = panel.features(&finger(3).rolled(0).print, &markup).unwrap();
    let natural = finger(3).rolled(1).print;
    let imitated = Alteration::Imitation.apply(&natural, &Surgery::default()).print;
    let [before, after] = [&natural, &imitated].map(|print| {
        let clarity = Exemplar::read(print, &markup).unwrap().ridges.clarity;
        (panel.score(&panel.features(print, &markup).unwrap(), &mate), clarity.cells.sum())
    });
    assert!(after.0 < 0.7 * before.0 && after.1 > 0.8 * before.1, "{before:?} {after:?}");
}

#[test]
fn yoons_histograms_cover_nine_cells_of_two_maps() {
    let histograms = yoons_maps(&finger(1).plain(0).print).histograms();
    assert_eq!(histograms.len(), 378);
    // The middle cell is all print, and most of a natural flow fits the polynomial.
    let error = &histograms[8 * 21..][..21];
    assert!(
        (error.iter().sum::<f32>() - 1.0).abs() < 0.15 && error[..4].iter().sum::<f32>() > 0.5,
        "{error:?}"
    );
}

#[test]
fn six_fingers_refer_a_subject() {
    let card =
        |flagged: usize| std::array::from_fn::<f32, 10, _>(|place| f32::from(place < flagged));
    assert!(Finding::refers_subject(&card(6)) && !Finding::refers_subject(&card(5)));
}

#[test]
fn restoration_brings_back_the_minutiae_of_the_flaps() {
    let (panel, markup) = (Panel::of(&[MatcherKind::Dynamic]), Markup::default());
    let mate = panel.features(&finger(3).rolled(0).print, &markup).unwrap();
    let altered = Alteration::ZCut
        .apply(&finger(3).rolled(1).print, &Surgery { size: (0.5, 0.5), ..Surgery::default() });
    let marked = ZCut(altered.cuts.unwrap().map(|at| at + Point::new(3.0, -3.0)));
    let (restored, seams) = marked.restore(&altered.print, &markup).unwrap();
    let score = |print, markup| panel.score(&panel.features(print, markup).unwrap(), &mate);
    let (before, after) = (score(&altered.print, &markup), score(&restored, &seams));
    assert!(after > 1.2 * before, "{before} {after}");
}

#[test]
fn cuts_that_are_no_z_are_refused() {
    let print = finger(1).plain(0).print;
    let restore = |text: &str| text.parse::<ZCut>()?.restore(&print, &Markup::default()).map(drop);
    assert_eq!(restore("(50, 50) (250, 60) (60, 250) (260, 260)"), Ok(()));
    assert_eq!(restore("50,50 250,50 250,250 50,250"), Err(CutError::NotAZ));
    assert_eq!(restore("9,9 9,9 9,9 9,9"), Err(CutError::NotAZ));
    assert_eq!(restore("50,50 1e30,60 60,250 260,260"), Err(CutError::Outside));
    for text in ["", "1,2 3,4 5,6", "1,2 3,4 5,6 7", "1,2 3,4 5,6 7,NaN"] {
        assert_eq!(restore(text), Err(CutError::Malformed));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_image_and_any_marks_leave_the_size_alone(side in 1..90_u32, points in prop::array::uniform7((-60.0..150.0_f32, -60.0..150.0_f32))) {
        let print = Print { name: "blank".into(), pixels: image::DynamicImage::new_luma8(side, 70).into(), scale: None };
        let altered = Alteration::ALL.map(|kind| kind.apply(&print, &Surgery { seed: side.into(), ..Surgery::default() }).print);
        let restored = ZCut(points.map(Point::from)).restore(&print, &Markup::default()).map(|(print, _)| print);
        prop_assert!(altered.into_iter().chain(restored).all(|print| print.pixels.width() == side));
    }
}

#[test]
fn a_z_cut_is_screened_flagged_restored_and_searched() {
    let scratch = Scratch::new();
    scratch.run(&["generate", "set", "--fingers", "3", "--altered"]).exits(0);
    let cut = "set/altered/s000002-zcut.png";
    let screened = scratch.run(&[
        "screen",
        "set/altered/s000002-natural.png",
        cut,
        "--subject",
        "Ash",
        "--csv",
    ]);
    let rows = screened.exits(0).says("Subject Ash: 1 of 2").rows();
    assert_eq!(
        rows.iter().map(|row| row[2].parse::<f32>().unwrap() >= 0.5).collect::<Vec<_>>(),
        [false, true]
    );
    let yoons =
        scratch.run(&["screen", "set/altered", "--detector", "yoon", "--csv"]).exits(0).rows();
    let mean = |kind: &str| {
        let scores = yoons.iter().filter(|row| row[0].ends_with(kind));
        scores.map(|row| row[2].parse::<f32>().unwrap()).sum::<f32>() / 3.0
    };
    assert!(mean("natural") < 0.5 && mean("obliterated") > mean("natural") + 0.15, "{yoons:?}");
    scratch.run(&["enroll", "other.db", cut]).exits(0).says("a person should look");

    scratch.run(&["enroll", "g.db", "set/gallery"]).exits(0);
    let points = String::from_utf8(scratch.read("set/altered/s000002-zcut.txt")).unwrap();
    let outputs = ["--heat-map", "heat.png", "--restored", "back.png", "--search", "g.db", "--csv"];
    let rows = scratch
        .run(&[&["altered", cut, "--z-cut", &points], &outputs[..]].concat())
        .exits(0)
        .rows();
    assert_eq!([&rows[0][1], &rows[0][2], &rows[0][6]], ["1", "r000002", "1"]);
    assert!(image::open(scratch.path("heat.png")).unwrap().color().has_color());
    assert_eq!(image::open(scratch.path("back.png")).unwrap().width(), 512);
    scratch.run(&["altered", cut, "--heat-map", cut]).exits(2);

    let found = scratch.run(&["stats", "alteration", "set/altered", "--csv"]).exits(0).rows();
    assert_eq!((&*found[0][0], &*found[0][1], found.len()), ("all altered", "15", 8));
    let misses = scratch
        .run(&["stats", "restoration", "g.db", "set/rolled/truth.csv", "--csv"])
        .exits(0)
        .rows();
    assert_eq!(misses[4], ["highest rank", "0", "0", "3"]);
    scratch.run(&["stats", "alteration", "set/gallery"]).exits(1).says("FINGER-natural");
}

#[cfg(feature = "gui")]
#[test]
fn cuts_are_marked_and_adjusted_in_the_window() {
    use egui::vec2;
    use egui_kittest::kittest::Queryable;

    let mut window = crate::driver::Window::open(None);
    window.click("Lab").click("Altered prints");
    assert!(window.shows("a person should look"));
    let middle = window.get_by_label("The print as taken").rect().center();
    let corners = [(-90.0, -90.0), (90.0, -90.0), (-90.0, 90.0), (90.0, 90.0)]
        .map(|(x, y)| middle + vec2(x, y));
    window.click("Mark the cuts");
    corners.iter().for_each(|&at| _ = window.click_at(at));
    assert!(window.shows("The restored print"));
    window.click("Search every reading");
    assert!(window.shows("1. S01-02"));
    // Dragged across the middle cut, the end no longer makes a Z, and the list is withdrawn.
    window.drag(&[corners[3], middle + vec2(40.0, 40.0), middle - vec2(40.0, 40.0)]);
    assert!(window.shows("do not form a Z") && !window.shows("1. S01-02"));
}

#[cfg(feature = "gui")]
#[test]
fn a_mark_of_a_case_is_restored_for_its_search() {
    use egui::vec2;
    use egui_kittest::kittest::Queryable;

    let scratch = Scratch::new();
    let file = scratch.write_print("cut.png", &finger(1).rolled(1), false);
    let mut window = crate::driver::Window::open(Some(&file));
    window.click("Edit").click("Restore a Z-cut…");
    let middle = window.get_by_label("The mark as received").rect().center();
    for (x, y) in [(-90.0, -90.0), (90.0, -90.0), (-90.0, 90.0), (90.0, 90.0)] {
        window.click_at(middle + vec2(x, y));
    }
    assert!(window.shows("The restored mark"));
    window.click("Use in searches");
    assert!(!window.shows("The restored mark"));
    let case = &window.shell().case;
    assert!(case.marks[0].cut.is_some());
    assert!(case.showings.iter().any(|showing| showing.aid == casework::Aid::Restoration));
    window.click("Edit").click("Restore a Z-cut…").click("Stop using the restoration");
    assert!(window.shell().case.marks[0].cut.is_none());
}
