//! Orientation elements: the peaks of each block's short-time Fourier transform (Yoon, 2014).

use std::f32::consts::PI;

use ndarray::Array2;
use rayon::prelude::*;
use rustfft::FftDirection;
use rustfft::num_complex::Complex32;
use serde::{Deserialize, Serialize};

use crate::geometry::{Bounds, Orientation, Point};
use crate::print::{Field, Mask};
use crate::signal::{Fft2, signed_frequency};

/// The side of a block, in analysis pixels. Block centres lie at 8, 24, 40...
pub const BLOCK: f32 = 16.0;
const WINDOW: usize = 32;

/// One candidate for the ridge orientation in one block.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Element {
    /// The centre of the block.
    pub at: Point,
    pub orientation: Orientation,
    /// From 0 to 1.
    pub strength: f32,
    /// The spacing of the lines, in pixels.
    pub period: f32,
}

impl Element {
    /// The block's `(row, column)`.
    pub fn block(&self) -> (i32, i32) {
        ((self.at.y / BLOCK).floor() as i32, (self.at.x / BLOCK).floor() as i32)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ElementParams {
    /// Wedges over 180°. Yoon has 8; 16 separate ridges from lines that cross them at 30°.
    pub wedges: usize,
    /// The shortest and longest ridge periods, in pixels.
    pub periods: (f32, f32),
    /// A peak counts if it reaches this share of its block's highest.
    pub peak_floor: f32,
}

impl Default for ElementParams {
    fn default() -> Self {
        Self { wedges: 16, periods: (5.8, 14.0), peak_floor: 0.3 }
    }
}

/// A spectrum bin in the ridge band, and where it falls between two wedges.
struct Bin {
    index: (usize, usize),
    wedge: usize,
    towards_next: f32,
    frequency: f32,
}

/// The elements of every block whose centre lies in `region`, strongest first within a block.
/// `band` is the band-passed image, with its origin on the block grid.
pub fn stft_elements(band: &Field<f32>, region: &Mask, params: &ElementParams) -> Vec<Element> {
    let wedges = params.wedges.clamp(4, 64);
    let bins = band_bins(wedges, params.periods);
    let fft = Fft2::new((WINDOW, WINDOW), FftDirection::Forward);
    let taper = taper();
    let blocks = Field::from_fn(band.bounds(), BLOCK, |at| region.contains(at));
    let centres: Vec<Point> = blocks.points().collect();
    centres
        .par_iter()
        .flat_map_iter(|&at| {
            let patch = window(band, at, &taper).mapv(Complex32::from);
            peaks(at, &fft.apply(patch), &bins, wedges, params.peak_floor)
        })
        .collect()
}

/// One block's window and its spectrum, to be looked at.
#[derive(Debug, Clone, PartialEq)]
pub struct Spectrum {
    /// The tapered, band-passed pixels around the block, where they lie.
    pub window: Field<f32>,
    /// From 0 to 1 at the highest. Its places are frequencies, in cycles a pixel.
    pub magnitude: Field<f32>,
    /// The elements that it gives.
    pub peaks: Vec<Element>,
}

impl Spectrum {
    /// Of the block under `at`.
    pub fn of_block(band: &Field<f32>, at: Point, params: &ElementParams) -> Self {
        /// Padding to this size fills in the spectrum between its bins.
        const FINE: usize = 256;
        const SHOWN: Point = Point::new(0.22, 0.22);
        let centre = |value: f32| ((value / BLOCK).floor() + 0.5) * BLOCK;
        let at = Point::new(centre(at.x), centre(at.y));
        let pixels = window(band, at, &taper());
        let spectrum = |side: usize| {
            let padded = |cell: (usize, usize)| Complex32::from(pixels.get(cell).unwrap_or(&0.0));
            let fft = Fft2::new((side, side), FftDirection::Forward);
            fft.apply(Array2::from_shape_fn((side, side), padded))
        };
        let (wedges, fine) = (params.wedges.clamp(4, 64), spectrum(FINE));
        let bins = band_bins(wedges, params.periods);
        let peaks = peaks(at, &spectrum(WINDOW), &bins, wedges, params.peak_floor);
        let bin = |frequency: f32| (frequency * FINE as f32 + FINE as f32).round() as usize % FINE;
        let shown = Bounds { min: SHOWN * -1.0, max: SHOWN };
        let mut magnitude =
            Field::from_fn(shown, 1.0 / FINE as f32, |at| fine[(bin(at.y), bin(at.x))].norm());
        magnitude.cells /= magnitude.cells.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        let origin = at - Point::new(WINDOW as f32, WINDOW as f32) * 0.5;
        Self { window: Field { origin, step: 1.0, cells: pixels }, magnitude, peaks }
    }
}

fn taper() -> [f32; WINDOW] {
    std::array::from_fn(|i| (PI * (i as f32 + 0.5) / WINDOW as f32).sin())
}

fn window(band: &Field<f32>, at: Point, taper: &[f32; WINDOW]) -> Array2<f32> {
    let corner = at - band.origin - Point::new(WINDOW as f32, WINDOW as f32) * 0.5;
    let (top, left) = (corner.y as isize, corner.x as isize);
    Array2::from_shape_fn((WINDOW, WINDOW), |(row, column)| {
        let pixel = (row.wrapping_add_signed(top), column.wrapping_add_signed(left));
        band.cells.get(pixel).map_or(0.0, |value| value * taper[row] * taper[column])
    })
}

fn band_bins(wedges: usize, (shortest, longest): (f32, f32)) -> Vec<Bin> {
    ndarray::indices((WINDOW / 2, WINDOW))
        .into_iter()
        .filter_map(|(row, column)| {
            let normal =
                Point::new(signed_frequency(column, WINDOW), signed_frequency(row, WINDOW));
            let position = Orientation::of(normal).turned(PI / 2.0).radians() / PI * wedges as f32;
            let is_repeat = row == 0 && normal.x < 0.0;
            (!is_repeat && (shortest..=longest).contains(&normal.length().recip())).then(|| Bin {
                index: (row, column),
                wedge: position as usize % wedges,
                towards_next: position.fract(),
                frequency: normal.length(),
            })
        })
        .collect()
}

fn peaks(
    at: Point,
    spectrum: &Array2<Complex32>,
    bins: &[Bin],
    wedges: usize,
    floor: f32,
) -> Vec<Element> {
    let (mut power, mut moment, mut size) =
        (vec![0.0; wedges], vec![0.0; wedges], vec![0.0_f32; wedges]);
    for bin in bins {
        let value = spectrum[bin.index].norm_sqr();
        for (wedge, share) in
            [(bin.wedge, 1.0 - bin.towards_next), ((bin.wedge + 1) % wedges, bin.towards_next)]
        {
            power[wedge] += share * value;
            moment[wedge] += share * value * bin.frequency;
            size[wedge] += share;
        }
    }
    let level: Vec<f32> =
        power.iter().zip(&size).map(|(power, size)| power / size.max(0.1)).collect();
    let (highest, total) = (level.iter().copied().fold(0.0, f32::max), level.iter().sum::<f32>());
    let mut found: Vec<Element> = (0..wedges)
        .filter_map(|wedge| {
            let [before, here, after] =
                [wedges - 1, 0, 1].map(|turn| level[(wedge + turn) % wedges]);
            (here > before && here >= after && here >= floor * highest && here > 1e-3).then(|| {
                let offset = 0.5 * (before - after) / (before - 2.0 * here + after);
                Element {
                    at,
                    orientation: Orientation::from_radians(
                        (wedge as f32 + offset) * PI / wedges as f32,
                    ),
                    strength: (before + here + after) / total,
                    period: power[wedge] / moment[wedge],
                }
            })
        })
        .collect();
    found.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    found
}
