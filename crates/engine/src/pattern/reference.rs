//! Ways to find one repeatable point in a print's flow.

use serde::{Deserialize, Serialize};

use crate::flow::{find_singular_points, smoothed};
use crate::geometry::{Bounds, Point};
use crate::print::{Field, FlowField};
use crate::signal::blur;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reference {
    /// Prabhakar's (2001): where steep ridges flank level ones, at three resolutions.
    Sine,
    /// Kristensen's (2010): the topmost core by the Poincaré index. Plain arches have none.
    TopCore,
    /// Where the flow is most like a core that opens downwards, from coarse to fine: the
    /// parabolic symmetry of Nilsson and Bigun (2003), taken upright.
    Symmetry,
}

impl Reference {
    pub fn find(self, flow: &FlowField) -> Option<Point> {
        match self {
            Self::Sine => narrow_down(flow, [15.0, 10.0, 5.0], 3.0, |block, near| {
                sine_response(flow, block, near)
            }),
            Self::TopCore => top_core(flow),
            Self::Symmetry => narrow_down(flow, [36.0, 20.0, 11.0], 1.6, |sigma, near| {
                symmetry_response(&flow.cropped(near.padded(3.0 * sigma, 1.0)), sigma)
            }),
        }
    }
}

/// The peak of the response at each scale, sought within `reach` scales of the last one.
fn narrow_down(
    flow: &FlowField,
    scales: [f32; 3],
    reach: f32,
    response: impl Fn(f32, Bounds) -> Field<f32>,
) -> Option<Point> {
    let mut found: Option<Point> = None;
    for scale in scales {
        let near = Bounds::around(found).map(|spot| spot.padded(reach * scale, 1.0));
        let mut response = response(scale, near.unwrap_or(flow.bounds()));
        if near.is_none() {
            let centrality = centrality(flow);
            response = response.map(|at, value| value * centrality(at));
        }
        let candidates = response.cells_within(near.unwrap_or(response.bounds()));
        let best = candidates.max_by(|&a, &b| response.cells[a].total_cmp(&response.cells[b]));
        let best = best.filter(|&cell| response.cells[cell] > 0.0);
        found = Some(best.map(|cell| summit(&response, cell)).or(found)?);
    }
    found
}

/// The top of the parabola through a cell and its neighbours.
fn summit(response: &Field<f32>, cell: (usize, usize)) -> Point {
    let at = response.centre(cell);
    let along = |step: Point| {
        let [before, here, after] = [at - step, at, at + step].map(|at| response.sample(at));
        step * (0.5 * (after - before) / (2.0 * here - before - after).max(1e-9)).clamp(-0.5, 0.5)
    };
    at + along(Point::new(response.step, 0.0)) + along(Point::new(0.0, response.step))
}

/// The mean sine of the orientation in the flanks of a half disc, less that in its middle wedge.
fn sine_response(flow: &FlowField, block: f32, within: Bounds) -> Field<f32> {
    // The half disc's radius, in blocks.
    const RADIUS: i32 = 5;
    // As much as a mean over five blocks by five.
    let smooth = smoothed(flow, 1.4 * block);
    let sine = smooth.map(|at, &[cos, sin]| {
        let known = flow.get(at).is_some_and(|&vector| vector != [0.0; 2]);
        known.then(|| (0.5 - 0.5 * cos / cos.hypot(sin).max(1e-9)).max(0.0).sqrt())
    });
    Field::from_fn(within, block, |at| {
        let mut sums = [(0.0, 0.0); 2];
        for (x, y) in (-RADIUS..=RADIUS).flat_map(|x| (0..=RADIUS).map(move |y| (x, y))) {
            if (1..=RADIUS * RADIUS).contains(&(x * x + y * y)) {
                let in_wedge = y > 2 * x.abs();
                let value = sine.get(at + Point::new(x as f32, -y as f32) * block);
                // Background counts against a place in both parts.
                let value = value.copied().flatten().unwrap_or(f32::from(in_wedge));
                let (sum, count) = &mut sums[usize::from(in_wedge)];
                (*sum, *count) = (*sum + value, *count + 1.0);
            }
        }
        sums[0].0 / sums[0].1 - sums[1].0 / sums[1].1
    })
}

fn top_core(flow: &FlowField) -> Option<Point> {
    let cover = cover(flow, 24.0);
    let found = find_singular_points(&smoothed(flow, 8.0), |at| cover.sample(at) > 0.95);
    found.cores.into_iter().min_by(|a, b| a.y.total_cmp(&b.y))
}

/// Around an upright core the doubled angle's cosine rises upwards and its sine falls rightwards.
fn symmetry_response(flow: &FlowField, sigma: f32) -> Field<f32> {
    let lengths = flow.cells.mapv(|[cos, sin]| (cos * cos + sin * sin).sqrt());
    let weight = blur(&lengths, sigma / flow.step);
    let mut mean = smoothed(flow, sigma);
    mean.cells
        .zip_mut_with(&weight, |vector, weight| *vector = vector.map(|v| v / (weight + 0.05)));
    let cover = cover(flow, sigma);
    let (rows, columns) = flow.cells.dim();
    flow.with(ndarray::Array2::from_shape_fn((rows, columns), |(row, column)| {
        let (above, below) = (row.saturating_sub(1), (row + 1).min(rows - 1));
        let (left, right) = (column.saturating_sub(1), (column + 1).min(columns - 1));
        let rise = mean.cells[(above, column)][0] - mean.cells[(below, column)][0];
        let fall = mean.cells[(row, left)][1] - mean.cells[(row, right)][1];
        (rise + fall) * cover.cells[(row, column)].powi(2)
    }))
}

/// The share of each cell's surroundings where the flow is known. Beyond the field it is not.
fn cover(flow: &FlowField, sigma: f32) -> Field<f32> {
    let inner = flow.bounds().padded(-flow.step, 1.0);
    let known = flow.map(|at, &vector| f32::from(vector != [0.0; 2] && inner.contains(at)));
    flow.with(blur(&known.cells, sigma / flow.step))
}

/// Falls from 1 with the distance from the middle of the known flow, since the creases and
/// lettering at a print's edge can look like cores.
fn centrality(flow: &FlowField) -> impl Fn(Point) -> f32 {
    let (mut sum, mut total) = (Point::default(), f32::MIN_POSITIVE);
    for (at, vector) in flow.iter() {
        let weight = vector[0] * vector[0] + vector[1] * vector[1];
        (sum, total) = (sum + at * weight, total + weight);
    }
    let middle = sum * total.recip();
    move |at| 1.0 / (1.0 + (at.distance(middle) / 170.0).powi(4))
}
