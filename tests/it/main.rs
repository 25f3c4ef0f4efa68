//! Every test, in one binary so that the library is linked once.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod alteration;
mod analysis;
mod bad_input;
mod cards;
mod casework;
mod chance;
mod classic;
mod darkroom;
#[cfg(feature = "gui")]
mod driver;
mod evaluation;
mod fixtures;
mod flow;
mod formats;
mod gallery;
mod geometry;
mod individuality;
#[cfg(feature = "gui")]
mod lab;
mod lifts;
mod matching;
mod patterns;
mod persistence;
mod position;
mod practice;
mod program;
mod signal;
mod stats;
mod support;
mod synth;
mod twins;
mod unet;
mod validation;
#[cfg(feature = "gui")]
mod window;
