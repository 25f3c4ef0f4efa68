//! Photoshop documents, read as the flattened picture that they keep beside their layers.

use super::pixels::{Raster, check_memory};
use super::samples::{self, Layout};
use crate::formats::Error;
use crate::formats::bytes::Reader;
use crate::formats::resolution::{Density, INCH};

const FORMAT: &str = "Photoshop document";

const RESOLUTION: u16 = 1005;
const VERSION_INFO: u16 = 1057;

const BITMAP: u16 = 0;
const GREY: u16 = 1;
const INDEXED: u16 = 2;
const RGB: u16 = 3;
const CMYK: u16 = 4;
const DUOTONE: u16 = 8;
const LAB: u16 = 9;

/// TIFF's code for the run lengths that Photoshop uses.
const PACK_BITS: u16 = 32773;

fn unread(what: &str) -> Error {
    Error::invalid(format!(
        "a Photoshop document {what} is not read: save a flattened copy as TIFF"
    ))
}

pub(super) fn decode(bytes: &[u8]) -> Result<Raster, Error> {
    let mut file = Reader::new(FORMAT, bytes);
    let is_large = file.take(12)?[5] == 2;
    let (all_channels, height, width) = (usize::from(file.u16()?), file.u32()?, file.u32()?);
    let (depth, mode) = (file.u16()?.min(255) as u8, file.u16()?);
    // Further channels are saved selections, or transparency that is already laid on white.
    let channels = match mode {
        BITMAP | GREY | INDEXED | DUOTONE | LAB => 1,
        RGB => 3,
        CMYK => 4,
        _ => return Err(unread("in this colour mode")),
    };
    let layout = Layout::plain((width, height), channels, depth);
    let plane = Layout::plain((width, height), 1, depth).length()?;
    if all_channels < channels || channels > 1 && !matches!(depth, 8 | 16) {
        return Err(Error::damaged(FORMAT, "its channels do not fit its colour mode"));
    }
    let (palette, resources) = (section(&mut file)?, section(&mut file)?);
    file.take(if is_large { 4 } else { 0 })?;
    let _layers = section(&mut file)?;
    if resource(resources, VERSION_INFO).is_some_and(|info| info.get(4) == Some(&0)) {
        return Err(unread("that was saved without \"Maximize Compatibility\""));
    }
    check_memory(2 * (plane * channels) as u64)?;
    let planes = match file.u16()? {
        0 => file.take(plane * channels)?.to_vec(),
        1 => {
            let count_width = if is_large { 4 } else { 2 };
            let counts = file.take(all_channels * height as usize * count_width)?;
            let count = |bytes: &[u8]| bytes.iter().fold(0, |n, &byte| n << 8 | usize::from(byte));
            let rows = counts.chunks(count_width).take(channels * height as usize);
            let packed = file.take(rows.map(count).sum())?;
            tiff_reader::filters::decompress(PACK_BITS, packed, 0, None, plane * channels)
                .ok()
                .filter(|planes| planes.len() == plane * channels)
                .ok_or_else(|| Error::damaged(FORMAT, "its rows do not fill the image"))?
        }
        _ => return Err(unread("with ZIP compression")),
    };
    let step = usize::from(depth.div_ceil(8));
    let mut data = Vec::<u8>::with_capacity(planes.len());
    for at in (0..plane).step_by(step) {
        planes.chunks(plane).for_each(|plane| data.extend(plane[at..].iter().take(step)));
    }
    if matches!(mode, BITMAP | CMYK) {
        data.iter_mut().for_each(|byte| *byte = !*byte);
    }
    let pixels = if mode == INDEXED {
        let colour = |i| Some([*palette.get(i)?, *palette.get(i + 256)?, *palette.get(i + 512)?]);
        let colours: Vec<_> = (0..256).map_while(colour).collect();
        samples::from_palette(layout.size, &layout.values(FORMAT, &data)?, &colours)
            .ok_or_else(|| Error::damaged(FORMAT, "its palette is too short"))?
    } else {
        layout.unpack(FORMAT, &data)?
    };
    Raster::new(pixels).stating(density(resources))
}

fn section<'a>(file: &mut Reader<'a>) -> Result<&'a [u8], Error> {
    let length = file.u32()?;
    file.take(length as usize)
}

/// The resolution among Photoshop's `resources`, which it also writes into TIFFs and JPEGs. It is
/// per inch, whatever unit is displayed.
pub(super) fn density(resources: &[u8]) -> Option<Density> {
    let stated = resource(resources, RESOLUTION)?;
    let fixed = |at: usize| {
        Some(f64::from(u32::from_be_bytes(*stated.get(at..)?.first_chunk()?)) / 65536.0)
    };
    Some(Density::new(fixed(0)?, fixed(8)?, INCH))
}

fn resource(resources: &[u8], wanted: u16) -> Option<&[u8]> {
    let mut list = Reader::new(FORMAT, resources);
    loop {
        let (_signature, number, name) = (list.take(4).ok()?, list.u16().ok()?, list.u8().ok()?);
        // Names and contents are padded to an even length.
        list.take(usize::from(name) | 1).ok()?;
        let content = section(&mut list).ok()?;
        if number == wanted {
            return Some(content);
        }
        list.take(content.len() % 2).ok()?;
    }
}
