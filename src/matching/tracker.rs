//! The last stage: following the ridges of both prints outwards from one point.
//!
//! A Kalman filter holds the warp and its uncertainty. At each sample of the latent it predicts the
//! exemplar's ridge phase, scores the surprise, and only then learns from it. Every agreement is thus
//! a prediction come true, and the warp's freedom is paid for. A minutia that only one print has
//! turns the phase by a whole cycle, which no smooth warp can absorb.

use std::f32::consts::{PI, TAU};

use serde::{Deserialize, Serialize};

use super::ridge_map::RidgeMap;
use super::warp::{Basis, STATE, TERMS, Terms, Warp, dot};
use crate::geometry::{Point, Rigid};
use crate::print::Field;
use crate::ridges::Wave;
use crate::signal::simd::{cos, vectorised, wrap};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TrackParams {
    /// The spacing of samples in pixels, widened for a print that would have more than `samples`.
    pub spacing: f32,
    pub samples: usize,
    /// Standard deviations of skin distortion: stretch and turn as a share, and bends in pixels.
    pub strain: f32,
    pub bend: f32,
    /// The distance over which a bend changes, in pixels.
    pub bend_length: f32,
    /// The variance of a clear sample's phase, in square radians, and what no clarity adds.
    pub noise: (f32, f32),
    /// The chance that two perfectly clear samples show the same ridges.
    pub trust: f32,
    /// The standard deviation between two wave vectors of the same ridges, as a share.
    pub vector_noise: f32,
    /// How many pixels further away a sample with no clarity counts, when ordering them.
    pub detour: f32,
}

impl Default for TrackParams {
    fn default() -> Self {
        Self {
            spacing: 11.0,
            samples: 600,
            strain: 0.05,
            bend: 3.0,
            bend_length: 70.0,
            noise: (0.3, 0.5),
            trust: 0.75,
            vector_noise: 0.3,
            detour: 30.0,
        }
    }
}

#[derive(Debug, Clone)]
struct Sample {
    at: Point,
    wave: Wave,
    terms: Terms,
}

/// A place to start from, and the order in which to take the samples from there.
#[derive(Debug, Clone)]
pub(super) struct Seed {
    pub at: Point,
    terms: Terms,
    order: Vec<u16>,
}

/// A first guess: the pose at a seed, good to about `slack` pixels.
#[derive(Debug, Clone, Copy)]
pub(super) struct Start<'a> {
    pub seed: &'a Seed,
    pub pose: Rigid,
    pub slack: f32,
    /// Whether the latent's ridges are taken for the exemplar's valleys.
    pub reversed: bool,
}

/// What following the ridges found. Sums are over samples, each weighed by both prints' clarity.
#[derive(Debug, Clone)]
pub(super) struct Track<'a> {
    pub start: Start<'a>,
    pub warp: Warp,
    /// The log of how much likelier the phases were under prediction than by chance.
    pub prediction: f32,
    /// The samples that both prints show.
    pub overlap: f32,
    /// Those of them whose flow and spacing agree.
    pub flow: f32,
}

/// One hypothesis of the latent, sampled for tracking.
#[derive(Debug, Clone)]
pub(super) struct Course {
    samples: Vec<Sample>,
    pub basis: Basis,
    /// Each sample stands for this many at the usual spacing.
    pub stands_for: f32,
    params: TrackParams,
}

impl Course {
    pub fn new(ridges: &RidgeMap, params: &TrackParams) -> Self {
        let clear = |spacing: f32| -> Vec<Point> {
            Field::from_fn(ridges.0.bounds(), spacing, |at| ridges.wave(at).amplitude > 0.05)
                .points()
                .collect()
        };
        let stands_for = (clear(params.spacing).len() as f32 / params.samples as f32).max(1.0);
        let points = clear(params.spacing * stands_for.sqrt());
        let basis = Basis::new(&points, params.strain, params.bend, params.bend_length);
        let samples = points
            .into_iter()
            .map(|at| Sample { at, wave: ridges.wave(at), terms: basis.terms(at) })
            .collect();
        Self { samples, basis, stands_for, params: params.clone() }
    }

    pub fn len(&self) -> usize {
        self.samples.len()
    }

    pub fn seed(&self, at: Point) -> Seed {
        let remoteness = |sample: &Sample| {
            sample.at.distance(at) + self.params.detour * (1.0 - sample.wave.amplitude)
        };
        let mut order: Vec<(u32, u16)> = self
            .samples
            .iter()
            .map(|sample| remoteness(sample).to_bits())
            .zip(0..=u16::MAX)
            .collect();
        order.sort_unstable();
        Seed {
            at,
            terms: self.basis.terms(at),
            order: order.into_iter().map(|(_, index)| index).collect(),
        }
    }

    /// The sample with the most clarity around it.
    pub fn clearest_point(&self) -> Point {
        let around = |centre: &Sample| -> f32 {
            self.samples
                .iter()
                .map(|other| {
                    other.wave.amplitude * (1.0 - other.at.distance(centre.at) / 60.0).max(0.0)
                })
                .sum()
        };
        let rated = self.samples.iter().step_by(2).map(|sample| (around(sample), sample.at));
        rated.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1
    }

    /// Follows the first `limit` samples from a start.
    pub fn track<'a>(&self, start: Start<'a>, exemplar: &RidgeMap, limit: usize) -> Track<'a> {
        vectorised!(self.follow(start, exemplar, limit))
    }

    #[inline(always)]
    fn follow<'a>(&self, start: Start<'a>, exemplar: &RidgeMap, limit: usize) -> Track<'a> {
        let TrackParams { noise, trust, vector_noise, .. } = self.params;
        let mut warp = Warp::new(start.pose, start.seed.terms, start.slack);
        let mut covariance = Covariance([[0.0; STATE]; STATE]);
        (0..STATE).for_each(|index| covariance.0[index][index] = 1.0);
        let (mut likelihood, mut overlap, mut flow) = (1.0_f64, 0.0, 0.0);
        let mut prediction = 0.0;
        for (count, sample) in start
            .seed
            .order
            .iter()
            .take(limit)
            .map(|&index| &self.samples[usize::from(index)])
            .enumerate()
        {
            let terms = warp.relative(&sample.terms);
            let theirs = facing(sample, &terms, &warp, exemplar);
            let clarity = (sample.wave.amplitude * theirs.amplitude).sqrt();
            if clarity < 0.1 {
                continue;
            }
            let miss = theirs.vector - sample.wave.vector;
            let alike = bell(
                miss.dot(miss)
                    / (sample.wave.vector.dot(sample.wave.vector) * vector_noise * vector_noise),
            );
            let surprise =
                wrap(sample.wave.phase - theirs.phase + if start.reversed { PI } else { 0.0 });

            let mut slope = terms;
            slope[..TERMS].iter_mut().for_each(|term| *term *= theirs.vector.x);
            slope[TERMS..].iter_mut().for_each(|term| *term *= theirs.vector.y);
            let gain = covariance.times(&slope);
            let variance = dot(&slope, &gain).max(0.0) + noise.0 + noise.1 * (1.0 - clarity);
            let nearest = bell(surprise * surprise / variance);
            let wrapped = nearest + bell((TAU - surprise.abs()).powi(2) / variance);
            let sameness = trust * clarity;
            // Past a variance of 4 the wrapped bell is flat, and two of its terms no longer add up to it.
            let density = if variance > 4.0 { 1.0 } else { (TAU / variance).sqrt() * wrapped };
            let same = sameness * alike * density;
            let ratio = same + 1.0 - sameness;
            likelihood *= f64::from(ratio);
            overlap += clarity;
            flow += clarity * alike;

            let belief = same / ratio / variance;
            if belief > 0.02 / variance {
                warp.weights
                    .iter_mut()
                    .zip(&gain)
                    .for_each(|(weight, gain)| *weight += belief * surprise * gain);
                covariance.shrink(&gain, belief * (same / ratio).sqrt());
            }
            if count % 64 == 63 {
                prediction += std::mem::replace(&mut likelihood, 1.0).ln() as f32;
            }
        }
        Track { start, warp, prediction: prediction + likelihood.ln() as f32, overlap, flow }
    }

    /// Under a finished warp: the samples' summed agreement in phase.
    pub fn fit(&self, track: &Track, exemplar: &RidgeMap) -> f32 {
        let turn = if track.start.reversed { PI } else { 0.0 };
        let agreement = |sample: &Sample| {
            let theirs = facing(sample, &track.warp.relative(&sample.terms), &track.warp, exemplar);
            sample.wave.amplitude * theirs.amplitude * cos(sample.wave.phase - theirs.phase + turn)
        };
        self.samples.iter().map(agreement).sum()
    }

    /// The rigid motion nearest to a warp, over the part that both prints show.
    pub fn rigid(&self, warp: &Warp, exemplar: &RidgeMap) -> Rigid {
        let landed = self
            .samples
            .iter()
            .map(|sample| (sample.at, warp.apply(sample.at, &warp.relative(&sample.terms))));
        let shared: Vec<(Point, Point)> =
            landed.filter(|&(_, to)| exemplar.wave(to).amplitude > 0.0).collect();
        Rigid::fit(&shared).unwrap_or(warp.pose)
    }
}

impl Track<'_> {
    /// The start whose pose is what this track learned about its seed.
    pub fn restart(&self, course: &Course, exemplar: &RidgeMap) -> Start<'_> {
        let seed = self.start.seed;
        let landed = self.warp.apply(seed.at, &self.warp.relative(&seed.terms));
        Start {
            pose: Rigid::pinning(seed.at, landed, course.rigid(&self.warp, exemplar).rotation),
            ..self.start
        }
    }
}

/// The exemplar's wave under a sample, in the latent's frame and facing as the sample's does.
#[inline(always)]
fn facing(sample: &Sample, terms: &Terms, warp: &Warp, exemplar: &RidgeMap) -> Wave {
    let theirs = exemplar.wave(warp.apply(sample.at, terms));
    Wave { vector: warp.turn_back(theirs.vector), ..theirs }.facing(sample.wave.vector)
}

/// Close to `exp(-square / 2)`, without a call.
#[inline(always)]
pub(super) fn bell(square: f32) -> f32 {
    (1.0 - square / 32.0).max(0.0).powi(16)
}

#[repr(align(64))]
struct Covariance([[f32; STATE]; STATE]);

impl Covariance {
    #[inline(always)]
    fn times(&self, vector: &[f32; STATE]) -> [f32; STATE] {
        // Two sums, so that each addition need not wait for the last.
        let (mut upper, mut lower) = ([0.0; STATE], [0.0; STATE]);
        for row in 0..TERMS {
            for column in 0..STATE {
                upper[column] += vector[row] * self.0[row][column];
                lower[column] += vector[TERMS + row] * self.0[TERMS + row][column];
            }
        }
        upper.iter_mut().zip(lower).for_each(|(upper, lower)| *upper += lower);
        upper
    }

    #[inline(always)]
    fn shrink(&mut self, gain: &[f32; STATE], share: f32) {
        for (row, own) in self.0.iter_mut().zip(gain) {
            let factor = share * own;
            for column in 0..STATE {
                row[column] -= factor * gain[column];
            }
        }
    }
}
