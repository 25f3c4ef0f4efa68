use ndarray::{Array2, ArrayView2};

use crate::geometry::Point;

/// Scales an image by `zoom`, filtering so that nothing aliases.
pub fn resample(grey: &Array2<f32>, zoom: f32) -> Array2<f32> {
    let scaled = |length: usize| ((length as f32 * zoom).round() as usize).max(1);
    resample_window(grey, zoom, Point::default(), (scaled(grey.nrows()), scaled(grey.ncols())))
}

/// The `(rows, columns)` pixels from `corner` of the image scaled by `zoom`.
pub fn resample_window(
    grey: &Array2<f32>,
    zoom: f32,
    corner: Point,
    shape: (usize, usize),
) -> Array2<f32> {
    if grey.is_empty() {
        return Array2::zeros(shape);
    }
    if zoom == 1.0 && corner == Point::default() && shape == grey.dim() {
        return grey.clone();
    }
    let down = resample_rows(grey.view(), zoom, corner.y, shape.0);
    let turned = down.t().as_standard_layout().into_owned();
    resample_rows(turned.view(), zoom, corner.x, shape.1).t().as_standard_layout().into_owned()
}

fn resample_rows(source: ArrayView2<f32>, zoom: f32, start: f32, count: usize) -> Array2<f32> {
    let width = zoom.recip().max(1.0);
    let mut target = Array2::zeros((count, source.ncols()));
    for (row, mut line) in target.rows_mut().into_iter().enumerate() {
        let centre = (start + row as f32 + 0.5) / zoom - 0.5;
        let taps = (centre - 2.0 * width).ceil() as isize..=(centre + 2.0 * width).floor() as isize;
        let weight = |tap: isize| catmull_rom((tap as f32 - centre) / width);
        let total: f32 = taps.clone().map(weight).sum();
        for tap in taps {
            let from = (tap.max(0) as usize).min(source.nrows() - 1);
            line.scaled_add(weight(tap) / total, &source.row(from));
        }
    }
    target
}

fn catmull_rom(offset: f32) -> f32 {
    match offset.abs() {
        near if near < 1.0 => (1.5 * near - 2.5) * near * near + 1.0,
        far if far < 2.0 => ((2.5 - 0.5 * far) * far - 4.0) * far + 2.0,
        _ => 0.0,
    }
}

/// The mean of each `cell` by `cell` block. Blocks at the edge may be smaller.
pub fn pool(values: &Array2<f32>, cell: usize) -> Array2<f32> {
    let (rows, columns) = values.dim();
    let mut means = Array2::zeros((rows.div_ceil(cell), columns.div_ceil(cell)));
    for (band, mut means) in values.axis_chunks_iter(ndarray::Axis(0), cell).zip(means.rows_mut()) {
        let sums = band.sum_axis(ndarray::Axis(0)).to_vec();
        for (block, mean) in sums.chunks(cell).zip(&mut means) {
            *mean = block.iter().sum::<f32>() / (block.len() * band.nrows()) as f32;
        }
    }
    means
}
