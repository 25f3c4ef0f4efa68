//! Whole-print methods: FingerCode, pattern classes, index keys and screening.

mod fingercode;
mod reference;

pub use fingercode::{CodeParams, Deviation, Filtered, FingerCode};
pub use reference::Reference;
