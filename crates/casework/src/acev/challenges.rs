//! What an examiner must answer in writing before an opinion is signed.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::persons::Identity;
use crate::{Comparison, Conclusion, Detail, Mark, Purpose, Record, Value};

/// A contradiction or a gap. Each can have a good reason, such as one person under two names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Challenge {
    SeveralPersons,
    SeveralFingers,
    IdentifiedAndExcluded,
    NoFeatures,
    NoBasis,
    Discrepancy,
    NoConclusion,
    ListUnfinished,
}

impl fmt::Display for Challenge {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::SeveralPersons => "The mark is identified to more than one person",
            Self::SeveralFingers => "The mark is identified to more than one finger of a person",
            Self::IdentifiedAndExcluded => "One finger is both identified and excluded",
            Self::NoFeatures => "A conclusion of same source rests on no paired features",
            Self::NoBasis => "A conclusion of same source has no written basis",
            Self::Discrepancy => "A print is identified in spite of a noted discrepancy",
            Self::NoConclusion => "The mark is of value, but has no conclusion",
            Self::ListUnfinished => "Nothing is identified, and some prints have no conclusion",
        })
    }
}

/// A full stop or a dash explains nothing.
pub(super) fn has_words(text: &str) -> bool {
    text.contains(char::is_alphabetic)
}

impl Record {
    pub fn challenges(&self, mark: &Mark) -> Vec<Challenge> {
        let concluded = |wanted: Conclusion| {
            let all = mark.comparisons.iter().filter(move |it| it.1.conclusion == Some(wanted));
            all.map(|(id, comparison)| (&self.marks[id.0], comparison))
        };
        let identified = || concluded(Conclusion::Identification);
        let same_source = || identified().chain(concluded(Conclusion::SupportForSame));
        let finger = |(print, comparison): (&Mark, &Comparison)| {
            let position = comparison.position.or(print.exemplar.as_ref()?.finger)?;
            Some((print.identity(), position.sole_finger()?))
        };
        let known = identified().filter(|(print, _)| print.exemplar.is_some());
        let persons: BTreeSet<_> = known.map(|(print, _)| print.identity()).collect();
        let fingers: BTreeSet<_> = identified().filter_map(finger).collect();
        let has_two_fingers =
            |person: &Identity| fingers.iter().filter(|it| it.0 == *person).count() > 1;
        let is_open = |&print: &_| self.conclusion(mark.id, print).is_none();
        let of_value = mark.findings.value.is_some_and(Value::comparable);
        let any = mark.comparisons.values().any(|comparison| comparison.conclusion.is_some());
        let mut excluded = concluded(Conclusion::Exclusion).filter_map(finger);
        let mut notes = identified().flat_map(|(_, comparison)| &comparison.notes);
        [
            (Challenge::SeveralPersons, persons.len() > 1),
            (Challenge::SeveralFingers, persons.iter().any(has_two_fingers)),
            (Challenge::IdentifiedAndExcluded, excluded.any(|it| fingers.contains(&it))),
            (Challenge::NoFeatures, same_source().any(|it| it.1.pairs.is_empty())),
            (Challenge::NoBasis, same_source().any(|it| !has_words(&it.1.reason))),
            (Challenge::Discrepancy, notes.any(|note| note.detail == Detail::Discrepancy)),
            (Challenge::NoConclusion, of_value && !any),
            (
                Challenge::ListUnfinished,
                self.purpose == Purpose::Review
                    && any
                    && identified().next().is_none()
                    && self.pool(mark.id).iter().any(is_open),
            ),
        ]
        .into_iter()
        .filter_map(|(challenge, applies)| applies.then_some(challenge))
        .collect()
    }
}
