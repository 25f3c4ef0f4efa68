//! Coverage-guided fuzzing of the parsers that Ridgeline implements itself. Start it with `run`.
//!
//! Any input may be refused. One that is accepted must survive what the product does with it next.
#![no_main]

mod case;
mod images;
mod mutate;
mod pages;
#[allow(dead_code, reason = "the tests use more of it")]
#[path = "../../it/formats/specimens.rs"]
mod specimens;
mod table;
mod template;
mod transaction;
#[path = "../../it/fixtures/worked_case.rs"]
mod worked_case;
mod wsq;
mod xml;
#[path = "../../it/formats/xml_specimens.rs"]
mod xml_specimens;

use std::sync::LazyLock;

use engine::formats;
use engine::formats::Item;
use engine::formats::TemplateFormat;
use engine::formats::ansi_nist;
use engine::formats::ansi_nist::Envelope;
use engine::print::Print;
use engine::print::Scale;
use engine::print::ScaleSource;
use image::GrayImage;

struct Target {
    name: &'static str,
    /// Files from Ridgeline's own writers.
    seeds: fn() -> Vec<Vec<u8>>,
    check: fn(&[u8]),
}

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_TARGET").unwrap();
    let all = [wsq::TARGET, transaction::TARGET, template::TARGET, table::TARGET, case::TARGET];
    all.into_iter()
        .chain(images::TARGETS)
        .chain([pages::TARGET, xml::TARGET])
        .find(|target| target.name == name)
        .expect("no such target")
});

libfuzzer_sys::fuzz_target!(init: write_seeds(), |bytes: &[u8]| (TARGET.check)(bytes));

libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], length: usize, most: usize, seed: u32| {
    let is_text =
        !["wsq", "tiff", "image", "pages"].contains(&TARGET.name) && !bytes.starts_with(b"FMR");
    match mutate::text(&bytes[..length], seed).filter(|new| is_text && new.len() <= most) {
        Some(new) => {
            bytes[..new.len()].copy_from_slice(&new);
            new.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(bytes, length, most),
    }
});

fn write_seeds() {
    for (number, seed) in (TARGET.seeds)().into_iter().enumerate() {
        std::fs::write(format!("corpus/{}/seed-{number}", TARGET.name), seed).unwrap();
    }
}

/// No level is one of ANSI/NIST's separators.
fn stripes(name: &str, width: u32, height: u32) -> Print {
    let period = 8.0 + name.len() as f32;
    let level = |x, y| [(140.0 + 90.0 * ((x + y / 2) as f32 * 6.0 / period).sin()) as u8].into();
    let pixels = std::sync::Arc::new(GrayImage::from_fn(width, height, level).into());
    Print { name: name.into(), pixels, scale: Scale::new(500.0, ScaleSource::File) }
}

/// Picks one input in 256 for a slow step, whatever the input is like.
fn is_sampled(bytes: &[u8]) -> bool {
    casework::Digest::of(bytes).short().starts_with("00")
}

fn marked() -> Item {
    Item::new(stripes("mark", 32, 32), worked_case::markup())
}

fn envelope() -> Envelope {
    Envelope::at(Default::default())
}

/// Whatever is written from `item` must be read back with all its minutiae.
fn write_and_read_back(item: &Item) {
    let one = std::slice::from_ref(item);
    let formats = [TemplateFormat::Ansi378, TemplateFormat::Iso19794, TemplateFormat::Xyt];
    let templates = formats.map(|format| formats::encode_template(format, one));
    let markup = formats::encode_markup(&item.markup).map(String::into_bytes);
    // Writing a quality map takes time with the region's area, which would starve the search.
    let small = |size: engine::geometry::Point| size.x.max(size.y) < 500.0;
    let quick = item.efs.quality.is_none() || item.size().is_some_and(small);
    let transaction = quick.then(|| ansi_nist::collection(&envelope(), one));
    let transaction = transaction.map(|built| built.map(|built| built.to_bytes()));
    for bytes in templates.into_iter().chain([markup]).chain(transaction).flatten() {
        let back = formats::decode("again", &bytes, Some(500.0)).unwrap();
        assert_eq!(back[0].markup.minutiae.len(), item.markup.minutiae.len());
    }
}
