//! Searches and studies over sets with known answers.
