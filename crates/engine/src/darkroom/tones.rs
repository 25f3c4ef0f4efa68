//! The steps that change a grey image's tones.

use ndarray::{Array2, Zip, s};

use super::masks;
use super::negative::{Frame, GRID, Sheet};
use super::readings::RIDGES_PER_INCH;
use crate::geometry::Point;
use crate::print::Operation;
use crate::signal::{Tiles, ToneTable, blur, enlarge, pool_of};

/// The neighbourhood over which contrast is equalised, in inches: about 1 mm, two ridges.
const CONTRAST_SIGMA: f32 = 0.04;
/// Less contrast than this is not amplified.
const CONTRAST_FLOOR: f32 = 0.01;

/// Half an inch, across which a screen's peaks are far sharper than any ridge's. `ppi` is the
/// original's.
fn tile_side(operation: &Operation, ppi: f32, frame: &Frame) -> usize {
    let side = if *operation == Operation::FlattenPeaks { 256.0 } else { 0.512 * ppi };
    1 << (side / frame.pitch()).log2().round().clamp(5.0, 10.0) as u32
}

/// The sigma of local contrast in the frame's pixels, and the blocks on which it is computed.
fn neighbourhood(ppi: f32, frame: &Frame) -> (f32, usize) {
    let sigma = CONTRAST_SIGMA * ppi / frame.pitch();
    (sigma, GRID.min(1 << (sigma / 5.0).log2() as u32))
}

/// How far beyond a frame the operation reads, in the frame's pixels.
pub(super) fn reach(operation: &Operation, ppi: f32, frame: &Frame) -> usize {
    match operation {
        Operation::LocalContrast(_) => {
            let (sigma, cell) = neighbourhood(ppi, frame);
            (5.0 * sigma) as usize + 6 * cell
        }
        Operation::Notches(notches) if notches.is_empty() => 0,
        Operation::Notches(_) | Operation::RemovePattern => tile_side(operation, ppi, frame),
        Operation::FlattenPeaks => tile_side(operation, ppi, frame) * 9 / 8,
        _ => 0,
    }
}

/// What the operation makes of `frame`, which lies its [`reach`] within the sheet.
pub(super) fn apply(operation: &Operation, sheet: &Sheet, ppi: f32, frame: &Frame) -> Array2<f32> {
    let part = sheet.part(frame);
    let tiles = Tiles {
        side: tile_side(operation, ppi, frame),
        corner: (sheet.frame.rows.start, sheet.frame.columns.start),
        wanted: sheet.frame.place_of(frame),
    };
    match *operation {
        Operation::Levels { black, white, gamma } => {
            let gain = (white - black).max(f32::EPSILON).recip();
            if gamma == 1.0 {
                return Zip::from(part).map_collect(|tone| ((tone - black) * gain).clamp(0.0, 1.0));
            }
            let table = ToneTable::of(|tone| tone.powf(gamma.recip()));
            Zip::from(part).map_collect(|tone| table.at((tone - black) * gain))
        }
        Operation::Curves(ref points) => {
            let table = ToneTable::of(|tone| curve(points, tone));
            Zip::from(part).map_collect(|&tone| table.at(tone))
        }
        Operation::Invert => Zip::from(part).map_collect(|tone| 1.0 - tone),
        Operation::LocalContrast(share) => {
            let (sigma, cell) = neighbourhood(ppi, frame);
            let around = |blocks: Array2<f32>| {
                enlarge(&blur(&blocks, sigma / cell as f32), cell, sheet.tones.dim())
            };
            let mean = around(pool_of([&sheet.tones], cell, |[tone]| tone));
            let power = around(pool_of([&sheet.tones, &mean], cell, |[a, b]| (a - b) * (a - b)));
            let [rows, columns] = tiles.wanted;
            let inner = s![rows, columns];
            Zip::from(part).and(mean.slice(inner)).and(power.slice(inner)).map_collect(
                |tone, mean, power| {
                    let even = (tone - mean) / (power + CONTRAST_FLOOR * CONTRAST_FLOOR).sqrt();
                    tone + ((0.5 + 0.2 * even).clamp(0.0, 1.0) - tone) * share
                },
            )
        }
        Operation::DodgeAndBurn(ref dabs) => Zip::from(part)
            .and(&masks::gain(dabs, frame))
            .map_collect(|tone, gain| (tone * gain).clamp(0.0, 1.0)),
        Operation::Notches(ref notches) if !notches.is_empty() => {
            let pitch = frame.pitch();
            let notches: Vec<_> =
                notches.iter().map(|it| (it.at * pitch, it.radius * pitch)).collect();
            tiles.notch(&sheet.tones, &notches)
        }
        Operation::RemovePattern => {
            let inch = ppi / frame.pitch();
            let ridges = RIDGES_PER_INCH.start / inch..RIDGES_PER_INCH.end / inch;
            tiles.remove_pattern(&sheet.tones, ridges)
        }
        Operation::FlattenPeaks => tiles.flatten_peaks(&sheet.tones),
        _ => part.to_owned(),
    }
}

/// What the curve through `points` makes of `tone`. It never overshoots a point (Fritsch and
/// Butland, 1984), and is level beyond the ends.
pub fn curve(points: &[Point], tone: f32) -> f32 {
    let next = points.partition_point(|point| point.x <= tone);
    if next == 0 || next == points.len() {
        return points.get(next.saturating_sub(1)).map_or(tone, |end| end.y);
    }
    let chord = |from: usize| {
        let step = points[from + 1] - points[from];
        step.y / step.x
    };
    let slope = |at: usize| {
        let (before, after) = (chord(at.saturating_sub(1)), chord(at.min(points.len() - 2)));
        if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 }
    };
    let (from, to) = (points[next - 1], points[next]);
    let (width, share) = (to.x - from.x, (tone - from.x) / (to.x - from.x));
    let bend = share * (1.0 - share) * ((1.0 - share) * slope(next - 1) - share * slope(next));
    (from.y + (to.y - from.y) * share * share * (3.0 - 2.0 * share) + width * bend).clamp(0.0, 1.0)
}
