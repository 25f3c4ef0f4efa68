//! Everything that changes the database, each in one transaction.

use std::path::Path;

use rusqlite::{TransactionBehavior, params};

use super::rows::{Listing, Totals, get, probe_label, select};
use super::{Snapshot, State, Store, check, side_files, soundness};
use crate::gallery::stored_print::{Change, StoredPrint};
use crate::gallery::{Entry, Error, PrintId, UnsolvedEntry};

impl Store {
    /// Makes changes asked for on this machine, except those that claim a name which is taken.
    pub fn edit(&self, changes: &[Change]) -> Result<(), Error> {
        self.refuse_if_copy()?;
        self.transact(changes.iter().any(Change::erases), |now| {
            let totals = now.totals()?;
            if totals.log.is_some() {
                return Err(Error::Replica);
            }
            let sql = "SELECT 1 FROM prints WHERE name = ?1 COLLATE NOCASE AND name = ?1";
            let mut taken = now.database.prepare_cached(sql)?;
            for (arrival, change) in (totals.sequence + 1..).zip(changes) {
                if !change.claimed_name().map_or(Ok(false), |name| taken.exists([name]))? {
                    now.apply(change, arrival)?;
                }
            }
            Ok(())
        })
    }

    /// Stops following a shard's log.
    pub fn detach(&self) -> Result<(), Error> {
        self.refuse_if_copy()?;
        self.write(|now| Ok(now.database.execute_batch("UPDATE gallery SET log = NULL")?))
    }

    /// Rewrites the file without its free space.
    pub fn compact(&self) -> Result<(), Error> {
        self.refuse_if_copy()?;
        let Some(folder) = self.path().and_then(Path::parent) else { return Ok(()) };
        let folder =
            folder.to_str().ok_or_else(|| Error::invalid("its folder's name is not text"))?;
        self.write(|now| check::structure(now.database))?;
        // SQLite builds the new contents in a private file with no name, which is to be on the
        // gallery's own volume. The setting is the whole program's, but nothing else uses it.
        let database = &self.state().database;
        database.pragma_update(None, "temp_store_directory", folder)?;
        let outcome =
            database.execute_batch("PRAGMA temp_store = FILE; PRAGMA cache_spill = ON; VACUUM");
        database.execute_batch("PRAGMA temp_store = MEMORY; PRAGMA cache_spill = OFF")?;
        self.path().inspect(|file| soundness::after_writing(file));
        Ok(outcome?)
    }

    /// A change to a copy in memory would be lost.
    pub(super) fn refuse_if_copy(&self) -> Result<(), Error> {
        let state = &mut *self.state();
        state.convert(&self.place)?;
        state.copy_of.as_ref().map_or(Ok(()), |_| Err(Error::ReadOnly))
    }

    pub(super) fn write(
        &self,
        work: impl FnOnce(&Snapshot) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.transact(false, work)
    }

    /// With `erasing`, the journal is overwritten afterwards: it holds what the pages held before.
    pub(super) fn transact(
        &self,
        erasing: bool,
        work: impl FnOnce(&Snapshot) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let state = &mut *self.state();
        state.convert(&self.place)?;
        let file = self.path().filter(|_| state.copy_of.is_none());
        if erasing {
            state.database.pragma_update(None, "journal_mode", "PERSIST")?;
        }
        let outcome = self.commit(state, file, erasing, work);
        if erasing {
            state.database.pragma_update(None, "journal_mode", "DELETE")?;
        }
        outcome.inspect_err(|cause| self.place.failed(cause))
    }

    fn commit(
        &self,
        State { database, index, sound, mended, .. }: &mut State,
        file: Option<&Path>,
        erasing: bool,
        work: impl FnOnce(&Snapshot) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let transaction = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
        file.map_or(Ok(()), |file| {
            soundness::before_writing(&transaction, (&self.place, file), sound)
        })?;
        Totals::select(&transaction, "")?;
        let now = Snapshot { database: &transaction, index, place: &self.place };
        work(&now)?;
        Totals::reseal(&transaction)?;
        let folders = file.map(|file| now.folders(file)).transpose()?;
        let journal = file.filter(|_| erasing).and_then(side_files::open_journal);
        transaction.commit()?;
        file.inspect(|file| soundness::after_writing(file));
        // The index follows at once, so that a removed print leaves it too.
        index.follow(&*database.transaction()?);
        if erasing {
            mended.clear();
            // While this lasts, no other program is using the journal.
            let turn = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
            journal.as_ref().map(side_files::overwrite).transpose()?;
            for folder in folders.iter().flatten() {
                super::index::erase_orphans(Path::new(folder), &turn);
            }
        }
        Ok(())
    }
}

impl Snapshot<'_> {
    /// The folders in which `file` has been changed, with its present one added to them.
    fn folders(&self, file: &Path) -> Result<Vec<String>, Error> {
        let folder = file.parent().unwrap_or(file).to_string_lossy();
        let sql = "INSERT INTO folders SELECT ? EXCEPT SELECT path FROM folders";
        self.database.execute(sql, [folder])?;
        let read = |row: &[_]| Some(get(row, 0).unwrap_or_default());
        select(self.database, "its folders", "SELECT path FROM folders", [], read)
    }

    /// A print that the change brings gets `arrival`.
    pub fn apply(&self, change: &Change, arrival: i64) -> Result<(), Error> {
        let database = self.database;
        match change {
            Change::Enrol(record) => return self.enrol(record, arrival),
            Change::Replace(record) => return self.replace(record, arrival),
            Change::Rename(id, name) => return self.amend(*id, |entry| entry.name = name.clone()),
            Change::Describe(id, new) => {
                return self.amend(*id, |entry| entry.details = new.clone());
            }
            Change::Remove(id) => database.execute("DELETE FROM prints WHERE id = ?", [id.0]),
            Change::Keep(kept) => return kept.put(database),
            Change::Review(name, since, review) => {
                let Some((latent, _)) = self.review(name)? else { return Ok(()) };
                return review.put(database, &UnsolvedEntry { since: *since, ..latent });
            }
            Change::Probe { latent, settings, extractor, probe } => database.execute(
                "UPDATE unsolved SET extractor = ?, probe = ? WHERE name = ? AND settings = ?",
                params![extractor, probe_label(latent, *extractor).seal(probe), latent, settings],
            ),
            Change::Forget(name) => database.execute("DELETE FROM unsolved WHERE name = ?", [name]),
            Change::Practice(on) => database.execute("UPDATE gallery SET practice = ?", [on]),
        }?;
        Ok(())
    }

    fn amend(&self, id: PrintId, amend: impl FnOnce(&mut Entry)) -> Result<(), Error> {
        let Some(mut listing) = self.listing(id)? else { return Ok(()) };
        amend(&mut listing.entry);
        listing.put(self.database)
    }

    pub fn enrol(&self, record: &StoredPrint, arrival: i64) -> Result<(), Error> {
        if self.listing(record.entry.id)?.is_some() {
            return Ok(());
        }
        let mut free =
            self.database.prepare_cached("SELECT ifnull(max(slot), 0) + 1 FROM prints")?;
        let slot = free.query_row([], |row| row.get(0))?;
        self.put(record, Listing { slot, entry: record.entry.clone(), arrival })
    }

    /// The print keeps its name and its date, and arrives anew.
    fn replace(&self, record: &StoredPrint, arrival: i64) -> Result<(), Error> {
        let Some(Listing { slot, entry, .. }) = self.listing(record.entry.id)? else {
            return Ok(());
        };
        self.database.execute("UPDATE gallery SET sequence = max(sequence, ?)", [arrival])?;
        let entry = Entry { details: record.entry.details.clone(), ppi: record.entry.ppi, ..entry };
        self.put(record, Listing { slot, entry, arrival })
    }

    fn put(&self, record: &StoredPrint, listing: Listing) -> Result<(), Error> {
        listing.put(self.database)?;
        listing.put_recipe(self.database, &record.recipe)?;
        // A stored original that differs from its own file is damaged.
        let sql = "INSERT INTO originals VALUES (?1, ?2)
                   ON CONFLICT DO UPDATE SET bytes = ?2 WHERE bytes IS NOT ?2";
        let values = params![record.entry.sha256, &record.original[..]];
        self.database.prepare_cached(sql)?.execute(values)?;
        record.derived.put(self.database, listing.slot, record.entry.id)
    }
}
