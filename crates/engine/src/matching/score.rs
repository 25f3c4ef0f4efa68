//! The terms of a score, and their weights.

use serde::{Deserialize, Serialize};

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
    /// What the ridge terms lost after their peak, on the way outwards. Part of it is given back,
    /// since clutter or another touch may lie beyond the mark.
    pub beyond: f32,
    /// How far the scale is from the stated one, as a logarithm. Each scale is one more try.
    pub rescaled: f32,
    /// How much the skin was stretched and bent, in squared standard deviations. A stranger needs more.
    pub distortion: f32,
}

impl ScoreTerms {
    /// Chosen on the tuning half of the latents in `docs/figures.md`.
    pub(super) const WEIGHTS: Self = Self {
        prediction: 0.43,
        flow: -0.37,
        fit: 0.47,
        paired: 7.0,
        codes: 2.7,
        beyond: 0.64,
        rescaled: -70.0,
        distortion: -0.3,
    };

    fn values(&self) -> [f32; 8] {
        let Self { prediction, flow, fit, paired, codes, beyond, rescaled, distortion } = *self;
        [prediction, flow, fit, paired, codes, beyond, rescaled, distortion]
    }

    /// The score of a comparison without ridges, in which the smaller print has `count` minutiae.
    pub(super) fn of_minutiae_alone(&self, count: usize) -> f32 {
        4.0 * (self.paired + self.codes - 0.5 * (count as f32).sqrt())
    }

    pub(super) fn weighed(&self, weights: &Self) -> f32 {
        self.values().into_iter().zip(weights.values()).map(|(term, weight)| term * weight).sum()
    }
}
