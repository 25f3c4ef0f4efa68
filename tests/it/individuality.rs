//! The individuality model, and what is measured beside it.

use engine::geometry::{Direction, Point, Rigid};
use engine::print::{Minutia, MinutiaKind};
use engine::progress::Progress;
use engine::stats::stream;
use lab::stats::individuality::{
    Chance, ChanceParams, Error, Overlap, Tolerance, cells, earlier_models,
};
use proptest::prelude::*;
use rand::RngExt;

use crate::support::Scratch;

fn individuality(options: &str) -> crate::support::Run {
    Scratch::new().run(
        &["stats", "individuality"]
            .into_iter()
            .chain(options.split_whitespace())
            .collect::<Vec<_>>(),
    )
}

#[test]
fn the_published_probabilities_stand_on_the_last_line() {
    let published = [
        (104, 26, 26, "5.27e-40"),
        (104, 26, 12, "3.87e-9"),
        (176, 36, 36, "5.47e-59"),
        (176, 36, 12, "6.10e-8"),
        (248, 46, 46, "1.33e-77"),
        (248, 46, 12, "5.86e-7"),
        (70, 12, 12, "1.22e-20"),
        (70, 12, 8, "6.19e-10"),
    ];
    for (cells, n, q, chance) in published {
        let run =
            individuality(&format!("--cells {cells} --probe {n} --exemplar {n} --matched {q}"))
                .exits(0);
        assert!(run.stdout.trim_end().ends_with(&format!(" {chance}")), "{run:?}");
        assert!(
            run.stdout.contains("understates")
                && run.stdout.contains("not the probability of an identification")
        );
    }
}

#[test]
fn misjudged_minutiae_weaken_the_twelve_point_guideline_as_published() {
    let rows = individuality("--csv --table misjudged").exits(0).says("understates").rows();
    assert_eq!(rows[0], ["0", "1.22e-20", "3.21e-17", "1.96e-14", "4.88e-12", "6.19e-10"]);
    assert_eq!(rows[2], ["2", "1.11e-18", "9.66e-16", "2.92e-13", "4.32e-11", "3.62e-9"]);
}

#[test]
fn the_earlier_models_give_the_tabulated_values() {
    // In the order of their years, for 36 minutiae.
    let published = [
        1.45e-11, 1.32e-23, 2.12e-22, 2.12e-22, 6.87e-62, 1.09e-41, 3.75e-47, 2.22e-63, 2.47e-26,
        1e-38, 1.33e-27, 1.26e-80,
    ];
    for ((author, chance), expected) in earlier_models(36).into_iter().zip(published) {
        assert!((chance.value() / expected - 1.0).abs() < 0.01, "{author}: {chance}");
    }
}

#[test]
fn cells_follow_from_area_tolerance_and_period() {
    assert_eq!(cells(28_383.0, 15.0, 9.1), 104);
    assert!(
        individuality("--area 28383 --probe 26 --exemplar 26 --matched 12")
            .exits(0)
            .stdout
            .ends_with("3.87e-9\n")
    );
}

#[test]
fn a_probability_too_small_for_a_float_keeps_its_digits() {
    let chance = Overlap::new(2000, 400, 400).correspondences().unwrap().exactly(400).unwrap();
    // log10 of 3.75^-400 / C(2000, 400), by exact integer arithmetic.
    assert!((chance.log10() + 662.6048).abs() < 1e-4, "{chance}");
}

#[test]
fn impossible_inputs_are_wrong_usage() {
    for (options, cause) in [
        ("--cells 10 --probe 12 --exemplar 12 --matched 3", "do not fit"),
        ("--cells 70 --probe 12 --exemplar 9 --matched 10", "only 9"),
        ("--cells 4000000000 --probe 12 --exemplar 9 --matched 1", "at most"),
        ("--agreement 2", "at most 1"),
        ("--cells 70", "--probe"),
        ("--table nothing", "misjudged"),
    ] {
        assert_eq!(individuality(options).exits(2).says(cause).stdout, "");
    }
}

fn scattered(seed: usize) -> Vec<Minutia> {
    let rng = &mut stream(7, seed);
    let minutia = |_| Minutia {
        at: Point::new(rng.random_range(0.0..400.0), rng.random_range(0.0..400.0)),
        direction: Direction::from_degrees(rng.random_range(0.0..360.0)),
        kind: MinutiaKind::Ending,
        confidence: 1.0,
    };
    (0..50).map(minutia).collect()
}

fn moved(minutia: Minutia) -> Minutia {
    let pose = Rigid { rotation: 1.0, shift: Point::new(90.0, -40.0) };
    Minutia {
        at: pose.apply(minutia.at),
        direction: minutia.direction.turned(pose.rotation),
        ..minutia
    }
}

#[test]
fn measuring_finds_a_turned_copy_whole_and_strangers_in_part() {
    let params = ChanceParams { probe: 12, tolerance: Tolerance::default(), trials: 100, seed: 1 };
    let measure =
        |prints: &[(usize, Vec<Minutia>)]| Chance::measure(prints, params, &Progress::default());
    let copy: Vec<_> = scattered(0).into_iter().map(moved).collect();
    assert_eq!(measure(&[(0, scattered(0)), (1, copy.clone())]).unwrap().at_least(12).count, 100);
    assert_eq!(measure(&[(0, scattered(0)), (0, copy)]), Err(Error::TooFewPrints(12)));

    let strangers = measure(&(0..20).map(|i| (i, scattered(i))).collect::<Vec<_>>()).unwrap();
    assert!(
        strangers.at_least(3).share() > 0.8 && strangers.at_least(8).count == 0,
        "{strangers:?}"
    );
}

#[test]
fn tolerances_come_from_marked_correspondences() {
    let mut table = String::from("pair,x1,y1,angle1,x2,y2,angle2\n");
    for (index, a) in (0..8).flat_map(scattered).enumerate() {
        // Every minutia is displaced by 6 pixels, in a direction of its own, and turned by 10 degrees.
        let b = moved(Minutia {
            at: a.at + a.direction.unit() * 6.0,
            direction: a.direction.turned(10f32.to_radians()),
            ..a
        });
        let [a, b] = [a, b].map(|m| format!("{},{},{}", m.at.x, m.at.y, m.direction.degrees()));
        table += &format!("{},{a},{b}\n", index / 50);
    }
    let scratch = Scratch::new();
    scratch.write("mated.csv", table);
    let rows = scratch
        .run(&["stats", "individuality", "--mated", "mated.csv", "--table", "tolerance", "--csv"])
        .exits(0)
        .rows();
    let median: Vec<f64> = rows[0].iter().map(|cell| cell.parse().unwrap()).collect();
    assert!((median[1] - 6.0).abs() < 0.3 && (median[2] - 10.0).abs() < 0.5, "{rows:?}");
    scratch
        .run(&["stats", "individuality", "--mated", "mated.csv", "--plot", "mated.csv"])
        .exits(2)
        .says("is an input");
}

#[test]
fn a_gallery_shows_more_chance_correspondence_than_the_model_and_mated_prints_give_tolerances() {
    let scratch = Scratch::new();
    for (number, index) in [(0, 0), (0, 1), (1, 0), (2, 0), (3, 0)] {
        scratch.rolled(
            &format!("{}f{number}-{index}.png", if index == 0 { "gallery/" } else { "" }),
            &engine::synth::Finger::new(3, number),
            index,
        );
    }
    scratch.run(&["enroll", "g.db", "gallery"]).exits(0);
    scratch.write("mated.csv", "a,b\nf0-1,gallery/f0-0.png\nf0-1,lost\n");
    let options = "stats individuality --cells 70 --probe 12 --exemplar 12 --matched 6 --gallery g.db --trials 200 --csv";
    let rows = scratch
        .run(&options.split(' ').collect::<Vec<_>>())
        .exits(0)
        .says("4 prints of the gallery")
        .rows();
    let [measured, modelled] = [&rows[0], &rows[2]].map(|row| row[1].parse::<f64>().unwrap());
    assert!(rows[0][0].starts_with("measured") && measured > 100.0 * modelled, "{rows:?}");

    let run = scratch.run(&[
        "stats",
        "individuality",
        "--mated",
        "mated.csv",
        "--table",
        "tolerance",
        "--csv",
    ]);
    let rows = run.exits(1).says("lost: no such print").rows();
    assert!((0.5..30.0).contains(&rows[2][1].parse::<f64>().unwrap()), "{rows:?}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn the_chances_sum_to_one_and_do_not_depend_on_the_order(m in 0u32..60, n in 0u32..60, spare in 0u32..200, agreement in 0.01..=1.0) {
        let model = |probe, exemplar| Overlap { cells: m.max(n) + spare, probe, exemplar, agreement }.correspondences().unwrap();
        prop_assert!((model(m, n).at_least(0).value() - 1.0).abs() < 1e-9);
        let q = m.min(n) / 2;
        prop_assert!((model(m, n).at_least(q).log10() - model(n, m).at_least(q).log10()).abs() < 1e-9);
    }
}
