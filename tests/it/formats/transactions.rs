use engine::formats;
use engine::formats::ansi_nist::*;
use engine::formats::{ImageFormat, Item, ansi_nist};
use engine::geometry::{Bounds, Point, Polygon};
use engine::print::{Field, Minutia, MinutiaKind, Position};

use super::*;

/// A tagged record from `number:value` fields, with `|` between items and `~` between subfields.
pub fn tagged(kind: u8, idc: u8, fields: &str, data: Option<&[u8]>) -> Vec<u8> {
    let fields: String = fields.split(' ').map(|field| format!("\x1D{kind}.{field}")).collect();
    let mut rest = format!("\x1D{kind}.02:{idc}{fields}")
        .replace('|', "\x1F")
        .replace('~', "\x1E")
        .into_bytes();
    if let Some(data) = data {
        rest.extend([format!("\x1D{kind}.999:").as_bytes(), data].concat());
    }
    let length = format!("{kind}.01:000000").len() + rest.len() + 1;
    [format!("{kind}.01:{length:06}").as_bytes(), &rest, b"\x1C"].concat()
}

/// The 120 x 100 test image in the layout of Type-4.
pub fn binary(idc: u8, finger: u8, native: bool, wsq: bool) -> Vec<u8> {
    let pixels = stripes(120, 100);
    let data =
        if wsq { encoded(ImageFormat::Wsq, &pixels, Some(500.0)) } else { pixels.into_bytes() };
    let header =
        [idc, 1, finger, 255, 255, 255, 255, 255, native.into(), 0, 120, 0, 100, wsq.into()];
    [&(18 + data.len() as u32).to_be_bytes()[..], &header, &data].concat()
}

pub fn raw_image(kind: u8, idc: u8, scale: &str) -> Vec<u8> {
    let fields = format!("6:120 7:100 {scale} 11:NONE 12:8 13:3");
    tagged(kind, idc, &fields, Some(stripes(120, 100).as_bytes()))
}

pub fn file(records: &[(u8, Vec<u8>)]) -> Vec<u8> {
    let listed: String = records.iter().map(|(kind, _)| format!("~{kind}|1")).collect();
    let header = format!("3:1|{}{listed} 4:CAR 11:39.37 12:39.37", records.len());
    let records = records.iter().flat_map(|(_, bytes)| bytes.clone());
    tagged(1, 0, &header, None).into_iter().chain(records).collect()
}

/// Every kind of record that we read, among some that we do not.
pub fn assorted() -> Vec<u8> {
    file(&[
        (2, tagged(2, 0, "18:DOE,JANE 700:kept|as~it|is 14:123", None)),
        (4, binary(1, 2, false, true)),
        (4, binary(2, 7, true, false)),
        (7, b"\0\0\0\x09\x03\x1C\x1D\x1E\x1F".to_vec()),
        (7, binary(4, 0, false, false)),
        (
            9,
            tagged(
                9,
                1,
                "3:1 300:500|400|50|20 331:102|234|90|E 308:2AF~3D 309:41|RLE 399:own",
                None,
            ),
        ),
        (9, tagged(9, 9, "3:4 31:vendor", None)),
        (10, tagged(10, 5, "3:FACE", Some(b"\x1C\x1D10.3:\x1E"))),
        (14, tagged(14, 6, "13:9 18:9|XX", None)),
        (15, raw_image(15, 7, "8:2 9:197 10:197")),
        (99, tagged(99, 8, "3:x", Some(&[]))),
    ])
}

pub fn older_blocks() -> [Vec<u8>; 3] {
    [
        "4:S 6:03 8:02790254 12:001|01520305190|00|A",
        "4:U 14:03 21:02790254|090|0 23:001|01520203010|00|A",
        "4:U 130:2 131:394 132:394 134:03 139:110|100|0 137:001|60|80|5|1|100",
    ]
    .map(|block| {
        file(&[(9, tagged(9, 1, block, None)), (14, raw_image(14, 1, "8:1 9:500 10:500"))])
    })
}

pub fn examined() -> Item {
    let by = Signer {
        surname: "Ødegård".into(),
        given_name: "A".into(),
        affiliation: "Lab".into(),
        time: Some(envelope().time),
    };
    let bounds = Bounds { min: Point::default(), max: Point::new(120.0, 100.0) };
    let efs = Examination {
        orientation: Some(Lean { degrees: -36, uncertainty: 30 }),
        positions: vec![2, 3],
        patterns: vec!["WU".into(), "LS".into()],
        quality: Some(Field::from_fn(bounds, 10.0, |at| if at.x < 70.0 { 4 } else { 2 })),
        tones_reversed: Some(Reversed::Wholly),
        assessment: Some(Assessment {
            value: Value::ExclusionOnly,
            by,
            comment: String::new(),
            complex: true,
        }),
        ..Examination::default()
    };
    Item { efs, ..marked(1000.0) }
}

pub fn compared() -> Transaction {
    let exemplar =
        Item { finger: Position::from_code(3), subject: Some("S 1".into()), ..marked(500.0) };
    let pairs =
        [(markup().minutiae[1].at, Point::new(5.0, 95.0)), (markup().cores[0], markup().cores[0])];
    let determination = Determination {
        other: 0,
        conclusion: Conclusion::InconclusiveNoOverlap,
        is_final: true,
        by: Signer::default(),
        comment: "a\x1Db\x1Fc".into(),
        complex: false,
    };
    comparison(&envelope(), &examined(), &exemplar, &pairs, &[determination]).unwrap()
}

#[test]
fn the_prints_load_with_their_fingers_subject_and_scale() {
    let loaded = items(&assorted());
    let found: Vec<_> = loaded
        .iter()
        .map(|i| (i.name.as_str(), i.finger.map(Position::code), i.ppi(), i.latent))
        .collect();
    let expected = [
        ("file-01", Some(2), Some(500.0), false),
        ("file-02", Some(7), Some(1000.0), false),
        ("file-03", None, Some(500.0), true),
        ("file-04", Some(3), Some(500.0), false),
    ];
    assert_eq!(found, expected);
    assert_eq!(loaded[1].subject.as_deref(), Some("DOE,JANE (123)"));
    assert_eq!(loaded[2].subject, None);
    assert!(stripes(120, 100).as_bytes().contains(&0x1D));
    assert_eq!(*loaded[3].print.as_ref().unwrap().pixels, stripes(120, 100));
    assert_near(&[loaded[0].markup.minutiae[0].at], &[Point::new(29.92, 50.0)], 0.01);
    assert_eq!(
        loaded[0].efs.quality.as_ref().unwrap().cells,
        ndarray::array![[0, 0, 5], [3, 3, 3]]
    );
    assert_eq!(loaded[0].warnings.len(), 5, "{:?}", loaded[0].warnings);
}

#[test]
fn unknown_records_and_fields_survive_saving_and_new_markup() {
    let bytes = [assorted(), b"\r\n".to_vec()].concat();
    let received = Transaction::parse(&bytes).unwrap();
    assert!(received.to_bytes() == bytes);

    let mut edited = received.clone();
    edited.add_markup(&Item { markup: markup(), ..items(&bytes).remove(0) }).unwrap();
    let saved = edited.to_bytes();
    received.records()[1..].iter().for_each(|record| _ = find(&saved, &record.to_bytes()));
    assert_same_minutiae(&items(&saved)[0].markup.minutiae, &markup().minutiae);
}

#[test]
fn a_records_length_counts_its_own_digits() {
    for size in (60..90).chain(960..990) {
        let mut record = LogicalRecord::new(2, Some(0));
        record.set(3, &vec![b'x'; size]);
        let bytes = record.to_bytes();
        assert!(bytes.starts_with(format!("2.001:{}\x1D", bytes.len()).as_bytes()));
    }
}

#[test]
fn legacy_iafis_and_m1_blocks_agree() {
    for bytes in older_blocks() {
        let found = items(&bytes).remove(0).markup;
        assert_same_minutiae(&found.minutiae, &markup().minutiae[..1]);
        assert_eq!(found.minutiae[0].kind, MinutiaKind::Ending);
        assert_near(&found.cores, &markup().cores, 0.2);
    }
}

#[test]
fn scale_code_zero_is_unknown_and_its_markup_waits_for_a_scale() {
    let markup = tagged(9, 1, "300:500|400 320:254|254", None);
    let bytes = file(&[(9, markup), (13, raw_image(13, 1, "8:0 9:500 10:500"))]);
    let item = &items(&bytes)[0];
    assert!(item.ppi().is_none() && item.warnings[0].contains("unknown scale"));
    let given = formats::decode("file", &bytes, Some(500.0)).unwrap();
    assert_near(&given[0].markup.cores, &[Point::new(50.0, 50.0)], 0.01);
}

#[test]
fn errors_name_the_record() {
    let bytes = assorted();
    assert!(fault(&bytes[..bytes.len() - 200]).starts_with("record 11 (Type-15)"));
    assert!(fault(&replaced(&bytes, b"15.7:100", b"15.7:101")).starts_with("record 11 (Type-15)"));
    let error = fault(&replaced(&bytes, b"331:102", b"331:1x2"));
    assert!(error.starts_with("record 7 (Type-9)") && error.contains("9.331"), "{error}");
    assert!(fault(&replaced(&bytes, b"2AF\x1E3D", b"9A\x1E99D")).contains("rows differ"));
    assert!(fault(&file(&[(2, tagged(2, 0, "3:x", None))])).contains("no friction-ridge image"));
}

#[test]
fn efs_markup_comes_back_from_a_feature_search() {
    let sent = examined();
    let transaction = feature_search(&envelope(), &sent).unwrap();
    let kinds: Vec<u8> = transaction.records().iter().map(LogicalRecord::kind).collect();
    assert_eq!((transaction.purpose().as_str(), kinds), ("LFFS", vec![1, 2, 9, 13]));
    assert!(transaction.records()[0].text(15).unwrap().contains("UTF-8"));
    // At 1000 ppi, the region's corner (12, 10) is (30, 25) units, and (30, 40) is (76, 102).
    assert!(transaction.records()[2].text(331).unwrap().starts_with("46\x1F77\x1F10\x1FE\x1E"));

    let back = items(&transaction.to_bytes()).remove(0);
    assert!(back.latent && back.warnings.is_empty());
    let inside = |item: &Item| item.print.as_ref().unwrap().pixels.crop_imm(25, 35, 70, 45);
    assert_eq!(inside(&back), inside(&sent));
    assert_same_minutiae(&back.markup.minutiae, &sent.markup.minutiae);
    assert_near(&back.markup.roi.0, &sent.markup.roi.0, 0.3);
    assert_near(&back.markup.holes[0].0, &sent.markup.holes[0].0, 0.3);
    assert_near(&back.markup.cores, &sent.markup.cores, 0.3);
    assert_near(&back.markup.deltas, &sent.markup.deltas, 0.3);
    let dependable = back.markup.minutiae.iter().map(|m| m.confidence >= Minutia::CONFIDENT);
    assert_eq!(dependable.collect::<Vec<_>>(), [true, false, true]);
    let unmapped = |efs| Examination { quality: None, ..efs };
    assert_eq!(unmapped(back.efs), unmapped(sent.efs));
}

#[test]
fn markup_with_no_image_loads_at_500_ppi() {
    let mut sent = Item { print: None, ..examined() };
    assert!(image_search(&envelope(), &Item { markup: markup(), ..sent.clone() }).is_err());
    sent.markup.ppi = Some(1000.0);
    let back = items(&feature_search(&envelope(), &sent).unwrap().to_bytes()).remove(0);
    assert!(back.print.is_none() && back.latent && back.ppi() == Some(500.0));
    assert_same_minutiae(&back.markup.minutiae, &markup().map(|at| at * 0.5).minutiae);
}

#[test]
fn a_comparison_carries_its_pairs_and_determination() {
    let [latent, exemplar] = &items(&compared().to_bytes())[..] else { panic!() };
    let points = |item: &Item| item.efs.correspondences.iter().map(|c| c.at).collect::<Vec<_>>();
    assert_near(&points(latent), &[markup().minutiae[1].at, markup().cores[0]], 0.3);
    assert_near(&points(exemplar), &[Point::new(5.0, 95.0), markup().cores[0]], 0.3);
    for (item, other) in [(latent, exemplar), (exemplar, latent)] {
        let found = &item.efs.determinations[0];
        assert_eq!(
            (Some(found.other), found.conclusion),
            (other.idc, Conclusion::InconclusiveNoOverlap)
        );
        assert_eq!(
            (found.comment.as_str(), item.efs.correspondences[1].label.as_str()),
            ("a b c", "2")
        );
    }
    assert_eq!(
        (exemplar.finger.map(Position::code), exemplar.subject.as_deref()),
        (Some(3), Some("S 1"))
    );
}

#[test]
fn a_long_outline_is_clipped_and_simplified_and_virtual_points_stay_home() {
    let mut sent = marked(500.0);
    let vertex = |step| Point::new(60.0, 50.0) + Point::new(55.0, 0.0).rotated(step as f32 / 159.2);
    sent.markup.roi = Polygon((0..1000).map(vertex).collect());
    sent.markup.deltas = vec![Point::new(118.0, 98.0), Point::new(-40.0, 50.0)];
    let back = items(&image_search(&envelope(), &sent).unwrap().to_bytes()).remove(0).markup;
    let bounds = back.roi.bounds().unwrap();
    assert_near(&[bounds.min, bounds.max], &[Point::new(5.0, 0.0), Point::new(115.0, 100.0)], 0.5);
    assert!(back.roi.0.len() <= 99 && back.deltas.is_empty() && back.cores.len() == 1);
}

#[test]
fn deep_images_travel_without_loss_and_edits_to_pixels_are_noticed() {
    let mut palm = Item { finger: Position::from_code(21), ..marked(500.0) };
    palm.print.as_mut().unwrap().pixels = std::sync::Arc::new(stripes(120, 100).to_rgb16().into());
    let card = ansi_nist::collection(&envelope(), &[palm.clone(), marked(500.0)]).unwrap();
    assert_eq!(card.records().last().unwrap().kind(), 15);
    let bytes = replaced(&card.to_bytes(), &stripes(120, 100).as_bytes()[..40], &[0; 40]);
    let back = items(&bytes);
    assert!(back[0].warnings[0].contains("SHA-256"));
    assert_eq!(back[1].print.as_ref().unwrap().pixels, palm.print.unwrap().pixels);
}

#[test]
fn an_estimated_scale_comes_back_as_an_estimate() {
    let mut item = marked(500.0);
    (item.markup.ppi, item.markup.ppi_estimated) = (Some(640.0), true);
    let back = items(&image_search(&envelope(), &item).unwrap().to_bytes()).remove(0);
    assert_eq!((back.ppi(), back.markup.ppi_estimated), (Some(1000.0), true));
}

#[test]
fn a_decision_on_one_markup_is_not_credited_to_the_next() {
    let blocks = ["300:500|400 353:VALUE|A|B|C|20260101", "4:U 23:001|01520203010|00|A"];
    let [first, second] = blocks.map(|block| (9, tagged(9, 1, block, None)));
    let loaded = items(&file(&[first, second, (14, raw_image(14, 1, "8:1 9:500 10:500"))]));
    assert_eq!((loaded[0].markup.minutiae.len(), &loaded[0].efs.assessment), (1, &None));
}
