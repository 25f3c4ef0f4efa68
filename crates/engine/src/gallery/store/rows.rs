//! The sealed rows of the tables, to and from their values. A salvage reads them the same way.

use jiff::Timestamp;
use rusqlite::types::{FromSql, Value, ValueRef};
use rusqlite::{Connection, Params, params, params_from_iter};

use super::seal::{self, Label};
use crate::gallery::search::unsolved::{Kept, Review};
use crate::gallery::{Details, Entry, Error, PrintId, UnsolvedEntry};
use crate::print::Position;

/// What comes before the names of a table and of its spare.
pub(super) const COPIES: [&str; 2] = ["", "spare_"];

/// Every row that `sql` gives, as `read` makes it out. One that it cannot is a damaged `what`.
pub(super) fn select<T>(
    database: &Connection,
    what: &str,
    sql: &str,
    parameters: impl Params,
    read: impl Fn(&[Value]) -> Option<T>,
) -> Result<Vec<T>, Error> {
    let mut statement = database.prepare_cached(sql)?;
    let columns = statement.column_count();
    let one = |row: &rusqlite::Row| {
        let owned = |column| Value::try_from(row.get_ref(column).ok()?).ok();
        let values: Option<Vec<Value>> = (0..columns).map(owned).collect();
        values.and_then(|values| read(&values)).ok_or_else(|| Error::damaged(what))
    };
    statement.query_and_then(parameters, one)?.collect()
}

pub(super) fn get<T: FromSql>(values: &[Value], column: usize) -> Option<T> {
    T::column_result(values.get(column)?.into()).ok()
}

/// How times are stored.
fn nanoseconds(time: Timestamp) -> i64 {
    time.as_nanosecond().clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

fn time(values: &[Value], column: usize) -> Option<Timestamp> {
    Timestamp::from_nanosecond(get::<i64>(values, column)?.into()).ok()
}

/// The one row of `gallery`.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Totals {
    pub prints: usize,
    pub practice: bool,
    pub log: Option<String>,
    pub log_position: i64,
    pub sequence: i64,
    pub latents: usize,
    pub roll: i64,
    pub layout: i64,
}

impl Totals {
    pub fn read(row: &[Value]) -> Option<Self> {
        let values = seal::open_row(row)?;
        Some(Self {
            prints: get::<u32>(values, 0)? as usize,
            practice: get(values, 1)?,
            log: get(values, 2)?,
            log_position: get(values, 3)?,
            sequence: get(values, 4)?,
            latents: get::<u32>(values, 5)? as usize,
            roll: get(values, 6)?,
            layout: get(values, 7)?,
        })
    }

    pub fn select(database: &Connection, copy: &str) -> Result<Self, Error> {
        let (what, sql) = ("the gallery's totals", format!("SELECT * FROM {copy}gallery"));
        select(database, what, &sql, [], Self::read)?.pop().ok_or_else(|| Error::damaged(what))
    }

    /// Seals what a transaction has made of the row.
    pub fn reseal(database: &Connection) -> Result<(), Error> {
        let sum = |row: &[Value]| Some(seal::of(row.split_last()?.1));
        let sum = select(database, "the gallery's totals", "SELECT * FROM gallery", [], sum)?;
        database.prepare_cached("UPDATE gallery SET seal = ?")?.execute([sum.first()])?;
        let sql = "DELETE FROM spare_gallery; INSERT INTO spare_gallery SELECT * FROM gallery";
        Ok(database.execute_batch(sql)?)
    }
}

/// A row of `prints`.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Listing {
    pub slot: i64,
    pub entry: Entry,
    pub arrival: i64,
}

impl Listing {
    pub fn read(row: &[Value]) -> Option<Self> {
        Self::unsealed(seal::open_row(row)?)
    }

    /// As format 1 has it, with no arrival.
    pub fn unsealed(values: &[Value]) -> Option<Self> {
        let finger = get::<Option<u8>>(values, 5)?.and_then(Position::from_code);
        let entry = Entry {
            id: PrintId(get(values, 1)?),
            name: get(values, 2)?,
            sha256: get(values, 3)?,
            details: Details { subject: get(values, 4)?, finger },
            ppi: get(values, 6)?,
            enrolled: time(values, 7)?,
        };
        Some(Self { slot: get(values, 0)?, entry, arrival: get(values, 8).unwrap_or(0) })
    }

    pub fn put(&self, database: &Connection) -> Result<(), Error> {
        let Self { slot, entry, arrival } = self.clone();
        let row = seal::row(vec![
            slot.into(),
            entry.id.0.into(),
            entry.name.into(),
            entry.sha256.into(),
            entry.details.subject.into(),
            entry.details.finger.map(Position::code).into(),
            entry.ppi.into(),
            nanoseconds(entry.enrolled).into(),
            arrival.into(),
        ]);
        for copy in COPIES {
            let sql = format!(
                "INSERT INTO {copy}prints VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)
                 ON CONFLICT (slot) DO UPDATE
                 SET (name, subject, finger, ppi, arrival, seal) = (?3, ?5, ?6, ?7, ?9, ?10)"
            );
            database.prepare_cached(&sql)?.execute(params_from_iter(&row))?;
        }
        Ok(())
    }

    /// The recipe in a row of `recipes`, if it is this print's.
    pub fn recipe(&self, row: &[Value]) -> Option<String> {
        let recipe: String = get(row, 1)?;
        (get(row, 2) == Some(self.recipe_seal(&recipe))).then_some(recipe)
    }

    pub fn put_recipe(&self, database: &Connection, recipe: &str) -> Result<(), Error> {
        for copy in COPIES {
            let sql = format!("INSERT OR REPLACE INTO {copy}recipes VALUES (?, ?, ?)");
            let values = params![self.slot, recipe, self.recipe_seal(recipe)];
            database.prepare_cached(&sql)?.execute(values)?;
        }
        Ok(())
    }

    fn recipe_seal(&self, recipe: &str) -> i64 {
        seal::of([ValueRef::Integer(self.entry.id.0), recipe.into()])
    }
}

/// From a row of `unsolved` or `reviews`.
fn latent_entry(values: &[Value]) -> Option<UnsolvedEntry> {
    Some(UnsolvedEntry { name: get(values, 0)?, note: get(values, 1)?, since: time(values, 2)? })
}

/// A row of `unsolved`. Its probe is derived, and so has a seal of its own.
impl Kept {
    pub(super) fn read(row: &[Value]) -> Option<Self> {
        let mut kept = Self::unsealed(row)?;
        if let Some(probe) = kept.label().open(&get::<Vec<u8>>(row, 5).unwrap_or_default()) {
            kept.probe = probe.to_vec();
        }
        (get(row, 7) == Some(kept.seal())).then_some(kept)
    }

    /// As format 1 has it. It comes without its probe, and with no lead reviewed.
    pub(super) fn unsealed(values: &[Value]) -> Option<Self> {
        Some(Self {
            entry: latent_entry(values)?,
            settings: get(values, 3)?,
            extractor: get(values, 4).unwrap_or(0),
            probe: Vec::new(),
            original: get(values, 6)?,
            review: Review::default(),
        })
    }

    pub(super) fn put(&self, database: &Connection) -> Result<(), Error> {
        let UnsolvedEntry { name, note, since } = &self.entry;
        let sql = "INSERT INTO unsolved VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
                   ON CONFLICT DO UPDATE
                   SET (note, settings, extractor, probe, original, seal) = (?2, ?4, ?5, ?6, ?7, ?8)";
        let (since, probe) = (nanoseconds(*since), self.label().seal(&self.probe));
        let Self { settings, extractor, original, .. } = self;
        let values = params![name, note, since, settings, extractor, probe, original, self.seal()];
        database.execute(sql, values)?;
        self.review.put(database, &self.entry)
    }

    fn seal(&self) -> i64 {
        let texts = [&self.entry.name, &self.entry.note, &self.settings];
        let texts = texts.into_iter().map(|text| ValueRef::from(text.as_str()));
        seal::of(texts.chain([ValueRef::Blob(&self.original)]))
    }

    fn label(&self) -> Label<'_> {
        probe_label(&self.entry.name, self.extractor)
    }
}

pub(super) fn probe_label(latent: &str, extractor: i64) -> Label<'_> {
    Label(latent.into(), "probe", extractor)
}

/// A row of `reviews`.
impl Review {
    pub(super) fn read(row: &[Value]) -> Option<(UnsolvedEntry, Self)> {
        let values = seal::open_row(row)?;
        Some((latent_entry(values)?, ron::from_str(&get::<String>(values, 3)?).ok()?))
    }

    pub(super) fn put(&self, database: &Connection, latent: &UnsolvedEntry) -> Result<(), Error> {
        let UnsolvedEntry { name, note, since } = latent.clone();
        let review = ron::to_string(self).map_err(Error::invalid)?;
        let row = vec![name.into(), note.into(), nanoseconds(since).into(), review.into()];
        let sql = "INSERT OR REPLACE INTO reviews VALUES (?, ?, ?, ?, ?)";
        Ok(database.execute(sql, params_from_iter(seal::row(row))).map(drop)?)
    }
}
