//! Scores drawn from the dissertation's fitted models, in place of its data, which is not public.

use engine::print::Position;
use engine::stats::stream;
use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use rand_distr::{Exp1, StandardNormal};
use rand_pcg::Pcg64;
use serde::{Deserialize, Serialize};

use super::{ModelName, Pair, Scores};
use crate::stats::mixed::lower_triangle;
use crate::studies::Source;

/// The models whose parameters Yoon (2014) gives, for the first matcher and one finger.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[value(rename_all = "verbatim")]
pub enum Published {
    BT,
    BA,
    BQ,
    D,
}

impl Published {
    pub const ALL: [Self; 4] = [Self::BT, Self::BA, Self::BQ, Self::D];

    pub fn model(self) -> ModelName {
        [ModelName::BT, ModelName::BA, ModelName::BQ, ModelName::D][self as usize]
    }

    /// Tables 2.3 to 2.6, in the order of [`crate::stats::mixed::Fit::parameters`].
    pub fn parameters(self) -> &'static [f64] {
        match self {
            Self::BT => &[0.1496, -0.0440, 0.7057, 0.5298, -0.0134, 0.0034],
            Self::BA => &[0.5682, -0.0175, 0.6998, 5.6003, -0.1574, 0.0050],
            Self::BQ => &[0.7087, -0.2750, 0.6489, 0.9096, -0.2543, 0.1163],
            Self::D => &[
                0.9137, -0.0368, -0.0030, -0.2509, 0.6033, 6.6328, 0.0944, 0.0041, -0.1941,
                -0.0036, 0.0068, -0.2092, -0.0007, -0.0013, 0.1165,
            ],
        }
    }
}

/// The visits follow the dissertation's description: at least five a subject and about eight on
/// average, over five to twelve years; 87% male and 58% white. Ages and qualities are our own
/// choice, as is the share of noise that a subject's fingers have in common.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Simulation {
    pub subjects: usize,
    pub truth: Published,
    /// Each finger follows the published model, with the same subject effects.
    pub ten_fingers: bool,
    pub seed: u64,
}

impl Default for Simulation {
    fn default() -> Self {
        Self { subjects: 500, truth: Published::D, ten_fingers: false, seed: 1 }
    }
}

const SHARED_NOISE: f64 = 0.5;

impl Simulation {
    pub const MAX_SUBJECTS: usize = 20_000;

    pub fn scores(self) -> Scores {
        let model = self.truth.model();
        let width = model.terms().len();
        let (fixed, variances) = self.truth.parameters().split_at(width);
        let mut covariance = DMatrix::zeros(width, width);
        lower_triangle(width).zip(&variances[1..]).for_each(|(at, &value)| covariance[at] = value);
        let factor = nalgebra::Cholesky::new_unchecked(covariance).l();
        let fingers = if self.ten_fingers { 1..=10 } else { 2..=2 };

        let mut pairs = Vec::new();
        for subject in 0..self.subjects {
            let rng = &mut stream(self.seed, subject);
            let own = DVector::from_column_slice(fixed)
                + &factor * DVector::from_fn(width, |_, _| normal(rng));
            let [male, white] = [0.87, 0.58].map(|share| f64::from(rng.random_bool(share)));
            let first_age = (17.0 + 10.0 * rng.sample::<f64, _>(Exp1)).min(66.0);
            let times = visit_times(rng);
            let usual_quality = 2.0 + 0.6 * normal(rng);
            let qualities: Vec<[f64; 10]> = times
                .iter()
                .map(|_| {
                    std::array::from_fn(|_| (usual_quality + normal(rng)).round().clamp(1.0, 5.0))
                })
                .collect();
            let visit_pairs =
                lower_triangle(times.len()).filter(|(later, earlier)| earlier < later);
            for (visits, (later, earlier)) in visit_pairs.enumerate() {
                let shared = normal(rng);
                for finger in fingers.clone() {
                    let quality =
                        f64::max(qualities[earlier][finger - 1], qualities[later][finger - 1]);
                    let values = [
                        times[later] - times[earlier],
                        first_age + times[later],
                        quality,
                        male,
                        white,
                    ]
                    .map(|v| Some(rounded(v)));
                    let expected: f64 = own
                        .iter()
                        .zip(model.design(&values))
                        .map(|(coefficient, x)| coefficient * x)
                        .sum();
                    let noise =
                        SHARED_NOISE.sqrt() * shared + (1.0 - SHARED_NOISE).sqrt() * normal(rng);
                    let score = rounded(expected + variances[0].sqrt() * noise);
                    pairs.push(Pair {
                        subject,
                        finger: Position::from_code(finger as u8),
                        visits,
                        values,
                        score,
                    });
                }
            }
        }
        Scores {
            source: Source::Simulated(format!(
                "drawn from Yoon's (2014) model of {}, seed {}",
                model.title(),
                self.seed
            )),
            truth: Some(self.truth),
            subjects: (1..=self.subjects).map(|number| format!("S{number:05}")).collect(),
            pairs,
            refused: Vec::new(),
        }
    }
}

/// Years from the first visit, at least two months apart.
fn visit_times(rng: &mut Pcg64) -> Vec<f64> {
    const GAP: f64 = 1.0 / 6.0;
    let count = (5.0 + 3.4 * rng.sample::<f64, _>(Exp1)).min(26.0) as usize;
    let span = 5.0 + 7.0 * rng.random::<f64>().powf(0.75);
    let mut shares: Vec<f64> = (2..count).map(|_| rng.random()).chain([0.0, 1.0]).collect();
    shares.sort_by(f64::total_cmp);
    let free = span - GAP * (count - 1) as f64;
    shares.iter().enumerate().map(|(visit, share)| share * free + GAP * visit as f64).collect()
}

fn normal(rng: &mut Pcg64) -> f64 {
    rng.sample(StandardNormal)
}

/// Four decimals keep a saved table short, and equal to what was fitted.
fn rounded(value: f64) -> f64 {
    (value * 1e4).round() / 1e4
}
