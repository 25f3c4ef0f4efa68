//! Friction-ridge image records: binary Types 4 and 7, tagged Types 13, 14 and 15.

use image::{DynamicImage, GrayImage, ImageBuffer, Luma, Rgb, RgbImage};
use jiff::civil::Date;
use sha2::{Digest, Sha256};

use super::record::{DATA, LogicalRecord, row};
use super::{UNKNOWN_DATE, damaged};
use crate::formats::bytes::Reader;
use crate::formats::raster::{self, Raster};
use crate::formats::resolution::{Density, INCH, MILLIMETRE};
use crate::formats::{Error, ImageFormat, Item, Origin, encode_image};

const SOURCE: u16 = 4;
const CAPTURED: u16 = 5;
const COMMENT: u16 = 20;
const HASH: u16 = 996;

/// The bytes of a Type-4 record before its image. A finger that is missing may have no more.
const BINARY_HEADER: usize = 18;

/// No field says how a scale was found or that an image was reshaped, so the comment does. All
/// three together fit its 126 characters.
const ESTIMATED: &str = "Scale estimated from the ridge spacing, not measured";
const CORRECTED: &str = "Geometry corrected for perspective or curvature";
const UNDATED: &str = "Capture date unknown";

pub(super) struct Impression {
    pub raster: Raster,
    /// Every position that it may be of.
    pub positions: Vec<u8>,
    pub latent: bool,
}

/// What a record says about its image data.
struct Layout {
    size: (u32, u32),
    /// Bits per pixel, if the data is not compressed.
    raw_depth: Option<u8>,
    density: Option<Density>,
}

/// The image in `record`, if it is of a friction-ridge type and has one. `header` is the Type-1.
pub(super) fn read(
    record: &LogicalRecord,
    header: &LogicalRecord,
) -> Result<Option<Impression>, Error> {
    match (record.kind(), record.binary(), record.field(DATA)) {
        (4, Some(bytes), _) if bytes.len() != BINARY_HEADER => read_binary(bytes, header).map(Some),
        // Type-7 is user-defined: it holds a print only if it is laid out as a Type-4.
        (7, Some(bytes), _) if !is_usual_type_7(bytes) => Ok(None),
        (7, Some(bytes), _) => match read_binary(bytes, header) {
            Ok(impression) => Ok(Some(Impression { latent: true, ..impression })),
            Err(error @ Error::TooManyPixels { .. }) if holds_image_file(bytes) => Err(error),
            Err(_) => Ok(None),
        },
        (13..=15, _, Some(data)) if !data.is_empty() => read_tagged(record, data).map(Some),
        _ => Ok(None),
    }
}

/// Galleries and cases know a print by its place among the file's items, so no further kind of
/// Type-7 may come between them.
fn is_usual_type_7(record: &[u8]) -> bool {
    use ImageFormat::{Bmp, Jpeg, Jpeg2000, Png, Tiff, Wsq};
    const LOSSLESS_JPEG: u8 = 3;
    let format = record.get(BINARY_HEADER..).and_then(ImageFormat::of_content);
    match record.get(BINARY_HEADER - 1) {
        Some(0) => true,
        Some(&LOSSLESS_JPEG) if format == Some(Jpeg) => false,
        _ => matches!(format, Some(Png | Jpeg | Tiff | Bmp | Wsq | Jpeg2000)),
    }
}

fn holds_image_file(binary_record: &[u8]) -> bool {
    binary_record.get(BINARY_HEADER..).and_then(ImageFormat::of_content).is_some()
}

fn read_binary(bytes: &[u8], header: &LogicalRecord) -> Result<Impression, Error> {
    let mut record = Reader::new("ANSI/NIST data", bytes);
    let _length_and_idc = record.take(5)?;
    let latent = (4..=7).contains(&record.u8()?);
    let positions = record.take(6)?.iter().copied().filter(|&code| code != 255).collect();
    let density = if record.u8()? == 0 {
        Some(Density::new(500, 500, INCH))
    } else {
        density_of_header(header)
    };
    let size = (record.u16()?.into(), record.u16()?.into());
    let raw_depth = (record.u8()? == 0).then_some(8);
    Ok(Impression {
        raster: decode(record.rest, &Layout { size, raw_depth, density })?,
        positions,
        latent,
    })
}

/// The transmitted resolution, else the scanner's.
fn density_of_header(header: &LogicalRecord) -> Option<Density> {
    [12, 11].into_iter().find_map(|field| {
        let density: f64 = header.row(field).number(0).ok()?;
        Some(Density::new(density, density, MILLIMETRE)).filter(|stated| stated.axes().is_some())
    })
}

fn read_tagged(record: &LogicalRecord, data: &[u8]) -> Result<Impression, Error> {
    let number = |field| record.row(field).optional::<u32>(0).map(Option::unwrap_or_default);
    let raw = record.row(11).text(0).eq_ignore_ascii_case("NONE");
    let layout = Layout {
        size: (number(6)?, number(7)?),
        raw_depth: raw.then(|| record.row(12).number(0)).transpose()?,
        density: Density::coded(number(9)?, number(10)?, number(8)?),
    };
    let mut raster = decode(data, &layout)?;
    let stated_hash = record.text(HASH);
    if stated_hash.is_some_and(|stated| !stated.trim().eq_ignore_ascii_case(&hash(data))) {
        raster.warnings.push("the image does not have the SHA-256 that its record states".into());
    }
    let positions = record.rows(13).iter().filter_map(|row| row.number::<u8>(0).ok()).collect();
    Ok(Impression { raster, positions, latent: record.kind() == 13 })
}

fn hash(data: &[u8]) -> String {
    hex::encode(Sha256::digest(data))
}

/// The record's scale prevails over one inside the image data.
fn decode(data: &[u8], layout: &Layout) -> Result<Raster, Error> {
    let mut raster = match layout.raw_depth {
        Some(depth) => Raster::new(unpack(data, layout.size, depth)?),
        None => raster::decode(data)?,
    };
    let (stated, actual) = (layout.size, (raster.pixels.width(), raster.pixels.height()));
    if stated != actual && !raster.stated.resampled {
        raster
            .warnings
            .push(format!("the record states {stated:?} pixels, its image has {actual:?}"));
    }
    raster.recorded_at(layout.density)
}

fn unpack(data: &[u8], (width, height): (u32, u32), depth: u8) -> Result<DynamicImage, Error> {
    raster::check_size(width, height)?;
    let misfit = || {
        let length = data.len();
        damaged(format_args!("{length} bytes are not {width} x {height} pixels of {depth} bits"))
    };
    if data.len() as u64 * 8 != u64::from(width) * u64::from(height) * u64::from(depth) {
        return Err(misfit());
    }
    let words =
        || data.as_chunks().0.iter().map(|&pair| u16::from_be_bytes(pair)).collect::<Vec<_>>();
    let pixels = match depth {
        8 => GrayImage::from_raw(width, height, data.to_vec()).map(Into::into),
        16 => ImageBuffer::<Luma<u16>, _>::from_raw(width, height, words()).map(Into::into),
        24 => RgbImage::from_raw(width, height, data.to_vec()).map(Into::into),
        48 => ImageBuffer::<Rgb<u16>, _>::from_raw(width, height, words()).map(Into::into),
        _ => return Err(Error::invalid(format!("{depth} bits per pixel are not supported"))),
    };
    pixels.ok_or_else(misfit)
}

/// Puts `pixels` into a Type-13, 14 or 15 record without loss: as PNG if it `is_packed` or
/// not 8-bit grey, and else raw.
pub(super) fn write(
    record: &mut LogicalRecord,
    pixels: &DynamicImage,
    ppi: Option<f32>,
    positions: &[u8],
    is_packed: bool,
) -> Result<(), Error> {
    let (compression, data) = match pixels {
        DynamicImage::ImageLuma8(grey) if !is_packed => ("NONE", grey.to_vec()),
        other => ("PNG", encode_image(ImageFormat::Png, other, ppi)?),
    };
    record.set_text(6, pixels.width());
    record.set_text(7, pixels.height());
    record.set_text(8, u8::from(ppi.is_some()));
    record.set_text(9, ppi.unwrap_or(1.0));
    record.set_text(10, ppi.unwrap_or(1.0));
    record.set_text(11, compression);
    record.set_text(12, pixels.color().bits_per_pixel());
    record.set_rows(13, positions.iter().map(|position| row![position]));
    record.set(DATA, &data);
    Ok(())
}

pub(super) fn write_hash(record: &mut LogicalRecord) {
    record.set_text(HASH, hash(record.field(DATA).unwrap_or_default()));
}

/// Writes the date of capture, and the comment on all that the receiver must know of the image.
pub(super) fn write_origin(record: &mut LogicalRecord, item: &Item) {
    let Origin { captured, is_corrected, .. } = item.origin;
    let date = captured.map_or(UNKNOWN_DATE.into(), |date| date.strftime("%Y%m%d").to_string());
    record.set_text(CAPTURED, date);
    let comments = [
        (item.markup.ppi_estimated, ESTIMATED),
        (is_corrected, CORRECTED),
        (captured.is_none(), UNDATED),
    ];
    let comments: Vec<_> = comments.iter().filter(|it| it.0).map(|it| it.1).collect();
    record.set_rows(COMMENT, (!comments.is_empty()).then(|| row![comments.join("; ")]));
}

/// The reverse of [`write_origin`], with the agency that captured the image.
pub(super) fn read_origin(record: &LogicalRecord, item: &mut Item) {
    let (comment, date) = (record.text(COMMENT).unwrap_or_default(), record.row(CAPTURED));
    let date = Some(date.text(0)).filter(|&date| date != UNKNOWN_DATE);
    item.origin = Origin {
        captured: date.and_then(|date| Date::strptime("%Y%m%d", date).ok()),
        agency: record.row(SOURCE).filled().next().map(str::to_owned),
        is_corrected: comment.contains(CORRECTED),
    };
    if comment.contains(ESTIMATED) {
        item.call_scale_an_estimate();
    }
    if item.origin.is_corrected {
        item.warnings.push("the sender corrected this image for perspective or curvature".into());
    }
}
