//! A JPEG's segments, and the lossless process that fingerprint archives use.

use std::ops::Range;

use image::DynamicImage;

use super::pixels::{check_memory, check_size};
use super::samples::Layout;
use crate::formats::Error;

pub(super) const JFIF: u8 = 0xE0;
pub(super) const PHOTOSHOP: u8 = 0xED;
pub(super) const LOSSLESS_FRAME: u8 = 0xC3;
pub(super) const HUFFMAN: u8 = 0xC4;
const END: u8 = 0xD9;
pub(super) const SCAN: u8 = 0xDA;
pub(super) const RESTART_INTERVAL: u8 = 0xDD;

pub(super) fn damaged(detail: impl std::fmt::Display) -> Error {
    Error::damaged("JPEG", detail)
}

/// Each marker of the main image up to its end, with the place of its content.
pub(super) fn segments(bytes: &[u8]) -> impl Iterator<Item = (u8, Range<usize>)> {
    let mut at = 2;
    std::iter::from_fn(move || {
        loop {
            match *bytes.get(at..)? {
                [0xFF, END, ..] => {
                    at = usize::MAX;
                    return Some((END, 0..0));
                }
                [0xFF, marker @ (0xC0..=0xCF | SCAN..=0xFE), high, low, ..] => {
                    let content =
                        at + 4..at + 2 + usize::from(u16::from_be_bytes([high, low]).max(2));
                    at = content.end;
                    return (at <= bytes.len()).then_some((marker, content));
                }
                _ => at += 1,
            }
        }
    })
}

/// A decoder would fill the missing part with grey, which is not evidence.
pub(super) fn check_complete(bytes: &[u8]) -> Result<(), Error> {
    let scan = segments(bytes).find(|(marker, _)| *marker == SCAN);
    let ends =
        |scan: Range<usize>| bytes[scan.end..].windows(2).rev().any(|pair| pair == [0xFF, END]);
    match scan.is_some_and(|(_, scan)| ends(scan)) {
        true => Ok(()),
        false => Err(damaged("the file ends before the image does")),
    }
}

/// The pixels, if the file is a lossless JPEG.
pub(super) fn decode_lossless(bytes: &[u8]) -> Result<Option<DynamicImage>, Error> {
    let mut header = segments(bytes).take_while(|(marker, _)| *marker != SCAN);
    let Some((_, frame)) = header.find(|(marker, _)| *marker == LOSSLESS_FRAME) else {
        return Ok(None);
    };
    let [depth, y1, y0, x1, x0, channels @ (1 | 3), ref sampling @ ..] = bytes[frame] else {
        return Err(damaged("its frame is neither grey nor RGB"));
    };
    let size = (u16::from_be_bytes([x1, x0]).into(), u16::from_be_bytes([y1, y0]).into());
    check_size(size.0, size.1)?;
    check_complete(bytes)?;
    let count = u64::from(size.0) * u64::from(size.1) * u64::from(channels);
    // Every sample takes at least a bit, and the decoder would make up the missing ones.
    if count > 8 * bytes.len() as u64 {
        return Err(damaged("the file ends before the image does"));
    }
    check_memory(12 * count)?;
    let mut standard = bytes.to_vec();
    let mut is_plain = sampling.chunks(3).all(|channel| channel.get(1) == Some(&0x11));
    for (marker, content) in segments(bytes) {
        match (marker, &mut standard[content]) {
            // NBIS numbers its tables from 16, where the standard counts from 0.
            (HUFFMAN, [number, ..]) => *number &= 0x0F,
            (RESTART_INTERVAL, interval) => is_plain &= *interval == [0, 0],
            (SCAN, [.., point_transform]) => is_plain &= *point_transform == 0,
            _ => {}
        }
    }
    // The decoder would misread these.
    if !is_plain {
        return Err(Error::invalid(
            "a lossless JPEG with restarts, dropped bits or subsampling is not read: save it as PNG",
        ));
    }
    let mut data = jpeg_decoder::Decoder::new(&standard[..]).decode().map_err(damaged)?;
    let stored = if depth == 8 { 8 } else { 16 };
    if stored == 16 {
        data.as_chunks_mut()
            .0
            .iter_mut()
            .for_each(|word| *word = u16::from_ne_bytes(*word).to_be_bytes());
    }
    Layout { stored, ..Layout::plain(size, channels.into(), depth) }.unpack("JPEG", &data).map(Some)
}

/// Whether it has 12 bits a sample, arithmetic coding or several resolutions.
pub(super) fn is_rare_kind(bytes: &[u8]) -> bool {
    segments(bytes).take_while(|(marker, _)| *marker != SCAN).any(
        |(marker, content)| match marker {
            0xC0..=0xC2 => bytes[content].first() == Some(&12),
            _ => matches!(marker, 0xC5..=0xC7 | 0xC9..=0xCB | 0xCD..=0xCF),
        },
    )
}
