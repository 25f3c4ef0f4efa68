use std::sync::Arc;

use image::DynamicImage;
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::{Markup, Scale};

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
    /// The scale in force: the markup's calibration if it has one, else the print's own.
    pub fn scale_with(&self, markup: &Markup) -> Option<Scale> {
        Scale::in_force(self.scale, markup)
    }

    /// One channel of the whole image, from 0 (black) to 1 (white).
    pub fn grey(&self, channel: Channel) -> Array2<f32> {
        centred_grey(&self.pixels, channel) + 0.5
    }

    /// One channel of a rectangle of the image, from -0.5 (black) to 0.5 (white).
    pub fn centred_grey(&self, channel: Channel, [x, y, width, height]: [u32; 4]) -> Array2<f32> {
        if (x, y) == (0, 0) && width >= self.pixels.width() && height >= self.pixels.height() {
            return centred_grey(&self.pixels, channel);
        }
        centred_grey(&self.pixels.crop_imm(x, y, width, height), channel)
    }
}

/// Which part of a colour image carries the print.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Channel {
    #[default]
    Luminance,
    Red,
    Green,
    Blue,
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
        let weights: [u32; 3] = match channel {
            Channel::Luminance => [77, 150, 29],
            Channel::Red => [256, 0, 0],
            Channel::Green => [0, 256, 0],
            Channel::Blue => [0, 0, 256],
        };
        let level = |pixel: &image::Rgba<u16>| {
            let [red, green, blue, alpha] = pixel.0.map(u32::from);
            let colour = (red * weights[0] + green * weights[1] + blue * weights[2] + 128) / 256;
            centred(WHITE - (WHITE - colour) * alpha / WHITE)
        };
        pixels.to_rgba16().pixels().map(level).collect()
    };
    Array2::from_shape_vec(shape, values).unwrap_or_default()
}
