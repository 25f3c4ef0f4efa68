//! Scales that are stated oddly, twice, or wrongly; and prints that only look odd.

use std::sync::{Arc, LazyLock};

use engine::formats::ImageFormat::{Jpeg, Png};
use engine::formats::TemplateFormat;
use engine::gallery::{Gallery, Submission};
use engine::pattern::Screening;
use engine::print::Print;
use engine::progress::Progress;
use engine::synth::Impression;
use image::{ImageEncoder, imageops};

use super::specimens::{Field, PHOTOSHOP_500, Page, tiff};
use super::*;
use crate::support::finger;

static ROLLED: LazyLock<Impression> = LazyLock::new(|| finger(1).rolled(0));

/// The scale in force, and all that is said about it.
fn scale(file: &[u8], given: Option<f32>) -> (Option<f32>, String) {
    let item = formats::decode("file", file, given).unwrap().remove(0);
    (item.ppi(), item.warnings.join("\n"))
}

fn jpeg(jfif: u16, exif: u16) -> Vec<u8> {
    let block = tiff(&[Page::new((1, 1), vec![0]).at(exif.into(), exif.into())], false);
    let mut file = Vec::new();
    let mut encoder = image::codecs::jpeg::JpegEncoder::new(&mut file);
    encoder.set_pixel_density(image::codecs::jpeg::PixelDensity::dpi(jfif));
    encoder.set_exif_metadata(block).unwrap();
    ROLLED.print.pixels.write_with_encoder(encoder).unwrap();
    file
}

#[test]
fn oblong_pixels_are_resampled_and_oblong_placeholders_ignored() {
    let squat = Page::of(&stripes(60, 40).into_luma8());
    for (page, size) in [
        (squat.clone().at(1000, 500), (60.0, 80.0)),
        (squat.clone().at(1000, 500).with(274, &[6]), (80.0, 60.0)),
    ] {
        let item = items(&tiff(&[page], false)).remove(0);
        assert_eq!((item.size(), item.ppi()), (Some(size.into()), Some(1000.0)));
        assert!(item.warnings[0].contains("resampled"));
    }
    for (across, down) in [(300, 72), (180, 300)] {
        let file = tiff(&[squat.clone().at(across, down)], false);
        assert_eq!((scale(&file, None).0, scale(&file, Some(500.0)).0), (None, Some(500.0)));
        assert_eq!(items(&file)[0].size(), Some(Point::new(60.0, 40.0)));
    }
}

#[test]
fn imagej_and_photoshop_state_the_scale_in_their_own_ways() {
    for (text, n, d) in [
        ("ImageJ=1.54\nunit=mm\n", 19_685_039, 1_000_000),
        ("ImageJ=1.54\nunit=\\u00B5m\n", 19_685, 1_000_000),
    ] {
        let page =
            Page::of(&stripes(8, 8).into_luma8()).with(296, &[1]).field(270, Field::Text(text));
        let page = page.field(282, Field::Ratio(n, d)).field(283, Field::Ratio(n, d));
        assert_eq!(scale(&tiff(&[page], false), None), (Some(500.0), String::new()), "{text}");
    }
    let plain = encoded(Jpeg, &stripes(8, 8), None);
    let file = [b"\xFF\xD8\xFF\xED\0\x2CPhotoshop 3.0\0", PHOTOSHOP_500, &plain[2..]].concat();
    assert_eq!(scale(&file, None), (Some(500.0), String::new()));
}

#[test]
fn the_ridges_settle_a_conflict_and_the_conflict_is_named() {
    for file in [jpeg(1000, 500), jpeg(500, 1000)] {
        let (ppi, said) = scale(&file, None);
        assert!(ppi == Some(500.0) && said.contains("conflict") && said.contains("1000"), "{said}");
        assert_eq!(scale(&file, Some(1000.0)), (Some(1000.0), String::new()));
    }
    let per_centimetre = Page::of(&ROLLED.print.pixels.to_luma8()).with(296, &[3]);
    assert_eq!(scale(&tiff(&[per_centimetre], false), None).0, Some(500.0));
    let (ppi, said) = scale(&jpeg(500, 500), Some(1000.0));
    assert!(ppi == Some(500.0) && said.contains("--ppi 1000 is not used"), "{said}");
    assert!(scale(b"# ppi 500\n1 2 3\n", Some(1000.0)).1.contains("--ppi 1000 is not used"));
}

#[test]
fn a_screens_figure_counts_only_if_the_ridges_bear_it_out() {
    let pixels = &ROLLED.print.pixels;
    for stated in [150.0, 192.0, 200.0, 314.0] {
        let file = encoded(Png, pixels, Some(stated));
        let (ppi, said) = scale(&file, None);
        assert!(ppi.is_none() && said.contains(&format!("{stated} ppi")), "{stated}: {said}");
        assert_eq!(scale(&file, Some(500.0)).0, Some(500.0));
    }
    let half = pixels.resize(pixels.width() / 2, pixels.height() / 2, imageops::CatmullRom);
    assert_eq!(scale(&encoded(Png, &half, Some(250.0)), None), (Some(250.0), String::new()));
}

#[test]
fn a_template_that_says_500_per_centimetre_is_judged_by_its_minutiae() {
    let markup = Markup { minutiae: ROLLED.truth.minutiae.clone(), ..Markup::default() };
    let written = |markup, ppi| {
        let item = Item { markup: Markup { ppi: Some(ppi), ..markup }, ..Item::default() };
        formats::encode_template(TemplateFormat::Iso19794, &[item]).unwrap()
    };
    let mislabelled = written(markup.clone(), 1270.0);
    let honest = written(markup.map(|at| at * 2.54), 1270.0);
    for file in [mislabelled, honest] {
        let item = items(&file).remove(0);
        assert_same_minutiae(&item.markup.minutiae, &markup.minutiae);
        assert!(item.warnings[0].contains("per centimetre"));
    }
}

#[test]
fn an_enrolled_print_keeps_the_scale_that_it_was_enrolled_at() {
    let scratch = crate::support::Scratch::new();
    let gallery = Gallery::open_or_create(scratch.path("g.db")).unwrap();
    let submission = Submission {
        ppi: Some(500.0),
        ..Submission::bytes("p", encoded(Png, &ROLLED.print.pixels, Some(200.0)))
    };
    let done = gallery.enroll(&[submission], &Progress::default()).unwrap();
    assert_eq!(gallery.source(done.enrolled[0].id).unwrap().item.ppi(), Some(500.0));
}

#[test]
fn a_print_in_a_cards_box_or_in_the_low_bits_is_a_fingerprint() {
    let grey = ROLLED.print.pixels.to_luma8();
    let (width, height) = (grey.width() + 260, grey.height() + 240);
    let mut card = GrayImage::from_fn(width, height, |x, y| {
        let edge = x.min(y).min(width - 1 - x).min(height - 1 - y);
        let caption = y > height - 60
            && y < height - 30
            && (30..300).contains(&x)
            && (x % 17 < 4 || y % 13 < 3);
        [if (4..11).contains(&edge) || caption { 0 } else { 235 }].into()
    });
    imageops::replace(&mut card, &grey, 130, 110);
    let low = |shift: u32| {
        let level = |x, y| image::Luma([u16::from(grey[(x, y)][0]) << shift]);
        DynamicImage::from(image::ImageBuffer::from_fn(grey.width(), grey.height(), level))
    };
    for pixels in [card.into(), low(4), low(0)] {
        let print = Print { pixels: Arc::new(pixels), ..ROLLED.print.clone() };
        let screening = Screening::of(&print, &Markup::default()).unwrap();
        assert!(screening.fingerprint > 0.5, "{screening:?}");
    }
}
