//! Rates, curves, samples and their charts.

use engine::evaluation::charts;
use engine::render::{Axis, Chart, Drawn, Marker, PALETTE, Series, Shape, Style};
use engine::stats::{Cmc, OpenSet, Outcome, Rate, Roc, Sample, Searched};
use proptest::prelude::*;

fn sample(values: &[f64]) -> Sample {
    Sample::new(values.iter().copied())
}

#[test]
fn ties_and_failures_count_against_the_mate_and_mateless_latents_stand_apart() {
    let tied = Outcome::ranked(5.0, [5.0, 5.0, 1.0]);
    assert_eq!(tied, Outcome::Rank(3));
    let cmc = Cmc::new([Outcome::ranked(9.0, [1.0]), tied, Outcome::Miss, Outcome::NoMate]);
    assert_eq!([1, 2, 3, 1000].map(|rank| cmc.at(rank).count), [1, 1, 2, 2]);
    assert_eq!((cmc.mated(), cmc.mateless), (3, 1));
}

#[test]
fn wilson_intervals_have_their_known_ends() {
    let [low, high] = Rate { count: 81, total: 263 }.interval();
    assert!((low - 0.2553).abs() < 1e-4 && (high - 0.3662).abs() < 1e-4);
    assert_eq!(Rate { count: 0, total: 20 }.interval()[0], 0.0);
    assert_eq!(Rate::default().interval(), [0.0, 1.0]);
}

#[test]
fn equal_error_rates_of_separate_overlapping_and_tied_scores() {
    let eer = |genuine: &[f64], impostor: &[f64]| {
        Roc::new(sample(genuine), sample(impostor)).map(|r| r.equal_error_rate())
    };
    assert_eq!(eer(&[3.0, 4.0], &[1.0, 2.0]), Some(0.0));
    assert_eq!(eer(&[3.0, 5.0, 6.0, 7.0], &[0.0, 1.0, 2.0, 4.0]), Some(0.25));
    assert_eq!(eer(&[1.0, 1.0], &[1.0, 1.0, 1.0]), Some(0.5));
    assert_eq!(eer(&[1.0], &[2.0]), Some(1.0));
    assert_eq!(eer(&[], &[2.0]), None);
}

#[test]
fn open_set_rates_count_a_failed_search_as_a_miss_and_as_no_alarm() {
    let mated = [Some(9.0), Some(4.0), None].map(Searched::Mated);
    let mateless = [Some(5.0), Some(2.0), Some(1.0), None].map(Searched::Mateless);
    let curve = OpenSet::new(mated.into_iter().chain(mateless)).unwrap();
    assert_eq!(curve.false_negatives(curve.threshold_for(0.0)), Rate { count: 2, total: 3 });
    assert_eq!(curve.false_negatives(curve.threshold_for(0.25)), Rate { count: 1, total: 3 });
    assert_eq!(curve.false_positives(curve.threshold_for(1.0)), Rate { count: 3, total: 4 });
}

#[test]
fn the_kolmogorov_smirnov_test_follows_the_limiting_distribution() {
    let shifted = |by: u32| Sample::new(by..by + 200);
    // With 200 in each, the statistic is scaled by 10. Kolmogorov's tail is 0.9639 at 0.5 and 0.0222 at 1.5.
    for (by, gap, p) in [(0, 0.0, 1.0), (10, 0.05, 0.9639), (30, 0.15, 0.0222)] {
        let found = shifted(0).kolmogorov_smirnov(&shifted(by)).unwrap();
        assert!((found.0 - gap).abs() < 1e-9 && (found.1 - p).abs() < 1e-4, "{found:?}");
    }
}

#[test]
fn a_chart_is_saved_as_a_picture_or_as_numbers() {
    let curve = |step: usize| Cmc::new((0..60).map(|i| Outcome::Rank(1 + i * i * i * step / 900)));
    let (good, bad) = (curve(1), curve(6));
    let chart = charts::cmc([("good", &good), ("=1+1", &bad)], 200)
        .marker(Marker::vertical("list length", 20.0));
    let dir = tempfile::tempdir().unwrap();
    chart.save(&dir.path().join("cmc.PNG")).unwrap();
    let picture = image::open(dir.path().join("cmc.PNG")).unwrap().into_rgb8();
    for colour in &PALETTE[..2] {
        assert!(picture.pixels().filter(|pixel| pixel.0 == *colour).count() > 2000);
    }
    chart.save(&dir.path().join("cmc.csv")).unwrap();
    let table = std::fs::read_to_string(dir.path().join("cmc.csv")).unwrap();
    assert!(table.contains("\ngood (n = 60),1"), "{table}");
    assert!(table.contains("\n'=1+1"), "{table}");
    assert!(chart.save(&dir.path().join("cmc.gif")).is_err());
}

#[test]
fn a_cmc_fits_its_data_marks_rank_one_and_keeps_like_curves_apart() {
    let cmc = Cmc::new((0..100).map(|i| Outcome::Rank(if i < 80 { 1 } else { i - 78 })));
    let chart = charts::cmc([("a", &cmc), ("b", &cmc), ("c", &cmc)], 20);
    let layout = chart.layout();
    assert!(layout.y[0] > 0.6 && layout.y[1] <= 1.0, "{:?}", layout.y);
    assert_eq!(chart.x.ticks(layout.x, 9)[0].text, "1");
    assert!(layout.callouts.iter().all(|each| each.at == [1.0, 0.8] && each.text == "80.0%"));
    assert!(layout.callouts.len() == 3 && layout.callouts.is_sorted_by(|a, b| a.text_y > b.text_y));
    let width = |drawn: &Drawn| match drawn.shape {
        Shape::Line { width, .. } => width,
        _ => 0.0,
    };
    assert!(layout.series.is_sorted_by(|under, over| width(under) > width(over)));
    assert_eq!(layout.series.iter().filter(|drawn| !drawn.band.is_empty()).count(), 1);
    assert!(chart.series.iter().all(|series| !series.band.is_empty()), "the CSV keeps them all");
}

#[test]
fn ticks_are_round_on_both_scales() {
    let texts = |axis: Axis, range, wanted| {
        axis.ticks(range, wanted).into_iter().map(|t| t.text).collect::<Vec<_>>()
    };
    assert_eq!(texts(Axis::percent(""), [0.0, 0.65], 3), ["0%", "20%", "40%", "60%"]);
    assert_eq!(texts(Axis::count(""), [1.0, 3.0], 9), ["1", "2", "3"]);
    assert_eq!(texts(Axis::count("").log(), [0.0, 1.4], 9), ["1", "2", "5", "10", "20"]);
    assert_eq!(texts(Axis::number("").log(), [-41.0, 0.0], 2), ["1e-40", "1e-20", "1"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_density_encloses_an_area_of_one(values in prop::collection::vec(-50.0..50.0, 2..80)) {
        let curve = sample(&values).density();
        let area: f64 = curve.windows(2).map(|p| (p[1][0] - p[0][0]) * (p[0][1] + p[1][1]) / 2.0).sum();
        prop_assert!((area - 1.0).abs() < 0.01, "{area}");
    }

    #[test]
    fn any_numbers_can_be_drawn(points in prop::collection::vec(prop::array::uniform2(prop::num::f64::ANY), 0..6), log: bool) {
        let styles = [Style::Line, Style::Dashed, Style::Step, Style::Points, Style::Bars];
        let axis = Axis { log, ..Axis::number("x") };
        let series = styles.map(|style| Series::new(style, "s", points.clone()).band(points.clone()));
        prop_assert!(Chart::new("t", axis.clone(), axis).all_series(series).picture(200, 125).is_some());
    }
}
