//! Direct convolution, with vectors across the output channels.
//!
//! Each output is one chain of multiply-adds in a fixed order, so neither the number of threads
//! nor the width of the vectors changes it.

use fearless_simd::{Level, dispatch, prelude::*};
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
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Line([f32; LANES]);

/// A square filter with zero padding.
pub struct Convolution {
    side: usize,
    stride: usize,
    inputs: usize,
    /// One for each output.
    biases: Vec<f32>,
    /// Indexed by row, column, input and output.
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
        let weight = |index: usize| {
            let (tap, input, output) =
                (index / outputs / inputs, index / outputs % inputs, index % outputs);
            stored[(output * inputs + input) * side * side + tap]
        };
        let lines = (0..stored.len()).step_by(LANES);
        let weights =
            lines.map(|first| Line(std::array::from_fn(|lane| weight(first + lane)))).collect();
        let biases = read("bias").map_or_else(|| vec![0.0; outputs], |(_, biases)| biases);
        Ok(Self { side, stride, inputs, biases, weights })
    }

    pub fn apply(&self, input: &Tensor) -> Tensor {
        let mut output =
            Tensor::zeros(input.rows / self.stride, input.columns / self.stride, self.biases.len());
        let length = output.columns * output.channels;
        // The input rows under one output row, with zeros for the padding and to fill the last run.
        let padded = (output.columns.next_multiple_of(RUN) * self.stride + self.side) * self.inputs;
        output.values.par_chunks_mut(BAND * length).enumerate().for_each(|(band, rows)| {
            let mut window = vec![0.0; self.side * padded];
            for (row, target) in (band * BAND..).zip(rows.chunks_exact_mut(length)) {
                for (tap, line) in window.chunks_exact_mut(padded).enumerate() {
                    let line =
                        &mut line[self.side / 2 * self.inputs..][..input.columns * self.inputs];
                    match (row * self.stride + tap).checked_sub(self.side / 2) {
                        Some(from) if from < input.rows => line.copy_from_slice(input.row(from)),
                        _ => line.fill(0.0),
                    }
                }
                dispatch!(Level::new(), simd => self.row(simd, &window, target));
            }
        });
        output
    }

    /// Picks the block of sums that fills the registers: 32 with AVX-512, else as few as 16.
    #[inline(always)]
    fn row<S: Simd>(&self, simd: S, window: &[f32], target: &mut [f32]) {
        let vectors = self.biases.len() / S::f32s::LEN;
        match (S::f32s::LEN == LANES, vectors.is_multiple_of(3), vectors.is_multiple_of(2)) {
            (true, true, _) => self.blocks::<S, RUN, 3>(simd, window, target),
            (true, _, true) => self.blocks::<S, RUN, 2>(simd, window, target),
            (true, ..) => self.blocks::<S, RUN, 1>(simd, window, target),
            (false, true, _) => self.blocks::<S, 4, 3>(simd, window, target),
            (false, ..) => self.blocks::<S, 4, 2>(simd, window, target),
        }
    }

    #[inline(always)]
    #[expect(clippy::needless_range_loop, reason = "indexed loops unroll into registers")]
    fn blocks<S: Simd, const PIXELS: usize, const VECTORS: usize>(
        &self,
        simd: S,
        window: &[f32],
        target: &mut [f32],
    ) {
        let (outputs, lanes) = (self.biases.len(), S::f32s::LEN);
        let (span, step) = (self.side * self.inputs, self.stride * self.inputs);
        let weights: &[f32] = bytemuck::cast_slice(&self.weights);
        let zero = S::f32s::splat(simd, 0.0);
        for first in (0..outputs).step_by(VECTORS * lanes) {
            for (run, target) in target.chunks_mut(PIXELS * outputs).enumerate() {
                let mut sums = [[zero; VECTORS]; PIXELS];
                let lines = window.chunks_exact(window.len() / self.side);
                for (line, weights) in lines.zip(weights.chunks_exact(span * outputs)) {
                    let mut sources = [line; PIXELS];
                    for pixel in 0..PIXELS {
                        sources[pixel] = &line[(run * PIXELS + pixel) * step..][..span];
                    }
                    for (tap, weights) in (0..span).zip(weights.chunks_exact(outputs)) {
                        let weights = &weights[first..][..VECTORS * lanes];
                        let mut factors = [zero; VECTORS];
                        for vector in 0..VECTORS {
                            factors[vector] =
                                S::f32s::from_slice(simd, &weights[vector * lanes..][..lanes]);
                        }
                        for pixel in 0..PIXELS {
                            let value = S::f32s::splat(simd, sources[pixel][tap]);
                            for vector in 0..VECTORS {
                                sums[pixel][vector] =
                                    factors[vector].mul_add(value, sums[pixel][vector]);
                            }
                        }
                    }
                }
                for pixel in 0..PIXELS {
                    for vector in 0..VECTORS {
                        let channel = first + vector * lanes;
                        let bias = S::f32s::from_slice(simd, &self.biases[channel..][..lanes]);
                        let start = pixel * outputs + channel;
                        if let Some(target) = target.get_mut(start..start + lanes) {
                            (sums[pixel][vector] + bias).store_slice(target);
                        }
                    }
                }
            }
        }
    }
}
