//! The zero-pole field of cores and deltas (Sherlock and Monro, 1993), and finding them in a field.

use std::f32::consts::PI;

use crate::geometry::{Direction, Orientation, Point};
use crate::print::{FlowField, SingularPoints};

/// Half the sum of the angles from the cores, less that from the deltas.
pub fn singular_orientation(singular: &SingularPoints, at: Point) -> Orientation {
    let sum = |points: &[Point]| {
        points.iter().map(|&from| Direction::of(at - from).radians()).sum::<f32>()
    };
    Orientation::from_radians(0.5 * (sum(&singular.cores) - sum(&singular.deltas)))
}

/// The points around which the flow makes half a turn (the Poincaré index), where `counts` allows.
/// Cells of zero length are unknown, and have none beside them.
pub fn find_singular_points(flow: &FlowField, counts: impl Fn(Point) -> bool) -> SingularPoints {
    let angles =
        flow.cells.mapv(|vector| (vector != [0.0; 2]).then(|| Orientation::from_doubled(vector)));
    let mut found = SingularPoints::default();
    let (rows, columns) = angles.dim();
    for (row, column) in ndarray::indices((rows.saturating_sub(1), columns.saturating_sub(1))) {
        // Counterclockwise on screen.
        let ring = [(row, column), (row + 1, column), (row + 1, column + 1), (row, column + 1)];
        let turn: Option<f32> =
            (0..4).map(|i| Some(angles[ring[(i + 1) % 4]]?.minus(angles[ring[i]]?))).sum();
        let at = (flow.centre(ring[0]) + flow.centre(ring[2])) * 0.5;
        match turn {
            Some(turn) if turn > PI / 2.0 && counts(at) => found.cores.push(at),
            Some(turn) if turn < -PI / 2.0 && counts(at) => found.deltas.push(at),
            _ => {}
        }
    }
    found
}
