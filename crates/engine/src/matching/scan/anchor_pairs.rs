//! The first stage: each anchor paired with the minutiae most like it, and checked for one pose.

use std::f32::consts::TAU;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};

use super::anchors::{AnchorGroup, AnchorParams};
use super::signature::{NO_RANK, Ranker, Signature};
use crate::geometry::{Point, Rigid};
use crate::signal::simd::{LANES, Lanes, cos};

/// Each anchor keeps its two most alike minutiae.
pub(crate) const RIVALS: usize = 2;

/// The pairs of sixteen anchors: each anchor has a lane, and a row for each of its rivals.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct PairGroup {
    /// The exemplar's minutiae.
    pub x: [Lanes; RIVALS],
    pub y: [Lanes; RIVALS],
    pub rotation: [Lanes; RIVALS],
    /// A pair's own weight, and that of the pairs that agree with its pose. Zero for no pair.
    pub support: [Lanes; RIVALS],
    weight: [Lanes; RIVALS],
    /// Half the cosine and half the sine of the rotation.
    cos: [Lanes; RIVALS],
    sin: [Lanes; RIVALS],
}

/// The pairs of all of a probe's anchors.
pub(crate) struct AnchorPairs<'a> {
    groups: &'a [AnchorGroup],
    pairs: Vec<PairGroup>,
}

impl<'a> AnchorPairs<'a> {
    /// `max_rotation` is in radians.
    pub fn find(
        groups: &'a [AnchorGroup],
        signature: &Signature,
        max_rotation: f32,
        params: &AnchorParams,
    ) -> Self {
        let mut pairs = vec![PairGroup::default(); groups.len()];
        find(groups, &mut pairs, signature, max_rotation, params);
        Self { groups, pairs }
    }

    pub fn best_support(&self) -> f32 {
        self.pairs.iter().map(PairGroup::best_support).fold(0.0, f32::max)
    }

    /// The poses of the `count` best supported pairs, each with its anchor's number.
    pub fn poses(&self, count: usize) -> Vec<(Rigid, usize)> {
        let support =
            |&(group, lane, rival): &(usize, usize, usize)| self.pairs[group].support[rival][lane];
        let all = ndarray::indices((self.pairs.len(), LANES, RIVALS)).into_iter();
        let mut order: Vec<_> = all.filter(|pair| support(pair) > 0.0).collect();
        order.sort_by(|a, b| support(b).total_cmp(&support(a)));
        let pose = |(group, lane, rival): (usize, usize, usize)| {
            let (anchors, pairs) = (&self.groups[group], &self.pairs[group]);
            let from = Point::new(anchors.x[lane], anchors.y[lane]);
            let to = Point::new(pairs.x[rival][lane], pairs.y[rival][lane]);
            (Rigid::pinning(from, to, pairs.rotation[rival][lane]), group * LANES + lane)
        };
        order.into_iter().take(count).map(pose).collect()
    }
}

fn find(
    groups: &[AnchorGroup],
    pairs: &mut [PairGroup],
    signature: &Signature,
    max_rotation: f32,
    params: &AnchorParams,
) {
    let limit = ((max_rotation + params.twist / 2.0) / TAU * 256.0) as u8;
    dispatch!(Level::new(), simd => {
        for (pairs, group) in pairs.iter_mut().zip(groups) {
            pairs.fill(simd, group, signature, limit, params);
        }
        for own in 0..groups.len() {
            let mut support = pairs[own].weight;
            for other in groups.iter().zip(&*pairs) {
                add_support(simd, &mut support, (&groups[own], &pairs[own]), other, params);
            }
            pairs[own].support = support;
        }
    });
}

impl PairGroup {
    /// The pairs of one group of anchors alone. `max_rotation` is in radians.
    pub fn find(
        group: &AnchorGroup,
        signature: &Signature,
        max_rotation: f32,
        params: &AnchorParams,
    ) -> Self {
        let mut pairs = [Self::default()];
        find(std::slice::from_ref(group), &mut pairs, signature, max_rotation, params);
        pairs[0]
    }

    #[inline(always)]
    pub fn best_support(&self) -> f32 {
        // The bits of positive numbers are in their order.
        f32::from_bits(self.support.as_flattened().iter().fold(0, |most, s| s.to_bits().max(most)))
    }

    #[inline(always)]
    fn fill<S: Simd>(
        &mut self,
        simd: S,
        group: &AnchorGroup,
        signature: &Signature,
        limit: u8,
        params: &AnchorParams,
    ) {
        let ranker = Ranker::new(simd, signature);
        let mut ranked = [[NO_RANK; LANES]; RIVALS];
        for (lane, code) in group.codes.iter().take(LANES).enumerate() {
            [ranked[0][lane], ranked[1][lane]] =
                ranker.most_alike(simd, code, group.direction[lane], limit.into());
        }
        let (low, high) = params.weight_range;
        for (rival, ranked) in ranked.iter().enumerate() {
            let mut places = [0; LANES];
            let mut looks = [0; LANES];
            for lane in 0..LANES {
                (places[lane], looks[lane]) = signature.minutia(ranked[lane]);
            }
            for lane in 0..LANES {
                let similarity = group.bias[lane] - (ranked[lane] >> 7) as f32;
                let sureness = ((looks[lane] >> 8) as f32 / 255.0).sqrt();
                let turn =
                    ((looks[lane] - group.direction[lane]) << 24 >> 24) as f32 * (TAU / 256.0);
                self.x[rival][lane] = (places[lane] << 16 >> 16) as f32;
                self.y[rival][lane] = (places[lane] >> 16) as f32;
                self.rotation[rival][lane] = turn;
                self.cos[rival][lane] = 0.5 * cos(turn);
                self.sin[rival][lane] = 0.5 * cos(turn - TAU / 4.0);
                self.weight[rival][lane] =
                    ((similarity - low) / (high - low)).max(0.0) * group.weight[lane] * sureness;
            }
        }
    }
}

/// Adds to each of our pairs the weight of those of theirs that agree with its pose.
#[inline(always)]
fn add_support<S: Simd>(
    simd: S,
    support: &mut [Lanes; RIVALS],
    (our_anchors, ours): (&AnchorGroup, &PairGroup),
    (their_anchors, theirs): (&AnchorGroup, &PairGroup),
    params: &AnchorParams,
) {
    let load = |lanes: &Lanes| f32x16::load_array_ref(simd, lanes);
    let zero = f32x16::splat(simd, 0.0);
    // The distance between two half-length unit vectors is half the angle between them, nearly.
    let untwist = (2.0 / params.twist).powi(2);
    let mut sums = [zero; RIVALS];
    for other in 0..their_anchors.codes.len().min(LANES) {
        let x = load(&our_anchors.x) - their_anchors.x[other];
        let y = load(&our_anchors.y) - their_anchors.y[other];
        let apart = x * x + y * y;
        let strictness = (zero + 1.0) / (apart * params.stretch.powi(2) + params.slack.powi(2));
        for rival in 0..RIVALS {
            let (other_cos, other_sin) = (theirs.cos[rival][other], theirs.sin[rival][other]);
            for (own, sum) in sums.iter_mut().enumerate() {
                let onto_x = load(&ours.x[own]) - theirs.x[rival][other];
                let onto_y = load(&ours.y[own]) - theirs.y[rival][other];
                let (cos, sin) = (load(&ours.cos[own]), load(&ours.sin[own]));
                let (mean_cos, mean_sin) = (cos + other_cos, sin + other_sin);
                let miss_x = x.mul_add_precise(mean_cos, y.mul_sub_precise(mean_sin, onto_x));
                let miss_y = x.mul_add_precise(mean_sin, onto_y) - y * mean_cos;
                // Both vectors are half a unit long, which gives their distance from their product.
                let aligned = cos.mul_add_precise(other_cos, sin * other_sin);
                let room = aligned.mul_add_precise(2.0 * untwist, 1.0 - 0.5 * untwist);
                let accord = room - miss_x.mul_add_precise(miss_x, miss_y * miss_y) * strictness;
                // One minutia cannot vouch for itself.
                let counts = accord.simd_gt(0.0)
                    & apart.min(onto_x.mul_add_precise(onto_x, onto_y * onto_y)).simd_gt(36.0);
                *sum =
                    counts.select(accord.mul_add_precise(theirs.weight[rival][other], *sum), *sum);
            }
        }
    }
    for (rival, sum) in sums.into_iter().enumerate() {
        let gained = load(&ours.weight[rival]).simd_gt(0.0).select(sum, zero);
        support[rival] = (load(&support[rival]) + gained).to_array();
    }
}
