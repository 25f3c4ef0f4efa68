use ndarray::Array2;

use super::simd::{LANES, vectorised};

/// Values whose sums are held in registers at once.
const RUN: usize = 4 * LANES;

/// Gaussian smoothing; `sigma` is in cells, and the edge cells extend outwards.
pub fn blur(values: &Array2<f32>, sigma: f32) -> Array2<f32> {
    let (rows, columns) = values.dim();
    let source = values.as_standard_layout();
    let Some(pixels) = source.as_slice().filter(|pixels| sigma > 0.0 && !pixels.is_empty()) else {
        return source.into_owned();
    };
    let radius = ((2.5 * sigma).ceil() as usize).min(rows.max(columns));
    let bell = |offset: usize| (-0.5 * (offset as f32 / sigma).powi(2)).exp();
    let total = 1.0 + 2.0 * (1..=radius).map(bell).sum::<f32>();
    let taps: Vec<f32> = (0..=radius).map(|offset| bell(offset) / total).collect();
    let smooth = if columns >= RUN {
        vectorised!(convolve::<RUN>(pixels, columns, &taps))
    } else if columns >= RUN / 2 {
        vectorised!(convolve::<{ RUN / 2 }>(pixels, columns, &taps))
    } else if columns >= LANES {
        vectorised!(convolve::<LANES>(pixels, columns, &taps))
    } else {
        convolve::<1>(pixels, columns, &taps)
    };
    Array2::from_shape_vec((rows, columns), smooth).unwrap_or_default()
}

/// `taps` are the middle and one side of a symmetric filter.
#[inline(always)]
fn convolve<const N: usize>(source: &[f32], columns: usize, taps: &[f32]) -> Vec<f32> {
    let (rows, radius) = (source.len() / columns, taps.len() - 1);
    let mut smooth = Vec::with_capacity(source.len());
    let (mut line, mut done) = (vec![0.0; columns + 2 * radius], vec![0.0; columns]);
    for row in 0..rows {
        let around = |offset: usize| {
            [row.saturating_sub(offset) * columns, (row + offset).min(rows - 1) * columns]
        };
        filter::<N>(&mut line[radius..][..columns], source, taps, around);
        let (first, last) = (line[radius], line[radius + columns - 1]);
        line[..radius].fill(first);
        line[radius + columns..].fill(last);
        filter::<N>(&mut done, &line, taps, |offset| [radius - offset, radius + offset]);
        smooth.extend_from_slice(&done);
    }
    smooth
}

/// `around` gives where the two stretches of `source` that share a tap begin.
#[inline(always)]
fn filter<const N: usize>(
    target: &mut [f32],
    source: &[f32],
    taps: &[f32],
    around: impl Fn(usize) -> [usize; 2],
) {
    for first in (0..target.len()).step_by(N) {
        // The last run overlaps the one before it, so that every run is whole.
        let first = first.min(target.len() - N);
        let mut sums = [0.0; N];
        for (offset, &tap) in taps.iter().enumerate() {
            let [before, after] = around(offset);
            let (before, after) = (&source[before + first..][..N], &source[after + first..][..N]);
            let weight = if offset == 0 { 0.5 * tap } else { tap };
            for lane in 0..N {
                sums[lane] += weight * (before[lane] + after[lane]);
            }
        }
        target[first..][..N].copy_from_slice(&sums);
    }
}

/// The local weighted mean of `values`, which tends to `prior` where `weights` fall below `doubt`.
pub fn weighted_blur(
    values: &Array2<f32>,
    weights: &Array2<f32>,
    sigma: f32,
    (prior, doubt): (f32, f32),
) -> Array2<f32> {
    (blur(&(values * weights), sigma) + prior * doubt) / (blur(weights, sigma) + doubt)
}
