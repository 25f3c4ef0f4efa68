use std::io::{Cursor, Write};

use engine::formats;
use engine::formats::Error;
use engine::formats::ImageFormat::*;
use engine::print::{Print, ScaleSource};
use image::{DynamicImage, ImageEncoder};
use tiff::encoder::colortype::Gray8;
use tiff::encoder::{Rational, TiffEncoder};
use tiff::tags::ResolutionUnit;

use super::{encoded, find, refusal, stripes};
use crate::support::Scratch;

/// Lossless, 32 x 24, with the level `7x + y`.
pub const RAMP_JP2: &[u8] = include_bytes!("ramp.jp2");

fn print(bytes: &[u8]) -> Print {
    formats::decode_print("file", bytes, None).unwrap()
}

fn ppi(bytes: &[u8]) -> Option<f32> {
    print(bytes).scale.map(|scale| scale.ppi)
}

fn jfif(unit: u8, across: u16, down: u16) -> Vec<u8> {
    let mut jpeg = encoded(Jpeg, &stripes(16, 16), None);
    jpeg[13..18]
        .copy_from_slice(&[&[unit][..], &across.to_be_bytes(), &down.to_be_bytes()].concat());
    jpeg
}

fn tiff(pages: usize, unit: ResolutionUnit, n: u32, d: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut tiff = TiffEncoder::new(Cursor::new(&mut bytes)).unwrap();
    for _ in 0..pages {
        let mut page = tiff.new_image::<Gray8>(2, 2).unwrap();
        page.resolution(unit, Rational { n, d });
        page.write_data(&[0; 4]).unwrap();
    }
    bytes
}

#[test]
fn every_written_format_comes_back_with_its_scale() {
    let original = stripes(130, 90);
    for (format, tolerance) in [(Png, 0), (Tiff, 0), (Bmp, 0), (Jpeg, 12), (Wsq, 60)] {
        for scale in [Some(500.0), Some(1000.0), Some(569.0), None] {
            let back = print(&encoded(format, &original, scale));
            assert_eq!(back.scale.map(|scale| scale.ppi), scale, "{format:?}");
            let grey = back.pixels.to_luma8();
            let worst = grey.iter().zip(original.as_bytes()).map(|(a, b)| a.abs_diff(*b)).max();
            assert!(worst.unwrap() <= tolerance, "{format:?} {worst:?}");
        }
    }
}

#[test]
fn depth_and_colour_are_kept() {
    let deep = image::ImageBuffer::from_fn(9, 7, |x, y| image::Rgb([x as u16 * 999, y as u16, 7]));
    let deep = DynamicImage::from(deep);
    for pixels in [deep.to_luma16().into(), deep.to_rgb8().into(), deep] {
        for format in [Png, Tiff] {
            assert_eq!(*print(&encoded(format, &pixels, None)).pixels, pixels);
        }
    }
}

#[test]
fn palette_and_alpha_give_the_plain_grey() {
    let grey = stripes(20, 10).into_luma8();
    let png = |colour, samples: Vec<u8>| {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, 20, 10);
        encoder.set_color(colour);
        if colour == png::ColorType::Indexed {
            encoder.set_palette((0..=255).rev().flat_map(|level| [level; 3]).collect::<Vec<u8>>());
        }
        encoder.write_header().unwrap().write_image_data(&samples).unwrap();
        bytes
    };
    let indexed = png(png::ColorType::Indexed, grey.iter().map(|level| 255 - level).collect());
    let opaque = png(png::ColorType::Rgba, grey.iter().flat_map(|&l| [l, l, l, 255]).collect());
    let ink = png(png::ColorType::GrayscaleAlpha, grey.iter().flat_map(|l| [0, 255 - l]).collect());
    for file in [indexed, opaque, ink] {
        assert_eq!(print(&file).pixels.to_luma8(), grey);
    }
}

#[test]
fn exif_turns_the_image_and_may_state_its_scale() {
    let entry = |tag: u16, kind: u16, value: u32| {
        [&tag.to_le_bytes()[..], &kind.to_le_bytes(), &[1, 0, 0, 0], &value.to_le_bytes()].concat()
    };
    let entries = [entry(0x112, 3, 6), entry(0x11A, 5, 50), entry(0x11B, 5, 50)].concat();
    let exif = [b"II*\0\x08\0\0\0\x03\0", &entries[..], &[0; 4], &[0xE8, 3, 0, 0, 1, 0, 0, 0]];
    let upright = stripes(24, 16);
    let (stored, mut png) = (upright.rotate270(), Vec::new());
    let mut encoder = image::codecs::png::PngEncoder::new(&mut png);
    encoder.set_exif_metadata(exif.concat()).unwrap();
    stored.write_with_encoder(encoder).unwrap();
    assert_eq!(*print(&png).pixels, upright);

    let mut jpeg = Vec::new();
    let mut encoder = image::codecs::jpeg::JpegEncoder::new(&mut jpeg);
    encoder.set_exif_metadata(exif.concat()).unwrap();
    stored.write_with_encoder(encoder).unwrap();
    assert_eq!((print(&jpeg).pixels.width(), ppi(&jpeg)), (24, Some(1000.0)));
}

#[test]
fn placeholders_mean_unknown_and_yield_to_the_given_scale() {
    for format in [Png, Tiff, Bmp, Jpeg, Wsq] {
        for placeholder in [1.0, 72.0, 96.0, 300.0, 350.0] {
            let file = encoded(format, &stripes(96, 96), Some(placeholder));
            assert_eq!(ppi(&file), None, "{format:?} {placeholder}");
            let given = formats::decode_print("file", &file, Some(600.0)).unwrap().scale.unwrap();
            assert_eq!((given.ppi, given.source), (600.0, ScaleSource::Given));
        }
    }
    assert_eq!(ppi(&jfif(0, 500, 500)), None);
    assert_eq!(ppi(&tiff(1, ResolutionUnit::None, 500, 1)), None);
    assert_eq!(ppi(&tiff(1, ResolutionUnit::Inch, 500, 0)), None);
    let own =
        formats::decode_print("file", &jfif(1, 500, 500), Some(600.0)).unwrap().scale.unwrap();
    assert_eq!((own.ppi, own.source), (500.0, ScaleSource::File));
}

#[test]
fn metric_densities_are_exactly_the_round_figure() {
    assert_eq!(ppi(&jfif(2, 197, 197)), Some(500.0));
    assert_eq!(ppi(&jfif(2, 394, 394)), Some(1000.0));
    assert_eq!(ppi(&jfif(2, 118, 118)), None);
    assert_eq!(ppi(&jfif(1, 501, 501)), Some(501.0));
    for (n, d) in [(197, 1), (1969, 10), (19685, 100), (50_000, 254)] {
        assert_eq!(ppi(&tiff(1, ResolutionUnit::Centimeter, n, d)), Some(500.0), "{n}/{d}");
    }
    for per_metre in [19_685_u32, 19_686, 19_700] {
        let mut bmp = encoded(Bmp, &stripes(4, 4), None);
        bmp[38..46].copy_from_slice([per_metre.to_le_bytes(); 2].as_flattened());
        assert_eq!(ppi(&bmp), Some(500.0), "{per_metre}");
    }
}

#[test]
fn jpeg_2000_is_read_with_its_capture_resolution() {
    let ramp = image::GrayImage::from_fn(32, 24, |x, y| [(7 * x + y) as u8].into());
    assert_eq!((&*print(RAMP_JP2).pixels, ppi(RAMP_JP2)), (&ramp.into(), None));

    let resolution = b"\0\0\0\x1Ares \0\0\0\x12resc\x99\xCA\0\x01\x99\xCA\0\x01\0\0";
    let (header, image) = (find(RAMP_JP2, b"jp2h"), find(RAMP_JP2, b"jp2c") - 4);
    let mut file = [&RAMP_JP2[..image], resolution, &RAMP_JP2[image..]].concat();
    file[header - 1] += resolution.len() as u8;
    assert_eq!(ppi(&file), Some(1000.0));
}

#[test]
fn a_declared_size_over_the_limit_is_refused_from_the_header() {
    let mut png = Vec::new();
    let mut writer = png::Encoder::new(&mut png, 30_000, 30_000).write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &[0x78, 1]).unwrap();
    drop(writer);
    let patched = |mut file: Vec<u8>, marker: &[u8], offset: usize, size: &[u8]| {
        let at = find(&file, marker) + offset;
        file[at..][..size.len()].copy_from_slice(size);
        file
    };
    let small = |format| encoded(format, &stripes(96, 96), None);
    let huge_tile = [0, 0, 0x75, 0x30, 0, 0, 0x75, 0x30, 0, 0, 0, 0, 0, 0, 0, 0].repeat(2);
    let files = [
        patched(small(Bmp), b"BM", 18, &[0x30, 0x75, 0, 0, 0x30, 0x75, 0, 0]),
        patched(small(Jpeg), &[0xFF, 0xC0], 5, &[0x75, 0x30, 0x75, 0x30]),
        patched(small(Wsq), &[0xFF, 0xA2], 6, &[0x75, 0x30, 0x75, 0x30]),
        patched(RAMP_JP2.to_vec(), &[0xFF, 0x51], 6, &huge_tile),
        png,
    ];
    for file in &files {
        assert!(refusal(file).contains("30000 x 30000 pixels is over"), "{}", refusal(file));
    }
    let scratch = Scratch::new();
    let mut sparse = std::fs::File::create(scratch.path("huge.bmp")).unwrap();
    sparse.write_all(&files[0]).and_then(|()| sparse.set_len(900_000_000)).unwrap();
    let error = formats::read_file(&scratch.path("huge.bmp")).map(drop).unwrap_err();
    assert!(matches!(error.root(), Error::TooManyPixels { .. }), "{error}");
}

#[test]
fn long_strips_and_single_pixels_load() {
    for (width, height) in [(17_000, 200), (1, 1)] {
        for format in [Png, Tiff, Bmp, Jpeg] {
            let pixels =
                print(&encoded(format, &DynamicImage::new_luma8(width, height), None)).pixels;
            assert_eq!((pixels.width(), pixels.height()), (width, height));
        }
    }
}

#[test]
fn a_folder_stands_for_its_images_whatever_they_are_called() {
    let scratch = Scratch::new();
    let png = encoded(Png, &stripes(8, 8), None);
    for name in ["b.PNG", "a.1.jpg", "c.dat", "._b.png", "deeper/d.png"] {
        scratch.write(&format!("set/{name}"), &png);
    }
    scratch.write("set/truth.csv", "BMI,latent,mate\n");
    scratch.write("set/a.1.markup.ron", "Markup(ppi: 1000)");
    let files = formats::expand(&scratch.path("set")).unwrap();
    let loaded: Vec<_> = files.iter().flat_map(|file| formats::load(file, None).unwrap()).collect();
    let found: Vec<_> = loaded.iter().map(|item| (item.name.as_str(), item.ppi())).collect();
    assert_eq!(found, [("a.1", Some(1000.0)), ("b", None), ("c", None)]);

    scratch.write("none/notes.txt", "");
    assert!(formats::expand(&scratch.path("none")).unwrap_err().to_string().contains("no images"));
}

#[test]
fn two_writers_leave_one_whole_file_and_no_litter() {
    let scratch = Scratch::new();
    let path = &scratch.write("out/file", [0; 50_000]);
    std::thread::scope(|scope| {
        for byte in 1..=2 {
            scope.spawn(move || {
                (0..10).for_each(|_| formats::write_atomic(path, &[byte; 50_000]).unwrap())
            });
        }
        for _ in 0..50 {
            let seen = std::fs::read(path).unwrap();
            assert!(seen == [seen[0]; 50_000]);
        }
    });
    assert_ne!(scratch.read("out/file")[0], 0);
    assert_eq!(std::fs::read_dir(scratch.path("out")).unwrap().count(), 1);
    let error = formats::write_atomic(&scratch.path("missing/file"), b"").unwrap_err();
    assert!(error.to_string().contains("missing"));
}

#[test]
fn a_tiff_with_a_palette_or_with_grey_and_alpha_is_the_plain_picture() {
    use tiff::tags::Tag;
    let plain = stripes(31, 20);
    let tiff = |samples: &[u8], tags: &[(Tag, &[u16])]| {
        let mut bytes = Vec::new();
        let mut file = tiff::encoder::TiffEncoder::new(std::io::Cursor::new(&mut bytes)).unwrap();
        let mut page = file.image_directory().unwrap();
        let start = page.write_data(samples).unwrap() as u16;
        let common: [(Tag, &[u16]); 5] = [
            (Tag::ImageWidth, &[31]),
            (Tag::ImageLength, &[20]),
            (Tag::StripOffsets, &[start]),
            (Tag::StripByteCounts, &[samples.len() as u16]),
            (Tag::XResolution, &[500]),
        ];
        common.iter().chain(tags).for_each(|&(tag, values)| page.write_tag(tag, values).unwrap());
        page.finish().unwrap();
        formats::decode_print("file", &bytes, None).unwrap()
    };
    let reversed: Vec<u8> = plain.as_bytes().iter().map(|level| !level).collect();
    let palette = (0..=255).rev().map(|level| level * 257).collect::<Vec<u16>>().repeat(3);
    let opaque: Vec<u8> = plain.as_bytes().iter().flat_map(|&level| [level, 255]).collect();
    let (kind, depth) = (Tag::PhotometricInterpretation, Tag::BitsPerSample);
    for print in [
        tiff(&reversed, &[(kind, &[3]), (depth, &[8]), (Tag::ColorMap, &palette)]),
        tiff(
            &opaque,
            &[
                (kind, &[1]),
                (depth, &[8, 8]),
                (Tag::SamplesPerPixel, &[2]),
                (Tag::ExtraSamples, &[2]),
            ],
        ),
    ] {
        assert_eq!(print.pixels.to_luma8().as_raw(), plain.as_bytes());
        assert_eq!(print.scale.unwrap().ppi, 500.0);
    }
}
