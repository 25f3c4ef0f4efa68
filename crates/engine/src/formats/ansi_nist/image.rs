//! Friction-ridge image records: binary Types 4 and 7, tagged Types 13, 14 and 15.

use image::{DynamicImage, GrayImage, ImageBuffer, Luma, Rgb, RgbImage};
use sha2::{Digest, Sha256};

use super::damaged;
use super::record::{DATA, LogicalRecord, row};
use crate::formats::bytes::Reader;
use crate::formats::raster::{self, Raster};
use crate::formats::resolution::{Density, MILLIMETRE};
use crate::formats::{Error, ImageFormat, encode_image};

pub(super) const COMMENT: u16 = 20;
const HASH: u16 = 996;

/// No field says how a scale was found, so an estimate travels with this comment.
pub(super) const ESTIMATED: &str = "Scale estimated from the ridge spacing, not measured";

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
    ppi: Option<f32>,
}

/// The image in `record`, if it is of a friction-ridge type and has one. `header` is the Type-1.
pub(super) fn read(
    record: &LogicalRecord,
    header: &LogicalRecord,
) -> Result<Option<Impression>, Error> {
    match (record.kind(), record.binary(), record.field(DATA)) {
        (4, Some(bytes), _) => read_binary(bytes, header).map(Some),
        // Type-7 is user-defined: it holds a print only if it is laid out as a Type-4.
        (7, Some(bytes), _) => match read_binary(bytes, header) {
            Ok(impression) => Ok(Some(Impression { latent: true, ..impression })),
            Err(error @ Error::TooManyPixels { .. }) if holds_image_file(bytes) => Err(error),
            Err(_) => Ok(None),
        },
        (13..=15, _, Some(data)) if !data.is_empty() => read_tagged(record, data).map(Some),
        _ => Ok(None),
    }
}

fn holds_image_file(binary_record: &[u8]) -> bool {
    binary_record.get(18..).and_then(ImageFormat::of_content).is_some()
}

fn read_binary(bytes: &[u8], header: &LogicalRecord) -> Result<Impression, Error> {
    let mut record = Reader::new("ANSI/NIST data", bytes);
    let _length_and_idc = record.take(5)?;
    let latent = (4..=7).contains(&record.u8()?);
    let positions = record.take(6)?.iter().copied().filter(|&code| code != 255).collect();
    let ppi = if record.u8()? == 0 { Some(500.0) } else { ppi_of_header(header) };
    let size = (record.u16()?.into(), record.u16()?.into());
    let raw_depth = (record.u8()? == 0).then_some(8);
    Ok(Impression {
        raster: decode(record.rest, &Layout { size, raw_depth, ppi })?,
        positions,
        latent,
    })
}

/// The transmitted resolution, else the scanner's.
fn ppi_of_header(header: &LogicalRecord) -> Option<f32> {
    [12, 11].into_iter().find_map(|field| {
        let density: f64 = header.row(field).number(0).ok()?;
        Density::new(density, density, MILLIMETRE).ppi().ok()?
    })
}

fn read_tagged(record: &LogicalRecord, data: &[u8]) -> Result<Impression, Error> {
    let number = |field| record.row(field).optional::<u32>(0).map(Option::unwrap_or_default);
    let raw = record.row(11).text(0).eq_ignore_ascii_case("NONE");
    let layout = Layout {
        size: (number(6)?, number(7)?),
        raw_depth: raw.then(|| record.row(12).number(0)).transpose()?,
        ppi: Density::coded(number(9)?, number(10)?, number(8)?).map_or(Ok(None), Density::ppi)?,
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
        Some(depth) => Raster::new(unpack(data, layout.size, depth)?, None),
        None if ImageFormat::of_content(data).is_none() => {
            return Err(damaged("the image is not in a supported compression"));
        }
        None => raster::decode(data)?,
    };
    let (stated, actual) = (layout.size, (raster.pixels.width(), raster.pixels.height()));
    if stated != actual {
        raster
            .warnings
            .push(format!("the record states {stated:?} pixels, its image has {actual:?}"));
    }
    let agrees = |inner: &f32| layout.ppi.is_some_and(|ppi| (ppi / inner - 1.0).abs() < 0.01);
    if let Some(inner) = raster.ppi.filter(|inner| !agrees(inner)) {
        let outer = layout.ppi.map_or("no scale".to_owned(), |ppi| format!("{ppi} ppi"));
        raster
            .warnings
            .push(format!("the record states {outer}, though its image says {inner} ppi"));
    }
    Ok(Raster { ppi: layout.ppi, ..raster })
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

/// Puts `pixels` into a Type-13, 14 or 15 record without loss: raw if 8-bit grey, else as PNG.
pub(super) fn write(
    record: &mut LogicalRecord,
    pixels: &DynamicImage,
    ppi: Option<f32>,
    positions: &[u8],
) -> Result<(), Error> {
    let (compression, data) = match pixels {
        DynamicImage::ImageLuma8(grey) => ("NONE", grey.to_vec()),
        other => ("PNG", encode_image(ImageFormat::Png, other, ppi)?),
    };
    record.set_text(6, pixels.width());
    record.set_text(7, pixels.height());
    record.set_text(8, u8::from(ppi.is_some()));
    record.set_text(9, ppi.unwrap_or(1.0));
    record.set_text(10, ppi.unwrap_or(1.0));
    record.set_text(11, compression);
    record.set_text(12, pixels.color().bits_per_pixel());
    record.set_rows(13, positions.iter().take(6).map(|position| row![position]));
    record.set_text(HASH, hash(&data));
    record.set(DATA, &data);
    Ok(())
}
