//! Ridgeline: analysis, search and comparison of latent fingerprints.
//!
//! Each module uses only those declared above it, and a print flows down the list once.
//! `docs/architecture.md` follows that path.
//!
//! **This library is not a stable interface.** It is public so that the program, its tests and its
//! benchmarks can share it, and any item may change in any release. Build on the commands and the
//! files that they read and write.

pub mod progress;

pub mod geometry;

pub mod signal;

pub mod print;

pub mod formats;

pub mod stats;

pub mod learn;

pub mod flow;

pub mod ridges;

pub mod synth;

pub mod analysis;

pub mod pattern;

pub mod matching;

pub mod gallery;

pub mod evaluation;

pub mod casework;

#[cfg(feature = "gui")]
pub mod app;

pub mod cli;
