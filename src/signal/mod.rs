//! Resampling, gradients, FFT and filters on plain arrays.
