//! The gallery and the commands around it, mostly through the real binary.

mod bad_input;
#[cfg(feature = "cluster")]
pub mod cluster;
mod commands;
mod corrections;
mod damage;
mod durability;
mod index;
mod leads;
mod privacy;
mod ranking;
mod sharing;
mod upkeep;

use engine::gallery::{CandidateList, Error, Gallery, Latent, Query, SearchRequest};
use engine::progress::Progress;

use crate::support::*;

/// The names in `gallery`, in order.
fn names(scratch: &Scratch, gallery: &str) -> Vec<String> {
    scratch.run(&["gallery", "list", gallery, "--csv"]).exits(0).column(0)
}

fn probe(scratch: &Scratch, file: &str) -> Query {
    let latent = Latent::open(&scratch.path(file), None).unwrap().remove(0);
    SearchRequest::default().query(&latent, &Progress::default()).unwrap()
}

fn search(gallery: &Gallery, query: &Query) -> Result<CandidateList, Error> {
    let progress = Progress::default();
    gallery.searcher(&SearchRequest::default(), &progress)?.search(query, &progress)
}

/// A folder whose `g.db` holds the minutiae `m0` to `m{count - 1}`.
fn with_minutiae(count: u64) -> Scratch {
    let scratch = Scratch::new();
    scratch.run_on(&["enroll", "g.db"], &scratch.write_minutiae(0..count)).exits(0);
    scratch
}

fn sql(scratch: &Scratch, statements: &str) {
    let database = rusqlite::Connection::open(scratch.path("g.db")).unwrap();
    database.execute_batch(&format!("PRAGMA secure_delete = ON; {statements}")).unwrap();
}

/// Flips a bit in the first `count` places where `file` holds `part`.
fn flip(scratch: &Scratch, file: &str, part: &[u8], count: usize) {
    let mut bytes = scratch.read(file);
    for _ in 0..count {
        let at = bytes.windows(part.len()).position(|window| window == part).unwrap();
        bytes[at + part.len() / 2] ^= 1;
    }
    scratch.write(file, bytes);
}

/// Where the first page of a table starts in `g.db`.
fn first_page(scratch: &Scratch, table: &str) -> usize {
    let database = rusqlite::Connection::open(scratch.path("g.db")).unwrap();
    let sql =
        "SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size WHERE name = ?";
    database.query_row(sql, [table], |row| row.get::<_, u32>(0)).unwrap() as usize
}

fn zero_sector(scratch: &Scratch, file: &str, at: usize) {
    let mut bytes = scratch.read(file);
    bytes[at..at + 4096].fill(0);
    scratch.write(file, bytes);
}

/// Writes `NAME.xyt`, a file of its own with the minutiae of `mN.xyt`: another print of that finger.
fn write_mate(scratch: &Scratch, name: &str, number: u64) -> String {
    scratch.write(&format!("{name}.xyt"), format!("{}# {name}\n", random_minutiae(number)));
    format!("{name}.xyt")
}
