//! The statistics that only the studies need.

pub mod individuality;
pub mod mixed;
