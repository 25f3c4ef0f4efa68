//! The region to analyse: as the examiner drew it, or as found.

use super::Error;
use crate::flow::BLOCK;
use crate::geometry::{Bounds, Point, Polygon};
use crate::print::{Field, Markup, Mask};
use crate::ridges::CELL;

/// About 3 mm by 3 mm, or six ridges each way.
pub(super) const SMALLEST_AREA: f32 = 3000.0;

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

/// The cells of any of the regions.
pub(super) fn union(regions: &[&Mask]) -> Mask {
    let corners = regions.iter().flat_map(|region| [region.bounds().min, region.bounds().max]);
    Field::from_fn(Bounds::around(corners).unwrap_or_default(), CELL, |at| {
        regions.iter().any(|region| region.contains(at))
    })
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
