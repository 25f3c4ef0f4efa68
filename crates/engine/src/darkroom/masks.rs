//! Where a step applies: an area with a soft edge, and the strokes of a brush.
//!
//! Both vary slowly, so they are drawn on coarse grids that keep their places on the whole image.

use ndarray::{Array2, s};

use super::negative::{Frame, GRID};
use crate::geometry::{Bounds, Point, Polygon};
use crate::print::{Dab, Field};
use crate::signal::{blur, enlarge, smoothstep};

/// The sigma of an area's edge, in inches: 0.3 mm. A hard edge could pass for a ridge.
const FEATHER: f32 = 0.012;

/// The frame's pixels to a cell of at most `length` of the original's.
fn cell_within(length: f32, frame: &Frame) -> usize {
    GRID.min(1 << (length / frame.pitch()).log2().min(8.0) as u32)
}

/// Draws on cells that reach `margin` of them beyond the frame, and enlarges those to its pixels.
fn drawn(
    frame: &Frame,
    (cell, margin): (usize, usize),
    draw: impl FnOnce(Field<f32>) -> Array2<f32>,
) -> Array2<f32> {
    let ((rows, columns), step) = (frame.shape(), cell as f32 * frame.pitch());
    let [down, across] = [rows, columns].map(|length| length.div_ceil(cell));
    let origin = frame.bounds().min - Point::new(step, step) * margin as f32;
    let cells = draw(Field {
        origin,
        step,
        cells: Array2::zeros((down + 2 * margin, across + 2 * margin)),
    });
    let near = cells.slice(s![margin - 1..=margin + down, margin - 1..=margin + across]);
    enlarge(&near.to_owned(), cell, (rows + cell, columns + cell)).slice_move(s![cell.., cell..])
}

/// From 0 outside `area` to 1 inside. `ppi` is the original's.
pub(super) fn inside(area: &Polygon, ppi: f32, frame: &Frame) -> Array2<f32> {
    let cell = cell_within(FEATHER * ppi * 0.7, frame);
    let sigma = FEATHER * ppi / (cell as f32 * frame.pitch());
    drawn(frame, (cell, (2.5 * sigma) as usize + 3), |blank| {
        let mut mask = blank.map(|_, _| false);
        mask.fill(area, true);
        blur(&mask.cells.mapv(f32::from), sigma)
    })
}

/// What the strokes multiply each tone by. A stroke that crosses itself counts once.
pub(super) fn gain(dabs: &[Dab], frame: &Frame) -> Array2<f32> {
    let finest = dabs.iter().map(|dab| dab.radius).fold(f32::MAX, f32::min);
    drawn(frame, (cell_within(finest / 4.0, frame), 1), |mut stops| {
        for dab in dabs {
            let Some(whole) = Bounds::around(dab.path.iter().copied()) else { continue };
            let mut cover = stops.cropped(whole.padded(dab.radius, 1.0)).map(|_, _| 0.0_f32);
            let ends = dab.path.iter().skip(1).chain(dab.path.last());
            for (&from, &to) in dab.path.iter().zip(ends) {
                let near = Bounds::around([from, to]).unwrap_or(whole).padded(dab.radius, 1.0);
                for cell in cover.cells_within(near) {
                    let at = cover.centre(cell);
                    let share = at.distance(at.nearest_on(from, to)) / dab.radius;
                    cover.cells[cell] = cover.cells[cell].max(1.0 - smoothstep(0.3, 1.0, share));
                }
            }
            for (at, share) in cover.iter() {
                stops.cell(at).into_iter().for_each(|cell| stops.cells[cell] += dab.stops * share);
            }
        }
        stops.cells.mapv(|stops| if stops == 0.0 { 1.0 } else { stops.clamp(-8.0, 8.0).exp2() })
    })
}
