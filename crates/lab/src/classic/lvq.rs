//! Learning vector quantisation (Kohonen, 1990): a few labelled vectors, moved until the nearest of
//! them gives an example's class.

use engine::learn::{Classifier, Error, Example, dimensions, shares};
use engine::progress::Progress;
use engine::signal::simd::{squared_distance, vectorised};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct LvqParams {
    /// Prabhakar (2001) found 100 best for minutiae.
    pub vectors_per_class: usize,
    /// Passes over the examples.
    pub epochs: usize,
    /// The first learning rate. It falls to zero by the last step.
    pub rate: f32,
    pub seed: u64,
}

impl Default for LvqParams {
    fn default() -> Self {
        Self { vectors_per_class: 100, epochs: 8, rate: 0.1, seed: 1 }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Lvq {
    classes: usize,
    codebook: Vec<Example>,
}

impl Lvq {
    /// The first pass spreads each class's vectors over it. The others also push the nearest rival
    /// away from examples near a border (Sato and Yamada's, 1996, form of LVQ2.1).
    pub fn train(
        examples: &[Example],
        params: &LvqParams,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let (_, classes) = dimensions(examples)?;
        let mut random = Pcg64Mcg::seed_from_u64(params.seed);
        let mut order: Vec<&Example> = examples.iter().collect();
        order.shuffle(&mut random);
        let first = |class| {
            let own = order.iter().filter(move |example| example.label == class);
            own.take(params.vectors_per_class.max(1)).map(|&example| example.clone())
        };
        let mut lvq = Self { classes, codebook: (0..classes).flat_map(first).collect() };
        for epoch in 0..params.epochs {
            progress.check()?;
            order.shuffle(&mut random);
            let rate = params.rate * (1.0 - epoch as f32 / params.epochs as f32);
            order.iter().for_each(|example| lvq.learn(example, rate, epoch > 0));
        }
        Ok(lvq)
    }

    fn learn(&mut self, example: &Example, rate: f32, contest: bool) {
        let mut nearest = self.nearest(&example.features);
        let (own_gap, own) = nearest.remove(example.label);
        let Some((rival_gap, rival)) = nearest.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))
        else {
            return;
        };
        let total = (own_gap + rival_gap).max(f32::MIN_POSITIVE);
        let doubt = 1.0 - (2.0 * (own_gap - rival_gap) / total).tanh().powi(2);
        let (pull, push) = match contest {
            true => (2.0 * doubt * rival_gap / total, 2.0 * doubt * own_gap / total),
            false => (1.0, 0.0),
        };
        for (vector, share) in [(own, rate * pull), (rival, -rate * push)] {
            let parts = self.codebook[vector].features.iter_mut().zip(&example.features);
            parts.for_each(|(part, target)| *part += share * (target - *part));
        }
    }

    /// For each class, the squared distance to its nearest vector, and that vector's place.
    fn nearest(&self, features: &[f32]) -> Vec<(f32, usize)> {
        let mut nearest = vec![(f32::MAX, 0); self.classes];
        for (place, vector) in self.codebook.iter().enumerate() {
            let gap = vectorised!(squared_distance(&vector.features, features));
            if let Some(best) = nearest.get_mut(vector.label).filter(|best| gap < best.0) {
                *best = (gap, place);
            }
        }
        nearest
    }
}

impl Classifier for Lvq {
    fn scores(&self, features: &[f32]) -> Vec<f32> {
        shares(self.nearest(features).into_iter().map(|(gap, _)| (gap + 1e-9).recip()).collect())
    }
}
