//! Flow that needs no model: from gradients, and from the examiner's strokes.

use super::{BLOCK, Element};
use crate::geometry::{Bounds, Orientation, Point};
use crate::print::{Field, FlowField};
use crate::signal::{Slopes, blur};

/// How far to each side a stroke steers the flow, in pixels (a Gaussian's sigma).
const STROKE_REACH: f32 = 14.0;

/// The gradient method: cells of `cell` pixels, averaged over `sigma` pixels.
pub fn gradient_flow(image: &Field<f32>, cell: usize, sigma: f32) -> FlowField {
    Field {
        origin: image.origin,
        step: cell as f32,
        cells: Slopes::new(&image.cells, cell).orientations(sigma),
    }
}

/// Averages a field over `sigma` pixels, each cell weighing as its length.
pub fn smoothed(flow: &FlowField, sigma: f32) -> FlowField {
    let [cos, sin] =
        [0, 1].map(|part| blur(&flow.cells.mapv(|vector| vector[part]), sigma / flow.step));
    flow.with(ndarray::Zip::from(&cos).and(&sin).map_collect(|&cos, &sin| [cos, sin]))
}

/// Turns the flow near each stroke to run along it.
pub fn follow_strokes(flow: &mut FlowField, strokes: &[Vec<Point>]) {
    if strokes.is_empty() {
        return;
    }
    let drawn = drawn_flow(flow.bounds(), flow.step, strokes);
    flow.cells.zip_mut_with(&drawn.cells, |vector, drawn| {
        let keep = 1.0 - drawn[0].hypot(drawn[1]).min(1.0);
        *vector = [0, 1].map(|part| keep * vector[part] + drawn[part]);
    });
}

/// Puts the strokes' orientations in place of the elements in the blocks that they cross.
pub fn stroke_elements(elements: &mut Vec<Element>, strokes: &[Vec<Point>], bounds: Bounds) {
    if strokes.is_empty() {
        return;
    }
    let drawn = drawn_flow(bounds, BLOCK, strokes);
    let mut replaced = None;
    elements.retain_mut(|element| match drawn.get(element.at) {
        Some(&vector) if vector[0].hypot(vector[1]) > 0.7 => {
            (element.orientation, element.strength) = (Orientation::from_doubled(vector), 1.0);
            replaced.replace(element.block()) != Some(element.block())
        }
        _ => true,
    });
}

/// Each cell takes the slope of the nearest piece of stroke, with a length that falls with distance.
pub fn drawn_flow(bounds: Bounds, step: f32, strokes: &[Vec<Point>]) -> FlowField {
    let mut nearest = Field::from_fn(bounds, step, |_| (f32::INFINITY, [0.0_f32; 2]));
    let reach = Point::new(3.0, 3.0) * STROKE_REACH;
    for stroke in strokes {
        // Pointer samples a pixel apart say little about slope: join them into longer pieces.
        let mut points = stroke.clone();
        points.dedup_by(|next, kept| next.distance(*kept) < 6.0);
        for piece in points.windows(2) {
            let slope = Orientation::of(piece[1] - piece[0]).doubled();
            let Some(around) = Bounds::around(piece.iter().copied()) else { continue };
            for cell in
                nearest.cells_within(Bounds { min: around.min - reach, max: around.max + reach })
            {
                let at = nearest.centre(cell);
                let distance = at.distance(at.nearest_on(piece[0], piece[1]));
                if distance < nearest.cells[cell].0 {
                    nearest.cells[cell] = (distance, slope);
                }
            }
        }
    }
    nearest.map(|_, &(distance, slope)| {
        slope.map(|part| part * (-0.5 * (distance / STROKE_REACH).powi(2)).exp())
    })
}
