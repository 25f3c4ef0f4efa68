//! What the examiner should know about the people's prints: their sequence, and who is who.

use std::sync::Arc;

use engine::cards::{Fingertip, SAME_SKIN, check_sequence};
use engine::print::Segment;

use super::prints::{Prints, Read};
use crate::{Exemplar, MarkId, Record};

/// So many fingers of a person are compared with the others', and so many of those must agree.
const COMPARED: usize = 3;
const AGREEING: usize = 2;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Note {
    /// About a print, or about all of its person's together.
    Remark(String),
    Unread(String),
    /// The person's fingers agree with those of the person who has this print.
    SameAs(MarkId),
}

#[derive(Default)]
pub(super) struct Checked {
    prints: Arc<Prints>,
    claims: Vec<(Option<Exemplar>, Vec<Segment>)>,
    /// Each with a print of the person whom it concerns.
    pub notes: Vec<(MarkId, Note)>,
}

fn claims(record: &Record) -> Vec<(Option<Exemplar>, Vec<Segment>)> {
    record.own_prints().map(|print| (print.exemplar.clone(), record.segments(print.id))).collect()
}

impl Checked {
    pub fn is_current(&self, record: &Record, prints: &Arc<Prints>) -> bool {
        self.claims == claims(record)
            && (self.claims.is_empty() || Arc::ptr_eq(&self.prints, prints))
    }

    pub fn of(record: &Record, prints: &Arc<Prints>) -> Self {
        let unread = prints
            .outcomes()
            .filter_map(|(id, read)| Some((id, Note::Unread(read.as_ref().err()?.clone()))));
        let (mut notes, mut hands): (Vec<_>, Vec<(MarkId, Vec<Fingertip>)>) =
            (unread.collect(), Vec::new());
        for person in record.persons() {
            let own: Vec<(MarkId, &Read)> =
                prints.read().filter(|(id, _)| person.prints.contains(id)).collect();
            let Some(&(first, _)) = own.first() else { continue };
            let mut tips = Vec::new();
            for &(id, read) in &own {
                let print = &record.marks[id.0];
                let is_confirmed = print.exemplar.as_ref().is_some_and(|source| source.confirmed);
                if !is_confirmed && record.segments(id) == read.split.segments {
                    notes.extend(
                        read.split.remarks.iter().map(|text| (id, Note::Remark(text.clone()))),
                    );
                }
                tips.extend(read.tips(record, print));
            }
            let sequence = check_sequence(&tips).map(|text| (first, Note::Remark(text)));
            notes.extend(sequence.filter(|note| !notes.contains(note)));
            for (other, theirs) in &hands {
                if is_one_person(&tips, theirs) {
                    notes.extend([(first, Note::SameAs(*other)), (*other, Note::SameAs(first))]);
                }
            }
            hands.push((first, tips));
        }
        Self { prints: prints.clone(), claims: claims(record), notes }
    }
}

fn is_one_person(ours: &[Fingertip], theirs: &[Fingertip]) -> bool {
    let namesakes = |position| theirs.iter().filter(move |other| other.position == position);
    let shared = ours.iter().filter(|tip| namesakes(tip.position).next().is_some());
    let agrees = |tip: &&Fingertip| {
        let probe = tip.probe();
        namesakes(tip.position).any(|other| probe.quick_score(&other.template) >= SAME_SKIN)
    };
    Fingertip::clearest(shared.cloned().collect(), COMPARED).iter().filter(agrees).count()
        >= AGREEING
}
