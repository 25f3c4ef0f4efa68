//! Smooth distortions of a latent: an affine part and a Gaussian process, in a small linear basis.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use nalgebra::{SMatrix, SVector};

use crate::geometry::{Point, Rigid};
use crate::signal::simd::{LANES, sum};

/// Basis functions for each axis: a shift, two slopes, and bends. They fill one vector.
const BENDS: usize = LANES - 3;

/// The basis functions at one point.
pub(crate) type BasisValues = [f32; LANES];

/// Scaled so that a weight of 1 is one standard deviation.
#[derive(Debug, Clone)]
pub(crate) struct Basis {
    knots: [Point; BENDS],
    whitening: SMatrix<f32, BENDS, BENDS>,
    strain: f32,
    length: f32,
}

impl Basis {
    /// Bends of about `bend` pixels that change over `length` pixels, spread over `points`.
    pub fn new(points: &[Point], strain: f32, bend: f32, length: f32) -> Self {
        let mut gaps = vec![f32::MAX; points.len()];
        let knots: [Point; BENDS] = std::array::from_fn(|_| {
            let furthest = (0..points.len()).max_by(|&a, &b| gaps[a].total_cmp(&gaps[b]));
            let knot = furthest.map_or(Point::default(), |index| points[index]);
            gaps.iter_mut().zip(points).for_each(|(gap, at)| *gap = gap.min(at.distance(knot)));
            knot
        });
        let covariance = SMatrix::<f32, BENDS, BENDS>::from_fn(|a, b| {
            likeness(knots[a], knots[b], length) + if a == b { 0.003 } else { 0.0 }
        });
        let whitening = covariance
            .cholesky()
            .and_then(|factor| factor.l().solve_lower_triangular(&SMatrix::identity()));
        Self { knots, whitening: whitening.unwrap_or_else(SMatrix::zeros) * bend, strain, length }
    }

    /// The shift's term is left at zero: [`Warp`] sets it.
    pub fn terms(&self, at: Point) -> BasisValues {
        let bends =
            self.whitening * SVector::from(self.knots.map(|knot| likeness(knot, at, self.length)));
        std::array::from_fn(|index| match index {
            0 => 0.0,
            1 => self.strain * at.x,
            2 => self.strain * at.y,
            bend => bends[bend - 3],
        })
    }
}

fn likeness(a: Point, b: Point, length: f32) -> f32 {
    (-0.5 * (a.distance(b) / length).powi(2)).exp()
}

/// A pose, and a displacement that is applied before it.
#[derive(Debug, Clone)]
pub(crate) struct Warp {
    pub pose: Rigid,
    /// Where the pose turns the x axis.
    axis: Point,
    /// The terms at the point where the pose is known best. All others are taken relative to them.
    pinned: BasisValues,
    /// For x and for y.
    pub weights: [BasisValues; 2],
}

impl Warp {
    /// No displacement yet. `slack` is the standard deviation of the pose at the pinned point.
    pub fn new(pose: Rigid, mut pinned: BasisValues, slack: f32) -> Self {
        pinned[0] = -slack;
        Self {
            pose,
            axis: Point::new(1.0, 0.0).rotated(pose.rotation),
            pinned,
            weights: [[0.0; LANES]; 2],
        }
    }

    #[inline(always)]
    pub fn relative<S: Simd>(&self, simd: S, terms: &BasisValues) -> f32x16<S> {
        f32x16::load_array_ref(simd, terms) - f32x16::load_array_ref(simd, &self.pinned)
    }

    /// Where `at` lands on the exemplar, given its relative terms.
    #[inline(always)]
    pub fn land<S: Simd>(&self, simd: S, at: Point, relative: f32x16<S>) -> Point {
        let x = at.x + sum(relative * f32x16::load_array_ref(simd, &self.weights[0]));
        let y = at.y + sum(relative * f32x16::load_array_ref(simd, &self.weights[1]));
        Point::new(x * self.axis.x - y * self.axis.y, x * self.axis.y + y * self.axis.x)
            + self.pose.shift
    }

    /// Where `at` lands on the exemplar, given its terms.
    pub fn apply(&self, at: Point, terms: &BasisValues) -> Point {
        dispatch!(Level::new(), simd => self.land(simd, at, self.relative(simd, terms)))
    }

    /// The size of the displacement, in squared standard deviations.
    pub fn distortion(&self) -> f32 {
        self.weights.as_flattened().iter().map(|weight| weight * weight).sum()
    }

    /// A vector of the exemplar, in the latent's frame.
    #[inline(always)]
    pub fn turn_back(&self, vector: Point) -> Point {
        Point::new(vector.dot(self.axis), vector.y * self.axis.x - vector.x * self.axis.y)
    }
}

/// The uncertainty of a warp's weights: a row for each, in an x half and a y half.
#[repr(align(64))]
pub(crate) struct Covariance([[[BasisValues; 2]; LANES]; 2]);

impl Covariance {
    #[inline(always)]
    pub fn identity() -> Self {
        let mut rows = [[[[0.0; LANES]; 2]; LANES]; 2];
        for (axis, rows) in rows.iter_mut().enumerate() {
            rows.iter_mut().enumerate().for_each(|(term, row)| row[axis][term] = 1.0);
        }
        Self(rows)
    }

    /// The covariance of the weights with the displacement along `vector` at a point.
    #[inline(always)]
    pub fn along<S: Simd>(&self, simd: S, terms: f32x16<S>, vector: Point) -> [f32x16<S>; 2] {
        let mut sums = [[f32x16::splat(simd, 0.0); 2]; 2];
        for (index, term) in terms.to_array().into_iter().enumerate() {
            for (rows, sums) in self.0.iter().zip(&mut sums) {
                sums[0] =
                    f32x16::load_array_ref(simd, &rows[index][0]).mul_add_precise(term, sums[0]);
                sums[1] =
                    f32x16::load_array_ref(simd, &rows[index][1]).mul_add_precise(term, sums[1]);
            }
        }
        [
            sums[0][0] * vector.x + sums[1][0] * vector.y,
            sums[0][1] * vector.x + sums[1][1] * vector.y,
        ]
    }

    /// Takes away `share` of the outer product of `gain`.
    #[inline(always)]
    pub fn shrink<S: Simd>(&mut self, simd: S, gain: [f32x16<S>; 2], share: f32) {
        for (rows, own) in self.0.iter_mut().zip(gain) {
            for (row, factor) in rows.iter_mut().zip((own * -share).to_array()) {
                row[0] = gain[0]
                    .mul_add_precise(factor, f32x16::load_array_ref(simd, &row[0]))
                    .to_array();
                row[1] = gain[1]
                    .mul_add_precise(factor, f32x16::load_array_ref(simd, &row[1]))
                    .to_array();
            }
        }
    }
}
