//! Support vector machines with a Gaussian kernel, trained by sequential minimal optimisation
//! with second-order choice of pairs (Fan, Chen and Lin, 2005).

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::examples::{dimensions, shares};
use super::{Classifier, Error, Example};
use crate::progress::Progress;
use crate::signal::simd::{squared_distance, vectorised};

/// The kernel matrix of this many examples takes 400 MB.
const MOST_EXAMPLES: usize = 10_000;
/// Training stops when no pair violates the optimality conditions by more than this.
const TOLERANCE: f32 = 1e-3;
/// Turns decision values into scores: 0.5 on the boundary, 0.95 on the margin.
const SHARPNESS: f32 = 3.0;

/// How two-class machines are combined.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pairing {
    OneAgainstRest,
    OneAgainstOne,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct SvmParams {
    /// The price of an example on the wrong side of the margin.
    pub cost: f32,
    /// The kernel is `exp(-gamma · distance²)`.
    pub gamma: f32,
    pub pairing: Pairing,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Svm {
    gamma: f32,
    classes: usize,
    support: Vec<Vec<f32>>,
    machines: Vec<Machine>,
}

/// Tells one class from its rival, or from all the rest.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Machine {
    class: usize,
    rival: Option<usize>,
    /// One for each support vector.
    weights: Vec<f32>,
    bias: f32,
}

impl Svm {
    pub fn train(
        examples: &[Example],
        params: &SvmParams,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let (_, classes) = dimensions(examples)?;
        if examples.len() > MOST_EXAMPLES {
            return Err(Error::TooMany { count: examples.len(), limit: MOST_EXAMPLES });
        }
        let row = |a: &Example| {
            examples.iter().map(|b| kernel(params.gamma, &a.features, &b.features)).collect()
        };
        let gram: Vec<Vec<f32>> = examples.par_iter().map(row).collect();
        let seen: Vec<usize> =
            (0..classes).filter(|&class| examples.iter().any(|e| e.label == class)).collect();
        let contests: Vec<(usize, Option<usize>)> = match params.pairing {
            Pairing::OneAgainstRest => seen.iter().map(|&class| (class, None)).collect(),
            Pairing::OneAgainstOne => (0..seen.len())
                .flat_map(|a| (0..a).map(move |b| (a, b)))
                .map(|(a, b)| (seen[a], Some(seen[b])))
                .collect(),
        };
        let train = |(class, rival): (usize, Option<usize>)| {
            let limits = |example: &Example| match example.label {
                label if label == class => (0.0, params.cost),
                label if rival.is_none_or(|rival| rival == label) => (-params.cost, 0.0),
                _ => (0.0, 0.0),
            };
            let limits: Vec<_> = examples.iter().map(limits).collect();
            let (weights, bias) = optimise(&gram, &limits, progress)?;
            Ok(Machine { class, rival, weights, bias })
        };
        let mut machines: Vec<Machine> =
            contests.into_par_iter().map(train).collect::<Result<_, Error>>()?;
        let used: Vec<usize> = (0..examples.len())
            .filter(|&index| machines.iter().any(|machine| machine.weights[index] != 0.0))
            .collect();
        for machine in &mut machines {
            machine.weights = used.iter().map(|&index| machine.weights[index]).collect();
        }
        let support = used.iter().map(|&index| examples[index].features.clone()).collect();
        Ok(Self { gamma: params.gamma, classes, support, machines })
    }
}

impl Classifier for Svm {
    /// A class scores as its worst contest, so one that wins them all comes first.
    fn scores(&self, features: &[f32]) -> Vec<f32> {
        let likeness: Vec<f32> =
            self.support.iter().map(|vector| kernel(self.gamma, vector, features)).collect();
        let wins = |machine: &Machine| {
            let sum: f32 = machine.weights.iter().zip(&likeness).map(|(a, b)| a * b).sum();
            1.0 / (1.0 + (-SHARPNESS * (sum + machine.bias)).exp())
        };
        let results: Vec<f32> = self.machines.iter().map(wins).collect();
        let worst = |class: usize| {
            let own = self.machines.iter().zip(&results).filter_map(|(machine, &wins)| {
                let as_rival = (machine.rival == Some(class)).then_some(1.0 - wins);
                (machine.class == class).then_some(wins).or(as_rival)
            });
            own.reduce(f32::min).unwrap_or(0.0)
        };
        shares((0..self.classes).map(worst).collect())
    }
}

fn kernel(gamma: f32, a: &[f32], b: &[f32]) -> f32 {
    (-gamma * vectorised!(squared_distance(a, b))).exp()
}

/// Solves the dual problem for signed weights that sum to zero, each within its `limits`.
fn optimise(
    gram: &[Vec<f32>],
    limits: &[(f32, f32)],
    progress: &Progress,
) -> Result<(Vec<f32>, f32), Error> {
    let count = limits.len();
    let mut weights = vec![0.0; count];
    // Each example's label, less the machine's present output for it.
    let mut slack: Vec<f32> = limits.iter().map(|(low, high)| (low + high).signum()).collect();
    let mut bias = 0.0;
    for _ in 0..200 * count {
        progress.check()?;
        let can_rise = (0..count).filter(|&index| weights[index] < limits[index].1);
        let Some(up) = can_rise.max_by(|&a, &b| slack[a].total_cmp(&slack[b])) else { break };
        let curvature = |down: usize| (2.0 - 2.0 * gram[up][down]).max(1e-6);
        let (mut down, mut best_gain, mut widest) = (up, 0.0, 0.0_f32);
        for other in (0..count).filter(|&index| weights[index] > limits[index].0) {
            let gap = slack[up] - slack[other];
            widest = widest.max(gap);
            let gain = gap * gap.abs() / curvature(other);
            if gain > best_gain {
                (down, best_gain) = (other, gain);
            }
        }
        bias = slack[up] - 0.5 * widest;
        if widest < TOLERANCE {
            break;
        }
        let step = ((slack[up] - slack[down]) / curvature(down))
            .min(limits[up].1 - weights[up])
            .min(weights[down] - limits[down].0);
        weights[up] += step;
        weights[down] -= step;
        for (slack, (a, b)) in slack.iter_mut().zip(gram[up].iter().zip(&gram[down])) {
            *slack -= step * (a - b);
        }
    }
    Ok((weights, bias))
}
