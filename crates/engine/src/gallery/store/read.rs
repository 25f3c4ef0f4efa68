//! Questions that change nothing.

use rusqlite::types::Value;
use rusqlite::{OptionalExtension, params_from_iter};
use sha2::{Digest, Sha256};

use super::rows::{COPIES, Listing, Totals, get, select};
use super::{Snapshot, Store};
use crate::gallery::event::Event;
use crate::gallery::search::unsolved::{Kept, Review};
use crate::gallery::stored_print::{Derived, StoredPrint};
use crate::gallery::{Entry, Error, Filter, PrintId, Summary, UnsolvedEntry};

impl Store {
    pub fn summary(&self) -> Result<Summary, Error> {
        let Totals { prints, latents: unsolved, practice, .. } = self.read(|now| now.totals())?;
        Ok(Summary { location: String::new(), prints, unsolved, practice })
    }

    /// The last arrival so far.
    pub fn sequence(&self) -> Result<i64, Error> {
        Ok(self.read(|now| now.totals())?.sequence)
    }

    pub fn count(&self, filter: &Filter) -> Result<usize, Error> {
        self.read(|now| match *filter == Filter::default() {
            true => Ok(now.totals()?.prints),
            false => Ok(now.passing(filter)?.len()),
        })
    }

    pub fn entries(
        &self,
        filter: &Filter,
        offset: &usize,
        limit: &usize,
    ) -> Result<Vec<Entry>, Error> {
        let (test, mut values) = filter.sql();
        values.extend([limit, offset].map(|&n| i64::try_from(n).unwrap_or(i64::MAX).into()));
        self.entries_where(
            &format!("{test} ORDER BY name COLLATE NOCASE, name LIMIT ? OFFSET ?"),
            &values,
        )
    }

    /// The prints of this name in any letter case.
    pub fn named(&self, name: &str) -> Result<Vec<Entry>, Error> {
        self.entries_where("name = ? COLLATE NOCASE", &[name.to_owned().into()])
    }

    /// Those of `ids` that are here.
    pub fn lookup(&self, ids: &[PrintId]) -> Result<Vec<Entry>, Error> {
        let found = |now: &mut Snapshot| ids.iter().map(|&id| now.listing(id)).collect();
        let found: Vec<_> = self.read(found)?;
        Ok(found.into_iter().flatten().map(|listing| listing.entry).collect())
    }

    pub fn made_from(&self, sha256: &str) -> Result<Vec<Entry>, Error> {
        self.entries_where("sha256 = ? ORDER BY name", &[sha256.to_owned().into()])
    }

    /// Every print with its arrival, earliest first.
    pub fn arrivals(&self) -> Result<Vec<(Entry, i64)>, Error> {
        let all = self.read(|now| now.listings("1 ORDER BY arrival, slot", &[]))?;
        Ok(all.into_iter().map(|listing| (listing.entry, listing.arrival)).collect())
    }

    fn entries_where(&self, test: &str, values: &[Value]) -> Result<Vec<Entry>, Error> {
        let found = self.read(|now| now.listings(test, values))?;
        Ok(found.into_iter().map(|listing| listing.entry).collect())
    }

    /// The print as it was received, with nothing derived. Fails if its original no longer has the
    /// hash that it was enrolled with.
    pub fn received(&self, id: &PrintId) -> Result<StoredPrint, Error> {
        let (Listing { entry, arrival, .. }, recipe, original) = self.read(|now| {
            let listing = now.listing(*id)?.ok_or(Error::Gone(*id))?;
            let recipe = now.recipe(&listing)?;
            let mut read =
                now.database.prepare_cached("SELECT bytes FROM originals WHERE sha256 = ?")?;
            let bytes = read.query_row([&listing.entry.sha256], |row| row.get::<_, Vec<u8>>(0));
            Ok((listing, recipe, bytes.optional()?.unwrap_or_default()))
        })?;
        if hex::encode(Sha256::digest(&original)) != entry.sha256 {
            return Err(Error::DamagedOriginal(entry.name));
        }
        let derived = Derived::default();
        Ok(StoredPrint { entry, arrival, recipe, original: original.into(), derived })
    }

    pub fn recipe(&self, id: &PrintId) -> Result<String, Error> {
        self.read(|now| now.recipe(&now.listing(*id)?.ok_or(Error::Gone(*id))?))
    }

    pub fn unsolved(&self) -> Result<Vec<(UnsolvedEntry, Review)>, Error> {
        self.read(|now| {
            let what = "the list of unsolved latents";
            let mut all = select(now.database, what, "SELECT * FROM reviews", [], Review::read)?;
            all.sort_by(|a, b| a.0.name.cmp(&b.0.name));
            all.dedup_by(|a, b| a.0.name == b.0.name);
            (all.len() == now.totals()?.latents).then_some(all).ok_or_else(|| Error::damaged(what))
        })
    }

    pub fn kept(&self, name: &str) -> Result<Option<Kept>, Error> {
        self.read(|now| {
            let what = format!("the unsolved latent {name}");
            let sql = "SELECT * FROM unsolved WHERE name = ?";
            match (select(now.database, &what, sql, [name], Kept::read)?.pop(), now.review(name)?) {
                (None, None) => Ok(None),
                (Some(kept), Some((entry, review))) if kept.entry.name == name => {
                    Ok(Some(Kept { entry, review, ..kept }))
                }
                _ => Err(Error::damaged(what)),
            }
        })
    }
}

impl Snapshot<'_> {
    /// Asks a table and its spare. They must agree, unless one shows itself to be damaged.
    fn both<T: PartialEq>(
        &self,
        what: &str,
        ask: impl Fn(&str) -> Result<T, Error>,
    ) -> Result<T, Error> {
        match COPIES.map(ask) {
            [Ok(first), Ok(spare)] if first == spare => Ok(first),
            [Ok(_), Ok(_)] => Err(Error::damaged(format!("the two copies of {what} differ"))),
            [Ok(sound), Err(cause)] | [Err(cause), Ok(sound)] if cause.is_damage() => {
                self.place.tell(Event::Survived(format!("one of the two copies of {what}")));
                Ok(sound)
            }
            [Err(cause), _] | [_, Err(cause)] => Err(cause),
        }
    }

    pub fn totals(&self) -> Result<Totals, Error> {
        self.both("the gallery's totals", |copy| Totals::select(self.database, copy))
    }

    pub fn listings(&self, test: &str, values: &[Value]) -> Result<Vec<Listing>, Error> {
        self.both(NAMES, |copy| {
            let sql = format!("SELECT * FROM {copy}prints WHERE {test}");
            select(self.database, NAMES, &sql, params_from_iter(values), Listing::read)
        })
    }

    pub fn listing(&self, id: PrintId) -> Result<Option<Listing>, Error> {
        Ok(self.listings("id = ?", &[id.0.into()])?.pop())
    }

    /// The slot and id of each print that passes `filter`, apart from its pattern, in order.
    pub fn passing(&self, filter: &Filter) -> Result<Vec<(i64, PrintId)>, Error> {
        let (test, values) = filter.sql();
        self.both(NAMES, |copy| {
            let sql = format!("SELECT slot, id FROM {copy}prints WHERE {test}");
            let mut statement = self.database.prepare_cached(&sql)?;
            let read = |row: &rusqlite::Row| Ok((row.get(0)?, PrintId(row.get(1)?)));
            let found = statement.query_map(params_from_iter(&values), read)?;
            let mut found = found.collect::<Result<Vec<_>, _>>()?;
            found.sort_unstable();
            Ok(found)
        })
    }

    fn recipe(&self, listing: &Listing) -> Result<String, Error> {
        let what = format!("the scale and markup of {}", listing.entry.name);
        self.both(&what, |copy| {
            let sql = format!("SELECT * FROM {copy}recipes WHERE slot = ?");
            let found =
                select(self.database, &what, &sql, [listing.slot], |row| listing.recipe(row));
            found?.pop().ok_or_else(|| Error::damaged(&what))
        })
    }

    pub fn review(&self, latent: &str) -> Result<Option<(UnsolvedEntry, Review)>, Error> {
        let (what, sql) =
            (format!("the leads of {latent}"), "SELECT * FROM reviews WHERE name = ?");
        let own =
            |row: &[Value]| Review::read(row).filter(|_| get(row, 0) == Some(latent.to_owned()));
        Ok(select(self.database, &what, sql, [latent], own)?.pop())
    }
}

const NAMES: &str = "the prints' names and details";
