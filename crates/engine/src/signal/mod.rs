//! Resampling, gradients, FFT and filters on plain arrays, indexed `(row, column)`.

mod blur;
mod contrast;
mod fft;
mod gradient;
mod period;
mod periodic;
mod resample;
pub mod simd;
mod table;

pub use blur::{blur, weighted_blur};
pub use contrast::{normalised_band, polarity, smoothstep, texture};
pub use fft::{Fft2, fft2, signed_frequency};
pub use gradient::Slopes;
pub use period::dominant_period;
pub use periodic::{Tiles, mean_spectrum};
pub use resample::{catmull_rom, enlarge, pool, pool_of, resample, resample_window};
pub use table::ToneTable;
