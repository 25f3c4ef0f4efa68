//! A shard on this machine: one SQLite database, and the scan index derived from it.
//!
//! Nothing that is read is taken on trust. Rows and values carry [`seal`]s, and the list of prints
//! is kept twice, so that a row which has gone missing shows too.

mod backup;
mod check;
mod codes;
mod derived;
mod index;
mod migration;
mod pattern_filter;
mod read;
#[cfg(feature = "cluster")]
mod replica;
mod rescore;
mod rows;
mod salvage;
mod scan;
mod seal;
pub(super) mod side_files;
mod soundness;
mod write;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub use check::Checkup;
use index::Index;
use rusqlite::{Connection, OpenFlags};
pub use salvage::Salvage;

use super::event::{Event, tell};
use super::stored_print::Derived;
use super::{Error, PrintId};
use crate::pages;

/// How often a locked file is tried, and how many tries pass before saying so and giving up.
const RETRY: Duration = Duration::from_millis(10);
const QUIET_TRIES: i32 = 100;
const MOST_TRIES: i32 = 60_000;

pub(super) struct Store {
    place: Place,
    /// Never held across a call into rayon, whose stolen tasks may want it too.
    state: Mutex<State>,
}

struct Place {
    /// What messages call the gallery.
    name: String,
    path: Option<PathBuf>,
    /// The damage that has been told of, which need not be told again.
    told: Mutex<BTreeSet<String>>,
}

struct State {
    database: Connection,
    index: Index,
    /// If `database` is a copy in memory of a file that is left as it is: that file, and its data version.
    copy_of: Option<(Connection, i64)>,
    /// Whether that file is of an earlier format, and is to be converted before any change.
    unconverted: bool,
    /// Whether the file's structure has been found fit to write to.
    sound: Option<bool>,
    /// What was derived again after damage, and could not be stored.
    mended: BTreeMap<PrintId, Arc<Derived>>,
}

/// One unchanging state of the gallery.
struct Snapshot<'a> {
    database: &'a Connection,
    index: &'a mut Index,
    place: &'a Place,
}

impl Store {
    pub fn open(path: &Path, create: bool) -> Result<Self, Error> {
        let place = Place::of(path, create)?;
        let state = State::open(&place, create).map_err(|cause| match cause {
            Error::NotAGallery if pages::had_table(path, "recipes") => Error::damaged("its header"),
            cause => cause,
        });
        Ok(Self { state: Mutex::new(state.inspect_err(|cause| place.failed(cause))?), place })
    }

    pub fn in_memory(name: &str) -> Result<Self, Error> {
        let place = Place { name: name.into(), path: None, told: Mutex::default() };
        Ok(Self { state: Mutex::new(State::open(&place, true)?), place })
    }

    pub fn path(&self) -> Option<&Path> {
        self.place.path.as_deref()
    }

    pub fn tell(&self, event: Event) {
        self.place.tell(event);
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn read<T>(&self, work: impl FnOnce(&mut Snapshot) -> Result<T, Error>) -> Result<T, Error> {
        let mut state = self.state();
        if state.is_outdated_copy()? {
            *state = State::open(&self.place, false)?;
        }
        let State { database, index, sound, .. } = &mut *state;
        let database = &database.transaction()?;
        work(&mut Snapshot { database, index, place: &self.place }).inspect_err(|cause| {
            sound.take_if(|sound| *sound && cause.is_damage());
            self.place.failed(cause);
        })
    }
}

impl Place {
    fn of(path: &Path, create: bool) -> Result<Self, Error> {
        // Opening an empty file would make a gallery of it.
        if path.metadata().is_ok_and(|file| !file.is_file() || !create && file.len() == 0) {
            return Err(Error::NotAGallery);
        }
        if !create && !path.exists() {
            return Err(Error::Missing);
        }
        // SQLite gives relative names such as `:memory:` and `file:x` a meaning of their own.
        let whole = path.canonicalize().or_else(|_| crate::formats::whole_path(path))?;
        Ok(Self { name: path.display().to_string(), path: Some(whole), told: Mutex::default() })
    }

    fn connect(&self, create: bool) -> Result<Connection, Error> {
        let mut flags = OpenFlags::SQLITE_OPEN_READ_WRITE;
        flags.set(OpenFlags::SQLITE_OPEN_CREATE, create);
        let Some(path) = &self.path else { return configured(Connection::open_in_memory()?) };
        // Not even an administrator's program should change a file that was made read-only.
        if path.metadata().is_ok_and(|file| file.permissions().readonly()) {
            flags = OpenFlags::SQLITE_OPEN_READ_ONLY;
        }
        let mut database =
            Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
        let name = self.name.clone();
        database.busy_handler(Some(move |tries| wait(&name, tries)))?;
        configured(database)
    }

    fn tell(&self, event: Event) {
        if let Event::Survived(what) = &event {
            if !self.told.lock().unwrap_or_else(PoisonError::into_inner).insert(what.clone()) {
                return;
            }
            self.path.as_deref().inspect(|path| soundness::suspect(path));
        }
        tell(&self.name, &event);
    }

    fn failed(&self, cause: &Error) {
        if cause.is_damage() {
            self.path.as_deref().inspect(|path| soundness::suspect(path));
            self.tell(Event::Failed);
        }
    }
}

/// Waits a moment for another program, and says whether to try again.
fn wait(gallery: &str, tries: i32) -> bool {
    if tries == QUIET_TRIES {
        tell(gallery, &Event::Waiting);
    }
    std::thread::sleep(RETRY);
    tries < MOST_TRIES
}

fn configured(database: Connection) -> Result<Connection, Error> {
    database.set_prepared_statement_cache_capacity(64);
    // The default rollback journal is kept: it leaves one file, which works on read-only and
    // network drives. Without spills, that file is whole at all times but during a commit.
    database.execute_batch(
        "PRAGMA secure_delete = ON; PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON;
         PRAGMA trusted_schema = OFF; PRAGMA temp_store = MEMORY; PRAGMA cache_size = -8192;
         PRAGMA cache_spill = OFF; PRAGMA cell_size_check = ON;",
    )?;
    Ok(database)
}

impl State {
    fn open(place: &Place, create: bool) -> Result<Self, Error> {
        Self::of(place, place.connect(create)?, false)
    }

    /// Brings the file itself to the present format, if that was put off.
    fn convert(&mut self, place: &Place) -> Result<(), Error> {
        if self.unconverted {
            *self = Self::of(place, place.connect(false)?, true)?;
        }
        Ok(())
    }

    /// Until a change is due, a small file of an earlier format is left for its own release to read.
    fn of(place: &Place, database: Connection, is_due: bool) -> Result<Self, Error> {
        let index = Index::new(&place.name, place.path.as_deref());
        let format = migration::format(&database)?;
        let is_earlier = (1..migration::FORMAT).contains(&format);
        let unconverted = is_earlier && !is_due && soundness::is_small(&database)?;
        let mut state =
            Self { database, index, copy_of: None, unconverted, sound: None, mended: [].into() };
        if unconverted {
            state.move_to_memory(place)?;
        }
        if format < migration::FORMAT {
            match migration::migrate(&mut state.database) {
                Err(Error::ReadOnly) if is_earlier => {
                    state.move_to_memory(place)?;
                    migration::migrate(&mut state.database)?;
                }
                outcome => outcome?,
            }
        }
        if is_earlier && state.copy_of.is_none() {
            let said = "converted to this release's format, so earlier releases no longer open it";
            place.tell(Event::Remark(said.into()));
        }
        {
            let database = &state.database.transaction()?;
            let snapshot = Snapshot { database, index: &mut state.index, place };
            if snapshot.totals()?.layout != migration::layout(database)? {
                return Err(Error::damaged("its list of tables"));
            }
        }
        Ok(state)
    }
}
