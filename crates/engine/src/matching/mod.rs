//! Templates, matchers, the search cascade and fusion.
//!
//! An exemplar becomes a [`Template`], and an analysed latent a [`Probe`]. A search scans every
//! zone's [`Signature`] of minutia bit codes, then narrows the list through [`STAGES`], which follow
//! the ridges themselves under a smooth warp, from poses that minutiae and flow propose.

mod cascade;
mod comparing;
mod features;
pub mod fusion;
mod scan;
mod score;
mod strangers;
mod tracking;

pub use cascade::{Cascade, Depth, Efforts, MatchParams, STAGES, Similarity, Stage};
pub use features::coarse::CoarseRidges;
pub use features::probe::{Probe, SearchOptions};
pub use features::surroundings::survey;
pub use features::template::{DecodeError, Template};
pub use scan::anchors::AnchorParams;
pub use scan::signature::Signature;
pub use score::ScoreTerms;
pub use strangers::{STRANGERS, generate_strangers, stranger};
pub use tracking::alignment::Effort;
pub use tracking::coarse_trace::CoarseTraceParams;
pub use tracking::overlay::OverlayParams;
pub use tracking::paired_minutiae::{PairedMinutiae, pair_up};
pub use tracking::tracker::TrackParams;

use crate::analysis;
use crate::print::{Markup, Print};

/// Scores one print against another. Higher means more alike.
pub trait Matcher: Sync {
    /// What the matcher keeps of a print.
    type Features: Send + Sync;

    fn features(&self, print: &Print, markup: &Markup) -> Result<Self::Features, analysis::Error>;

    fn score(&self, probe: &Self::Features, exemplar: &Self::Features) -> f32;
}
