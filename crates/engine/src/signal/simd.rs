//! Run-time choice of vector instructions.
//!
//! Kernels are written once over fixed groups of [`LANES`] values and never reorder a sum, so every
//! processor computes the same bits.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use ndarray::NdFloat;

/// Values that one kernel step handles: one AVX-512 register, two AVX2 or four NEON.
pub const LANES: usize = 16;

pub type Lanes = [f32; LANES];

/// Evaluates an expression with the best instructions of this processor. The functions that it
/// calls must be `#[inline(always)]` to benefit.
#[macro_export]
macro_rules! vectorised {
    ($work:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), _simd => $work)
    };
}
pub use vectorised;

/// `sum += weight * values`, over their common length.
#[inline(always)]
pub fn add_scaled<T: NdFloat>(sum: &mut [T], weight: T, values: &[T]) {
    for (sum, &value) in sum.iter_mut().zip(values) {
        *sum += weight * value;
    }
}

/// The lanes' sum, in a fixed order.
#[inline(always)]
pub fn total(lanes: [f32; LANES]) -> f32 {
    let eight: [f32; 8] = std::array::from_fn(|lane| lanes[lane] + lanes[lane + 8]);
    let four: [f32; 4] = std::array::from_fn(|lane| eight[lane] + eight[lane + 4]);
    (four[0] + four[2]) + (four[1] + four[3])
}

/// [`total`], for a vector.
#[inline(always)]
pub fn sum<S: Simd>(lanes: f32x16<S>) -> f32 {
    let (low, high) = lanes.split();
    let (low, high) = (low + high).split();
    let four = (low + high).to_array();
    (four[0] + four[2]) + (four[1] + four[3])
}

/// Adding this leaves a number no bits for a fraction.
const SHIFT: f32 = 12_582_912.0;

/// The nearest whole number, for magnitudes under 2²². It vectorises on every processor.
#[inline(always)]
pub fn nearest(value: f32) -> f32 {
    (value + SHIFT) - SHIFT
}

/// [`nearest`] as an integer. Unlike a cast, it vectorises.
#[inline(always)]
pub fn nearest_bits(value: f32) -> i32 {
    (value + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits()).cast_signed()
}

/// An angle in radians, brought into `-π..=π`.
#[inline(always)]
pub fn wrap(radians: f32) -> f32 {
    use std::f32::consts::TAU;
    radians - TAU * nearest(radians * TAU.recip())
}

/// The cosine to within 0.002, without a call or a branch.
#[inline(always)]
pub fn cos(radians: f32) -> f32 {
    let square = wrap(radians).powi(2);
    0.998_57 + square * (-0.495_35 + square * (0.039_228 - square * 0.000_969_7))
}

/// The squared Euclidean distance, over the common length.
#[inline(always)]
pub fn squared_distance(a: &[f32], b: &[f32]) -> f32 {
    let length = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) =
        (a[..length].as_chunks::<LANES>(), b[..length].as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..LANES {
            sums[lane] += (a[lane] - b[lane]) * (a[lane] - b[lane]);
        }
    }
    total(sums) + a_rest.iter().zip(b_rest).map(|(a, b)| (a - b) * (a - b)).sum::<f32>()
}
