//! Filters on the spectra of overlapping tiles, for backgrounds that repeat. They only remove energy.

use std::ops::Range;

use ndarray::{Array2, s};
use rayon::prelude::*;
use rustfft::FftDirection;
use rustfft::num_complex::Complex32;

use super::{Fft2, blur, signed_frequency, smoothstep};
use crate::geometry::Point;

/// How far from a peak its surroundings are read, in bins, and how many times their power it must
/// have. Ridges make arcs in a spectrum, so among their frequencies only a lone point is a pattern.
const AMONG_RIDGES: (i32, f32) = (4, 14.0);
/// Elsewhere the skirts go too, which a screen gets from the picture that it prints.
const ELSEWHERE: (i32, f32) = (8, 8.0);

/// Square tiles half a side apart. They keep their places on the whole image, so a part of it that
/// is filtered with a margin of one side has the same values as the whole would have.
pub struct Tiles {
    pub side: usize,
    /// The `(row, column)` of the whole image at which the given part begins.
    pub corner: (usize, usize),
    /// The rows and columns of the part that are wanted.
    pub wanted: [Range<usize>; 2],
}

impl Tiles {
    /// Suppresses what repeats exactly, such as halftone screens, weaves and ruled lines. `ridges`
    /// are the frequencies that friction ridges can have, in cycles per pixel.
    pub fn remove_pattern(&self, grey: &Array2<f32>, ridges: Range<f32>) -> Array2<f32> {
        self.subtract(grey, grey, |spectrum| lone_peaks(spectrum, &ridges))
    }

    /// Flattens every peak that stands out, those of straight ridges among them.
    pub fn flatten_peaks(&self, grey: &Array2<f32>) -> Array2<f32> {
        let detail = grey - &blur(grey, 12.0 * self.side as f32 / 256.0);
        self.subtract(grey, &detail, every_peak)
    }

    /// Removes soft discs of the spectrum and their opposites. Each is a frequency and a radius, in
    /// cycles per pixel.
    pub fn notch(&self, grey: &Array2<f32>, notches: &[(Point, f32)]) -> Array2<f32> {
        let side = self.side as f32;
        let mut shares = Array2::<f32>::zeros((self.side, self.side));
        for (centre, radius) in notches.iter().flat_map(|&(at, r)| [(at, r), (at * -1.0, r)]) {
            let (centre, radius) = (centre * side, (radius * side).max(1.5));
            let bins = |at: f32| {
                let limited = |bin: f32| bin.clamp(-side / 2.0, side / 2.0) as i32;
                limited((at - 1.4 * radius).floor())..limited((at + 1.4 * radius).ceil() + 1.0)
            };
            for (row, column) in bins(centre.y).flat_map(|y| bins(centre.x).map(move |x| (y, x))) {
                let distance = centre.distance(Point::new(column as f32, row as f32));
                let share = &mut shares[wrapped((row, column), self.side)];
                *share = share.max(1.0 - smoothstep(0.8, 1.4, distance / radius));
            }
        }
        self.subtract(grey, grey, |_| shares.clone())
    }

    /// The wanted part of `grey`, less the share of each bin of `read` that `unwanted` gives.
    fn subtract(
        &self,
        grey: &Array2<f32>,
        read: &Array2<f32>,
        unwanted: impl Fn(&Array2<Complex32>) -> Array2<f32> + Sync,
    ) -> Array2<f32> {
        let (side, hop) = (self.side, self.side / 2);
        let [forward, inverse] =
            [FftDirection::Forward, FftDirection::Inverse].map(|way| Fft2::new((side, side), way));
        let window = taper(side);
        let starts = |corner: usize, wanted: &Range<usize>| -> Vec<isize> {
            let tiles = (corner + wanted.start) / hop..(corner + wanted.end).div_ceil(hop) + 1;
            tiles.map(|tile| (tile * hop) as isize - (hop + corner) as isize).collect()
        };
        let [rows, columns] = self.wanted.clone();
        let lefts = starts(self.corner.1, &columns);
        let mut cleaned = grey.slice(s![rows.clone(), columns.clone()]).to_owned();
        for top in starts(self.corner.0, &rows) {
            let pattern_at = |&left: &isize| {
                let mut spectrum = forward.apply(tapered(read, (top, left), &window));
                let shares = unwanted(&spectrum);
                spectrum.zip_mut_with(&shares, |value, share| *value *= share);
                inverse.apply(spectrum).mapv(|value| value.re / (side * side) as f32) * &window
            };
            let patterns: Vec<Array2<f32>> = lefts.par_iter().map(pattern_at).collect();
            for (&left, pattern) in lefts.iter().zip(patterns) {
                let (down, tile_down) = overlap(top - rows.start as isize, side, rows.len());
                let (across, tile_across) =
                    overlap(left - columns.start as isize, side, columns.len());
                let mut part = cleaned.slice_mut(s![down, across]);
                part -= &pattern.slice(s![tile_down, tile_across]);
            }
        }
        cleaned
    }
}

/// The mean power of `grey`'s tiles in each bin, with zero frequency in the middle.
pub fn mean_spectrum(grey: &Array2<f32>, side: usize) -> Array2<f32> {
    let (fft, window) = (Fft2::new((side, side), FftDirection::Forward), taper(side));
    let starts = |length: usize| {
        let room = length as isize - side as isize;
        let count = (2 * room / side as isize + 1).clamp(1, 4);
        (0..count).map(move |tile| if count == 1 { room / 2 } else { room * tile / (count - 1) })
    };
    let (mut sum, mut count) = (Array2::<f32>::zeros((side, side)), 0.0);
    for corner in starts(grey.nrows()).flat_map(|y| starts(grey.ncols()).map(move |x| (y, x))) {
        sum += &fft.apply(tapered(grey, corner, &window)).map(Complex32::norm_sqr);
        count += 1.0;
    }
    Array2::from_shape_fn((side, side), |bin| sum[centred(bin, side)] / count)
}

/// Applied twice, it makes tiles half a side apart add up to the whole.
fn taper(side: usize) -> Array2<f32> {
    let sine = |index: usize| (std::f32::consts::PI * (index as f32 + 0.5) / side as f32).sin();
    let edge: Vec<f32> = (0..side).map(sine).collect();
    Array2::from_shape_fn((side, side), |(row, column)| edge[row] * edge[column])
}

/// The tile at `(top, left)`, less its mean and times `window`. Beyond the image it is zero.
fn tapered(
    grey: &Array2<f32>,
    (top, left): (isize, isize),
    window: &Array2<f32>,
) -> Array2<Complex32> {
    let (down, tile_down) = overlap(top, window.nrows(), grey.nrows());
    let (across, tile_across) = overlap(left, window.ncols(), grey.ncols());
    // A copy is summed in one order, whatever it was cut from.
    let part = grey.slice(s![down, across]).as_standard_layout().into_owned();
    let mean = part.mean().unwrap_or(0.0);
    let mut tile = Array2::zeros(window.dim());
    let inside = s![tile_down, tile_across];
    ndarray::Zip::from(tile.slice_mut(inside))
        .and(&part)
        .and(window.slice(inside))
        .for_each(|to, tone, weight| *to = Complex32::from((tone - mean) * weight));
    tile
}

/// What `side` pixels from `start` share with the first `length`: among those, and among its own.
fn overlap(start: isize, side: usize, length: usize) -> (Range<usize>, Range<usize>) {
    let [from, to] = [start, start + side as isize].map(|at| at.clamp(0, length as isize));
    let own = (from - start).clamp(0, side as isize) as usize;
    (from as usize..to as usize, own..own + (to - from) as usize)
}

fn wrapped((row, column): (i32, i32), side: usize) -> (usize, usize) {
    (row.rem_euclid(side as i32) as usize, column.rem_euclid(side as i32) as usize)
}

fn centred((row, column): (usize, usize), side: usize) -> (usize, usize) {
    ((row + side / 2) % side, (column + side / 2) % side)
}

/// The share of each bin that belongs to a peak which stands alone.
fn lone_peaks(spectrum: &Array2<Complex32>, ridges: &Range<f32>) -> Array2<f32> {
    let side = spectrum.nrows();
    let power = spectrum.map(Complex32::norm_sqr);
    let square =
        |reach: i32| (-reach..=reach).flat_map(move |y| (-reach..=reach).map(move |x| (y, x)));
    let mut shares = Array2::<f32>::zeros((side, side));
    let mut ring = Vec::new();
    for ((row, column), &peak) in power.indexed_iter() {
        let bin = |(y, x): (i32, i32)| wrapped((row as i32 + y, column as i32 + x), side);
        let beside = |step: usize| {
            let forward = |at: usize| if at + step < side { at + step } else { at + step - side };
            power[(forward(row), column)].max(power[(row, forward(column))])
        };
        if peak < beside(1) || peak < beside(side - 1) || peak <= 4.0 * beside(8) {
            continue;
        }
        let frequency = signed_frequency(row, side).hypot(signed_frequency(column, side));
        let is_fine = frequency > ridges.end;
        let (reach, ratio) = if is_fine { ELSEWHERE } else { AMONG_RIDGES };
        let distance = |(y, x): (i32, i32)| y * y + x * x;
        let corners = [(reach, 0), (-reach, 0), (0, reach), (0, -reach)];
        let higher = corners.into_iter().filter(|&step| ratio * power[bin(step)] >= peak).count();
        if higher > 1 || frequency * (side as f32) < 3.0 {
            continue;
        }
        let on_ring = reach * reach..(reach + 1).pow(2) + 1;
        ring.clear();
        ring.extend(
            square(reach + 1)
                .filter(|&step| on_ring.contains(&distance(step)))
                .map(|step| power[bin(step)]),
        );
        ring.sort_unstable_by(f32::total_cmp);
        // Below the ridges' frequencies there is no arc to allow for.
        let tenths = if frequency < ridges.start { 7 } else { 9 };
        if peak > ratio * ring[ring.len() * tenths / 10] {
            let usual = 1.5 * ring[ring.len() / 2];
            for at in square(reach).filter(|&step| distance(step) < reach * reach).map(bin) {
                shares[at] = shares[at].max(1.0 - (usual / power[at]).sqrt());
            }
        }
    }
    shares
}

/// The share of each bin by which a peak stands above its surroundings.
fn every_peak(spectrum: &Array2<Complex32>) -> Array2<f32> {
    const PEAK_RATIO: f32 = 2.5;
    // Centring the spectrum lets the blur see across zero frequency.
    let side = spectrum.nrows();
    let strength =
        Array2::from_shape_fn(spectrum.dim(), |bin| spectrum[centred(bin, side)].norm_sqr().sqrt());
    let usual = blur(&strength.mapv(f32::sqrt), 4.0).mapv(|root| root * root);
    let local = blur(&strength, 0.6);
    Array2::from_shape_fn(spectrum.dim(), |bin| {
        let bin = centred(bin, side);
        let is_peak = local[bin] > PEAK_RATIO * usual[bin] && strength[bin] > usual[bin];
        if is_peak { 1.0 - usual[bin] / strength[bin] } else { 0.0 }
    })
}
