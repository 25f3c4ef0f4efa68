//! What enters and leaves a case: files, transactions and blind packages.

pub mod agency;
pub mod described;
pub mod handout;
pub mod intake;
pub mod merge;
pub mod received;
pub mod sorting;
mod uniform;
