//! The WSQ decoder (FBI specification IAFIS-IC-0110, version 3.1).
//!
//! `wsq-codec` encodes for us, but its decoder refuses Huffman tables that use the all-ones code,
//! as NIST's certification files do.

mod entropy;
mod subbands;
mod wavelet;

use entropy::Coefficients;
use image::GrayImage;
use subbands::Quantiser;
use wavelet::FilterBank;

use super::huffman::{Code, marker};
use super::pixels::{MOST_COMPRESSION, Raster, check_held, check_memory, check_size};
use crate::formats::Error;
use crate::formats::bytes::Reader;
use crate::formats::resolution::{Density, INCH};

const END: u16 = 0xFFA1;
const FRAME: u16 = 0xFFA2;
const BLOCK: u16 = 0xFFA3;
const FILTERS: u16 = 0xFFA4;
const QUANTISER: u16 = 0xFFA5;
const HUFFMAN: u16 = 0xFFA6;
const RESTART_INTERVAL: u16 = 0xFFA7;
const COMMENT: u16 = 0xFFA8;
const FIRST_RESTART: u16 = 0xFFB0;
const LAST_RESTART: u16 = 0xFFB7;

/// The specification allows eight, each with a number. Every one read costs 128 kB of work.
const MAX_HUFFMAN_TABLES: usize = 64;

struct Frame {
    width: u16,
    height: u16,
    /// A grey level is `mean + gain * sample`.
    mean: f32,
    gain: f32,
}

fn damaged(detail: impl std::fmt::Display) -> Error {
    Error::damaged("WSQ", detail)
}

pub(super) fn decode(bytes: &[u8]) -> Result<Raster, Error> {
    let mut stream = Reader::new("WSQ", bytes);
    let (mut frame, mut filters, mut quantiser, mut ppi) = (None, None, None, None);
    let mut codes: [Option<Code>; 8] = Default::default();
    let mut coefficients = Coefficients::default();
    let (mut tables_read, mut table) = (0, None);
    stream.u16()?;
    loop {
        match marker(&mut stream)? {
            END => break,
            FRAME => frame = Some(read_frame(segment(&mut stream)?)?),
            FILTERS => filters = Some(FilterBank::read(&mut stream)?),
            QUANTISER => quantiser = Some(Quantiser::read(&mut stream)?),
            HUFFMAN => {
                let mut tables = segment(&mut stream)?;
                while !tables.rest.is_empty() {
                    tables_read += 1;
                    if tables_read > MAX_HUFFMAN_TABLES {
                        return Err(damaged("there are too many Huffman tables"));
                    }
                    let slot = codes.get_mut(usize::from(tables.u8()?));
                    *slot.ok_or_else(|| damaged("a Huffman table has no valid number"))? =
                        Some(Code::read(&mut tables)?);
                }
            }
            marker @ (BLOCK | FIRST_RESTART..=LAST_RESTART) => {
                // After a restart marker the block goes on, from the next whole byte.
                if marker == BLOCK {
                    table = Some(usize::from(segment(&mut stream)?.u8()?));
                }
                let code = table.and_then(|table| codes.get(table));
                let code = code.and_then(Option::as_ref);
                let code = code.ok_or_else(|| damaged("a block's Huffman table is missing"))?;
                let Frame { width, height, .. } = frame
                    .as_ref()
                    .ok_or_else(|| damaged("a block comes before the frame header"))?;
                let pixels = usize::from(*width) * usize::from(*height);
                coefficients.read_block(&mut stream, code, pixels)?;
            }
            COMMENT => ppi = ppi.or(stated_ppi(segment(&mut stream)?.rest)),
            RESTART_INTERVAL => _ = segment(&mut stream)?,
            other => return Err(damaged(format_args!("unexpected marker {other:04X}"))),
        }
    }
    let (Some(frame), Some(filters), Some(quantiser)) = (frame, filters, quantiser) else {
        return Err(damaged("the frame header or a table is missing"));
    };
    let area = u64::from(frame.width) * u64::from(frame.height);
    check_held("WSQ", area.into(), bytes.len(), MOST_COMPRESSION)?;
    check_memory(5 * area)?;
    let pixels = subbands::reconstruct(&frame, &filters, &quantiser, &coefficients)?;
    let image = GrayImage::from_raw(frame.width.into(), frame.height.into(), pixels);
    Raster::new(image.ok_or_else(|| damaged("the size is inconsistent"))?.into()).stating(ppi)
}

fn segment<'a>(stream: &mut Reader<'a>) -> Result<Reader<'a>, Error> {
    let length = stream.u16()?.saturating_sub(2);
    Ok(Reader::new("WSQ", stream.take(length.into())?))
}

/// A decimal exponent, then a 16-bit mantissa.
fn decimal(stream: &mut Reader) -> Result<f32, Error> {
    let exponent = stream.u8()?;
    Ok((f64::from(stream.u16()?) / 10f64.powi(exponent.into())) as f32)
}

fn read_frame(mut header: Reader) -> Result<Frame, Error> {
    let _black_and_white = header.take(2)?;
    let (height, width) = (header.u16()?, header.u16()?);
    check_size(width.into(), height.into())?;
    Ok(Frame { width, height, mean: decimal(&mut header)?, gain: decimal(&mut header)? })
}

fn stated_ppi(comment: &[u8]) -> Option<Density> {
    let text = String::from_utf8_lossy(comment.strip_prefix(b"NIST_COM")?);
    let stated = text.split(['\n', '\0']).find_map(|line| line.strip_prefix("PPI "))?;
    let ppi: f64 = stated.trim().parse().ok()?;
    Some(Density::new(ppi, ppi, INCH)).filter(|density| density.measured_axes().is_some())
}
