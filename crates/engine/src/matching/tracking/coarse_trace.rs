//! The second stage: ridges followed from many pairs of minutiae at once, one pair to a lane.
//!
//! It is the Kalman filter of [`super::tracker`], with an affine warp and with its gains worked out
//! in advance, as if the samples were going to agree. That leaves a few multiply-adds for each step.

use std::f32::consts::{LN_2, TAU};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, i32x16};
use nalgebra::{Matrix6, Vector6};
use serde::{Deserialize, Serialize};

use crate::geometry::Point;
use crate::matching::features::ridge_map::{RidgeMap, VECTOR_UNIT};
use crate::matching::scan::anchor_pairs::{PairGroup, RIVALS};
use crate::ridges::Wave;
use crate::signal::simd::{LANES, Lanes, cos};

/// Steps between two logarithms of the likelihood, which would otherwise overflow.
const STRETCH: usize = 16;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CoarseTraceParams {
    /// The samples followed from each pair, and their spacing in pixels.
    pub samples: usize,
    pub spacing: f32,
    /// How many pixels further away a sample with no clarity counts, when choosing them.
    pub detour: f32,
    /// Standard deviations: of the pose at the pair in pixels, and of stretch and turn as a share.
    pub slack: f32,
    pub strain: f32,
    /// The variance of a clear sample's phase, in square radians, and what no clarity adds.
    pub noise: (f32, f32),
    /// The share of the samples that are expected to agree.
    pub belief: f32,
    /// As in [`crate::matching::TrackParams`].
    pub trust: f32,
    pub vector_noise: f32,
    /// What a track's score gains from each sample whose flow agrees, and from its pair's support.
    pub flow: f32,
    pub support: f32,
    /// What the print's score gains from the best supported pair, and from the second best track.
    pub codes: f32,
    pub second: f32,
}

impl Default for CoarseTraceParams {
    fn default() -> Self {
        Self {
            samples: 64,
            spacing: 14.0,
            detour: 80.0,
            slack: 3.0,
            strain: 0.08,
            noise: (0.3, 0.5),
            belief: 0.4,
            trust: 0.65,
            vector_noise: 0.4,
            flow: -0.2,
            support: 6.0,
            codes: 4.0,
            second: 0.3,
        }
    }
}

/// One sample of each anchor's course.
#[derive(Debug, Clone, Default)]
#[repr(align(64))]
struct Step {
    /// From the anchor.
    offset: [Lanes; 2],
    vector: [Lanes; 2],
    phase: Lanes,
    /// The square root of the clarity; zero once the course has ended.
    weight: Lanes,
    /// One over the squared difference in wave vectors that is usual.
    strictness: Lanes,
    /// One over the variance of the surprise, and the height of its bell against chance.
    precision: Lanes,
    height: Lanes,
    /// What a surprise of one radian does to each number of the warp.
    gains: [Lanes; 6],
}

/// The courses of a probe's leading anchors, side by side.
#[derive(Debug, Clone)]
pub(crate) struct CoarseTracer {
    steps: Vec<Step>,
    params: CoarseTraceParams,
}

impl CoarseTracer {
    /// Each anchor comes with the ridges of the hypothesis that found it.
    pub fn new<'a>(
        anchors: impl Iterator<Item = (Point, &'a RidgeMap)>,
        params: &CoarseTraceParams,
    ) -> Self {
        let mut steps: Vec<Step> = Vec::new();
        let [shift, slope] = [params.slack.powi(2), params.strain.powi(2)];
        for (lane, (anchor, ridges)) in anchors.take(LANES).enumerate() {
            let mut course = ridges.clear_points(params.spacing);
            let remoteness =
                |at: Point| at.distance(anchor) + params.detour * (1.0 - ridges.wave(at).amplitude);
            course.sort_by_cached_key(|&at| remoteness(at).to_bits());
            course.truncate(params.samples);
            steps.resize(steps.len().max(course.len()), Step::default());
            let mut covariance =
                Matrix6::from_diagonal(&[shift, slope, slope, shift, slope, slope].into());
            for (step, at) in steps.iter_mut().zip(course) {
                let (Wave { vector, phase, amplitude }, offset) = (ridges.wave(at), at - anchor);
                let terms = [1.0, offset.x, offset.y];
                let slopes = Vector6::from_fn(|i, _| [vector.x, vector.y][i / 3] * terms[i % 3]);
                let (gain, weight) = (covariance * slopes, amplitude.sqrt());
                let variance =
                    gain.dot(&slopes).max(0.0) + params.noise.0 + params.noise.1 * (1.0 - weight);
                covariance -= gain * gain.transpose() * (params.belief * weight / variance);

                (step.offset[0][lane], step.offset[1][lane]) = (offset.x, offset.y);
                (step.vector[0][lane], step.vector[1][lane]) = (vector.x, vector.y);
                (step.phase[lane], step.weight[lane]) = (phase, weight);
                step.strictness[lane] =
                    (vector.dot(vector).max(0.01) * params.vector_noise.powi(2)).recip();
                step.precision[lane] = variance.recip();
                step.height[lane] = (TAU / variance).sqrt().max(1.0);
                step.gains.iter_mut().zip(&gain).for_each(|(to, gain)| to[lane] = gain / variance);
            }
        }
        Self { steps, params: params.clone() }
    }

    pub fn score(&self, pairs: &PairGroup, ridges: &RidgeMap) -> f32 {
        let merits = dispatch!(Level::new(), simd => self.merits(simd, pairs, ridges));
        let (mut best, mut second) = (0.0_f32, 0.0_f32);
        for &merit in merits.as_flattened() {
            (best, second) = (best.max(merit), second.max(best.min(merit)));
        }
        best + self.params.second * second + self.params.codes * pairs.best_support()
    }

    #[inline(always)]
    fn merits<S: Simd>(&self, simd: S, pairs: &PairGroup, ridges: &RidgeMap) -> [Lanes; RIVALS] {
        let mut tracks = [Tracks::new(simd, pairs, 0, ridges), Tracks::new(simd, pairs, 1, ridges)];
        for steps in self.steps.chunks(STRETCH) {
            for step in steps {
                // Both are looked up before either is used, so that their waits overlap.
                let seen = [tracks[0].look(simd, step, ridges), tracks[1].look(simd, step, ridges)];
                tracks[0].learn(simd, step, seen[0], &self.params);
                tracks[1].learn(simd, step, seen[1], &self.params);
            }
            tracks[0].take_logarithm(simd);
            tracks[1].take_logarithm(simd);
        }
        let mut merits = [[0.0; LANES]; RIVALS];
        for (rival, tracks) in tracks.iter().enumerate() {
            let support = f32x16::load_array_ref(simd, &pairs.support[rival]);
            let merit = tracks.merit + support * self.params.support;
            merits[rival] = support.simd_gt(0.0).select(merit, support).to_array();
        }
        merits
    }
}

/// One track from each anchor.
struct Tracks<S: Simd> {
    /// Where the anchor lands, in the exemplar's cells.
    landing: [f32x16<S>; 2],
    /// The cosine and the sine of the rotation.
    turn: [f32x16<S>; 2],
    /// For x and then y of the latent's frame: a shift, and factors of the offset's x and y.
    warp: [f32x16<S>; 6],
    likelihood: f32x16<S>,
    merit: f32x16<S>,
}

/// The exemplar's ridges where the samples land, in the latent's frame.
#[derive(Clone, Copy)]
struct Seen<S: Simd> {
    vector: [f32x16<S>; 2],
    phase: f32x16<S>,
    clarity: f32x16<S>,
}

impl<S: Simd> Tracks<S> {
    #[inline(always)]
    fn new(simd: S, pairs: &PairGroup, rival: usize, ridges: &RidgeMap) -> Self {
        let (mut cosines, mut sines) = (pairs.rotation[rival], pairs.rotation[rival]);
        cosines.iter_mut().for_each(|angle| *angle = cos(*angle));
        sines.iter_mut().for_each(|angle| *angle = cos(*angle - TAU / 4.0));
        let (origin, scale, zero) =
            (ridges.0.origin, ridges.0.step.recip(), f32x16::splat(simd, 0.0));
        Self {
            landing: [
                (f32x16::load_array_ref(simd, &pairs.x[rival]) - origin.x) * scale - 0.5,
                (f32x16::load_array_ref(simd, &pairs.y[rival]) - origin.y) * scale - 0.5,
            ],
            turn: [f32x16::load_array(simd, cosines), f32x16::load_array(simd, sines)],
            warp: [zero, zero + 1.0, zero, zero, zero, zero + 1.0],
            likelihood: zero + 1.0,
            merit: zero,
        }
    }

    #[inline(always)]
    fn look(&self, simd: S, step: &Step, ridges: &RidgeMap) -> Seen<S> {
        let zero = f32x16::splat(simd, 0.0);
        let x = f32x16::load_array_ref(simd, &step.offset[0]);
        let y = f32x16::load_array_ref(simd, &step.offset[1]);
        let warp = &self.warp;
        let (x, y) = (warp[0] + warp[1] * x + warp[2] * y, warp[3] + warp[4] * x + warp[5] * y);
        let ([cos, sin], side) = (self.turn, ridges.0.step);
        let across = (x * cos + y * sin) * side.recip() + self.landing[0];
        let down = (y * cos - x * sin) * side.recip() + self.landing[1];
        let (column, row) = (across.round_ties_even(), down.round_ties_even());

        let (rows, columns) = ridges.0.cells.dim();
        let inside = column.min(row).simd_ge(0.0)
            & column.simd_lt(columns as f32)
            & row.simd_lt(rows as f32);
        let places: i32x16<S> = inside.select(row * columns as f32 + column, zero - 1.0).to_int();
        let cells = ridges.0.cells.as_slice().unwrap_or_default();
        let mut words = places.to_array();
        for word in &mut words {
            *word = cells
                .get(*word as usize)
                .map_or(0, |cell| i32::from_le_bytes(bytemuck::cast(*cell)));
        }
        let words = i32x16::load_array(simd, words);
        let x = f32x16::float_from((words << 24) >> 24) * VECTOR_UNIT;
        let y = f32x16::float_from((words << 16) >> 24) * VECTOR_UNIT;
        let phase = f32x16::float_from((words << 8) >> 24) * (TAU / 256.0);
        Seen {
            vector: [x * cos - y * sin, y * cos + x * sin],
            phase: phase + (x * (across - column) + y * (down - row)) * side,
            clarity: f32x16::float_from((words >> 24) & 255) * (1.0 / 255.0),
        }
    }

    #[inline(always)]
    fn learn(&mut self, simd: S, step: &Step, theirs: Seen<S>, params: &CoarseTraceParams) {
        let x = f32x16::load_array_ref(simd, &step.vector[0]);
        let y = f32x16::load_array_ref(simd, &step.vector[1]);
        let facing = f32x16::splat(simd, 1.0).copysign(x * theirs.vector[0] + y * theirs.vector[1]);
        let (miss_x, miss_y) = (theirs.vector[0] * facing - x, theirs.vector[1] * facing - y);
        let alike = bell(
            (miss_x * miss_x + miss_y * miss_y) * f32x16::load_array_ref(simd, &step.strictness),
        );
        let surprise = f32x16::load_array_ref(simd, &step.phase) - theirs.phase * facing;
        let surprise = surprise - (surprise * TAU.recip()).round_ties_even() * TAU;
        let density = bell(surprise * surprise * f32x16::load_array_ref(simd, &step.precision))
            * f32x16::load_array_ref(simd, &step.height);
        let clarity = theirs.clarity.sqrt() * f32x16::load_array_ref(simd, &step.weight);
        let sameness = clarity * params.trust;
        let same = sameness * alike * density;
        let ratio = same - sameness + 1.0;
        self.likelihood *= ratio;
        self.merit += clarity * alike * params.flow;
        let lesson = same * surprise / ratio;
        for (number, gain) in self.warp.iter_mut().zip(&step.gains) {
            *number += f32x16::load_array_ref(simd, gain) * lesson;
        }
    }

    /// A float's bits are nearly its logarithm.
    #[inline(always)]
    fn take_logarithm(&mut self, simd: S) {
        let bits: i32x16<S> = self.likelihood.bitcast();
        let above_one = bits - 1.0_f32.to_bits().cast_signed();
        self.merit += f32x16::float_from(above_one) * (LN_2 / (1 << 23) as f32);
        self.likelihood = f32x16::splat(simd, 1.0);
    }
}

/// Close to `exp(-square / 2)`.
#[inline(always)]
fn bell<S: Simd>(square: f32x16<S>) -> f32x16<S> {
    let root = (square * -0.125 + 1.0).max(0.0);
    (root * root) * (root * root)
}
