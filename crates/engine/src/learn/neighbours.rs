use serde::{Deserialize, Serialize};

use super::examples::{dimensions, shares};
use super::{Classifier, Error, Example};
use crate::signal::simd::{squared_distance, vectorised};

/// The k-nearest-neighbour rule, by Euclidean distance. Scores are shares of the votes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Neighbours {
    examples: Vec<Example>,
    classes: usize,
    k: usize,
}

impl Neighbours {
    pub fn train(examples: &[Example], k: usize) -> Result<Self, Error> {
        let (_, classes) = dimensions(examples)?;
        Ok(Self { examples: examples.to_vec(), classes, k: k.max(1) })
    }
}

impl Classifier for Neighbours {
    fn scores(&self, features: &[f32]) -> Vec<f32> {
        let distance = |other: &Example| vectorised!(squared_distance(&other.features, features));
        let mut nearest: Vec<(f32, usize)> =
            self.examples.iter().map(|other| (distance(other), other.label)).collect();
        nearest.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut votes = vec![0.0; self.classes];
        for (rank, &(_, label)) in nearest.iter().take(self.k).enumerate() {
            if let Some(vote) = votes.get_mut(label) {
                // A sliver more for nearer neighbours settles ties.
                *vote += 1.0 + 1e-3 / (1 + rank) as f32;
            }
        }
        shares(votes)
    }
}
