//! Ridge spacing.

use crate::flow::{BLOCK, Element};
use crate::geometry::Bounds;
use crate::print::{Field, USUAL_PERIOD};
use crate::signal::weighted_blur;

/// The period in each block, averaged from the nearby elements that follow the flow.
pub fn consensus_period<'a>(
    elements: impl Iterator<Item = &'a Element>,
    bounds: Bounds,
) -> Field<f32> {
    let mut periods = Field::from_fn(bounds, BLOCK, |_| 0.0);
    let mut weights = periods.cells.clone();
    for element in elements {
        let weight = element.strength.powi(2);
        if let Some(cell) = periods.cell(element.at).filter(|&cell| weight > weights[cell]) {
            (periods.cells[cell], weights[cell]) = (element.period, weight);
        }
    }
    periods.with(weighted_blur(&periods.cells, &weights, 1.3, (USUAL_PERIOD, 0.005)))
}
