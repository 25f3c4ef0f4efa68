//! Thin-plate splines (Bookstein, 1989).

use nalgebra::DMatrix;

use crate::geometry::Point;

/// A little smoothing, so that knots which nearly coincide do not fold the plane.
const SMOOTHING: f64 = 1e-4;

pub(super) struct Spline {
    /// Positions are taken from `origin` in units of `size`, which keeps the system well scaled.
    origin: Point,
    size: f32,
    knots: Vec<Point>,
    /// One for each knot, then the affine part.
    weights: Vec<Point>,
}

impl Spline {
    /// The least bent map that carries the first point of each pair onto the second.
    pub fn through(pairs: &[(Point, Point)]) -> Option<Self> {
        let origin = pairs.first()?.0;
        let size = pairs.iter().map(|pair| pair.0.distance(origin)).fold(1.0, f32::max);
        let knots: Vec<Point> = pairs.iter().map(|pair| (pair.0 - origin) * size.recip()).collect();
        let count = knots.len();
        let mut system = DMatrix::<f64>::zeros(count + 3, count + 3);
        let mut targets = DMatrix::<f64>::zeros(count + 3, 2);
        for (row, (&knot, (_, target))) in knots.iter().zip(pairs).enumerate() {
            for (column, term) in terms(&knots, knot).enumerate() {
                (system[(row, column)], system[(column, row)]) = (term.into(), term.into());
            }
            system[(row, row)] = SMOOTHING;
            (targets[(row, 0)], targets[(row, 1)]) = (target.x.into(), target.y.into());
        }
        let solved = system.lu().solve(&targets)?;
        let weights =
            solved.row_iter().map(|row| Point::new(row[0] as f32, row[1] as f32)).collect();
        Some(Self { origin, size, knots, weights })
    }

    pub fn apply(&self, at: Point) -> Point {
        let terms = terms(&self.knots, (at - self.origin) * self.size.recip());
        terms.zip(&self.weights).fold(Point::default(), |sum, (term, &weight)| sum + weight * term)
    }
}

fn terms(knots: &[Point], at: Point) -> impl Iterator<Item = f32> {
    let bends = knots.iter().map(move |&knot| {
        let square = (at - knot).dot(at - knot);
        square * (square + 1e-12).ln()
    });
    bends.chain([1.0, at.x, at.y])
}
