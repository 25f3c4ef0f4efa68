//! The region to analyse: as the examiner drew it, or as found.

use super::Error;
use super::evidence::Evidence;
use crate::flow::BLOCK;
use crate::geometry::{Bounds, Point, Polygon};
use crate::print::{Field, Markup, Mask};
use crate::ridges::CELL;

/// About 3 mm by 3 mm, or six ridges each way.
const SMALLEST_AREA: f32 = 3000.0;

/// The region on the grid of [`CELL`]s, cropped to whole blocks around it.
pub(super) fn select(evidence: &Evidence, markup: &Markup) -> Result<Mask, Error> {
    let mut region = Field::from_fn(evidence.window.bounds, CELL, |_| false);
    if markup.roi.is_empty() {
        let flow = crate::flow::gradient_flow(evidence.band(), 4, 8.0);
        let coherence = flow.cells.mapv(|[cos, sin]| cos.hypot(sin));
        region.cells = crate::signal::blur(&coherence, 4.0).mapv(|value| value > 0.45);
    } else {
        region.fill(&markup.roi, true);
    }
    markup.holes.iter().for_each(|hole| region.fill(hole, false));
    let around = Bounds::around(region.points()).filter(|_| region.area() >= SMALLEST_AREA);
    Ok(region.cropped(around.ok_or(Error::TooLittle)?.padded(CELL, BLOCK)))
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
