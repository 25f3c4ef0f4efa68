//! Whose print it is, and of which finger.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::formats::Table;
use crate::gallery::Error;
use crate::print::Position;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Details {
    pub subject: Option<String>,
    pub finger: Option<Position>,
}

impl Details {
    /// These details, with their gaps filled from `other`.
    pub fn or(&self, other: &Self) -> Self {
        let (own, other) = (self.tidied(), other.tidied());
        Self { subject: own.subject.or(other.subject), finger: own.finger.or(other.finger) }
    }

    /// A blank subject is an unknown one.
    pub(crate) fn tidied(&self) -> Self {
        let subject = self.subject.as_deref().map(single_spaced).filter(|text| !text.is_empty());
        Self { subject, finger: self.finger }
    }
}

/// Spaces that look alike must not make two subjects of one.
pub(crate) fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A warning that names the columns of such a table that [`read_details`] passes over.
pub fn unused_details(path: &Path) -> Option<String> {
    Table::read(path, &["print"]).ok()?.unused(&["print", "subject", "finger"])
}

/// Reads a table with the column `print`, and `subject` or `finger` or both.
pub fn read_details(path: &Path) -> Result<BTreeMap<String, Details>, Error> {
    let table = Table::read(path, &["print"])?;
    if !table.has("subject") && !table.has("finger") {
        return Err(Error::Invalid("no column `subject` or `finger`".into()).within(path.display()));
    }
    let mut all = BTreeMap::new();
    for row in table.rows() {
        let finger = Position::of_cell(row.get("finger")).map_err(|cause| row.error(cause))?;
        let details = Details { subject: Some(row.get("subject").to_owned()), finger }.tidied();
        let name = row.get("print");
        if all.insert(name.to_owned(), details.clone()).is_some_and(|earlier| earlier != details) {
            return Err(row.error(format!("{name} was given other details above")).into());
        }
    }
    Ok(all)
}
