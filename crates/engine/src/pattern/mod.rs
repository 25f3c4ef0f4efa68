//! Whole-print methods: FingerCode, pattern classes, index keys and screening.

pub mod alteration;
mod classes;
mod fingercode;
mod fingerprintness;
mod index;
mod reference;
mod screening;
mod sparse_flow;

pub use classes::{ClassModel, Classification, Description, Design, Error, classify};
pub use fingercode::{CodeParams, Deviation, Filtered, FingerCode, even_gabor};
pub use fingerprintness::{Fingerprintness, Likeness};
pub use index::{IndexKey, IndexQuery, PatternFilter};
pub use reference::Reference;
pub use screening::Screening;
