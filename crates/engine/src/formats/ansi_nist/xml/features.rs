//! Type-9: the Extended Feature Set, and INCITS 378 minutiae.

use jiff::Timestamp;

use super::element::{Element, filled};
use crate::formats::ansi_nist::efs::timestamp;
use crate::formats::ansi_nist::record::LogicalRecord;

const X: &str = "ImageLocationHorizontalCoordinateMeasure|PositionHorizontalCoordinateValue";
const Y: &str = "ImageLocationVerticalCoordinateMeasure|PositionVerticalCoordinateValue";
const ANGLE: &str = "ImageLocationThetaAngleMeasure";
const COMMENT: &str = "MinutiaeCommentText";
const SURNAME: &str = "PersonSurName";
const GIVEN_NAME: &str = "PersonGivenName";
const AFFILIATION: &str = "OrganizationName";
/// Items that are not written as the Traditional encoding has them.
const POLYGON: &str = "ImageSegmentPolygon";
const TIME: &str = "DateTime";
/// Items of these two names are told apart by their order alone.
const FIRST_ID: &str = "IdentificationID";
const SECOND_ID: &str = "second IdentificationID";

/// Each field's number, the element of a subfield, and its items. With none, it is its own item.
type Fields = &'static [(u16, &'static str, &'static [&'static str])];

const EFS: Fields = &[
    (
        300,
        "FrictionRidgeImageRegionOfInterest",
        &[
            "ImageSegmentWidthMeasure",
            "ImageSegmentHeightMeasure",
            "ImageSegmentHorizontalOffsetMeasure",
            "ImageSegmentVerticalOffsetMeasure",
            POLYGON,
        ],
    ),
    (
        301,
        "FingerprintImageFingerprintOrientation",
        &["OrientationAngleValue", "OrientationAngleUncertaintyValue"],
    ),
    (302, "MinutiaeFingerLocation|MinutiaePalmLocation", &["FingerPositionCode|PalmPositionCode"]),
    (
        307,
        "FingerprintPatternClassification",
        &[
            "FingerprintPatternGeneralClassCode",
            "FingerprintPatternSubClassCode",
            "FingerprintPatternWhorlDeltaRelationshipCode",
        ],
    ),
    (308, "MinutiaeRidgeQualityMapRowText", &[]),
    (
        309,
        "MinutiaeRidgeQualityMap",
        &["MinutiaeRidgeQualityMapCellSizeValue", "MinutiaeRidgeQualityMapFormatCode"],
    ),
    (314, "FrictionRidgeImageTonalReversalCode", &[]),
    (315, "FrictionRidgeImageLateralReversalCode", &[]),
    (320, "MinutiaeCore", &[X, Y]),
    (321, "MinutiaeDelta", &[X, Y]),
    (331, "EFSMinutia", &[X, Y, ANGLE, "EFSMinutiaCategoryCode"]),
    (
        350,
        "MinutiaeFeatureDetection",
        &[
            "MinutiaeFeatureDetectionFieldListText",
            "MinutiaeFeatureDetectionMethodCode",
            FIRST_ID,
            SECOND_ID,
            SURNAME,
            GIVEN_NAME,
            AFFILIATION,
            TIME,
            COMMENT,
        ],
    ),
    (
        353,
        "MinutiaeValueAssessment",
        &[
            "MinutiaeValueAssessmentResultCode",
            SURNAME,
            GIVEN_NAME,
            AFFILIATION,
            TIME,
            COMMENT,
            "MinutiaeAnalysisComplexityCode",
        ],
    ),
    (
        357,
        "MinutiaeLocalQualityIssues",
        &["MinutiaeLocalQualityIssuesCategoryCode", POLYGON, COMMENT],
    ),
    (
        361,
        "MinutiaeFeatureCorrespondence",
        &[
            FIRST_ID,
            "MinutiaeFeatureCorrespondenceCategoryCode",
            "MinutiaeFeatureCategoryCode",
            SECOND_ID,
            X,
            Y,
        ],
    ),
    (
        362,
        "MinutiaeExaminerComparisonDetermination",
        &[
            FIRST_ID,
            "MinutiaeExaminerComparisonDeterminationResultCode",
            "MinutiaeExaminerProgressCode",
            SURNAME,
            GIVEN_NAME,
            AFFILIATION,
            TIME,
            COMMENT,
            "MinutiaeComparisonComplexityCode",
        ],
    ),
];

const INCITS: Fields = &[
    (130, "ImageScaleUnitsCode", &[]),
    (131, "ImageHorizontalPixelDensityValue", &[]),
    (132, "ImageVerticalPixelDensityValue", &[]),
    (134, "FingerPositionCode", &[]),
    (
        137,
        "INCITSMinutia",
        &[FIRST_ID, X, Y, ANGLE, "INCITSMinutiaCategoryCode", "MinutiaQualityValue"],
    ),
    (139, "FingerprintPatternCoreLocation", &[X, Y]),
    (140, "FingerprintPatternDeltaLocation", &[X, Y]),
];

pub(super) fn read(element: Element, record: &mut LogicalRecord) {
    record.set_rows(3, element.rows("MinutiaeImpressionCaptureCategoryCode", &[]));
    for (block, fields) in [("ExtendedFeatureSetMinutiae", EFS), ("INCITSMinutiae", INCITS)] {
        let Some(block) = element.find(block) else { continue };
        for &(number, names, items) in fields {
            let subfield = |element: Element| match items {
                [] => filled(vec![element.content()]),
                _ => filled(items.iter().map(|path| item(element, path)).collect()),
            };
            record.set_rows(number, block.all(names).filter_map(subfield));
        }
    }
}

fn item(element: Element, path: &str) -> String {
    match path {
        POLYGON => {
            let vertices = element.rows("ImageSegmentVertex", &[X, Y]);
            vertices.iter().map(|vertex| vertex.join(",")).collect::<Vec<_>>().join("-")
        }
        TIME => element.text(TIME).parse::<Timestamp>().map(timestamp).unwrap_or_default(),
        SECOND_ID => element.all(FIRST_ID).nth(1).map(Element::content).unwrap_or_default(),
        _ => element.text(path),
    }
}
