//! Scores that resemble the dissertation's twin study, whose data is not public.

use engine::print::PatternClass;
use engine::stats::stream;
use rand::RngExt;
use rand_distr::StandardNormal;
use rand_pcg::Pcg64;

use super::{Kinship, Scores, TwinScore};
use crate::studies::Source;

/// The classes' shares among index fingers, in the order of [`PatternClass::ALL`] (Prabhakar, 2001).
const CLASS_SHARES: [f64; 5] = [0.0616, 0.0779, 0.1703, 0.3648, 0.3254];
/// Copying the class this often, and otherwise drawing it afresh, gives the published 77.5% agreement.
const INHERITED: f64 = 0.691;
const STRANGERS_A_PAIR: usize = 40;

// Each is the mean and deviation of the log of a score. At a threshold of 20 they give the
// published 2.2% false rejects, 4.8% false accepts among twins and 1.0% among strangers.
// How the strangers' share splits by class is our own choice.
const GENUINE: (f64, f64) = (5.01, 1.0);
const TWIN: (f64, f64) = (1.896, 0.66);
const SAME_CLASS: (f64, f64) = (1.70, 0.66);
const DIFFERENT_CLASS: (f64, f64) = (1.28, 0.66);

impl Scores {
    /// Enough for rates of a few percent to show. The dissertation had 94.
    pub const USUAL_PAIRS: usize = 500;
    pub const MAX_SIMULATED_PAIRS: usize = 100_000;

    pub fn simulated(twin_pairs: usize, seed: u64) -> Self {
        let mut comparisons = Vec::new();
        for pair in 0..twin_pairs {
            let rng = &mut stream(seed, pair);
            let first = any_class(rng);
            let second = if rng.random_bool(INHERITED) { first } else { any_class(rng) };
            let mut pairs = vec![
                (Kinship::Genuine, [first; 2]),
                (Kinship::Genuine, [second; 2]),
                (Kinship::Twin, [first, second]),
            ];
            pairs.extend(
                (0..STRANGERS_A_PAIR).map(|_| (Kinship::Unrelated, [first, any_class(rng)])),
            );
            comparisons.extend(pairs.into_iter().map(|(kinship, classes)| {
                let (mean, deviation) = match kinship {
                    Kinship::Genuine => GENUINE,
                    Kinship::Twin => TWIN,
                    Kinship::Unrelated if classes[0] == classes[1] => SAME_CLASS,
                    Kinship::Unrelated => DIFFERENT_CLASS,
                };
                let score = (mean + deviation * rng.sample::<f64, _>(StandardNormal)).exp();
                TwinScore {
                    kinship,
                    score: (score * 100.0).round() / 100.0,
                    classes: classes.map(Some),
                }
            }));
        }
        let how = format!(
            "scores of {twin_pairs} twin pairs, drawn to resemble Prabhakar's (2001) error rates, seed {seed}"
        );
        Self { source: Source::Simulated(how), comparisons, refused: Vec::new() }
    }
}

fn any_class(rng: &mut Pcg64) -> PatternClass {
    let mut left: f64 = rng.random();
    let drawn = PatternClass::ALL.into_iter().zip(CLASS_SHARES).find(|(_, share)| {
        left -= share;
        left < 0.0
    });
    drawn.map_or(PatternClass::Whorl, |(class, _)| class)
}
