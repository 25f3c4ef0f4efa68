//! The cascade, on generated fingers.

use std::sync::LazyLock;

use engine::analysis::{Analyser, Analysis, Error, Method, Params};
use engine::geometry::Point;
use engine::matching::{Depth, Probe, STAGES, SearchOptions, Signature, Template};
use engine::print::{Markup, Print};
use engine::progress::Progress;
use engine::synth::Grade;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::analysis::{noisy, print_of, square};
use crate::support::finger;

static EXEMPLARS: LazyLock<Vec<Template>> = LazyLock::new(|| {
    (0..8)
        .map(|number| {
            Template::extract(&finger(number).rolled(0).print, &Markup::default()).unwrap()
        })
        .collect()
});

fn analyse(print: &Print, markup: &Markup, method: Method) -> Result<Analysis, Error> {
    Analyser::new(print.clone()).analyse(
        markup,
        &Params { method, ..Params::default() },
        &Progress::default(),
    )
}

fn probe_of(number: u64) -> Probe {
    let latent = finger(number).latent(1, Grade::Good);
    Probe::new(
        &analyse(&latent.print, &latent.markup, Method::Learned).unwrap(),
        &SearchOptions::default(),
    )
    .unwrap()
}

/// Between what these tests' mates and strangers score.
const THRESHOLD: f32 = 60.0;

fn best(score: impl Fn(&Template) -> f32) -> usize {
    (0..EXEMPLARS.len())
        .max_by(|&a, &b| score(&EXEMPLARS[a]).total_cmp(&score(&EXEMPLARS[b])))
        .unwrap()
}

#[test]
fn the_mate_leads_every_stage_and_alone_passes_the_threshold() {
    for mate in 0..4 {
        let probe = probe_of(mate as u64);
        assert_eq!(best(|exemplar| probe.scan(&exemplar.signatures()[0])), mate);
        for (&stage, depth) in STAGES.iter().flat_map(|s| [(s, Depth::Quick), (s, Depth::Thorough)])
        {
            let score = |exemplar: &Template| probe.rescore((depth, stage), exemplar, 0).score;
            assert_eq!(best(score), mate, "{depth:?} {stage:?}");
        }
        for (number, exemplar) in EXEMPLARS.iter().enumerate() {
            assert_eq!(probe.compare(exemplar).score > THRESHOLD, number == mate);
        }
    }
}

#[test]
fn the_published_method_finds_the_mate_too() {
    let latent = finger(3).latent(1, Grade::Good);
    let analysis = analyse(&latent.print, &latent.markup, Method::Ransac).unwrap();
    let probe = Probe::new(&analysis, &SearchOptions::default()).unwrap();
    assert_eq!(best(|exemplar| probe.compare(exemplar).score), 3);
}

#[test]
fn paired_minutiae_are_the_same_place_on_the_finger() {
    let (latent, rolled) = (finger(3).latent(1, Grade::Good).truth, finger(3).rolled(0).truth);
    let pairs = probe_of(3).compare(&EXEMPLARS[3]).pairs;
    assert!(pairs.len() >= 6);
    for (ours, theirs) in pairs {
        assert!(latent.to_finger(ours.at).distance(rolled.to_finger(theirs.at)) < 16.0);
    }
}

#[test]
fn a_turned_or_mirrored_print_is_found_only_if_the_options_allow_it() {
    let pixels = finger(2).plain(1).print.pixels;
    let score = |pixels, options: SearchOptions| {
        let analysis =
            analyse(&print_of(pixels, 500.0), &Markup::default(), Method::Learned).unwrap();
        Probe::new(&analysis, &options).unwrap().compare(&EXEMPLARS[2])
    };
    let any = SearchOptions::default();
    assert!(score(pixels.rotate180(), any.clone()).score > THRESHOLD);
    assert!(
        score(pixels.rotate180(), SearchOptions { max_rotation: Some(45.0), ..any.clone() }).score
            < THRESHOLD
    );
    assert!(score(pixels.fliph(), any.clone()).score < THRESHOLD);
    let found = score(pixels.fliph(), SearchOptions { mirrored: true, ..any });
    assert!(found.score > THRESHOLD && found.mirrored);
    for (ours, theirs) in found.pairs {
        assert!(
            ours.at.x > 0.0
                && found.pose.apply(Point::new(-ours.at.x, ours.at.y)).distance(theirs.at) < 40.0
        );
    }
}

#[test]
fn a_latent_with_no_minutiae_is_found_by_its_ridges() {
    let latent = finger(3).latent(1, Grade::Good);
    let mut analysis = analyse(&latent.print, &latent.markup, Method::Learned).unwrap();
    analysis.hypotheses.iter_mut().for_each(|hypothesis| hypothesis.ridges.minutiae.clear());
    let probe = Probe::new(&analysis, &SearchOptions::default()).unwrap();
    assert_eq!(best(|exemplar| probe.compare(exemplar).score), 3);
}

#[test]
fn a_twin_with_the_same_flow_scores_far_below_the_mate() {
    let twin = Template::extract(&finger(3).twin().rolled(0).print, &Markup::default()).unwrap();
    let probe = probe_of(3);
    assert!(3.0 * probe.compare(&twin).score < probe.compare(&EXEMPLARS[3]).score);
}

#[test]
fn noise_and_ruled_paper_never_pass_the_threshold() {
    let ruled = |spacing: f32| {
        noisy(20.0, move |x, y| if (y + 0.2 * x) % spacing < 3.0 { 70.0 } else { 220.0 })
    };
    for print in [noisy(150.0, |_, _| 128.0), ruled(9.0), ruled(40.0)] {
        let probe = analyse(&print, &square(40.0, 360.0), Method::Learned)
            .and_then(|analysis| Probe::new(&analysis, &SearchOptions::default()));
        match probe {
            Ok(probe) => {
                assert!(EXEMPLARS.iter().all(|exemplar| probe.compare(exemplar).score < THRESHOLD))
            }
            Err(error) => assert_eq!(error, Error::TooLittle),
        }
    }
}

#[test]
fn minutiae_without_an_image_find_the_mate_in_either_role() {
    let marked = finger(3).latent(1, Grade::Good).truth.minutiae;
    let probe = Probe::from_minutiae(marked.clone(), &SearchOptions::default()).unwrap();
    assert_eq!(best(|exemplar| probe.compare(exemplar).score), 3);
    let bare = |number| Template::from_minutiae(finger(number).rolled(0).truth.minutiae).unwrap();
    let probe = probe_of(3);
    assert!(probe.compare(&bare(3)).score > probe.compare(&bare(4)).score + 10.0);
    assert_eq!(
        Probe::from_minutiae(marked[..2].to_vec(), &SearchOptions::default()).err(),
        Some(Error::TooLittle)
    );
}

#[test]
fn stored_probes_and_templates_score_as_fresh_ones() {
    let (probe, exemplar) = (probe_of(1), &EXEMPLARS[1]);
    let stored = (
        Probe::from_bytes(&probe.to_bytes()).unwrap(),
        Template::from_bytes(&exemplar.to_bytes()).unwrap(),
    );
    assert_eq!(stored.0.compare(&stored.1), probe.compare(exemplar));
    assert!(size_of::<Signature>() < 8000);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_template_is_refused_or_scored(damage in proptest::collection::vec(any::<(prop::sample::Index, u8)>(), 1..40)) {
        static PROBE: LazyLock<Probe> = LazyLock::new(|| probe_of(0));
        let mut bytes = EXEMPLARS[0].to_bytes();
        for (place, value) in damage {
            *place.get_mut(&mut bytes) = value;
        }
        if let Ok(template) = Template::from_bytes(&bytes) {
            prop_assert!(PROBE.compare(&template).pairs.len() <= template.minutiae.len());
        }
    }
}
