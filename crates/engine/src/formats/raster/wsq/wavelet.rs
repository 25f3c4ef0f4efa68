//! One step of wavelet synthesis, with symmetric extension at the edges.
//!
//! Places along a line are counted in half samples, so that filters of odd and even length
//! follow the same formulas.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};

use super::damaged;
use crate::formats::Error;
use crate::formats::bytes::Reader;
use crate::signal::simd::LANES;

const LONGEST_FILTER: usize = 32;

/// Room on each side of a half row for its mirrored samples.
const MARGIN: usize = LONGEST_FILTER / 4 + 1;

/// One side of a subband.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub length: usize,
    /// A high-pass half has its spectrum reversed, so it lists its own high-pass half first.
    reversed: bool,
}

impl Axis {
    pub fn whole(length: usize) -> Self {
        Self { length, reversed: false }
    }

    /// The first or second half, in the order of the stream.
    pub fn half(self, index: usize) -> Self {
        let length = (self.length + usize::from(!self.is_high(index))) / 2;
        Self { length, reversed: index == 1 }
    }

    fn is_high(self, half: usize) -> bool {
        (half == 1) != self.reversed
    }
}

/// The synthesis filters.
pub(super) struct FilterBank {
    low: Vec<f32>,
    high: Vec<f32>,
}

impl FilterBank {
    /// The stream holds the right half of each analysis filter. With every other sign changed,
    /// each is the synthesis filter of the opposite band.
    pub fn read(stream: &mut Reader) -> Result<Self, Error> {
        let _length = stream.u16()?;
        let lengths = [stream.u8()?, stream.u8()?].map(usize::from);
        let even = lengths[0] % 2 == 0;
        if lengths.iter().any(|&n| !(1..=LONGEST_FILTER).contains(&n) || (n % 2 == 0) != even) {
            return Err(damaged("the filters have unusable lengths"));
        }
        let mut filter = |length: usize, right_sign: f32, left_sign: f32| {
            let mut taps = vec![0.0; length];
            for step in 0..length.div_ceil(2) {
                let (negative, exponent) = (stream.u8()? != 0, stream.u8()?);
                let size = (f64::from(stream.u32()?) / 10f64.powi(exponent.into())) as f32;
                let tap = if negative == (step % 2 == 1) { size } else { -size };
                taps[(length - 1) / 2 - step] = left_sign * tap;
                taps[length / 2 + step] = right_sign * tap;
            }
            Ok::<_, Error>(taps)
        };
        let sign = if even { -1.0 } else { 1.0 };
        let high = filter(lengths[0], 1.0, sign)?;
        Ok(Self { high, low: filter(lengths[1], sign, sign)? })
    }

    fn is_even(&self) -> bool {
        self.low.len().is_multiple_of(2)
    }

    /// The place of a band's first sample. The others follow at every fourth place.
    fn first_place(&self, high: bool) -> isize {
        if self.is_even() { 1 } else { 2 * isize::from(high) }
    }

    /// The samples of one half that make up output sample `at`, with their weights.
    fn terms(&self, axis: Axis, half: usize, at: usize) -> impl Iterator<Item = (isize, f32)> {
        let high = axis.is_high(half);
        let taps = if high { &self.high } else { &self.low };
        let reach = 2 * at as isize + taps.len() as isize - 1 - self.first_place(high);
        let offsets = (0..).map(move |tap| reach - 2 * tap);
        offsets.zip(taps).filter(|(offset, _)| offset % 4 == 0).map(|(o, &tap)| (o / 4, tap))
    }

    /// The stored sample and the sign that stand for `index`, which may lie beyond either end.
    /// `None` where the extension is zero.
    fn mirrored(&self, axis: Axis, half: usize, index: isize) -> Option<(usize, f32)> {
        if (0..axis.half(half).length as isize).contains(&index) {
            return Some((index as usize, 1.0));
        }
        let (high, overhang) = (axis.is_high(half), isize::from(self.is_even()));
        let span = 2 * (axis.length as isize - 1 + overhang);
        let phase = (4 * index + self.first_place(high) + overhang).rem_euclid((2 * span).max(1));
        let place = phase.min(2 * span - phase) - overhang;
        let stored = usize::try_from((place - self.first_place(high)).div_euclid(4)).ok()?;
        let sign = if phase > span && high && self.is_even() { -1.0 } else { 1.0 };
        (stored < axis.half(half).length).then_some((stored, sign))
    }

    /// Gives `emit` each row of the band whose four `quarters` are given. An empty one is zero.
    pub fn merge(&self, quarters: &[Vec<f32>; 4], axes: [Axis; 2], mut emit: impl FnMut(&[f32])) {
        let [across, down] = axes;
        let mut row = Row::new(self, across);
        let mut sources = [Vec::new(), Vec::new()];
        for y in 0..down.length {
            sources.iter_mut().for_each(Vec::clear);
            for level in 0..2 {
                for (index, weight) in self.terms(down, level, y) {
                    let Some((stored, sign)) = self.mirrored(down, level, index) else { continue };
                    for (half, sources) in sources.iter_mut().enumerate() {
                        let quarter = &quarters[2 * level + half];
                        if !quarter.is_empty() {
                            sources.push((&quarter[stored * row.widths[half]..], sign * weight));
                        }
                    }
                }
            }
            dispatch!(Level::new(), simd => row.fill(simd, &sources));
            emit(&row.samples[..across.length]);
        }
    }
}

/// The work space for one row of output, and its filtering across, which is alike for every row.
struct Row {
    widths: [usize; 2],
    /// Both half rows with their margins. Whole vectors may overrun each.
    halves: Vec<f32>,
    starts: [usize; 2],
    /// Each margin sample's place in `halves`, the place that it mirrors, and its sign.
    margins: Vec<(usize, usize, f32)>,
    /// The places and weights that make the first and the second sample.
    phases: [Vec<(usize, f32)>; 2],
    samples: Vec<f32>,
}

impl Row {
    fn new(bank: &FilterBank, axis: Axis) -> Self {
        let widths = [0, 1].map(|half| axis.half(half).length);
        let pairs = axis.length.div_ceil(2).next_multiple_of(LANES);
        let starts = [MARGIN, pairs + 3 * MARGIN];
        let place = |half: usize, index: isize| starts[half].wrapping_add_signed(index);
        let mut margins = Vec::new();
        for (half, width) in widths.into_iter().enumerate() {
            for index in (1..=MARGIN as isize).flat_map(|step| [-step, width as isize - 1 + step]) {
                let (from, sign) = bank.mirrored(axis, half, index).unwrap_or((0, 0.0));
                margins.push((place(half, index), place(half, from as isize), sign));
            }
        }
        let phases = [0, 1].map(|phase| {
            let of = |half| bank.terms(axis, half, phase).map(move |(i, w)| (place(half, i), w));
            of(0).chain(of(1)).collect()
        });
        let (halves, samples) = (vec![0.0; 2 * pairs + 4 * MARGIN], vec![0.0; 2 * pairs]);
        Self { widths, halves, starts, margins, phases, samples }
    }

    /// Filters down, as the weighted sum of each half's `sources`, and then across.
    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, sources: &[Vec<(&[f32], f32)>; 2]) {
        let zero = f32x16::splat(simd, 0.0);
        for (half, sources) in sources.iter().enumerate() {
            for start in (0..self.widths[half]).step_by(LANES) {
                let mut sum = zero;
                for &(source, weight) in sources {
                    sum += load(simd, &source[start..]) * weight;
                }
                sum.store_slice(&mut self.halves[self.starts[half] + start..][..LANES]);
            }
        }
        for &(to, from, sign) in &self.margins {
            self.halves[to] = sign * self.halves[from];
        }
        for (step, out) in self.samples.chunks_exact_mut(2 * LANES).enumerate() {
            let mut sums = [zero; 2];
            for (sum, terms) in sums.iter_mut().zip(&self.phases) {
                for &(at, weight) in terms {
                    *sum += load(simd, &self.halves[at + step * LANES..]) * weight;
                }
            }
            let (first, second) = sums[0].interleave(sums[1]);
            first.store_slice(&mut out[..LANES]);
            second.store_slice(&mut out[LANES..]);
        }
    }
}

/// The first vector of `values`, which are padded with zeros if too few.
#[inline(always)]
fn load<S: Simd>(simd: S, values: &[f32]) -> f32x16<S> {
    match values.first_chunk() {
        Some(whole) => f32x16::load_array_ref(simd, whole),
        None => f32x16::load_array(simd, padded(values)),
    }
}

#[cold]
fn padded(values: &[f32]) -> [f32; LANES] {
    let mut padded = [0.0; LANES];
    padded[..values.len()].copy_from_slice(values);
    padded
}
