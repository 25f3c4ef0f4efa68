//! Steps of tone: what each does, where, and that any part develops as the whole does.

use engine::darkroom::{Histogram, Spectrum, Tray, curve, tones_of};
use engine::formats::{decode_markup, encode_markup};
use engine::geometry::{Bounds, Point, Polygon};
use engine::print::{Channel, Dab, Notch, picture};
use ndarray::s;
use proptest::prelude::*;

use super::*;

fn square(from: f32, to: f32) -> Polygon {
    Polygon([(from, from), (to, from), (to, to), (from, to)].map(Point::from).into())
}

fn every_kind() -> Vec<Step> {
    let path = vec![Point::new(200.0, 180.0), Point::new(330.0, 300.0)];
    let mut steps = vec![
        Operation::Channel(Channel::LabA).into(),
        Step { area: square(100.0, 290.0), ..separation(&photograph(Setting::Ninhydrin)).into() },
        Operation::Notches(vec![Notch { at: Point::new(0.2, -0.1), radius: 0.01 }]).into(),
        Operation::RemovePattern.into(),
        Step { area: square(250.0, 400.0), ..Operation::LocalContrast(0.6).into() },
        Operation::DodgeAndBurn(vec![Dab { path, radius: 40.0, stops: -0.5 }]).into(),
        Operation::Levels { black: 0.1, white: 0.9, gamma: 1.3 }.into(),
        Operation::Curves([(0.0, 0.1), (0.4, 0.6), (1.0, 1.0)].map(Point::from).into()).into(),
    ];
    steps.push(Step { off: true, ..Operation::Invert.into() });
    steps
}

#[test]
fn a_part_has_the_pixels_of_the_whole_and_so_has_a_replay_from_the_file() {
    let print = photograph(Setting::Ninhydrin).print;
    let markup = Markup { steps: every_kind(), ..Markup::default() };
    let whole = tones_of(&print, &markup);
    let read = decode_markup(encode_markup(&markup).unwrap().as_bytes()).unwrap();
    assert!(read == markup && tones_of(&print, &read) == whole);

    let (negative, mut tray) = (Negative::new(&print), Tray::default());
    let frame =
        negative.frame(Bounds { min: Point::new(256.0, 192.0), max: Point::new(384.0, 320.0) }, 0);
    for count in [7, 3, 9, 2, 5] {
        let steps = markup.steps[..count].to_vec();
        let part =
            tray.develop(&negative, &steps, Some(500.0), &frame).mapv(|it| it.clamp(0.0, 1.0));
        let whole = tones_of(&print, &Markup { steps, ..Markup::default() });
        assert!(part == whole.slice(s![192..320, 256..384]), "{count} steps");
    }
}

#[test]
fn sixteen_bits_are_kept_until_the_end() {
    let faint = image::ImageBuffer::from_fn(200, 4, |x, _| image::Luma([30_000 + x as u16]));
    let print = print_of(faint, 500.0);
    let counted = Histogram::of(&Negative::new(&print), &[], None, &Polygon::default());
    assert_eq!(counted.counts.iter().sum::<u32>(), 800);
    let stretched = tones_of(&print, &with(counted.stretch, &Markup::default()));
    let row = stretched.row(0).to_vec();
    assert!(row.windows(2).all(|pair| pair[0] < pair[1]) && row[199] - row[0] > 0.5);
}

#[test]
fn an_area_and_a_stroke_change_nothing_beyond_themselves() {
    let print = print_of(picture(&Array2::from_elem((300, 300), 0.2)), 500.0);
    let dab = Dab {
        path: vec![Point::new(200.0, 220.0), Point::new(260.0, 220.0)],
        radius: 20.0,
        stops: 1.0,
    };
    let steps = vec![
        Step { area: square(48.0, 150.0), ..Operation::Invert.into() },
        Operation::DodgeAndBurn(vec![dab]).into(),
    ];
    let tones = tones_of(&print, &Markup { steps, ..Markup::default() });
    for (cell, expected) in [
        ((100, 100), 0.8),
        ((100, 48), 0.5),
        ((100, 25), 0.2),
        ((220, 230), 0.4),
        ((250, 230), 0.2),
    ] {
        assert!((tones[cell] - expected).abs() < 0.04, "{cell:?}: {}", tones[cell]);
    }
}

fn screen(at: (usize, usize), period: f32) -> f32 {
    let wave = |length: f32| (std::f32::consts::TAU * length / period).cos();
    let at = Point::new(at.1 as f32, at.0 as f32).rotated(0.4);
    0.1 * (wave(at.x) + wave(at.y))
}

fn power(tones: Array2<f32>) -> f32 {
    tones.mapv(|tone| tone * tone).sum()
}

#[test]
fn a_screen_is_removed_even_at_the_ridges_spacing_and_the_ridges_are_spared() {
    let clean = finger(3).rolled(0).print.grey(Channel::Luminance) * 0.4 + 0.3;
    let after = |grey: &Array2<f32>, step| {
        tones_of(&print_of(picture(grey), 500.0), &with([step], &Markup::default()))
    };
    let ridges = power(&clean - &engine::signal::blur(&clean, 4.0));
    let [lost, lost_in_format_1] = [Operation::RemovePattern, Operation::FlattenPeaks]
        .map(|step| power(after(&clean, step) - &clean) / ridges);
    eprintln!(
        "the share of the ridges' power that is taken: {lost}, and in format 1 {lost_in_format_1}"
    );
    assert!(lost < 0.01 && lost < lost_in_format_1 / 5.0);
    for period in [3.7, 9.0, 21.0] {
        let pattern = Array2::from_shape_fn(clean.dim(), |at| screen(at, period));
        let left =
            power(after(&(&clean + &pattern), Operation::RemovePattern) - &clean) / power(pattern);
        assert!(left < 0.06, "{period}: {left}");
    }
}

#[test]
fn a_notch_on_the_spectrums_peak_removes_that_pattern_and_shows_it() {
    let ruled = Array2::from_shape_fn((400, 400), |(y, x)| {
        0.5 + 0.2 * (0.9 * x as f32 - 0.4 * y as f32).cos()
    });
    let print = print_of(picture(&ruled), 500.0);
    let negative = Negative::new(&print);
    let spectrum = Spectrum::of(&negative, &[], Some(500.0), Point::new(200.0, 200.0));
    let ((y, x), _) = spectrum.brightness.indexed_iter().max_by(|a, b| a.1.total_cmp(b.1)).unwrap();
    let at = Point::new(x as f32 - 128.0, y as f32 - 128.0) * spectrum.step;
    let markup = with([Operation::Notches(vec![Notch { at, radius: 0.015 }])], &Markup::default());
    assert!(power(tones_of(&print, &markup) - 0.5) < 0.03 * power(&ruled - 0.5));
    let removed =
        Tray::default().preview(&negative, (&markup.steps, true), Some(500.0), &negative.whole(0));
    assert!(likeness(&print_of(removed, 500.0).grey(Channel::Luminance), &ruled) > 0.95);
}

#[test]
fn steps_that_make_no_sense_are_refused_by_name() {
    let rectangle = "corners: ((0, 0), (400, 0), (400, 200), (0, 200))";
    for (step, cause) in [
        ("apply: Levels(black: 20, white: 235)".to_owned(), "from 0 to 1"),
        ("apply: Levels(blak: 0.2)".into(), "blak"),
        ("apply: Levels(gamma: NaN)".into(), "out of range"),
        ("apply: Sharpen".into(), "Sharpen"),
        ("apply: Invert, of: true".into(), "`of`"),
        ("apply: Curves([(0.5, 0), (0.2, 1)])".into(), "left to right"),
        ("apply: Separate(ridges: (200, 0, 0), paper: (1, 1, 1))".into(), "from 0 to 1"),
        ("apply: Invert, area: [(1, 1), (2, 2)]".into(), "three corners"),
        (format!("apply: Perspective({rectangle}, width: 10, height: 20)"), "corner 1 to corner 2"),
        ("apply: Perspective(corners: ((0, 0), (400, 200), (400, 0), (0, 200)), width: 20, height: 10)".into(), "in order"),
        ("apply: Cylinder(crest: ((5, 5), (5, 300)), radius: 0)".into(), "radius"),
        (["apply: Invert"; 33].join("), ("), "limit of 32"),
    ] {
        let error = decode_markup(format!("Markup(steps: [({step})])").as_bytes()).unwrap_err().to_string();
        assert!(error.contains(cause), "{step}: {error}");
    }
}

#[test]
fn every_step_copes_with_tiny_and_thin_images() {
    let markup = Markup {
        steps: [every_kind(), vec![Operation::FlattenPeaks.into()]].concat(),
        ..Markup::default()
    };
    for (width, height, ppi) in [(1, 1, 500.0), (3, 700, 100.0), (130, 2, 20_000.0)] {
        let print = print_of(
            image::RgbImage::from_fn(width, height, |x, y| image::Rgb([x as u8, y as u8, 9])),
            ppi,
        );
        assert!(tones_of(&print, &markup).iter().all(|tone| (0.0..=1.0).contains(tone)));
        let negative = Negative::new(&print);
        let beyond = Bounds { min: Point::new(9e3, -9e3), max: Point::new(9.1e3, -8e3) };
        for frame in [negative.whole(3), negative.frame(beyond, 0)] {
            Tray::default().preview(&negative, (&markup.steps, true), Some(ppi), &frame);
        }
        engine::darkroom::suggest(&print, &Markup::default()).unwrap();
        assert!(engine::darkroom::find_ruler(&print).is_none());
        assert!(engine::darkroom::estimate_ppi(&print, &markup).is_none());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_curve_meets_its_points_and_never_overshoots(heights in prop::collection::vec(0.0_f32..1.0, 2..9), share in 0.0_f32..1.0) {
        let place = |index: usize| (index as f32 / 8.0).powi(2);
        let points: Vec<_> = heights.iter().enumerate().map(|(index, &y)| Point::new(place(index), y)).collect();
        for pair in points.windows(2) {
            prop_assert!((curve(&points, pair[0].x) - pair[0].y).abs() < 1e-5);
            let between = curve(&points, pair[0].x + share * (pair[1].x - pair[0].x));
            prop_assert!((between - pair[0].y) * (between - pair[1].y) < 1e-5);
        }
    }
}
