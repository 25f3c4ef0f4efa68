//! What enters and leaves a case: files, transactions and blind packages.

pub mod agency;
mod correspondence;
pub mod described;
mod excerpt;
pub mod handout;
pub mod intake;
pub mod merge;
pub mod received;
pub mod repeats;
pub mod sorting;
mod uniform;
