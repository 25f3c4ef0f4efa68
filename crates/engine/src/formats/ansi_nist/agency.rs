//! What a laboratory has agreed with the agency that searches its marks.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::record::DATA;
use crate::formats::Error;
use crate::print::Position;

/// The length of an agency identifier in EBTS.
pub(super) const IDENTIFIER: usize = 9;

/// Whose application profile a transaction follows.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Standard {
    /// The FBI's Electronic Biometric Transmission Specification.
    #[default]
    #[serde(rename = "EBTS", alias = "Ebts", alias = "ebts")]
    Ebts,
    #[serde(rename = "INTERPOL", alias = "Interpol", alias = "interpol")]
    Interpol,
}

impl Standard {
    pub const ALL: [Self; 2] = [Self::Ebts, Self::Interpol];

    /// The Type-2 fields that are filled from the request itself.
    fn own_fields(self) -> &'static [u16] {
        match self {
            Self::Ebts => &[6, 10, 11, 18, 34, 67, 74, 76],
            Self::Interpol => &[7, 8, 9, 30],
        }
    }

    /// Positions as field 13.013 takes them: at most six, of the few codes that the profile has.
    /// Whatever it cannot say becomes an unknown finger or palm, which rules nothing out.
    pub(super) fn coarse_positions(self, positions: &[u8]) -> Vec<u8> {
        const FINGER: u8 = 0;
        const PALM: u8 = 20;
        let coarse = |&code: &u8| match Position::from_code(code) {
            Some(_) if self == Self::Interpol && (PALM..=28).contains(&code) => code,
            Some(position) if position.is_palm() => PALM,
            position => position.and_then(Position::sole_finger).map_or(FINGER, Position::code),
        };
        let mut codes: Vec<u8> = positions.iter().map(coarse).collect();
        if codes.len() > 6 {
            codes.iter_mut().for_each(|code| *code = if *code < PALM { FINGER } else { PALM });
        }
        codes.sort_unstable();
        codes.dedup();
        codes
    }
}

impl fmt::Display for Standard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Ebts => "EBTS 9.1",
            Self::Interpol => "INTERPOL 6.00",
        })
    }
}

/// Any line may stay empty. A mandatory field then gets a placeholder, and the sender is told.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Agency {
    pub standard: Standard,
    /// The laboratory's own identifier (1.008), and the receiver's (1.007).
    pub identifier: String,
    pub destination: String,
    /// Their names, for INTERPOL (1.017).
    pub name: String,
    pub destination_name: String,
    /// Whom the response is for, in EBTS (2.006).
    pub attention: String,
    /// The camera or scanner, for an LFIS in EBTS (2.067).
    pub make: String,
    pub model: String,
    pub serial: String,
    /// Further Type-2 fields, such as `("2.098", "1")`. A bar parts a value's items, and a field
    /// that is given again gets a further subfield.
    pub fields: Vec<(String, String)>,
}

impl Agency {
    /// The same with other identifiers, where they are not empty. A sender with no name of its own
    /// goes by its `laboratory`'s.
    pub fn between(&self, sender: &str, receiver: &str, laboratory: &str) -> Self {
        let mut agency = self.clone();
        if !sender.trim().is_empty() {
            agency.identifier = sender.trim().into();
        }
        if ![self.destination.trim(), ""].contains(&receiver.trim()) {
            (agency.destination, agency.destination_name) = (receiver.trim().into(), String::new());
        }
        if agency.name.trim().is_empty() {
            agency.name = laboratory.into();
        }
        agency
    }

    /// Whether transactions can be written with it.
    pub fn check(&self) -> Result<(), Error> {
        for identifier in [&self.identifier, &self.destination].map(|text| text.trim()) {
            let (fits, rule) = match self.standard {
                Standard::Ebts => (
                    identifier.len() <= IDENTIFIER
                        && identifier.bytes().all(|byte| byte.is_ascii_alphanumeric()),
                    "EBTS takes 9 letters and digits",
                ),
                Standard::Interpol => (is_printable(identifier), "use ASCII characters"),
            };
            if !fits {
                return Err(Error::invalid(format!(
                    "`{identifier}` is no agency identifier: {rule}"
                )));
            }
        }
        self.further_fields().map(drop)
    }

    /// The subfields of each further field, by its number.
    pub(super) fn further_fields(&self) -> Result<BTreeMap<u16, Vec<Vec<String>>>, Error> {
        let mut fields = BTreeMap::<_, Vec<_>>::new();
        for (tag, value) in self.fields.iter().map(|(tag, value)| (tag.trim(), value.trim())) {
            let refusal = |cause| Err(Error::invalid(format!("the field `{tag}` {cause}")));
            // A spreadsheet makes 2.01 of 2.010, so fewer digits could mean two fields.
            let digits = tag.strip_prefix("2.").filter(|digits| digits.len() >= 3);
            let number = digits.and_then(|digits| digits.parse::<u16>().ok());
            let Some(number) = number.filter(|&number| number > 2 && number != DATA) else {
                return refusal("is no Type-2 field: give its number as in 2.098");
            };
            if self.standard.own_fields().contains(&number) {
                return refusal("is filled in by Ridgeline, and cannot be a further field");
            } else if value.is_empty() {
                return refusal("has no value");
            } else if self.standard == Standard::Ebts && !is_printable(value) {
                return refusal("may hold only ASCII characters in EBTS");
            }
            let items = value.split('|').map(|item| item.trim().to_owned());
            fields.entry(number).or_default().push(items.collect());
        }
        Ok(fields)
    }
}

fn is_printable(text: &str) -> bool {
    text.bytes().all(|byte| (b' '..=b'~').contains(&byte))
}
