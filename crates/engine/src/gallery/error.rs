use std::fmt::Display;

use super::PrintId;
use crate::progress::Cancelled;
use crate::{analysis, formats};

/// Why a gallery could not do what was asked.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// `cause` arose in a file or a shard.
    #[error("{place}: {cause}")]
    In { place: String, cause: Box<Error> },
    #[error("no such gallery")]
    Missing,
    #[error("not a Ridgeline gallery")]
    NotAGallery,
    #[error(
        "made by a newer version of Ridgeline (gallery format {0}): update to open it. If there is \
         none, its header is damaged, and `ridgeline gallery salvage` copies all that is intact"
    )]
    Newer(i64),
    #[error("print {0} is no longer in the gallery")]
    Gone(PrintId),
    #[error("another print is already named {0}")]
    NameTaken(String),
    #[error("the gallery keeps no unsolved latent named {0}")]
    NoSuchLatent(String),
    #[error("there are minutiae but no image")]
    NoImage,
    #[error(
        "stored data is damaged: {0}. `ridgeline gallery check` names the damage, and \
         `ridgeline gallery salvage` copies all that is intact"
    )]
    Damaged(String),
    #[error(
        "stored data is damaged: the original of {0} has changed. Enrol a good copy of its file, \
         or go on without it after `ridgeline gallery salvage`"
    )]
    DamagedOriginal(String),
    #[error("another program has kept the gallery locked for ten minutes")]
    Locked,
    #[error("the gallery is read-only, or its folder is")]
    ReadOnly,
    #[error(
        "this file is a replica of a served gallery: make changes at its nats:// address, or take \
         it out of service with `ridgeline gallery detach`"
    )]
    Replica,
    /// `practice` is what the gallery holds.
    #[error(
        "real and practice prints are never kept in one gallery, and this one holds {}",
        if *practice { "practice prints: declare yours to be such, as with --practice" } else { "real prints" }
    )]
    Mixed { practice: bool },
    /// A request that cannot be met as it stands.
    #[error("{0}")]
    Invalid(String),
    /// A server or a shard's worker failed, or cannot be reached.
    #[error("{0}")]
    Cluster(String),
    #[error("the gallery file cannot be used: {0}")]
    Database(rusqlite::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Format(#[from] formats::Error),
    #[error(transparent)]
    Analysis(analysis::Error),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Error {
    /// What is damaged when SQLite cannot follow its own pages.
    pub(super) const STRUCTURE: &str = "the structure of its file";

    pub fn is_damage(&self) -> bool {
        match self {
            Self::In { cause, .. } => cause.is_damage(),
            _ => matches!(self, Self::Damaged(_) | Self::DamagedOriginal(_)),
        }
    }

    pub(super) fn invalid(cause: impl Display) -> Self {
        Self::Invalid(cause.to_string())
    }

    pub(super) fn within(self, place: impl Display) -> Self {
        match self {
            Self::Cancelled(_) => self,
            _ => Self::In { place: place.to_string(), cause: Box::new(self) },
        }
    }

    pub(super) fn damaged(detail: impl Display) -> Self {
        Self::Damaged(detail.to_string())
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(rusqlite::ErrorCode::NotADatabase) => Self::NotAGallery,
            Some(rusqlite::ErrorCode::DatabaseBusy) => Self::Locked,
            Some(rusqlite::ErrorCode::ReadOnly) => Self::ReadOnly,
            Some(rusqlite::ErrorCode::TooBig) => Self::damaged(Self::STRUCTURE),
            _ if crate::pages::is_damage(&error) => Self::damaged(Self::STRUCTURE),
            _ => Self::Database(error),
        }
    }
}

impl From<analysis::Error> for Error {
    fn from(error: analysis::Error) -> Self {
        match error {
            analysis::Error::Cancelled(_) => Self::Cancelled(Cancelled),
            _ => Self::Analysis(error),
        }
    }
}
