use ndarray::{Array2, ArrayView2, CowArray, Ix2};

use super::simd::vectorised;
use crate::geometry::Point;

/// Scales an image by `zoom`, filtering so that nothing aliases.
pub fn resample(grey: &Array2<f32>, zoom: f32) -> Array2<f32> {
    let scaled = |length: usize| ((length as f32 * zoom).round() as usize).max(1);
    resample_window(
        grey.view().into(),
        zoom,
        Point::default(),
        (scaled(grey.nrows()), scaled(grey.ncols())),
    )
}

/// The `(rows, columns)` pixels from `corner` of the image scaled by `zoom`.
pub fn resample_window(
    grey: CowArray<f32, Ix2>,
    zoom: f32,
    corner: Point,
    shape: (usize, usize),
) -> Array2<f32> {
    if grey.is_empty() {
        return Array2::zeros(shape);
    }
    if zoom == 1.0 && corner == Point::default() && shape == grey.dim() {
        return grey.into_owned();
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

#[inline]
pub fn catmull_rom(offset: f32) -> f32 {
    match offset.abs() {
        near if near < 1.0 => (1.5 * near - 2.5) * near * near + 1.0,
        far if far < 2.0 => ((2.5 - 0.5 * far) * far - 4.0) * far + 2.0,
        _ => 0.0,
    }
}

/// The mean of each `cell` by `cell` block. Blocks at the edge may be smaller.
pub fn pool(values: &Array2<f32>, cell: usize) -> Array2<f32> {
    pool_of([values], cell, |[value]| value)
}

/// [`pool`] of a function of several arrays of one shape, without an array for its values.
pub fn pool_of<const N: usize>(
    arrays: [&Array2<f32>; N],
    cell: usize,
    function: impl Fn([f32; N]) -> f32,
) -> Array2<f32> {
    let shape = arrays.first().map_or((0, 0), |first| first.dim());
    let arrays = arrays.map(|array| array.as_standard_layout());
    let arrays = arrays.each_ref().map(|array| array.as_slice().unwrap_or_default());
    let [means] = pool_rows(shape, cell, |row, [sums]| {
        let lines = arrays.map(|array| &array[row * shape.1..][..sums.len()]);
        vectorised!(add_function(sums, lines, &function));
    });
    means
}

#[inline(always)]
fn add_function<const N: usize>(
    sums: &mut [f32],
    mut lines: [&[f32]; N],
    function: &impl Fn([f32; N]) -> f32,
) {
    for line in &mut lines {
        *line = &line[..sums.len()];
    }
    for (column, sum) in sums.iter_mut().enumerate() {
        let mut values = [0.0; N];
        for (value, line) in values.iter_mut().zip(lines) {
            *value = line[column];
        }
        *sum += function(values);
    }
}

/// Block means of `N` images, whose rows `add` adds to the sums that it is given.
pub(super) fn pool_rows<const N: usize>(
    (rows, columns): (usize, usize),
    cell: usize,
    mut add: impl FnMut(usize, [&mut [f32]; N]),
) -> [Array2<f32>; N] {
    let shape = (rows.div_ceil(cell), columns.div_ceil(cell));
    let mut means = [(); N].map(|()| Vec::with_capacity(shape.0 * shape.1));
    let mut sums = [(); N].map(|()| vec![0.0; columns]);
    for top in (0..rows).step_by(cell) {
        let height = cell.min(rows - top);
        (top..top + height).for_each(|row| add(row, sums.each_mut().map(Vec::as_mut_slice)));
        for (means, sums) in means.iter_mut().zip(&mut sums) {
            let mean = |block: &[f32]| block.iter().sum::<f32>() / (block.len() * height) as f32;
            // With a constant width, the narrow blocks are summed side by side.
            let whole = match cell {
                2 => vectorised!(push_means::<2>(means, sums, height)),
                4 => vectorised!(push_means::<4>(means, sums, height)),
                _ => 0,
            };
            means.extend(sums[whole..].chunks(cell).map(mean));
            sums.fill(0.0);
        }
    }
    means.map(|means| Array2::from_shape_vec(shape, means).unwrap_or_default())
}

/// Returns how many of the sums made whole blocks.
#[inline(always)]
fn push_means<const CELL: usize>(means: &mut Vec<f32>, sums: &[f32], height: usize) -> usize {
    let (blocks, start) = (sums.as_chunks::<CELL>().0, means.len());
    means.resize(start + blocks.len(), 0.0);
    for (mean, block) in means[start..].iter_mut().zip(blocks) {
        *mean = block.iter().sum::<f32>() / (CELL * height) as f32;
    }
    blocks.len() * CELL
}

/// Undoes [`pool`] by linear interpolation, up to `(rows, columns)`. The edge cells extend outwards.
pub fn enlarge(coarse: &Array2<f32>, cell: usize, (rows, columns): (usize, usize)) -> Array2<f32> {
    if coarse.is_empty() {
        return Array2::zeros((rows, columns));
    }
    let between = |fine: usize, count: usize| {
        let position = ((fine as f32 + 0.5) / cell as f32 - 0.5).max(0.0);
        let first = (position as usize).min(count - 1);
        (first, (first + 1).min(count - 1), position - first as f32)
    };
    let across: Vec<_> = (0..columns).map(|column| between(column, coarse.ncols())).collect();
    let widened = |line: Vec<f32>| -> Vec<f32> {
        across.iter().map(|&(a, b, share)| line[a] + share * (line[b] - line[a])).collect()
    };
    let wide: Vec<_> = coarse.rows().into_iter().map(|line| widened(line.to_vec())).collect();
    let mut fine = Vec::with_capacity(rows * columns);
    for (above, below, share) in (0..rows).map(|row| between(row, wide.len())) {
        fine.extend(wide[above].iter().zip(&wide[below]).map(|(a, b)| a + share * (b - a)));
    }
    Array2::from_shape_vec((rows, columns), fine).unwrap_or_default()
}
