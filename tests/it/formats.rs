//! Files in and out.

mod cards;
mod convert;
mod damage;
mod images;
mod limits;
mod others;
mod outputs;
mod requests;
pub mod responses;
mod scales;
mod sheets;
mod specimens;
mod templates;
mod text;
pub mod transactions;
mod wsq;
mod xml;
pub mod xml_specimens;

use engine::formats;
use engine::formats::ansi_nist::Envelope;
use engine::formats::{ImageFormat, Item};
use engine::geometry::{Point, Polygon};
use engine::print::{Markup, Minutia, MinutiaKind};
use image::{DynamicImage, GrayImage};

/// Curved stripes at about the spacing of ridges. The darkest levels are ANSI/NIST's separators.
fn stripes(width: u32, height: u32) -> DynamicImage {
    let level = |x: u32, y: u32| {
        let phase = (x as f32 + 20.0).hypot(y as f32 * 0.8 + 5.0) * 0.7;
        [(128.0 + 100.0 * phase.sin()) as u8].into()
    };
    GrayImage::from_fn(width, height, level).into()
}

fn encoded(format: ImageFormat, pixels: &DynamicImage, ppi: Option<f32>) -> Vec<u8> {
    formats::encode_image(format, pixels, ppi).unwrap()
}

fn items(bytes: &[u8]) -> Vec<Item> {
    formats::decode("file", bytes, None).unwrap()
}

#[track_caller]
fn refusal(bytes: &[u8]) -> String {
    formats::decode("file", bytes, None).map(|items| items.len()).unwrap_err().to_string()
}

/// Why the file, or a part of it, is not read.
#[track_caller]
fn fault(bytes: &[u8]) -> String {
    let found = formats::decode("file", bytes, None);
    found.map_or_else(|error| error.to_string(), |items| items[0].refused.join("\n"))
}

/// Markup with every kind of feature that travels, inside 120 x 100 pixels.
fn markup() -> Markup {
    let outline = |points: &[(f32, f32)]| Polygon(points.iter().map(|&at| at.into()).collect());
    let minutia = |(x, y, degrees, kind): (f32, f32, f32, _)| Minutia {
        at: Point::new(x, y),
        direction: degrees.into(),
        kind,
        confidence: 1.0,
    };
    let minutiae = [
        (30.0, 40.0, 10.0, MinutiaKind::Ending),
        (80.5, 25.0, 200.0, MinutiaKind::Bifurcation),
        (60.0, 75.2, 359.8, MinutiaKind::Unknown),
    ];
    Markup {
        roi: outline(&[(20.0, 10.0), (110.0, 15.0), (100.0, 90.0), (12.0, 85.0)]),
        holes: vec![outline(&[(40.0, 20.0), (50.0, 20.0), (45.0, 30.0)])],
        cores: vec![Point::new(55.0, 50.0)],
        deltas: vec![Point::new(85.0, 70.0)],
        minutiae: minutiae.map(minutia).to_vec(),
        ..Markup::default()
    }
}

fn marked(ppi: f32) -> Item {
    let png = encoded(ImageFormat::Png, &stripes(120, 100), Some(ppi));
    Item::new(formats::decode_print("mark", &png, None).unwrap(), markup())
}

fn envelope() -> Envelope {
    Envelope { case: "17/0042".into(), ..Envelope::at("2026-03-04T05:06:07Z".parse().unwrap()) }
}

#[track_caller]
fn assert_near(found: &[Point], expected: &[Point], pixels: f32) {
    let near = found.iter().zip(expected).all(|(a, b)| a.distance(*b) <= pixels);
    assert!(near && found.len() == expected.len(), "{found:?} is not {expected:?}");
}

/// To within the rounding of the coarsest format.
#[track_caller]
fn assert_same_minutiae(found: &[Minutia], expected: &[Minutia]) {
    let places = |minutiae: &[Minutia]| minutiae.iter().map(|m| m.at).collect::<Vec<_>>();
    assert_near(&places(found), &places(expected), 0.75);
    for (a, b) in found.iter().zip(expected) {
        assert!(a.direction.minus(b.direction).abs().to_degrees() < 1.01, "{a:?} is not {b:?}");
    }
}

fn find(bytes: &[u8], part: &[u8]) -> usize {
    bytes.windows(part.len()).position(|window| window == part).unwrap()
}

fn replaced(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let at = find(bytes, old);
    [&bytes[..at], new, &bytes[at + old.len()..]].concat()
}
