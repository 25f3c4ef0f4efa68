//! Ridgeline's engine: from a file's bytes to a ranked list.
//!
//! Each module uses only those declared above it, and a print flows down the list once.
//! `docs/architecture.md` follows that path. This library is not a stable interface.

pub mod progress;

pub mod wording;

pub mod geometry;

pub mod signal;

pub mod print;

pub mod formats;

pub mod render;

pub mod stats;

pub mod learn;

pub mod darkroom;

pub mod flow;

pub mod ridges;

pub mod synth;

pub mod analysis;

pub mod pattern;

pub mod matching;

pub mod cards;

pub mod pages;

pub mod gallery;

pub mod evaluation;
