//! Direct convolution, with vectors across the output channels.
//!
//! Each output is one chain of multiply-adds in a fixed order, so neither the number of threads
//! nor the width of the vectors changes it.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use half::f16;
use rayon::prelude::*;
use safetensors::{Dtype, SafeTensors};

use super::tensor::Tensor;
use crate::learn::Error;
use crate::signal::simd::LANES;

/// The most pixels whose sums are held in registers at once.
const RUN: usize = 8;
/// Output rows to a task.
const BAND: usize = 8;

/// Weights for [`LANES`] outputs, on a cache line of their own.
#[repr(align(64))]
struct Line([f32; LANES]);

/// A square filter with zero padding.
pub struct Convolution {
    side: usize,
    stride: usize,
    /// Pixels from tap to tap.
    dilation: usize,
    inputs: usize,
    /// One for each output.
    biases: Vec<f32>,
    /// Indexed by group of outputs, row, column, input, and line within the group.
    weights: Vec<Line>,
}

impl Convolution {
    /// Reads the layer `name`, whose weights are indexed by output, input, row and column.
    pub fn load(file: &SafeTensors, name: &str, stride: usize) -> Result<Self, Error> {
        let read = |part: &str| {
            let view = file
                .tensor(&format!("{name}.{part}"))
                .ok()
                .filter(|view| view.dtype() == Dtype::F16)?;
            let values =
                view.data().as_chunks().0.iter().map(|&bytes| f16::from_le_bytes(bytes).to_f32());
            Some((view.shape().to_vec(), values.collect::<Vec<f32>>()))
        };
        let damaged = || Error::Damaged(format!("layer {name}"));
        let (shape, stored) = read("weight").ok_or_else(damaged)?;
        let (outputs, inputs, side) = match shape[..] {
            [outputs, inputs, side, width] if side == width && outputs % LANES == 0 => {
                (outputs, inputs, side)
            }
            _ => return Err(damaged()),
        };
        let (taps, together) = (side * side, group_of(outputs) * LANES);
        let weight = |index: usize| {
            let (step, lane) = (index / together, index % together);
            let (group, tap, input) = (step / inputs / taps, step / inputs % taps, step % inputs);
            stored[((group * together + lane) * inputs + input) * taps + tap]
        };
        let lines = (0..stored.len()).step_by(LANES);
        let weights =
            lines.map(|first| Line(std::array::from_fn(|lane| weight(first + lane)))).collect();
        let biases = read("bias").map_or_else(|| vec![0.0; outputs], |(_, biases)| biases);
        let dilation = read("dilation").and_then(|(_, value)| value.first().copied());
        Ok(Self {
            side,
            stride,
            dilation: dilation.unwrap_or(1.0) as usize,
            inputs,
            biases,
            weights,
        })
    }

    pub fn apply(&self, input: &Tensor) -> Tensor {
        let mut output =
            Tensor::zeros(input.rows / self.stride, input.columns / self.stride, self.biases.len());
        let length = output.columns * output.channels;
        // The input rows under one output row, with zeros for the padding and to fill the last run.
        let reach = self.side / 2 * self.dilation;
        let padded = ((output.columns + RUN) * self.stride + 2 * reach) * self.inputs;
        output.values.par_chunks_mut(BAND * length).enumerate().for_each(|(band, rows)| {
            let mut window = vec![0.0; self.side * padded];
            for (row, target) in (band * BAND..).zip(rows.chunks_exact_mut(length)) {
                for (tap, line) in window.chunks_exact_mut(padded).enumerate() {
                    let line = &mut line[reach * self.inputs..][..input.columns * self.inputs];
                    match (row * self.stride + tap * self.dilation).checked_sub(reach) {
                        Some(from) if from < input.rows => line.copy_from_slice(input.row(from)),
                        _ => line.fill(0.0),
                    }
                }
                dispatch!(Level::new(), simd => self.row(simd, &window, target));
            }
        });
        output
    }

    /// Picks a block of sums that fits the registers: AVX-512 has four times the room of the rest.
    #[inline(always)]
    fn row<S: Simd>(&self, simd: S, window: &[f32], target: &mut [f32]) {
        let group = group_of(self.biases.len());
        if const { S::f32s::LEN == LANES } {
            match group {
                3 => self.blocks::<S, 6, 3>(simd, window, target),
                2 => self.blocks::<S, RUN, 2>(simd, window, target),
                _ => self.blocks::<S, RUN, 1>(simd, window, target),
            }
        } else {
            match group {
                3 => self.blocks::<S, 2, 3>(simd, window, target),
                2 => self.blocks::<S, 2, 2>(simd, window, target),
                _ => self.blocks::<S, 4, 1>(simd, window, target),
            }
        }
    }

    #[inline(always)]
    fn blocks<S: Simd, const PIXELS: usize, const GROUP: usize>(
        &self,
        simd: S,
        window: &[f32],
        target: &mut [f32],
    ) {
        let (outputs, step) = (self.biases.len(), self.stride * self.inputs);
        // Adjacent taps in a row read one stretch of memory; dilated ones read a stretch each.
        let stretches = if self.dilation == 1 { 1 } else { self.side };
        let starts: Vec<usize> = (0..self.side * stretches)
            .map(|index| {
                index / stretches * window.len() / self.side
                    + index % stretches * self.dilation * self.inputs
            })
            .collect();
        let groups =
            self.weights.as_chunks::<GROUP>().0.chunks_exact(self.side * self.side * self.inputs);
        for (first, weights) in (0..outputs).step_by(GROUP * LANES).zip(groups) {
            let biases = &self.biases[first..][..GROUP * LANES];
            for (run, target) in target.chunks_mut(PIXELS * outputs).enumerate() {
                let window = &window[run * PIXELS * step..];
                let sums = accumulate::<S, PIXELS, GROUP>(simd, window, &starts, step, weights);
                for (pixel, sums) in target.chunks_exact_mut(outputs).zip(&sums) {
                    let pixel = &mut pixel[first..][..GROUP * LANES];
                    for ((output, sum), bias) in
                        pixel.iter_mut().zip(sums.as_flattened()).zip(biases)
                    {
                        *output = sum + bias;
                    }
                }
            }
        }
    }
}

/// How many lines of outputs are computed together.
fn group_of(outputs: usize) -> usize {
    (1..=3).rfind(|&group| outputs.is_multiple_of(group * LANES)).unwrap_or(1)
}

/// A loop of at most eight turns, written out: sums stay in registers only if every index into them
/// is a constant, and the optimiser does not always unroll loops this long by itself.
macro_rules! unrolled {
    ($index:ident < $count:ident => $body:expr) => {
        unrolled!($index, $count, $body, 0 1 2 3 4 5 6 7)
    };
    ($index:ident, $count:ident, $body:expr, $($turn:literal)*) => {{
        $(if const { $turn < $count } {
            let $index: usize = $turn;
            $body;
        })*
    }};
}

/// One group of outputs for pixels `step` apart, each reading equal stretches from `starts`.
#[inline(always)]
fn accumulate<S: Simd, const PIXELS: usize, const GROUP: usize>(
    simd: S,
    window: &[f32],
    starts: &[usize],
    step: usize,
    weights: &[[Line; GROUP]],
) -> [[[f32; LANES]; GROUP]; PIXELS] {
    let span = weights.len() / starts.len();
    let mut sums = [[f32x16::splat(simd, 0.0); GROUP]; PIXELS];
    for (stretch, start) in starts.iter().enumerate() {
        let weights = &weights[stretch * span..][..span];
        let mut sources = [window; PIXELS];
        unrolled!(pixel < PIXELS => sources[pixel] = &window[start + pixel * step..][..span]);
        for tap in 0..span {
            let mut factors = [f32x16::splat(simd, 0.0); GROUP];
            unrolled!(line < GROUP => factors[line] = f32x16::simd_from(simd, weights[tap][line].0));
            unrolled!(pixel < PIXELS => {
                let value = f32x16::splat(simd, sources[pixel][tap]);
                unrolled!(line < GROUP => {
                    sums[pixel][line] = factors[line].mul_add(value, sums[pixel][line]);
                });
            });
        }
    }
    let mut done = [[[0.0; LANES]; GROUP]; PIXELS];
    unrolled!(pixel < PIXELS => {
        unrolled!(line < GROUP => done[pixel][line] = sums[pixel][line].into());
    });
    done
}
