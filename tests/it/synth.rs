use std::collections::BTreeSet;

use engine::formats;
use engine::formats::Table;
use engine::geometry::{Orientation, Point};
use engine::print::{Channel, Minutia, MinutiaKind, PatternClass};
use engine::signal::{Slopes, blur};
use engine::synth::{Finger, Grade, Impression, Patches, Syllabus};

use crate::support::Scratch;

fn share(flags: impl Iterator<Item = bool>) -> f32 {
    let flags: Vec<bool> = flags.collect();
    assert!(flags.len() >= 10, "only {} cases", flags.len());
    flags.iter().filter(|&&flag| flag).count() as f32 / flags.len() as f32
}

/// How often the true ridge wave changes sign from `middle - half` to `middle + half`.
fn ridges_crossed(impression: &Impression, middle: Point, half: Point) -> usize {
    let wave = |step: i32| impression.truth.ridges.sample(middle + half * (step as f32 / 40.0));
    (-40..40).filter(|&step| (wave(step) < 0.0) != (wave(step + 1) < 0.0)).count()
}

fn inner_minutiae(impression: &Impression) -> Vec<Minutia> {
    let all = &impression.truth.minutiae;
    let alone =
        |m: &Minutia| all.iter().filter(|other| other.at.distance(m.at) < 28.0).count() == 1;
    all.iter()
        .copied()
        .filter(|m| m.at.distance(Point::new(256.0, 256.0)) < 170.0 && alone(m))
        .collect()
}

#[test]
fn an_impression_depends_only_on_seed_number_and_index() {
    let pixels = |seed, number, index| Finger::new(seed, number).plain(index).print.pixels;
    let first = pixels(1, 2, 0);
    assert_eq!(first, pixels(1, 2, 0));
    for other in [pixels(2, 1, 0), pixels(1, 3, 0), pixels(1, 2, 1)] {
        assert_ne!(first, other);
    }
}

#[test]
fn the_flow_turns_about_the_singular_points_of_each_class() {
    for (class, count) in PatternClass::ALL.into_iter().zip([0, 1, 1, 1, 2]) {
        let finger = Finger::of_class(3, 1, class);
        let singular = finger.singular();
        assert_eq!((singular.cores.len(), singular.deltas.len()), (count, count));
        for delta in &singular.deltas {
            let around = |step: i32| {
                let angle = step as f32 * std::f32::consts::TAU / 48.0;
                finger.flow().orientation(*delta + Point::new(16.0, 0.0).rotated(angle))
            };
            let turn: f32 = (0..48).map(|step| around(step + 1).minus(around(step))).sum();
            assert!((turn.to_degrees() + 180.0).abs() < 1.0, "{class:?} turns by {turn}");
        }
        match class {
            PatternClass::LeftLoop => assert!(singular.deltas[0].x > singular.cores[0].x),
            PatternClass::RightLoop => assert!(singular.deltas[0].x < singular.cores[0].x),
            _ => {}
        }
    }
}

#[test]
fn the_truth_describes_the_pixels() {
    for number in 0..3 {
        let Impression { print, truth, markup } = Finger::new(4, number).rolled(0);
        assert!((40..=160).contains(&truth.minutiae.len()), "{}", truth.minutiae.len());
        assert!(share(truth.region.points().map(|at| markup.roi.contains(at))) > 0.85);

        let grey = print.grey(Channel::Luminance);
        let detail = &grey - &blur(&grey, 5.0);
        let crests = detail.iter().zip(&truth.ridges.cells).filter(|(_, wave)| wave.abs() > 0.9);
        assert!(share(crests.map(|(detail, wave)| detail * wave > 0.0)) > 0.85);

        let measured = truth.flow.with(Slopes::new(&grey, 8).orientations(1.0));
        let error = |at| measured.orientation(at).minus(truth.flow.orientation(at)).abs();
        assert!(share(truth.region.points().map(|at| error(at).to_degrees() < 12.0)) > 0.7);
    }
}

#[test]
fn the_true_period_counts_the_ridges() {
    let rolled = Finger::of_class(4, 0, PatternClass::Arch).rolled(0);
    let inner =
        rolled.truth.region.points().filter(|at| at.distance(Point::new(256.0, 256.0)) < 120.0);
    let (mut counted, mut expected) = (0.0, 0.0);
    for at in inner {
        let across: Orientation = rolled.truth.flow.orientation(at).turned(90.0_f32.to_radians());
        counted += ridges_crossed(&rolled, at, across.unit() * 20.0) as f32 / 2.0;
        expected += 40.0 / rolled.truth.period.sample(at);
    }
    assert!((counted / expected - 1.0).abs() < 0.03, "{counted} against {expected}");
}

#[test]
fn a_minutia_points_to_the_side_with_one_more_ridge() {
    let prints = [0, 1, 2].map(|number| Finger::new(5, number).rolled(0));
    let minutiae = || {
        prints.iter().flat_map(|print| inner_minutiae(print).into_iter().map(move |m| (print, m)))
    };
    let crowded = minutiae().map(|(print, minutia)| {
        let ahead = minutia.direction.unit() * 9.0;
        let across = Point::new(-ahead.y, ahead.x) * 2.0;
        ridges_crossed(print, minutia.at + ahead, across)
            > ridges_crossed(print, minutia.at - ahead, across)
    });
    assert!(share(crowded) > 0.8);
    let endings = share(minutiae().map(|(_, minutia)| minutia.kind == MinutiaKind::Ending));
    assert!((0.25..0.75).contains(&endings), "{endings}");
}

#[test]
fn impressions_share_their_ridges_and_twins_only_their_flow() {
    let finger = Finger::new(6, 0);
    let (latent, twin) = (finger.latent(0, Grade::Ugly).truth, finger.twin());
    let agreement = |other: &Finger| {
        let rolled = other.rolled(0).truth;
        let pairs = latent.region.points().map(|at| {
            latent.ridges.sample(at) * rolled.ridges.sample(rolled.to_image(latent.to_finger(at)))
        });
        share(pairs.filter(|product| product.abs() > 0.1).map(|product| product > 0.0))
    };
    assert!(agreement(&finger) > 0.98);
    assert!(agreement(&twin) < 0.75);
    assert_eq!(twin.singular(), finger.singular());
}

#[test]
fn training_patches_are_finite_and_some_hold_no_print() {
    let blank = share(Patches::new(Syllabus::Latent, 64, 7).take(60).map(|patch| {
        assert!(patch.grey.iter().all(|grey| (0.0..=1.0).contains(grey)));
        assert!(
            patch.ridges.iter().chain(patch.cells.iter().flatten()).all(|value| value.is_finite())
        );
        patch.ridges.iter().all(|&wave| wave == 0.0)
    }));
    assert!(blank > 0.0 && blank < 0.3, "{blank}");
}

fn names(scratch: &Scratch, folder: &str) -> BTreeSet<String> {
    let entries = std::fs::read_dir(scratch.path(folder)).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn generate_writes_a_set_whose_answers_name_its_files() {
    let scratch = Scratch::new();
    scratch.run(&["generate", "set", "--fingers", "2", "--seed", "9", "--truth"]).exits(0);
    for folder in ["staged", "rolled"] {
        let table =
            Table::read(&scratch.path(format!("set/{folder}/truth.csv")), &["latent", "mate"])
                .unwrap();
        assert_eq!(table.rows().len(), 2);
        for row in table.rows() {
            assert!(scratch.path(format!("set/gallery/{}.png", row.get("mate"))).exists());
            let path = scratch.path(format!("set/{folder}/{}.png", row.get("latent")));
            let (print, markup) = formats::load_print(&path, None).unwrap();
            assert_eq!(print.scale.unwrap().ppi.round(), 500.0);
            assert_eq!(markup.roi.is_empty(), folder == "rolled");
            assert!(markup.minutiae.is_empty());
        }
    }
    assert_eq!(names(&scratch, "set/plain/generated").len(), 16);
    let flow =
        Table::read(&scratch.path("set/flow/good-000001.csv"), &["x", "y", "degrees"]).unwrap();
    assert!(flow.rows().len() > 100);
    let truth =
        formats::read_markup(&scratch.path("set/truth/gallery/r000002.markup.ron")).unwrap();
    assert_eq!(truth.minutiae.len(), Finger::new(9, 2).rolled(0).truth.minutiae.len());

    let mut alone = scratch.command(&[
        "generate",
        "part",
        "--fingers",
        "3",
        "--seed",
        "9",
        "--only",
        "gallery",
    ]);
    assert!(alone.env("RAYON_NUM_THREADS", "1").output().unwrap().status.success());
    assert_eq!(names(&scratch, "part"), BTreeSet::from(["gallery".to_owned()]));
    assert_eq!(scratch.read("part/gallery/r000002.png"), scratch.read("set/gallery/r000002.png"));
}

#[test]
fn generate_replaces_nothing() {
    let scratch = Scratch::new();
    let generate = |seed| {
        scratch.run(&["generate", "set", "--fingers", "1", "--only", "gallery", "--seed", seed])
    };
    generate("1").exits(0);
    let first = scratch.read("set/gallery/r000001.png");
    generate("1").exits(0);
    generate("2").exits(1).says("r000001.png: already holds something else");
    assert_eq!(scratch.read("set/gallery/r000001.png"), first);

    scratch.write("file", "");
    scratch.run(&["generate", "file", "--fingers", "1"]).exits(1).says("file");
    scratch.run(&["generate", "none", "--fingers", "0"]).exits(2);
}
