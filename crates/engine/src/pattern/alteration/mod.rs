//! Altered fingerprints (Yoon, 2014): finding them, and undoing a Z-cut.
//!
//! A finding asks for a person's look. It says that ridges are changed, never why.

mod cues;
mod detector;
mod histograms;
mod maps;
mod reading;
mod specimens;
mod spline;
mod verdict;
mod zcut;

pub use detector::{AlterationDetector, Detector, Finding};
pub use histograms::{FingerPose, HistogramDetector, YoonMaps};
pub use maps::AlterationMaps;
pub use reading::Reading;
pub use specimens::{Change, Specimen};
pub use zcut::{CutError, ZCut};
