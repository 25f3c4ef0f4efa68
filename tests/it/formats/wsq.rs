//! Our decoder against the one in `wsq-codec`, which reproduces NBIS.

use engine::formats;
use engine::formats::ImageFormat::Wsq;

use super::{encoded, find, replaced, stripes};

fn ours(file: &[u8]) -> Vec<u8> {
    formats::decode_print("file", file, None).unwrap().pixels.as_bytes().to_vec()
}

#[track_caller]
fn assert_agree(file: &[u8]) {
    let (ours, theirs) = (ours(file), wsq_codec::decode(file).unwrap().pixels);
    assert_eq!(ours.len(), theirs.len());
    assert!(ours.iter().zip(&theirs).all(|(a, b)| a.abs_diff(*b) <= 1));
    assert!(ours.iter().filter(|&&level| (1..255).contains(&level)).count() > ours.len() / 2);
}

#[test]
fn odd_and_even_sizes_agree_within_one_level() {
    for step in 0..16 {
        assert_agree(&encoded(Wsq, &stripes(160 + step * 3, 223 - step * 5 % 32), None));
    }
}

#[test]
fn filters_of_even_length_agree() {
    let taps = [0.79, 0.05, -0.13, 0.62, 0.13, 0.07, 0.01, -0.02_f32];
    let mut filters = vec![0xFF, 0xA4, 0, 52, 6, 10];
    for tap in taps {
        filters.extend([u8::from(tap < 0.0), 4]);
        filters.extend(((tap.abs() * 1e4) as u32).to_be_bytes());
    }
    for (width, height) in [(256, 256), (251, 237)] {
        let mut file = encoded(Wsq, &stripes(width, height), None);
        let at = find(&file, &[0xFF, 0xA4]);
        file.splice(at..at + 60, filters.clone());
        assert_agree(&file);
    }
}

#[test]
fn a_huffman_table_may_use_the_all_ones_code() {
    let plain = encoded(Wsq, &stripes(200, 200), None);
    let table = find(&plain, &[0xFF, 0xA6]);
    let longest = plain[table + 5..][..16].iter().rposition(|&count| count > 0).unwrap();
    let length = u16::from_be_bytes([plain[table + 2], plain[table + 3]]);
    let mut full = plain.clone();
    full[table + 5 + longest] += 1;
    full[table + 2..][..2].copy_from_slice(&(length + 1).to_be_bytes());
    full.insert(table + 2 + usize::from(length), 254);
    assert_eq!(ours(&full), ours(&plain));
}

#[test]
fn a_scale_of_minus_one_is_unknown() {
    let file = replaced(&encoded(Wsq, &stripes(96, 96), Some(500.0)), b"PPI 500", b"PPI  -1");
    assert_eq!(formats::decode_print("file", &file, None).unwrap().scale, None);
}
