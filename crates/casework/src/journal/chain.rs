use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Command, Digest};

/// The time for a new entry, to the second.
pub(crate) fn now() -> Timestamp {
    Timestamp::from_second(Timestamp::now().as_second()).unwrap_or_default()
}

/// One line of the journal.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub time: Timestamp,
    pub examiner: String,
    /// The version of Ridgeline that made it.
    pub software: String,
    pub command: Command,
}

/// Who did something, when, and where the journal says so.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Stamp {
    /// The entry's number, from 1.
    pub entry: usize,
    pub time: Timestamp,
    pub examiner: String,
    pub hash: Digest,
}

impl Stamp {
    /// The time as it is printed everywhere. UTC, so that a report reads the same in any zone.
    pub fn when(&self) -> String {
        self.time.strftime("%Y-%m-%d %H:%M:%S UTC").to_string()
    }
}

/// Entries as the exact text that was hashed, each with the SHA-256 of the previous hash followed
/// by that text.
#[derive(Debug, Clone, Default)]
pub struct Journal(Arc<Vec<(Arc<str>, Digest)>>);

impl Journal {
    pub fn lines(&self) -> &[(Arc<str>, Digest)] {
        &self.0
    }

    /// The last hash, which covers every entry.
    pub fn head(&self) -> Digest {
        self.0.last().map(|line| line.1.clone()).unwrap_or_default()
    }

    pub(crate) fn link(previous: &Digest, text: &str) -> Digest {
        Digest::of(format!("{previous}{text}").as_bytes())
    }

    /// The stamp that `entry`, written as `text`, gets if it comes next.
    pub(crate) fn stamp(&self, entry: &Entry, text: &str) -> Stamp {
        let hash = Self::link(&self.head(), text);
        Stamp { entry: self.0.len() + 1, time: entry.time, examiner: entry.examiner.clone(), hash }
    }

    pub(crate) fn push(&mut self, text: &str, hash: Digest) {
        Arc::make_mut(&mut self.0).push((text.into(), hash));
    }
}
