//! Questions that change nothing.

use jiff::Timestamp;
use rusqlite::{Row, params_from_iter};
use sha2::{Digest, Sha256};

use super::Store;
use crate::gallery::search::unsolved::Kept;
use crate::gallery::stored_print::{Derived, StoredPrint};
use crate::gallery::{Details, Entry, Error, Filter, PrintId, Summary, UnsolvedEntry};
use crate::print::Position;

const ENTRY: &str = "SELECT id, name, sha256, subject, finger, ppi, enrolled FROM prints";

impl Store {
    pub fn summary(&self) -> Result<Summary, Error> {
        let sql = "SELECT prints, (SELECT count(*) FROM unsolved), practice FROM gallery";
        let summary = self.row(sql, [], |row| {
            let (prints, unsolved, practice) = (size(row, 0)?, size(row, 1)?, row.get(2)?);
            Ok(Summary { location: String::new(), prints, unsolved, practice })
        })?;
        summary.ok_or(Error::NotAGallery)
    }

    pub fn count(&self, filter: &Filter) -> Result<usize, Error> {
        if *filter == Filter::default() {
            return Ok(self.summary()?.prints);
        }
        let (test, values) = filter.sql();
        let sql = format!("SELECT count(*) FROM prints WHERE {test}");
        Ok(self.row(&sql, params_from_iter(values), |row| size(row, 0))?.unwrap_or(0))
    }

    pub fn entries(
        &self,
        filter: &Filter,
        offset: &usize,
        limit: &usize,
    ) -> Result<Vec<Entry>, Error> {
        let (test, mut values) = filter.sql();
        values.extend([limit, offset].map(|&n| i64::try_from(n).unwrap_or(i64::MAX).into()));
        let sql =
            format!("{ENTRY} WHERE {test} ORDER BY name COLLATE NOCASE, name LIMIT ? OFFSET ?");
        self.rows(&sql, params_from_iter(values), entry)
    }

    /// The prints of this name in any letter case.
    pub fn named(&self, name: &str) -> Result<Vec<Entry>, Error> {
        self.rows(&format!("{ENTRY} WHERE name = ? COLLATE NOCASE"), [name], entry)
    }

    /// Those of `ids` that are here.
    pub fn lookup(&self, ids: &[PrintId]) -> Result<Vec<Entry>, Error> {
        let sql = format!("{ENTRY} WHERE id = ?");
        ids.iter().filter_map(|id| self.row(&sql, [id.0], entry).transpose()).collect()
    }

    pub fn made_from(&self, sha256: &str) -> Result<Vec<Entry>, Error> {
        self.rows(&format!("{ENTRY} WHERE sha256 = ? ORDER BY name"), [sha256], entry)
    }

    pub fn thumbnail(&self, id: &PrintId) -> Result<Vec<u8>, Error> {
        let sql = "SELECT thumbnail FROM prints JOIN derived USING (slot) WHERE id = ?";
        self.row(sql, [id.0], |row| row.get(0))?.ok_or(Error::Gone(*id))
    }

    pub fn template(&self, id: &PrintId) -> Result<Vec<u8>, Error> {
        let sql = "SELECT template FROM prints JOIN derived USING (slot) WHERE id = ?";
        self.row(sql, [id.0], |row| row.get(0))?.ok_or(Error::Gone(*id))
    }

    /// Fails if the original no longer has the hash that it was enrolled with.
    pub fn record(&self, id: &PrintId) -> Result<StoredPrint, Error> {
        let sql =
            "SELECT id, name, sha256, subject, finger, ppi, enrolled, recipe, originals.bytes,
                          extractor, failure, signature, thumbnail, template, pattern,
                          ifnull(coarse_ridges.bytes, x'')
                   FROM prints JOIN recipes USING (slot) JOIN derived USING (slot)
                   JOIN originals USING (sha256) LEFT JOIN coarse_ridges USING (slot)
                   WHERE id = ?";
        let stored = self.row(sql, [id.0], |row| {
            let derived = Derived {
                extractor: row.get(9)?,
                failure: row.get(10)?,
                signature: row.get(11)?,
                thumbnail: row.get(12)?,
                template: row.get(13)?,
                pattern: row.get(14)?,
                coarse: row.get(15)?,
            };
            Ok((entry(row)?, row.get::<_, String>(7)?, row.get::<_, Vec<u8>>(8)?, derived))
        })?;
        let (entry, recipe, original, derived) = stored.ok_or(Error::Gone(*id))?;
        if hex::encode(Sha256::digest(&original)) != entry.sha256 {
            return Err(Error::damaged(format!("the original of {} has changed", entry.name)));
        }
        Ok(StoredPrint { entry, recipe, original: original.into(), derived })
    }

    pub fn unsolved(&self) -> Result<Vec<UnsolvedEntry>, Error> {
        self.rows("SELECT name, note, since FROM unsolved ORDER BY name", [], unsolved_entry)
    }

    pub fn kept(&self, name: &str) -> Result<Option<Kept>, Error> {
        let sql = "SELECT name, note, since, settings, extractor, probe, original
                   FROM unsolved WHERE name = ?";
        self.row(sql, [name], |row| {
            Ok(Kept {
                entry: unsolved_entry(row)?,
                settings: row.get(3)?,
                extractor: row.get(4)?,
                probe: row.get(5)?,
                original: row.get(6)?,
            })
        })
    }
}

pub(super) fn size(row: &Row, column: usize) -> rusqlite::Result<usize> {
    Ok(row.get::<_, u32>(column)? as usize)
}

fn time(row: &Row, column: usize) -> rusqlite::Result<Timestamp> {
    Ok(Timestamp::from_nanosecond(row.get::<_, i64>(column)?.into()).unwrap_or_default())
}

fn entry(row: &Row) -> rusqlite::Result<Entry> {
    Ok(Entry {
        id: PrintId(row.get(0)?),
        name: row.get(1)?,
        sha256: row.get(2)?,
        details: Details {
            subject: row.get(3)?,
            finger: row.get::<_, Option<u8>>(4)?.and_then(Position::from_code),
        },
        ppi: row.get(5)?,
        enrolled: time(row, 6)?,
    })
}

fn unsolved_entry(row: &Row) -> rusqlite::Result<UnsolvedEntry> {
    Ok(UnsolvedEntry { name: row.get(0)?, note: row.get(1)?, since: time(row, 2)? })
}
