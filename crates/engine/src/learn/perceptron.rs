//! A small feed-forward network: rectified hidden layers and a softmax, trained by AdamW
//! (Loshchilov and Hutter, 2019).

use ndarray::{Array2, Axis, Zip};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};

use super::examples::{dimensions, shares};
use super::{Classifier, Error, Example};
use crate::progress::Progress;
use crate::signal::simd::{LANES, add_scaled, vectorised};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PerceptronParams {
    /// The width of each hidden layer.
    pub hidden: Vec<usize>,
    /// Passes over the examples.
    pub epochs: usize,
    /// Examples to a step.
    pub batch: usize,
    /// The first learning rate. It falls to zero by the last step.
    pub rate: f32,
    /// Weight decay, as a share of the learning rate.
    pub decay: f32,
    pub seed: u64,
}

impl Default for PerceptronParams {
    fn default() -> Self {
        Self { hidden: vec![20], epochs: 60, batch: 32, rate: 0.004, decay: 0.1, seed: 1 }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Perceptron {
    layers: Vec<Layer>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Layer {
    /// A row for each input, a column for each output.
    weights: Array2<f32>,
    /// One row.
    bias: Array2<f32>,
}

impl Perceptron {
    pub fn train(
        examples: &[Example],
        params: &PerceptronParams,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let (inputs, classes) = dimensions(examples)?;
        let widths = [&[inputs], params.hidden.as_slice(), &[classes]].concat();
        let mut random = Pcg64Mcg::seed_from_u64(params.seed);
        let layer = |sides: &[usize]| {
            let spread = (1.0 / sides[0] as f32).sqrt();
            let draw = || spread * random.sample::<f32, _>(StandardNormal);
            let weights = Array2::from_shape_simple_fn((sides[0], sides[1]), draw);
            Layer { weights, bias: Array2::zeros((1, sides[1])) }
        };
        Self { layers: widths.windows(2).map(layer).collect() }.tuned(examples, params, progress)
    }

    /// Goes on training from the present weights. `params.hidden` is not used.
    pub fn tuned(
        mut self,
        examples: &[Example],
        params: &PerceptronParams,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let (inputs, _) = dimensions(examples)?;
        if self.layers.first().is_none_or(|first| first.weights.nrows() != inputs) {
            return Err(Error::Ragged);
        }
        let mut random = Pcg64Mcg::seed_from_u64(params.seed);
        let mut order: Vec<&Example> = examples.iter().collect();
        let mut momenta: Vec<_> = (self.layers.iter())
            .map(|layer| [&layer.weights, &layer.bias].map(Momentum::for_values))
            .collect();
        let batch = params.batch.max(1);
        let (steps, mut step) = (params.epochs * examples.len().div_ceil(batch), 0);
        for _ in 0..params.epochs {
            order.shuffle(&mut random);
            for batch in order.chunks(batch) {
                progress.check()?;
                let rate = params.rate * (1.0 - step as f32 / steps as f32);
                step += 1;
                let slopes = self.slopes(batch, inputs);
                for ((layer, slope), [weights, bias]) in
                    self.layers.iter_mut().zip(slopes).zip(&mut momenta)
                {
                    layer.weights *= 1.0 - rate * params.decay;
                    weights.descend(&mut layer.weights, &slope.weights, rate, step);
                    bias.descend(&mut layer.bias, &slope.bias, rate, step);
                }
            }
        }
        Ok(self)
    }

    /// The slope of the batch's cross-entropy along every weight, by backpropagation.
    fn slopes(&self, batch: &[&Example], inputs: usize) -> Vec<Layer> {
        let rows = batch.iter().map(|example| example.features.as_slice()).collect::<Vec<_>>();
        let mut signal =
            Array2::from_shape_vec((batch.len(), inputs), rows.concat()).unwrap_or_default();
        let mut signals = Vec::new();
        for (depth, layer) in self.layers.iter().enumerate() {
            if depth > 0 {
                signal.mapv_inplace(|value| value.max(0.0));
            }
            let output = signal.dot(&layer.weights) + &layer.bias;
            signals.push(std::mem::replace(&mut signal, output));
        }
        let mut error = signal;
        for (mut row, example) in error.rows_mut().into_iter().zip(batch) {
            for (class, share) in softmax(&row.to_vec()).into_iter().enumerate() {
                row[class] = (share - f32::from(class == example.label)) / batch.len() as f32;
            }
        }
        let mut slopes = Vec::new();
        for (depth, (layer, input)) in self.layers.iter().zip(&signals).enumerate().rev() {
            let bias = error.sum_axis(Axis(0)).insert_axis(Axis(0));
            slopes.insert(0, Layer { weights: input.t().dot(&error), bias });
            if depth > 0 {
                error = error.dot(&layer.weights.t());
                error.zip_mut_with(input, |error, &input| *error *= f32::from(input > 0.0));
            }
        }
        slopes
    }
}

impl Classifier for Perceptron {
    /// Sums in a fixed order, so that every processor gives the same scores.
    fn scores(&self, features: &[f32]) -> Vec<f32> {
        let mut signal = features.to_vec();
        for (depth, layer) in self.layers.iter().enumerate() {
            if depth > 0 {
                signal.iter_mut().for_each(|value| *value = value.max(0.0));
            }
            let mut output = layer.bias.as_slice().unwrap_or_default().to_vec();
            let weights = layer.weights.as_slice().unwrap_or_default();
            vectorised!(accumulate(&mut output, &signal, weights));
            signal = output;
        }
        softmax(&signal)
    }
}

/// Adds the rows of `weights`, each times its input. Whole vectors of sums stay in registers.
#[inline(always)]
fn accumulate(output: &mut [f32], inputs: &[f32], weights: &[f32]) {
    let (width, mut first) = (output.len().max(1), 0);
    let (runs, rest) = output.as_chunks_mut::<LANES>();
    for run in runs {
        let mut sums = *run;
        for (&input, row) in inputs.iter().zip(weights.chunks_exact(width)) {
            add_scaled(&mut sums, input, &row[first..][..LANES]);
        }
        (*run, first) = (sums, first + LANES);
    }
    for (column, sum) in (first..).zip(rest) {
        let rows = inputs.iter().zip(weights.chunks_exact(width));
        *sum = rows.fold(*sum, |sum, (input, row)| sum + input * row[column]);
    }
}

fn softmax(values: &[f32]) -> Vec<f32> {
    let highest = values.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    // The floor keeps denormal numbers, which are slow, out of training.
    shares(values.iter().map(|value| (value - highest).max(-25.0).exp()).collect())
}

/// The running mean and mean square of each value's slope.
struct Momentum([Array2<f32>; 2]);

impl Momentum {
    const KEEP: [f32; 2] = [0.9, 0.99];

    fn for_values(values: &Array2<f32>) -> Self {
        Self([0; 2].map(|_| Array2::zeros(values.dim())))
    }

    fn descend(&mut self, values: &mut Array2<f32>, slopes: &Array2<f32>, rate: f32, step: usize) {
        let warmed = Self::KEEP.map(|keep| 1.0 - keep.powf(step as f32));
        let rate = rate * warmed[1].sqrt() / warmed[0];
        let [means, squares] = &mut self.0;
        Zip::from(values).and(slopes).and(means).and(squares).for_each(
            |value, &slope, mean, square| {
                // The offsets keep the moments of idle units from decaying into denormals.
                *mean += (1.0 - Self::KEEP[0]) * (slope + 1e-20 - *mean);
                *square += (1.0 - Self::KEEP[1]) * (slope * slope + 1e-16 - *square);
                *value -= rate * *mean / square.sqrt();
            },
        );
    }
}
