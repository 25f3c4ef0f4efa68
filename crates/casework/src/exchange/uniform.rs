//! Making a package's candidates look alike, so that none stands out as the one that matters.

use engine::geometry::Point;
use engine::print::{Channel, Print};
use engine::signal;
use image::{GrayImage, Luma};

/// A print with a side more than this many times the usual one is of another kind, such as a whole
/// card. No margin could hide that.
const LARGEST: f32 = 2.0;
/// The shares of a print's pixels that become pure black and pure white.
const INK: f32 = 0.002;
const PAPER: f32 = 0.1;
/// With less contrast than this an image is blank, and stretching it would only show noise.
const LEAST_CONTRAST: f32 = 0.05;

/// The scale and the sheet that all candidates get.
pub(super) struct Uniform {
    pub ppi: f32,
    /// Width and height in inches.
    sheet: [f32; 2],
    /// Some print is too large for the sheet.
    pub is_uneven: bool,
}

fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or_default()
}

impl Uniform {
    /// For prints of these scales, each with the `[x, y, width, height]` that is copied.
    pub fn of(prints: &[(f32, [u32; 4])]) -> Self {
        let inches = |axis: usize| prints.iter().map(move |(ppi, at)| at[2 + axis] as f32 / ppi);
        let limits = [0, 1].map(|axis| LARGEST * median(inches(axis)));
        Self {
            ppi: median(prints.iter().map(|print| print.0)),
            sheet: [0, 1]
                .map(|axis| inches(axis).filter(|&it| it <= limits[axis]).fold(0.0, f32::max)),
            is_uneven: [0, 1].into_iter().any(|axis| inches(axis).any(|it| it > limits[axis])),
        }
    }

    /// The print in grey at the common scale, black ink on white paper, in the middle of the sheet.
    /// Also gives where the sheet begins, in the print's pixels.
    pub fn apply(&self, print: &Print, ppi: f32) -> (GrayImage, Point) {
        let window = [0, 0, print.pixels.width(), print.pixels.height()];
        let zoom = self.ppi / ppi;
        let mut grey = print.centred_grey(Channel::Luminance, window);
        if zoom != 1.0 {
            grey = signal::resample(&grey, zoom);
        }
        let mut tones: Vec<f32> = grey.iter().copied().collect();
        let mut tone_at = |share: f32| {
            let place = (tones.len().saturating_sub(1) as f32 * share) as usize;
            let place = place.min(tones.len().saturating_sub(1));
            if tones.is_empty() {
                0.0
            } else {
                *tones.select_nth_unstable_by(place, f32::total_cmp).1
            }
        };
        let (black, white) = match (tone_at(INK), tone_at(1.0 - PAPER)) {
            (black, white) if white - black < LEAST_CONTRAST => (-0.5, 0.5),
            ends => ends,
        };
        let size = [grey.ncols(), grey.nrows()];
        let sheet =
            [0, 1].map(|axis| size[axis].max((self.sheet[axis] * self.ppi).round() as usize));
        let [left, top] = [0, 1].map(|axis| (sheet[axis] - size[axis]) / 2);
        let pixel = |x: u32, y: u32| {
            let cell = (y as usize).checked_sub(top).zip((x as usize).checked_sub(left));
            let tone = cell
                .and_then(|cell| grey.get(cell))
                .map_or(1.0, |it| (it - black) / (white - black));
            Luma([(tone * 255.0).round() as u8])
        };
        let corner = Point::new(left as f32, top as f32) * -zoom.recip();
        (GrayImage::from_fn(sheet[0] as u32, sheet[1] as u32, pixel), corner)
    }
}
