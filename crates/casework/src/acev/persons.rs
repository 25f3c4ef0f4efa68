//! The people whose prints a case holds, and what comparisons say about each as a whole.

use std::collections::BTreeMap;
use std::fmt;

use engine::print::Position;
use serde::{Deserialize, Serialize};

use crate::{Conclusion, Exemplar, Mark, MarkId, Record, Skin};

/// The three parts of each palm, which must all be compared before a person's palms are excluded.
const PALM_PARTS: std::ops::RangeInclusive<u8> = 31..=36;
/// Positions that do not say which skin they show, or that show only the tips of fingers.
const VAGUE_POSITIONS: [u8; 8] = [19, 20, 29, 30, 51, 52, 53, 54];

/// Why a person's prints are in the case.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Role {
    #[default]
    Candidate,
    Suspect,
    /// Someone with legitimate access.
    Elimination,
}

impl Role {
    pub const ALL: [Self; 3] = [Self::Suspect, Self::Elimination, Self::Candidate];
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Candidate => "Candidate",
            Self::Suspect => "Suspect",
            Self::Elimination => "Elimination",
        })
    }
}

/// Everyone who has had a print in the case, numbered for good in the order of arrival.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Register(BTreeMap<Identity, (usize, Vec<MarkId>)>);

/// Prints are one person's if they have one subject, in any letter case. A print without a subject stands alone,
/// with its parts.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Identity {
    Subject(String),
    Unnamed(MarkId),
}

impl Mark {
    pub(crate) fn identity(&self) -> Identity {
        match self.exemplar.as_ref().map(|source| source.subject.trim()) {
            None | Some("") => Identity::Unnamed(self.whole().unwrap_or(self.id)),
            Some(subject) => Identity::Subject(subject.to_lowercase()),
        }
    }

    /// Whether nothing that the case knows keeps two prints from showing one finger.
    pub(crate) fn may_share_skin(&self, other: &Self) -> bool {
        let finger = |print: &Self| print.exemplar.as_ref()?.finger?.sole_finger();
        self.identity() == other.identity()
            && finger(self).zip(finger(other)).is_none_or(|(one, other)| one == other)
    }
}

impl Register {
    pub(crate) fn enter(&mut self, print: &Mark) {
        if print.exemplar.is_some() {
            let next = self.0.len() + 1;
            let (_, prints) = self.0.entry(print.identity()).or_insert((next, Vec::new()));
            prints.extend(Some(print.id).filter(|id| !prints.contains(id)));
        }
    }

    /// The number of a print's person, and the print's place among that person's.
    fn place(&self, print: &Mark) -> (usize, usize) {
        self.0.get(&print.identity()).map_or((0, 0), |(number, prints)| {
            (*number, prints.iter().position(|&id| id == print.id).unwrap_or(0))
        })
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Person {
    pub number: usize,
    /// The subject or, failing that, the label of the only print.
    pub name: String,
    pub role: Role,
    /// The examiner added prints under this name. The others only came up in a list.
    pub is_named_in_case: bool,
    pub prints: Vec<MarkId>,
}

fn label(number: usize) -> String {
    format!("Person {number}")
}

impl Person {
    /// A label that tells neither name nor role.
    pub fn neutral_label(&self) -> String {
        label(self.number)
    }
}

/// What an examiner's comparisons say about a person.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    /// The conclusion nearest to identification, other than an exclusion.
    Concluded(Conclusion),
    /// All the skin that could have left the mark was compared.
    Excluded,
    /// Every print compared was excluded, but this skin was not among them.
    Incomplete {
        fingers: bool,
        palms: bool,
    },
    NotCompared,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Concluded(conclusion) => return conclusion.fmt(f),
            Self::Excluded => "Excluded",
            Self::Incomplete { fingers: true, palms: true } => {
                "Incomplete: fingers and palms needed"
            }
            Self::Incomplete { fingers: true, .. } => "Incomplete: fingers needed",
            Self::Incomplete { .. } => "Incomplete: palms needed",
            Self::NotCompared => "Not compared",
        })
    }
}

impl Record {
    /// In the order of their numbers. A print that was removed counts only if it was viewed.
    pub fn persons(&self) -> Vec<Person> {
        let person = |(identity, (number, prints)): (&Identity, &(usize, Vec<MarkId>))| {
            let is_held = |print: &&Mark| {
                print.identity() == *identity
                    && (!print.removed || self.viewings.iter().any(|it| it.against == print.id))
            };
            let prints: Vec<_> =
                prints.iter().map(|id| &self.marks[id.0]).filter(is_held).collect();
            let role = prints.iter().flat_map(|print| &print.exemplar).map(Exemplar::role).max()?;
            let is_added = prints.iter().any(|print| !print.is_from_gallery());
            Some(Person {
                number: *number,
                name: prints[0].subject().trim().into(),
                role,
                is_named_in_case: role != Role::Candidate
                    || is_added && matches!(identity, Identity::Subject(_)),
                prints: prints.iter().map(|print| print.id).collect(),
            })
        };
        let mut persons: Vec<_> = self.register.0.iter().filter_map(person).collect();
        persons.sort_by_key(|person| person.number);
        persons
    }

    /// The neutral label of a print's person.
    pub fn neutral_person(&self, print: &Mark) -> String {
        label(self.register.place(print).0)
    }

    /// A print by its person's number and its position, with no name, role or file name.
    pub(crate) fn neutral_label(&self, print: &Mark) -> String {
        let (person, place) = (self.neutral_person(print), self.register.place(print).1);
        match print.exemplar.as_ref().and_then(Exemplar::position_name) {
            Some(position) => format!("{person}, {position}"),
            None if self.has_parts(print.id) => format!("{person}, all of a print"),
            None if place == 0 => person,
            None => format!("{person}, print {}", place + 1),
        }
    }

    pub fn outcome(&self, mark: &Mark, person: &Person) -> Outcome {
        let compared = person.prints.iter().filter_map(|id| {
            let comparison = mark.comparisons.get(id)?;
            Some((comparison.conclusion?, comparison.position, self.marks[id.0].exemplar.as_ref()?))
        });
        let is_compared = |skin: Position| {
            compared.clone().any(|(_, part, source)| match part.or(source.finger) {
                Some(shown) => !VAGUE_POSITIONS.contains(&shown.code()) && shown.may_show(skin),
                None => source.card && skin.is_finger(),
            })
        };
        match compared.clone().map(|(conclusion, ..)| conclusion).max() {
            None => Outcome::NotCompared,
            Some(Conclusion::Exclusion) => {
                let left_by = mark.findings.notes.skin;
                let mut palm_parts = PALM_PARTS.filter_map(Position::from_code);
                let fingers = left_by != Skin::Palm && !Position::fingers().all(is_compared);
                let palms = left_by != Skin::Finger && !palm_parts.all(is_compared);
                if fingers || palms {
                    Outcome::Incomplete { fingers, palms }
                } else {
                    Outcome::Excluded
                }
            }
            Some(strongest) => Outcome::Concluded(strongest),
        }
    }
}
