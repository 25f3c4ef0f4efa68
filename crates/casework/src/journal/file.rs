//! The case file: an SQLite database that is only ever appended to, one transaction a save.

use std::path::Path;
use std::sync::Arc;

use engine::formats::{Draft, whole_path};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, TransactionBehavior};

use crate::{Case, Damage, Digest, Error, Journal};

/// Of cases, review packages and exercises alike.
pub const EXTENSION: &str = "ridgecase";

/// "RLcs".
const APPLICATION_ID: u32 = 0x524c_6373;
/// Version 1 is read too, and becomes this one with its next entry.
const VERSION: u32 = 2;

const SCHEMA: &str = "
    CREATE TABLE originals (sha256 TEXT PRIMARY KEY, bytes BLOB NOT NULL) STRICT;
    CREATE TABLE journal (number INTEGER PRIMARY KEY, entry TEXT NOT NULL, hash TEXT NOT NULL) STRICT;
    CREATE TABLE head (hash TEXT NOT NULL) STRICT;
    INSERT INTO head VALUES ('');";

impl Case {
    /// Reads a case, checking every original's hash and the whole chain.
    pub fn open(path: &Path, examiner: &str) -> Result<Self, Error> {
        let mut case = Self::default();
        case.examiner = examiner.into();
        let damage = case.read(&mut connect(path)?).map_err(store_error(path))?;
        if damage.is_empty() { Ok(case) } else { Err(Error::Damaged(damage)) }
    }

    /// Creates the file, or appends to an earlier save of this case. Anything else at `path` is
    /// left alone, and so is a handout as it was issued. Once this returns the case is on disk; if it
    /// fails the file is as it was.
    pub fn save(&self, path: &Path) -> Result<(), Error> {
        if !path.exists() {
            return self.create(path);
        }
        match connect(path) {
            Ok(mut file) => self.extend(&mut file, path),
            Err(Error::NotACase(path)) => Err(Error::Occupied(path)),
            Err(error) => Err(error),
        }
    }

    /// Fails if an export to `path` would replace a case, or one of this case's originals.
    pub fn spare(&self, path: &Path) -> Result<(), Error> {
        let Ok(there) = std::fs::metadata(path) else { return Ok(()) };
        let alike = |bytes: &&Arc<[u8]>| bytes.len() as u64 == there.len();
        let is_there = |bytes: &Arc<[u8]>| std::fs::read(path).is_ok_and(|read| *read == **bytes);
        let is_case = matches!(connect(path), Ok(_) | Err(Error::Newer { .. } | Error::Damaged(_)));
        match is_case || self.files.values().filter(alike).any(is_there) {
            true => Err(Error::Occupied(path.into())),
            false => Ok(()),
        }
    }

    /// Builds the file under another name first, so that `path` never holds half a case.
    fn create(&self, path: &Path) -> Result<(), Error> {
        let path = &whole_path(path).map_err(Error::io(path))?;
        let draft = Draft::of(path).map_err(Error::io(path.parent().unwrap_or(path)))?;
        let mut file =
            Connection::open(draft.path()).and_then(configured).map_err(store_error(path))?;
        file.execute_batch(&format!(
            "PRAGMA journal_mode = MEMORY; BEGIN; PRAGMA application_id = {APPLICATION_ID};
             PRAGMA user_version = {VERSION}; {SCHEMA} COMMIT;"
        ))
        .map_err(store_error(path))?;
        self.extend(&mut file, path)?;
        drop(file);
        draft.create().map_err(Error::io(path))
    }

    fn extend(&self, file: &mut Connection, path: &Path) -> Result<(), Error> {
        let lines = self.journal.lines();
        let mut append = || -> rusqlite::Result<Result<(), Error>> {
            let file = file.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let stored: u32 =
                file.query_one("SELECT count(*) FROM journal", [], |row| row.get(0))?;
            let shares = |number: u32| -> rusqlite::Result<bool> {
                let query = "SELECT hash FROM journal WHERE number = ?";
                let hash: Option<String> =
                    file.query_one(query, [number], |row| row.get(0)).optional()?;
                let ours = lines.get(number as usize - 1);
                Ok(ours.is_some_and(|(_, ours)| hash.as_ref() == Some(&ours.0)))
            };
            if stored > 0 && !shares(1)? {
                return Ok(Err(Error::Occupied(path.into())));
            }
            if stored > 0 && !shares(stored)? {
                return Ok(Err(Error::Diverged(path.into())));
            }
            if self.is_as_issued(stored as usize) && lines.len() > stored as usize {
                return Ok(Err(Error::HandedOut(path.into())));
            }
            for (sha256, bytes) in &self.files {
                let mut held = file.prepare("SELECT 1 FROM originals WHERE sha256 = ?")?;
                if !held.exists([&sha256.0])? {
                    file.execute("INSERT INTO originals VALUES (?, ?)", (&sha256.0, &**bytes))?;
                }
            }
            for (number, (text, hash)) in (1u32..).zip(lines).skip(stored as usize) {
                file.execute("INSERT INTO journal VALUES (?, ?, ?)", (number, &**text, &hash.0))?;
            }
            if lines.len() > stored as usize {
                file.pragma_update(None, "user_version", VERSION)?;
            }
            file.execute("UPDATE head SET hash = ?", [self.journal.head().0])?;
            file.commit().map(Ok)
        };
        append().map_err(store_error(path))?
    }

    fn read(&mut self, file: &mut Connection) -> rusqlite::Result<Vec<Damage>> {
        let file = file.transaction()?;
        let mut damage = Vec::new();
        let (mut previous, mut number) = (Digest::default(), 0);
        let mut journal = file.prepare("SELECT entry, hash FROM journal ORDER BY number")?;
        for row in journal.query_map([], |row| Ok((row.get(0)?, Digest(row.get(1)?))))? {
            let (text, hash): (String, Digest) = row?;
            number += 1;
            if Journal::link(&previous, &text) != hash {
                damage.push(Damage::Entry(number));
            }
            if self.revision() + 1 == number && !self.replay(&text) {
                damage.push(Damage::Unreadable(number));
            }
            previous = hash;
        }
        let head = file.query_one("SELECT hash FROM head", [], |row| row.get(0)).optional()?;
        if number == 0 || head != Some(previous.0) {
            damage.push(Damage::End);
        }
        for original in &self.record.originals {
            if self.files.contains_key(&original.sha256) {
                continue;
            }
            let (query, name) =
                ("SELECT bytes FROM originals WHERE sha256 = ?", &original.file_name);
            let bytes: Option<Vec<u8>> =
                file.query_one(query, [&original.sha256.0], |row| row.get(0)).optional()?;
            match bytes {
                None if self.record.has_lost(&original.sha256) => {}
                None => damage.push(Damage::MissingOriginal(name.clone())),
                Some(bytes) if Digest::of(&bytes) != original.sha256 => {
                    damage.push(Damage::Original(name.clone()));
                }
                Some(bytes) => _ = self.files.insert(original.sha256.clone(), bytes.into()),
            }
        }
        Ok(damage)
    }

    /// Whether `text` is an entry that can come next.
    pub(crate) fn replay(&mut self, text: &str) -> bool {
        ron::from_str(text).is_ok_and(|entry| self.append(text, entry).is_ok())
    }
}

/// Opens an existing case file of a version that we can read.
pub(super) fn connect(path: &Path) -> Result<Connection, Error> {
    if !std::fs::metadata(path).map_err(Error::io(path))?.is_file() {
        return Err(Error::NotACase(path.into()));
    }
    // SQLite gives relative names such as `:memory:` and `file:x` a meaning of their own.
    let absolute = whole_path(path).map_err(Error::io(path))?;
    // Write access lets SQLite roll back a save that was cut short; without it, it only reads.
    let file = Connection::open_with_flags(absolute, OpenFlags::SQLITE_OPEN_READ_WRITE)
        .and_then(configured)
        .map_err(store_error(path))?;
    let pragma = |name| {
        let value = file.pragma_query_value(None, name, |row| row.get(0));
        value.map(i32::cast_unsigned).map_err(store_error(path))
    };
    match (pragma("application_id")?, pragma("user_version")?) {
        (APPLICATION_ID, 1..=VERSION) => Ok(file),
        (APPLICATION_ID, version @ 1..) => Err(Error::Newer { version, path: path.into() }),
        _ => Err(disowned(path)),
    }
}

/// For a file whose header is not a case's.
fn disowned(path: &Path) -> Error {
    match engine::pages::had_table(path, "journal") {
        true => Error::Damaged(vec![Damage::File]),
        false => Error::NotACase(path.into()),
    }
}

fn configured(file: Connection) -> rusqlite::Result<Connection> {
    // Cases come from other people: no SQL that a file brings with it is run.
    file.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
    file.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false)?;
    file.set_db_config(DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA, false)?;
    // Below EXTRA a power cut can undo the last save, as it can on macOS without `fullfsync`.
    file.execute_batch("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON")?;
    Ok(file)
}

fn store_error(path: &Path) -> impl FnOnce(rusqlite::Error) -> Error {
    move |source| match source.sqlite_error_code() {
        Some(ErrorCode::NotADatabase) => disowned(path),
        _ if engine::pages::is_damage(&source) => Error::Damaged(vec![Damage::File]),
        _ => Error::Store { source, path: path.into() },
    }
}
