//! The answers of a Gabor bank all over a print, from which a FingerCode is read at any point.

use std::f32::consts::TAU;

use engine::geometry::{Bounds, Direction, Point};
use engine::learn::Stored;
use engine::pattern::even_gabor;
use engine::print::Field;
use engine::ridges::Ridges;
use engine::signal::{blur, pool};
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::Landmarks;
use super::landmarks::flipped;

/// Prabhakar's eight directions and envelope. Two wavelengths, where he has one, tell the spacing.
const DIRECTIONS: usize = 8;
const SIGMA: f32 = 4.0;
const PERIODS: [f32; 2] = [7.5, 11.5];
/// The side of a cell, in pixels.
const CELL: usize = 8;
/// In cells. It makes a reading about the mean over a sector.
const SMOOTHING: f32 = 0.5;
/// A cell's values are kept in a byte each, as this many steps to 1.
const LEVELS: f32 = 127.0;

/// What a gallery stores of a print for FingerCode: about 15 kB of a rolled one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Bank {
    /// As [`Self::at`] gives them.
    cells: Field<[i8; 4]>,
    /// The reference points, each with the direction of its first sector.
    pub(super) points: Vec<(Point, Direction)>,
}

impl Stored for Bank {
    const KIND: &'static str = "filterbank code";
    const VERSION: u32 = 1;
}

impl Bank {
    /// Filters the enhanced ridges. Each dependable minutia is a reference point, as Prabhakar
    /// (2001) proposes for prints that have no other. `None` without any.
    pub fn of(ridges: &Ridges) -> Option<Self> {
        let points: Vec<_> =
            Landmarks::dependable(&ridges.minutiae).iter().map(|m| (m.at, m.direction)).collect();
        let clear = ridges.clarity.iter().filter(|(_, clarity)| **clarity > 0.1);
        let bounds = Bounds::around(clear.map(|(at, _)| at)).filter(|_| !points.is_empty())?;
        let image = ridges.enhanced().cropped(bounds.padded(SIGMA, 1.0));
        let zeros = pool(&image.cells, CELL) * 0.0;
        let [mut cos, mut sin, mut fine, mut coarse] = [0; 4].map(|_| zeros.clone());
        for (period, total) in PERIODS.into_iter().zip([&mut fine, &mut coarse]) {
            for share in (0..DIRECTIONS).map(|index| index as f32 / DIRECTIONS as f32) {
                let deviation = pool(&even_gabor(&image.cells, share, period, SIGMA).abs(), CELL);
                cos.scaled_add((share * TAU).cos(), &deviation);
                sin.scaled_add((share * TAU).sin(), &deviation);
                *total += &deviation;
            }
        }
        let [cos, sin, fine, coarse] = [cos, sin, fine, coarse].map(|part| blur(&part, SMOOTHING));
        let grid = Field { origin: image.origin, step: CELL as f32, cells: zeros };
        let clarity = blur(&grid.map(|at, _| ridges.clarity.sample(at)).cells, SMOOTHING);
        let cell = |at: (usize, usize)| {
            let length = cos[at].hypot(sin[at]).max(1e-6);
            let values =
                [cos[at] / length, sin[at] / length, density(fine[at], coarse[at]), clarity[at]];
            values.map(|value| (value * LEVELS).round() as i8)
        };
        Some(Self { cells: grid.with(Array2::from_shape_fn(cos.dim(), cell)), points })
    }

    /// The doubled direction in which the filters answer most, the logarithm of the frequency at
    /// which they do, and the clarity.
    pub(super) fn at(&self, at: Point) -> Option<[f32; 4]> {
        self.cells.cell(at)?;
        Some(self.cells.interpolate(at, |cell| cell.map(|value| f32::from(value) / LEVELS)))
    }

    /// As seen in a mirror at x = 0.
    pub fn mirrored(&self) -> Self {
        let point = |&(at, way): &(Point, Direction)| (Point::new(-at.x, at.y), way.mirrored());
        Self {
            cells: flipped(&self.cells, |&[cos, sin, density, clarity]| {
                [cos, sin.saturating_neg(), density, clarity]
            }),
            points: self.points.iter().map(point).collect(),
        }
    }
}

/// The logarithm of the frequency, over that midway between the two wavelengths. Under a Gaussian
/// envelope, the logarithm of the ratio of their answers rises in step with the frequency.
fn density(fine: f32, coarse: f32) -> f32 {
    let [high, low] = PERIODS.map(|period| TAU / period);
    let ratio = (fine + 1e-4) / (coarse + 1e-4);
    let excess = ratio.ln() / (SIGMA * SIGMA * (high - low));
    (1.0 + 2.0 * excess / (high + low)).max(0.4).ln()
}
