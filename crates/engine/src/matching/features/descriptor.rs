//! A 512-bit code for the surroundings of a minutia, seen along its direction.
//!
//! It holds the relative ridge flow (after Tico and Kuosmanen, 2003), the ridge spacing, and the
//! neighbouring minutiae (after the bit form of Cappelli, Ferrara and Maltoni's cylinder code, 2010).

use std::sync::LazyLock;

use super::ridge_map::Texture;
use crate::geometry::Point;
use crate::print::Minutia;
use crate::signal::simd::wrap;

pub(crate) const WORDS: usize = 16;
/// Words below this describe flow and spacing, and the rest neighbours.
pub(crate) const TEXTURE_WORDS: usize = 10;
const FLOW_POINTS: usize = 64;
const SPACING_POINTS: usize = 32;
const NEIGHBOUR_POINTS: usize = 96;
/// In pixels.
const FLOW_RADIUS: f32 = 88.0;
const NEIGHBOUR_RADIUS: f32 = 72.0;
/// Ridges less clear than this say nothing.
const LEAST_CLARITY: f32 = 0.15;
/// Only where ridges are this clear does a missing neighbour mean that there is none.
const NEIGHBOUR_CLARITY: f32 = 0.45;
/// A neighbour this confident sets the bits of the points within about this many pixels.
const LEAST_CONFIDENCE: f32 = 0.45;
const NEIGHBOUR_SLACK: f32 = 7.5;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Descriptor {
    pub bits: [u32; WORDS],
    /// The bits that the print shows clearly enough to compare.
    pub known: [u32; WORDS],
}

impl Descriptor {
    pub fn new(centre: &Minutia, minutiae: &[Minutia], texture: impl Fn(Point) -> Texture) -> Self {
        static FLOW: LazyLock<Vec<Point>> = LazyLock::new(|| sunflower(FLOW_POINTS, FLOW_RADIUS));
        static NEIGHBOURS: LazyLock<Vec<Point>> =
            LazyLock::new(|| sunflower(NEIGHBOUR_POINTS, NEIGHBOUR_RADIUS));
        let ahead = centre.direction.unit();
        let place =
            |offset: Point| centre.at + ahead * offset.x + Point::new(-ahead.y, ahead.x) * offset.y;
        let mut code = Self::default();
        for (index, &offset) in FLOW.iter().enumerate() {
            let here = texture(place(offset));
            let known = here.clarity >= LEAST_CLARITY;
            // Thresholds differ from point to point, so that together they measure finely.
            let dither = (index as f32 * 0.618_034).fract() - 0.5;
            let turn = here.orientation.minus(centre.direction.orientation());
            let spread = 0.12 + 0.2 * offset.length() / FLOW_RADIUS;
            for bit in 0..4 {
                let threshold = (bit as f32 - 1.5 + dither) * spread;
                let beyond = wrap(2.0 * (turn - threshold)) >= 0.0;
                code.set(4 * index + bit, beyond, known);
            }
            if index % 2 == 0 {
                for bit in 0..2 {
                    let threshold = (bit as f32 - 0.5 + dither) * 0.2;
                    code.set(
                        4 * FLOW_POINTS + index + bit,
                        here.density > threshold,
                        known && here.density != 0.0,
                    );
                }
            }
        }
        let reach = NEIGHBOUR_RADIUS + 12.0;
        let others = minutiae
            .iter()
            .filter(|other| other.confidence >= LEAST_CONFIDENCE && other.at != centre.at);
        let near: Vec<(Point, f32)> = others
            .filter(|other| other.at.distance(centre.at) < reach)
            .map(|other| (other.at, other.direction.unit().dot(ahead)))
            .collect();
        for (index, &offset) in NEIGHBOURS.iter().enumerate() {
            let (at, slack) = (place(offset), NEIGHBOUR_SLACK + 0.05 * offset.length());
            let known = texture(at).clarity >= NEIGHBOUR_CLARITY;
            for (bit, side) in [1.0, -1.0].into_iter().enumerate() {
                let present = near
                    .iter()
                    .any(|&(other, heading)| side * heading > -0.2 && other.distance(at) < slack);
                code.set(4 * FLOW_POINTS + 2 * SPACING_POINTS + 2 * index + bit, present, known);
            }
        }
        code
    }

    fn set(&mut self, bit: usize, value: bool, known: bool) {
        self.bits[bit / 32] |= u32::from(value) << (bit % 32);
        self.known[bit / 32] |= u32::from(known) << (bit % 32);
    }
}

/// Points spread evenly over a disc, leaving its middle free.
fn sunflower(count: usize, radius: f32) -> Vec<Point> {
    let distance = |index: usize| radius * ((index as f32 + 2.0) / (count as f32 + 1.5)).sqrt();
    (0..count)
        .map(|index| Point::new(distance(index), 0.0).rotated(index as f32 * 2.399_963))
        .collect()
}
