//! Templates, matchers, the search cascade and fusion.
//!
//! An exemplar becomes a [`Template`], and an analysed latent a [`Probe`]. A search scans every
//! print's [`Signature`] of minutia bit codes, then narrows the list through [`STAGES`], which follow
//! the ridges themselves under a smooth warp, from poses that minutiae and flow propose.

mod alignment;
mod anchors;
mod cascade;
pub mod classic;
mod coarse;
mod descriptor;
mod fingercode;
pub mod fusion;
mod glance;
mod overlay;
mod pairing;
mod pairs;
mod pattern_key;
mod probe;
mod ridge_map;
mod score;
mod signature;
mod template;
mod tracker;
mod warp;

pub use alignment::Effort;
pub use anchors::AnchorParams;
pub use cascade::{Cascade, Comparison, MatchParams, STAGES, Stage};
pub use coarse::CoarseRidges;
pub use fingercode::FingerCodeMatcher;
pub use glance::GlanceParams;
pub use overlay::OverlayParams;
pub use probe::{Probe, SearchOptions};
pub use score::{THRESHOLD, Terms};
pub use signature::Signature;
pub use template::{DecodeError, Template};
pub use tracker::TrackParams;

use crate::analysis;
use crate::print::{Markup, Print};

/// Scores one print against another. Higher means more alike.
pub trait Matcher: Sync {
    /// What the matcher keeps of a print.
    type Features: Send + Sync;

    fn features(&self, print: &Print, markup: &Markup) -> Result<Self::Features, analysis::Error>;

    fn score(&self, probe: &Self::Features, exemplar: &Self::Features) -> f32;
}
