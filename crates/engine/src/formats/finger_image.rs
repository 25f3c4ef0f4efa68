//! Finger image records: ISO/IEC 19794-4 of 2005 and 2011, and ANSI INCITS 381.

use super::bytes::Reader;
use super::error::contained;
use super::item::{Gathered, sole_position};
use super::raster::{self, Raster, samples};
use super::resolution::Density;
use super::{Error, Item};

pub(super) const SIGNATURE: &[u8] = b"FIR\0";
const FORMAT: &str = "finger image record";

const UNCOMPRESSED: u8 = 0;
const BIT_PACKED: u8 = 1;

/// How the images are stored. The 2011 edition states it for each.
#[derive(Clone, Copy)]
struct Coding {
    density: Option<Density>,
    depth: u8,
    compression: u8,
}

impl Coding {
    fn read(header: &mut Reader) -> Result<Self, Error> {
        let unit = header.u8()?;
        let _scanner_resolution = header.take(4)?;
        let density = Density::coded(header.u16()?, header.u16()?, unit.into());
        Ok(Self { density, depth: header.u8()?, compression: header.u8()? })
    }
}

pub(super) fn decode(bytes: &[u8], given_ppi: Option<f32>) -> Result<Gathered, Error> {
    let mut file = Reader::new(FORMAT, bytes);
    let (length, common, certified) = match &file.take(8)?[4..] {
        b"010\0" => {
            let length = file.take(2).and_then(|_| file.u32())?;
            // INCITS has four more bytes, which put its depth where ISO's first length begins.
            let incits = matches!(bytes.get(32..36), Some([1..=16, 0..=5, 0, 0]));
            let _device_level_and_count = file.take(if incits { 9 } else { 5 })?;
            let coding = Coding::read(&mut file)?;
            file.take(2)?;
            (length, Some(coding), false)
        }
        b"020\0" => (file.u32()?, None, file.take(4)?[2] != 0),
        _ => return Err(Error::invalid("only the 2005 and 2011 editions of ISO 19794-4 are read")),
    };
    let mut views = Gathered::default();
    for number in 1.. {
        if bytes.len() - file.rest.len() >= length as usize {
            break;
        }
        let view = file.u32().and_then(|length| file.take(length.saturating_sub(4) as usize));
        let is_last = view.is_err();
        let read = |view| read_view(Reader::new(FORMAT, view), common, certified, given_ppi);
        views.add(format_args!("view {number}"), contained(FORMAT, || read(view?)))?;
        if is_last {
            break;
        }
    }
    Ok(views)
}

fn read_view(
    mut view: Reader,
    common: Option<Coding>,
    certified: bool,
    given_ppi: Option<f32>,
) -> Result<Item, Error> {
    if common.is_none() {
        let _time_and_device = view.take(14)?;
        // Counted blocks of quality scores, and of certifications.
        for block in [5].into_iter().chain(certified.then_some(3)) {
            let count = view.u8()?;
            view.take(block * usize::from(count))?;
        }
    }
    let position = view.u8()?;
    view.take(if common.is_some() { 3 } else { 1 })?;
    let coding = common.map_or_else(|| Coding::read(&mut view), Ok)?;
    let impression = view.u8()?;
    let size = (view.u16()?.into(), view.u16()?.into());
    let data = match common {
        Some(_) => view.take(1).map(|_| view.rest)?,
        None => view.u32().and_then(|length| view.take(length as usize))?,
    };
    let raster = match coding.compression {
        UNCOMPRESSED | BIT_PACKED => {
            let stored = if coding.compression == BIT_PACKED {
                coding.depth
            } else {
                coding.depth.min(16).next_multiple_of(8)
            };
            let layout = samples::Layout {
                size,
                channels: 1,
                depth: coding.depth,
                stored,
                padded_rows: false,
            };
            Raster::new(layout.unpack(FORMAT, data)?)
        }
        _ => raster::decode(data)?,
    };
    let item = Item::of_image(raster.recorded_at(coding.density)?, given_ppi);
    Ok(Item { finger: sole_position(&[position]), latent: (4..=7).contains(&impression), ..item })
}
