//! The minutiae of a probe, ready to be compared with signatures.

use serde::{Deserialize, Serialize};

use super::signature::byte_angle;
use crate::geometry::Point;
use crate::matching::features::descriptor::{Descriptor, TEXTURE_WORDS, WORDS};
use crate::print::Minutia;
use crate::signal::simd::{LANES, Lanes};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AnchorParams {
    /// The most minutiae of the probe that are compared.
    pub count: usize,
    /// The share of its known texture bits in which a code may differ at no cost.
    pub neutral_share: f32,
    /// The same for the anchor's neighbour bits that are set.
    pub neighbour_share: f32,
    /// The bits to spare at which a pair's weight starts, and has risen by one.
    pub weight_range: (f32, f32),
    /// How far two pairs may disagree: in pixels, as a share of their distance, and in radians.
    pub slack: f32,
    pub stretch: f32,
    pub twist: f32,
}

impl Default for AnchorParams {
    fn default() -> Self {
        Self {
            count: 48,
            neutral_share: 0.22,
            neighbour_share: 0.6,
            weight_range: (-12.0, 32.0),
            slack: 14.0,
            stretch: 0.18,
            twist: 0.55,
        }
    }
}

/// A minutia of the probe, and the view whose hypothesis found it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Anchor {
    pub minutia: Minutia,
    pub view: usize,
}

/// Up to sixteen anchors, side by side.
#[derive(Debug, Clone, Default)]
pub(crate) struct AnchorGroup {
    pub codes: Vec<Descriptor>,
    pub x: Lanes,
    pub y: Lanes,
    pub direction: [i32; LANES],
    pub weight: Lanes,
    /// The bits that may differ, so that anchors with more or fewer known bits compare fairly.
    pub bias: Lanes,
}

impl AnchorGroup {
    pub fn new(
        anchors: &[Anchor],
        describe: impl Fn(&Anchor) -> Descriptor,
        params: &AnchorParams,
    ) -> Self {
        let count = |words: &[u32]| words.iter().map(|word| word.count_ones()).sum::<u32>() as f32;
        let mut group = Self::default();
        for (lane, anchor) in anchors.iter().take(LANES).enumerate() {
            let (mut code, minutia) = (describe(anchor), anchor.minutia);
            // A neighbour that was seen is known, however faint its surroundings.
            (TEXTURE_WORDS..WORDS).for_each(|word| code.known[word] |= code.bits[word]);
            (group.x[lane], group.y[lane]) = (minutia.at.x, minutia.at.y);
            group.direction[lane] = byte_angle(minutia).into();
            group.weight[lane] = minutia.confidence;
            group.bias[lane] = params.neutral_share * count(&code.known[..TEXTURE_WORDS])
                + params.neighbour_share * count(&code.bits[TEXTURE_WORDS..]);
            group.codes.push(code);
        }
        group
    }

    #[inline(always)]
    pub fn at(&self, lane: usize) -> Point {
        Point::new(self.x[lane], self.y[lane])
    }
}
