//! The clarity map and the overall quality.

use crate::print::{Field, Mask};
use crate::ridges::{Clarity, Ridges};

pub(super) fn clarity_map(ridges: &Ridges, region: &Mask) -> Field<Clarity> {
    ridges.clarity.map(|at, &clarity| match clarity {
        _ if !region.contains(at) => Clarity::Background,
        ..0.2 => Clarity::DoubtfulFlow,
        ..0.6 => Clarity::DoubtfulMinutiae,
        _ => Clarity::SureMinutiae,
    })
}

/// From 0 to 100, rising with the summed confidence of the minutiae.
pub(super) fn overall(ridges: &Ridges) -> f32 {
    let minutiae: f32 = ridges.minutiae.iter().map(|minutia| minutia.confidence).sum();
    100.0 * (1.0 - (-minutiae / 12.0).exp())
}
