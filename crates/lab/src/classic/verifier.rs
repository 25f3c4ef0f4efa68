//! Minutia verification (Prabhakar, 2001): a second look at the greys around each detected minutia.

use std::f32::consts::TAU;

use engine::analysis::WholePrint;
use engine::geometry::{Direction, Point};
use engine::learn::{Classifier, Error, Example, Stored};
use engine::print::{Field, FlowField, Markup, Minutia};
use engine::progress::Progress;
use engine::shipped;
use engine::synth::Finger;
use ndarray::Array2;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::PlainReading;
use super::lvq::{Lvq, LvqParams};

/// The filtered patch holds nothing finer than a ridge, so every second pixel is kept: 16 samples
/// span the dissertation's 32 pixels.
const STRIDE: usize = 2;
const WINDOW: usize = 16;
/// The Gabor filter's wavelength, its sigma, and how far it reaches, in pixels.
const PERIOD: f32 = 10.0;
const SIGMA: f32 = 4.0;
const REACH: usize = 10;
const LEVELS: f32 = 8.0;
/// A place is a negative example if no minutia is nearer than this, in pixels.
const CLEARANCE: f32 = 20.0;
/// A detection is true if it is this near to a minutia, in pixels and radians, and false if none
/// is within twice as many pixels.
const FOUND: (f32, f32) = (6.0, 0.6);
/// Of one print's false detections, so that a few poor prints do not supply them all.
const MOST_FALSE: usize = 80;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Verifier(Lvq);

impl Stored for Verifier {
    const KIND: &'static str = "minutia verifier";
    const VERSION: u32 = 2;
}

impl Verifier {
    /// How many fingers the shipped model learnt from, and their population.
    pub const FINGERS: usize = 40;
    pub const SEED: u64 = 7001;

    pub fn shipped() -> Result<&'static Self, Error> {
        shipped!(Verifier, "verifier.model")
    }

    /// Label 1 is a minutia, and 0 plain ridges.
    pub fn train(examples: &[Example], progress: &Progress) -> Result<Self, Error> {
        Lvq::train(examples, &LvqParams::default(), progress).map(Self)
    }

    /// Patches on `minutiae`, and as many at random places of `flow` that are clear of `avoided`.
    pub fn examples(
        grey: &Field<f32>,
        flow: &FlowField,
        minutiae: &[Minutia],
        avoided: &[Minutia],
        seed: u64,
    ) -> Vec<Example> {
        let example =
            |at, direction, label| Example { features: patch(grey, at, direction), label };
        let inside = |at: Point| {
            let around = [(-16.0, 0.0), (16.0, 0.0), (0.0, -16.0), (0.0, 16.0)];
            around
                .iter()
                .all(|&step| flow.get(at + step.into()).is_some_and(|v| v[0].hypot(v[1]) > 0.3))
        };
        let mut examples: Vec<Example> = minutiae
            .iter()
            .filter(|m| inside(m.at))
            .map(|m| example(m.at, m.direction, 1))
            .collect();
        let (mut random, size) = (Pcg64Mcg::seed_from_u64(seed), flow.bounds().size());
        let count = examples.len();
        let places = (0..100 * count)
            .map(|_| {
                flow.origin
                    + Point::new(random.random::<f32>() * size.x, random.random::<f32>() * size.y)
            })
            .filter(|&at| inside(at) && avoided.iter().all(|m| m.at.distance(at) > CLEARANCE));
        examples.extend(places.take(count).zip([0.0, 180.0].iter().cycle()).map(|(at, turn)| {
            example(at, Direction::from_degrees(flow.orientation(at).degrees() + turn), 0)
        }));
        examples
    }

    /// Patches where the plain extractor finds one of `truth`, and where it errs.
    fn detections(grey: &Field<f32>, truth: &[Minutia]) -> Vec<Example> {
        let detected = PlainReading::of(grey).minutiae;
        let is_false = |m: &&Minutia| truth.iter().all(|t| t.at.distance(m.at) > 2.0 * FOUND.0);
        let is_true = |m: &&Minutia| {
            truth.iter().any(|t| {
                t.at.distance(m.at) < FOUND.0 && t.direction.minus(m.direction).abs() < FOUND.1
            })
        };
        let wrong = detected.iter().filter(is_false).take(MOST_FALSE).map(|m| (m, 0));
        let all = wrong.chain(detected.iter().filter(is_true).map(|m| (m, 1)));
        all.map(|(m, label)| Example { features: patch(grey, m.at, m.direction), label }).collect()
    }

    /// The [`Self::examples`] of a rolled print and a live scan of each of `fingers` generated fingers.
    pub fn generated(
        fingers: usize,
        seed: u64,
        progress: &Progress,
    ) -> Result<Vec<Example>, Error> {
        Self::drawn(fingers, seed, progress, |_, _| Vec::new())
    }

    /// The same with the plain extractor's detections. A false one looks little like the plain
    /// ridges that are Prabhakar's only negative examples.
    pub fn lessons(fingers: usize, seed: u64, progress: &Progress) -> Result<Vec<Example>, Error> {
        Self::drawn(fingers, seed, progress, Self::detections)
    }

    fn drawn(
        fingers: usize,
        seed: u64,
        progress: &Progress,
        more: fn(&Field<f32>, &[Minutia]) -> Vec<Example>,
    ) -> Result<Vec<Example>, Error> {
        progress.start(fingers);
        let draw = |number: u64| {
            progress.check()?;
            progress.advance(1);
            let finger = Finger::new(seed, number);
            let each = [finger.rolled(0), finger.plain(0)].into_iter().filter_map(|impression| {
                let (grey, truth) = (
                    WholePrint::grey(&impression.print, &Markup::default()).ok()?,
                    impression.truth,
                );
                let own =
                    Self::examples(&grey, &truth.flow, &truth.minutiae, &truth.minutiae, number);
                Some([own, more(&grey, &truth.minutiae)].concat())
            });
            Ok(each.flatten().collect())
        };
        let drawn: Vec<Vec<Example>> =
            (0..fingers as u64).into_par_iter().map(draw).collect::<Result<_, Error>>()?;
        Ok(drawn.concat())
    }

    pub fn is_right(&self, example: &Example) -> bool {
        self.0.predict(&example.features) == example.label
    }

    /// Prabhakar accepts a minutia if any of 25 windows near it passes, which lets most false ones
    /// through. This verifier has learnt how far off the extractor can be, and needs one.
    pub fn accepts(&self, grey: &Field<f32>, minutia: &Minutia) -> bool {
        self.0.predict(&patch(grey, minutia.at, minutia.direction)) == 1
    }
}

/// The greys around `at`, turned so that `direction` points right, with the level ridges brought out.
fn filtered(grey: &Field<f32>, at: Point, direction: Direction) -> Array2<f32> {
    const PIXELS: usize = (WINDOW - 1) * STRIDE + 2 * REACH + 1;
    let (along, middle) = (direction.unit(), (PIXELS / 2) as f32);
    let mut patch = Array2::from_shape_fn((PIXELS, PIXELS), |(row, column)| {
        let (x, y) = (column as f32 - middle, row as f32 - middle);
        grey.sample(at + along * x + Point::new(-along.y, along.x) * y)
    });
    patch -= patch.mean().unwrap_or(0.0);
    let bank = |wave: f32| {
        Array2::from_shape_fn((WINDOW, PIXELS), |(sample, pixel)| {
            let offset = pixel as f32 - (sample * STRIDE + REACH) as f32;
            (-0.5 * (offset / SIGMA).powi(2)).exp() * (wave * offset).cos()
        })
    };
    static BANKS: std::sync::OnceLock<[Array2<f32>; 2]> = std::sync::OnceLock::new();
    let [across, lengthwise] = BANKS.get_or_init(|| [bank(TAU / PERIOD), bank(0.0)]);
    across.dot(&patch).dot(&lengthwise.t())
}

/// Those greys at a variance of 1 and in eight levels.
fn patch(grey: &Field<f32>, at: Point, direction: Direction) -> Vec<f32> {
    let window = filtered(grey, at, direction);
    let range = 4.0 * window.std(0.0).max(1e-6);
    window
        .iter()
        .map(|value| ((value / range + 0.5) * LEVELS).floor().clamp(0.0, LEVELS - 1.0))
        .collect()
}
