//! Where each general image format keeps its resolution.

use std::io::Cursor;

use tiff::decoder::ifd::Value;
use tiff::tags::Tag;

use super::ImageFormat;
use crate::formats::Error;
use crate::formats::resolution::{Density, METRE};

/// The first scale that is no placeholder: the format's own field, then the EXIF block's.
pub(super) fn stated_ppi(
    format: ImageFormat,
    bytes: &[u8],
    exif: Option<Vec<u8>>,
) -> Result<Option<f32>, Error> {
    let own = match format {
        ImageFormat::Png => of_png(bytes),
        ImageFormat::Jpeg => of_jfif(bytes),
        ImageFormat::Tiff => of_tiff(bytes),
        ImageFormat::Bmp => of_bmp(bytes),
        ImageFormat::Wsq | ImageFormat::Jpeg2000 => None,
    };
    let mut stated = own.into_iter().chain(exif.and_then(of_exif));
    stated.find_map(|density| density.measured_ppi().transpose()).transpose()
}

fn of_png(bytes: &[u8]) -> Option<Density> {
    let stated = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?.info().pixel_dims?;
    (stated.unit == png::Unit::Meter).then(|| Density::new(stated.xppu, stated.yppu, METRE))
}

fn of_jfif(bytes: &[u8]) -> Option<Density> {
    let [_, _, unit, x0, x1, y0, y1, ..] = *bytes.get(6..)?.strip_prefix(b"JFIF\0")? else {
        return None;
    };
    Density::coded(u16::from_be_bytes([x0, x1]), u16::from_be_bytes([y0, y1]), unit.into())
}

fn of_bmp(bytes: &[u8]) -> Option<Density> {
    let word = |at: usize| Some(i32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
    let (header_length, across, down) = (word(14)?, word(38)?, word(42)?);
    (header_length >= 40).then(|| Density::new(across, down, METRE))
}

fn of_tiff(bytes: &[u8]) -> Option<Density> {
    let mut tiff = tiff::decoder::Decoder::new(Cursor::new(bytes)).ok()?;
    let mut number = |tag| match tiff.get_tag(tag).ok()? {
        Value::Rational(above, below) => Some(f64::from(above) / f64::from(below)),
        other => other.into_u32().ok().map(f64::from),
    };
    let unit = number(Tag::ResolutionUnit).map(|unit| unit as u32);
    tagged(number(Tag::XResolution)?, number(Tag::YResolution), unit)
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
fn tagged(across: f64, down: Option<f64>, unit: Option<u32>) -> Option<Density> {
    Density::coded(across, down.unwrap_or(across), unit.unwrap_or(2).checked_sub(1)?)
}
