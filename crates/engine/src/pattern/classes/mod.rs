//! Pattern classes: Ridgeline's own classifier and the published ones, behind [`ClassModel`].

mod design;
mod rings;
mod trained;

pub use design::{Description, Design};
pub use trained::ClassModel;

use crate::analysis;
use crate::learn::{self, ranked};
use crate::print::{Markup, PatternClass, Print};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Classification {
    pub class: PatternClass,
    /// From 0 to 1. Rejecting the prints below some value trades them for accuracy.
    pub confidence: f32,
    /// The support for each of [`PatternClass::ALL`]. It sums to 1.
    pub shares: [f32; 5],
}

impl Classification {
    fn of(scores: &[f32]) -> Self {
        let shares = std::array::from_fn(|class| scores.get(class).copied().unwrap_or(0.0));
        let best = ranked(&shares)[0];
        Self { class: PatternClass::ALL[best], confidence: shares[best], shares }
    }
}

/// Why a print was not classified or screened.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Analysis(#[from] analysis::Error),
    #[error(transparent)]
    Model(#[from] learn::Error),
}

/// The class of an upright print by the default classifier. `None` if it has no centre to read.
pub fn classify(print: &Print, markup: &Markup) -> Result<Option<Classification>, Error> {
    Ok(ClassModel::shipped()?.read(print, markup)?)
}
