//! Searches of a case's marks, and their lists as the case keeps them.

pub mod agency_list;
pub mod hand;
pub mod ranking;
pub mod recorded;
pub mod restoration;
