//! Copies of the whole database at one moment: on the disk, or in memory.

use std::path::Path;

use rusqlite::Connection;
use rusqlite::backup::{Backup, StepResult};

use super::check::length;
use super::index::Index;
use super::{Checkup, Place, State, Store, configured, side_files};
use crate::gallery::Error;
use crate::progress::Progress;

/// Pages copied between two looks at the stop switch.
const STEP: i32 = 1024;

/// The largest read-only gallery that is brought up to date in memory.
const MOST_GIGABYTES_IN_MEMORY: u64 = 4;

impl Store {
    /// Writes a new file, and checks it. Writers wait while it is copied.
    pub fn backup(&self, target: &Path, progress: &Progress) -> Result<Checkup, Error> {
        let draft = side_files::draft(target, self.path())?;
        let mut copy = configured(Connection::open(&draft)?)?;
        copy.execute_batch("PRAGMA journal_mode = OFF; PRAGMA cache_spill = ON")?;
        self.read(|snapshot| copy_pages(snapshot.database, &mut copy, progress))?;
        drop(copy);
        let checkup = Self::open_draft(&draft, &target.to_string_lossy())?.check(progress)?;
        side_files::publish(draft, target)?;
        Ok(checkup)
    }

    /// A file that is about to get another name, and so needs no index yet.
    pub(super) fn open_draft(draft: &Path, name: &str) -> Result<Self, Error> {
        let place = Place { name: name.into(), ..Place::of(draft, true)? };
        let state = State { index: Index::new(name, None), ..State::open(&place, true)? };
        Ok(Self { place: Place { path: None, ..place }, state: state.into() })
    }
}

impl State {
    /// Goes on with a copy, so that a read-only file can be migrated and its templates made again.
    pub(super) fn move_to_memory(&mut self, place: &Place) -> Result<(), Error> {
        if length(&self.database)? > MOST_GIGABYTES_IN_MEMORY << 30 {
            return Err(Error::Invalid(format!(
                "it is read-only, out of date and over {MOST_GIGABYTES_IN_MEMORY} GB: \
                 have someone who may change it run `ridgeline gallery rebuild`"
            )));
        }
        let mut copy = configured(Connection::open_in_memory()?)?;
        let version = data_version(&self.database)?;
        copy_pages(&*self.database.transaction()?, &mut copy, &Progress::default())?;
        self.copy_of = Some((std::mem::replace(&mut self.database, copy), version));
        self.index = Index::new(&place.name, None);
        Ok(())
    }

    /// Whether this is a copy of a file that somebody has changed since.
    pub(super) fn is_outdated_copy(&self) -> Result<bool, Error> {
        let Some((file, version)) = &self.copy_of else { return Ok(false) };
        Ok(data_version(file)? != *version)
    }
}

fn data_version(database: &Connection) -> Result<i64, Error> {
    Ok(database.pragma_query_value(None, "data_version", |row| row.get(0))?)
}

/// `from` must be in a transaction, whose lock then lasts through all the steps.
fn copy_pages(from: &Connection, to: &mut Connection, progress: &Progress) -> Result<(), Error> {
    let pragma = |name| from.pragma_query_value(None, name, |row| row.get::<_, u32>(0));
    progress.start(pragma("page_count")?.div_ceil(STEP as u32) as usize);
    to.pragma_update(None, "page_size", pragma("page_size")?)?;
    let backup = Backup::new(from, to)?;
    loop {
        match progress.step(|| backup.step(STEP))?? {
            StepResult::Done => return Ok(()),
            StepResult::More => {}
            _ => return Err(Error::Locked),
        }
    }
}
