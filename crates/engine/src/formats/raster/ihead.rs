//! IHead, the format of NIST's early fingerprint databases: numbers as text, then the pixels.

use image::metadata::Orientation;

use super::ImageFormat;
use super::fax::{self, Group};
use super::pixels::Raster;
use super::samples::Layout;
use crate::formats::Error;
use crate::formats::bytes::Reader;
use crate::formats::resolution::{Density, INCH};

const FORMAT: &str = "IHead image";

const UNCOMPRESSED: u32 = 0;
const GROUP_4: u32 = 2;

pub(super) fn decode(bytes: &[u8]) -> Result<Raster, Error> {
    let mut file = Reader::new(FORMAT, bytes);
    let header = &file.take(8 + 288)?[8..];
    let number = |at: usize| {
        let text = str::from_utf8(header[at..][..8].split(|&byte| byte == 0).next()?).ok()?;
        text.trim().parse::<u32>().ok()
    };
    let (Some(width), Some(height), Some(depth)) = (number(106), number(114), number(122)) else {
        return Err(Error::damaged(FORMAT, "its size is missing"));
    };
    let flag = |at: usize| header[at] == b'1';
    let (lowest_bit_first, lowest_byte_first) = (flag(170), flag(171));
    let (is_signed, by_columns) = (flag(188), flag(189));
    if is_signed || by_columns || depth == 1 && lowest_bit_first || depth == 16 && lowest_byte_first
    {
        return Err(unread("with its samples in this order"));
    }
    let pixels = match number(138).unwrap_or(UNCOMPRESSED) {
        UNCOMPRESSED => {
            let (channels, each) = if depth == 24 { (3, 8) } else { (1, depth.min(255) as u8) };
            let mut pixels =
                Layout::plain((width, height), channels, each).unpack(FORMAT, file.rest)?;
            let white = number(180);
            if white == Some(0) {
                pixels.invert();
            }
            pixels
        }
        GROUP_4 => fax::decode(FORMAT, file.rest, (width, height), Group::Group4, false)?.into(),
        _ if matches!(
            ImageFormat::of_content(file.rest),
            Some(ImageFormat::Jpeg | ImageFormat::Wsq)
        ) =>
        {
            super::decode(file.rest)?.pixels
        }
        _ => return Err(unread("in this compression")),
    };
    let (upward, leftward) = (flag(190), flag(191));
    let turn = match (leftward, upward) {
        (false, false) => Orientation::NoTransforms,
        (true, false) => Orientation::FlipHorizontal,
        (false, true) => Orientation::FlipVertical,
        (true, true) => Orientation::Rotate180,
    };
    let density = number(130).map(|ppi| Density::new(ppi, ppi, INCH));
    Ok(Raster::new(pixels).recorded_at(density)?.turned(turn))
}

fn unread(what: &str) -> Error {
    Error::invalid(format!("an IHead image {what} is not read: convert it with NIST's NBIS tools"))
}
