use std::sync::Arc;

use ndarray::Array2;
use rustfft::num_complex::Complex32;
use rustfft::{Fft, FftDirection, FftPlanner};

/// A planned, unnormalised two-dimensional transform of one size.
pub struct Fft2 {
    along_rows: Arc<dyn Fft<f32>>,
    along_columns: Arc<dyn Fft<f32>>,
}

impl Fft2 {
    pub fn new((rows, columns): (usize, usize), direction: FftDirection) -> Self {
        let mut planner = FftPlanner::new();
        Self {
            along_rows: planner.plan_fft(columns, direction),
            along_columns: planner.plan_fft(rows, direction),
        }
    }

    /// Transforms an array of the planned size.
    pub fn apply(&self, values: Array2<Complex32>) -> Array2<Complex32> {
        let across = transform_rows(&*self.along_rows, values);
        transform_rows(&*self.along_columns, across.reversed_axes()).reversed_axes()
    }
}

fn transform_rows(fft: &dyn Fft<f32>, values: Array2<Complex32>) -> Array2<Complex32> {
    let mut values = values.as_standard_layout().into_owned();
    if let Some(rows) = values.as_slice_mut().filter(|rows| !rows.is_empty()) {
        fft.process(rows);
    }
    values
}

/// The spectrum of a real array.
pub fn fft2(values: &Array2<f32>) -> Array2<Complex32> {
    Fft2::new(values.dim(), FftDirection::Forward).apply(values.mapv(Complex32::from))
}

/// The frequency of spectrum bin `index` out of `count`, in cycles per pixel.
pub fn signed_frequency(index: usize, count: usize) -> f32 {
    (if 2 * index > count { index as f32 - count as f32 } else { index as f32 }) / count as f32
}
