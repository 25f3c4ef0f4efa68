//! The papers' studies, on the user's data or on generated prints.

pub mod alteration;
pub mod classes;
pub mod fingercode;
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
mod error_rates;
mod findings;
mod words;

pub use collection::{Collection, Member, StudyError};
pub use findings::{Findings, Listing, Source};
pub use words::{cell_in_words, in_words};

/// At most `most` of the items, evenly spaced.
fn thinned<T>(items: &[T], most: usize) -> std::iter::StepBy<std::slice::Iter<'_, T>> {
    items.iter().step_by(items.len().div_ceil(most).max(1))
}
