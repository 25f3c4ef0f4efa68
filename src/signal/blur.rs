use ndarray::Array2;

use super::simd::{add_scaled, vectorised};

/// Gaussian smoothing; `sigma` is in cells, and the edge cells extend outwards.
pub fn blur(values: &Array2<f32>, sigma: f32) -> Array2<f32> {
    let (rows, columns) = values.dim();
    let mut smooth = values.as_standard_layout().into_owned();
    if sigma.is_nan() || sigma <= 0.0 || values.is_empty() {
        return smooth;
    }
    let radius = ((2.5 * sigma).ceil() as usize).min(rows.max(columns));
    let bell = |tap: usize| (-0.5 * ((tap as f32 - radius as f32) / sigma).powi(2)).exp();
    let total: f32 = (0..=2 * radius).map(bell).sum();
    let taps: Vec<f32> = (0..=2 * radius).map(|tap| bell(tap) / total).collect();
    let source = values.as_standard_layout();
    if let (Some(source), Some(target)) = (source.as_slice(), smooth.as_slice_mut()) {
        vectorised!(convolve(source, target, columns, &taps));
    }
    smooth
}

#[inline(always)]
fn convolve(source: &[f32], target: &mut [f32], columns: usize, taps: &[f32]) {
    let (rows, radius) = (source.len() / columns, taps.len() / 2);
    let mut line = vec![0.0; columns + 2 * radius];
    for (row, target) in target.chunks_exact_mut(columns).enumerate() {
        line.fill(0.0);
        for (tap, &weight) in taps.iter().enumerate() {
            let from = (row + tap).saturating_sub(radius).min(rows - 1) * columns;
            add_scaled(&mut line[radius..], weight, &source[from..from + columns]);
        }
        let (first, last) = (line[radius], line[radius + columns - 1]);
        line[..radius].fill(first);
        line[radius + columns..].fill(last);
        target.fill(0.0);
        for (tap, &weight) in taps.iter().enumerate() {
            add_scaled(target, weight, &line[tap..]);
        }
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
