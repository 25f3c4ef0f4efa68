//! Whose the known prints of a transaction are. A print gets a name only where the file leaves no
//! doubt, since a wrong one would put an identification on the wrong person.

use unicode_normalization::UnicodeNormalization;

use super::record::{Items, LogicalRecord};
use super::{Respondent, Transaction};
use crate::formats::Item;
use crate::print::Position;

/// The Type-1 field that names whose rules Type-2 follows.
const DOMAIN: u16 = 13;

/// In EBTS, the candidates, each with a number and a name. In INTERPOL's profile, the place of
/// the message's one candidate on the list.
pub(super) const CANDIDATES: u16 = 64;
/// Beside EBTS's candidates: their positions, how many of them have images, and their scores.
pub(super) const FINGERS: u16 = 74;
pub(super) const PICTURED: u16 = 79;
pub(super) const SCORES: u16 = 89;
/// The list of later editions of EBTS, which holds all that and each candidate's IDC.
const INVESTIGATIVE_LIST: u16 = 2033;
/// INTERPOL's position of the mark, and of the candidate's print that was hit.
pub(super) const HIT: u16 = 77;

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

/// An image record that is, or would have been, a known print.
struct Slot {
    record: usize,
    idc: Option<u8>,
    /// `None` if the record is empty, damaged or lost.
    item: Option<usize>,
    position: Option<Position>,
}

/// Gives the known prints their subjects. Returns the people in the file's order, and what the
/// user should know. `sources` are the items' records, and `kinds` the types of all records.
pub(super) fn assign(
    transaction: &Transaction,
    file: &str,
    items: &mut [Item],
    sources: &[usize],
    kinds: &[u8],
) -> (Vec<Respondent>, Option<String>) {
    let records = transaction.records();
    let slot = |(record, kind): (usize, &u8)| {
        let item = sources.iter().position(|&source| source == record);
        let is_known = item.map_or(matches!(kind, 4 | 14 | 15), |item| !items[item].latent);
        let idc = records.get(record).and_then(LogicalRecord::idc);
        let position = item.and_then(|item| items[item].finger);
        is_known.then_some(Slot { record, idc, item, position })
    };
    let slots: Vec<_> = kinds.iter().enumerate().filter_map(slot).collect();
    let details: Vec<_> = records.iter().enumerate().filter(|it| it.1.kind() == 2).collect();
    let named = details.iter().filter_map(|&(at, record)| Some((at, person(&records[0], record)?)));
    let named: Vec<_> = named.collect();
    let is_several = named.iter().any(|(_, name)| *name != named[0].1);
    let is_list = matches!(transaction.purpose().trim(), "SRL" | "SRT");

    let ebts = details.iter().filter(|(_, record)| !is_interpol(&records[0], record));
    let mut people: Vec<_> = ebts.flat_map(|(_, record)| listed(record, &slots)).collect();
    if is_several || is_list && people.is_empty() && details.len() > 1 {
        people = by_own_record(records, &named, &slots, &people);
    } else if people.is_empty() && !is_list {
        // The fingers on one card are one person's, even if the card does not say whose.
        let prints: Vec<_> = slots.iter().filter_map(|slot| slot.item).collect();
        let is_card = prints.iter().filter(|&&item| items[item].print.is_some()).count() > 1;
        let subject = named.first().map(|it| it.1.clone()).or(is_card.then(|| file.to_owned()));
        if subject.is_some() || !prints.is_empty() {
            people.push(Respondent { rank: Some(1), subject, prints, ..Respondent::default() });
        }
    }
    let mut owned = vec![false; items.len()];
    for person in &people {
        for &print in &person.prints {
            (items[print].subject, owned[print]) = (person.subject.clone(), true);
        }
    }
    let unknown = slots.iter().filter(|slot| slot.item.is_some_and(|item| !owned[item])).count();
    let doubt = (unknown > 0).then(|| {
        format!("the file is about several people and does not say whose each print is, so {unknown} have no subject")
    });
    (people, doubt)
}

/// The candidates of an EBTS list, with their prints where those can be told.
fn listed(details: &LogicalRecord, slots: &[Slot]) -> Vec<Respondent> {
    let later = details.rows(INVESTIGATIVE_LIST);
    let is_later = !later.is_empty();
    let rows = if is_later { later } else { details.rows(CANDIDATES) };
    // A column of another length cannot be set beside the names.
    let column = |field| Some(details.rows(field)).filter(|column| column.len() == rows.len());
    let (scores, fingers) = (column(SCORES), column(FINGERS));
    let candidate = |(index, row): (usize, &Items)| {
        let cell = |column: &Option<Vec<Items>>, item| match is_later {
            true => row.text(item).to_owned(),
            false => column.as_ref().map(|all| all[index].text(0).to_owned()).unwrap_or_default(),
        };
        let (number, name) = (row.text(0), row.text(1));
        // Namesakes are different people until a number says otherwise.
        let is_shared = || rows.iter().filter(|other| other.text(1) == name).count() > 1;
        let place = format!("candidate {}", index + 1);
        let is_unclear = number.is_empty() && !name.is_empty() && is_shared();
        Respondent {
            rank: Some(index + 1),
            subject: described(name, if is_unclear { &place } else { number }),
            score: cell(&scores, 6).parse().ok().filter(|score: &f32| score.is_finite()),
            position: cell(&fingers, 4).parse().ok().and_then(Position::from_code),
            prints: Vec::new(),
        }
    };
    let rows_read = rows.iter().take(super::transaction::MAX_RECORDS);
    let mut people: Vec<_> = rows_read.enumerate().map(candidate).collect();
    let idc = |row: &Items| row.number::<u8>(9).ok().filter(|_| is_later);
    let shares: Vec<Vec<&Slot>> = if rows.iter().any(|row| idc(row).is_some()) {
        let own =
            |row| slots.iter().filter(|slot| slot.idc.is_some() && slot.idc == idc(row)).collect();
        rows.iter().map(own).collect()
    } else {
        let pictured = details.row(PICTURED).number(0).ok();
        in_order(&people, slots, pictured).map(|share| share.iter().collect()).collect()
    };
    for (person, share) in people.iter_mut().zip(shares) {
        person.prints = share.iter().filter_map(|slot| slot.item).collect();
    }
    people
}

/// Each candidate's share of the images, if only one division fits: one image each, or the same
/// positions for each. The list may go on beyond the `pictured` candidates.
fn in_order<'a>(
    people: &[Respondent],
    slots: &'a [Slot],
    pictured: Option<usize>,
) -> impl Iterator<Item = &'a [Slot]> + use<'a> {
    let fits = |&each: &usize| {
        let shares = || slots.chunks(each);
        let same = |share: &[Slot]| {
            let positions = share.iter().zip(slots).map(|(a, b)| a.position.zip(b.position));
            positions.flatten().all(|(a, b)| a == b)
        };
        let differ = |(at, slot): (usize, &Slot)| {
            slot.item.is_none()
                || slot.position.is_some()
                    && slots[..at].iter().all(|other| other.position != slot.position)
        };
        let shows_hit = |(share, person): (&[Slot], &Respondent)| {
            let agrees = |(a, b): (Position, Position)| a.may_show(b) || b.may_show(a);
            share.iter().any(|slot| slot.position.zip(person.position).is_none_or(agrees))
        };
        let is_regular = || shares().all(same) && slots[..each].iter().enumerate().all(differ);
        people.len() == 1 || (each == 1 || is_regular()) && shares().zip(people).all(shows_hit)
    };
    let counts = [Some(people.len()), pictured.filter(|&count| count < people.len())];
    let counts = counts.into_iter().flatten().filter(|&count| count > 0 && !slots.is_empty());
    let counts = counts.filter(|&count| slots.len().is_multiple_of(count));
    let divisions: Vec<_> = counts.map(|count| slots.len() / count).filter(fits).collect();
    let each = if let [only] = divisions[..] { Some(only) } else { None };
    each.into_iter().flat_map(|each| slots.chunks(each))
}

/// One person for each Type-2 record that names one. An image is theirs by its IDC or, where the
/// images stand between those records, by following theirs.
fn by_own_record(
    records: &[LogicalRecord],
    named: &[(usize, String)],
    slots: &[Slot],
    listed: &[Respondent],
) -> Vec<Respondent> {
    let by_idc = |slot: &Slot| {
        let mut sharing =
            named.iter().filter(|it| slot.idc.is_some() && records[it.0].idc() == slot.idc);
        sharing.next().filter(|_| sharing.next().is_none()).map(|it| it.0)
    };
    let is_between = slots.iter().any(|slot| named.iter().any(|it| it.0 > slot.record));
    let by_place = |slot: &Slot| {
        let before = records.iter().take(slot.record).rposition(|record| record.kind() == 2);
        before.filter(|_| is_between)
    };
    let owner = |slot: &Slot| match (by_idc(slot), by_place(slot)) {
        (Some(one), Some(other)) if one != other => None,
        (one, other) => one.or(other),
    };
    let owners: Vec<_> = slots.iter().map(owner).collect();
    let mut people = listed.to_vec();
    if owners.iter().all(Option::is_none) && !listed.is_empty() {
        return people;
    }
    people.iter_mut().for_each(|person| person.prints.clear());
    for (record, subject) in named {
        let own = slots.iter().zip(&owners).filter(|(_, owner)| **owner == Some(*record));
        let prints = own.filter_map(|(slot, _)| slot.item).collect();
        match people
            .iter_mut()
            .find(|it| it.subject.as_ref() == Some(subject) && it.prints.is_empty())
        {
            Some(person) => person.prints = prints,
            None => people.push(Respondent {
                rank: listed.is_empty().then_some(people.len() + 1),
                subject: Some(subject.clone()),
                score: records[*record]
                    .row(SCORES)
                    .number(0)
                    .ok()
                    .filter(|it: &f32| it.is_finite()),
                position: None,
                prints,
            }),
        }
    }
    people
}

pub(super) fn names_interpol(header: &LogicalRecord) -> bool {
    let domain = header.row(DOMAIN).text(0).to_uppercase();
    domain.starts_with("INT-I") || domain.starts_with("INTERPOL")
}

pub(super) fn is_interpol(header: &LogicalRecord, details: &LogicalRecord) -> bool {
    names_interpol(header)
        || header.row(DOMAIN).text(0).is_empty()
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
