//! Compressed-sensing FOMFE: sparse FOMFE recovered from a few random mixtures of the samples.

use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_pcg::Pcg64Mcg;

use super::normal::Normal;
use super::observed::Sample;
use super::{Complex, Fourier, ModelParams, Observed, Series, fomfe, sparse};
use crate::signal::simd::{add_scaled, vectorised};

/// A flow as random Gaussian mixtures of its samples. It keeps where they lay and how sure they
/// were, but none of their orientations.
#[derive(Debug, Clone)]
pub struct Compressed {
    /// Every orientation in it is erased.
    places: Observed,
    /// For each measurement, its share of every sample.
    mixtures: Vec<Vec<f32>>,
    measurements: Vec<Complex>,
}

impl Compressed {
    pub fn measure(observed: &Observed, params: &ModelParams) -> Self {
        let mut random = Pcg64Mcg::seed_from_u64(params.seed);
        let mut share =
            |sample: &Sample| random.sample::<f32, _>(StandardNormal) * sample.weight.sqrt() as f32;
        let mixtures: Vec<Vec<f32>> = (0..count(observed.samples.len(), params))
            .map(|_| observed.samples.iter().map(&mut share).collect())
            .collect();
        let measurements = mixtures.iter().map(|mixture| mixed(mixture, observed)).collect();
        let mut places = observed.clone();
        for sample in &mut places.samples {
            (sample.doubled, sample.bend) = Default::default();
        }
        Self { places, mixtures, measurements }
    }

    /// How many measurements there are, and how many samples they stand for.
    pub fn sizes(&self) -> (usize, usize) {
        (self.measurements.len(), self.places.samples.len())
    }

    pub fn recover(&self, params: &ModelParams) -> Series<Fourier> {
        let mut series = fomfe::blank(&self.places, params);
        let mut normal = self.normal(&series);
        series.shrink(&mut normal, &self.places);
        series.coefficients = sparse::pursue(&normal, params.sparsity);
        (0..params.refinements).fold(series, |series, _| {
            let implied = self.implied(&series);
            sparse::chosen_again(series, &implied, params.sparsity, 1)
        })
    }

    /// The least-squares problem of the measurements against the same mixtures of each term.
    fn normal(&self, series: &Series<Fourier>) -> Normal<2> {
        let terms = series.coefficients[0].len();
        // A row of terms for each sample, padded to whole vectors.
        let (width, mut rows) = (terms.next_multiple_of(64), Vec::new());
        for sample in &self.places.samples {
            rows.extend(series.terms_at(sample.at).into_iter().map(|value| value as f32));
            rows.resize(rows.len().next_multiple_of(width), 0.0);
        }
        let mut columns = vec![Vec::new(); terms];
        for mixture in &self.mixtures {
            let mut sums = vec![0.0; width];
            vectorised!(mix(&mut sums, mixture, &rows));
            columns.iter_mut().zip(sums).for_each(|(column, sum)| column.push(f64::from(sum)));
        }
        let (cos, sin): (Vec<f64>, Vec<f64>) =
            self.measurements.iter().map(|m| (m.re, m.im)).unzip();
        Normal::new(&columns, [&cos, &sin], &vec![1.0 / cos.len() as f64; cos.len()])
    }

    /// The series' own orientations, moved towards those that would give the measurements.
    fn implied(&self, series: &Series<Fourier>) -> Observed {
        let mut implied = self.places.clone();
        for sample in &mut implied.samples {
            sample.doubled = Complex::cis(series.value(sample.at).arg());
        }
        let (count, samples) = self.sizes();
        let mut pulls = vec![Complex::default(); samples];
        for (mixture, measured) in self.mixtures.iter().zip(&self.measurements) {
            let missed = (measured - mixed(mixture, &implied)) * (STEP / count as f64);
            pulls.iter_mut().zip(mixture).for_each(|(pull, &own)| *pull += missed * f64::from(own));
        }
        for (sample, pull) in implied.samples.iter_mut().zip(pulls) {
            sample.doubled = Complex::cis((sample.doubled + pull / sample.weight).arg());
        }
        implied
    }
}

/// The share of a correction that is taken. A whole one overshoots where measurements are few.
const STEP: f64 = 0.5;

/// The paper's `C · S · log(n / S)`, and at most half of the samples.
fn count(samples: usize, params: &ModelParams) -> usize {
    let kept = params.sparsity.max(1) as f32;
    let bound = params.oversampling * kept * (samples as f32 / kept).log10().max(1.0);
    (bound as usize).min(samples / 2).max(1)
}

fn mixed(mixture: &[f32], observed: &Observed) -> Complex {
    mixture.iter().zip(&observed.samples).map(|(&share, s)| s.doubled * f64::from(share)).sum()
}

#[inline(always)]
fn mix(sums: &mut [f32], mixture: &[f32], rows: &[f32]) {
    for (&share, row) in mixture.iter().zip(rows.chunks_exact(sums.len())) {
        add_scaled(sums, share, row);
    }
}
