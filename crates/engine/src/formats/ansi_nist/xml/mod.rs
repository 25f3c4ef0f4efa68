//! The XML encoding, read by giving each record the fields that it would have in the Traditional
//! one. Elements are known by their local names, since editions differ in their namespaces.

mod element;
mod features;
mod images;
mod texts;

use std::io::Read;

use element::Element;
use roxmltree::{Document, ParsingOptions};

use super::record::LogicalRecord;
use super::transaction::MAX_RECORDS;
use super::{Transaction, subject};
use crate::formats::{Error, disk};

const PACKAGE: &str = "NISTBiometricInformationExchangePackage";

pub const MAX_MEGABYTES: u64 = 256;
/// A card with ten fingers' features has some 100,000 elements, texts and comments.
const MAX_NODES: u32 = 2_000_000;
const MAX_DEPTH: u8 = 64;

/// Whether a file that begins with `bytes` is a transaction in XML.
pub fn recognises(bytes: &[u8]) -> bool {
    let mut start = Vec::new();
    let bytes = &bytes[..bytes.len().min(disk::START)];
    _ = encoding_rs_io::DecodeReaderBytes::new(bytes).read_to_end(&mut start);
    let start = String::from_utf8_lossy(&start);
    start.trim_start_matches('\u{feff}').trim_start().starts_with('<') && start.contains(PACKAGE)
}

pub(super) fn parse(bytes: &[u8]) -> Result<Transaction, Error> {
    disk::check_length(bytes.len() as u64, MAX_MEGABYTES)?;
    let text = disk::text(bytes).unwrap_or_else(|_| disk::name_text(bytes));
    // Without a DTD there are no entities, so nothing expands and no other file is read.
    let options = ParsingOptions { allow_dtd: false, nodes_limit: MAX_NODES, ..Default::default() };
    let document = Document::parse_with_options(text.trim_start(), options).map_err(refusal)?;
    check_depth(&document)?;
    let package = Element::root(&document).find(PACKAGE);
    let package = package.ok_or_else(|| damaged("it holds no information exchange package"))?;
    let mut elements = package.children().filter(|it| it.name().starts_with("Package"));
    let header = elements.next().filter(|first| kind(*first) == 1);
    let mut records = vec![texts::header(header.ok_or_else(|| damaged("Type-1 is missing"))?)];
    let is_interpol = subject::names_interpol(&records[0]);
    for element in elements {
        if records.len() > MAX_RECORDS {
            return Err(damaged("it holds over 999 records"));
        }
        let idc = element.own_text(&["ImageReferenceIdentification", "ImageReferenceID"]);
        let mut record = LogicalRecord::new(kind(element), idc.parse().ok());
        match record.kind() {
            2 if is_interpol => texts::interpol(element, &mut record),
            2 => texts::ebts(element, &mut record),
            3..=8 => record = images::binary(element, record.kind(), idc.parse().unwrap_or(0))?,
            9 => features::read(element, &mut record),
            13..=15 => images::tagged(element, &mut record),
            _ => {}
        }
        records.push(record);
    }
    Ok(Transaction::of(records))
}

/// The type that a record states or, in the editions where it states none, that its name implies.
fn kind(record: Element) -> u8 {
    record.own_text(&["RecordCategoryCode"]).parse().unwrap_or(match record.name() {
        "PackageInformationRecord" => 1,
        "PackageDescriptiveTextRecord" => 2,
        "PackageHighResolutionGrayscaleImageRecord" => 4,
        "PackageMinutiaeRecord" => 9,
        "PackageLatentImageRecord" => 13,
        "PackageFingerprintImageRecord" | "PackageFingerImpressionImageRecord" => 14,
        "PackagePalmprintImageRecord" => 15,
        _ => 0,
    })
}

/// Elements are looked for below other elements, which takes time with the depth.
fn check_depth(document: &Document) -> Result<(), Error> {
    let mut depths = Vec::new();
    for node in document.descendants() {
        let above = node.parent().and_then(|parent| depths.get(parent.id().get_usize()));
        let depth = above.map_or(0, |depth| depth + 1);
        if depth > MAX_DEPTH {
            return Err(Error::invalid(format!("the XML is nested over {MAX_DEPTH} levels deep")));
        }
        depths.push(depth);
    }
    Ok(())
}

fn refusal(error: roxmltree::Error) -> Error {
    match error {
        roxmltree::Error::DtdDetected => Error::invalid(
            "XML with a DOCTYPE is refused, since its entities could expand without limit",
        ),
        roxmltree::Error::NodesLimitReached => {
            Error::invalid("the XML is over the limit of 2 million elements and texts")
        }
        other => damaged(other),
    }
}

fn damaged(detail: impl std::fmt::Display) -> Error {
    Error::damaged("ANSI/NIST XML", detail)
}
