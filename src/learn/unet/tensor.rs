use crate::signal::simd::vectorised;

/// An image of many channels, with the channels of a pixel side by side.
#[derive(Clone)]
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

    /// Combines each value with its counterpart in `other`, which has the same shape.
    pub fn zip(mut self, other: &Self, function: impl Fn(f32, f32) -> f32) -> Self {
        vectorised!(combine(&mut self.values, &other.values, &function));
        self
    }

    /// Adds `coarse`, which has half the rows and half the columns, repeating its pixels.
    pub fn plus_enlarged(mut self, coarse: &Self) -> Self {
        let channels = self.channels;
        for row in 0..self.rows {
            let pairs = self.row_mut(row).chunks_exact_mut(2 * channels);
            for (pair, pixel) in pairs.zip(coarse.row(row / 2).chunks_exact(channels)) {
                let (left, right) = pair.split_at_mut(channels);
                combine(left, pixel, &|a, b| a + b);
                combine(right, pixel, &|a, b| a + b);
            }
        }
        self
    }
}

#[inline(always)]
fn combine(values: &mut [f32], others: &[f32], function: &impl Fn(f32, f32) -> f32) {
    for (value, &other) in values.iter_mut().zip(others) {
        *value = function(*value, other);
    }
}
