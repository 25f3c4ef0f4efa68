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
    #[error("made by a newer version of Ridgeline (gallery format {0}): update to open it")]
    Newer(i64),
    #[error("print {0} is no longer in the gallery")]
    Gone(PrintId),
    #[error("another print is already named {0}")]
    NameTaken(String),
    #[error("the gallery keeps no unsolved latent named {0}")]
    NoSuchLatent(String),
    #[error("there are minutiae but no image")]
    NoImage,
    #[error("stored data is damaged: {0}")]
    Damaged(String),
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
