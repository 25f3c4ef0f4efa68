//! What the ridge spacing says about a print's scale.

use super::Warning;
use crate::print::{ANALYSIS_PPI, Channel, Field, Mask, Print, Scale};
use crate::ridges::{USUAL_PERIOD, dominant_period};

/// Adults' ridge spacing varies by about a quarter either way; beyond this factor the scale is suspect.
const SUSPECT: f32 = 1.55;
/// Only the middle of a larger image is measured, in pixels a side.
const SAMPLE: u32 = 3000;

/// The scale at which the print's ridges would have an adult's usual spacing. It may be a quarter off.
pub fn estimate_ppi(print: &Print) -> Option<f32> {
    let period = middle_period(print, SAMPLE)?;
    Some(ANALYSIS_PPI * period / USUAL_PERIOD).filter(|ppi| Scale::BELIEVABLE_PPI.contains(ppi))
}

/// A warning if the ridges in the middle half inch of an exemplar contradict its scale.
pub fn scale_warning(print: &Print) -> Option<Warning> {
    let scale = print.scale?;
    let side = ((scale.ppi / 2.0) as u32).clamp(256, SAMPLE);
    suspicion(middle_period(print, side)? * scale.zoom(), scale)
}

/// A warning if the clearest lines in the region are spaced unlike any finger's.
pub(super) fn contradiction(grey: &Field<f32>, region: &Mask, scale: Scale) -> Option<Warning> {
    suspicion(dominant_period(&grey.cropped(region.bounds()).cells)?, scale)
}

/// In the image's own pixels, within a square of `side`.
fn middle_period(print: &Print, side: u32) -> Option<f32> {
    let start = |length: u32| length.saturating_sub(side) / 2;
    let middle = [start(print.pixels.width()), start(print.pixels.height()), side, side];
    dominant_period(&print.centred_grey(Channel::Luminance, middle))
}

/// `period` is in analysis pixels.
fn suspicion(period: f32, scale: Scale) -> Option<Warning> {
    let ratio = period / USUAL_PERIOD;
    (!(SUSPECT.recip()..SUSPECT).contains(&ratio))
        .then_some(Warning::ScaleContradicted { stated: scale.ppi, estimated: scale.ppi * ratio })
}
