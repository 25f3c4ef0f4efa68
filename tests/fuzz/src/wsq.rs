use engine::formats;
use engine::formats::ImageFormat;

use crate::{Target, stripes};

pub const TARGET: Target = Target { name: "wsq", seeds, check };

const FRAME: u8 = 0xA2;
const QUANTISER: u8 = 0xA5;
const HUFFMAN: u8 = 0xA6;

/// Larger images are valid, and only slow.
const MOST_PIXELS: usize = 40_000;

fn markers(bytes: &[u8], code: u8) -> impl Iterator<Item = usize> {
    (0..bytes.len()).filter(move |&at| bytes[at..].starts_with(&[0xFF, code]))
}

fn seeds() -> Vec<Vec<u8>> {
    let encode = |(width, height)| {
        formats::encode_image(ImageFormat::Wsq, &stripes("", width, height).pixels, Some(500.0))
    };
    let mut seeds = [(96, 96), (99, 90), (83, 131)].map(|size| encode(size).unwrap()).to_vec();
    // With no subband coded, a file stays valid whatever its size becomes.
    let [quantiser, huffman] =
        [QUANTISER, HUFFMAN].map(|code| markers(&seeds[0], code).next().unwrap());
    let mut blank = [&seeds[0][..huffman], &[0xFF, 0xA1]].concat();
    blank[quantiser + 7..][..64 * 6].fill(0);
    seeds.push(blank);
    seeds
}

fn check(bytes: &[u8]) {
    let area = |at: usize| {
        let &[a, b, c, d] = bytes.get(at + 6..)?.first_chunk()?;
        Some(usize::from(u16::from_be_bytes([a, b])) * usize::from(u16::from_be_bytes([c, d])))
    };
    let areas: Vec<_> = markers(bytes, FRAME).filter_map(area).collect();
    let is_wsq = ImageFormat::of_content(bytes) == Some(ImageFormat::Wsq);
    if is_wsq
        && areas.iter().all(|&area| area <= MOST_PIXELS)
        && let Ok(print) = formats::decode_print("file", bytes, None)
    {
        assert!(areas.contains(&print.pixels.as_bytes().len()));
    }
}
