//! The first stage: bit codes of minutiae compared sixteen at a time, then checked for one pose.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::descriptor::{Descriptor, TEXTURE_WORDS, WORDS};
use crate::geometry::{Point, Rigid};
use crate::print::Minutia;
use crate::signal::simd::{LANES, cos, total, vectorised, wrap};

const BATCHES: usize = 7;
/// The minutiae in a signature: the most confident ones.
pub(super) const SIGNATURE_MINUTIAE: usize = BATCHES * LANES;
/// The most anchors that a probe has.
pub(super) const MOST_ANCHORS: usize = 64;
/// Each anchor keeps its two most alike minutiae.
const PAIRS: usize = 2 * MOST_ANCHORS;

/// What the first stage reads of a print: 7,840 bytes, interleaved for vector instructions.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Signature([Batch; BATCHES]);

#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct Batch {
    bits: [[u32; LANES]; WORDS],
    x: [i16; LANES],
    y: [i16; LANES],
    /// In 256ths of a turn.
    direction: [u8; LANES],
    /// Zero in an unused lane.
    confidence: [u8; LANES],
}

impl Signature {
    pub(super) fn new(described: impl Iterator<Item = (Minutia, Descriptor)>) -> Self {
        let mut signature = Self::zeroed();
        for (index, (minutia, code)) in described.take(SIGNATURE_MINUTIAE).enumerate() {
            let (batch, lane) = (&mut signature.0[index / LANES], index % LANES);
            (0..WORDS).for_each(|word| batch.bits[word][lane] = code.bits[word]);
            (batch.x[lane], batch.y[lane]) =
                (minutia.at.x.round() as i16, minutia.at.y.round() as i16);
            batch.direction[lane] = byte_angle(minutia);
            batch.confidence[lane] = ((minutia.confidence * 255.0) as u8).max(1);
        }
        signature
    }
}

fn byte_angle(minutia: Minutia) -> u8 {
    (minutia.direction.radians() / TAU * 256.0).round() as u32 as u8
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AnchorParams {
    /// What one differing texture bit costs, and the share of them that is neutral.
    pub texture_cost: i32,
    pub neutral_share: f32,
    /// What a neighbour bit gains when shared, and costs when only the exemplar has it.
    pub shared_gain: i32,
    pub extra_cost: i32,
    /// What each of the probe's own neighbour bits costs, shared or not.
    pub own_cost: f32,
    /// The similarities at which a pair's weight starts, and has risen by one.
    pub weight_range: (f32, f32),
    /// How far two pairs may disagree: in pixels, as a share of their distance, and in radians.
    pub slack: f32,
    pub stretch: f32,
    pub twist: f32,
}

impl Default for AnchorParams {
    fn default() -> Self {
        Self {
            texture_cost: 2,
            neutral_share: 0.22,
            shared_gain: 8,
            extra_cost: 2,
            own_cost: 2.0,
            weight_range: (-30.0, 80.0),
            slack: 10.0,
            stretch: 0.15,
            twist: 0.45,
        }
    }
}

/// A minutia of the probe, ready to be compared.
#[derive(Debug, Clone)]
pub(super) struct Anchor {
    pub minutia: Minutia,
    code: Descriptor,
    direction: u8,
    /// Added to every similarity, so that anchors with more or fewer known bits compare fairly.
    bias: i32,
}

impl Anchor {
    pub fn new(minutia: Minutia, code: Descriptor, params: &AnchorParams) -> Self {
        let count = |words: &[u32]| words.iter().map(|word| word.count_ones()).sum::<u32>() as f32;
        let bias =
            params.texture_cost as f32 * params.neutral_share * count(&code.known[..TEXTURE_WORDS])
                - params.own_cost * count(&code.bits[TEXTURE_WORDS..]);
        Self { minutia, code, direction: byte_angle(minutia), bias: bias as i32 }
    }
}

/// The pairs of alike minutiae, side by side. Pair `2a` and `2a + 1` belong to anchor `a`.
pub(super) struct Pairs {
    from: [[f32; PAIRS]; 2],
    to: [[f32; PAIRS]; 2],
    rotation: [f32; PAIRS],
    weight: [f32; PAIRS],
    /// A pair's own weight, and that of the pairs that agree with its pose.
    support: [f32; PAIRS],
    count: usize,
}

impl Pairs {
    /// `max_rotation` is in radians.
    pub fn find(
        anchors: &[Anchor],
        signature: &Signature,
        max_rotation: f32,
        params: &AnchorParams,
    ) -> Self {
        let mut pairs = Self {
            from: [[0.0; PAIRS]; 2],
            to: [[0.0; PAIRS]; 2],
            rotation: [0.0; PAIRS],
            weight: [0.0; PAIRS],
            support: [0.0; PAIRS],
            count: 2 * anchors.len().min(MOST_ANCHORS),
        };
        let limit = ((max_rotation + params.twist / 2.0) / TAU * 256.0) as u8;
        vectorised!({
            pairs.fill(anchors, signature, limit, params);
            pairs.consolidate(params);
        });
        pairs
    }

    pub fn best_support(&self) -> f32 {
        self.support.iter().copied().fold(0.0, f32::max)
    }

    /// The poses of the `count` best supported pairs, each with its anchor's number.
    pub fn poses(&self, count: usize) -> Vec<(Rigid, usize)> {
        let mut order: Vec<usize> =
            (0..self.count).filter(|&pair| self.weight[pair] > 0.0).collect();
        order.sort_by(|&a, &b| self.support[b].total_cmp(&self.support[a]));
        let point = |[x, y]: &[[f32; PAIRS]; 2], pair: usize| Point::new(x[pair], y[pair]);
        let pose = |pair| {
            (
                Rigid::pinning(point(&self.from, pair), point(&self.to, pair), self.rotation[pair]),
                pair / 2,
            )
        };
        order.into_iter().take(count).map(pose).collect()
    }

    #[inline(always)]
    fn fill(
        &mut self,
        anchors: &[Anchor],
        signature: &Signature,
        limit: u8,
        params: &AnchorParams,
    ) {
        let used = signature.0.iter().take_while(|batch| batch.confidence[0] > 0).count();
        let (low, high) = params.weight_range;
        for (number, anchor) in anchors.iter().take(MOST_ANCHORS).enumerate() {
            for (place, ranked) in
                most_alike(anchor, &signature.0[..used], limit, params).into_iter().enumerate()
            {
                let (pair, index) = (2 * number + place, (ranked & 127) as usize);
                let Some(batch) = signature.0.get(index / LANES).filter(|_| ranked > i32::MIN)
                else {
                    continue;
                };
                let lane = index % LANES;
                [self.from[0][pair], self.from[1][pair]] =
                    [anchor.minutia.at.x, anchor.minutia.at.y];
                [self.to[0][pair], self.to[1][pair]] = [batch.x[lane].into(), batch.y[lane].into()];
                self.rotation[pair] =
                    f32::from(batch.direction[lane].wrapping_sub(anchor.direction) as i8)
                        * (TAU / 256.0);
                let similarity = ((ranked >> 7) + anchor.bias) as f32;
                self.weight[pair] =
                    ((similarity - low) / (high - low)).max(0.0) * anchor.minutia.confidence.sqrt();
            }
        }
    }

    #[inline(always)]
    fn consolidate(&mut self, params: &AnchorParams) {
        let rotations = self.rotation.map(|rotation| (cos(rotation), cos(rotation - TAU / 4.0)));
        let (cosines, sines) = (rotations.map(|(cos, _)| cos), rotations.map(|(_, sin)| sin));
        for pair in (0..self.count).filter(|&pair| self.weight[pair] > 0.0) {
            let mut sum = [0.0; LANES];
            for first in (0..self.count.min(PAIRS)).step_by(LANES) {
                let lanes = |values: &[f32; PAIRS]| values.as_chunks::<LANES>().0[first / LANES];
                let [from_x, from_y, to_x, to_y] = [
                    lanes(&self.from[0]),
                    lanes(&self.from[1]),
                    lanes(&self.to[0]),
                    lanes(&self.to[1]),
                ];
                let [rotation, weight, cos, sin] =
                    [lanes(&self.rotation), lanes(&self.weight), lanes(&cosines), lanes(&sines)];
                for lane in 0..LANES {
                    let from = Point::new(
                        from_x[lane] - self.from[0][pair],
                        from_y[lane] - self.from[1][pair],
                    );
                    let to =
                        Point::new(to_x[lane] - self.to[0][pair], to_y[lane] - self.to[1][pair]);
                    let (cos, sin) =
                        (0.5 * (cos[lane] + cosines[pair]), 0.5 * (sin[lane] + sines[pair]));
                    let miss =
                        Point::new(from.x * cos + from.y * sin, from.y * cos - from.x * sin) - to;
                    let allowed = params.slack * params.slack
                        + params.stretch * params.stretch * from.dot(from);
                    let twist = wrap(rotation[lane] - self.rotation[pair]) / params.twist;
                    let agreement = 1.0 - miss.dot(miss) / allowed - twist * twist;
                    // One minutia cannot vouch for itself.
                    let counts = (agreement > 0.0) & (from.dot(from) > 36.0) & (to.dot(to) > 36.0);
                    sum[lane] += if counts { agreement * weight[lane] } else { 0.0 };
                }
            }
            self.support[pair] = self.weight[pair] + total(sum);
        }
    }
}

/// The two highest of `128 · similarity + index` among the minutiae within the rotation `limit`.
#[inline(always)]
fn most_alike(anchor: &Anchor, batches: &[Batch], limit: u8, params: &AnchorParams) -> [i32; 2] {
    let Descriptor { bits, known } = &anchor.code;
    let (mut first, mut second) = ([i32::MIN; LANES], [i32::MIN; LANES]);
    for (number, batch) in batches.iter().enumerate() {
        let [mut differing, mut shared, mut extra] = [[0_u32; LANES]; 3];
        for word in 0..TEXTURE_WORDS {
            for (differing, theirs) in differing.iter_mut().zip(batch.bits[word]) {
                *differing += ((theirs ^ bits[word]) & known[word]).count_ones();
            }
        }
        for word in TEXTURE_WORDS..WORDS {
            for (lane, theirs) in batch.bits[word].into_iter().enumerate() {
                shared[lane] += (theirs & bits[word]).count_ones();
                extra[lane] += (theirs & known[word] & !bits[word]).count_ones();
            }
        }
        for lane in 0..LANES {
            let similarity = (params.shared_gain.wrapping_mul(shared[lane] as i32))
                .wrapping_sub(params.extra_cost.wrapping_mul(extra[lane] as i32))
                .wrapping_sub(params.texture_cost.wrapping_mul(differing[lane] as i32));
            let turn = (batch.direction[lane].wrapping_sub(anchor.direction) as i8).unsigned_abs();
            let allowed = (turn <= limit) & (batch.confidence[lane] > 0);
            let ranked =
                if allowed { similarity << 7 | (number * LANES + lane) as i32 } else { i32::MIN };
            second[lane] = second[lane].max(first[lane].min(ranked));
            first[lane] = first[lane].max(ranked);
        }
    }
    let best = first.into_iter().fold(i32::MIN, i32::max);
    let rest: [i32; LANES] =
        std::array::from_fn(|lane| if first[lane] == best { second[lane] } else { first[lane] });
    [best, rest.into_iter().fold(i32::MIN, i32::max)]
}
