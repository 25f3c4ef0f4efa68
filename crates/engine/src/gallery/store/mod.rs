//! A shard on this machine: one SQLite database, and the scan index derived from it.

mod index;
mod pattern_filter;
mod read;
#[cfg(feature = "cluster")]
mod replica;
mod rescore;
mod scan;
mod write;

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use index::Index;
use rusqlite::{Connection, OpenFlags, Params, Row, TransactionBehavior};

use super::Error;

/// "RLGA", in the file's header.
const APPLICATION_ID: i64 = 0x524c_4741;
const FORMAT_VERSION: i64 = 1;

/// How long to wait for another program's transaction.
const PATIENCE: Duration = Duration::from_secs(600);

pub(super) struct Store {
    /// Never held across a call into rayon, whose stolen tasks may want it too.
    state: Mutex<State>,
}

struct State {
    database: Connection,
    index: Index,
}

impl Store {
    pub fn open(path: &Path, create: bool) -> Result<Self, Error> {
        // Opening an empty file would make a gallery of it.
        if path.metadata().is_ok_and(|file| !file.is_file() || !create && file.len() == 0) {
            return Err(Error::NotAGallery);
        }
        if !create && !path.exists() {
            return Err(Error::Missing);
        }
        // SQLite gives relative names such as `:memory:` and `file:x` a meaning of their own.
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let mut flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        flags.set(OpenFlags::SQLITE_OPEN_CREATE, create);
        Self::new(Connection::open_with_flags(&path, flags)?, Index::beside(&path))
    }

    pub fn in_memory() -> Result<Self, Error> {
        Self::new(Connection::open_in_memory()?, Index::default())
    }

    fn new(mut database: Connection, index: Index) -> Result<Self, Error> {
        database.busy_timeout(PATIENCE)?;
        // The default rollback journal is kept: it leaves one file, which works on read-only and
        // network drives, and holds nothing removed once a transaction is over.
        database.execute_batch(
            "PRAGMA secure_delete = ON; PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON;
             PRAGMA trusted_schema = OFF; PRAGMA temp_store = MEMORY; PRAGMA cache_size = -8192;",
        )?;
        if is_blank(&database)? {
            // A template then takes a quarter as many reads as with the default.
            database.pragma_update(None, "page_size", 16384)?;
            let transaction = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
            if is_blank(&transaction)? {
                transaction.execute_batch(include_str!("schema.sql"))?;
                transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
                transaction.pragma_update(None, "user_version", FORMAT_VERSION)?;
            }
            transaction.commit()?;
        }
        Ok(Self { state: Mutex::new(State { database, index }) })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn rows<T>(
        &self,
        sql: &str,
        parameters: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>, Error> {
        rows(&self.state().database, sql, parameters, read)
    }

    fn row<T>(
        &self,
        sql: &str,
        parameters: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>, Error> {
        Ok(self.rows(sql, parameters, read)?.pop())
    }
}

fn rows<T>(
    database: &Connection,
    sql: &str,
    parameters: impl Params,
    read: impl FnMut(&Row) -> rusqlite::Result<T>,
) -> Result<Vec<T>, Error> {
    Ok(database.prepare_cached(sql)?.query_map(parameters, read)?.collect::<Result<_, _>>()?)
}

/// Whether the database is still to be set up, as it is when its creation was interrupted.
/// Anything but that or a gallery of our format is an error.
fn is_blank(database: &Connection) -> Result<bool, Error> {
    let sql = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
               FROM pragma_application_id, pragma_user_version";
    match database.query_row(sql, [], |row| <(i64, i64, i64)>::try_from(row))? {
        (0, 0, 0) => Ok(true),
        (APPLICATION_ID, FORMAT_VERSION, _) => Ok(false),
        (APPLICATION_ID, version, _) if version > FORMAT_VERSION => Err(Error::Newer(version)),
        _ => Err(Error::NotAGallery),
    }
}
