//! Seeded damage to every kind of file: an error or a usable result, never a panic.

use engine::formats;
use engine::formats::ImageFormat::*;
use engine::formats::TemplateFormat::*;
use engine::formats::ansi_nist::Transaction;
use engine::formats::{Table, ansi_nist, encode_template};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::*;

fn images() -> Vec<Vec<u8>> {
    let written = [Png, Jpeg, Tiff, Bmp, Wsq].map(|f| encoded(f, &stripes(99, 90), Some(500.0)));
    let grey = stripes(24, 18).into_luma8();
    let others = [
        images::RAMP_JP2.to_vec(),
        specimens::lossless_jpeg(&grey, 16),
        specimens::pgm(&grey),
        specimens::ihead((24, 18), 8, 0, &grey),
        specimens::finger_images(2011, (24, 18), 0, &grey),
        specimens::pdf(&[specimens::Sheet::of(&grey)]),
    ];
    [&written[..], &others].concat()
}

fn templates() -> Vec<Vec<u8>> {
    [Ansi378, Iso19794]
        .map(|f| encode_template(f, &[marked(500.0), marked(500.0)]).unwrap())
        .to_vec()
}

/// Runs `check` on copies of `file` with a few edits within its first `reach` bytes.
fn with_edits(file: &[u8], reach: usize, cases: u32, check: impl Fn(&[u8])) {
    let byte = prop_oneof![any::<u8>(), prop::sample::select(b"\0\xFF\x1D\x1E\x1F-0199,\"(\n")];
    let edits = prop::collection::vec((any::<Index>(), byte, 0..12), 1..4);
    let (rng_seed, failure_persistence) = (RngSeed::Fixed(4), None);
    let mut runner =
        TestRunner::new(Config { cases, rng_seed, failure_persistence, ..Config::default() });
    let outcome = runner.run(&edits, |edits| {
        let mut copy = file.to_vec();
        for (at, byte, kind) in edits {
            let at = at.index(copy.len().min(reach));
            match kind {
                0 => copy.insert(at, byte),
                1 => copy.truncate(at + 1),
                _ => copy[at] = byte,
            }
        }
        check(&copy);
        Ok(())
    });
    outcome.unwrap();
}

fn loads_soundly_or_is_refused(bytes: &[u8]) {
    let Ok(items) = formats::decode("file", bytes, Some(500.0)) else { return };
    assert!(!items.is_empty());
    for item in items.iter().filter(|item| item.has_markup()) {
        let text = formats::encode_markup(&item.markup).unwrap();
        assert!(!text.contains("NaN") && !text.contains("inf"), "{text}");
        let one = std::slice::from_ref(item);
        let written = [Ansi378, Xyt].map(|format| encode_template(format, one));
        let transaction = ansi_nist::collection(&envelope(), one).map(|built| built.to_bytes());
        for bytes in written.into_iter().chain([transaction]).flatten() {
            let back = formats::decode("again", &bytes, Some(500.0)).unwrap();
            assert_eq!(back[0].markup.minutiae.len(), item.markup.minutiae.len());
        }
    }
}

#[test]
fn a_truncated_file_is_never_taken_for_whole() {
    for file in [images(), templates(), vec![transactions::assorted()]].concat() {
        // The last bytes of some formats hold nothing of the print.
        for length in (0..file.len() - 24).step_by(1 + file.len() / 300) {
            assert!(
                !fault(&file[..length]).is_empty(),
                "{length} of {} bytes: {:?}",
                file.len(),
                &file[..4]
            );
        }
    }
}

#[test]
fn damaged_images() {
    for file in images() {
        let cases = if file.starts_with(&[0xFF, 0xA0]) { 3000 } else { 200 };
        with_edits(&file, 1000, cases, loads_soundly_or_is_refused);
    }
}

#[test]
fn damaged_transactions_are_refused_or_saved_as_they_are() {
    let mut files = transactions::older_blocks().to_vec();
    files.extend([transactions::assorted(), transactions::compared().to_bytes()]);
    for file in files {
        let reach = file.windows(5).position(|part| part == b".999:").unwrap();
        with_edits(&file, reach, 800, |bytes| {
            assert!(Transaction::parse(bytes).ok().is_none_or(|whole| whole.to_bytes() == bytes));
            loads_soundly_or_is_refused(bytes);
        });
    }
}

#[test]
fn damaged_xml_and_responses() {
    let list = responses::list("64:1|A~2|B 74:2~3 89:9~8", &[2, 3]);
    for file in [
        xml_specimens::marked_request().into_bytes(),
        xml_specimens::hit("7", 1, "A", &[]).into_bytes(),
        list,
    ] {
        with_edits(&file, 4000, 500, |bytes| {
            _ = ansi_nist::Response::read("file", bytes, None);
            loads_soundly_or_is_refused(bytes);
        });
    }
}

#[test]
fn damaged_templates_and_markup() {
    let mut files = templates();
    files.push(encode_template(Xyt, &[marked(500.0)]).unwrap());
    files.push(formats::encode_markup(&Markup { ppi: Some(500.0), ..markup() }).unwrap().into());
    for file in files {
        with_edits(&file, usize::MAX, 1500, loads_soundly_or_is_refused);
    }
}

#[test]
fn damaged_tables() {
    with_edits(
        "Title\r\na;b\r\n\"x;\"\"é\";0,5\r\n\r\n'=1;2\r\n".as_bytes(),
        usize::MAX,
        2000,
        |bytes| {
            for row in Table::parse(bytes, &[]).iter().flat_map(Table::rows) {
                assert!(row.number::<f32>("b").ok().is_none_or(f32::is_finite));
            }
        },
    );
}
