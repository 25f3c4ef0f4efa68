//! How likely two different fingers are to show corresponding minutiae by chance.
//!
//! The model is Prabhakar's (2001). It assumes evenly scattered minutiae and a single alignment,
//! so it understates what [`Chance`] measures on prints.

mod chance;
mod earlier;
mod probability;
mod tolerance;

pub use chance::{Chance, ChanceParams};
pub use earlier::earlier_models;
use engine::progress::Cancelled;
pub use probability::Probability;
use serde::{Deserialize, Serialize};
use statrs::function::factorial::ln_binomial;
pub use tolerance::{Displacements, Tolerance};

/// The chance that two minutiae in one place agree in direction, as Prabhakar measured it.
pub const DIRECTION_AGREEMENT: f64 = 1.0 / 3.75;
/// In pixels at 500 ppi: Stoney's 0.463 mm.
pub const RIDGE_PERIOD: f64 = 9.1;
/// Several times what a rolled finger holds.
pub const MAX_MINUTIAE: u32 = 1000;
/// Beyond this, differences of log-factorials lose the digits that are printed.
pub const MAX_CELLS: u32 = 10_000_000;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("{minutiae} minutiae do not fit in {cells} cells, which hold one each")]
    TooFewCells { minutiae: u32, cells: u32 },
    #[error("{matched} minutiae cannot correspond when one print has only {fewer}")]
    TooManyMatched { matched: u32, fewer: u32 },
    #[error("the model takes at most {MAX_MINUTIAE} minutiae a print and {MAX_CELLS} cells")]
    TooLarge,
    #[error("the chance that two directions agree must be above 0 and at most 1")]
    Agreement,
    #[error("measuring needs prints of two people, one with at least {0} confident minutiae")]
    TooFewPrints(u32),
    #[error("measuring needs at least 3 minutiae in the probe")]
    PatchTooSmall,
    #[error("tolerances need a mated pair with at least 3 corresponding minutiae")]
    TooFewCorrespondences,
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// The places that a minutia can take: the length of ridge in the overlap, in steps of twice the
/// tolerance. All three are in the same pixels.
pub fn cells(area: f64, tolerance: f64, ridge_period: f64) -> u32 {
    (area / (ridge_period * 2.0 * tolerance)).round() as u32
}

/// Two aligned prints of different fingers.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Overlap {
    /// M: the places that a minutia can take.
    pub cells: u32,
    /// m: the probe's minutiae in the overlap.
    pub probe: u32,
    /// n: the exemplar's minutiae in the overlap.
    pub exemplar: u32,
    /// 1/l: the chance that two minutiae in one place agree in direction.
    pub agreement: f64,
}

impl Overlap {
    pub fn new(cells: u32, probe: u32, exemplar: u32) -> Self {
        Self { cells, probe, exemplar, agreement: DIRECTION_AGREEMENT }
    }

    /// The chance of each number of minutiae that agree in both place and direction.
    pub fn correspondences(self) -> Result<Correspondences, Error> {
        let minutiae = self.probe.max(self.exemplar);
        if minutiae > MAX_MINUTIAE || self.cells > MAX_CELLS {
            return Err(Error::TooLarge);
        } else if minutiae > self.cells {
            return Err(Error::TooFewCells { minutiae, cells: self.cells });
        } else if !(self.agreement > 0.0 && self.agreement <= 1.0) {
            return Err(Error::Agreement);
        }
        let [cells, m, n] = [self.cells, self.probe, self.exemplar].map(u64::from);
        let most = m.min(n);
        // Places coincide hypergeometrically; of those, directions agree binomially.
        let in_place: Vec<f64> = (0..=most)
            .map(|k| ln_binomial(m, k) + ln_binomial(cells - m, n - k) - ln_binomial(cells, n))
            .collect();
        let ln_power =
            |base: f64, times: u64| if times == 0 { 0.0 } else { times as f64 * base.ln() };
        let term = |k: u64, q: u64| {
            let directions = ln_binomial(k, q)
                + ln_power(self.agreement, q)
                + ln_power(1.0 - self.agreement, k - q);
            Probability::from_ln(in_place[k as usize] + directions)
        };
        Ok(Correspondences((0..=most).map(|q| (q..=most).map(|k| term(k, q)).sum()).collect()))
    }
}

/// The distribution of the number of chance correspondences.
#[derive(Debug, Clone, PartialEq)]
pub struct Correspondences(Vec<Probability>);

impl Correspondences {
    /// The most that can correspond.
    pub fn most(&self) -> u32 {
        self.0.len() as u32 - 1
    }

    pub fn exactly(&self, matched: u32) -> Result<Probability, Error> {
        let chance = self.0.get(matched as usize).copied();
        chance.ok_or(Error::TooManyMatched { matched, fewer: self.most() })
    }

    pub fn at_least(&self, matched: u32) -> Probability {
        self.0.iter().skip(matched as usize).copied().sum()
    }
}
