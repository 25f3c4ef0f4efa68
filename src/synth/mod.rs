//! Generated fingers, impressions and latents, with their ground truth.
