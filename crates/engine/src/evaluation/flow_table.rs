//! Orientation fields as `x,y,degrees` tables, the form in which estimators are compared.

use std::path::Path;

use super::Error;
use crate::analysis::{self, Analysis};
use crate::formats::{self, CsvWriter, Table};
use crate::gallery::Latent;
use crate::geometry::{Bounds, Orientation, Point};
use crate::print::{FlowField, Markup};

/// Samples lie at x, y = 8, 24, 40... in 500 ppi pixels.
const STEP: f32 = 16.0;

/// Sixteen inches: no mark is larger, and a stray number cannot exhaust the memory.
const MAX_SPAN: f32 = 8000.0;

/// The grid of samples that covers `bounds`.
fn grid(bounds: Bounds) -> FlowField {
    let snapped = |value: f32| (value / STEP).floor() * STEP;
    let min = Point::new(snapped(bounds.min.x), snapped(bounds.min.y));
    FlowField::from_fn(Bounds { min, max: bounds.max + Point::new(1.0, 1.0) }, STEP, |_| [0.0; 2])
}

/// Writes the best hypothesis inside the marked region, or inside the one that was found if none
/// is marked or `auto` ignored it.
pub fn write_flow(
    path: &Path,
    latent: &Latent,
    analysis: &Analysis,
    auto: bool,
) -> Result<(), Error> {
    let flow = &analysis.hypotheses.first().ok_or(analysis::Error::TooLittle)?.flow;
    let image = Bounds { min: Point::default(), max: latent.size() * analysis.zoom };
    let Markup { roi, holes, .. } = latent.markup.map(|at| analysis.place_of(at));
    let inside = |at| match auto || roi.is_empty() {
        true => analysis.region.contains(at),
        false => roi.contains(at) && !holes.iter().any(|hole| hole.contains(at)),
    };
    let mut table = CsvWriter::new(Vec::new(), ["x", "y", "degrees"])?;
    for (at, _) in grid(image).iter().filter(|&(at, _)| image.contains(at) && inside(at)) {
        // Rounding comes first, so that 179.96 is written as 0.0.
        let degrees = (flow.orientation(at).degrees() * 10.0).round() / 10.0 % 180.0;
        table.row([at.x.to_string(), at.y.to_string(), format!("{degrees:.1}")])?;
    }
    Ok(formats::write_atomic(path, &table.finish()?)?)
}

/// Cells that the table leaves out are unknown.
pub fn read_flow(path: &Path) -> Result<FlowField, Error> {
    let table = Table::read(path, &["x", "y", "degrees"])?;
    let mut samples = Vec::new();
    for row in table.rows() {
        let at = Point::new(row.number("x")?, row.number("y")?);
        if [at.x, at.y].iter().any(|value| value % STEP != STEP / 2.0) {
            return Err(row.error("x and y must be among 8, 24, 40...").into());
        }
        samples.push((at, Orientation::from_degrees(row.number("degrees")?)));
    }
    let bounds = Bounds::around(samples.iter().map(|&(at, _)| at));
    let bounds = bounds.filter(|bounds| bounds.size().length() < MAX_SPAN).ok_or_else(|| {
        formats::Error::Invalid("the field is empty, or too large".into()).within(path.display())
    })?;
    let mut flow = grid(bounds);
    for (at, orientation) in samples {
        if let Some(cell) = flow.cell(at) {
            flow.cells[cell] = orientation.doubled();
        }
    }
    Ok(flow)
}
