//! The people whose prints a case holds, and what comparisons say about each as a whole.

use std::collections::BTreeMap;
use std::fmt;

use engine::print::Position;
use serde::{Deserialize, Serialize};

use super::lists::code;
use crate::signing::keys::plain_name;
use crate::{Conclusion, Digest, Exemplar, Mark, MarkId, Record, Skin};

/// The three parts of each palm, which must all be compared before a person's palms are excluded.
const PALM_PARTS: std::ops::RangeInclusive<u8> = 31..=36;
/// Positions that do not say which part of a palm they show.
const VAGUE_PALMS: [u8; 3] = [20, 29, 30];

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
pub(crate) struct Register {
    persons: BTreeMap<Identity, (usize, Vec<MarkId>)>,
    /// An odd factor and an offset, which take each number to a code of its own.
    lot: Option<(u16, u16)>,
}

/// Prints are one person's if they have one subject, in any letter case and spacing. A print without
/// a subject stands alone, with its parts.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Identity {
    Subject(String),
    Unnamed(MarkId),
}

impl Mark {
    pub(crate) fn identity(&self) -> Identity {
        match self.exemplar.as_ref().map(|source| source.subject.trim()) {
            None | Some("") => Identity::Unnamed(self.whole().unwrap_or(self.id)),
            Some(subject) => Identity::Subject(plain_name(subject)),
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
            let next = self.persons.len() + 1;
            let (_, prints) = self.persons.entry(print.identity()).or_insert((next, Vec::new()));
            prints.extend(Some(print.id).filter(|id| !prints.contains(id)));
        }
    }

    /// Gives everyone a new label, since the names behind the old ones have been shown.
    pub(crate) fn draw_lots(&mut self, dice: &Digest) {
        self.lot = Some((dice.number(0) | 1, dice.number(1)));
    }

    fn drawn(&self, number: usize) -> Option<u16> {
        self.lot.map(|(factor, offset)| (number as u16).wrapping_mul(factor).wrapping_add(offset))
    }

    fn label(&self, number: usize) -> String {
        self.drawn(number).map_or(first_label(number), |lot| format!("Person {}", code(lot)))
    }

    /// The number of a print's person, and the print's place among that person's.
    fn place(&self, print: &Mark) -> (usize, usize) {
        self.persons.get(&print.identity()).map_or((0, 0), |(number, prints)| {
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
    label: String,
}

/// What a person is called until the names of some mark are shown.
pub(crate) fn first_label(number: usize) -> String {
    format!("Person {number}")
}

impl Person {
    /// A label that tells neither name nor role.
    pub fn neutral_label(&self) -> String {
        self.label.clone()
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
    /// In the order of their numbers or, while names are withheld, of their labels. A print that was removed counts only if it was viewed.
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
                label: self.register.label(*number),
            })
        };
        let mut persons: Vec<_> = self.register.persons.iter().filter_map(person).collect();
        let is_discreet = self.withholds_any_names();
        let drawn = |number| self.register.drawn(number).filter(|_| is_discreet);
        persons.sort_by_key(|person| (drawn(person.number), person.number));
        persons
    }

    /// Orders prints so that their places do not tie a new label to an old one, or to a name.
    pub(crate) fn sort_by_label(&self, prints: &mut [MarkId]) {
        let number = |id: &MarkId| self.register.place(&self.marks[id.0]).0;
        prints.sort_by_cached_key(|id| self.register.drawn(number(id)));
    }

    /// The neutral label of a print's person.
    pub fn neutral_person(&self, print: &Mark) -> String {
        self.register.label(self.register.place(print).0)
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
            let mut shown = compared.clone().filter_map(|(_, part, source)| part.or(source.finger));
            // One conclusion on a card or a slap does not show that each finger was compared.
            shown.any(|shown| match skin.is_finger() {
                true => shown.sole_finger() == Some(skin),
                false => !VAGUE_PALMS.contains(&shown.code()) && shown.may_show(skin),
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
