//! What is made from a print's original: reading it checked, and making it again when it is out
//! of date or damaged.

use std::sync::Arc;

use rayon::prelude::*;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OptionalExtension, params};

use super::Store;
use super::rows::{get, select};
use super::seal::Label;
use crate::gallery::event::Event;
use crate::gallery::extractor::extractor;
use crate::gallery::stored_print::{Derived, Overview, StoredPrint, thumbnail};
use crate::gallery::{Error, Filter, Notice, PrintId};
use crate::print::Segment;
use crate::progress::Progress;
use crate::wording::counted;

/// How many prints are derived again between two commits.
const REFRESH_BATCH: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Template,
    Signature,
    /// The [`Overview`].
    Thumbnail,
    Pattern,
    Coarse,
}

impl Part {
    /// In the order of their columns, and then the one with a table of its own.
    pub const ALL: [Self; 5] =
        [Self::Template, Self::Signature, Self::Thumbnail, Self::Pattern, Self::Coarse];

    /// Its name, and the query for it with its print's slot.
    fn place(self) -> (&'static str, &'static str) {
        macro_rules! place {
            ($column:literal, $table:literal) => {
                (
                    $column,
                    concat!(
                        "SELECT slot, ",
                        $column,
                        " FROM prints JOIN ",
                        $table,
                        " USING (slot) WHERE id = ?"
                    ),
                )
            };
        }
        match self {
            Self::Template => place!("template", "derived"),
            Self::Signature => place!("signature", "derived"),
            Self::Thumbnail => place!("thumbnail", "derived"),
            Self::Pattern => place!("pattern", "derived"),
            Self::Coarse => place!("bytes", "coarse_ridges"),
        }
    }

    fn label(self, id: PrintId, extractor: i64) -> Label<'static> {
        Label(ValueRef::Integer(id.0), self.place().0, extractor)
    }

    /// The bytes inside the seal, if they are this part of this print, intact and up to date.
    pub fn open(self, id: PrintId, sealed: &[u8]) -> Option<&[u8]> {
        self.label(id, extractor()).open(sealed)
    }

    /// What [`Self::open`] takes.
    pub fn sealed(self, id: PrintId, bytes: &[u8]) -> Vec<u8> {
        self.label(id, extractor()).seal(bytes)
    }

    /// What `keep` makes of the print's slot and of this part, if [`Self::open`] gives it.
    pub fn read<T>(
        self,
        database: &Connection,
        id: PrintId,
        keep: impl FnOnce(i64, &[u8]) -> T,
    ) -> Result<Option<T>, Error> {
        let found = database.prepare_cached(self.place().1)?.query_row([id.0], |row| {
            let (slot, sealed) = (row.get(0)?, row.get_ref(1)?.as_blob().unwrap_or_default());
            Ok(self.open(id, sealed).map(|bytes| keep(slot, bytes)))
        });
        match found.optional().map_err(Error::from) {
            Err(cause) if cause.is_damage() => Ok(None),
            found => Ok(found?.flatten()),
        }
    }

    fn of(self, derived: &Derived) -> &[u8] {
        match self {
            Self::Template => &derived.template,
            Self::Signature => &derived.signature,
            Self::Thumbnail => &derived.overview,
            Self::Pattern => &derived.pattern,
            Self::Coarse => &derived.coarse,
        }
    }
}

impl Derived {
    /// From the parts in the order of [`Part::ALL`]. `None` if any is missing.
    pub(super) fn of_parts(parts: [Option<Vec<u8>>; 5]) -> Option<Self> {
        let [Some(template), Some(signature), Some(overview), Some(pattern), Some(coarse)] = parts
        else {
            return None;
        };
        let (extractor, failure) = (extractor(), None);
        Some(Self { extractor, failure, signature, overview, template, coarse, pattern })
    }

    pub(super) fn put(&self, database: &Connection, slot: i64, id: PrintId) -> Result<(), Error> {
        let [template, signature, thumbnail, pattern, coarse] =
            Part::ALL.map(|part| part.label(id, self.extractor).seal(part.of(self)));
        let Self { extractor, failure, .. } = self;
        let sql = "INSERT OR REPLACE INTO derived VALUES (?, ?, ?, ?, ?, ?, ?)";
        let values = params![slot, extractor, failure, template, signature, thumbnail, pattern];
        database.prepare_cached(sql)?.execute(values)?;
        let sql = "INSERT OR REPLACE INTO coarse_ridges VALUES (?, ?)";
        Ok(database.prepare_cached(sql)?.execute(params![slot, coarse]).map(drop)?)
    }
}

impl Store {
    pub fn template(&self, id: &PrintId) -> Result<Vec<u8>, Error> {
        self.part(*id, Part::Template)
    }

    pub fn thumbnail(&self, id: &PrintId) -> Result<Vec<u8>, Error> {
        match self.overview(*id)? {
            Some(stored) if !stored.thumbnail.is_empty() => Ok(stored.thumbnail),
            _ => thumbnail(self.received(id)?.open()?.0.as_ref()),
        }
    }

    /// Of those of `ids` that are here.
    pub fn segments(&self, ids: &[PrintId]) -> Result<Vec<(PrintId, Vec<Segment>)>, Error> {
        let mut found = Vec::new();
        for &id in ids {
            let overview = match self.overview(id)? {
                Some(stored) => stored,
                None => match self.mend(id) {
                    Err(Error::Gone(_)) => continue,
                    mended => Overview::from_bytes(&mended?.overview),
                },
            };
            found.push((id, overview.segments));
        }
        Ok(found)
    }

    fn overview(&self, id: PrintId) -> Result<Option<Overview>, Error> {
        self.read(|now| {
            Part::Thumbnail.read(now.database, id, |_, bytes| Overview::from_bytes(bytes))
        })
    }

    /// Whether the print was last found to give no template.
    pub fn has_failed(&self, id: &PrintId) -> Result<bool, Error> {
        let empty =
            self.read(|now| Part::Signature.read(now.database, *id, |_, own| own.is_empty()))?;
        Ok(empty == Some(true))
    }

    /// All of a print, checked. What is out of date is left out.
    pub fn record(&self, id: &PrintId) -> Result<StoredPrint, Error> {
        let received = self.received(id)?;
        let derived = match self.stored(*id)? {
            Some(derived) => derived,
            None if self.is_stale(*id)? => Derived::default(),
            None => Derived::clone(&*self.mend(*id)?),
        };
        Ok(StoredPrint { derived, ..received })
    }

    /// One part, made again if it is damaged. A print with no template gives the reason.
    pub(super) fn part(&self, id: PrintId, part: Part) -> Result<Vec<u8>, Error> {
        let derived = match self.stored(id)? {
            Some(derived) => Arc::new(derived),
            None => self.mend(id)?,
        };
        match &derived.failure {
            Some(failure) => Err(Error::Invalid(failure.clone())),
            None => Ok(part.of(&derived).to_vec()),
        }
    }

    /// As [`Self::part`], without reading the other parts unless this one is missing.
    pub(super) fn part_at_once(&self, id: PrintId, part: Part) -> Result<Vec<u8>, Error> {
        let found = self.read(|now| part.read(now.database, id, |_, bytes| bytes.to_vec()))?;
        found.filter(|bytes| !bytes.is_empty()).map_or_else(|| self.part(id, part), Ok)
    }

    fn stored(&self, id: PrintId) -> Result<Option<Derived>, Error> {
        self.read(|now| {
            let mut parts = [const { None }; 5];
            for (bytes, part) in parts.iter_mut().zip(Part::ALL) {
                *bytes = part.read(now.database, id, |_, bytes| bytes.to_vec())?;
            }
            let Some(mut derived) = Derived::of_parts(parts) else { return Ok(None) };
            if derived.template.is_empty() {
                let sql = "SELECT failure FROM prints JOIN derived USING (slot) WHERE id = ?";
                let failure = now.database.query_row(sql, [id.0], |row| row.get(0));
                derived.failure = Some(failure.unwrap_or_else(|_| "it has no template".into()));
            }
            Ok(Some(derived))
        })
    }

    fn is_stale(&self, id: PrintId) -> Result<bool, Error> {
        let sql = "SELECT 1 FROM prints JOIN derived USING (slot) WHERE id = ? AND extractor != ?";
        self.read(|now| {
            Ok(now.database.prepare_cached(sql)?.exists([id.0, extractor()]) == Ok(true))
        })
    }

    /// Derives a print again after damage. If the file cannot take it, it is kept in memory.
    fn mend(&self, id: PrintId) -> Result<Arc<Derived>, Error> {
        if let Some(derived) = self.state().mended.get(&id) {
            return Ok(derived.clone());
        }
        let (record, stale) = (self.received(&id)?, self.is_stale(id)?);
        let derived = Arc::new(Derived::again(&record));
        let kept = self.put_derived(&[(id, record.arrival, &derived)]);
        if !stale {
            let (name, once) = (&record.entry.name, if kept.is_ok() { "" } else { ", for now" });
            let what = format!("the template of {name} was damaged, and has been made again{once}");
            self.tell(Event::Repaired(what));
        }
        if let Err(cause) = kept {
            self.state().mended.insert(id, derived.clone());
            if let Error::Damaged(what) = cause {
                self.tell(Event::Survived(what));
            }
        }
        Ok(derived)
    }

    /// The prints that another extractor made.
    pub(super) fn stale(&self) -> Result<Vec<PrintId>, Error> {
        // Two ranges can use the index, where `!=` would read every row.
        let sql = "SELECT id FROM prints WHERE slot IN
                   (SELECT slot FROM derived WHERE extractor < ?1 OR extractor > ?1)";
        let read = |row: &[_]| get(row, 0).map(PrintId);
        self.read(|now| select(now.database, "a print's id", sql, [extractor()], read))
    }

    /// Derives the stale prints again from their originals.
    pub fn refresh(&self, progress: &Progress) -> Result<(), Error> {
        let stale = self.stale()?;
        if !stale.is_empty() {
            progress.start(stale.len());
            let prints = counted(stale.len(), "print");
            self.tell(Event::Remark(format!("reading {prints} again from the originals")));
        }
        for batch in stale.chunks(REFRESH_BATCH) {
            let derive = |id: &PrintId| {
                let derived = progress.step(|| match self.received(id) {
                    Ok(record) => Ok(Some((record.arrival, Derived::again(&record)))),
                    Err(Error::Gone(_)) => Ok(None),
                    Err(cause @ Error::DamagedOriginal(_)) => {
                        let listing = self.read(|now| now.listing(*id))?;
                        Ok(listing.map(|listing| (listing.arrival, Derived::failed(&cause))))
                    }
                    Err(error) => Err(error),
                })??;
                Ok(derived.map(|(arrival, derived)| (*id, arrival, derived)))
            };
            let fresh: Vec<_> = batch.par_iter().map(derive).collect::<Result<_, Error>>()?;
            let fresh: Vec<_> =
                fresh.iter().flatten().map(|(id, arrival, made)| (*id, *arrival, made)).collect();
            match self.put_derived(&fresh) {
                Err(Error::ReadOnly) => {
                    self.state().move_to_memory(&self.place)?;
                    self.put_derived(&fresh)?;
                }
                outcome => outcome?,
            }
        }
        Ok(())
    }

    /// Derives everything again. Returns the prints that failed.
    pub fn rebuild(&self, progress: &Progress) -> Result<Vec<Notice>, Error> {
        self.refuse_if_copy()?;
        // Each row is rewritten whole, and a transaction's pages are held in memory.
        let sql = "UPDATE derived SET extractor = 0 WHERE slot BETWEEN ? AND ?";
        for batch in self.read(|now| now.passing(&Filter::default()))?.chunks(16 * REFRESH_BATCH) {
            let slots = [batch[0].0, batch[batch.len() - 1].0];
            self.write(|now| Ok(now.database.execute(sql, slots).map(drop)?))?;
        }
        self.refresh(progress)?;
        let sql =
            "SELECT name, failure FROM derived JOIN prints USING (slot) WHERE failure NOT NULL";
        let read = |row: &[_]| Some(Notice { name: get(row, 0)?, cause: get(row, 1)? });
        self.read(|now| select(now.database, "a print's name", sql, [], read))
    }

    /// Passes over a print that has arrived anew since, with another scale or markup.
    fn put_derived(&self, fresh: &[(PrintId, i64, &Derived)]) -> Result<(), Error> {
        self.write(|now| {
            for &(id, arrival, derived) in fresh {
                if let Some(listing) = now.listing(id)?.filter(|held| held.arrival == arrival) {
                    derived.put(now.database, listing.slot, id)?;
                }
            }
            Ok(())
        })
    }
}
