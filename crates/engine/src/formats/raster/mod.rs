//! Images and scanned pages, recognised by their content.

mod common;
mod density;
mod fax;
mod huffman;
mod ihead;
mod jpeg;
mod jpeg2000;
mod jpeg_blocks;
mod pdf;
mod photoshop;
mod pixels;
pub(super) mod samples;
mod tiff;
mod write;
mod wsq;

use std::io::{BufRead, Seek};
use std::path::Path;

use image::ImageReader;
pub(super) use pdf::is_our_pdf;
pub use pixels::MAX_PIXELS;
pub(super) use pixels::{Raster, check_size};
pub(super) use write::encode_labelled_png;
pub use write::{encode_image, encode_image_for, write_image};

use super::error::contained;
use super::{Error, disk};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ImageFormat {
    Png,
    Jpeg,
    Tiff,
    Bmp,
    Wsq,
    /// This and the rest are only read.
    Jpeg2000,
    /// PBM, PGM and PPM.
    Pnm,
    Psd,
    Ihead,
    Pdf,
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
            [b'P', b'1'..=b'6', b'\n' | b'\r' | b' ' | b'\t', ..] => Self::Pnm,
            [b'8', b'B', b'P', b'S', 0, 1 | 2, ..] => Self::Psd,
            [b'2', b'8', b'8', 0, ..] => Self::Ihead,
            [b'%', b'P', b'D', b'F', b'-', ..] => Self::Pdf,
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
            Self::Pnm => "PNM",
            Self::Psd => "Photoshop document",
            Self::Ihead => "IHead image",
            Self::Pdf => "PDF",
        }
    }
}

/// Takes each page's picture, or why there is none. An error that it returns ends the file.
pub(super) type EachPage<'a> = &'a mut dyn FnMut(Result<Raster, Error>) -> Result<(), Error>;

pub(super) fn each_page(bytes: &[u8], take: EachPage) -> Result<(), Error> {
    let format = ImageFormat::of_content(bytes).ok_or(Error::Unrecognised)?;
    contained(format.name(), || match format {
        ImageFormat::Tiff => tiff::each_page(bytes, take),
        ImageFormat::Pdf => pdf::each_page(bytes, take),
        ImageFormat::Wsq => take(Ok(wsq::decode(bytes)?)),
        ImageFormat::Jpeg2000 => take(Ok(jpeg2000::decode(bytes)?)),
        ImageFormat::Psd => take(Ok(photoshop::decode(bytes)?)),
        ImageFormat::Ihead => take(Ok(ihead::decode(bytes)?)),
        format => take(Ok(common::decode(format, bytes)?)),
    })
}

/// The one image inside a record.
pub(super) fn decode(bytes: &[u8]) -> Result<Raster, Error> {
    if ImageFormat::of_content(bytes).is_none() {
        return Err(Error::invalid(
            "the image is damaged, or in a compression that is not read: ask for it as WSQ, PNG or JPEG 2000",
        ));
    }
    let mut only = None;
    each_page(bytes, &mut |page| match only.replace(page?) {
        None => Ok(()),
        Some(_) => Err(Error::invalid("the record's image has several pages")),
    })?;
    only.ok_or_else(|| Error::invalid("the record's image has no page"))
}

/// As release 0.1.0 read it: the picture that a TIFF lists first, even if it is only a preview, and
/// a JPEG or BMP with its missing part filled in.
pub(super) fn decode_as_once(bytes: &[u8]) -> Option<Raster> {
    use ImageFormat::{Bmp, Jpeg, Tiff};
    let format = ImageFormat::of_content(bytes).filter(|kind| matches!(kind, Tiff | Jpeg | Bmp))?;
    contained(format.name(), || common::decode_unchecked(format, bytes)).ok()
}

/// Refuses an oversized image. Any other fault is left for [`each_page`] to name.
pub(super) fn check_header(file: impl BufRead + Seek) -> Result<(), Error> {
    let mut reader = ImageReader::new(file).with_guessed_format()?;
    reader.no_limits();
    let size = contained("image", || Ok(reader.into_dimensions().ok())).ok().flatten();
    size.map_or(Ok(()), |(width, height)| check_size(width, height))
}
