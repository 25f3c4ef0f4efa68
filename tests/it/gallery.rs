//! The gallery and the commands around it, mostly through the real binary.

mod bad_input;
#[cfg(feature = "cluster")]
pub mod cluster;
mod commands;
mod durability;
mod index;
mod ranking;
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
