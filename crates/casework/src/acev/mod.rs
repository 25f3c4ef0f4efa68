//! Analysis, comparison, evaluation and verification: what an examiner notes, and the rules for it.

pub mod adjustments;
pub mod agenda;
pub mod challenges;
pub mod clarity;
pub mod comparison;
mod darkroom;
pub mod exemplar;
pub mod findings;
pub mod help;
pub mod lists;
pub mod mark;
pub mod opinion;
pub mod parts;
pub mod persons;
pub mod policy;
pub mod ridge_count;
pub mod ridge_presence;
pub mod siblings;
pub mod statement;
pub mod verification;
