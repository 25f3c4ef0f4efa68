use crate::signal::simd::{LANES, nearest_bits, vectorised};

/// An image of many channels, with the channels of a pixel side by side.
pub struct Tensor {
    pub rows: usize,
    pub columns: usize,
    pub channels: usize,
    pub values: Vec<f32>,
}

impl Tensor {
    pub fn zeros(rows: usize, columns: usize, channels: usize) -> Self {
        Self { rows, columns, channels, values: vec![0.0; rows * columns * channels] }
    }

    pub fn row(&self, row: usize) -> &[f32] {
        let length = self.columns * self.channels;
        &self.values[row * length..][..length]
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        let length = self.columns * self.channels;
        &mut self.values[row * length..][..length]
    }

    pub fn at(&self, row: usize, column: usize) -> &[f32] {
        &self.values[(row * self.columns + column) * self.channels..][..self.channels]
    }

    pub fn map(mut self, function: impl Fn(f32) -> f32) -> Self {
        vectorised!(self.values.iter_mut().for_each(|value| *value = function(*value)));
        self
    }

    pub fn rounded(&self) -> Rounded {
        let largest = f32::from_bits(vectorised!(largest_bits(&self.values)));
        let unit = (largest / Rounded::LARGEST).max(f32::MIN_POSITIVE);
        let mut pairs = vec![0; self.values.len() / 2];
        vectorised!(round(bytemuck::cast_slice_mut(&mut pairs), &self.values, unit.recip()));
        Rounded { rows: self.rows, columns: self.columns, unit, pairs }
    }

    /// Adds `coarse`, which has half the rows and half the columns, repeating its pixels.
    pub fn plus_enlarged(mut self, coarse: &Self) -> Self {
        (0..self.rows).for_each(|row| coarse.add_enlarged(row, self.row_mut(row)));
        self
    }

    /// Adds to `target` its `row` of this tensor at twice the size.
    pub fn add_enlarged(&self, row: usize, target: &mut [f32]) {
        vectorised!(add_twice(target, self.row(row / 2), self.channels));
    }
}

#[inline(always)]
fn add_twice(target: &mut [f32], pixels: &[f32], channels: usize) {
    for (pair, pixel) in target.chunks_exact_mut(2 * channels).zip(pixels.chunks_exact(channels)) {
        for half in pair.chunks_exact_mut(channels) {
            // A layer's outputs come in whole vectors.
            for (sums, values) in
                half.as_chunks_mut::<LANES>().0.iter_mut().zip(pixel.as_chunks::<LANES>().0)
            {
                *sums = std::array::from_fn(|lane| sums[lane] + values[lane]);
            }
        }
    }
}

#[inline(always)]
pub fn combine(values: &mut [f32], others: &[f32], function: &impl Fn(f32, f32) -> f32) {
    for (value, &other) in values.iter_mut().zip(others) {
        *value = function(*value, other);
    }
}

/// The bits of magnitudes are in the order of their values, and their maximum vectorises.
#[inline(always)]
fn largest_bits(values: &[f32]) -> u32 {
    values.iter().fold(0, |most, value| most.max(value.abs().to_bits()))
}

#[inline(always)]
fn round(whole: &mut [i16], values: &[f32], scale: f32) {
    for (whole, value) in whole.iter_mut().zip(values) {
        *whole = nearest_bits(value * scale) as i16;
    }
}

/// A tensor in 16-bit whole numbers, two channels to a word.
pub struct Rounded {
    pub rows: usize,
    pub columns: usize,
    /// What a value of 1 stands for.
    pub unit: f32,
    pairs: Vec<i32>,
}

impl Rounded {
    /// The largest magnitude. It leaves 18 bits of a sum to all the weights of an output.
    pub const LARGEST: f32 = 8191.0;

    pub fn row(&self, row: usize) -> &[i32] {
        let length = self.pairs.len() / self.rows;
        &self.pairs[row * length..][..length]
    }

    pub fn magnitudes(mut self) -> Self {
        let values: &mut [i16] = bytemuck::cast_slice_mut(&mut self.pairs);
        vectorised!(values.iter_mut().for_each(|value| *value = value.wrapping_abs()));
        self
    }
}
