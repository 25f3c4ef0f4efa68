//! Ridge spacing.

use ndarray::Array2;

use crate::flow::{BLOCK, Element};
use crate::geometry::{Bounds, Point};
use crate::print::Field;
use crate::signal::{blur, fft2, signed_frequency, weighted_blur};

/// An adult's mean ridge period at 500 ppi, in pixels: about 0.47 mm.
pub const USUAL_PERIOD: f32 = 9.2;

/// The period in each block, averaged from the nearby elements that follow the flow.
pub fn consensus_period<'a>(
    elements: impl Iterator<Item = &'a Element>,
    bounds: Bounds,
) -> Field<f32> {
    let mut periods = Field::from_fn(bounds, BLOCK, |_| 0.0);
    let mut weights = periods.cells.clone();
    for element in elements {
        let weight = element.strength.powi(2);
        if let Some(cell) = periods.cell(element.at).filter(|&cell| weight > weights[cell]) {
            (periods.cells[cell], weights[cell]) = (element.period, weight);
        }
    }
    periods.with(weighted_blur(&periods.cells, &weights, 1.3, (USUAL_PERIOD, 0.005)))
}

/// The period of the most regular lines in an image of any scale, in its own pixels: the median
/// over the tiles that show a clear one. `None` if too few do.
pub fn dominant_period(grey: &Array2<f32>) -> Option<f32> {
    const TILE: usize = 64;
    let mut found: Vec<(f32, f32)> = Vec::new();
    let (mut level, mut zoom) = (grey.clone(), 1.0);
    // Each level of the pyramid answers for one octave, so that long periods need no larger tile.
    while level.nrows().min(level.ncols()) >= TILE {
        let detail = &level - &blur(&level, 5.0);
        let tiles: Vec<_> = detail.exact_chunks((TILE, TILE)).into_iter().collect();
        let stride = tiles.len().div_ceil(64);
        let shortest = if zoom == 1.0 { 2.5 } else { 7.0 };
        let peaks = tiles.iter().step_by(stride).filter_map(|tile| spectral_peak(&tile.to_owned()));
        let in_octave = peaks.filter(|(period, _)| (shortest..14.0).contains(period));
        found
            .extend(in_octave.map(|(period, share)| (period * zoom, share * stride as f32 * zoom)));
        (level, zoom) = (crate::signal::pool(&level, 2), 2.0 * zoom);
    }
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut rest = found.iter().map(|(_, weight)| weight).sum::<f32>() / 2.0;
    let median = found.iter().find(|(_, weight)| {
        rest -= weight;
        rest <= 0.0
    });
    median.filter(|_| found.len() >= 2).map(|&(period, _)| period)
}

/// The period of a tile's strongest wave and its share of the power, if it stands out.
fn spectral_peak(tile: &Array2<f32>) -> Option<(f32, f32)> {
    let side = tile.nrows();
    let taper = |index: usize| (std::f32::consts::PI * (index as f32 + 0.5) / side as f32).sin();
    let tapered = Array2::from_shape_fn(tile.dim(), |(row, column)| {
        tile[(row, column)] * taper(row) * taper(column)
    });
    let bins: Vec<(Point, f32)> = fft2(&tapered)
        .indexed_iter()
        .map(|((row, column), value)| {
            (
                Point::new(signed_frequency(column, side), signed_frequency(row, side)),
                value.norm_sqr(),
            )
        })
        .collect();
    let &(peak, _) = bins.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
    let near =
        || bins.iter().filter(|(frequency, _)| frequency.distance(peak) <= 1.6 / side as f32);
    let power: f32 = near().map(|(_, power)| power).sum();
    let share = 2.0 * power / bins.iter().map(|(_, power)| power).sum::<f32>();
    (share > 0.3).then(|| {
        (power / near().map(|(frequency, power)| frequency.length() * power).sum::<f32>(), share)
    })
}
