//! Resampling, gradients, FFT and filters on plain arrays, indexed `(row, column)`.

mod blur;
mod contrast;
mod fft;
mod gradient;
mod period;
mod periodic;
mod resample;
pub mod simd;

pub use blur::{blur, weighted_blur};
pub use contrast::{local_contrast, normalised_band, smoothstep};
pub use fft::{Fft2, fft2, signed_frequency};
pub use gradient::Slopes;
pub use period::dominant_period;
pub use periodic::remove_periodic;
pub use resample::{enlarge, pool, pool_of, resample, resample_window};
