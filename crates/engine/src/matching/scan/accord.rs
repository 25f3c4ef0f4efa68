//! Whether two pairs of minutiae ask for the same pose.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16};

use super::anchor_pairs::PairGroup;
use super::anchors::{AnchorGroup, AnchorParams};
use crate::geometry::Point;

/// Minutiae within this many pixels are one, which cannot vouch for itself.
const SAME_MINUTIA: f32 = 6.0;

/// From one anchor to each of a group.
pub(super) struct Lines<S: Simd> {
    x: f32x16<S>,
    y: f32x16<S>,
    pub square: f32x16<S>,
    /// One over the square of how far each line's end may miss.
    strictness: f32x16<S>,
    untwist: f32,
}

/// Of sixteen pairs with one.
pub(super) struct Accord<S: Simd> {
    /// Up to 1, where it `counts`.
    pub share: f32x16<S>,
    pub counts: mask32x16<S>,
    /// How much further each pair is rotated than the one, in radians.
    pub turn: f32x16<S>,
    /// The angle from the line, under the mean of both rotations, to the exemplar's line, times its square.
    pub swing: f32x16<S>,
}

impl<S: Simd> Lines<S> {
    #[inline(always)]
    pub fn new(simd: S, from: Point, to: &AnchorGroup, params: &AnchorParams) -> Self {
        let x = f32x16::load_array_ref(simd, &to.x) - from.x;
        let y = f32x16::load_array_ref(simd, &to.y) - from.y;
        let square = x * x + y * y;
        let allowed = square * params.stretch.powi(2) + params.slack.powi(2);
        // The distance between two half-length unit vectors is half the angle between them, nearly.
        let untwist = (2.0 / params.twist).powi(2);
        Self { x, y, square, strictness: f32x16::splat(simd, 1.0) / allowed, untwist }
    }

    /// The pair at the lines' start has this rival and lane, and those at their ends this `row`.
    #[inline(always)]
    pub fn accord(
        &self,
        simd: S,
        (one, rival, lane): (&PairGroup, usize, usize),
        (others, row): (&PairGroup, usize),
    ) -> Accord<S> {
        let Self { x, y, square, strictness, untwist } = *self;
        let onto_x = f32x16::load_array_ref(simd, &others.x[row]) - one.x[rival][lane];
        let onto_y = f32x16::load_array_ref(simd, &others.y[row]) - one.y[rival][lane];
        let cos = f32x16::load_array_ref(simd, &others.cos[row]);
        let sin = f32x16::load_array_ref(simd, &others.sin[row]);
        let (one_cos, one_sin) = (one.cos[rival][lane], one.sin[rival][lane]);
        let (mean_cos, mean_sin) = (cos + one_cos, sin + one_sin);
        let miss_x = x.mul_add_precise(mean_cos, y.mul_sub_precise(mean_sin, onto_x));
        let miss_y = x.mul_add_precise(mean_sin, onto_y) - y * mean_cos;
        // Both vectors are half a unit long, which gives their distance from their product.
        let aligned = cos.mul_add_precise(one_cos, sin * one_sin);
        let room = aligned.mul_add_precise(2.0 * untwist, 1.0 - 0.5 * untwist);
        let share = room - miss_x.mul_add_precise(miss_x, miss_y * miss_y) * strictness;
        let shorter = square.min(onto_x.mul_add_precise(onto_x, onto_y * onto_y));
        Accord {
            share,
            counts: share.simd_gt(0.0) & shorter.simd_gt(SAME_MINUTIA.powi(2)),
            turn: (sin * one_cos - cos * one_sin) * 4.0,
            swing: -(miss_y * onto_x + miss_x * onto_y),
        }
    }
}
