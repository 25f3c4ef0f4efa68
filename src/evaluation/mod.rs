//! Runs searches and studies over sets with known answers.

mod curves;
mod flow_table;
mod pairs;
mod searches;
mod truth;

pub use curves::{cmc_by_group, open_set, ranks_by_group, roc, write_outcomes};
pub use flow_table::{read_flow, write_flow};
pub use pairs::{PairScore, all_pairs};
pub use searches::{Outcome, Setup, run, run_with};
pub use truth::{Trial, read_truth};

/// A study fails only as its gallery or its files do.
pub use crate::gallery::Error;

pub mod alteration;
pub mod charts;
pub mod classes;
pub mod flow_models;
pub mod fusion;
pub mod indexing;
pub mod individuality;
pub mod persistence;
pub mod restoration;
pub mod twins;
pub mod verification;

mod beside;
mod collection;
mod columns;
mod findings;

pub use collection::{Collection, Member, StudyError};
pub use findings::{Findings, Listing, Source};
