use hayro_jpeg2000::{DecodeSettings, DecoderContext, Image};
use image::DynamicImage;

use super::pixels::{MOST_COMPRESSION, Raster, check_held, check_memory, check_size};
use super::samples;
use crate::formats::Error;
use crate::formats::resolution::{Density, METRE};

fn damaged(detail: impl std::fmt::Display) -> Error {
    Error::damaged("JPEG 2000", detail)
}

pub(super) fn decode(bytes: &[u8]) -> Result<Raster, Error> {
    Raster::new(decode_pixels(bytes)?).stating(stated_density(bytes))
}

pub(super) fn decode_pixels(bytes: &[u8]) -> Result<DynamicImage, Error> {
    // Lenient decoding would pass off a truncated file as a blurred print.
    let settings = DecodeSettings { strict: true, ..DecodeSettings::default() };
    let image = Image::new(bytes, &settings).map_err(damaged)?;
    let (width, height) = (image.width(), image.height());
    check_size(width, height)?;
    if !matches!(image.color_space().num_channels(), 1 | 3) {
        return Err(Error::invalid("only grey and RGB JPEG 2000 images are supported"));
    }
    // Coefficients and samples are both kept as floating-point numbers.
    let channels = u64::from(image.color_space().num_channels());
    let area = u64::from(width) * u64::from(height);
    check_held("JPEG 2000", area.into(), bytes.len(), MOST_COMPRESSION)?;
    check_memory(10 * channels * area)?;
    let mut context = DecoderContext::default();
    let decoded = image.decode(&mut context).map_err(damaged)?;
    let planes = decoded.components();
    let mut levels = vec![0; width as usize * height as usize * planes.len()];
    let deep = planes.iter().any(|plane| plane.bit_depth() > 8);
    let white = if deep { 65535.0 } else { 255.0 };
    for (channel, plane) in planes.iter().enumerate() {
        let gain = white / (f32::from(plane.bit_depth()).exp2() - 1.0);
        let slots = levels.iter_mut().skip(channel).step_by(planes.len());
        for (slot, value) in slots.zip(plane.samples()) {
            *slot = (value * gain + 0.5).min(white) as u16;
        }
    }
    let size = (width, height);
    let pixels = match deep {
        true => samples::wide(size, planes.len(), levels),
        false => samples::narrow(size, planes.len(), levels.into_iter().map(|l| l as u8).collect()),
    };
    pixels.ok_or_else(|| damaged("the channels do not fit the colour space"))
}

/// The capture resolution, else the display resolution.
fn stated_density(bytes: &[u8]) -> Option<Density> {
    let density = |kind| {
        let stated = child(child(child(bytes, b"jp2h")?, b"res ")?, kind)?.first_chunk::<10>()?;
        let word = |at: usize| f64::from(u16::from_be_bytes([stated[at], stated[at + 1]]));
        let per_metre = |axis: usize| {
            word(4 * axis) / word(4 * axis + 2) * 10f64.powi(stated[8 + axis].cast_signed().into())
        };
        Some(Density::new(per_metre(1), per_metre(0), METRE))
    };
    let mut stated = [b"resc", b"resd"].into_iter().filter_map(density);
    stated.find(|density| density.measured_axes().is_some())
}

/// The content of the first box of `kind` in a run of boxes.
fn child<'a>(mut boxes: &'a [u8], kind: &[u8; 4]) -> Option<&'a [u8]> {
    loop {
        let length = u32::from_be_bytes(*boxes.first_chunk()?) as usize;
        let (first, rest) = boxes.split_at_checked(length)?;
        if first.get(4..8)? == kind {
            return first.get(8..);
        }
        boxes = rest;
    }
}
