//! Numbers only: CMC, ROC, densities, individuality, mixed models.

mod cmc;
mod open_set;
mod rate;
mod roc;
mod sample;

pub use cmc::{Cmc, Outcome};
pub use open_set::{OpenSet, Searched};
pub use rate::Rate;
pub use roc::{OperatingPoint, Roc};
pub use sample::Sample;
