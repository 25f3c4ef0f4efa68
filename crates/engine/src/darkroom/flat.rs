//! Resampling developed tones onto the flat surface.

use ndarray::{Array2, Zip};

use super::negative::{Frame, Negative, Sheet};
use crate::geometry::{Bounds, Point};
use crate::print::Flattening;
use crate::signal::{catmull_rom, resample_window};

/// A rectangle of whole pixels on the flat surface.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub flattening: Flattening,
    /// Its pixels to a flat pixel.
    pub zoom: f32,
    /// In its own pixels.
    pub bounds: Bounds,
}

impl Target {
    /// The flat pixels that resampling reads.
    fn read(&self, pitch: f32) -> Bounds {
        let Bounds { min, max } = self.bounds;
        let flat = Bounds { min: min * self.zoom.recip(), max: max * self.zoom.recip() };
        flat.padded(2.0 * self.zoom.recip().max(pitch), pitch)
    }

    /// The frame that it is made from.
    pub fn source(&self, negative: &Negative, level: u32) -> Frame {
        let pitch = negative.whole(level).pitch();
        let read = self.flattening.original_bounds(self.read(pitch));
        negative.frame(read.padded(3.0 * pitch, 1.0), level)
    }

    /// `sheet` covers its [`Self::source`].
    pub fn resampled(&self, sheet: Sheet) -> Array2<f32> {
        let (pitch, size) = (sheet.frame.pitch(), self.bounds.size());
        let (corner, tones) = if self.flattening.reshapes() {
            let read = self.read(pitch);
            (read.min, self.warped(&sheet, read))
        } else {
            (sheet.frame.bounds().min, sheet.tones)
        };
        let shape = (size.y.round() as usize, size.x.round() as usize);
        resample_window(
            tones.into(),
            self.zoom * pitch,
            self.bounds.min - corner * self.zoom,
            shape,
        )
    }

    /// Beyond the image the tone is even, since edge pixels drawn out would look like ridges.
    fn warped(&self, sheet: &Sheet, flat: Bounds) -> Array2<f32> {
        let (pitch, own) = (sheet.frame.pitch(), sheet.frame.bounds());
        let size = flat.size() * pitch.recip();
        let beyond = sheet.tones.mean().unwrap_or(0.5);
        let mut tones = Array2::zeros((size.y.round() as usize, size.x.round() as usize));
        Zip::indexed(&mut tones).par_for_each(|(row, column), tone| {
            let at = flat.min + Point::new(column as f32 + 0.5, row as f32 + 0.5) * pitch;
            let at = self.flattening.original(at);
            *tone = match own.contains(at) {
                true => bicubic(&sheet.tones, (at - own.min) * pitch.recip()),
                false => beyond,
            };
        });
        tones
    }
}

fn bicubic(tones: &Array2<f32>, at: Point) -> f32 {
    let taps = |at: f32, count: usize| {
        let first = (at + 0.5) as i32 - 2;
        [first, first + 1, first + 2, first + 3]
            .map(|tap| ((tap.max(0) as usize).min(count - 1), catmull_rom(tap as f32 + 0.5 - at)))
    };
    let across = taps(at.x, tones.ncols());
    let line = |row: usize| across.iter().map(|&(x, weight)| weight * tones[(row, x)]).sum::<f32>();
    taps(at.y, tones.nrows()).iter().map(|&(row, weight)| weight * line(row)).sum()
}
