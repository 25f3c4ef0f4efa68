//! The two kinds of TIFF that `image` refuses: with a palette, and grey with alpha.

use std::borrow::Cow;
use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageBuffer, LumaA, Rgb};
use tiff::ColorType::{Gray, Multiband};
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

use super::pixels::{check_memory, check_size};
use crate::formats::Error;

/// The photometric interpretation "palette", as a directory entry in each byte order, and the
/// place of its value.
const PALETTE_ENTRIES: [(&[u8], usize); 2] =
    [(b"\x06\x01\x03\0\x01\0\0\0\x03\0", 8), (b"\x01\x06\0\x03\0\0\0\x01\0\x03", 9)];
const PALETTE: u16 = 3;
const BLACK_IS_ZERO: u8 = 1;

fn damaged(detail: impl std::fmt::Display) -> Error {
    Error::damaged("TIFF", detail)
}

/// The upright pixels, or `None` for a TIFF of any other kind.
pub(super) fn decode(bytes: &[u8]) -> Result<Option<DynamicImage>, Error> {
    let Ok(mut tiff) = Decoder::new(Cursor::new(bytes)) else { return Ok(None) };
    let mut number = |tag| tiff.get_tag_unsigned::<u16>(tag).ok();
    let has_palette = number(Tag::PhotometricInterpretation) == Some(PALETTE);
    let interleaved = number(Tag::PlanarConfiguration).is_none_or(|code| code == 1);
    let turn = number(Tag::Orientation).and_then(|code| Orientation::from_exif(code as u8));
    let has_alpha = interleaved
        && matches!(tiff.colortype(), Ok(Multiband { bit_depth: 8 | 16, num_samples: 2 }));
    if !has_palette && !has_alpha {
        return Ok(None);
    }
    let (width, height) = tiff.dimensions().map_err(damaged)?;
    check_size(width, height)?;
    check_memory(8 * u64::from(width) * u64::from(height))?;
    let bytes = if has_palette { Cow::Owned(relabelled(bytes)) } else { Cow::Borrowed(bytes) };
    let mut limits = Limits::default();
    limits.decoding_buffer_size += 4 * width as usize * height as usize;
    limits.intermediate_buffer_size += bytes.len();
    let mut tiff = Decoder::new(Cursor::new(&*bytes)).map_err(damaged)?.with_limits(limits);
    let pixels = match (tiff.colortype().map_err(damaged)?, tiff.read_image().map_err(damaged)?) {
        (Gray(depth @ (1 | 2 | 4 | 8)), DecodingResult::U8(indices)) => {
            let palette = tiff.get_tag_u16_vec(Tag::ColorMap).map_err(damaged)?;
            coloured((width, height), depth.into(), &indices, &palette)
        }
        (Multiband { .. }, DecodingResult::U8(samples)) if has_alpha => {
            ImageBuffer::<LumaA<u8>, _>::from_raw(width, height, samples).map(Into::into)
        }
        (Multiband { .. }, DecodingResult::U16(samples)) if has_alpha => {
            ImageBuffer::<LumaA<u16>, _>::from_raw(width, height, samples).map(Into::into)
        }
        _ => None,
    };
    let mut pixels = pixels.ok_or_else(|| damaged("its samples do not fit its header"))?;
    pixels.apply_orientation(turn.unwrap_or(Orientation::NoTransforms));
    Ok(Some(pixels))
}

/// `tiff` decodes a palette's indices only if the first directory calls them greys.
fn relabelled(bytes: &[u8]) -> Vec<u8> {
    let big_endian = bytes.starts_with(b"MM");
    let (entry, value) = PALETTE_ENTRIES[usize::from(big_endian)];
    let place = || {
        let read = if big_endian { u32::from_be_bytes } else { u32::from_le_bytes };
        let first = read(*bytes.get(4..)?.first_chunk()?) as usize + 2;
        let index = bytes.get(first..)?.chunks(12).position(|each| each.starts_with(entry))?;
        Some(first + 12 * index + value)
    };
    let mut copy = bytes.to_vec();
    if let Some(place) = place() {
        copy[place] = BLACK_IS_ZERO;
    }
    copy
}

/// `palette` holds all the reds, then the greens, then the blues. Rows of `indices` start on a byte.
fn coloured(
    (width, height): (u32, u32),
    depth: usize,
    indices: &[u8],
    palette: &[u16],
) -> Option<DynamicImage> {
    let (colours, stride) = (1 << depth, (width as usize * depth).div_ceil(8));
    let colour = |x: u32, y: u32| {
        let bit = x as usize * depth;
        let byte = usize::from(indices[y as usize * stride + bit / 8]);
        let index = (byte >> (8 - depth - bit % 8)) % colours;
        Rgb([0, 1, 2].map(|channel| palette[channel * colours + index].to_be_bytes()[0]))
    };
    let whole = palette.len() == 3 * colours && indices.len() == stride * height as usize;
    whole.then(|| ImageBuffer::from_fn(width, height, colour).into())
}
