//! Telling a gallery file's format, and bringing it to the present one.

use rusqlite::types::Value;
use rusqlite::{Connection, TransactionBehavior, params};

use super::rows::{Listing, Totals, get, select};
use super::{check, seal};
use crate::gallery::search::unsolved::Kept;
use crate::gallery::{Error, Moment};

/// "RLGA", in the file's header.
const APPLICATION_ID: i64 = 0x524c_4741;
pub(super) const FORMAT: i64 = 2;

/// A template takes a quarter as many reads with this as with SQLite's default.
pub(super) const PAGE_SIZE: u16 = 16384;

/// 0 if the database is still to be set up, as it is when its creation was interrupted.
pub(super) fn format(database: &Connection) -> Result<i64, Error> {
    let sql = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema),
                      EXISTS (SELECT 1 FROM sqlite_schema WHERE name = 'spare_gallery')
               FROM pragma_application_id, pragma_user_version";
    match database.query_row(sql, [], |row| <(i64, i64, i64, bool)>::try_from(row))? {
        (0, 0, 0, _) => Ok(0),
        (APPLICATION_ID, 1, _, false) => Ok(1),
        (APPLICATION_ID, FORMAT, ..) => Ok(FORMAT),
        (APPLICATION_ID, version @ FORMAT.., ..) => Err(Error::Newer(version)),
        _ => Err(Error::NotAGallery),
    }
}

/// The checksum of the tables, indexes and triggers, on which every answer rests.
pub(super) fn layout(database: &Connection) -> Result<i64, Error> {
    let sql = "SELECT sql FROM sqlite_schema WHERE name NOT LIKE 'sqlite%' ORDER BY name";
    let schema = select(database, "its list of tables", sql, [], |row| row.first().cloned())?;
    Ok(seal::of(&schema))
}

/// All or nothing, and once however many programs try.
pub(super) fn migrate(database: &mut Connection) -> Result<(), Error> {
    database.pragma_update(None, "page_size", PAGE_SIZE)?;
    let database = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
    match format(&database)? {
        FORMAT => return Ok(()),
        0 => database.execute_batch(include_str!("format1.sql"))?,
        // Format 1 has no seals, but its indexes repeat each name, subject and hash. Damage must
        // not be sealed in.
        _ => check::structure(&database)?,
    }
    to_format_2(&database)?;
    database.pragma_update(None, "application_id", APPLICATION_ID)?;
    database.pragma_update(None, "user_version", FORMAT)?;
    Ok(database.commit()?)
}

/// What is derived cannot be vouched for, so it is left to be made again as out of date.
fn to_format_2(database: &Connection) -> Result<(), Error> {
    database.execute_batch(include_str!("format2.sql"))?;
    let sql = "SELECT prints.*, recipe FROM prints LEFT JOIN recipes USING (slot)
               ORDER BY enrolled, slot";
    let read = |row: &[Value]| Some((Listing::unsealed(row)?, get::<String>(row, 10)?));
    let prints = select(database, "a print's details", sql, [], read)?;
    for (arrival, (listing, recipe)) in (1..).zip(&prints) {
        let listing = Listing { arrival, ..listing.clone() };
        listing.put(database)?;
        listing.put_recipe(database, recipe)?;
    }
    let what = "an unsolved latent";
    let names = select(database, what, "SELECT name FROM unsolved", [], |row| get(row, 0))?;
    for name in &names as &[String] {
        let sql = "SELECT * FROM unsolved WHERE name = ?";
        for mut kept in select(database, what, sql, [name], Kept::unsealed)? {
            let before = prints.partition_point(|print| print.0.entry.enrolled < kept.entry.since);
            (kept.extractor, kept.review.searched) = (0, Moment(vec![before as i64]));
            kept.review.of_format_1 = true;
            kept.put(database)?;
        }
    }
    let sql = "UPDATE gallery SET sequence = prints, latents = ?, layout = ?,
               roll = (SELECT ifnull(sum(id & 0xffffffff), 0) FROM prints) WHERE prints = ?";
    let values = params![names.len() as i64, layout(database)?, prints.len() as i64];
    if database.execute(sql, values)? != 1 {
        return Err(Error::damaged("the count of its prints"));
    }
    Totals::reseal(database)
}
