//! Yoon's (2014) detector: histograms of her two maps over the aligned finger, and an SVM.
//!
//! It reads flow and minutiae from the greys. Ridgeline's extractor drops the false minutiae along a
//! scar, and those are what her second map counts.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

use serde::{Deserialize, Serialize};

use super::Finding;
use super::maps::{BLOCK, density_map, error_map, filled};
use super::verdict::Verdict;
use crate::analysis;
use crate::geometry::{Bounds, Orientation, Point};
use crate::learn::{Error, Example, Pairing, Stored, SvmParams};
use crate::print::{Field, Mask, USUAL_PERIOD};
use crate::progress::Progress;
use crate::ridges::{self, Contrast, Ridges, gabor};
use crate::shipped;
use crate::signal::{Slopes, normalised_band, smoothstep};
use crate::stats::Sample;

/// The histograms cover three by three cells of this side, in pixels.
const CELL: f32 = 160.0;
const BINS: usize = 21;
/// A block is foreground if its greys span this share of what the print's strong blocks span.
const LEAST_RANGE: f32 = 0.3;
/// The Gaussian that is as wide as a window of 16 pixels for the gradients, and her filter of 16 after it.
const AVERAGING: f32 = 6.5;
/// The count of minutiae in a window that fills the scale. The dissertation gives no value.
const DENSEST: f32 = 12.0;
/// What the Gabor filters give on noise, and on clear ridges.
const CONTRAST: Contrast = Contrast { noise: 0.2, clear: 0.75 };

/// Where a finger lies in its image.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FingerPose {
    pub centre: Point,
    /// Of its long axis from upright, in radians, counterclockwise.
    pub lean: f32,
}

impl FingerPose {
    /// By the foreground's moments. A round print shows no axis, and is taken as upright.
    fn of(foreground: &Mask) -> Self {
        let count = foreground.points().count().max(1) as f32;
        let centre = foreground.points().fold(Point::default(), |sum, at| sum + at) * count.recip();
        let [cos, sin, spread] = foreground.points().fold([0.0; 3], |[cos, sin, spread], at| {
            let Point { x, y } = at - centre;
            [cos + y * y - x * x, sin + 2.0 * x * y, spread + x * x + y * y]
        });
        // A finger that was rolled far is wider than it is long.
        let axis = Orientation::from_doubled([cos, sin]).radians();
        let lean = (axis + FRAC_PI_4).rem_euclid(FRAC_PI_2) - FRAC_PI_4;
        Self { centre, lean: lean * smoothstep(0.05, 0.2, cos.hypot(sin) / spread.max(1.0)) }
    }

    /// Which of the nine cells holds a place, row by row.
    fn cell(self, at: Point) -> Option<usize> {
        let Point { x, y } = (at - self.centre).rotated(-self.lean);
        let [column, row] = [x, y].map(|offset| offset / CELL + 1.5);
        let is_inside = [column, row].iter().all(|place| (0.0..3.0).contains(place));
        is_inside.then(|| 3 * row as usize + column as usize)
    }
}

/// Yoon's maps of what is unnatural in a print, in blocks of analysis pixels.
#[derive(Debug, Clone, PartialEq)]
pub struct YoonMaps {
    pub pose: FingerPose,
    /// The foreground within the aligned crop.
    region: Mask,
    /// The angle between the flow and a polynomial of order 6, as a share of 90°.
    pub error: Field<f32>,
    /// Minutiae to the area, from 0 to 1.
    pub density: Field<f32>,
}

impl YoonMaps {
    /// From an exemplar's greys, within the bounds of its ridges.
    pub fn new(exemplar: &analysis::Exemplar) -> Result<Self, analysis::Error> {
        let grey = &exemplar.grey.cropped(exemplar.ridges.waves.bounds());
        let foreground = foreground(grey);
        let pose = FingerPose::of(&foreground);
        let region = foreground.map(|at, &inside| inside && pose.cell(at).is_some());
        let band = grey.with(normalised_band(&grey.cells));
        let slopes = Slopes::new(&band.cells, BLOCK as usize).orientations(AVERAGING);
        let slopes = Field { step: BLOCK, ..grey.with(slopes) };
        // Her least squares weigh every block alike.
        let flow = region.map(|at, &inside| match inside {
            true => slopes.orientation(at).doubled(),
            false => [0.0; 2],
        });
        let error = error_map(&flow, 0).ok_or(analysis::Error::TooLittle)?;
        let cells = Field::from_fn(grey.bounds(), ridges::CELL, |at| region.contains(at));
        let periods = exemplar.ridges.waves.map(|_, wave| match wave.amplitude > 0.0 {
            true => TAU / wave.vector.length(),
            false => USUAL_PERIOD,
        });
        let waves = gabor(&band, &slopes, &periods, &cells);
        let density = density_map(&region, &Ridges::new(waves, &cells, CONTRAST).minutiae, DENSEST);
        Ok(Self { pose, region, error, density })
    }

    /// Her 378 features: in each of nine cells of the aligned finger, a histogram of each map.
    pub fn histograms(&self) -> Vec<f32> {
        let mut counts = vec![0.0; 9 * 2 * BINS];
        for (cell, at) in self.region.points().filter_map(|at| Some((self.pose.cell(at)?, at))) {
            for (map, values) in [&self.error, &self.density].into_iter().enumerate() {
                let bin = ((values.sample(at) * BINS as f32) as usize).min(BINS - 1);
                counts[(2 * cell + map) * BINS + bin] += (BLOCK / CELL).powi(2);
            }
        }
        counts
    }
}

/// By the range of the greys in each block.
fn foreground(grey: &Field<f32>) -> Mask {
    let ranges = Field::from_fn(grey.bounds(), BLOCK, |at| {
        let half = Point::new(0.5, 0.5) * BLOCK;
        let block = grey.cells_within(Bounds { min: at - half, max: at + half });
        let (low, high) = block.fold((f32::MAX, f32::MIN), |(low, high), cell| {
            (low.min(grey.cells[cell]), high.max(grey.cells[cell]))
        });
        (high - low).max(0.0)
    });
    let strong = Sample::new(ranges.cells.iter().copied()).quantile(0.9).unwrap_or(0.0) as f32;
    filled(&ranges.map(|_, &range| range > LEAST_RANGE * strong))
}

/// An SVM on [`YoonMaps::histograms`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct HistogramDetector(Verdict);

impl Stored for HistogramDetector {
    const KIND: &'static str = "model of Yoon's detector";
    const VERSION: u32 = 1;
}

impl HistogramDetector {
    pub fn shipped() -> Result<&'static Self, Error> {
        shipped!(HistogramDetector, "histograms.model")
    }

    /// Label 1 is an altered print.
    pub fn train(histograms: &[Example], progress: &Progress) -> Result<Self, Error> {
        let rooted = |e: &Example| Example { features: rooted(&e.features), label: e.label };
        let params = SvmParams { cost: 5.0, gamma: 0.1, pairing: Pairing::OneAgainstOne };
        Verdict::train(&histograms.iter().map(rooted).collect::<Vec<_>>(), &params, progress)
            .map(Self)
    }

    /// From 0 to 1, with the decision at 0.5.
    pub fn score(&self, histograms: &[f32]) -> f32 {
        self.0.score(&rooted(histograms))
    }

    /// Her detector says nothing of the place, so the heat is her map of the flow's error.
    pub fn examine(&self, maps: &YoonMaps) -> Finding {
        Finding { score: self.score(&maps.histograms()), heat: maps.error.clone() }
    }
}

/// The bins that tell are the nearly empty ones, and roots give them their due.
fn rooted(histograms: &[f32]) -> Vec<f32> {
    histograms.iter().map(|share| share.sqrt()).collect()
}
