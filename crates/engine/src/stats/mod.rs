//! Numbers only: CMC, ROC, rates and densities.

mod cmc;
mod joint;
mod open_set;
mod rate;
mod roc;
mod sample;
mod tail;

pub use cmc::{Cmc, Outcome};
pub use joint::{JointDensity, Kernel, correlation};
pub use open_set::{OpenSet, Searched};
pub use rate::{Rate, Z_95};
pub use roc::{OperatingPoint, Roc};
pub use sample::Sample;
pub use tail::Tail;

/// The random numbers of one item of a seeded job: the same on whichever thread it runs.
pub fn stream(seed: u64, item: usize) -> rand_pcg::Pcg64 {
    rand::SeedableRng::seed_from_u64(
        seed.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(item as u64),
    )
}
