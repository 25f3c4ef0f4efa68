//! The terms of a score, and their weights.

use serde::{Deserialize, Serialize};

/// Scores above this are rare among non-mates; `docs/accuracy.md` says how rare.
pub const THRESHOLD: f32 = 40.0;

/// What a score is made of. Ridge terms count samples about one ridge apart, weighed by clarity.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    /// The log-likelihood ratio of the ridge phases, each predicted from those before it.
    pub prediction: f32,
    /// The area that both prints show.
    pub overlap: f32,
    /// The part of it where flow and spacing agree.
    pub flow: f32,
    /// The agreement in phase under the finished warp.
    pub fit: f32,
    /// Paired minutiae, by closeness and confidence.
    pub paired: f32,
    /// Confident minutiae without a partner, where the other print is clear.
    pub unpaired: f32,
}

impl Terms {
    pub(super) const WEIGHTS: Self =
        Self { prediction: 0.2, overlap: 0.0, flow: 0.0, fit: 0.1, paired: 2.0, unpaired: -0.2 };

    pub fn values(&self) -> [f32; 6] {
        [self.prediction, self.overlap, self.flow, self.fit, self.paired, self.unpaired]
    }

    pub(super) fn weighed(&self, weights: &Self) -> f32 {
        self.values().into_iter().zip(weights.values()).map(|(term, weight)| term * weight).sum()
    }
}
