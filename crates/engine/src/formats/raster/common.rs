//! The formats that the `image` crate decodes.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageReader};

use super::pixels::{Raster, check_held, check_memory, check_size};
use super::{ImageFormat, MAX_PIXELS, density, jpeg, jpeg_blocks};
use crate::formats::Error;

pub(super) fn decode(format: ImageFormat, bytes: &[u8]) -> Result<Raster, Error> {
    check_filled(format, bytes)?;
    decode_unchecked(format, bytes)
}

/// With whatever the decoder puts in the place of missing pixels.
pub(super) fn decode_unchecked(format: ImageFormat, bytes: &[u8]) -> Result<Raster, Error> {
    let (pixels, turn, exif) = read(format, bytes)?;
    Ok(Raster::new(pixels).stating(density::stated(format, bytes, exif))?.turned(turn))
}

/// For an image inside another file, which says how it is turned.
pub(super) fn decode_as_stored(format: ImageFormat, bytes: &[u8]) -> Result<DynamicImage, Error> {
    if ImageFormat::of_content(bytes) != Some(format) {
        return Err(Error::damaged(format.name(), "its signature is missing"));
    }
    check_filled(format, bytes)?;
    Ok(read(format, bytes)?.0)
}

/// Refuses the files whose missing pixels a decoder would make up.
fn check_filled(format: ImageFormat, bytes: &[u8]) -> Result<(), Error> {
    /// A BMP's run of two bytes has up to 255 pixels.
    const LONGEST_RUNS: u32 = 128;
    match format {
        ImageFormat::Jpeg if !jpeg::is_rare_kind(bytes) => jpeg_blocks::check_filled(bytes),
        ImageFormat::Bmp => {
            let mut reader = ImageReader::with_format(Cursor::new(bytes), image::ImageFormat::Bmp);
            reader.no_limits();
            let Ok((width, height)) = reader.into_dimensions() else { return Ok(()) };
            check_size(width, height)?;
            check_held("BMP", u128::from(width) * u128::from(height), bytes.len(), LONGEST_RUNS)
        }
        _ => Ok(()),
    }
}

/// The pixels, the turn that sets them upright, and the EXIF block.
fn read(
    format: ImageFormat,
    bytes: &[u8],
) -> Result<(DynamicImage, Orientation, Option<Vec<u8>>), Error> {
    if format == ImageFormat::Jpeg
        && let Some(pixels) = jpeg::decode_lossless(bytes)?
    {
        return Ok((pixels, Orientation::NoTransforms, None));
    }
    let explained = |error| match error {
        ImageError::Unsupported(_) => unread(format),
        other => Error::damaged(format.name(), other),
    };
    if format == ImageFormat::Jpeg && jpeg::is_rare_kind(bytes) {
        return Err(unread(format));
    }
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(MAX_PIXELS * 16);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(explained)?;
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    check_memory(decoder.total_bytes())?;
    if format == ImageFormat::Jpeg {
        jpeg::check_complete(bytes)?;
    }
    let exif = decoder.exif_metadata().ok().flatten();
    let turn = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    Ok((DynamicImage::from_decoder(decoder).map_err(explained)?, turn, exif))
}

fn unread(format: ImageFormat) -> Error {
    let name = format.name();
    Error::invalid(format!(
        "this rare kind of {name} is not read: open it in an image editor, and save it as PNG"
    ))
}
