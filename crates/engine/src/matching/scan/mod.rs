//! The first stage of a search: bit codes of minutiae, compared with every print's.

mod accord;
pub mod anchor_pairs;
pub mod anchors;
pub mod signature;
