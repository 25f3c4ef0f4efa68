//! The region to analyse: as the examiner drew it, or as found.

use super::Error;
use crate::flow::BLOCK;
use crate::geometry::{Bounds, Point, Polygon};
use crate::learn::RidgeMaps;
use crate::print::{Field, Markup, Mask};
use crate::ridges::CELL;
use crate::signal::blur;

/// About 3 mm by 3 mm, or six ridges each way.
const SMALLEST_AREA: f32 = 3000.0;

/// The probability of ridges at which a mark is outlined.
const LEAST_CHANCE: f32 = 0.4;

/// The region on the grid of [`CELL`]s, cropped to whole blocks around it. `found` is the probability
/// of ridges, and stands in for an ROI that was not drawn.
pub(super) fn select(
    bounds: Bounds,
    found: Option<&Field<f32>>,
    markup: &Markup,
) -> Result<Mask, Error> {
    let mut region =
        Field::from_fn(bounds, CELL, |at| found.is_some_and(|found| found.sample(at) > 0.5));
    region.fill(&markup.roi, true);
    markup.holes.iter().for_each(|hole| region.fill(hole, false));
    let around = Bounds::around(region.points()).filter(|_| region.area() >= SMALLEST_AREA);
    Ok(region.cropped(around.ok_or(Error::TooLittle)?.padded(CELL, BLOCK)))
}

/// 1 on the connected patch of ridges with the most clarity in it, and 0 elsewhere.
pub(super) fn main_mark(maps: &RidgeMaps) -> Field<f32> {
    let mut unvisited = blur(&maps.region.cells, 1.5).mapv(|chance| chance > LEAST_CHANCE);
    let (mut best, mut most) = (Vec::new(), 0.0);
    for start in ndarray::indices(unvisited.dim()) {
        let (mut patch, mut frontier) = (Vec::new(), vec![start]);
        while let Some(cell @ (row, column)) = frontier.pop() {
            if unvisited.get_mut(cell).is_some_and(std::mem::take) {
                patch.push(cell);
                frontier.extend([
                    (row + 1, column),
                    (row.wrapping_sub(1), column),
                    (row, column + 1),
                    (row, column.wrapping_sub(1)),
                ]);
            }
        }
        let clarity: f32 = patch.iter().map(|&cell| maps.clarity.cells[cell]).sum();
        if clarity > most {
            (best, most) = (patch, clarity);
        }
    }
    let mut mark = maps.region.map(|_, _| 0.0);
    best.into_iter().for_each(|cell| mark.cells[cell] = 1.0);
    mark
}

/// An outline around each row's outermost cells, with few enough vertices to edit.
pub(super) fn outline(region: &Mask) -> Polygon {
    let (mut left, mut right) = (Vec::new(), Vec::new());
    let half = Point::new(region.step / 2.0, 0.0);
    for (row, cells) in region.cells.rows().into_iter().enumerate() {
        let mut inside = (0..cells.len()).filter(|&column| cells[column]);
        if let Some(first) = inside.next() {
            left.push(region.centre((row, first)) - half);
            right.push(region.centre((row, inside.next_back().unwrap_or(first))) + half);
        }
    }
    Polygon(left.into_iter().chain(right.into_iter().rev()).collect()).simplified(CELL)
}
