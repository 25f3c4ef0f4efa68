//! The later stages: the ridges of both prints, traced together under a smooth warp.

pub mod alignment;
pub mod coarse_trace;
pub mod overlay;
pub mod paired_minutiae;
pub mod tracker;
pub mod warp;
