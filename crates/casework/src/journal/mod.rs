//! A case as its originals and its journal: commands, the record that they add up to, and the file.

pub mod amendment;
pub mod apply;
pub mod autosave;
pub mod case;
pub mod chain;
pub mod command;
pub mod file;
pub mod ledger;
pub mod original;
pub mod record;
pub mod salvage;
pub mod structure;
