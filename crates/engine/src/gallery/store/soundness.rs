//! Writing to a file with broken structure can overwrite prints that are still intact, so each
//! program checks the structure before its first change.
//!
//! That reads the whole file. A large one is spared while a note beside it shows that it was checked
//! lately, and that nothing but Ridgeline has written to it since.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use jiff::Timestamp;
use rusqlite::Connection;

use super::Place;
use super::check::{length, structure};
use crate::gallery::Error;
use crate::gallery::event::Event;

const SMALL: u64 = 256 << 20;

/// A failing disk changes a file without changing its date, so a check holds only for a week.
const SECONDS_TRUSTED: i64 = 7 * 24 * 3600;

/// The note, once some program has met damage.
const SUSPECT: &str = "suspect";

pub(super) fn is_small(database: &Connection) -> Result<bool, Error> {
    Ok(length(database)? <= SMALL)
}

/// `sound` is what this program has found so far.
pub(super) fn before_writing(
    database: &Connection,
    (place, gallery): (&Place, &Path),
    sound: &mut Option<bool>,
) -> Result<(), Error> {
    if *sound == Some(false) {
        return Err(Error::damaged(Error::STRUCTURE));
    }
    let note = read_note(gallery);
    if note == SUSPECT || sound.is_none() && (is_small(database)? || !vouches(&note, gallery)) {
        if !is_small(database)? {
            place.tell(Event::Remark("checking the whole file before changing it".into()));
        }
        let outcome = structure(database);
        *sound = outcome.as_ref().is_err_and(Error::is_damage).then_some(false);
        outcome?;
        _ = fs::remove_file(note_path(gallery));
        after_writing(gallery);
    }
    *sound = Some(true);
    Ok(())
}

/// Notes how the file now stands, and when it was last checked.
pub(super) fn after_writing(gallery: &Path) {
    let note = read_note(gallery);
    if let Some(standing) = standing(gallery).filter(|_| note != SUSPECT) {
        let checked = checked_at(&note).unwrap_or_else(|| Timestamp::now().as_second());
        write_note(gallery, &format!("{checked} {standing}"));
    }
}

/// Has the next program that would change a large gallery check it first.
pub(super) fn suspect(gallery: &Path) {
    standing(gallery).inspect(|_| write_note(gallery, SUSPECT));
}

fn vouches(note: &str, gallery: &Path) -> bool {
    checked_at(note).zip(standing(gallery)).is_some_and(|(checked, standing)| {
        let age = Timestamp::now().as_second().saturating_sub(checked);
        (0..SECONDS_TRUSTED).contains(&age) && note == format!("{checked} {standing}")
    })
}

fn checked_at(note: &str) -> Option<i64> {
    note.split(' ').next()?.parse().ok()
}

/// The length of a large file, and when it was last written.
fn standing(gallery: &Path) -> Option<String> {
    let file = gallery.metadata().ok().filter(|file| file.len() > SMALL)?;
    let written = file.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
    Some(format!("{} {}", file.len(), written.as_nanos()))
}

fn read_note(gallery: &Path) -> String {
    fs::read_to_string(note_path(gallery)).unwrap_or_default()
}

/// A note that cannot be written only costs the next program a check.
fn write_note(gallery: &Path, note: &str) {
    // It may be a colleague's, which can be replaced but not changed.
    _ = fs::remove_file(note_path(gallery));
    _ = fs::File::create_new(note_path(gallery))
        .and_then(|mut file| file.write_all(note.as_bytes()));
}

fn note_path(gallery: &Path) -> PathBuf {
    gallery.with_added_extension("checked")
}
