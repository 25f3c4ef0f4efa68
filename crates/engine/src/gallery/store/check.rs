//! Looking for damage all through the file.

use std::fmt::{self, Display};

use rayon::prelude::*;
use rusqlite::Connection;
use rusqlite::types::Value;

use super::Store;
use super::rows::{COPIES, Listing, Totals, get, select};
use crate::gallery::{Entry, Error, Filter, Notice};
use crate::progress::Progress;
use crate::wording::counted;

/// What a check of everything found.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Checkup {
    pub prints: usize,
    pub latents: usize,
    /// What is still damaged, now that all that is derived has been repaired.
    pub damaged: Vec<Notice>,
}

impl Display for Checkup {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(
            formatter,
            "{} and {} checked: ",
            counted(self.prints, "print"),
            counted(self.latents, "unsolved latent")
        )?;
        formatter.write_str(if self.damaged.is_empty() { "intact" } else { "DAMAGED" })
    }
}

impl Store {
    pub fn check(&self, progress: &Progress) -> Result<Checkup, Error> {
        let mut damaged = Vec::new();
        let mut note = |name: &str, outcome: Result<(), Error>| match outcome {
            Ok(()) | Err(Error::Gone(_)) => Ok(()),
            Err(cause) if cause.is_damage() => {
                let notice = Notice::new(name, cause);
                damaged.extend((!damaged.contains(&notice)).then_some(notice));
                Ok(())
            }
            Err(error) => Err(error),
        };
        let file = &self.place.name;
        note(file, self.read(|now| structure(now.database)))?;
        for [copy, other] in [COPIES, [COPIES[1], COPIES[0]]] {
            note(file, self.read(|now| seals(now.database, copy, other)))?;
        }
        let (mut prints, mut latents) = (Vec::new(), Vec::new());
        note(file, self.arrivals().map(|all| prints = all))?;
        note(file, self.unsolved().map(|all| latents = all))?;
        progress.start(prints.len() + latents.len());
        let read = |(entry, _): &(Entry, i64)| progress.step(|| self.record(&entry.id).map(drop));
        let outcomes: Vec<_> = prints.par_iter().map(read).collect::<Result<_, _>>()?;
        prints
            .iter()
            .zip(outcomes)
            .try_for_each(|(print, outcome)| note(&print.0.name, outcome))?;
        for (latent, _) in &latents {
            note(&latent.name, progress.step(|| self.kept(&latent.name).map(drop))?)?;
        }
        // A scan reads every record of the index, and repairs it. One that is out of date is not
        // read before it is made again.
        if self.path().is_some() && self.stale().is_ok_and(|stale| stale.is_empty()) {
            note(file, self.visit(&Filter::default(), &|_| true, &|_| 0.0, progress).map(drop))?;
        }
        Ok(Checkup { prints: prints.len(), latents: latents.len(), damaged })
    }
}

/// Reads one copy of the tables that have two, with no help from the other but for names.
fn seals(database: &Connection, copy: &str, other: &str) -> Result<(), Error> {
    let totals = Totals::select(database, copy)?;
    let sql = format!(
        "SELECT listed.*, slot, recipe, made.seal,
                (SELECT name FROM {other}prints WHERE slot = listed.slot)
         FROM {copy}prints AS listed LEFT JOIN {copy}recipes AS made USING (slot)"
    );
    let read = |row: &[Value]| {
        let (listing, recipe) = row.split_at_checked(10)?;
        let sound = Listing::read(listing).is_some_and(|listing| listing.recipe(recipe).is_some());
        Some((!sound).then(|| get(row, 13).unwrap_or_else(|| "a print".to_owned())))
    };
    let rows = select(database, "the prints' names and details", &sql, [], read)?;
    match rows.iter().flatten().map(String::as_str).collect::<Vec<_>>().join(", ").as_str() {
        "" if rows.len() == totals.prints => Ok(()),
        "" => Err(Error::damaged("the list of prints")),
        names => Err(Error::damaged(format!("a copy of the name, details or scale of {names}"))),
    }
}

pub(super) fn length(database: &Connection) -> Result<u64, Error> {
    let sql = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
    Ok(database.query_row(sql, [], |row| row.get::<_, i64>(0))? as u64)
}

/// SQLite's own check of its pages, trees and indexes.
pub(super) fn structure(database: &Connection) -> Result<(), Error> {
    match database
        .query_row("PRAGMA integrity_check(1)", [], |row| row.get::<_, String>(0))?
        .as_str()
    {
        "ok" => Ok(()),
        _ => Err(Error::damaged(Error::STRUCTURE)),
    }
}
