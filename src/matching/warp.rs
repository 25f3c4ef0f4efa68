//! Smooth distortions of a latent: an affine part and a Gaussian process, in a small linear basis.

use nalgebra::{SMatrix, SVector};

use crate::geometry::{Point, Rigid};
use crate::signal::simd::{LANES, total};

/// Basis functions for each axis: a shift, two slopes, and bends.
pub(super) const TERMS: usize = 16;
const BENDS: usize = TERMS - 3;
/// The weights of both axes, x first.
pub(super) const STATE: usize = 2 * TERMS;

/// The basis functions at one point, twice over: once for each axis.
pub(super) type Terms = [f32; STATE];

/// Scaled so that a weight of 1 is one standard deviation.
#[derive(Debug, Clone)]
pub(super) struct Basis {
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
    pub fn terms(&self, at: Point) -> Terms {
        let bends =
            self.whitening * SVector::from(self.knots.map(|knot| likeness(knot, at, self.length)));
        std::array::from_fn(|index| match index % TERMS {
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
pub(super) struct Warp {
    pub pose: Rigid,
    /// Where the pose turns the x axis.
    axis: Point,
    /// The terms at the point where the pose is known best. All others are taken relative to them.
    pinned: Terms,
    pub weights: [f32; STATE],
}

impl Warp {
    /// No displacement yet. `slack` is the standard deviation of the pose at the pinned point.
    pub fn new(pose: Rigid, mut pinned: Terms, slack: f32) -> Self {
        (pinned[0], pinned[TERMS]) = (-slack, -slack);
        Self {
            pose,
            axis: Point::new(1.0, 0.0).rotated(pose.rotation),
            pinned,
            weights: [0.0; STATE],
        }
    }

    #[inline(always)]
    pub fn relative(&self, terms: &Terms) -> Terms {
        let mut relative = *terms;
        relative.iter_mut().zip(&self.pinned).for_each(|(term, pinned)| *term -= pinned);
        relative
    }

    /// Where `at` lands on the exemplar, given its relative terms.
    #[inline(always)]
    pub fn apply(&self, at: Point, relative: &Terms) -> Point {
        let (mut x, mut y) = ([0.0; 8], [0.0; 8]);
        for first in (0..TERMS).step_by(8) {
            for lane in 0..8 {
                x[lane] += relative[first + lane] * self.weights[first + lane];
                y[lane] += relative[first + lane] * self.weights[TERMS + first + lane];
            }
        }
        let sum = |l: [f32; 8]| ((l[0] + l[4]) + (l[2] + l[6])) + ((l[1] + l[5]) + (l[3] + l[7]));
        let Point { x, y } = at + Point::new(sum(x), sum(y));
        Point::new(x * self.axis.x - y * self.axis.y, x * self.axis.y + y * self.axis.x)
            + self.pose.shift
    }

    /// A vector of the exemplar, in the latent's frame.
    #[inline(always)]
    pub fn turn_back(&self, vector: Point) -> Point {
        Point::new(vector.dot(self.axis), vector.y * self.axis.x - vector.x * self.axis.y)
    }
}

#[inline(always)]
pub(super) fn dot(a: &[f32; STATE], b: &[f32; STATE]) -> f32 {
    let mut sum = [0.0; LANES];
    for first in (0..STATE).step_by(LANES) {
        (0..LANES).for_each(|lane| sum[lane] += a[first + lane] * b[first + lane]);
    }
    total(sum)
}
