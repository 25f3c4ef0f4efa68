use serde::{Deserialize, Serialize};

use super::Example;

/// Puts every feature on one scale, as distances and gradient descent need.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Scaler {
    /// Each feature's centre and spread.
    columns: Vec<(f32, f32)>,
}

impl Scaler {
    /// To a mean of 0 and a standard deviation of 1.
    pub fn standard(examples: &[Example]) -> Self {
        Self::from_columns(examples, |values| {
            let count = values.len() as f32;
            let mean = values.iter().sum::<f32>() / count;
            (mean, (values.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / count).sqrt())
        })
    }

    /// To the range from -1 to 1.
    pub fn range(examples: &[Example]) -> Self {
        Self::from_columns(examples, |values| {
            let low = values.iter().copied().fold(f32::INFINITY, f32::min);
            let high = values.iter().copied().fold(f32::NEG_INFINITY, f32::max);
            (0.5 * (low + high), 0.5 * (high - low))
        })
    }

    fn from_columns(examples: &[Example], measure: impl Fn(&[f32]) -> (f32, f32)) -> Self {
        let column = |index: usize| {
            let values = examples.iter().filter_map(|example| example.features.get(index).copied());
            let (centre, spread) = measure(&values.collect::<Vec<_>>());
            (centre, if spread > 1e-6 { spread } else { 1.0 })
        };
        let width = examples.first().map_or(0, |example| example.features.len());
        Self { columns: (0..width).map(column).collect() }
    }

    pub fn apply(&self, features: &[f32]) -> Vec<f32> {
        let pairs = features.iter().zip(&self.columns);
        pairs.map(|(value, (centre, spread))| (value - centre) / spread).collect()
    }

    pub fn apply_all(&self, examples: &[Example]) -> Vec<Example> {
        let scaled = |e: &Example| Example { features: self.apply(&e.features), label: e.label };
        examples.iter().map(scaled).collect()
    }
}
