//! The Lab: the papers' studies, their statistics, and the classic matchers.
//!
//! Nothing that goes to court depends on this crate. The program plugs its matchers into the
//! engine's search. It is not a stable interface.

pub mod classic;
pub mod stats;
pub mod studies;
