//! CCITT Groups 3 and 4, in which scanners store black and white pages.

pub(super) use hayro_ccitt::EncodingMode as Group;
use hayro_ccitt::{DecodeSettings, Decoder};
use image::GrayImage;

use super::pixels::{check_memory, check_size};
use crate::formats::Error;

struct Rows {
    width: usize,
    greys: Vec<u8>,
}

impl Decoder for Rows {
    fn push_row(&mut self, changes: &[u32]) {
        let start = self.greys.len();
        let ends = changes.iter().map(|&at| self.width.min(at as usize)).chain([self.width]);
        for (end, grey) in ends.zip([u8::MAX, 0].into_iter().cycle()) {
            self.greys.resize(self.greys.len().max(start + end), grey);
        }
    }
}

/// `aligned` says that each row starts on a byte.
pub(super) fn decode(
    format: &'static str,
    data: &[u8],
    (width, height): (u32, u32),
    encoding: Group,
    aligned: bool,
) -> Result<GrayImage, Error> {
    check_size(width, height)?;
    check_memory(2 * u64::from(width) * u64::from(height))?;
    let settings = DecodeSettings {
        columns: width,
        rows: height,
        end_of_block: true,
        end_of_line: false,
        rows_are_byte_aligned: aligned,
        encoding,
        // Lenient decoding would pass off a damaged row as white paper.
        strict: true,
        cancel: None,
    };
    let mut rows = Rows { width: width as usize, greys: Vec::new() };
    // Only whole rows arrive, so what follows the last one does not matter.
    _ = hayro_ccitt::decode(data, &mut rows, &settings);
    rows.greys.truncate(width as usize * height as usize);
    GrayImage::from_raw(width, height, rows.greys)
        .ok_or_else(|| Error::damaged(format, "its fax coding breaks off before the image ends"))
}
