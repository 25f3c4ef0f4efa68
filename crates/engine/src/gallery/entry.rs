//! What a gallery says about itself and its prints.

use std::fmt::{self, Display};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::wording::counted;

use super::{Details, Error};

/// Identifies a print by its content, so it survives renaming, copying and sharding. Never
/// negative. Ids sort as the hashes of their originals do, which is how tied scores are ordered.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PrintId(pub i64);

impl PrintId {
    /// The id of the first or only print in the file with this SHA-256.
    pub(super) fn of_original(sha256: &[u8; 32]) -> Self {
        Self((u64::from_be_bytes(std::array::from_fn(|byte| sha256[byte])) >> 1) as i64)
    }

    /// The id of another `part` of the same file. It shares the upper half, and so the shard.
    pub(super) fn of_part(self, part: &str) -> Self {
        Self(self.0 ^ (Self::of_original(&Sha256::digest(part).into()).0 >> 31))
    }

    /// Which of `count` shards holds the print, from 0.
    pub(super) fn shard(self, count: usize) -> usize {
        (self.0 >> 32) as usize % count
    }
}

impl Display for PrintId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

/// An enrolled print.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub id: PrintId,
    pub name: String,
    /// Of the original file, in hexadecimal.
    pub sha256: String,
    pub details: Details,
    /// The scale at which it was enrolled.
    pub ppi: f32,
    pub enrolled: Timestamp,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub location: String,
    pub prints: usize,
    pub unsolved: usize,
    /// Whether it holds practice data, which must never pass for evidence.
    pub practice: bool,
}

impl Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let kind = if self.practice { "PRACTICE gallery" } else { "Gallery" };
        write!(formatter, "{kind} {}, {}", self.location, counted(self.prints, "print"))
    }
}

/// Something that the user should know about one print or file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Notice {
    pub name: String,
    pub cause: String,
}

impl Notice {
    pub(super) fn new(name: impl Display, cause: impl Display) -> Self {
        let (name, cause) = (name.to_string(), cause.to_string());
        // Errors from reading a file already start with its path.
        let cause = cause.strip_prefix(&format!("{name}: ")).unwrap_or(&cause).to_owned();
        Self { name, cause }
    }
}

impl Display for Notice {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {}", self.name, self.cause)
    }
}

/// Names are shown in lists and written to tables, so each must be one visible line.
pub(super) fn check_name(name: &str) -> Result<(), Error> {
    if name.trim().is_empty() || name.contains(char::is_control) {
        return Err(Error::Invalid("a name must be one line of text, and not blank".into()));
    }
    Ok(())
}
