use std::fmt::{self, Display};

use rusqlite::types::Value;
use serde::{Deserialize, Serialize};

use super::enroll::details::single_spaced;
use super::{Bin, Moment};
use crate::pattern::PatternFilter;
use crate::print::Position;

/// Which prints to list or search. The default lets all of them through.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Filter {
    /// A print of unknown finger could be any of them, so it stays in.
    pub fingers: Vec<Position>,
    pub subject: Option<String>,
    pub name_contains: Option<String>,
    /// Only the prints that came into this gallery later, whatever their dates.
    pub arrived_after: Option<Moment>,
    /// Narrows searches only: lists and counts pass over it.
    pub pattern: PatternFilter,
    /// Set by a search with a trained classifier, for each latent.
    pub bin: Option<Bin>,
}

impl Filter {
    /// Whether it leaves prints out by their pattern, which can lose a mate.
    pub fn is_by_pattern(&self) -> bool {
        self.pattern.is_on() || self.bin.is_some()
    }

    /// A condition on the `prints` table, and the values of its parameters.
    pub(super) fn sql(&self) -> (String, Vec<Value>) {
        let mut tests = vec!["1".to_owned()];
        let mut values = Vec::new();
        if !self.fingers.is_empty() {
            let shows = |held: &Position| self.fingers.iter().any(|&wanted| held.may_show(wanted));
            let showing = (0..=u8::MAX).filter_map(Position::from_code).filter(shows);
            let codes: Vec<String> = showing.map(|held| held.code().to_string()).collect();
            tests.push(format!("(finger IS NULL OR finger IN (0,18,{}))", codes.join(",")));
        }
        for (test, value) in [
            ("subject = ? COLLATE NOCASE", self.subject.as_deref().map(single_spaced)),
            ("instr(lower(name), lower(?))", self.name_contains.clone()),
        ] {
            if let Some(value) = value {
                tests.push(test.to_owned());
                values.push(Value::Text(value));
            }
        }
        if let Some(Moment(shards)) = self.arrived_after.as_ref().filter(|at| !at.0.is_empty()) {
            // The first test lets the index be used, and the second finds the print's own shard.
            tests.push("arrival > ? AND arrival > ? ->> ((id >> 32) % ?)".to_owned());
            let earliest = shards.iter().min().copied();
            values.extend([
                earliest.into(),
                format!("{shards:?}").into(),
                (shards.len() as i64).into(),
            ]);
        }
        if let Some(bin) = &self.bin {
            let ids: Vec<i64> = bin.others.iter().map(|id| id.0).collect();
            tests.push("id NOT IN (SELECT value FROM json_each(?))".to_owned());
            values.push(format!("{ids:?}").into());
        }
        (tests.join(" AND "), values)
    }
}

impl Display for Filter {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let fingers: Vec<String> = self.fingers.iter().map(Position::to_string).collect();
        let parts = [
            (!fingers.is_empty()).then(|| format!("{} or unknown finger", fingers.join(", "))),
            self.subject.as_ref().map(|subject| format!("subject {subject}")),
            self.name_contains.as_ref().map(|text| format!("names with \"{text}\"")),
            self.arrived_after.as_ref().map(|_| "new prints".to_owned()),
            self.pattern.is_on().then(|| self.pattern.to_string()),
            self.bin.as_ref().map(Bin::to_string),
        ];
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        if parts.is_empty() {
            formatter.write_str("no filter")
        } else {
            write!(formatter, "only {}", parts.join("; "))
        }
    }
}
