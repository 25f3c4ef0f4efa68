//! Transactions in the XML encoding, for the tests and the fuzzer.

use base64::Engine;
use image::GrayImage;

/// `text` inside each element of a `path` such as `A/B`.
fn at(path: &str, text: impl std::fmt::Display) -> String {
    path.rsplit('/').fold(text.to_string(), |inner, name| format!("<n:{name}>{inner}</n:{name}>\n"))
}

fn each(pairs: &[(&str, &str)]) -> String {
    pairs.iter().map(|(path, text)| at(path, text)).collect()
}

fn record(name: &str, kind: u8, idc: usize, body: &str) -> String {
    let numbers =
        at("RecordCategoryCode", kind) + &at("ImageReferenceIdentification/IdentificationID", idc);
    at(name, numbers + body)
}

fn package(purpose: &str, domain: &str, answers: &str, details: &str, records: &str) -> String {
    let header = each(&[
        ("TransactionOriginatingOrganization/OrganizationName", "Central &amp; North"),
        ("TransactionControlReferenceIdentification/IdentificationID", answers),
        ("TransactionDomain/TransactionDomainName", domain),
        ("TransactionCategoryCode", purpose),
    ]);
    let header =
        at("PackageInformationRecord", at("RecordCategoryCode", "01") + &at("Transaction", header));
    let details = record("PackageDescriptiveTextRecord", 2, 0, details);
    let root = "n:NISTBiometricInformationExchangePackage";
    format!(
        "<?xml version=\"1.0\"?>\n<{root} xmlns:n=\"urn:example\">{header}{details}{records}</{root}>"
    )
}

fn pixels(grey: &GrayImage) -> String {
    let data = base64::engine::general_purpose::STANDARD.encode(grey.as_raw());
    let lines: Vec<_> = data.as_bytes().chunks(76).map(String::from_utf8_lossy).collect();
    at("BinaryBase64Object", lines.join("\n"))
        + &at("ImageHorizontalLineLengthPixelQuantity", grey.width())
        + &at("ImageVerticalLineLengthPixelQuantity", grey.height())
}

fn image(kind: u8, idc: usize, position: u8, grey: &GrayImage) -> String {
    let fields = each(&[
        ("ImageBitsPerPixelQuantity", "8"),
        ("ImageCaptureDetail/CaptureDate/Date", "2019-03-04"),
        ("ImageCompressionAlgorithmText", "NONE"),
        ("ImageHorizontalPixelDensityValue", "500"),
        ("ImageScaleUnitsCode", "1"),
        ("ImageVerticalPixelDensityValue", "500"),
        ("FingerprintImageQuality/FingerPositionCode", "9"),
    ]);
    let body =
        at("FingerImpressionImage", pixels(grey) + &fields + &at("FingerPositionCode", position));
    let name =
        if kind == 13 { "PackageLatentImageRecord" } else { "PackageFingerprintImageRecord" };
    record(name, kind, idc, &body)
}

fn images(prints: &[(u8, &GrayImage)]) -> String {
    (1..).zip(prints).map(|(idc, (position, grey))| image(14, idc, *position, grey)).collect()
}

fn name(surname: &str) -> String {
    at("PersonName", each(&[("PersonGivenName", "Jo"), ("PersonSurName", surname)]))
}

/// A mark of 4 by 4 pixels, mirrored, of a left index finger, with one automatic minutia.
pub fn marked_request() -> String {
    let place = |x, y| {
        each(&[
            ("ImageLocationHorizontalCoordinateMeasure", x),
            ("ImageLocationVerticalCoordinateMeasure", y),
        ])
    };
    let outline =
        [("0", "0"), ("20", "0"), ("20", "20")].map(|(x, y)| at("ImageSegmentVertex", place(x, y)));
    let size = each(&[("ImageSegmentWidthMeasure", "20"), ("ImageSegmentHeightMeasure", "20")]);
    let minutia =
        each(&[("ImageLocationThetaAngleMeasure", "270"), ("EFSMinutiaCategoryCode", "B")]);
    let method = each(&[
        ("MinutiaeFeatureDetectionFieldListText", "ALL"),
        ("MinutiaeFeatureDetectionMethodCode", "AUTO"),
        ("VendorIdentification/IdentificationID", "Acme"),
    ]);
    let features = at(
        "FrictionRidgeImageRegionOfInterest",
        size + &at("ImageSegmentPolygon", outline.concat()),
    ) + &each(&[
        ("FingerprintImageFingerprintOrientation/OrientationAngleValue", "-36"),
        ("MinutiaeFingerLocation/FingerPositionCode", "7"),
        ("FingerprintPatternClassification/FingerprintPatternGeneralClassCode", "WU"),
        ("FrictionRidgeImageLateralReversalCode", "L"),
    ]) + &at("MinutiaeCore", place("10", "5"))
        + &at("EFSMinutia", place("15", "10") + &minutia)
        + &at("MinutiaeFeatureDetection", method);
    let features =
        record("PackageMinutiaeRecord", 9, 1, &at("ExtendedFeatureSetMinutiae", features));
    package("MPS", "INT-I", "", "", &(features + &image(13, 1, 0, &GrayImage::new(4, 4))))
}

/// INTERPOL's SRE for the candidate at `rank` of three, hit on the right index finger.
pub fn hit(answers: &str, rank: usize, surname: &str, prints: &[(u8, &GrayImage)]) -> String {
    let number = each(&[
        ("LocationCountryISO3166Alpha3Code", "XXA"),
        ("IdentificationID", &format!("4{rank}")),
    ]);
    let list = at("TransactionCandidate/CandidateSequenceID/IdentificationID", rank)
        + &each(&[
            ("TransactionCandidatesTotalQuantity", "3"),
            ("TransactionSearchResultsCode", "I"),
        ]);
    let details = at("RecordSubject", at("PersonFather", name("Father")) + &name(surname))
        + &at("RecordMetadata/NationalPersonIdentifier", number)
        + &at("RespondentsList", list)
        + &at("LatentMatchingPosition/LatentMatchingPositionCandidate", 2);
    package("SRE", "INT-I", answers, &details, &images(prints))
}

/// EBTS's SRL with one candidate for each print: `Name1,Jo (N1)` with a score of 901, and so on.
pub fn candidate_list(prints: &[(u8, &GrayImage)]) -> String {
    let candidate = |rank| {
        let number = at("PersonFBIIdentification/IdentificationID", format!("N{rank}"));
        at("Candidate", name(&format!("Name{rank}")) + &number)
            + &at("CandidateListMatchScore", 900 + rank)
    };
    let list =
        at("TransactionCandidateList", (1..=prints.len()).map(candidate).collect::<String>());
    package("SRL", "NORAM", "7", &list, &images(prints))
}

/// One person's right middle finger, as Type-4.
pub fn card(grey: &GrayImage) -> String {
    let fields = each(&[
        ("ImageCaptureDetail/CaptureResolutionCode", "0"),
        ("ImageCompressionAlgorithmCode", "0"),
        ("FingerprintImagePosition/FingerPositionCode", "3"),
        ("FingerprintImageImpressionCaptureCategoryCode", "1"),
    ]);
    let body = at("FingerprintImage", pixels(grey) + &fields);
    let print = record("PackageHighResolutionGrayscaleImageRecord", 4, 1, &body);
    package("CAR", "NORAM", "", &at("RecordSubject", name("Müller")), &print)
}
