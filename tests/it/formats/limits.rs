//! Small files that ask for much, and files that must not be written.

use engine::formats::{CsvWriter, Table};

use super::transactions::{file, tagged};
use super::*;
use crate::support::Scratch;

#[test]
fn more_features_than_a_hand_has_are_refused() {
    let points = |count| "(1, 2),".repeat(count);
    for (text, words) in [
        (format!("Markup(ppi: 500, cores: [{}])", points(101)), "101 cores and deltas"),
        (format!("Markup(ppi: 500, roi: [{}])", points(100_001)), "100001 points"),
        (format!("# ppi 500\n{}", "1 2 3\n".repeat(5001)), "5001 minutiae"),
        ("Markup(minutiae: [(at: (1, 2), direction: 3, confidence: 80)])".into(), "from 0 to 1"),
    ] {
        assert!(refusal(text.as_bytes()).contains(words), "{words}");
    }
    let block = format!("300:99|99 331:{}", "1|2|3|E~".repeat(5001));
    assert!(refusal(&file(&[(9, tagged(9, 1, &block, None))])).contains("5001 minutiae"));
}

#[test]
fn a_short_transaction_cannot_fill_the_memory() {
    let record = (9, tagged(9, 1, "300:99|99 308:16000000F 309:20|RLE", None));
    assert!(refusal(&file(&vec![record.clone(); 999])).contains("50 million cells"));
    assert!(refusal(&file(&vec![record; 1000])).contains("over 999 records"));
}

#[test]
fn a_wsq_cannot_ask_for_more_work_than_its_image_needs() {
    let wsq = encoded(ImageFormat::Wsq, &stripes(99, 90), None);
    let (body, end) = wsq.split_at(wsq.len() - 2);
    let tables = &body[find(body, b"\xFF\xA6")..find(body, b"\xFF\xA3")];
    assert!(refusal(&[body, &tables.repeat(64), end].concat()).contains("too many Huffman"));
    let blocks = &body[find(body, b"\xFF\xA6")..];
    assert!(refusal(&[body, &blocks.repeat(8), end].concat()).contains("a block runs past"));
}

#[test]
fn a_short_tiff_cannot_fill_the_memory() {
    let page = specimens::Page::new((65_000, 6), vec![0; 20]).with(277, &[10_000]);
    assert!(refusal(&specimens::tiff(&[page], false)).contains("more than the file can hold"));
}

#[test]
fn a_large_file_of_another_kind_is_refused_unread() {
    let scratch = Scratch::new();
    let video = std::fs::File::create(scratch.path("video.png")).unwrap();
    video.set_len(17 << 20).unwrap();
    let refusal = formats::read_file(&scratch.path("video.png")).unwrap_err();
    assert!(matches!(refusal.root(), formats::Error::Unrecognised));
}

#[test]
fn no_result_replaces_a_gallery() {
    let scratch = Scratch::new();
    let files = scratch.write_minutiae([1]);
    for gallery in ["a.db", "b.db"] {
        scratch.run_on(&["enroll", gallery], &files).exits(0);
    }
    let before = scratch.read("b.db");
    let export = ["gallery", "export", "a.db", "m1", "--out", "b.db"];
    scratch.run(&export).exits(1);
    scratch.run(&[&export[..], &["--overwrite"]].concat()).exits(1).says("gallery is");
    assert!(scratch.read("b.db") == before);
}

#[test]
fn a_title_becomes_a_name_that_windows_accepts() {
    assert_eq!(formats::portable_name("17/0042: \"Ζωή\"?.pdf"), "17-0042- -Ζωή--.pdf");
    for device in ["CON.pdf", "nul", "com1.ridgecase"] {
        assert!(!formats::portable_name(device).starts_with(&device[..3]));
    }
}

#[test]
fn a_missing_column_is_named_with_its_file() {
    let scratch = Scratch::new();
    let table = Table::read(&scratch.write("t.csv", "Kind,Note\na,b\n"), &[]).unwrap();
    table.require(&["kind"]).unwrap();
    let refusal = table.require(&["kind", "score"]).unwrap_err().to_string();
    assert!(refusal.ends_with("t.csv: the table has no column `score`"), "{refusal}");
}

#[test]
fn a_word_that_parses_as_a_number_is_still_kept_from_a_spreadsheet() {
    let written = CsvWriter::new(Vec::new(), ["-inf", "+NaN", "-1e3"]).unwrap().finish().unwrap();
    assert_eq!(written, b"'-inf,'+NaN,-1e3\n");
}

#[test]
fn a_few_bytes_cannot_pass_for_a_large_picture() {
    let grown = |bytes: &[u8], at: usize, size: &[u8]| {
        [&bytes[..at], size, &bytes[at + size.len()..]].concat()
    };
    let [jpeg, wsq, bmp] = [ImageFormat::Jpeg, ImageFormat::Wsq, ImageFormat::Bmp]
        .map(|format| encoded(format, &stripes(99, 90), None));
    let side = 19_000_u32;
    let (short, long) = (side.to_be_bytes()[2..].repeat(2), side.to_be_bytes().repeat(2));
    let jp2 = &images::RAMP_JP2[find(images::RAMP_JP2, b"\xFF\x4F\xFF\x51")..];
    for hollow in [
        grown(&jpeg, find(&jpeg, b"\xFF\xC0") + 5, &short),
        grown(&wsq, find(&wsq, b"\xFF\xA2\0\x11") + 6, &short),
        grown(&bmp, 18, &side.to_le_bytes().repeat(2)),
        grown(&grown(jp2, 8, &long), 24, &long),
    ] {
        let said = refusal(&hollow);
        assert!(said.contains("more than the file can hold") || said.contains("missing"), "{said}");
    }
}

#[test]
fn a_jpeg_with_a_gap_is_refused_and_still_opens_where_it_was_stored() {
    for pixels in [stripes(99, 90), stripes(99, 90).into_rgb8().into()] {
        let jpeg = encoded(ImageFormat::Jpeg, &pixels, Some(500.0));
        assert_eq!(items(&jpeg).len(), 1);
        let cut = [&jpeg[..jpeg.len() * 9 / 10], b"\xFF\xD9"].concat();
        let gap = [&jpeg[..jpeg.len() / 2], &jpeg[jpeg.len() * 3 / 4..]].concat();
        for damaged in [cut, gap] {
            assert!(refusal(&damaged).contains("damaged JPEG: a part of the image is missing"));
            assert!(formats::reopen("old", &damaged, 0, Some((99, 90)), None).is_ok());
        }
    }
}
