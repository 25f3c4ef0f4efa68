//! What a search returns.

use serde::{Deserialize, Serialize};

use crate::gallery::{Entry, Filter, Notice, Summary};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    /// From 1.
    pub rank: usize,
    pub score: f32,
    pub entry: Entry,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CandidateList {
    pub gallery: Summary,
    pub filter: Filter,
    /// How many prints the latent was compared with.
    pub searched: usize,
    /// Prints that passed the filter but could not be compared.
    pub skipped: Vec<Notice>,
    pub candidates: Vec<Candidate>,
}

impl CandidateList {
    /// The line that goes with every list: its gallery, size, filters and prints skipped.
    pub fn provenance(&self) -> String {
        let Self { gallery, filter, searched, skipped, .. } = self;
        format!("{gallery}; {filter}; {searched} searched, {} skipped", skipped.len())
    }
}
