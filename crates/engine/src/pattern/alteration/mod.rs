//! Altered fingerprints (Yoon, 2014): finding them, and undoing a Z-cut.
//!
//! A finding asks for a person's look. It says that ridges are changed, never why.

mod cues;
mod detector;
mod maps;
mod reading;
mod specimens;
mod spline;
mod zcut;

pub use detector::{AlterationDetector, Finding, HistogramDetector};
pub use maps::AlterationMaps;
pub use reading::Reading;
pub use specimens::Specimen;
pub use zcut::{CutError, ZCut};
