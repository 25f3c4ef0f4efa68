//! Ridgeline's two faces: the window and the command line. The work is done in `crates/`.
//!
//! **This library is not a stable interface.** It is public so that the program, its tests and its
//! benchmarks can share it, and any item may change in any release. Build on the commands and the
//! files that they read and write.

#[cfg(feature = "gui")]
pub mod app;

pub mod cli;
