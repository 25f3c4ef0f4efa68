//! Huffman-coded blocks to quantised coefficients.

use super::damaged;
use crate::formats::Error;
use crate::formats::bytes::Reader;
use crate::formats::raster::huffman::{Code, unstuffed, window};

/// Most coefficients are zero, so only the others are kept. Memory then follows the file's real
/// length until the count has been checked against the declared size.
#[derive(Default)]
pub(super) struct Coefficients {
    /// Position and value, in order.
    pub nonzero: Vec<(usize, i32)>,
    pub count: usize,
}

impl Coefficients {
    /// Appends the block at the front of `stream`, up to the next marker. An image has no more
    /// coefficients than `pixels`.
    pub fn read_block(
        &mut self,
        stream: &mut Reader,
        code: &Code,
        pixels: usize,
    ) -> Result<(), Error> {
        let mut data = unstuffed(stream)?;
        let end = data.len() * 8;
        data.extend([0xFF; 8]);
        let mut at = 0;
        while at < end {
            let window = window(&data, at);
            let [symbol, length] = code.first_of(window);
            if length == 0 || at + usize::from(length) > end {
                // What is left must be the padding of the last byte, and any whole bytes of ones.
                let is_padding = data[at.div_ceil(8)..].iter().all(|&byte| byte == 0xFF);
                return if is_padding { Ok(()) } else { Err(damaged("an invalid Huffman code")) };
            }
            at += usize::from(length);
            let mut escape = |bits: usize| {
                at += bits;
                (window << length >> (64 - bits)) as i32
            };
            match symbol {
                1..=100 => self.count += usize::from(symbol),
                101 => self.push(escape(8)),
                102 => self.push(-escape(8)),
                103 => self.push(escape(16)),
                104 => self.push(-escape(16)),
                105 => self.count += escape(8) as usize,
                106 => self.count += escape(16) as usize,
                107..=254 => self.push(i32::from(symbol) - 180),
                0 | 255 => return Err(damaged("an invalid Huffman symbol")),
            }
            if at > end || self.count > pixels {
                return Err(damaged("a block runs past its own end or the image's"));
            }
        }
        Ok(())
    }

    fn push(&mut self, value: i32) {
        if value != 0 {
            self.nonzero.push((self.count, value));
        }
        self.count += 1;
    }
}
