//! The terms of a score, and their weights.

use serde::{Deserialize, Serialize};

/// Scores above this are rare among non-mates; `docs/figures.md` says how rare.
pub const THRESHOLD: f32 = 40.0;

/// What a score is made of. Ridge terms count samples about one ridge apart, weighed by clarity.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct ScoreTerms {
    /// The log-likelihood ratio of the ridge phases, each predicted from those before it.
    pub prediction: f32,
    /// The area over which flow and spacing agree. Many fingers share those, so phase must agree
    /// beyond what this area would give by itself.
    pub flow: f32,
    /// The agreement in phase under the finished warp.
    pub fit: f32,
    /// Paired minutiae, by closeness and confidence.
    pub paired: f32,
    /// The first stage's score: alike minutia codes that agree on a pose.
    pub codes: f32,
}

impl ScoreTerms {
    /// Chosen on the tuning half of the latents in `docs/figures.md`.
    pub(super) const WEIGHTS: Self =
        Self { prediction: 0.17, flow: -0.28, fit: 0.39, paired: 4.5, codes: 2.5 };

    fn values(&self) -> [f32; 5] {
        [self.prediction, self.flow, self.fit, self.paired, self.codes]
    }

    /// The score of a comparison without ridges, in which the smaller print has `count` minutiae.
    pub(super) fn of_minutiae_alone(&self, count: usize) -> f32 {
        4.0 * (self.paired + self.codes - 0.5 * (count as f32).sqrt())
    }

    pub(super) fn weighed(&self, weights: &Self) -> f32 {
        self.values().into_iter().zip(weights.values()).map(|(term, weight)| term * weight).sum()
    }
}
