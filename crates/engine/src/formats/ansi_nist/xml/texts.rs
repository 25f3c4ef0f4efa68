//! Type-1, and what Type-2 says about people and lists.

use super::element::{Element, filled};
use crate::formats::ansi_nist::record::LogicalRecord;
use crate::formats::ansi_nist::response::{ERROR, FINDING, MESSAGE};
use crate::formats::ansi_nist::subject::{CANDIDATES, FINGERS, HIT, PICTURED, SCORES};

const COUNTRY_AND_NUMBER: &[&str] = &["LocationCountryISO3166Alpha3Code", "IdentificationID"];
const FBI_NUMBER: &str = "PersonFBIIdentification|PersonUCNIdentification";

pub(super) fn header(element: Element) -> LogicalRecord {
    let mut header = LogicalRecord::new(1, None);
    let fields: [(u16, &[&str]); 9] = [
        (4, &["TransactionCategoryCode"]),
        (7, &["TransactionDestinationOrganization/IdentificationID|OrganizationID"]),
        (8, &["TransactionOriginatingOrganization/IdentificationID|OrganizationID"]),
        (9, &["TransactionControlIdentification|TransactionControlID"]),
        (10, &["TransactionControlReferenceIdentification|TransactionControlReferenceID"]),
        (11, &["NativeScanningResolutionValue"]),
        (12, &["NominalTransmittingResolutionValue"]),
        (13, &["TransactionDomainName", "DomainVersionNumberIdentification"]),
        (
            17,
            &[
                "TransactionDestinationOrganization/OrganizationName",
                "TransactionOriginatingOrganization/OrganizationName",
            ],
        ),
    ];
    for (number, paths) in fields {
        header.set_rows(number, filled(element.row(paths)));
    }
    header
}

/// As `SURNAME,GIVEN MIDDLE`. Only a person's own name is read, never a parent's or an alias.
fn name(person: Element) -> String {
    let Some(name) = person.children().find(|child| child.name() == "PersonName") else {
        return String::new();
    };
    let given =
        name.row(&["PersonGivenName", "PersonMiddleName", "PersonNameSuffixText"]).join(" ");
    let mut parts =
        vec![name.text("PersonSurName"), given.split_whitespace().collect::<Vec<_>>().join(" ")];
    parts.retain(|part| !part.is_empty());
    if parts.is_empty() { name.content() } else { parts.join(",") }
}

pub(super) fn interpol(element: Element, record: &mut LogicalRecord) {
    let subject = element.find("RecordSubject");
    record.set_rows(30, subject.and_then(|person| filled(vec![name(person)])));
    let place = [
        "CandidateSequenceID",
        "TransactionCandidateManualVerificationIndicator",
        "TransactionCandidatesTotalQuantity",
        "TransactionCategoryCode",
        "TransactionSearchResultsCode",
    ];
    let fields: [(u16, &str, &[&str]); 6] = [
        (7, "NationalCaseIdentifier", COUNTRY_AND_NUMBER),
        (10, "NationalPersonIdentifier", COUNTRY_AND_NUMBER),
        (11, "NationalBusinessReference", COUNTRY_AND_NUMBER),
        (CANDIDATES, "RespondentsList", &place),
        (ERROR, "ErrorMessage", &["ErrorCode", "ErrorFieldMnemonicCode", "ErrorMessageText"]),
        (
            HIT,
            "LatentMatchingPosition",
            &["LatentMatchingPositionSearch", "LatentMatchingPositionCandidate"],
        ),
    ];
    for (number, name, paths) in fields {
        record.set_rows(number, element.rows(name, paths));
    }
}

pub(super) fn ebts(element: Element, record: &mut LogicalRecord) {
    if let Some(person) = element.find("RecordSubject") {
        record.set_rows(14, filled(person.row(&[FBI_NUMBER])));
        record.set_rows(15, filled(person.row(&["PersonStateFingerprintIdentification"])));
        record.set_rows(18, filled(vec![name(person)]));
    }
    record.set_rows(FINDING, element.rows("TransactionSearchResultsCode", &[]));
    record.set_rows(MESSAGE, element.rows("TransactionStatusText", &[]));
    record.set_rows(PICTURED, element.rows("TransactionImagesRequestedQuantity", &[]));
    let Some(list) = element.find("TransactionCandidateList") else { return };
    let candidates = || list.all("Candidate");
    record.set_rows(CANDIDATES, candidates().map(|it| vec![it.text(FBI_NUMBER), name(it)]));
    record.set_rows(FINGERS, list.rows("FingerPositionCode|PalmPositionCode", &[]));
    record.set_rows(SCORES, list.rows("CandidateListMatchScore|CandidateMatchScoreValue", &[]));
}
