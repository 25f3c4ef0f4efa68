//! What the examiner reads off the image in order to set a step: histogram, spectrum and colour.

use std::ops::Range;

use ndarray::Array2;

use super::negative::{Frame, Negative};
use super::tray::develop;
use crate::geometry::{Bounds, Point, Polygon};
use crate::print::{ANALYSIS_PPI, Colour, Field, Operation, Step};
use crate::signal::mean_spectrum;

/// The frequencies of friction ridges, in cycles per inch: periods from 0.75 down to 0.28 mm.
pub const RIDGES_PER_INCH: Range<f32> = 34.0..90.0;

/// The share of the tones at each end that a stretch may clip, and the room that it leaves beyond.
const CLIPPED: f32 = 0.003;
const HEADROOM: f32 = 0.05;

/// The tones that `steps` leave within `region`, or in the whole image if that is empty.
fn tones_within(
    negative: &Negative,
    steps: &[Step],
    ppi: Option<f32>,
    region: &Polygon,
) -> Vec<f32> {
    let whole = negative.whole(0).bounds();
    let frame = negative.frame_of_at_most(region.bounds().unwrap_or(whole), 1 << 19);
    let cells = develop(negative, steps, ppi, &frame).tones;
    let tones = Field { origin: frame.bounds().min, step: frame.pitch(), cells };
    let mut inside = tones.map(|_, _| region.is_empty());
    inside.fill(region, true);
    tones.cells.iter().zip(&inside.cells).filter(|it| *it.1).map(|it| *it.0).collect()
}

/// The values between which nearly all of `values` lie, with a little room.
pub(super) fn usual_range(mut values: Vec<f32>) -> Option<(f32, f32)> {
    let last = values.len().checked_sub(1)?;
    let skipped = (last as f32 * CLIPPED) as usize;
    let [low, high] =
        [skipped, last - skipped].map(|at| *values.select_nth_unstable_by(at, f32::total_cmp).1);
    let room = HEADROOM * (high - low);
    (high - low > 1e-4).then_some((low - room, high + room))
}

/// The levels that spread tones from `low` to `high` over the whole range.
pub(super) fn stretch((low, high): (f32, f32)) -> Operation {
    let black = ((low * 1000.0).floor() / 1000.0).clamp(0.0, 0.99);
    let white = ((high * 1000.0).ceil() / 1000.0).max(black + 0.005).min(1.0);
    Operation::Levels { black, white, gamma: 1.0 }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Histogram {
    /// Pixels in each of 128 equal stretches from black to white.
    pub counts: Vec<u32>,
    /// The levels that would spread them over the whole range, unless they are all alike.
    pub stretch: Option<Operation>,
}

impl Histogram {
    /// After `steps`, within `region` or else the whole image. A large one is read reduced.
    pub fn of(negative: &Negative, steps: &[Step], ppi: Option<f32>, region: &Polygon) -> Self {
        let (tones, mut counts) = (tones_within(negative, steps, ppi, region), vec![0; 128]);
        tones.iter().for_each(|tone| counts[((tone * 128.0) as usize).min(127)] += 1);
        Self { counts, stretch: usual_range(tones).map(stretch) }
    }
}

/// How strong each frequency is around a place.
#[derive(Debug, Clone, PartialEq)]
pub struct Spectrum {
    /// From 0 to 1 on a logarithmic scale. Zero frequency is the cell at half the side.
    pub brightness: Array2<f32>,
    /// From cell to cell, in cycles per pixel of the original.
    pub step: f32,
}

impl Spectrum {
    /// After `steps`, over the inch or so around `centre`.
    pub fn of(negative: &Negative, steps: &[Step], ppi: Option<f32>, centre: Point) -> Self {
        let inch = ppi.unwrap_or(ANALYSIS_PPI);
        let around = Bounds { min: centre, max: centre }.padded(0.45 * inch, 1.0);
        let frame = negative.frame(around, Negative::working_level(inch, 0.0));
        let side = if inch / frame.pitch() > 710.0 { 512 } else { 256 };
        let power = mean_spectrum(&develop(negative, steps, ppi, &frame).tones, side);
        let logs = power.mapv(|power| (power + 1e-9).ln());
        let mut sorted: Vec<f32> = logs.iter().copied().collect();
        sorted.sort_unstable_by(f32::total_cmp);
        let (dark, bright) = (sorted[sorted.len() / 3], sorted[sorted.len() - 12]);
        let brightness = logs.mapv(|log| ((log - dark) / (bright - dark).max(1.0)).clamp(0.0, 1.0));
        Self {
            brightness: brightness.mapv(|it| it.powf(1.5)),
            step: (side as f32 * frame.pitch()).recip(),
        }
    }
}

/// The original's colour at a place: the mean over 0.15 mm, which lies within one ridge.
pub fn colour_at(negative: &Negative, ppi: Option<f32>, at: Point) -> Option<Colour> {
    let whole = negative.whole(0);
    let reach = (0.0025 * ppi.unwrap_or(ANALYSIS_PPI)).round().max(1.0) as usize;
    let near = |at: f32, length: usize| {
        (at as usize).saturating_sub(reach)..(at as usize + reach + 1).min(length)
    };
    whole.bounds().contains(at).then_some(())?;
    let (rows, columns) = (near(at.y, whole.rows.end), near(at.x, whole.columns.end));
    let planes = negative.planes(&Frame { level: 0, rows, columns });
    let mean = |part: usize| planes[part % planes.len()].mean().unwrap_or(0.0);
    Some([0, 1, 2].map(|part| (mean(part) * 10_000.0).round() / 10_000.0))
}
