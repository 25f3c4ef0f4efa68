//! Images as Photoshop, scanners, cameras and archives write them.

use engine::formats::ImageFormat::{Bmp, Jpeg, Png, Wsq};
use engine::formats::ansi_nist;

use super::specimens::*;
use super::*;
use crate::support::Scratch;

fn grey() -> GrayImage {
    stripes(40, 30).into_luma8()
}

#[track_caller]
fn assert_shows(item: &Item, expected: &GrayImage, tolerance: u8, kind: &str) {
    let found = item.print.as_ref().unwrap().pixels.to_luma8();
    assert_eq!(found.dimensions(), expected.dimensions(), "{kind}");
    let worst = found.iter().zip(expected.iter()).map(|(a, b)| a.abs_diff(*b)).max().unwrap();
    assert!(worst <= tolerance, "{kind}: off by {worst}");
}

#[track_caller]
fn assert_reads(file: &[u8], expected: &GrayImage, tolerance: u8, kind: &str) {
    let found = formats::decode("file", file, None).unwrap_or_else(|e| panic!("{kind}: {e}"));
    assert_shows(&found[0], expected, tolerance, kind);
    assert_eq!((found[0].ppi(), &found[0].warnings[..]), (Some(500.0), &[][..]), "{kind}");
}

#[test]
fn every_kind_of_tiff_is_the_picture() {
    let jpeg = encoded(Jpeg, &DynamicImage::from(grey()).into_rgb8().into(), None);
    let jpeg = Page::new((40, 30), jpeg).samples(3, 8, 6).with(530, &[1, 1]);
    let lightness = |&level: &u8| {
        let light = ((f32::from(level) / 255.0).powf(2.4) * 0.99 + 0.01).cbrt();
        [((1.16 * light - 0.16) * 255.0).round() as u8, 0, 0]
    };
    let lab = Page::new((40, 30), grey().iter().flat_map(lightness).collect()).samples(3, 8, 8);
    for big in [false, true] {
        for (kind, page) in tiff_kinds(&grey()) {
            assert_reads(&tiff(&[page], big), &grey(), 1, kind);
        }
        for (kind, page) in bilevel_kinds() {
            assert_reads(&tiff(&[page], big), &bars(), 0, kind);
        }
        for (kind, page) in [
            ("JPEG", jpeg.clone().with(259, &[7])),
            ("old JPEG", jpeg.clone().with(259, &[6])),
            ("Lab", lab.clone()),
        ] {
            assert_reads(&tiff(&[page], big), &grey(), 20, kind);
        }
    }
    assert!(
        refusal(&tiff(&[Page::of(&grey()).with(259, &[50000])], false))
            .contains("Zstandard compression is not read: save")
    );
}

#[test]
fn each_page_is_a_print_and_a_bad_one_costs_only_itself() {
    let preview = Page::of(&bars()).with(254, &[1]);
    let short = Page::new((40, 30), vec![0; 100]);
    let turned = Page::of(&image::imageops::rotate270(&grey())).with(274, &[6]).at(1000, 1000);
    let file = tiff(&[preview, Page::of(&grey()), short, turned], false);
    let found = items(&file);
    let listed: Vec<_> = found.iter().map(|item| (item.name.as_str(), item.ppi())).collect();
    assert_eq!(listed, [("file-01", Some(500.0)), ("file-03", Some(1000.0))]);
    found.iter().for_each(|item| assert_shows(item, &grey(), 0, &item.name));
    assert!(found[0].refused[0].starts_with("page 2: damaged TIFF"));

    let scratch = Scratch::new();
    scratch.write("pages.tif", file);
    let run = scratch.run(&["convert", "pages.tif", "out"]).exits(1).says("pages.tif: page 2");
    assert_eq!(run.stdout.lines().count(), 2);
    scratch.run(&["convert", "pages.tif", "third.png", "--item", "3"]).exits(1);
    assert_eq!(items(&scratch.read("third.png"))[0].ppi(), Some(1000.0));
}

#[test]
fn camera_raw_is_named_and_never_taken_for_its_preview() {
    let preview = Page::of(&bars()).with(254, &[1]);
    let dng = tiff(&[preview.clone().with(50706, &[1, 4])], false);
    let nef = tiff(&[preview, Page::of(&grey()).with(262, &[32803])], false);
    for raw in [&dng, &nef] {
        assert!(refusal(raw).starts_with("camera raw"));
        // A gallery or a case that holds one has its markup on the preview.
        assert_shows(&formats::reopen("old", raw, 0, None, None).unwrap(), &bars(), 0, "stored");
    }
    let scratch = Scratch::new();
    scratch.write("set/a.dng", dng);
    scratch.write("set/a.tif", tiff(&[Page::of(&grey())], false));
    scratch
        .run(&["convert", "set", "out"])
        .exits(0)
        .says("a.dng: left out: a.tif has the same name");
    assert_reads(&scratch.read("out/a.png"), &grey(), 0, "converted");
}

#[test]
fn an_alpha_channel_that_is_all_empty_is_no_transparency() {
    let pixels = grey().iter().flat_map(|&level| [level, level, level, 0]).collect();
    let clear = image::RgbaImage::from_raw(40, 30, pixels).unwrap();
    for format in [image::ImageFormat::Bmp, image::ImageFormat::Png] {
        let mut file = std::io::Cursor::new(Vec::new());
        clear.write_to(&mut file, format).unwrap();
        assert_shows(&items(file.get_ref())[0], &grey(), 0, "empty alpha");
    }
}

#[test]
fn archive_and_editor_formats_are_the_picture() {
    let (grey, size) = (grey(), (40, 30));
    for (kind, file) in [
        ("grey PSD", psd(&grey, 1, false)),
        ("packed RGB PSD", psd(&grey, 3, true)),
        ("IHead", ihead(size, 8, 0, &grey)),
    ] {
        assert_reads(&file, &grey, 0, kind);
    }
    assert_reads(&ihead((16, 6), 1, 2, &faxed_bars(4)), &bars(), 0, "faxed IHead");
    for file in [pgm(&grey), lossless_jpeg(&grey, 0), lossless_jpeg(&grey, 16)] {
        assert_shows(&items(&file)[0], &grey, 0, "no scale");
    }
    for edition in [2005, 2011, 381] {
        for (compression, data) in
            [(0, grey.to_vec()), (5, encoded(Png, &grey.clone().into(), None))]
        {
            let file = finger_images(edition, size, compression, &data);
            assert_reads(&file, &grey, 0, "finger images");
            let fingers: Vec<_> =
                items(&file).iter().map(|item| item.finger.unwrap().code()).collect();
            assert_eq!(fingers, [2, 3]);
            assert!(items(&file[..file.len() - 9])[0].refused[0].starts_with("view 2"));
        }
    }
}

#[test]
fn a_wsq_may_be_padded_filled_and_restarted() {
    let plain = encoded(Wsq, &stripes(96, 96), Some(500.0));
    let expected = items(&plain)[0].print.as_ref().unwrap().pixels.to_luma8();
    let (body, end) = plain.split_at(plain.len() - 2);
    for (kind, ending) in [("padding", &b"\xFF\0"[..]), ("fill", b"\xFF\xFF")] {
        assert_reads(&[body, ending, end].concat(), &expected, 0, kind);
    }
    // The last two blocks share a table, so a restart can stand for the last block's header.
    let last = plain.windows(4).rposition(|header| header == b"\xFF\xA3\0\x03").unwrap();
    assert_reads(
        &[&plain[..last], b"\xFF\xB0", &plain[last + 5..]].concat(),
        &expected,
        0,
        "restart",
    );
    assert!(refusal(&[body, b"\xFF\0\xFF\0\xFF\0\x12\x34", end].concat()).contains("damaged WSQ"));
}

fn deflated(data: Vec<u8>) -> Vec<u8> {
    let mut stream = lopdf::Stream::new(lopdf::Dictionary::new(), data);
    stream.compress().unwrap();
    assert!(stream.is_compressed());
    stream.content
}

#[test]
fn each_page_of_a_scanned_pdf_is_the_picture_at_its_scale() {
    let (grey, size) = (grey(), (40, 30));
    let plain = Sheet::of(&grey);
    let picture =
        |entries: &str, data| Sheet::scan(size, &format!("/BitsPerComponent 8 {entries}"), data);
    let negative: Vec<u8> = grey.iter().map(|level| !level).collect();
    let palette: String = (0..=255).rev().map(|level: u8| format!("{level:02x}")).collect();
    let mut sideways = Sheet::of(&image::imageops::rotate270(&grey));
    sideways.entries += " /Rotate 90";
    let half =
        |top| Sheet::of(&image::imageops::crop_imm(&grey, 0, top, 40, 15).to_image()).pictures;
    let sheets = [
        picture(
            "/ColorSpace /DeviceGray /Filter /DCTDecode",
            encoded(Jpeg, &grey.clone().into(), None),
        ),
        picture(
            "/ColorSpace /DeviceRGB /Filter [/FlateDecode]",
            deflated(grey.iter().flat_map(|&l| [l; 3]).collect()),
        ),
        picture("/ColorSpace /DeviceGray /Decode [1 0]", negative.clone()),
        picture(&format!("/ColorSpace [/Indexed /DeviceGray 255 <{palette}>]"), negative),
        sideways,
        Sheet {
            drawing: "5.76 0 0 -4.32 0 4.32 cm /I0 Do BT 3 Tr (read) Tj ET".into(),
            ..Sheet::of(&image::imageops::flip_vertical(&grey))
        },
        Sheet {
            drawing: "5.76 0 0 2.16 0 0 cm /I1 Do 1 0 0 1 0 1 cm /I0 Do".into(),
            pictures: [half(0), half(15)].concat(),
            ..plain
        },
    ];
    let found = items(&pdf(&sheets));
    assert_eq!((found.len(), &found[0].refused[..]), (sheets.len(), &[][..]));
    for item in found {
        assert_shows(&item, &grey, if item.name == "file-01" { 12 } else { 0 }, &item.name);
        assert_eq!(item.ppi(), Some(500.0), "{}", item.name);
    }
    let fax = "/ImageMask true /Filter /CCITTFaxDecode /DecodeParms << /K -1 /Columns 16 >>";
    assert_reads(&pdf(&[Sheet::scan((16, 6), fax, faxed_bars(4))]), &bars(), 0, "fax");
}

#[test]
fn a_pdf_page_that_is_no_plain_scan_is_named() {
    let plain = Sheet::of(&grey());
    let letter = Sheet { drawing: "BT (Dear) Tj ET".into(), ..plain.clone() };
    let layered = Sheet { drawing: plain.drawing.repeat(2).replace("Qq", "Q q"), ..plain.clone() };
    let bomb = Sheet::scan(
        (40, 30),
        "/BitsPerComponent 8 /Filter /FlateDecode",
        deflated(vec![0; 3 << 20]),
    );
    let huge = Sheet::scan((30_000, 30_000), "/BitsPerComponent 8", vec![0]);
    let file = pdf(&[letter, plain, layered, bomb, huge]);
    let found = items(&file);
    assert_eq!((found.len(), found[0].name.as_str(), found[0].refused.len()), (1, "file-02", 4));
    for (cause, words) in
        found[0].refused.iter().zip(["not a scan", "layers", "expands", "400 megapixels"])
    {
        assert!(cause.contains(words), "{cause}");
    }
    assert!(refusal(&file[..file.len() - 30]).contains("ends too soon"));
}

#[test]
fn a_format_that_is_not_read_is_named_with_the_way_out() {
    let files: [(&[u8], _, _); 6] = [
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC", "save it as TIFF"),
        (b"RIFF\x24\0\0\0WEBPVP8 ", "WebP", "save it as TIFF"),
        (b"GIF89a\x01\0\x01\0", "GIF", "save it as TIFF"),
        (b"FUJIFILMCCD-RAW 0201", "camera raw", "develop"),
        (b"<?xml version=\"1.0\"?><a/>", "XML", "ANSI/NIST"),
        (&workbook(&["a"]), "ZIP", "unpack"),
    ];
    for (file, name, way_out) in files {
        assert!(
            refusal(file).contains(name) && refusal(file).contains(way_out),
            "{}",
            refusal(file)
        );
    }
}

#[test]
fn every_file_of_a_folder_is_read_or_named() {
    let scratch = Scratch::new();
    let template =
        formats::encode_template(formats::TemplateFormat::Iso19794, &[marked(500.0)]).unwrap();
    scratch.write("set/a.pdf", pdf(&[Sheet::of(&grey())]));
    scratch.write("set/b.bin", &template);
    scratch.write(
        "set/c.dat",
        ansi_nist::collection(&envelope(), &[marked(500.0)]).unwrap().to_bytes(),
    );
    scratch.write("set/d.bmp", encoded(Bmp, &grey().into(), Some(500.0)));
    scratch.write("set/d.iso", template);
    for name in ["d.markup.ron", "e.markup.ron", "notes.txt", "deeper/f.png", ".DS_Store"] {
        scratch.write(&format!("set/{name}"), "Markup()");
    }
    let listing = formats::Listing::of(&scratch.path("set")).unwrap();
    assert_eq!(
        listing.files,
        ["a.pdf", "b.bin", "c.dat", "d.bmp"].map(|name| scratch.path("set").join(name))
    );
    assert_eq!(listing.left_out.len(), 4);
    let run = scratch.run(&["convert", "set", "out"]).exits(0);
    ["d.iso", "e.markup.ron", "notes.txt", "deeper"]
        .iter()
        .fold(run, |run, name| run.says(&format!("{name}: left out")));
    scratch.write("set/g", b"GIF89a\x01\0\x01\0");
    scratch.run(&["convert", "set", "out"]).exits(1).says("GIF");
}
