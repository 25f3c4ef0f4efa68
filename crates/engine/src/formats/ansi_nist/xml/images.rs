//! Image records. Whatever is wrong with one is found when it is decoded, and costs only itself.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::element::{Element, filled};
use crate::formats::Error;
use crate::formats::ansi_nist::record::{DATA, LogicalRecord, row};

const IMPRESSION: &str =
    "FingerprintImageImpressionCaptureCategoryCode|FrictionRidgeImageImpressionCaptureCategoryCode";
const WIDTH: &str = "ImageHorizontalLineLengthPixelQuantity|HorizontalLineLengthPixelQuantity";
const HEIGHT: &str = "ImageVerticalLineLengthPixelQuantity|VerticalLineLengthPixelQuantity";
const COMPRESSION_CODE: &str = "ImageCompressionAlgorithmCode";
const POSITIONS: [&str; 4] = [
    "FingerPositionCode",
    "PalmPositionCode",
    "ExemplarFingerPositionCode",
    "FrictionRidgePositionCode",
];

/// The image's bytes. Text that is not Base64 gives one byte, which is no image of any format.
fn data(record: Element) -> Vec<u8> {
    let object = record.find("BinaryBase64Object|Base64BinaryObject");
    let text = object.into_iter().flat_map(Element::pieces).flat_map(str::bytes);
    let text: Vec<u8> = text.filter(|byte| !byte.is_ascii_whitespace()).collect();
    STANDARD.decode(text).unwrap_or_else(|_| vec![0])
}

/// The image's own positions. Those further down belong to segments, ratings and missing fingers.
fn positions(record: Element) -> Vec<String> {
    let within = record.children().flat_map(Element::children).flat_map(|element| {
        let listed =
            element.children().filter(move |_| element.name() == "FingerprintImagePosition");
        listed.chain([element])
    });
    within.filter(|element| POSITIONS.contains(&element.name())).map(Element::content).collect()
}

/// Types 13, 14 and 15.
pub(super) fn tagged(element: Element, record: &mut LogicalRecord) {
    for (number, path) in [
        (3, IMPRESSION),
        (4, "CaptureOrganization/IdentificationID"),
        (6, WIDTH),
        (7, HEIGHT),
        (8, "ImageScaleUnitsCode"),
        (9, "ImageHorizontalPixelDensityValue"),
        (10, "ImageVerticalPixelDensityValue"),
        (11, "ImageCompressionAlgorithmText"),
        (12, "ImageBitsPerPixelQuantity"),
        (20, "ImageCommentText"),
        (996, "ImageHashValue"),
    ] {
        record.set_rows(number, filled(element.row(&[path])));
    }
    if element.text(COMPRESSION_CODE) == "0" {
        record.set_text(11, "NONE");
    }
    let date = element.text("CaptureDate").replace('-', "");
    record.set_rows(5, date.get(..8).map(|date| row![date]));
    record.set_rows(13, positions(element).into_iter().map(|code| vec![code]));
    segments(element, record);
    record.set(DATA, &data(element));
}

/// The boxes and polygons around the fingers of a slap, or the parts of a palm.
fn segments(element: Element, record: &mut LogicalRecord) {
    const POSITION: &str = "FingerPositionCode|PalmPositionCode";
    let sides = [
        POSITION,
        "SegmentLeftHorizontalCoordinateValue",
        "SegmentRightHorizontalCoordinateValue",
        "SegmentTopVerticalCoordinateValue",
        "SegmentBottomVerticalCoordinateValue",
    ];
    let boxes = "FingerprintImageSegmentPositionSquare|FrictionRidgeImageSegmentPositionSquare";
    record.set_rows(21, element.rows(boxes, &sides));
    let polygon = |it: Element| {
        let place = ["PositionHorizontalCoordinateValue", "PositionVerticalCoordinateValue"];
        let vertices = it.rows("PositionPolygonVertex", &place);
        [row![it.text(POSITION), vertices.len()], vertices.concat()].concat()
    };
    record.set_rows(25, element.all("FingerprintImageSegmentPositionPolygon").map(polygon));
}

/// Types 3 to 8, laid out as a Type-4.
pub(super) fn binary(element: Element, kind: u8, idc: u8) -> Result<LogicalRecord, Error> {
    const UNKNOWN_IMPRESSION: u8 = 29;
    let byte = |path, otherwise: u8| element.text(path).parse().unwrap_or(otherwise);
    let mut fingers: Vec<u8> = positions(element).iter().filter_map(|it| it.parse().ok()).collect();
    fingers.resize(6, u8::MAX);
    let size =
        [WIDTH, HEIGHT].map(|path| element.text(path).parse().unwrap_or(0_u16).to_be_bytes());
    let body = [
        &[idc, byte(IMPRESSION, UNKNOWN_IMPRESSION)],
        &fingers[..],
        // Where no class of resolution is stated, the header's counts. Compressed data names itself.
        &[byte("CaptureResolutionCode", 1)],
        size.as_flattened(),
        &[byte(COMPRESSION_CODE, 1)],
        &data(element),
    ]
    .concat();
    let bytes = [&(body.len() as u32 + 4).to_be_bytes()[..], &body].concat();
    LogicalRecord::read(kind, &mut &bytes[..])
}
