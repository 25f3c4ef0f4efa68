use std::sync::Arc;

use image::DynamicImage;
use ndarray::Array2;

use super::{ANALYSIS_PPI, Channel, Flattening, Markup, Scale, USUAL_PERIOD};
use crate::geometry::{Bounds, Point};
use crate::signal::dominant_period;

/// Only the middle of a larger image is measured, in pixels a side.
const LARGEST_SAMPLE: u32 = 3000;

/// A decoded friction-ridge image. Clones share the pixels.
#[derive(Debug, Clone)]
pub struct Print {
    /// The file name without its extension.
    pub name: String,
    /// Full depth and colour, after EXIF rotation.
    pub pixels: Arc<DynamicImage>,
    /// The file's own scale, else the one the user gave for files without.
    pub scale: Option<Scale>,
}

impl Print {
    /// The scale in force: see [`Scale::in_force`].
    pub fn scale_with(&self, markup: &Markup) -> Option<Scale> {
        Scale::in_force(self.scale, markup)
    }

    /// What the markup's steps of geometry do to this image.
    pub fn flattening(&self, markup: &Markup) -> Flattening {
        Flattening::of(markup, self.scale, (self.pixels.width(), self.pixels.height()))
    }

    /// The width and height of the image after them.
    pub fn flat_size(&self, markup: &Markup) -> Point {
        let max = Point::new(self.pixels.width() as f32, self.pixels.height() as f32);
        self.flattening(markup).flat_bounds(Bounds { min: Point::default(), max }).max
    }

    /// The value of white if the samples have 16 bits.
    pub(crate) fn deep_white(&self) -> u16 {
        short_white(&self.pixels).unwrap_or(u16::MAX)
    }

    /// One channel of the whole image, from 0 (black) to 1 (white).
    pub fn grey(&self, channel: Channel) -> Array2<f32> {
        centred_grey(&self.pixels, channel) + 0.5
    }

    /// One channel of a rectangle of the image, from -0.5 (black) to 0.5 (white). Scanners of 10
    /// to 14 bits often leave the upper bits of 16 unused, and white is then their own greatest value.
    pub fn centred_grey(&self, channel: Channel, [x, y, width, height]: [u32; 4]) -> Array2<f32> {
        let grey =
            if (x, y) == (0, 0) && width >= self.pixels.width() && height >= self.pixels.height() {
                centred_grey(&self.pixels, channel)
            } else {
                centred_grey(&self.pixels.crop_imm(x, y, width, height), channel)
            };
        match short_white(&self.pixels) {
            Some(white) => {
                grey.mapv_into(|level| (level + 0.5) * (65535.0 / f32::from(white)) - 0.5)
            }
            None => grey,
        }
    }

    /// The period of the lines within a square of `side` in the middle, in the image's own pixels.
    pub fn middle_period(&self, side: u32) -> Option<f32> {
        let side = side.min(LARGEST_SAMPLE);
        let start = |length: u32| length.saturating_sub(side) / 2;
        let middle = [start(self.pixels.width()), start(self.pixels.height()), side, side];
        dominant_period(&self.centred_grey(Channel::Luminance, middle))
    }

    /// The scale at which its ridges would have an adult's usual spacing. It may be a quarter off.
    pub fn estimated_ppi(&self) -> Option<f32> {
        let ppi = ANALYSIS_PPI * self.middle_period(LARGEST_SAMPLE)? / USUAL_PERIOD;
        Some(ppi).filter(|ppi| Scale::BELIEVABLE_PPI.contains(ppi))
    }
}

/// The greatest value of 8, 10, 12 or 14 bits, if all of an image's 16-bit samples fit within it.
fn short_white(pixels: &DynamicImage) -> Option<u16> {
    let mut samples = pixels.as_flat_samples_u16()?.samples.iter();
    let greatest =
        samples.try_fold(0, |most, &sample| (sample < 1 << 14).then(|| sample.max(most)))?;
    [8, 10, 12, 14].into_iter().map(|bits| (1 << bits) - 1).find(|&white| white >= greatest)
}

/// Whole-number arithmetic gives every encoding of one picture the same values, and its negative
/// exactly the opposite ones. What is transparent lies on white.
fn centred_grey(pixels: &DynamicImage, channel: Channel) -> Array2<f32> {
    const WHITE: u32 = u16::MAX as u32;
    let centred = |level: u32| (level as i32 as f32 - 0.5 * WHITE as f32) / WHITE as f32;
    let shape = (pixels.height() as usize, pixels.width() as usize);
    let values: Vec<f32> = if let Some(plain) = pixels.as_luma8() {
        plain.as_raw().iter().map(|&level| centred(u32::from(level) * 257)).collect()
    } else {
        let level = |pixel: &image::Rgba<u16>| {
            let [red, green, blue, alpha] = pixel.0.map(u32::from);
            let colour = if channel == Channel::Luminance {
                (red * 77 + green * 150 + blue * 29 + 128) / 256
            } else {
                let tone = channel.tone([red, green, blue].map(|part| part as f32 / WHITE as f32));
                ((tone * WHITE as f32 + 0.5) as u32).min(WHITE)
            };
            centred(WHITE - (WHITE - colour) * alpha / WHITE)
        };
        pixels.to_rgba16().pixels().map(level).collect()
    };
    Array2::from_shape_vec(shape, values).unwrap_or_default()
}
