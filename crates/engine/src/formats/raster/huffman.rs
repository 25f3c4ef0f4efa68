//! The Huffman coding that JPEG and WSQ share.

use crate::formats::Error;
use crate::formats::bytes::Reader;

pub(super) const LONGEST_CODE: usize = 16;

/// For every 16 bits that can come next, the symbol they start with and the length of its code.
pub(super) struct Code(Vec<[u8; 2]>);

impl Code {
    pub fn read(table: &mut Reader) -> Result<Self, Error> {
        let mut entries = Vec::with_capacity(1 << LONGEST_CODE);
        for (length, &count) in (1..).zip(table.take(LONGEST_CODE)?) {
            for &symbol in table.take(count.into())? {
                let end = entries.len() + (1 << (LONGEST_CODE - length));
                if end > 1 << LONGEST_CODE {
                    return Err(table.damaged("a Huffman table has too many codes"));
                }
                entries.resize(end, [symbol, length as u8]);
            }
        }
        entries.resize(1 << LONGEST_CODE, [0, 0]);
        Ok(Self(entries))
    }

    /// The symbol at the top of `window` and the length of its code, which is 0 if there is none.
    #[inline]
    pub fn first_of(&self, window: u64) -> [u8; 2] {
        self.0[(window >> (64 - LONGEST_CODE)) as usize]
    }
}

/// At least 57 bits from the bit `at`. `data` must go on for eight bytes after its last code.
#[inline]
pub(super) fn window(data: &[u8], at: usize) -> u64 {
    let word = data.get(at / 8..).and_then(<[u8]>::first_chunk);
    word.map_or(0, |&bytes| u64::from_be_bytes(bytes)) << (at % 8)
}

/// The bytes before the next marker, without the zero that follows each 0xFF.
pub(super) fn unstuffed(stream: &mut Reader) -> Result<Vec<u8>, Error> {
    let mut data = Vec::new();
    loop {
        let plain = stream.rest.iter().position(|&byte| byte == 0xFF).unwrap_or(stream.rest.len());
        data.extend(stream.take(plain)?);
        if !stream.rest.starts_with(&[0xFF, 0]) {
            return Ok(data);
        }
        data.push(stream.take(2)?[0]);
    }
}

/// Any number of fill bytes may come before a marker.
pub(super) fn marker(stream: &mut Reader) -> Result<u16, Error> {
    while stream.rest.starts_with(&[0xFF, 0xFF]) {
        stream.take(1)?;
    }
    stream.u16()
}
