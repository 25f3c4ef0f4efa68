//! Everything that changes the database, each in one transaction.

use rayon::prelude::*;
use rusqlite::{Connection, TransactionBehavior, params};

use super::{State, Store};
use crate::gallery::extractor::extractor;
use crate::gallery::filter::nanoseconds;
use crate::gallery::stored_print::{Change, Derived, StoredPrint};
use crate::gallery::{Error, PrintId};
use crate::print::Position;
use crate::progress::Progress;

/// How many prints are derived again between two commits.
const REFRESH_BATCH: usize = 64;

impl Store {
    /// Makes changes asked for on this machine, except those that claim a name which is taken.
    pub fn edit(&self, changes: &[Change]) -> Result<(), Error> {
        self.write(|database| {
            if database.prepare_cached("SELECT 1 FROM gallery WHERE log NOT NULL")?.exists([])? {
                return Err(Error::Invalid(
                    "this file is a replica of a served gallery: make changes at its nats:// \
                     address, or take it out of service with `ridgeline gallery detach`"
                        .into(),
                ));
            }
            let sql = "SELECT 1 FROM prints WHERE name = ?1 COLLATE NOCASE AND name = ?1";
            let mut taken = database.prepare_cached(sql)?;
            for change in changes {
                if !change.claimed_name().map_or(Ok(false), |name| taken.exists([name]))? {
                    apply(database, change)?;
                }
            }
            Ok(())
        })
    }

    /// Stops following a shard's log.
    pub fn detach(&self) -> Result<(), Error> {
        self.write(|database| Ok(database.execute_batch("UPDATE gallery SET log = NULL")?))
    }

    /// Marks every template as out of date.
    pub fn distrust_templates(&self) -> Result<(), Error> {
        self.write(|database| Ok(database.execute_batch("UPDATE derived SET extractor = 0")?))
    }

    /// Derives again, from the originals, whatever another extractor made.
    pub fn refresh(&self, progress: &Progress) -> Result<(), Error> {
        // Two ranges can use the index, where `!=` would read every row.
        let sql = "SELECT id FROM prints WHERE slot IN
                   (SELECT slot FROM derived WHERE extractor < ?1 OR extractor > ?1)";
        let stale = self.rows(sql, [extractor()], |row| row.get(0).map(PrintId))?;
        if !stale.is_empty() {
            progress.start(stale.len());
        }
        for batch in stale.chunks(REFRESH_BATCH) {
            let derive = |id: &PrintId| {
                progress.check()?;
                let derived = match self.record(id) {
                    Ok(record) => Derived::again(&record),
                    Err(cause @ (Error::Damaged(_) | Error::Gone(_))) => Derived::failed(&cause),
                    Err(error) => return Err(error),
                };
                progress.advance(1);
                Ok((*id, derived))
            };
            let fresh: Vec<_> = batch.par_iter().map(derive).collect::<Result<_, Error>>()?;
            self.write(|database| {
                fresh.iter().try_for_each(|(id, derived)| put_derived(database, *id, derived))
            })?;
        }
        Ok(())
    }

    /// Rewrites the file without its free space.
    pub fn compact(&self) -> Result<(), Error> {
        let sql = "PRAGMA temp_store = FILE; VACUUM; PRAGMA temp_store = MEMORY";
        Ok(self.state().database.execute_batch(sql)?)
    }

    /// The index follows at once, so that a removed print leaves it too.
    pub(super) fn write(
        &self,
        work: impl FnOnce(&Connection) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let State { database, index } = &mut *self.state();
        let transaction = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
        work(&transaction)?;
        transaction.commit()?;
        index.follow(&*database.transaction()?);
        Ok(())
    }
}

pub(super) fn apply(database: &Connection, change: &Change) -> Result<(), Error> {
    match change {
        Change::Enrol(record) => return enrol(database, record),
        Change::Rename(id, name) => {
            database.execute("UPDATE prints SET name = ? WHERE id = ?", params![name, id.0])
        }
        Change::Describe(id, details) => database.execute(
            "UPDATE prints SET subject = ?, finger = ? WHERE id = ?",
            params![details.subject, details.finger.map(Position::code), id.0],
        ),
        Change::Remove(id) => database.execute("DELETE FROM prints WHERE id = ?", [id.0]),
        Change::Keep(kept) => database.execute(
            "INSERT OR REPLACE INTO unsolved VALUES (?, ?, ?, ?, ?, ?, ?)",
            params![
                kept.entry.name,
                kept.entry.note,
                nanoseconds(kept.entry.since),
                kept.settings,
                kept.extractor,
                kept.probe,
                kept.original
            ],
        ),
        Change::Review(name, time) => database.execute(
            "UPDATE unsolved SET since = ? WHERE name = ?",
            params![nanoseconds(*time), name],
        ),
        Change::Forget(name) => database.execute("DELETE FROM unsolved WHERE name = ?", [name]),
        Change::Practice(on) => database.execute("UPDATE gallery SET practice = ?", [on]),
    }?;
    Ok(())
}

fn enrol(database: &Connection, record: &StoredPrint) -> Result<(), Error> {
    let StoredPrint { entry, recipe, original, derived } = record;
    let sql = "INSERT OR IGNORE INTO prints VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)";
    let added = database.prepare_cached(sql)?.execute(params![
        entry.id.0,
        entry.name,
        entry.sha256,
        entry.details.subject,
        entry.details.finger.map(Position::code),
        entry.ppi,
        nanoseconds(entry.enrolled)
    ])?;
    if added == 0 {
        return Ok(());
    }
    database
        .prepare_cached("INSERT INTO recipes VALUES (last_insert_rowid(), ?)")?
        .execute([recipe])?;
    let sql = "INSERT OR IGNORE INTO originals VALUES (?, ?)";
    database.prepare_cached(sql)?.execute(params![entry.sha256, &original[..]])?;
    put_derived(database, entry.id, derived)
}

fn put_derived(database: &Connection, id: PrintId, derived: &Derived) -> Result<(), Error> {
    let Derived { extractor, failure, signature, thumbnail, template, coarse, pattern } = derived;
    let sql = "INSERT OR REPLACE INTO derived
               (slot, extractor, failure, signature, thumbnail, template, pattern)
               SELECT slot, ?, ?, ?, ?, ?, ? FROM prints WHERE id = ?";
    let values = params![extractor, failure, signature, thumbnail, template, pattern, id.0];
    database.prepare_cached(sql)?.execute(values)?;
    let sql = "INSERT OR REPLACE INTO coarse_ridges SELECT slot, ? FROM prints WHERE id = ?";
    database.prepare_cached(sql)?.execute(params![coarse, id.0])?;
    Ok(())
}
