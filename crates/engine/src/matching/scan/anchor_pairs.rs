//! The first stage: each anchor paired with the minutiae most like it, and checked for one pose.

use std::f32::consts::TAU;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};

use super::accord::{Accord, Lines};
use super::anchors::{AnchorGroup, AnchorParams};
use super::signature::{NO_RANK, Ranker, Signature};
use crate::geometry::{Point, Rigid};
use crate::signal::simd::{LANES, Lanes, cos, sum};

/// Each anchor keeps its two most alike minutiae.
pub(crate) const RIVALS: usize = 2;

/// When a pose is turned to suit the pairs that agree with it, its own pair counts for this much of
/// another, and the line to another for up to this much, which it half reaches at this many pixels.
const OWN_SAY: f32 = 0.5;
const LINE_SAY: (f32, f32) = (4.0, 50.0);
/// Skin bends, so a pair this many pixels away has half the say.
const NEARBY: f32 = 120.0;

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
    pub(super) cos: [Lanes; RIVALS],
    pub(super) sin: [Lanes; RIVALS],
}

/// The pairs of all of a probe's anchors.
pub(crate) struct AnchorPairs<'a> {
    groups: &'a [AnchorGroup],
    pairs: Vec<PairGroup>,
    params: &'a AnchorParams,
}

impl<'a> AnchorPairs<'a> {
    /// `max_rotation` is in radians.
    pub fn find(
        groups: &'a [AnchorGroup],
        signature: &Signature,
        max_rotation: f32,
        params: &'a AnchorParams,
    ) -> Self {
        let mut pairs = vec![PairGroup::default(); groups.len()];
        find(groups, &mut pairs, signature, max_rotation, params);
        Self { groups, pairs, params }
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
            let (from, pairs) = (self.groups[group].at(lane), &self.pairs[group]);
            let to = Point::new(pairs.x[rival][lane], pairs.y[rival][lane]);
            let turn = dispatch!(Level::new(), simd => self.turn(simd, from, (pairs, rival, lane)));
            (Rigid::pinning(from, to, pairs.rotation[rival][lane] + turn), group * LANES + lane)
        };
        order.into_iter().take(count).map(pose).collect()
    }

    /// How much further the pairs that agree with the one of the anchor at `from` would turn its pose.
    /// One minutia's direction is often out by more than tracking absorbs.
    #[inline(always)]
    fn turn<S: Simd>(&self, simd: S, from: Point, own: (&PairGroup, usize, usize)) -> f32 {
        let zero = f32x16::splat(simd, 0.0);
        let (mut turns, mut says) = (zero, zero);
        for (anchors, pairs) in self.groups.iter().zip(&self.pairs) {
            let lines = Lines::new(simd, from, anchors, self.params);
            let line_say = (zero + LINE_SAY.0) / (lines.square + LINE_SAY.1.powi(2));
            for rival in 0..RIVALS {
                let Accord { share, counts, turn, swing } = lines.accord(simd, own, (pairs, rival));
                let weight = f32x16::load_array_ref(simd, &pairs.weight[rival]) * share;
                let say = counts.select(weight / (lines.square * NEARBY.powi(-2) + 1.0), zero);
                turns += say * (turn + line_say * (lines.square * turn * 0.5 + swing));
                says += say * (line_say * lines.square + 1.0);
            }
        }
        sum(turns) / (sum(says) + OWN_SAY * own.0.weight[own.1][own.2].max(0.1))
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
        for (rival, ranked) in ranked.iter().enumerate() {
            let mut places = [0; LANES];
            let mut directions = [0; LANES];
            for lane in 0..LANES {
                (places[lane], directions[lane]) = signature.minutia(ranked[lane]);
            }
            for lane in 0..LANES {
                let spare = group.neutral[lane] - (ranked[lane] >> 7) as f32;
                let turn =
                    ((directions[lane] - group.direction[lane]) << 24 >> 24) as f32 * (TAU / 256.0);
                self.x[rival][lane] = (places[lane] << 16 >> 16) as f32;
                self.y[rival][lane] = (places[lane] >> 16) as f32;
                self.rotation[rival][lane] = turn;
                self.cos[rival][lane] = 0.5 * cos(turn);
                self.sin[rival][lane] = 0.5 * cos(turn - TAU / 4.0);
                self.weight[rival][lane] =
                    (spare / params.bits_to_spare).max(0.0) * group.weight[lane];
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
    let mut sums = [zero; RIVALS];
    for other in 0..their_anchors.codes.len().min(LANES) {
        let lines = Lines::new(simd, their_anchors.at(other), our_anchors, params);
        for rival in 0..RIVALS {
            for (own, sum) in sums.iter_mut().enumerate() {
                let Accord { share, counts, .. } =
                    lines.accord(simd, (theirs, rival, other), (ours, own));
                *sum =
                    counts.select(share.mul_add_precise(theirs.weight[rival][other], *sum), *sum);
            }
        }
    }
    for (rival, sum) in sums.into_iter().enumerate() {
        let gained = load(&ours.weight[rival]).simd_gt(0.0).select(sum, zero);
        support[rival] = (load(&support[rival]) + gained).to_array();
    }
}
