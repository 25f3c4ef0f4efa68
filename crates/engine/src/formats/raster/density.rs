//! Where each general image format keeps its resolution.

use std::io::Cursor;

use super::{ImageFormat, jpeg, photoshop};
use crate::formats::resolution::{Density, METRE};

/// The format's own field, then the EXIF block's, then Photoshop's.
pub(super) fn stated(format: ImageFormat, bytes: &[u8], exif: Option<Vec<u8>>) -> Vec<Density> {
    let segment = |wanted, signature: &[u8]| {
        let mut all = jpeg::segments(bytes).filter(|(marker, _)| *marker == wanted);
        all.find_map(|(_, content)| bytes[content].strip_prefix(signature))
    };
    let (own, photoshops) = match format {
        ImageFormat::Png => (of_png(bytes), None),
        ImageFormat::Bmp => (of_bmp(bytes), None),
        ImageFormat::Jpeg => (
            segment(jpeg::JFIF, b"JFIF\0").and_then(of_jfif),
            segment(jpeg::PHOTOSHOP, b"Photoshop 3.0\0").and_then(photoshop::density),
        ),
        _ => (None, None),
    };
    [own, exif.and_then(of_exif), photoshops].into_iter().flatten().collect()
}

fn of_png(bytes: &[u8]) -> Option<Density> {
    let stated = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?.info().pixel_dims?;
    (stated.unit == png::Unit::Meter).then(|| Density::new(stated.xppu, stated.yppu, METRE))
}

fn of_jfif(segment: &[u8]) -> Option<Density> {
    let [_, _, unit, x0, x1, y0, y1] = *segment.first_chunk()?;
    Density::coded(u16::from_be_bytes([x0, x1]), u16::from_be_bytes([y0, y1]), unit.into())
}

fn of_bmp(bytes: &[u8]) -> Option<Density> {
    let word = |at: usize| Some(i32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
    let (header_length, across, down) = (word(14)?, word(38)?, word(42)?);
    (header_length >= 40).then(|| Density::new(across, down, METRE))
}

fn of_exif(block: Vec<u8>) -> Option<Density> {
    let exif = exif::Reader::new().read_raw(block).ok()?;
    let value = |tag| exif.get_field(tag, exif::In::PRIMARY).map(|field| &field.value);
    let number = |tag| match value(tag)? {
        exif::Value::Rational(numbers) => Some(numbers.first()?.to_f64()),
        _ => None,
    };
    let unit = value(exif::Tag::ResolutionUnit).and_then(|unit| unit.get_uint(0));
    tagged(number(exif::Tag::XResolution)?, number(exif::Tag::YResolution), unit)
}

/// TIFF and EXIF count their units from one, and default to the inch.
pub(super) fn tagged(across: f64, down: Option<f64>, unit: Option<u32>) -> Option<Density> {
    Density::coded(across, down.unwrap_or(across), unit.unwrap_or(2).checked_sub(1)?)
}
