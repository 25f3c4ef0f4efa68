use hayro_jpeg2000::{DecodeSettings, DecoderContext, Image};
use image::{DynamicImage, ImageBuffer, Luma, LumaA, Rgb, Rgba};

use super::pixels::{Raster, check_memory, check_size};
use crate::formats::Error;
use crate::formats::resolution::{Density, METRE};

fn damaged(detail: impl std::fmt::Display) -> Error {
    Error::damaged("JPEG 2000", detail)
}

pub(super) fn decode(bytes: &[u8]) -> Result<Raster, Error> {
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
    check_memory(10 * channels * u64::from(width) * u64::from(height))?;
    let mut context = DecoderContext::default();
    let decoded = image.decode(&mut context).map_err(damaged)?;
    let planes = decoded.components();
    let mut samples = vec![0; width as usize * height as usize * planes.len()];
    let deep = planes.iter().any(|plane| plane.bit_depth() > 8);
    let white = if deep { 65535.0 } else { 255.0 };
    for (channel, plane) in planes.iter().enumerate() {
        let gain = white / (f32::from(plane.bit_depth()).exp2() - 1.0);
        let slots = samples.iter_mut().skip(channel).step_by(planes.len());
        for (slot, value) in slots.zip(plane.samples()) {
            // An 8-bit level is repeated in both bytes, so that narrowing restores it exactly.
            let level = (value * gain + 0.5).min(white) as u16;
            *slot = if deep { level } else { level * 257 };
        }
    }
    let pixels: Option<DynamicImage> = match planes.len() {
        1 => ImageBuffer::<Luma<u16>, _>::from_raw(width, height, samples).map(Into::into),
        2 => ImageBuffer::<LumaA<u16>, _>::from_raw(width, height, samples).map(Into::into),
        3 => ImageBuffer::<Rgb<u16>, _>::from_raw(width, height, samples).map(Into::into),
        4 => ImageBuffer::<Rgba<u16>, _>::from_raw(width, height, samples).map(Into::into),
        _ => None,
    };
    let pixels = pixels.ok_or_else(|| damaged("the channels do not fit the colour space"))?;
    let mut raster = Raster::new(pixels, stated_ppi(bytes)?);
    if !deep {
        let wide = raster.pixels;
        raster.pixels = if wide.color().has_color() {
            wide.into_rgb8().into()
        } else {
            wide.into_luma8().into()
        };
    }
    Ok(raster)
}

/// The capture resolution, else the display resolution.
fn stated_ppi(bytes: &[u8]) -> Result<Option<f32>, Error> {
    let density = |kind| {
        let stated = child(child(child(bytes, b"jp2h")?, b"res ")?, kind)?.first_chunk::<10>()?;
        let word = |at: usize| f64::from(u16::from_be_bytes([stated[at], stated[at + 1]]));
        let per_metre = |axis: usize| {
            word(4 * axis) / word(4 * axis + 2) * 10f64.powi(stated[8 + axis].cast_signed().into())
        };
        Some(Density::new(per_metre(1), per_metre(0), METRE))
    };
    let mut stated = [b"resc", b"resd"].into_iter().filter_map(density);
    stated.find_map(|density| density.measured_ppi().transpose()).transpose()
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
