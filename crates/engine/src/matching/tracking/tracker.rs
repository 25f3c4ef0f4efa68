//! The last stage: following the ridges of both prints outwards from one point.
//!
//! A Kalman filter holds the warp and its uncertainty. At each sample of the latent it predicts the
//! exemplar's ridge phase, scores the surprise, and only then learns from it. Every agreement is thus
//! a prediction come true, and the warp's freedom is paid for. A minutia that only one print has
//! turns the phase by a whole cycle, which no smooth warp can absorb.

use std::f32::consts::{PI, TAU};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use serde::{Deserialize, Serialize};

use super::warp::{Basis, BasisValues, Covariance, Warp};
use crate::geometry::{Point, Rigid};
use crate::matching::ScoreTerms;
use crate::matching::features::ridge_map::RidgeMap;
use crate::ridges::Wave;
use crate::signal::simd::{cos, sum, wrap};

/// A track of up to this many samples only serves to choose among starts.
const SHORT: usize = 64;
/// The clarity around a sample is that within this many pixels.
const NEAR: f32 = 60.0;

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
    /// A short track gives up when its log-likelihood ratio falls this far below zero.
    pub lost: f32,
    /// What a shared sample adds when tracks are ranked, so that a hard overlap beats none.
    pub overlap_merit: f32,
    /// Any track ends when its log-likelihood ratio has fallen this far from its peak: it has left
    /// the mark, or the skin that the two share.
    pub abandoned: f32,
    /// The share of such a fall that is forgiven when tracks are ranked.
    pub forgiven: f32,
}

impl Default for TrackParams {
    fn default() -> Self {
        Self {
            spacing: 11.0,
            samples: 600,
            strain: 0.08,
            bend: 6.0,
            bend_length: 80.0,
            noise: (0.3, 0.5),
            trust: 0.75,
            vector_noise: 0.4,
            detour: 140.0,
            lost: 3.0,
            overlap_merit: 0.15,
            abandoned: 50.0,
            forgiven: 0.5,
        }
    }
}

#[derive(Debug, Clone)]
struct Sample {
    at: Point,
    wave: Wave,
    terms: BasisValues,
}

/// A place to start from, and the order in which to take the samples from there.
#[derive(Debug, Clone)]
pub(crate) struct Seed {
    pub at: Point,
    terms: BasisValues,
    order: Vec<u16>,
}

/// A first guess: the pose at a seed, good to about `slack` pixels.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Start<'a> {
    pub seed: &'a Seed,
    pub pose: Rigid,
    pub slack: f32,
    /// Whether the latent's ridges are taken for the exemplar's valleys.
    pub reversed: bool,
}

/// What following the ridges found. Sums are over samples, each weighed by both prints' clarity.
#[derive(Debug, Clone)]
pub(crate) struct Track<'a> {
    pub start: Start<'a>,
    pub warp: Warp,
    followed: usize,
    /// The log of how much likelier the phases were under prediction than by chance.
    pub prediction: f32,
    /// The samples that both prints show, and whose flow and spacing agree.
    pub flow: f32,
    /// How tracks are ranked.
    pub merit: f32,
    /// For a long track, each sample's likelihood ratio and its part in `flow`.
    steps: Vec<[f32; 2]>,
}

/// A track under its finished warp.
pub(crate) struct Review {
    /// The nearest rigid motion.
    pub pose: Rigid,
    /// The samples' summed agreement in phase.
    pub fit: f32,
    /// As in [`ScoreTerms`].
    pub beyond: f32,
    /// Each sample that both prints show, and where it lands.
    pub shared: Vec<(Point, Point)>,
}

/// One hypothesis of the latent, sampled for tracking.
#[derive(Debug, Clone)]
pub(crate) struct Course {
    samples: Vec<Sample>,
    pub basis: Basis,
    params: TrackParams,
}

impl Course {
    pub fn new(ridges: &RidgeMap, params: &TrackParams) -> Self {
        let excess =
            (ridges.clear_points(params.spacing).len() as f32 / params.samples as f32).max(1.0);
        let points = ridges.clear_points(params.spacing * excess.sqrt());
        let basis = Basis::new(&points, params.strain, params.bend, params.bend_length);
        let samples = points
            .into_iter()
            .map(|at| Sample { at, wave: ridges.wave(at), terms: basis.terms(at) })
            .collect();
        Self { samples, basis, params: params.clone() }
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
            // The samples are in rows from the top.
            let [first, end] = [-NEAR, NEAR]
                .map(|down| self.samples.partition_point(|other| other.at.y < centre.at.y + down));
            let near = self.samples[first..end]
                .iter()
                .filter(|other| (other.at.x - centre.at.x).abs() < NEAR);
            near.map(|other| {
                other.wave.amplitude * (1.0 - other.at.distance(centre.at) / NEAR).max(0.0)
            })
            .sum()
        };
        let rated = self.samples.iter().step_by(2).map(|sample| (around(sample), sample.at));
        rated.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1
    }

    /// Follows the first `limit` samples from a start.
    pub fn track<'a>(&self, start: Start<'a>, exemplar: &RidgeMap, limit: usize) -> Track<'a> {
        dispatch!(Level::new(), simd => self.follow(simd, start, exemplar, limit))
    }

    #[inline(always)]
    fn follow<'a, S: Simd>(
        &self,
        simd: S,
        start: Start<'a>,
        exemplar: &RidgeMap,
        limit: usize,
    ) -> Track<'a> {
        let TrackParams { noise, trust, vector_noise, .. } = self.params;
        let mut warp = Warp::new(start.pose, start.seed.terms, start.slack);
        let mut covariance = Covariance::identity();
        let (mut likelihood, mut overlap, mut flow) = (1.0_f64, 0.0, 0.0);
        let (mut prediction, lost) = (0.0, f64::from(-self.params.lost).exp());
        let mut steps = vec![[1.0, 0.0]; if limit > SHORT { limit.min(self.len()) } else { 0 }];
        let (mut peak, abandoned) = (1.0_f64, f64::from(-self.params.abandoned).exp());
        let mut followed = 0;
        for (number, sample) in self.in_order(start.seed, limit).enumerate() {
            followed += 1;
            let terms = warp.relative(simd, &sample.terms);
            let (_, theirs) = facing(simd, sample, terms, &warp, exemplar);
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

            let gain = covariance.along(simd, terms, theirs.vector);
            let doubt = sum(terms * (gain[0] * theirs.vector.x + gain[1] * theirs.vector.y));
            let variance = doubt.max(0.0) + noise.0 + noise.1 * (1.0 - clarity);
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
            peak = peak.max(likelihood);
            if let Some(step) = steps.get_mut(number) {
                *step = [ratio, clarity * alike];
            }

            let belief = same / ratio;
            if belief > 0.02 {
                let step = belief / variance;
                for (weights, gain) in warp.weights.iter_mut().zip(gain) {
                    *weights = (f32x16::load_array_ref(simd, weights) + gain * (step * surprise))
                        .to_array();
                }
                covariance.shrink(simd, gain, step * belief.sqrt());
            }
            if likelihood > 1e200 {
                peak /= likelihood;
                prediction += std::mem::replace(&mut likelihood, 1.0).ln() as f32;
            } else if likelihood < lost && limit <= SHORT || likelihood < peak * abandoned {
                break;
            }
        }
        let fall = (peak / likelihood).ln() as f32;
        prediction += likelihood.ln() as f32;
        let merit = prediction + self.params.overlap_merit * overlap + self.params.forgiven * fall;
        Track { start, warp, followed, prediction, flow, merit, steps }
    }

    pub fn review(&self, track: &Track, exemplar: &RidgeMap, weights: &ScoreTerms) -> Review {
        let turn = if track.start.reversed { PI } else { 0.0 };
        let (mut shared, mut fit) = (Vec::with_capacity(track.followed), 0.0);
        let (mut so_far, mut most) = (0.0_f32, 0.0_f32);
        let steps = track.steps.iter().copied().chain(std::iter::repeat([1.0, 0.0]));
        let samples = self.in_order(track.start.seed, track.followed).zip(steps);
        dispatch!(Level::new(), simd => for (sample, [ratio, flow]) in samples {
            let (landed, theirs) = facing(simd, sample, track.warp.relative(simd, &sample.terms), &track.warp, exemplar);
            if theirs.amplitude > 0.0 {
                let clarity = (sample.wave.amplitude * theirs.amplitude).sqrt();
                let agreement = cos(sample.wave.phase - theirs.phase + turn);
                fit += clarity * agreement;
                so_far += weights.prediction * ratio.ln() + weights.flow * flow;
                so_far += weights.fit * clarity * agreement;
                most = most.max(so_far);
                shared.push((sample.at, landed));
            }
        });
        let pose = Rigid::fit(&shared).unwrap_or(track.warp.pose);
        Review { pose, fit, beyond: most - so_far, shared }
    }

    /// The pose that a track has learned for the place of `seed`, which may be another course's.
    pub fn pose_at(&self, track: &Track, seed: &Seed, exemplar: &RidgeMap) -> Rigid {
        let landed = track.warp.apply(seed.at, &self.basis.terms(seed.at));
        Rigid::pinning(
            seed.at,
            landed,
            self.review(track, exemplar, &ScoreTerms::default()).pose.rotation,
        )
    }

    #[inline(always)]
    fn in_order(&self, seed: &Seed, limit: usize) -> impl Iterator<Item = &Sample> {
        seed.order.iter().take(limit).map(|&index| &self.samples[usize::from(index)])
    }
}

/// Where a sample lands, and the exemplar's wave there: in the latent's frame, facing as the sample's.
#[inline(always)]
fn facing<S: Simd>(
    simd: S,
    sample: &Sample,
    terms: f32x16<S>,
    warp: &Warp,
    exemplar: &RidgeMap,
) -> (Point, Wave) {
    let landed = warp.land(simd, sample.at, terms);
    let theirs = exemplar.wave(landed);
    (landed, Wave { vector: warp.turn_back(theirs.vector), ..theirs }.facing(sample.wave.vector))
}

/// Close to `exp(-square / 2)`, without a call.
#[inline(always)]
pub(crate) fn bell(square: f32) -> f32 {
    (1.0 - square / 32.0).max(0.0).powi(16)
}
