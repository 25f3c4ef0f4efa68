//! Perspective and cylinders: true shapes, and markup that stays on its ridges.

use engine::analysis::{Analyser, Params};
use engine::darkroom::processed;
use engine::formats;
use engine::geometry::{Direction, Point, Rigid};
use engine::print::{Channel, Flattening, Minutia};
use proptest::prelude::*;

use super::*;

/// The worst distance, in pixels at 500 ppi, between the true minutiae and where the best turn and
/// shift of `seen` puts them.
fn misfit(seen: impl Fn(Point) -> Point) -> f32 {
    let pairs: Vec<_> = LATENT.truth.minutiae.iter().map(|it| (seen(it.at), it.at)).collect();
    let motion = Rigid::fit(&pairs).unwrap();
    pairs.iter().map(|&(from, to)| motion.apply(from).distance(to)).fold(0.0, f32::max)
}

#[test]
fn a_slant_and_a_curve_are_taken_out_and_the_features_go_with_the_pixels() {
    for setting in [Setting::Slanted, Setting::Bottle] {
        let photograph = photograph(setting);
        let steps = [separation(&photograph), photograph.geometry.clone().unwrap()];
        let mut markup = with(steps, &photograph.markup);
        let carried = |it: &Minutia| {
            let step = photograph.place(it.at + it.direction.unit()) - photograph.place(it.at);
            Minutia { at: photograph.place(it.at), direction: Direction::of(step), ..*it }
        };
        markup.minutiae = LATENT.truth.minutiae.iter().map(carried).collect();
        let mark = processed(&photograph.print, &markup, Some(500.0)).unwrap();
        let (before, after) =
            (misfit(|at| photograph.place(at)), misfit(|at| mark.place(photograph.place(at))));
        assert!(before > 12.0 && after < 4.0, "{setting:?}: {before} {after}");
        assert!(mark.flattening.notice().is_some() && mark.recipe.len() == 2);

        let first = mark.markup.minutiae[0].direction.minus(LATENT.truth.minutiae[0].direction);
        for (flat, truth) in mark.markup.minutiae.iter().zip(&LATENT.truth.minutiae) {
            assert!(flat.at.distance(mark.place(photograph.place(truth.at))) < 0.01);
            assert!(flat.direction.minus(truth.direction.turned(first)).abs() < 0.06);
        }
        let flat =
            engine::print::Field { origin: Point::default(), step: 1.0, cells: mark.grey.clone() };
        let grey = flat
            .with(LATENT.print.grey(Channel::Luminance))
            .cropped(LATENT.markup.roi.bounds().unwrap());
        let back = grey.map(|at, _| flat.sample(mark.place(photograph.place(at))));
        assert!(likeness(&back.cells, &grey.cells) > 0.7, "{setting:?}");
    }
}

#[test]
fn minutiae_that_the_analysis_finds_land_on_the_originals_ridges() {
    for setting in [Setting::Slanted, Setting::Bottle] {
        let photograph = photograph(setting);
        let markup = with(photograph.geometry.clone(), &photograph.markup);
        let analysis = Analyser::new(photograph.print.clone())
            .analyse(&markup, &Params::default(), &Default::default())
            .unwrap();
        let found = analysis.hypotheses[0]
            .ridges
            .minutiae
            .iter()
            .filter(|it| it.confidence >= Minutia::CONFIDENT);
        let found: Vec<_> = found.map(|&it| analysis.minutia_in_image(it).at).collect();
        let is_true = |at: &&Point| {
            LATENT.truth.minutiae.iter().any(|it| photograph.place(it.at).distance(**at) < 8.0)
        };
        let right = found.iter().filter(is_true).count();
        assert!(right >= 5 && 2 * right > found.len(), "{setting:?}: {right} of {}", found.len());
        let middle = analysis.proposed_markup(0).roi.bounds().unwrap().centre();
        assert!(middle.distance(markup.roi.bounds().unwrap().centre()) < 20.0);
    }
}

#[test]
fn geometry_sets_the_scale_anew_unless_it_is_switched_off() {
    let corners = [(10.0, 10.0), (410.0, 10.0), (410.0, 210.0), (10.0, 210.0)].map(Point::from);
    let crest = [Point::new(100.0, 0.0), Point::new(100.0, 300.0)];
    for (step, ppi) in [
        (Operation::Perspective { corners, width: 10.16, height: 5.08 }, 1000.0),
        (Operation::Cylinder { crest, radius: 12.7, edge: Some(Point::new(500.0, 77.0)) }, 800.0),
    ] {
        let mut markup = with([step], &Markup { ppi: Some(600.0), ..Markup::default() });
        let scale = Scale::in_force(None, &markup).unwrap();
        assert!((scale.ppi - ppi).abs() < 0.1 && scale.source == ScaleSource::Geometry);
        markup.steps[0].off = true;
        assert_eq!(Scale::in_force(None, &markup).unwrap().ppi, 600.0);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn every_place_has_one_counterpart_and_the_rectangle_comes_out_true(
        nudges in prop::array::uniform8(-70.0_f32..70.0),
        (x, y) in (-3000.0_f32..3000.0, -3000.0_f32..3000.0),
        (radius, backwards) in (3.0_f32..60.0, any::<bool>()),
    ) {
        let square = [(200.0, 200.0), (600.0, 200.0), (600.0, 500.0), (200.0, 500.0)];
        let mut corners: [Point; 4] = std::array::from_fn(|at| Point::from(square[at]) + Point::new(nudges[at], nudges[at + 4]));
        if backwards {
            corners.reverse();
        }
        let slant = Operation::Perspective { corners, width: 20.0, height: 15.0 };
        prop_assume!(Flattening::fault(&slant).is_none());
        let mut markup = with([slant], &Markup::default());
        let flattening = Flattening::of(&markup, None, (800, 700));
        let per_mm = Scale::in_force(None, &markup).unwrap().ppi / 25.4;
        for (other, length) in [(1, 20.0), (2, 25.0), (3, 15.0)] {
            let flat = flattening.flat(corners[0]).distance(flattening.flat(corners[other]));
            prop_assert!((flat / per_mm - length).abs() < 0.01);
        }
        markup.steps.push(Operation::Cylinder { crest: [corners[0], corners[2]], radius, edge: None }.into());
        let (both, at) = (Flattening::of(&markup, None, (800, 700)), Point::new(x, y));
        prop_assert!(both.original(both.flat(at)).distance(at) < 0.1);
    }
}

#[test]
fn a_request_and_a_template_hold_the_flat_mark_and_the_request_says_so() {
    let (scratch, photograph) = (crate::support::Scratch::new(), photograph(Setting::Slanted));
    let steps = [separation(&photograph), Operation::Invert, photograph.geometry.clone().unwrap()];
    let mut markup = with(steps, &photograph.markup);
    let carried = |it: &Minutia| Minutia { at: photograph.place(it.at), ..*it };
    markup.minutiae = LATENT.truth.minutiae.iter().map(carried).collect();
    formats::write_image(&scratch.path("m.png"), &photograph.print.pixels, None).unwrap();
    formats::write_markup(&scratch.path("m.markup.ron"), &markup).unwrap();
    for file in ["m.ansi", "m.lffs"] {
        scratch.run(&["convert", "m.png", file]).exits(0).says("perspective corrected");
        let sent = formats::load(&scratch.path(file), None).unwrap().remove(0);
        let place = |at| LATENT.truth.minutiae.iter().position(|it| it.at == at).unwrap();
        assert!(
            misfit(|at| sent.markup.minutiae[place(at)].at * (500.0 / sent.ppi().unwrap())) < 5.0
        );
        if let Some(print) = &sent.print {
            assert!(sent.origin.is_corrected && sent.efs.tones_reversed.is_some());
            let image = engine::darkroom::Closeup::new(print, &sent.markup, Vec::new());
            let on_ridges =
                sent.markup.minutiae.iter().filter(|it| casework::shows_ridges(&image, it.at));
            assert!(on_ridges.count() * 10 > sent.markup.minutiae.len() * 7);
        }
    }
}
