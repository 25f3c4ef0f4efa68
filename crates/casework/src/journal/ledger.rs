//! Noticing that entries were cut off the end of a journal.
//!
//! A file cannot show that by itself, because every beginning of a journal was once a true save. It
//! takes a witness outside the file: this computer's ledger of saves, a returned package, another
//! copy, or the hash on a report.

use std::path::{Path, PathBuf};

use engine::formats;
use serde::{Deserialize, Serialize};

use crate::{Case, Digest, Error, Purpose, Record, Stamp};

/// The end of a journal at some time.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checkpoint {
    pub entry: usize,
    pub hash: Digest,
}

impl Checkpoint {
    /// What to say of a file that lacks it.
    pub fn missed(&self) -> String {
        format!(
            "The case had been saved up to entry {}, SHA-256 {}, which this file lacks: it is another \
             copy, or entries were cut off",
            self.entry,
            self.hash.short()
        )
    }
}

/// How far each case went when it was last saved or opened by this user of this computer.
#[derive(Debug, Clone)]
pub struct Ledger(PathBuf);

impl Ledger {
    pub fn new(data_folder: &Path) -> Self {
        Self(data_folder.join("ledger"))
    }

    fn path(&self, case: &Record) -> PathBuf {
        self.0.join(&Digest::of(case.id.as_bytes()).0)
    }

    /// The last save of `case`, if its journal neither holds that nor says that it was lost.
    pub fn missing_from(&self, case: &Case) -> Option<Checkpoint> {
        let text = std::fs::read_to_string(self.path(case)).ok()?;
        ron::from_str(&text).ok().filter(|saved| !case.accounts_for(saved))
    }

    /// Notes that `case` is on disk as it stands. An older copy does not turn the ledger back.
    pub(crate) fn enter(&self, case: &Case) -> Result<(), Error> {
        if case.purpose != Purpose::Casework || self.missing_from(case).is_some() {
            return Ok(());
        }
        std::fs::create_dir_all(&self.0).map_err(Error::io(&self.0))?;
        Ok(formats::write_atomic(&self.path(case), ron::to_string(&case.end())?.as_bytes())?)
    }
}

impl Case {
    fn end(&self) -> Checkpoint {
        Checkpoint { entry: self.revision(), hash: self.journal().head() }
    }

    fn accounts_for(&self, saved: &Checkpoint) -> bool {
        let line = saved.entry.checked_sub(1).and_then(|index| self.journal().lines().get(index));
        let has_lost_it = |(_, losses): &(Stamp, crate::Losses)| {
            losses.from_entry.is_some_and(|first| first <= saved.entry)
        };
        line.is_some_and(|line| line.1 == saved.hash)
            || self.shortfalls.iter().any(|(_, missed)| missed == saved)
            || self.salvages.iter().any(has_lost_it)
    }

    /// The entry whose SHA-256 begins with `digits`, as a report or an opinion gives them.
    pub fn entry_with_hash(&self, digits: &str) -> Result<usize, Error> {
        let digits = digits.trim().to_lowercase();
        let is_hash = digits.len() >= 12 && digits.chars().all(|digit| digit.is_ascii_hexdigit());
        crate::error::require(is_hash, "give at least 12 hexadecimal digits of the SHA-256")?;
        let found = self.log.iter().find(|step| step.stamp.hash.0.starts_with(&digits));
        found.map(|step| step.stamp.entry).ok_or(Error::Refused(
            "no entry has that SHA-256: this is another case or copy, or entries were cut off",
        ))
    }

    /// Fails unless the case holds all that `other` does, which is a copy of it or a handout from it.
    pub fn check_against(&self, other: &Self) -> Result<(), Error> {
        if other.id == self.id {
            let end = other.end();
            return self.entry_with_hash(&end.hash.0).map(drop).or(Err(Error::FallsShort(end)));
        }
        let lines: Vec<_> = other.journal().lines().iter().map(|it| it.0.to_string()).collect();
        let unmerged = self.new_work(&lines, &Stamp::default(), true).or(Err(Error::Refused(
            "the case has no record of handing that out: it is another case, or entries were cut off",
        )))?;
        crate::error::require(
            unmerged.is_empty(),
            "it holds work that the case lacks: it was never merged, or entries were cut off",
        )
    }
}

impl Record {
    /// What every reader must be told if the case went on from a file that lacked an earlier save.
    pub fn shortfall_notice(&self) -> String {
        let told = self.shortfalls.iter().map(|(stamp, saved)| {
            format!("{} (entry {}, {}).", saved.missed(), stamp.entry, stamp.when())
        });
        told.collect::<Vec<_>>().join(" ")
    }

    /// How much of the journal lies under a key's signature, in a sentence.
    pub fn signed_extent(&self) -> String {
        match self.opinions.iter().rfind(|it| it.seal.is_some()).map(|it| it.stamp.entry) {
            None => "No key has signed any entry of the journal".into(),
            Some(last) => format!("A key has signed the journal up to entry {last}"),
        }
    }
}
