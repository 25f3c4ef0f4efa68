//! Whose the known prints of a transaction are.

use std::collections::BTreeSet;

use unicode_normalization::UnicodeNormalization;

use super::Transaction;
use super::record::LogicalRecord;
use crate::formats::Item;

/// The Type-1 field that names whose rules Type-2 follows.
const DOMAIN: u16 = 13;
/// EBTS's list of candidates, each with a number and a name.
const CANDIDATES: u16 = 64;

/// The Type-2 fields that say who a person is.
struct Fields {
    name: u16,
    /// The first that is filled counts.
    numbers: &'static [u16],
}

/// The FBI number, else the state's.
const EBTS: Fields = Fields { name: 18, numbers: &[14, 15] };
/// The criminal reference number, else the other one. Here 2.014 and 2.018 mean other things.
const INTERPOL: Fields = Fields { name: 30, numbers: &[10, 11] };

/// Gives the known prints their subjects, and returns what the user should know. `is_whole` says
/// that no image was lost.
pub(super) fn assign(
    transaction: &Transaction,
    file: &str,
    items: &mut [Item],
    is_whole: bool,
) -> Option<String> {
    let header = &transaction.records()[0];
    let details: Vec<_> =
        transaction.records().iter().filter(|record| record.kind() == 2).collect();
    let people: BTreeSet<_> = details.iter().filter_map(|record| person(header, record)).collect();
    let candidates = details.iter().filter(|record| !is_interpol(header, record));
    let candidates: Vec<_> = candidates.flat_map(|record| record.rows(CANDIDATES)).collect();
    let is_list = matches!(transaction.purpose().trim(), "SRL" | "SRT") || !candidates.is_empty();
    let mut prints: Vec<_> = items.iter_mut().filter(|item| !item.latent).collect();
    if !is_list && people.len() < 2 {
        // The fingers on one card are one person's, even if the card does not say whose.
        let is_card = prints.iter().filter(|item| item.print.is_some()).count() > 1;
        let subject = people.into_iter().next().or_else(|| is_card.then(|| file.to_owned()));
        prints.iter_mut().for_each(|item| item.subject.clone_from(&subject));
        return None;
    }
    // Only the order ties a list's images to its names, so none of either may be missing.
    let in_order = is_whole && candidates.len() == prints.len();
    for (index, item) in prints.iter_mut().enumerate() {
        let own = details.iter().filter(|record| details.len() > 1 && record.idc() == item.idc);
        let own = own.filter_map(|record| person(header, record)).next();
        let listed = candidates.get(index).filter(|_| in_order);
        item.subject = own.or_else(|| listed.and_then(|row| described(row.text(1), row.text(0))));
    }
    let unknown = prints.iter().filter(|item| item.subject.is_none()).count();
    (unknown > 0).then(|| {
        format!("the file is about several people and does not say whose each print is, so {unknown} have no subject")
    })
}

fn is_interpol(header: &LogicalRecord, details: &LogicalRecord) -> bool {
    let domain = header.row(DOMAIN).text(0).to_uppercase();
    domain.starts_with("INT-I")
        || domain.starts_with("INTERPOL")
        || domain.is_empty()
            && details.field(INTERPOL.name).is_some()
            && details.field(EBTS.name).is_none()
}

fn person(header: &LogicalRecord, details: &LogicalRecord) -> Option<String> {
    let fields = if is_interpol(header, details) { INTERPOL } else { EBTS };
    // Some agencies give the parts of a name, or of a number, as separate items.
    let text = |field| details.row(field).filled().collect::<Vec<_>>().join(",");
    let number = fields.numbers.iter().map(|&field| text(field)).find(|text| !text.is_empty());
    described(&text(fields.name), &number.unwrap_or_default())
}

fn described(name: &str, number: &str) -> Option<String> {
    let text = match (name, number) {
        ("", "") => return None,
        (only, "") | ("", only) => only.to_owned(),
        _ => format!("{name} ({number})"),
    };
    Some(text.nfc().collect())
}
