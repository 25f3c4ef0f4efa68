//! Searches of a case's marks, and their lists as the case keeps them.

pub mod hand;
pub mod ranking;
pub mod recorded;
