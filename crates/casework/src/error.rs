use std::path::PathBuf;

/// The way out of a damaged case.
pub const SALVAGE: &str = "`ridgeline salvage` keeps all that is intact, and names what is lost";

/// Why a case could not be changed, read or written.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the case has no such {0}")]
    Missing(&'static str),
    /// The command breaks a rule of ACE-V. The text says what to do first.
    #[error("{0}")]
    Refused(&'static str),
    #[error("{0}. Change the opinion, or explain this in writing")]
    Challenged(crate::Challenge),
    #[error("that is not the key's passphrase")]
    Passphrase,
    #[error("the key or signature cannot be used: {0}")]
    Key(#[from] ssh_key::Error),
    #[error("not a usable laboratory profile ({cause}): {}", path.display())]
    Profile { cause: String, path: PathBuf },
    #[error("scale unknown: calibrate {0} first")]
    ScaleUnknown(String),
    #[error("{0} cannot be searched: {1}")]
    Search(String, engine::gallery::Error),
    #[error("the {0} could not be drawn")]
    Drawing(&'static str),
    #[error("not a Ridgeline case: {}", .0.display())]
    NotACase(PathBuf),
    #[error("written by a newer Ridgeline (case format {version}): {}. If there is none, its header is damaged. {SALVAGE}", path.display())]
    Newer { version: u32, path: PathBuf },
    #[error("the case has been altered or damaged: {}. {SALVAGE}", list(.0))]
    Damaged(Vec<Damage>),
    #[error("something else is stored there and was left alone; choose another name: {}", .0.display())]
    Occupied(PathBuf),
    #[error("that is the file that was handed out, and others may open it; save your work under another name: {}", .0.display())]
    HandedOut(PathBuf),
    #[error("{}", .0.missed())]
    FallsShort(crate::Checkpoint),
    #[error("no exercise was made: {0}")]
    NoExercises(String),
    #[error("the case was changed from elsewhere; save yours under another name: {}", .0.display())]
    Diverged(PathBuf),
    #[error("{source}: {}", path.display())]
    Store { source: rusqlite::Error, path: PathBuf },
    #[error("{source}: {}", path.display())]
    Io { source: std::io::Error, path: PathBuf },
    #[error(transparent)]
    Cut(#[from] engine::pattern::alteration::CutError),
    #[error(transparent)]
    Analysis(#[from] engine::analysis::Error),
    #[error(transparent)]
    Darkroom(#[from] engine::darkroom::Error),
    #[error(transparent)]
    Steps(#[from] engine::print::BadSteps),
    #[error(transparent)]
    Gallery(#[from] engine::gallery::Error),
    #[error(transparent)]
    Cancelled(#[from] engine::progress::Cancelled),
    #[error(transparent)]
    Text(#[from] ron::Error),
    #[error(transparent)]
    Format(#[from] engine::formats::Error),
}

impl Error {
    pub(super) fn io(path: &std::path::Path) -> impl FnOnce(std::io::Error) -> Self {
        move |source| Self::Io { source, path: path.into() }
    }
}

fn list(damage: &[Damage]) -> String {
    damage.iter().map(Damage::to_string).collect::<Vec<_>>().join("; ")
}

/// One way in which a stored case differs from what was written. Entries count from 1.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Damage {
    #[error("the original {0} does not have its recorded SHA-256")]
    Original(String),
    #[error("the original {0} is missing")]
    MissingOriginal(String),
    #[error("journal entry {0} was edited, or an entry before it was removed")]
    Entry(usize),
    #[error("journal entry {0} cannot be replayed")]
    Unreadable(usize),
    #[error("the journal does not end where it did when it was saved")]
    End,
    #[error("the structure of its file is damaged")]
    File,
}

pub(crate) fn require(holds: bool, otherwise: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Refused(otherwise)) }
}
