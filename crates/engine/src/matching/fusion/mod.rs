//! Several scores, lists or fingers made into one.

mod fingers;
mod likelihood;

pub use fingers::{best_assignment, highest_rank};
pub use likelihood::{Fusion, FusionError, MOST_COLUMNS, Rule, Scored};

use crate::learn::Stored;

impl Fusion {
    /// Of the cascade alone, between latents and rolled prints: it turns a score into evidence that
    /// can be added over fingers.
    pub fn of_latent_scores() -> Result<Self, FusionError> {
        Ok(Self::from_bytes(include_bytes!("../../../assets/models/hand.model"))?)
    }
}
