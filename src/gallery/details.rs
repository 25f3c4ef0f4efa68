//! Whose print it is, and of which finger.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Error;
use crate::formats::Table;

/// ANSI/NIST-ITL position codes 1 to 15.
const POSITIONS: [&str; 15] = [
    "right thumb",
    "right index",
    "right middle",
    "right ring",
    "right little",
    "left thumb",
    "left index",
    "left middle",
    "left ring",
    "left little",
    "plain right thumb",
    "plain left thumb",
    "plain right four fingers",
    "plain left four fingers",
    "plain thumbs",
];

/// The last code that the standard gives to a part of a hand.
const LAST_POSITION: u8 = 86;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Details {
    pub subject: Option<String>,
    /// The ANSI/NIST position code: 1 to 5 from right thumb to little finger, 6 to 10 on the left.
    pub finger: Option<u8>,
}

impl Details {
    /// These details, with their gaps filled from `other`.
    pub fn or(&self, other: &Self) -> Self {
        let (own, other) = (self.tidied(), other.tidied());
        Self { subject: own.subject.or(other.subject), finger: own.finger.or(other.finger) }
    }

    /// A blank subject and position 0 both mean unknown.
    pub(super) fn tidied(&self) -> Self {
        let subject = self.subject.as_deref().map(single_spaced).filter(|text| !text.is_empty());
        Self { subject, finger: self.finger.filter(|&code| code != 0) }
    }
}

/// Spaces that look alike must not make two subjects of one.
pub(super) fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn finger_name(code: u8) -> String {
    let name = POSITIONS.get(usize::from(code).wrapping_sub(1));
    name.map_or_else(|| format!("position {code}"), |&name| name.to_owned())
}

/// Reads a position code, or a name such as `left-index` or `Right thumb`.
pub fn parse_finger(text: &str) -> Result<u8, Error> {
    let words = text.trim().to_lowercase().replace(['-', '_'], " ");
    let words = words.strip_suffix(" finger").unwrap_or(&words);
    let named = (1..).zip(POSITIONS).find_map(|(code, name)| (name == words).then_some(code));
    // A spreadsheet may have saved 2 as 2.0.
    let code = named.or_else(|| text.trim().parse::<f64>().ok()?.to_string().parse().ok());
    code.filter(|code| (1..=LAST_POSITION).contains(code)).ok_or_else(|| {
        Error::Invalid(format!("`{text}` is no finger: give 1 to 10, or a name like left-index"))
    })
}

/// The positions whose impressions show `finger`: its own, and the plain ones that include it.
pub(super) fn positions_showing(finger: u8) -> Vec<u8> {
    match finger {
        1 | 11 => vec![1, 11, 15],
        6 | 12 => vec![6, 12, 15],
        2..=5 => vec![finger, 13],
        7..=10 => vec![finger, 14],
        _ => vec![finger],
    }
}

/// Reads a table with the column `print`, and `subject` or `finger` or both.
pub fn read_details(path: &Path) -> Result<BTreeMap<String, Details>, Error> {
    let table = Table::read(path, &["print"])?;
    if !table.has("subject") && !table.has("finger") {
        return Err(Error::Invalid("no column `subject` or `finger`".into()).within(path.display()));
    }
    let mut all = BTreeMap::new();
    for row in table.rows() {
        let finger = Some(row.get("finger")).filter(|&text| !matches!(text, "" | "0"));
        let finger = finger.map(parse_finger).transpose().map_err(|cause| row.error(cause))?;
        let details = Details { subject: Some(row.get("subject").to_owned()), finger }.tidied();
        let name = row.get("print");
        if all.insert(name.to_owned(), details.clone()).is_some_and(|earlier| earlier != details) {
            return Err(row.error(format!("{name} was given other details above")).into());
        }
    }
    Ok(all)
}
