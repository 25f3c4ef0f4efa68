//! The last step of both detectors: an SVM, and the threshold that keeps false alarms rare.

use serde::{Deserialize, Serialize};

use crate::learn::{Classifier, Error, Example, Svm, SvmParams};
use crate::progress::Progress;
use crate::stats::Sample;

/// The share of the natural training prints that score 0.5 or more.
const FALSE_ALARMS: f64 = 0.005;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Verdict {
    svm: Svm,
    /// The SVM's log odds at the decision.
    threshold: f32,
}

impl Verdict {
    /// Label 1 is an altered print.
    pub fn train(
        examples: &[Example],
        params: &SvmParams,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let svm = Svm::train(examples, params, progress)?;
        let natural = examples.iter().filter(|example| example.label == 0);
        let natural = Sample::new(natural.map(|example| log_odds(chance(&svm, &example.features))));
        // An SVM can fit a few examples so well that none of them shows where new ones would err.
        let threshold = natural.threshold_for(FALSE_ALARMS).unwrap_or(0.0).max(0.0) as f32;
        Ok(Self { svm, threshold })
    }

    /// From 0 to 1, with the decision at 0.5.
    pub fn score(&self, features: &[f32]) -> f32 {
        1.0 / (1.0 + (0.5 * (self.threshold - log_odds(chance(&self.svm, features)))).exp())
    }
}

pub(super) fn chance(classifier: &impl Classifier, features: &[f32]) -> f32 {
    classifier.scores(features).get(1).copied().unwrap_or(0.0)
}

pub(super) fn log_odds(chance: f32) -> f32 {
    ((chance + 1e-5) / (1.0 - chance + 1e-5)).ln()
}
