//! Direct convolution, with vectors across the output channels.
//!
//! Weights and inputs are rounded to 16-bit whole numbers, which multiply twice as fast as floats.
//! Their sums are exact, so neither the processor nor the number of threads changes an output.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x32, i32x16};
use half::f16;
use rayon::prelude::*;
use safetensors::{Dtype, SafeTensors};

use super::tensor::{Rounded, Tensor, combine};
use crate::learn::Error;
use crate::signal::simd::{LANES, nearest, vectorised};

/// The most pixels whose sums are held in registers at once.
const RUN: usize = 8;
/// Output rows to a task.
const BAND: usize = 8;

/// The weights of a pair of inputs for [`LANES`] outputs, on a cache line of their own.
#[repr(align(64))]
struct Line([i16; 2 * LANES]);

/// A square filter with zero padding.
pub struct Convolution {
    side: usize,
    stride: usize,
    /// Pixels from tap to tap.
    dilation: usize,
    /// Half the number of input channels.
    pairs: usize,
    /// One for each output.
    biases: Vec<f32>,
    /// What a weight of 1 stands for, in each output.
    units: Vec<f32>,
    /// Indexed by group of outputs, row, column, pair of inputs, and line within the group.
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
            [outputs, inputs, side, width]
                if side == width && outputs % LANES == 0 && inputs % 2 == 0 =>
            {
                (outputs, inputs, side)
            }
            _ => return Err(damaged()),
        };
        let (taps, together) = (side * side, group_of(outputs) * LANES);
        let units: Vec<f32> = stored.chunks((inputs * taps).max(1)).map(unit_for).collect();
        let pairs = inputs / 2;
        let weight = |index: usize| {
            let (step, lane) = (index / 2 / together, index / 2 % together);
            let (group, tap, pair) = (step / pairs / taps, step / pairs % taps, step % pairs);
            let (output, input) = (group * together + lane, 2 * pair + index % 2);
            nearest(stored[(output * inputs + input) * taps + tap] / units[output]) as i16
        };
        let lines = (0..stored.len()).step_by(2 * LANES);
        let weights =
            lines.map(|first| Line(std::array::from_fn(|lane| weight(first + lane)))).collect();
        let biases = read("bias").map_or_else(|| vec![0.0; outputs], |(_, biases)| biases);
        let dilation = read("dilation").and_then(|(_, value)| value.first().copied());
        Ok(Self {
            side,
            stride,
            dilation: dilation.unwrap_or(1.0) as usize,
            pairs,
            units,
            biases,
            weights,
        })
    }

    pub fn apply(&self, input: &Rounded) -> Tensor {
        let mut output =
            Tensor::zeros(input.rows / self.stride, input.columns / self.stride, self.biases.len());
        self.each_row(input, &mut output, |_, target, compute| compute(target));
        output
    }

    /// Combines each value of `target` with this layer's output there, which is never held whole.
    pub fn apply_onto(
        &self,
        input: &Rounded,
        target: Tensor,
        function: impl Fn(f32, f32) -> f32 + Sync,
    ) -> Tensor {
        self.apply_onto_with(input, None, target, function)
    }

    /// As [`Self::apply_onto`], after adding `coarse` to the output at twice its size.
    pub fn apply_onto_with(
        &self,
        input: &Rounded,
        coarse: Option<&Tensor>,
        mut target: Tensor,
        function: impl Fn(f32, f32) -> f32 + Sync,
    ) -> Tensor {
        self.each_row(input, &mut target, |row, target, compute| {
            let mut output = vec![0.0; target.len()];
            compute(&mut output);
            coarse.inspect(|coarse| coarse.add_enlarged(row, &mut output));
            vectorised!(combine(target, &output, &function));
        });
        target
    }

    /// Gives `work` each row of `output`, its number, and a way to compute this layer for it.
    fn each_row(
        &self,
        input: &Rounded,
        output: &mut Tensor,
        work: impl Fn(usize, &mut [f32], &dyn Fn(&mut [f32])) + Sync,
    ) {
        let length = output.columns * output.channels;
        // The input rows under one output row, with zeros for the padding and to fill the last run.
        let reach = self.side / 2 * self.dilation;
        let padded = ((output.columns + RUN) * self.stride + 2 * reach) * self.pairs;
        output.values.par_chunks_mut(BAND * length).enumerate().for_each(|(band, rows)| {
            let mut window = vec![0; self.side * padded];
            for (row, target) in (band * BAND..).zip(rows.chunks_exact_mut(length)) {
                for (tap, line) in window.chunks_exact_mut(padded).enumerate() {
                    let line = &mut line[reach * self.pairs..][..input.columns * self.pairs];
                    match (row * self.stride + tap * self.dilation).checked_sub(reach) {
                        Some(from) if from < input.rows => line.copy_from_slice(input.row(from)),
                        _ => line.fill(0),
                    }
                }
                work(row, target, &|target| self.compute(&window, input.unit, target));
            }
        });
    }

    fn compute(&self, window: &[i32], unit: f32, target: &mut [f32]) {
        dispatch!(Level::new(), simd => self.row(simd, window, unit, target));
    }

    /// Picks a block of sums that fits the registers: AVX-512 has four times the room of the rest.
    #[inline(always)]
    fn row<S: Simd>(&self, simd: S, window: &[i32], unit: f32, target: &mut [f32]) {
        let group = group_of(self.biases.len());
        if const { S::f32s::LEN == LANES } {
            match group {
                3 => self.blocks::<S, 6, 3>(simd, window, unit, target),
                2 => self.blocks::<S, RUN, 2>(simd, window, unit, target),
                _ => self.blocks::<S, RUN, 1>(simd, window, unit, target),
            }
        } else {
            match group {
                3 => self.blocks::<S, 2, 3>(simd, window, unit, target),
                2 => self.blocks::<S, 2, 2>(simd, window, unit, target),
                _ => self.blocks::<S, 4, 1>(simd, window, unit, target),
            }
        }
    }

    #[inline(always)]
    fn blocks<S: Simd, const PIXELS: usize, const GROUP: usize>(
        &self,
        simd: S,
        window: &[i32],
        unit: f32,
        target: &mut [f32],
    ) {
        let (outputs, step) = (self.biases.len(), self.stride * self.pairs);
        // Adjacent taps in a row read one stretch of memory; dilated ones read a stretch each.
        let stretches = if self.dilation == 1 { 1 } else { self.side };
        let starts: Vec<usize> = (0..self.side * stretches)
            .map(|index| {
                index / stretches * window.len() / self.side
                    + index % stretches * self.dilation * self.pairs
            })
            .collect();
        let groups =
            self.weights.as_chunks::<GROUP>().0.chunks_exact(self.side * self.side * self.pairs);
        for (first, weights) in (0..outputs).step_by(GROUP * LANES).zip(groups) {
            let biases = &self.biases[first..][..GROUP * LANES];
            let units = &self.units[first..][..GROUP * LANES];
            for (run, target) in target.chunks_mut(PIXELS * outputs).enumerate() {
                let window = &window[run * PIXELS * step..];
                let sums = accumulate::<S, PIXELS, GROUP>(simd, window, &starts, step, weights);
                for (pixel, sums) in target.chunks_exact_mut(outputs).zip(&sums) {
                    let pixel = &mut pixel[first..][..GROUP * LANES];
                    for (lane, &sum) in sums.as_flattened().iter().enumerate() {
                        pixel[lane] = sum as f32 * (unit * units[lane]) + biases[lane];
                    }
                }
            }
        }
    }
}

/// The finest unit for one output's weights that lets no weight and no sum overflow.
fn unit_for(weights: &[f32]) -> f32 {
    let sizes = || weights.iter().map(|weight| weight.abs());
    // Rounding may add a half to each weight.
    let room = 0.99 * i32::MAX as f32 / Rounded::LARGEST - 0.5 * weights.len() as f32;
    (sizes().sum::<f32>() / room).max(sizes().fold(1e-12, f32::max) / f32::from(i16::MAX))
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
    window: &[i32],
    starts: &[usize],
    step: usize,
    weights: &[[Line; GROUP]],
) -> [[[i32; LANES]; GROUP]; PIXELS] {
    let span = weights.len() / starts.len();
    let mut sums = [[i32x16::splat(simd, 0); GROUP]; PIXELS];
    for (stretch, start) in starts.iter().enumerate() {
        let weights = &weights[stretch * span..][..span];
        let mut sources = [window; PIXELS];
        unrolled!(pixel < PIXELS => sources[pixel] = &window[start + pixel * step..][..span]);
        for tap in 0..span {
            let mut factors = [i16x32::splat(simd, 0); GROUP];
            unrolled!(line < GROUP => factors[line] = i16x32::simd_from(simd, weights[tap][line].0));
            unrolled!(pixel < PIXELS => {
                let pair: i16x32<S> = i32x16::splat(simd, sources[pixel][tap]).bitcast();
                unrolled!(line < GROUP => {
                    sums[pixel][line] += factors[line].pairwise_dot_product(pair);
                });
            });
        }
    }
    let mut done = [[[0; LANES]; GROUP]; PIXELS];
    unrolled!(pixel < PIXELS => {
        unrolled!(line < GROUP => done[pixel][line] = sums[pixel][line].into());
    });
    done
}
