//! What a new transaction holds, and what it must not.

use engine::formats::ImageFormat::Png;
use engine::formats::ansi_nist::*;
use engine::print::{Field, Print};
use image::{ImageEncoder, Rgb, RgbImage};

use super::transactions::{examined, file, raw_image, tagged};
use super::*;
use crate::support::Scratch;

/// A field as [`tagged`] would be given it.
fn field(bytes: &[u8], kind: u8, number: u16) -> String {
    let transaction = Transaction::parse(bytes).unwrap();
    let record = transaction.records().iter().rfind(|record| record.kind() == kind).unwrap();
    record.text(number).unwrap_or_default().replace('\x1F', "|").replace('\x1E', "~")
}

#[track_caller]
fn assert_fields(bytes: &[u8], expected: &[(u8, u16, &str)]) {
    for &(kind, number, value) in expected {
        assert_eq!(field(bytes, kind, number), value, "{kind}.{number:03}");
    }
}

fn scratch() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("mark.png", encoded(Png, &stripes(120, 100), Some(500.0)));
    scratch.write("mark.markup.ron", formats::encode_markup(&markup()).unwrap());
    scratch
}

/// A triangular mark with a dark spot at its minutia, on a black colour photograph of 1500 ppi.
fn photograph() -> Item {
    let (roi, spot) =
        ([(2000.0, 300.0), (2900.0, 300.0), (2000.0, 1200.0)], Point::new(2200.0, 500.0));
    let pixel = |x: u32, y: u32| match Point::new(x as f32, y as f32) {
        at if at.distance(spot) < 9.0 => Rgb([90, 90, 90]),
        _ if x >= 1930 && y >= 230 && x + y <= 3300 => Rgb([220, 200, 180]),
        _ => Rgb([0, 0, 0]),
    };
    let pixels = DynamicImage::from(RgbImage::from_fn(3300, 1300, pixel)).into();
    let markup = Markup {
        roi: Polygon(roi.map(Point::from).into()),
        minutiae: vec![Minutia { at: spot, ..markup().minutiae[0] }],
        ppi: Some(1500.0),
        ..Markup::default()
    };
    Item::new(Print { name: "lift".into(), pixels, scale: None }, markup)
}

#[test]
fn only_the_mark_leaves_in_grey_at_a_usual_resolution() {
    let mut sent = photograph();
    for (resolution, ppi) in [(None, 1000.0), (Some(formats::Resolution::Ppi500), 500.0)] {
        let bytes =
            feature_search(&Envelope { resolution, ..envelope() }, &sent).unwrap().to_bytes();
        let back = items(&bytes).remove(0);
        assert_eq!(back.ppi(), Some(ppi));
        let grey = back.print.as_ref().unwrap().pixels.as_luma8().unwrap();
        assert!((grey.width() as f32 / ppi - 0.68).abs() < 0.01 && bytes.len() < 500_000);
        assert!(grey.iter().all(|&level| level > 60), "the black surround has left");
        let at = back.markup.minutiae[0].at;
        assert!(grey[(at.x as u32, at.y as u32)][0].abs_diff(90) < 8);
    }
    sent.markup.roi = Polygon::default();
    assert!(image_search(&envelope(), &sent).unwrap_err().to_string().contains("outline the mark"));

    // The command line keeps what lies around the minutiae.
    let scratch = Scratch::new();
    scratch.write("lift.bmp", encoded(ImageFormat::Bmp, &sent.print.unwrap().pixels, None));
    scratch.write("lift.markup.ron", formats::encode_markup(&sent.markup).unwrap());
    scratch.run(&["convert", "lift.bmp", "a.lffs"]).exits(0).says("no outline was drawn");
    assert!(scratch.read("a.lffs").len() < 100_000);
}

#[test]
fn a_large_mark_stays_under_two_megabytes() {
    let noise = |x: u32, y: u32| {
        [((x * 7919 + y * 104_729).wrapping_mul(2_654_435_761) >> 24) as u8].into()
    };
    let pixels = DynamicImage::from(GrayImage::from_fn(1500, 1500, noise)).into();
    let markup = Markup { ppi: Some(1000.0), minutiae: markup().minutiae, ..Markup::default() };
    let request = feature_search(
        &envelope(),
        &Item::new(Print { name: "".into(), pixels, scale: None }, markup),
    )
    .unwrap();
    assert!(request.to_bytes().len() < 2_000_000 && request.remarks.concat().contains("500 ppi"));
}

#[test]
fn ebts_gets_its_mandatory_fields_within_their_limits() {
    let scratch = scratch();
    let given = [
        "--case",
        "Événement 17/0042 at the old harbour",
        "--agency",
        "LAB01",
        "--finger",
        "7",
        "--mark",
        "3",
    ];
    scratch
        .run(&[&["convert", "mark.png", "a.lfis"], &given[..]].concat())
        .exits(0)
        .says("LAB010000")
        .says("to fit its field");
    assert_fields(
        &scratch.read("a.lfis"),
        &[
            (1, 2, "0400"),
            (1, 7, "UNKNOWN00"),
            (1, 8, "LAB010000"),
            (2, 6, "LAB010000"),
            (2, 10, "LAB010000|Evenement 17/0042 at the"),
            (2, 11, "03"),
            (2, 67, "UNKNOWN|UNKNOWN|UNKNOWN"),
            (2, 74, "07"),
            (2, 76, "3"),
            (13, 996, ""),
        ],
    );
    scratch
        .run(&["convert", "mark.png", "b.lffs", "--agency", "COUNTY-LAB-1"])
        .exits(1)
        .says("9 letters and digits");
}

#[test]
fn the_laboratorys_profile_chooses_the_standard_and_adds_fields() {
    let scratch = scratch();
    let profile = |fields: &str| {
        let agency = r#"standard: INTERPOL, identifier: "XXA/LAB", destination_name: "Central""#;
        scratch.write(
            "lab.ridgelab",
            format!(r#"(laboratory: "Harbour", agency: ({agency}, fields: [{fields}]))"#),
        );
        let given =
            ["--profile", "lab.ridgelab", "--case", "17 0042", "--finger", "32", "--overwrite"];
        scratch.run(&[&["convert", "mark.png", "a.lffs"], &given[..]].concat())
    };
    profile(r#"("2.063", "a | b"), ("2.063", "c")"#).exits(0);
    assert_fields(
        &scratch.read("a.lffs"),
        &[
            (1, 4, "MPS"),
            (1, 13, "INT-I|0600"),
            (1, 17, "Central|Harbour"),
            (2, 7, "17-0042"),
            (2, 10, ""),
            (2, 63, "a|b~c"),
            (9, 302, "32"),
            (13, 13, "20"),
        ],
    );
    for (field, cause) in
        [("2.07", "no Type-2 field"), ("13.020", "no Type-2"), ("2.007", "filled in")]
    {
        profile(&format!("({field:?}, \"x\")")).exits(1).says(cause);
    }
}

#[test]
fn control_numbers_differ_unless_the_transaction_is_the_same() {
    let number =
        |envelope: &Envelope, item: &Item| feature_search(envelope, item).unwrap().control_number();
    let first = number(&envelope(), &marked(500.0));
    assert_eq!(first, number(&envelope(), &marked(500.0)));
    let later =
        Envelope { time: envelope().time + jiff::SignedDuration::from_millis(1), ..envelope() };
    assert!(first != number(&envelope(), &examined()) && first != number(&later, &marked(500.0)));
    let check = b"ZABCDEFGHJKLMNPQRTUVWXY"[(first[..14].parse::<u64>().unwrap() % 23) as usize];
    assert!(first.starts_with("26") && first.as_bytes()[14..] == [check]);
}

#[test]
fn the_date_of_capture_is_never_the_day_of_export() {
    let scratch = scratch();
    let date = |input: &str, output: &str, kind, more: &[&str]| {
        scratch.run(&[&["convert", input, output, "--overwrite"], more].concat()).exits(0);
        field(&scratch.read(output), kind, 5)
    };
    assert_eq!(date("mark.png", "a.lffs", 13, &[]), "19000101");
    assert_eq!(items(&scratch.read("a.lffs"))[0].origin.captured, None);
    assert_eq!(
        date("mark.png", "palm.an2", 15, &["--captured", "2019-03-04", "--finger", "21"]),
        "20190304"
    );
    assert_eq!(date("palm.an2", "b.an2", 14, &["--item", "1", "--finger", "2"]), "20190304");

    // A first directory that points to the EXIF one, whose only entry is the time of exposure.
    let directories = b"II*\0\x08\0\0\0\x01\0\x69\x87\x04\0\x01\0\0\0\x1A\0\0\0\0\0\0\0\x01\0\x03\x90\x02\0\x14\0\0\0\x2C\0\0\0\0\0\0\0";
    let mut jpeg = Vec::new();
    let mut encoder = image::codecs::jpeg::JpegEncoder::new(&mut jpeg);
    encoder.set_exif_metadata([&directories[..], b"2021:05:06 07:08:09\0"].concat()).unwrap();
    stripes(120, 100).write_with_encoder(encoder).unwrap();
    scratch.write("photo.jpg", jpeg);
    assert_eq!(date("photo.jpg", "c.lfis", 13, &["--ppi", "500"]), "20210506");
}

#[test]
fn what_another_system_said_of_a_mark_passes_on_but_not_its_remarks() {
    let said = "300:500|400 302:2 307:WU|DL|M 314:P 315:L 331:102|234|90|E 350:331|AUTO|Acme|X7 353:VALUE|A|B|C|20260101|private|COMPLEX";
    let scratch = Scratch::new();
    scratch.write(
        "in.an2",
        file(&[
            (9, tagged(9, 1, said, None)),
            (13, raw_image(13, 1, "4:OTHERLAB1 8:1 9:500 10:500")),
        ]),
    );
    scratch.run(&["convert", "in.an2", "out.lffs"]).exits(0);
    let of_the_image = [(9, 307, "WU|DL|M"), (9, 314, "P"), (9, 315, "L"), (13, 4, "OTHERLAB1")];
    assert_fields(&scratch.read("out.lffs"), &of_the_image);
    assert_fields(
        &scratch.read("out.lffs"),
        &[(9, 350, "9.331|AUTO|Acme|X7"), (9, 353, "VALUE|A|B|C|20260101000000Z||COMPLEX")],
    );

    // Markup that replaces theirs is neither their program's nor vouched for by their examiner.
    scratch.write("in.markup.ron", formats::encode_markup(&markup()).unwrap());
    for output in ["new.lffs", "whole.an2"] {
        scratch.run(&["convert", "in.an2", output]).exits(0);
        assert_fields(
            &scratch.read(output),
            &[&of_the_image[..], &[(9, 350, ""), (9, 353, "")]].concat(),
        );
    }
}

#[test]
fn doubt_travels_and_unrated_ground_keeps_its_ridges() {
    let mut sent = marked(500.0);
    (sent.markup.minutiae[0].confidence, sent.markup.minutiae[1].confidence) = (0.3, 0.65);
    let sure = |item: &Item| {
        item.markup.minutiae.iter().map(|it| it.confidence == 1.0).collect::<Vec<_>>()
    };
    let patch =
        engine::geometry::Bounds { min: Point::new(20.0, 30.0), max: Point::new(44.0, 60.0) };
    for (painted, level) in [(None, 2), (Some(Field::from_fn(patch, 4.0, |_| 4)), 4)] {
        sent.efs.quality = painted;
        let back = items(&feature_search(&envelope(), &sent).unwrap().to_bytes()).remove(0);
        assert_eq!(sure(&back), [false, false, true]);
        let map = back.efs.quality.unwrap();
        let levels =
            [(32.0, 55.0), (85.0, 55.0), (14.0, 12.0)].map(|at| map.get(at.into()).copied());
        assert_eq!(levels, [level, 2, 0].map(Some));
    }
}

#[test]
fn names_comments_and_lists_keep_within_their_limits() {
    let by = Signer { surname: "Ø".repeat(50), ..Signer::default() };
    let (conclusion, comment) = (Conclusion::None, "é".repeat(300));
    let decided =
        Determination { other: 0, conclusion, is_final: false, by, comment, complex: true };
    let mut mark = examined();
    mark.efs.positions = (1..=8).collect();
    let bytes = comparison(&envelope(), &mark, &marked(500.0), &[], &[decided]).unwrap().to_bytes();
    let written = field(&bytes, 9, 362);
    let lengths: Vec<_> = written.split('|').skip(3).map(str::len).collect();
    assert_eq!(lengths, [39, 9, 9, 15, 199, 7], "{written}");
    // Eight possible fingers do not fit, and six of them would rule out the other two.
    let bytes = feature_search(&envelope(), &mark).unwrap().to_bytes();
    assert_fields(&bytes, &[(13, 13, "0"), (9, 302, "1~2~3~4~5~6~7~8"), (2, 34, "00|LS|WU")]);
}
