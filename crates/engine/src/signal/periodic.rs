use ndarray::Array2;
use rayon::prelude::*;
use rustfft::FftDirection;
use rustfft::num_complex::Complex32;

use super::{Fft2, blur};

/// Tiles are wide enough for a screen's peaks to be far sharper than any ridge's.
const TILE: usize = 256;
/// A bin this many times stronger than its surroundings belongs to a pattern.
const PEAK_RATIO: f32 = 2.5;

/// Suppresses backgrounds that repeat exactly, such as halftone screens, weaves and ruled lines,
/// by flattening the sharp peaks in the spectra of overlapping tiles. It only removes energy.
pub fn remove_periodic(grey: &Array2<f32>) -> Array2<f32> {
    let (rows, columns) = grey.dim();
    let detail = grey - &blur(grey, 12.0);
    let transforms =
        [FftDirection::Forward, FftDirection::Inverse].map(|way| Fft2::new((TILE, TILE), way));
    let hop = TILE / 2;
    let mut cleaned = grey.clone();
    for top in (0..rows + hop).step_by(hop) {
        let lefts: Vec<usize> = (0..columns + hop).step_by(hop).collect();
        let patterns: Vec<Array2<f32>> = lefts
            .par_iter()
            .map(|&left| {
                let pixel = |(row, column): (usize, usize)| {
                    let at = ((top + row).wrapping_sub(hop), (left + column).wrapping_sub(hop));
                    detail.get(at).copied().unwrap_or(0.0)
                };
                pattern_in(Array2::from_shape_fn((TILE, TILE), pixel), &transforms)
            })
            .collect();
        for (left, pattern) in lefts.into_iter().zip(patterns) {
            for ((row, column), value) in pattern.indexed_iter() {
                let at = ((top + row).wrapping_sub(hop), (left + column).wrapping_sub(hop));
                if let Some(pixel) = cleaned.get_mut(at) {
                    *pixel -= value;
                }
            }
        }
    }
    cleaned
}

/// The periodic part of one tile, tapered so that tiles half a side apart add up to the whole.
fn pattern_in(tile: Array2<f32>, [forward, inverse]: &[Fft2; 2]) -> Array2<f32> {
    let taper: Vec<f32> = (0..TILE)
        .map(|index| (std::f32::consts::PI * (index as f32 + 0.5) / TILE as f32).sin())
        .collect();
    let window = Array2::from_shape_fn(tile.dim(), |(row, column)| taper[row] * taper[column]);
    let mut spectrum = forward.apply((tile * &window).mapv(Complex32::from));
    // Centring the spectrum lets the blur see across zero frequency.
    let centred =
        |(row, column): (usize, usize)| ((row + TILE / 2) % TILE, (column + TILE / 2) % TILE);
    let strength =
        Array2::from_shape_fn(spectrum.dim(), |bin| spectrum[centred(bin)].norm_sqr().sqrt());
    let usual = blur(&strength.mapv(f32::sqrt), 4.0).mapv(|root| root * root);
    let local = blur(&strength, 0.6);
    for (bin, value) in spectrum.indexed_iter_mut() {
        let bin = centred(bin);
        let is_peak = local[bin] > PEAK_RATIO * usual[bin] && strength[bin] > usual[bin];
        *value *= if is_peak { 1.0 - usual[bin] / strength[bin] } else { 0.0 };
    }
    inverse.apply(spectrum).mapv(|value| value.re / (TILE * TILE) as f32) * &window
}
