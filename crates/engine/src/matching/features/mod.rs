//! What is kept of an exemplar and of a latent in order to compare them.

pub mod coarse;
pub mod mark_probe;
pub mod pattern_key;
pub mod probe;
pub mod ridge_map;
pub mod side;
pub mod surroundings;
pub mod template;
mod zones;
