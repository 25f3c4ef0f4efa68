//! The clarity map and the overall quality.

use super::Analysis;
use crate::print::{Field, Markup, Mask, Minutia};
use crate::ridges::{Clarity, Ridges};

/// The ridges' clarity at which flow is sure, and at which minutiae are.
const SURE_FLOW: f32 = 0.25;
const SURE_MINUTIAE: f32 = 0.7;
/// The share of the image's own local contrast that must follow the ridges for minutiae to be sure,
/// and for ridge edges to be.
const SHOWN_MINUTIAE: f32 = 0.4;
const SHOWN_EDGES: f32 = 0.85;

/// `shown` is the Gabor amplitude of the image itself along the same flow. Analysis runs at 500 ppi,
/// which does not resolve pores, so only an examiner can give that level.
pub(super) fn clarity_map(ridges: &Ridges, shown: &Field<f32>, region: &Mask) -> Field<Clarity> {
    ridges.clarity.map(|at, &clarity| match shown.sample(at) {
        _ if !region.contains(at) => Clarity::Background,
        _ if clarity < SURE_FLOW => Clarity::DoubtfulFlow,
        shown if clarity < SURE_MINUTIAE || shown < SHOWN_MINUTIAE => Clarity::DoubtfulMinutiae,
        shown if shown < SHOWN_EDGES => Clarity::SureMinutiae,
        _ => Clarity::SureEdges,
    })
}

/// A logistic curve in the logarithm of the count of sure minutiae: the count at which it is half
/// way, and its slope. They were fitted to the tuning half of the latents in `docs/figures.md`.
const HALF_WAY: f32 = 3.0;
const SLOPE: f32 = 2.86;
/// However good the mark, its mate can be too poor a print, or lack that part of the finger.
const CEILING: f32 = 90.0;
/// From this quality on, more markup gains little.
const AMPLE: f32 = 70.0;

/// The chance in 100 that a large gallery's search finds a mate that is there.
pub(super) fn overall<'a>(minutiae: impl IntoIterator<Item = &'a Minutia>) -> f32 {
    // Doubtful minutiae count for very little.
    let sure: f32 = minutiae.into_iter().map(|minutia| minutia.confidence.powi(4)).sum();
    CEILING / (1.0 + (HALF_WAY / (sure + 0.5)).powf(SLOPE))
}

impl Analysis {
    /// What to do before searching, given the markup that was analysed.
    pub fn advice(&self, markup: &Markup) -> &'static str {
        match (self.quality >= AMPLE, markup.roi.is_empty()) {
            (true, _) => "Search it as it is.",
            (false, true) => "Outline the mark before you search.",
            (false, false) => "Mark more before you search: the minutiae that you are sure of.",
        }
    }
}
