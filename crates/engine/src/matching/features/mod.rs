//! What is kept of an exemplar and of a latent in order to compare them.

pub mod coarse;
pub mod descriptor;
pub mod mark_probe;
pub mod pattern_key;
pub mod probe;
pub mod ridge_map;
pub mod side;
pub mod template;
mod zones;
