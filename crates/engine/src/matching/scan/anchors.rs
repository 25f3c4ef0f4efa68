//! The minutiae of a probe, ready to be compared with signatures.

use serde::{Deserialize, Serialize};

use super::signature::byte_angle;
use crate::geometry::Point;
use crate::learn::MinutiaCode;
use crate::print::Minutia;
use crate::signal::simd::{LANES, Lanes};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AnchorParams {
    /// The most minutiae of the probe that are compared.
    pub count: usize,
    /// A pair weighs as much as its anchor when this many fewer bits differ than is neutral.
    pub bits_to_spare: f32,
    /// How far two pairs may disagree: in pixels, as a share of their distance, and in radians.
    pub slack: f32,
    pub stretch: f32,
    pub twist: f32,
}

impl Default for AnchorParams {
    fn default() -> Self {
        Self { count: 48, bits_to_spare: 44.0, slack: 14.0, stretch: 0.18, twist: 0.55 }
    }
}

/// A minutia of the probe, and the view whose hypothesis found it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Anchor {
    pub minutia: Minutia,
    pub view: usize,
    pub code: MinutiaCode,
}

impl Anchor {
    /// From 0 to 1: how sure the minutia is, and how well its code tells it from others.
    pub fn weight(&self) -> f32 {
        (self.minutia.confidence * self.code.worth).sqrt()
    }
}

/// Up to sixteen anchors, side by side.
#[derive(Debug, Clone, Default)]
pub(crate) struct AnchorGroup {
    pub codes: Vec<MinutiaCode>,
    pub x: Lanes,
    pub y: Lanes,
    pub direction: [i32; LANES],
    pub weight: Lanes,
    pub neutral: Lanes,
}

impl AnchorGroup {
    pub fn new(anchors: &[Anchor]) -> Self {
        let mut group = Self::default();
        for (lane, anchor @ &Anchor { minutia, code, .. }) in anchors.iter().take(LANES).enumerate()
        {
            (group.x[lane], group.y[lane]) = (minutia.at.x, minutia.at.y);
            group.direction[lane] = byte_angle(minutia).into();
            group.weight[lane] = anchor.weight();
            group.neutral[lane] = code.neutral;
            group.codes.push(code);
        }
        group
    }

    #[inline(always)]
    pub fn at(&self, lane: usize) -> Point {
        Point::new(self.x[lane], self.y[lane])
    }
}
