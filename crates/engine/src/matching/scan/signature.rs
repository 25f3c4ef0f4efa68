//! What the first stage reads of a zone: the bit codes of its minutiae, compared sixteen at a time.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{i32x16, u32x16};

use crate::geometry::{Direction, Point};
use crate::learn::MinutiaCode;
use crate::print::{Minutia, MinutiaKind};
use crate::signal::simd::LANES;

const WORDS: usize = MinutiaCode::WORDS;
const BATCHES: usize = 7;
/// The minutiae in a signature: the most confident ones.
pub(crate) const SIGNATURE_MINUTIAE: usize = BATCHES * LANES;
/// The rank of no minutia: more than any distance between codes can give.
pub(crate) const NO_RANK: i32 = 1 << 24;

/// 7,844 bytes, interleaved for vector instructions.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Signature {
    batches: [Batch; BATCHES],
    /// Zero for minutiae without ridges.
    period: f32,
}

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
    pub(crate) fn new<'a>(
        described: impl Iterator<Item = (Minutia, &'a MinutiaCode)>,
        period: Option<f32>,
    ) -> Self {
        let mut signature = Self { period: period.unwrap_or(0.0), ..Self::zeroed() };
        for (index, (minutia, code)) in described.take(SIGNATURE_MINUTIAE).enumerate() {
            let (batch, lane) = (&mut signature.batches[index / LANES], index % LANES);
            (0..WORDS).for_each(|word| batch.bits[word][lane] = code.bits[word]);
            (batch.x[lane], batch.y[lane]) =
                (minutia.at.x.round() as i16, minutia.at.y.round() as i16);
            batch.direction[lane] = byte_angle(minutia);
            batch.confidence[lane] = ((minutia.confidence * 255.0) as u8).max(1);
        }
        signature
    }

    /// The typical distance between its ridges, in pixels.
    pub(crate) fn period(&self) -> Option<f32> {
        Some(self.period).filter(|&period| period > 0.0)
    }

    /// Its minutiae, of no particular kind.
    pub(crate) fn minutiae(&self) -> Vec<Minutia> {
        let minutia = |batch: &Batch, lane: usize| Minutia {
            at: Point::new(batch.x[lane].into(), batch.y[lane].into()),
            direction: Direction::from_degrees(f32::from(batch.direction[lane]) * (360.0 / 256.0)),
            kind: MinutiaKind::Ending,
            confidence: f32::from(batch.confidence[lane]) / 255.0,
        };
        let all =
            self.batches.iter().flat_map(|batch| (0..LANES).map(move |lane| minutia(batch, lane)));
        all.filter(|minutia| minutia.confidence > 0.0).collect()
    }

    /// The minutia that has `rank`, in two words: x and y, then its direction.
    #[inline(always)]
    pub(crate) fn minutia(&self, rank: i32) -> (i32, i32) {
        let index = (rank & 127) as usize;
        let (batch, lane) = (&self.batches[(index / LANES).min(BATCHES - 1)], index % LANES);
        (
            i32::from(batch.x[lane] as u16) | i32::from(batch.y[lane]) << 16,
            batch.direction[lane].into(),
        )
    }
}

/// In 256ths of a turn.
pub(crate) fn byte_angle(minutia: Minutia) -> u8 {
    (minutia.direction.radians() / TAU * 256.0).round() as u32 as u8
}

/// Ranks a signature's minutiae against codes. A rank is `128 · differing bits + index`.
pub(crate) struct Ranker<'a, S: Simd> {
    signature: &'a Signature,
    /// Each minutia's index, or [`NO_RANK`] in an unused lane.
    indices: [i32x16<S>; BATCHES],
    directions: [i32x16<S>; BATCHES],
}

impl<'a, S: Simd> Ranker<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, signature: &'a Signature) -> Self {
        let mut directions = [i32x16::splat(simd, 0); BATCHES];
        let mut indices = directions;
        for (number, batch) in signature.batches.iter().enumerate() {
            let index = i32x16::from_fn(simd, |lane| lane as i32) + (number * LANES) as i32;
            indices[number] =
                widened(simd, &batch.confidence).simd_eq(0).select(index + NO_RANK, index);
            directions[number] = widened(simd, &batch.direction);
        }
        Self { signature, indices, directions }
    }

    /// The two lowest ranks among the minutiae that point within `limit` of `direction`.
    #[inline(always)]
    pub fn most_alike(&self, simd: S, code: &MinutiaCode, direction: i32, limit: i32) -> [i32; 2] {
        let mut differing = [u32x16::splat(simd, 0); BATCHES];
        for word in 0..WORDS {
            for (sum, batch) in differing.iter_mut().zip(&self.signature.batches) {
                let theirs = u32x16::load_array_ref(simd, &batch.bits[word]);
                *sum += ((theirs ^ code.bits[word]) & code.known[word]).count_ones();
            }
        }
        let none = i32x16::splat(simd, NO_RANK);
        let (mut first, mut second) = (none, none);
        for (batch, differing) in differing.into_iter().enumerate() {
            let mut ranks = (differing.cast_signed() << 7) | self.indices[batch];
            if limit < 128 {
                let turn = (self.directions[batch] + (limit - direction)) & 255;
                ranks = turn.simd_le(2 * limit).select(ranks, none);
            }
            second = second.min(first.max(ranks));
            first = first.min(ranks);
        }
        let best = first.reduce_min();
        [best, first.simd_eq(best).select(second, first).reduce_min()]
    }
}

#[inline(always)]
fn widened<S: Simd>(simd: S, bytes: &[u8; LANES]) -> i32x16<S> {
    let mut lanes = [0; LANES];
    for (lane, &byte) in lanes.iter_mut().zip(bytes) {
        *lane = i32::from(byte);
    }
    i32x16::load_array(simd, lanes)
}
