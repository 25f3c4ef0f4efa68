//! The pipeline from a print and its markup to hypotheses.

use std::sync::Arc;

use engine::analysis::{Analyser, Analysis, Error, Exemplar, Method, Params, Warning};
use engine::geometry::{Direction, Orientation, Point, Polygon};
use engine::print::{
    FlowField, Markup, Minutia, MinutiaKind, PatternClass, Print, Scale, ScaleSource,
};
use engine::progress::Progress;
use engine::ridges::Clarity;
use engine::synth::{Finger, Grade, Impression};
use image::imageops::FilterType;
use image::{DynamicImage, GrayImage};
use rand::{RngExt, SeedableRng};

use crate::support::finger;

fn analyse(print: &Print, markup: &Markup, method: Method) -> Result<Analysis, Error> {
    Analyser::new(print.clone()).analyse(
        markup,
        &Params { method, ..Params::default() },
        &Progress::default(),
    )
}

fn latent() -> Impression {
    finger(3).latent(1, Grade::Good)
}

pub fn print_of(pixels: impl Into<DynamicImage>, ppi: f32) -> Print {
    Print {
        name: "print".into(),
        pixels: Arc::new(pixels.into()),
        scale: Scale::new(ppi, ScaleSource::File),
    }
}

pub fn square(from: f32, to: f32) -> Markup {
    let corners = [(from, from), (to, from), (to, to), (from, to)];
    Markup { roi: Polygon(corners.map(Point::from).to_vec()), ..Markup::default() }
}

/// Grey noise over a picture given as a function of the pixel.
pub fn noisy(spread: f32, picture: impl Fn(f32, f32) -> f32) -> Print {
    let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(5);
    let pixel = |x, y| {
        [(picture(x as f32, y as f32) + spread * (random.random::<f32>() - 0.5)) as u8].into()
    };
    print_of(GrayImage::from_fn(400, 400, pixel), 500.0)
}

fn median_degrees_off(flow: &FlowField, impression: &Impression) -> f32 {
    let off =
        |at| flow.orientation(at).minus(impression.truth.flow.orientation(at)).abs().to_degrees();
    let mut errors: Vec<f32> = impression.truth.region.points().map(off).collect();
    errors.sort_by(f32::total_cmp);
    errors[errors.len() / 2]
}

fn confident(minutiae: &[Minutia]) -> impl Iterator<Item = &Minutia> {
    minutiae.iter().filter(|minutia| minutia.confidence >= Minutia::CONFIDENT)
}

#[test]
fn each_method_follows_the_flow_of_a_clear_print() {
    let rolled = finger(1).rolled(0);
    for method in [Method::Learned, Method::Ransac, Method::LeastSquares, Method::None] {
        let analysis = analyse(&rolled.print, &rolled.markup, method).unwrap();
        let error = median_degrees_off(&analysis.hypotheses[0].flow, &rolled);
        assert!(error < 7.0, "{method}: {error}");
    }
}

#[test]
fn confident_minutiae_are_real_ones_and_point_the_right_way() {
    let rolled = finger(1).rolled(0);
    let found = Exemplar::read(&rolled.print, &Markup::default()).unwrap().ridges.minutiae;
    let is_real = |found: &&Minutia| {
        let same = |real: &Minutia| {
            real.at.distance(found.at) < 10.0 && real.direction.minus(found.direction).abs() < 0.5
        };
        rolled.truth.minutiae.iter().any(same)
    };
    let (real, all) = (confident(&found).filter(is_real).count(), confident(&found).count());
    assert!(real >= 20 && real * 10 >= all * 8, "{real} of {all}");
}

#[test]
fn a_negative_and_a_deep_colour_copy_give_the_very_same_analysis() {
    let latent = latent();
    let plain = analyse(&latent.print, &latent.markup, Method::Learned).unwrap();
    let mut negative = (*latent.print.pixels).clone();
    negative.invert();
    for copy in [negative, latent.print.pixels.to_rgba16().into()] {
        assert!(analyse(&print_of(copy, 500.0), &latent.markup, Method::Learned).unwrap() == plain);
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let latent = latent();
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| analyse(&latent.print, &latent.markup, Method::Learned).unwrap())
    });
    assert!(one == three);
}

#[test]
fn at_1000_ppi_the_minutiae_lie_where_they_do_at_500() {
    let rolled = finger(2).rolled(0);
    let large = print_of(rolled.print.pixels.resize(1024, 1024, FilterType::Lanczos3), 1000.0);
    let [usual, fine] = [&rolled.print, &large]
        .map(|print| Exemplar::read(print, &Markup::default()).unwrap().ridges.minutiae);
    let kept = confident(&usual)
        .filter(|ours| fine.iter().any(|theirs| theirs.at.distance(ours.at) < 2.0))
        .count();
    assert!(kept * 10 >= confident(&usual).count() * 9);
}

#[test]
fn marks_with_wide_ridges_that_state_twice_their_scale_are_reported() {
    for number in 0..4 {
        let Impression { print, markup, .. } = finger(number).latent(0, Grade::Good);
        let usual = analyse(&print, &markup, Method::Learned).unwrap();
        let (pixels, zoom) = (print.pixels, 12.0 / usual.hypotheses[0].ridges.period().unwrap());
        let [width, height] =
            [pixels.width(), pixels.height()].map(|side| (side as f32 * zoom) as u32);
        let wide = print_of(pixels.resize(width, height, FilterType::Lanczos3), 1000.0);
        let warnings = analyse(&wide, &Markup::default(), Method::Learned).unwrap().warnings;
        assert!(
            matches!(
                warnings[..],
                [Warning::RidgesCrowded { .. }
                    | Warning::ScaleContradicted { estimated: ..800.0, .. }]
            ),
            "{number}: {warnings:?}"
        );
    }
}

#[test]
fn a_scale_that_the_ridges_contradict_is_reported() {
    let rolled = finger(2).rolled(0);
    let large = print_of(rolled.print.pixels.resize(1024, 1024, FilterType::Lanczos3), 500.0);
    let warnings = analyse(&large, &square(200.0, 800.0), Method::Ransac).unwrap().warnings;
    assert!(
        matches!(warnings[..], [Warning::ScaleContradicted { estimated: 750.0..1300.0, .. }]),
        "{warnings:?}"
    );
    assert!((750.0..1300.0).contains(&Print::estimated_ppi(&large).unwrap()));
    assert_eq!(analyse(&rolled.print, &rolled.markup, Method::Ransac).unwrap().warnings, []);
}

#[test]
fn a_latent_at_half_its_stated_scale_is_reported_whatever_it_lies_on() {
    for number in 0..3 {
        let latent = finger(number).latent(0, Grade::Good);
        let warnings = |ppi| {
            let markup = Markup { ppi: Some(ppi), ..latent.markup.clone() };
            analyse(&latent.print, &markup, Method::Learned).unwrap().warnings.len()
        };
        assert_eq!([250.0, 500.0, 1000.0].map(warnings), [1, 0, 1], "finger {number}");
    }
}

#[test]
fn no_scale_and_too_little_are_refused() {
    let latent = latent();
    let unscaled = Print { scale: None, ..latent.print.clone() };
    assert_eq!(
        analyse(&unscaled, &latent.markup, Method::Learned).unwrap_err(),
        Error::ScaleUnknown
    );
    let (blank, dot) = (noisy(0.0, |_, _| 200.0), print_of(GrayImage::new(1, 1), 500.0));
    let line = Markup {
        roi: Polygon(vec![Point::new(9.0, 9.0), Point::new(300.0, 300.0)]),
        ..Markup::default()
    };
    for (print, markup) in [
        (&blank, Markup::default()),
        (&blank, square(50.0, 350.0)),
        (&dot, Markup::default()),
        (&latent.print, square(280.0, 290.0)),
        (&latent.print, square(2000.0, 2400.0)),
        (&latent.print, line),
    ] {
        for method in [Method::Learned, Method::Ransac] {
            assert_eq!(
                analyse(print, &markup, method).err(),
                Some(Error::TooLittle),
                "{method} {markup:?}"
            );
        }
    }
}

#[test]
fn an_roi_that_leaves_the_image_is_clipped_and_holes_are_left_out() {
    let markup = Markup { holes: vec![square(200.0, 260.0).roi], ..square(-1e30, 400.0) };
    let region = analyse(&finger(1).rolled(0).print, &markup, Method::Learned).unwrap().region;
    assert_eq!(region.area(), 400.0 * 400.0 - 60.0 * 60.0);
}

#[test]
fn a_small_mark_on_a_huge_card_is_analysed_and_the_whole_card_refused() {
    let latent = latent();
    let mut card = GrayImage::from_pixel(6200, 6200, [180].into());
    image::imageops::replace(&mut card, &latent.print.pixels.to_luma8(), 4096, 2048);
    let (card, corner) = (print_of(card, 500.0), Point::new(4096.0, 2048.0));
    let mut flow = analyse(&card, &latent.markup.map(|at| at + corner), Method::Learned)
        .unwrap()
        .hypotheses
        .remove(0)
        .flow;
    flow.origin = flow.origin - corner;
    assert!(median_degrees_off(&flow, &latent) < 8.0);
    assert!(matches!(
        analyse(&card, &Markup::default(), Method::Learned),
        Err(Error::TooLarge { .. })
    ));
}

#[test]
fn noise_and_gaps_have_low_clarity_and_no_confident_minutiae() {
    let rolled = finger(1).rolled(0).print.pixels.to_luma8();
    let in_gap =
        |at: Point, margin: f32| (at.x - 200.0).abs().max((at.y - 200.0).abs()) < 60.0 - margin;
    let gapped = noisy(30.0, |x, y| {
        if in_gap(Point::new(x, y), 0.0) {
            190.0
        } else {
            rolled[(x as u32 + 56, y as u32 + 56)][0].into()
        }
    });
    for method in [Method::Learned, Method::Ransac] {
        let noise = analyse(&noisy(150.0, |_, _| 128.0), &square(40.0, 360.0), method).unwrap();
        assert!(noise.quality < 15.0, "{method}: {}", noise.quality);
        assert_eq!(
            noise.hypotheses.iter().flat_map(|each| confident(&each.ridges.minutiae)).count(),
            0,
            "{method}"
        );

        let gap = analyse(&gapped, &square(40.0, 360.0), method).unwrap();
        assert!(
            confident(&gap.hypotheses[0].ridges.minutiae).all(|minutia| !in_gap(minutia.at, 10.0)),
            "{method}"
        );
        assert!(
            gap.clarity
                .iter()
                .all(|(at, &level)| !in_gap(at, 16.0) || level < Clarity::SureMinutiae),
            "{method}"
        );
        assert!(gap.clarity.iter().any(|(_, &level)| level >= Clarity::SureMinutiae), "{method}");
    }
}

#[test]
fn the_examiners_minutiae_deletions_and_strokes_outlast_analysis() {
    let latent = latent();
    let mut analyser = Analyser::new(latent.print.clone());
    let mut best = |markup: &Markup| {
        analyser
            .analyse(markup, &Params::default(), &Progress::default())
            .unwrap()
            .hypotheses
            .remove(0)
    };
    let before = best(&latent.markup);
    let deleted = before.ridges.minutiae[0].at;
    let middle = latent.markup.roi.bounds().unwrap().centre();
    let placed = Minutia {
        at: middle,
        direction: Direction::from_degrees(10.0),
        kind: MinutiaKind::Ending,
        confidence: 1.0,
    };
    let across = before.flow.orientation(middle).turned(1.0).unit() * 30.0;
    let after = best(&Markup {
        minutiae: vec![placed],
        no_minutiae: vec![deleted],
        strokes: vec![vec![middle - across, middle + across]],
        ..latent.markup
    });
    assert_eq!(after.ridges.minutiae[0], placed);
    assert!(after.ridges.minutiae[1..].iter().all(|minutia| minutia.at.distance(deleted) > 4.0));
    assert!(after.flow.orientation(middle).minus(Orientation::of(across)).abs() < 0.15);
}

#[test]
fn dragging_a_core_carries_the_turn_of_the_flow_with_it() {
    let rolled = Finger::of_class(1, 1, PatternClass::ALL[2]).rolled(0);
    for method in [Method::Learned, Method::Ransac] {
        let (mut analyser, params) =
            (Analyser::new(rolled.print.clone()), Params { method, ..Params::default() });
        analyser.analyse(&rolled.markup, &params, &Progress::default()).unwrap();
        let mut dragged = rolled.markup.clone();
        dragged.cores[0].x += 40.0;
        let bent = analyser.preview(&dragged, &params, 0).unwrap();
        let cores = engine::flow::find_singular_points(&bent.flow, |_| true).cores;
        assert!(
            cores.iter().any(|core| core.distance(dragged.cores[0]) < 10.0),
            "{method}: {cores:?}"
        );
    }
}

#[test]
fn lights_out_proposes_the_mark_and_ignores_the_markup() {
    let latent = latent();
    let auto = Params { auto: true, ..Params::default() };
    let proposal = Analyser::new(latent.print.clone())
        .analyse(&square(0.0, 20.0), &auto, &Progress::default())
        .unwrap()
        .proposed_markup(0);
    let covered = latent.truth.region.points().filter(|&at| proposal.roi.contains(at)).count();
    assert!(covered * 2 > latent.truth.region.points().count());
    assert!(!proposal.roi.contains(Point::new(5.0, 5.0)));
}
