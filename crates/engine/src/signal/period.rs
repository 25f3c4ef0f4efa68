//! The spacing of lines, at whatever scale.

use ndarray::{Array2, ArrayView2};
use rustfft::FftDirection;
use rustfft::num_complex::Complex32;

use super::{Fft2, blur, pool, signed_frequency};
use crate::geometry::Point;

/// The side of the tiles in which a period is sought, in pixels.
const TILE: usize = 64;

/// The period of the most regular lines in an image of any scale, in its own pixels: the median
/// over the tiles that show a clear one. `None` if too few do.
pub fn dominant_period(grey: &Array2<f32>) -> Option<f32> {
    let spectrum = TileSpectrum::new();
    let mut found: Vec<(f32, f32)> = Vec::new();
    let (mut level, mut zoom) = (grey.clone(), 1.0);
    // Each level of the pyramid answers for one octave, so that long periods need no larger tile.
    while level.nrows().min(level.ncols()) >= TILE {
        let detail = &level - &blur(&level, 5.0);
        let tiles: Vec<_> = detail.exact_chunks((TILE, TILE)).into_iter().collect();
        let stride = tiles.len().div_ceil(64);
        let shortest = if zoom == 1.0 { 2.5 } else { 7.0 };
        let peaks = tiles.iter().step_by(stride).filter_map(|tile| spectrum.peak(tile));
        let in_octave = peaks.filter(|(period, _)| (shortest..14.0).contains(period));
        found
            .extend(in_octave.map(|(period, share)| (period * zoom, share * stride as f32 * zoom)));
        (level, zoom) = (pool(&level, 2), 2.0 * zoom);
    }
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut rest = found.iter().map(|(_, weight)| weight).sum::<f32>() / 2.0;
    let median = found.iter().find(|(_, weight)| {
        rest -= weight;
        rest <= 0.0
    });
    median.filter(|_| found.len() >= 2).map(|&(period, _)| period)
}

struct TileSpectrum {
    taper: Array2<f32>,
    fft: Fft2,
}

impl TileSpectrum {
    fn new() -> Self {
        let edge: [f32; TILE] = std::array::from_fn(|at| {
            (std::f32::consts::PI * (at as f32 + 0.5) / TILE as f32).sin()
        });
        Self {
            taper: Array2::from_shape_fn((TILE, TILE), |(row, column)| edge[row] * edge[column]),
            fft: Fft2::new((TILE, TILE), FftDirection::Forward),
        }
    }

    /// The period of a tile's strongest wave and its share of the power, if it stands out.
    fn peak(&self, tile: &ArrayView2<f32>) -> Option<(f32, f32)> {
        let powers =
            self.fft.apply((&self.taper * tile).mapv(Complex32::from)).map(Complex32::norm_sqr);
        let strongest = powers.fold(0.0, |most, &power| if power > most { power } else { most });
        let (peak, _) = powers.indexed_iter().find(|(_, power)| **power == strongest)?;
        let (mut power, mut moment) = (0.0, 0.0);
        for (down, across) in ndarray::indices((3, 3)) {
            let (row, column) =
                ((peak.0 + TILE + down - 1) % TILE, (peak.1 + TILE + across - 1) % TILE);
            let frequency = Point::new(signed_frequency(column, TILE), signed_frequency(row, TILE));
            power += powers[(row, column)];
            moment += powers[(row, column)] * frequency.length();
        }
        let share = 2.0 * power / powers.sum();
        (share > 0.3).then(|| (power / moment, share))
    }
}
