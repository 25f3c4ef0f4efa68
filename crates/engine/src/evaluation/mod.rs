//! Runs searches over sets with known answers.

mod curves;
mod flow_table;
mod pairs;
mod searches;
mod truth;

pub use curves::{
    OUTCOMES_START, cmc_by_group, open_set, ranks_by_group, rarity, roc, write_outcomes,
};
pub use flow_table::{read_flow, write_flow};
pub use pairs::{PairScore, all_pairs};
pub use searches::{Outcome, Setup, find_mate, run, run_with};
pub use truth::{Folder, Trial, missing_mates, missing_mates_note, read_truth, unused_truth};

/// An evaluation fails only as its gallery or its files do.
pub use crate::gallery::Error;

pub mod charts;
