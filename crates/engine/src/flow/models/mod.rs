//! Global models of ridge flow, each behind [`FlowModel`]. `docs/patterns.md` compares them.

mod compressed;
mod descent;
mod extension;
mod fomfe;
mod kind;
mod legendre;
mod normal;
mod observed;
mod ode;
mod polynomial;
mod rational;
mod roots;
mod series;
mod sparse;

pub use compressed::Compressed;
pub use extension::Extension;
pub use fomfe::Fourier;
pub use kind::{ModelKind, ModelParams};
pub use observed::Observed;
pub use series::{Basis, Series};

use super::find_singular_points;
use crate::geometry::{Bounds, Orientation, Point, atan2};
use crate::print::{Field, FlowField, SingularPoints};

/// A model's point this near to a marked one of its kind is that one, in pixels.
const SAME_POINT: f32 = 40.0;

/// A doubled orientation as a complex number. Only its argument says which way the ridges run.
type Complex = rustfft::num_complex::Complex64;

/// Ridge orientation everywhere, from a few numbers.
pub trait FlowModel: Send + Sync {
    fn orientation(&self, at: Point) -> Orientation;

    /// How many numbers were fitted.
    fn parameters(&self) -> usize;

    /// The model's own cores and deltas.
    fn singular(&self, within: Bounds) -> SingularPoints {
        find_singular_points(&self.field(within, 8.0), |_| true)
    }

    /// The points that the model adds to the marked ones, from the middle of `within` outwards.
    fn unmarked(&self, marked: &SingularPoints, within: Bounds) -> SingularPoints {
        let new = |mut points: Vec<Point>, marked: &[Point]| {
            points.retain(|at| marked.iter().all(|mark| mark.distance(*at) > SAME_POINT));
            points.sort_by_key(|at| at.distance(within.centre()) as u32);
            // No finger has more than two of a kind.
            points.truncate(2_usize.saturating_sub(marked.len()));
            points
        };
        let SingularPoints { cores, deltas } = self.singular(within);
        SingularPoints { cores: new(cores, &marked.cores), deltas: new(deltas, &marked.deltas) }
    }

    fn field(&self, bounds: Bounds, step: f32) -> FlowField {
        Field::from_fn(bounds, step, |at| self.orientation(at).doubled())
    }

    /// The angle in degrees between the model and each known cell of `flow`.
    fn residuals(&self, flow: &FlowField) -> Field<Option<f32>> {
        flow.map(|at, &vector| {
            let seen = (vector != [0.0; 2]).then(|| Orientation::from_doubled(vector))?;
            Some(seen.minus(self.orientation(at)).abs().to_degrees())
        })
    }

    /// The root mean square of the residuals, in degrees.
    fn error(&self, flow: &FlowField) -> f32 {
        let residuals: Vec<f32> = self.residuals(flow).cells.into_iter().flatten().collect();
        (residuals.iter().map(|r| r * r).sum::<f32>() / residuals.len().max(1) as f32).sqrt()
    }
}

fn orientation_of(doubled: Complex) -> Orientation {
    Orientation::from_radians(0.5 * atan2(doubled.im as f32, doubled.re as f32))
}

fn points_within(singular: &SingularPoints, bounds: Bounds) -> SingularPoints {
    let inside =
        |points: &[Point]| points.iter().copied().filter(|&at| bounds.contains(at)).collect();
    SingularPoints { cores: inside(&singular.cores), deltas: inside(&singular.deltas) }
}
