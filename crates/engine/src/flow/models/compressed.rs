//! Compressed-sensing FOMFE: sparse FOMFE fitted to random Gaussian mixtures of the samples.

use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_pcg::Pcg64Mcg;

use super::normal::Normal;
use super::{Fourier, ModelParams, Observed, Series, fomfe, sparse};
use crate::signal::simd::{add_scaled, vectorised};

pub(super) fn fit(observed: &Observed, params: &ModelParams) -> Series<Fourier> {
    let mut series = fomfe::blank(observed, params);
    let terms = series.coefficients[0].len();
    // A row for each sample: its terms, then its cosine and sine, padded to whole vectors.
    let width = (terms + 2).next_multiple_of(64);
    let mut rows = Vec::new();
    for sample in &observed.samples {
        let values = series.terms_at(sample.at).into_iter();
        let values = values.chain([sample.doubled.re, sample.doubled.im]);
        rows.extend(values.map(|value| (value * sample.weight.sqrt()) as f32));
        rows.resize(rows.len().next_multiple_of(width), 0.0);
    }
    let count = measurements(observed.samples.len(), params);
    let mut random = Pcg64Mcg::seed_from_u64(params.seed);
    let mut columns = vec![Vec::new(); terms + 2];
    for _ in 0..count {
        let mixture: Vec<f32> =
            observed.samples.iter().map(|_| random.sample(StandardNormal)).collect();
        let mut sums = vec![0.0; width];
        vectorised!(mix(&mut sums, &mixture, &rows));
        columns.iter_mut().zip(sums).for_each(|(column, sum)| column.push(f64::from(sum)));
    }
    let (targets, weights) =
        ([&columns[terms][..], &columns[terms + 1]], vec![1.0 / count as f64; count]);
    let mut normal = Normal::new(&columns[..terms], targets, &weights);
    series.shrink(&mut normal, observed);
    series.coefficients = sparse::pursue(&normal, params.sparsity);
    sparse::settled(series, observed, params)
}

/// The paper's bound, and never more than there are samples.
fn measurements(samples: usize, params: &ModelParams) -> usize {
    let kept = params.sparsity.max(1) as f32;
    let bound = params.oversampling * kept * (samples as f32 / kept).ln().max(1.0);
    (bound as usize).clamp(1, samples.max(1))
}

#[inline(always)]
fn mix(sums: &mut [f32], mixture: &[f32], rows: &[f32]) {
    for (&share, row) in mixture.iter().zip(rows.chunks_exact(sums.len())) {
        add_scaled(sums, share, row);
    }
}
