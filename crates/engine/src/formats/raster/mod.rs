//! Single images, recognised by their content.

mod density;
mod jpeg2000;
mod pixels;
mod tiff_grey;
mod write;
mod wsq;

use std::io::{BufRead, Cursor, Seek};
use std::path::Path;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageReader};
pub use pixels::MAX_PIXELS;
use pixels::check_memory;
pub(super) use pixels::{Raster, check_size};
pub use write::{encode_image, write_image};

use super::{Error, disk};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ImageFormat {
    Png,
    Jpeg,
    Tiff,
    Bmp,
    Wsq,
    /// Read only.
    Jpeg2000,
}

impl ImageFormat {
    pub fn of_content(bytes: &[u8]) -> Option<Self> {
        Some(match bytes {
            [0x89, b'P', b'N', b'G', ..] => Self::Png,
            [0xFF, 0xD8, 0xFF, ..] => Self::Jpeg,
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Self::Tiff,
            [b'B', b'M', _, _, _, _, 0, 0, ..] => Self::Bmp,
            [0xFF, 0xA0, 0xFF, ..] => Self::Wsq,
            [0, 0, 0, 12, b'j', b'P', ..] | [0xFF, 0x4F, 0xFF, 0x51, ..] => Self::Jpeg2000,
            _ => return None,
        })
    }

    pub fn of_extension(path: &Path) -> Option<Self> {
        Some(match disk::extension(path).as_str() {
            "png" => Self::Png,
            "jpg" | "jpeg" => Self::Jpeg,
            "tif" | "tiff" => Self::Tiff,
            "bmp" => Self::Bmp,
            "wsq" => Self::Wsq,
            "jp2" | "j2k" | "j2c" => Self::Jpeg2000,
            _ => return None,
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Png => "PNG",
            Self::Jpeg => "JPEG",
            Self::Tiff => "TIFF",
            Self::Bmp => "BMP",
            Self::Wsq => "WSQ",
            Self::Jpeg2000 => "JPEG 2000",
        }
    }
}

pub(super) fn decode(bytes: &[u8]) -> Result<Raster, Error> {
    match ImageFormat::of_content(bytes).ok_or(Error::Unrecognised)? {
        ImageFormat::Wsq => wsq::decode(bytes),
        ImageFormat::Jpeg2000 => jpeg2000::decode(bytes),
        ImageFormat::Tiff => decode_tiff(bytes),
        format => decode_common(format, bytes),
    }
}

/// Refuses an oversized image. Any other fault is left for [`decode`] to name.
pub(super) fn check_header(file: impl BufRead + Seek) -> Result<(), Error> {
    let mut reader = ImageReader::new(file).with_guessed_format()?;
    reader.no_limits();
    reader.into_dimensions().map_or(Ok(()), |(width, height)| check_size(width, height))
}

fn decode_common(format: ImageFormat, bytes: &[u8]) -> Result<Raster, Error> {
    let damaged = |error| match error {
        ImageError::Unsupported(what) => Error::invalid(format!("{what}: save it as PNG")),
        other => Error::damaged(format.name(), other),
    };
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(MAX_PIXELS * 16);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    check_memory(decoder.total_bytes())?;
    // The JPEG decoder would fill the missing part with grey, which is not evidence.
    if format == ImageFormat::Jpeg && !jpeg_is_complete(bytes) {
        return Err(Error::damaged("JPEG", "the file ends before the image does"));
    }
    let ppi = density::stated_ppi(format, bytes, decoder.exif_metadata().ok().flatten())?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut pixels = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    pixels.apply_orientation(orientation);
    Ok(Raster::new(pixels, ppi))
}

fn decode_tiff(bytes: &[u8]) -> Result<Raster, Error> {
    let mut raster = match tiff_grey::decode(bytes)? {
        Some(pixels) => Raster::new(pixels, density::stated_ppi(ImageFormat::Tiff, bytes, None)?),
        None => decode_common(ImageFormat::Tiff, bytes)?,
    };
    if tiff::decoder::Decoder::new(Cursor::new(bytes)).is_ok_and(|tiff| tiff.more_images()) {
        raster.warnings.push("only the first page of this TIFF is read".to_owned());
    }
    Ok(raster)
}

/// Whether an end marker follows the start of the main image, as opposed to a thumbnail's.
fn jpeg_is_complete(bytes: &[u8]) -> bool {
    let mut rest = &bytes[2..];
    loop {
        let skip = match *rest {
            [0xFF, 0xDA, ..] => return rest.windows(2).rev().any(|pair| pair == [0xFF, 0xD9]),
            [0xFF, 0xC0..=0xFE, high, low, ..] => 2 + usize::from(u16::from_be_bytes([high, low])),
            [_, ..] => 1,
            [] => return false,
        };
        rest = rest.get(skip..).unwrap_or_default();
    }
}
