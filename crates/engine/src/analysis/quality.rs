//! The clarity map and the overall quality.

use crate::print::{Field, Mask};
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

/// The area of clear ridges, in square pixels, at which quality reaches 63.
const AMPLE_AREA: f32 = 25000.0;

/// From 0 to 100, rising with the area of clear ridges. Doubtful ones count for very little.
pub(super) fn overall(ridges: &Ridges) -> f32 {
    let cells: f32 = ridges.clarity.cells.iter().map(|clarity| clarity.powi(3)).sum();
    100.0 * (1.0 - (-cells * ridges.clarity.step.powi(2) / AMPLE_AREA).exp())
}
