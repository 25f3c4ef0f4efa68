//! The first stage: bit codes of minutiae compared sixteen at a time, then checked for one pose.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, dispatch, f32x16, i32x16, prelude::*, u32x16};
use serde::{Deserialize, Serialize};

use super::descriptor::{Descriptor, TEXTURE_WORDS, WORDS};
use crate::geometry::{Point, Rigid};
use crate::print::Minutia;
use crate::signal::simd::{LANES, cos};

const BATCHES: usize = 7;
/// The minutiae in a signature: the most confident ones.
pub(super) const SIGNATURE_MINUTIAE: usize = BATCHES * LANES;
/// The most anchors that a probe has.
pub(super) const MOST_ANCHORS: usize = 64;
/// Each anchor keeps its two most alike minutiae.
const PAIRS: usize = 2 * MOST_ANCHORS;
const UNUSED: i32 = -1;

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
    /// The most minutiae of the probe that are compared, up to 64.
    pub count: usize,
    /// A pair's weight goes with this power of its ends' confidence.
    pub confidence_power: f32,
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
            count: 40,
            confidence_power: 1.6,
            texture_cost: 5,
            neutral_share: 0.22,
            shared_gain: 9,
            extra_cost: 4,
            own_cost: 4.0,
            weight_range: (-60.0, 160.0),
            slack: 14.0,
            stretch: 0.18,
            twist: 0.55,
        }
    }
}

/// A minutia of the probe, ready to be compared.
#[derive(Debug, Clone)]
pub(super) struct Anchor {
    pub minutia: Minutia,
    /// The view whose hypothesis found it.
    pub view: usize,
    code: Descriptor,
    direction: u8,
    /// Added to every similarity, so that anchors with more or fewer known bits compare fairly.
    bias: i32,
    weight: f32,
}

impl Anchor {
    pub fn new(minutia: Minutia, view: usize, code: Descriptor, params: &AnchorParams) -> Self {
        let count = |words: &[u32]| words.iter().map(|word| word.count_ones()).sum::<u32>() as f32;
        let bias =
            params.texture_cost as f32 * params.neutral_share * count(&code.known[..TEXTURE_WORDS])
                - params.own_cost * count(&code.bits[TEXTURE_WORDS..]);
        Self {
            minutia,
            view,
            code,
            direction: byte_angle(minutia),
            bias: bias as i32,
            weight: minutia.confidence.powf(params.confidence_power),
        }
    }
}

/// The pairs of alike minutiae, side by side.
pub(super) struct Pairs {
    from: [[f32; PAIRS]; 2],
    to: [[f32; PAIRS]; 2],
    rotation: [f32; PAIRS],
    weight: [f32; PAIRS],
    /// A pair's own weight, and that of the pairs that agree with its pose.
    support: [f32; PAIRS],
    anchor: [u8; PAIRS],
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
            count: 0,
            anchor: [0; PAIRS],
        };
        let limit = ((max_rotation + params.twist / 2.0) / TAU * 256.0) as u8;
        dispatch!(Level::new(), simd => {
            pairs.fill(simd, anchors, signature, limit, params);
            pairs.consolidate(simd, params);
        });
        pairs
    }

    pub fn best_support(&self) -> f32 {
        self.support.iter().copied().fold(0.0, f32::max)
    }

    /// The poses of the `count` best supported pairs, each with its anchor's number.
    pub fn poses(&self, count: usize) -> Vec<(Rigid, usize)> {
        let mut order: Vec<usize> = (0..self.count).collect();
        order.sort_by(|&a, &b| self.support[b].total_cmp(&self.support[a]));
        let point = |[x, y]: &[[f32; PAIRS]; 2], pair: usize| Point::new(x[pair], y[pair]);
        let pose = |pair| {
            (
                Rigid::pinning(point(&self.from, pair), point(&self.to, pair), self.rotation[pair]),
                usize::from(self.anchor[pair]),
            )
        };
        order.into_iter().take(count).map(pose).collect()
    }

    #[inline(always)]
    fn fill<S: Simd>(
        &mut self,
        simd: S,
        anchors: &[Anchor],
        signature: &Signature,
        limit: u8,
        params: &AnchorParams,
    ) {
        let used = signature.0.iter().take_while(|batch| batch.confidence[0] > 0).count();
        let (low, high) = params.weight_range;
        // An unused lane gets a direction that is beyond any limit.
        let mut directions = [[0; LANES]; BATCHES];
        for (directions, batch) in directions.iter_mut().zip(&signature.0) {
            for (lane, direction) in directions.iter_mut().enumerate() {
                *direction =
                    if batch.confidence[lane] > 0 { batch.direction[lane].into() } else { UNUSED };
            }
        }
        for (number, anchor) in anchors.iter().take(MOST_ANCHORS).enumerate() {
            for ranked in most_alike(simd, anchor, &signature.0[..used], &directions, limit, params)
            {
                let (pair, index) = (self.count % PAIRS, (ranked & 127) as usize);
                let (batch, lane) = (&signature.0[index / LANES % BATCHES], index % LANES);
                let similarity = (ranked >> 7).wrapping_add(anchor.bias) as f32;
                let sureness = (f32::from(batch.confidence[lane]) / 255.0).sqrt();
                [self.from[0][pair], self.from[1][pair]] =
                    [anchor.minutia.at.x, anchor.minutia.at.y];
                [self.to[0][pair], self.to[1][pair]] = [batch.x[lane].into(), batch.y[lane].into()];
                self.rotation[pair] =
                    f32::from(batch.direction[lane].wrapping_sub(anchor.direction) as i8)
                        * (TAU / 256.0);
                self.weight[pair] =
                    ((similarity - low) / (high - low)).max(0.0) * anchor.weight * sureness;
                self.anchor[pair] = number as u8;
                // A pair of no weight is written over by the next: cheaper than a branch.
                self.count += usize::from(self.weight[pair] > 0.0);
            }
        }
    }

    #[inline(always)]
    fn consolidate<S: Simd>(&mut self, simd: S, params: &AnchorParams) {
        let (mut cosines, mut sines) = (self.rotation, self.rotation);
        cosines.iter_mut().for_each(|value| *value = 0.5 * cos(*value));
        sines.iter_mut().for_each(|value| *value = 0.5 * cos(*value - TAU / 4.0));
        let columns = [
            &self.from[0],
            &self.from[1],
            &self.to[0],
            &self.to[1],
            &cosines,
            &sines,
            &self.weight,
        ];
        let (zero, count) = (f32x16::splat(simd, 0.0), self.count.min(PAIRS));
        // The distance between two half-length unit vectors is half the angle between them, nearly.
        let untwist = (2.0 / params.twist).powi(2);
        for first in (0..count).step_by(LANES) {
            let lanes =
                |column: usize| f32x16::from_slice(simd, &columns[column][first..first + LANES]);
            let (from_x, from_y, to_x, to_y, cos, sin, weight) =
                (lanes(0), lanes(1), lanes(2), lanes(3), lanes(4), lanes(5), lanes(6));
            let mut support = weight;
            for other in 0..count {
                let (x, y) = (from_x - self.from[0][other], from_y - self.from[1][other]);
                let (onto_x, onto_y) = (to_x - self.to[0][other], to_y - self.to[1][other]);
                let (mean_cos, mean_sin) = (cos + cosines[other], sin + sines[other]);
                let (miss_x, miss_y) =
                    (x * mean_cos + y * mean_sin - onto_x, y * mean_cos - x * mean_sin - onto_y);
                let (twist_cos, twist_sin) = (cos - cosines[other], sin - sines[other]);
                let apart = x * x + y * y;
                let allowed = apart * params.stretch.powi(2) + params.slack.powi(2);
                let discord = (miss_x * miss_x + miss_y * miss_y) / allowed
                    + (twist_cos * twist_cos + twist_sin * twist_sin) * untwist;
                // One minutia cannot vouch for itself.
                let counts = discord.simd_lt(1.0)
                    & apart.min(onto_x * onto_x + onto_y * onto_y).simd_gt(36.0);
                support += counts.select((zero + 1.0 - discord) * self.weight[other], zero);
            }
            weight
                .simd_gt(0.0)
                .select(support, zero)
                .store_slice(&mut self.support[first..first + LANES]);
        }
    }
}

/// The two highest of `128 · similarity + index` among the minutiae within the rotation `limit`.
#[inline(always)]
fn most_alike<S: Simd>(
    simd: S,
    anchor: &Anchor,
    batches: &[Batch],
    directions: &[[i32; LANES]; BATCHES],
    limit: u8,
    params: &AnchorParams,
) -> [i32; 2] {
    let Descriptor { bits, known } = &anchor.code;
    let (none, zero) = (i32x16::splat(simd, i32::MIN), u32x16::splat(simd, 0));
    let (mut first, mut second, mut index) =
        (none, none, i32x16::from_fn(simd, |lane| lane as i32));
    for (batch, directions) in batches.iter().zip(directions) {
        let (mut differing, mut shared, mut extra) = (zero, zero, zero);
        for word in 0..TEXTURE_WORDS {
            differing += ((u32x16::load_array_ref(simd, &batch.bits[word]) ^ bits[word])
                & known[word])
                .count_ones();
        }
        for word in TEXTURE_WORDS..WORDS {
            let theirs = u32x16::load_array_ref(simd, &batch.bits[word]);
            shared += (theirs & bits[word]).count_ones();
            extra += (theirs & (known[word] & !bits[word])).count_ones();
        }
        let similarity = shared.cast_signed() * params.shared_gain
            - extra.cast_signed() * params.extra_cost
            - differing.cast_signed() * params.texture_cost;
        let directions = i32x16::load_array_ref(simd, directions);
        let limit = i32::from(limit.min(128));
        let turn = (directions + (limit - i32::from(anchor.direction))) & 255;
        let ranked = (turn.simd_le(2 * limit) & directions.simd_gt(UNUSED))
            .select((similarity << 7) | index, none);
        second = second.max(first.min(ranked));
        first = first.max(ranked);
        index += LANES as i32;
    }
    let best = first.reduce_max();
    [best, first.simd_eq(best).select(second, first).reduce_max()]
}
