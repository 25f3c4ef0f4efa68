//! The input is a journal, an entry a line. It is stored with true hashes, as by someone who
//! forges a case, since any other change is caught before an entry is used.

use std::path::PathBuf;
use std::sync::LazyLock;

use casework::Case;
use casework::Digest;
use casework::Error;
use casework::report;
use tempfile::TempDir;

use crate::worked_case::worked_case;
use crate::{Target, is_sampled, stripes};

pub const TARGET: Target = Target { name: "case", seeds, check };

/// A saved case, whose originals stay and whose journal is replaced by each input.
static SAVED: LazyLock<(TempDir, PathBuf, Case)> = LazyLock::new(|| {
    let folder = tempfile::tempdir_in(".").unwrap();
    let [latent, first, second] = ["mark", "a", "bb"].map(|name| stripes(name, 32, 32));
    let case = worked_case(latent, [first, second], folder.path());
    let path = folder.path().join("case");
    case.save(&path).unwrap();
    (folder, path, case)
});

fn seeds() -> Vec<Vec<u8>> {
    let lines: Vec<&str> = SAVED.2.journal().lines().iter().map(|line| &*line.0).collect();
    (4..=lines.len()).map(|count| lines[..count].join("\n").into()).collect()
}

fn store(journal: &str) {
    let file = rusqlite::Connection::open(&SAVED.1).unwrap();
    let begin = "PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF; BEGIN; DELETE FROM journal";
    file.execute_batch(begin).unwrap();
    let mut insert = file.prepare("INSERT INTO journal VALUES (NULL, ?, ?)").unwrap();
    let mut hash = String::new();
    for entry in journal.lines() {
        hash = Digest::of((hash + entry).as_bytes()).to_string();
        insert.execute([entry, &hash]).unwrap();
    }
    file.execute_batch(&format!("UPDATE head SET hash = '{hash}'; COMMIT")).unwrap();
}

fn open(journal: &str) -> Option<Case> {
    store(journal);
    match Case::open(&SAVED.1, "Reader") {
        Err(Error::Damaged(_)) => None,
        opened => Some(opened.unwrap()),
    }
}

fn check(bytes: &[u8]) {
    let Some(case) = str::from_utf8(bytes).ok().and_then(open) else { return };
    case.log.iter().for_each(|step| _ = case.describe(step));
    _ = (case.overall_standing(), case.persons_of_interest(), case.scores());
    for mark in &case.marks {
        _ = (
            case.candidates(mark.id),
            case.draft(mark).statement.conclusions(),
            case.late_changes(mark),
        );
        case.reviews(mark.id).for_each(|review| _ = case.side_by_side(review));
    }
    for mark in case.latents() {
        _ = case.draft_request(mark.id).and_then(|request| case.build_request(&request));
        mark.comparisons.keys().for_each(|&against| _ = case.build_comparison(mark.id, against));
    }
    if is_sampled(bytes) {
        _ = (report::summary(&case), report::notes(&case));
    }
}
