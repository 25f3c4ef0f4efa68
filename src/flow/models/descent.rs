//! The solvers that the models share: linear least squares, and descent on the angles.

use nalgebra::{DMatrix, DVector};

use super::Complex;
use super::observed::Sample;
use crate::signal::simd::vectorised;

/// The normal equations of a least-squares problem with `N` right-hand sides.
#[derive(Debug, Clone)]
pub(super) struct Normal<const N: usize> {
    /// Only the lower triangle is kept.
    pub gram: DMatrix<f64>,
    pub moments: [DVector<f64>; N],
}

impl<const N: usize> Normal<N> {
    pub fn new(unknowns: usize) -> Self {
        let moments = std::array::from_fn(|_| DVector::zeros(unknowns));
        Self { gram: DMatrix::zeros(unknowns, unknowns), moments }
    }

    /// Asks that `terms · unknowns` equal each of `targets`.
    pub fn add(&mut self, terms: &[f64], targets: [f64; N], weight: f64) {
        vectorised!(add_outer(self.gram.as_mut_slice(), terms, weight));
        for (moments, target) in self.moments.iter_mut().zip(targets) {
            add_scaled(moments.as_mut_slice(), weight * target, terms);
        }
    }

    /// The unknowns, with `extra(index, diagonal entry)` added along the diagonal.
    pub fn solve(&self, extra: impl Fn(usize, f64) -> f64) -> [Vec<f64>; N] {
        let mut gram = self.gram.clone();
        for index in 0..gram.nrows() {
            gram[(index, index)] += extra(index, gram[(index, index)]) + 1e-12;
        }
        let factor = gram.cholesky();
        self.moments.each_ref().map(|moments| match &factor {
            Some(factor) => factor.solve(moments).data.into(),
            None => vec![0.0; moments.len()],
        })
    }
}

#[inline(always)]
fn add_outer(gram: &mut [f64], terms: &[f64], weight: f64) {
    for (index, column) in gram.chunks_exact_mut(terms.len().max(1)).enumerate() {
        // Starting on a multiple of eight wastes a little and keeps whole vectors.
        let start = index & !7;
        add_scaled(&mut column[start..], weight * terms[index], &terms[start..]);
    }
}

#[inline(always)]
fn add_scaled(sum: &mut [f64], weight: f64, values: &[f64]) {
    for (sum, value) in sum.iter_mut().zip(values) {
        *sum += weight * value;
    }
}

/// A family of fields, as [`descend`] needs it.
pub(super) trait Family {
    /// The doubled orientation at sample `index`, of any length.
    fn value(&self, unknowns: &[f64], index: usize) -> Complex;

    /// Sets `slopes` to the derivative of the argument of `value` along each unknown.
    fn slopes(&self, unknowns: &[f64], index: usize, value: Complex, slopes: &mut [f64]);
}

/// Yoon's objective: the weighted mean of the squared sine of the angle to each sample.
pub(super) fn misfit(family: &impl Family, samples: &[Sample], unknowns: &[f64]) -> f64 {
    let (mut sum, mut total) = (0.0, f64::MIN_POSITIVE);
    for (index, sample) in samples.iter().enumerate() {
        sum += sample.weight * 0.5 * (1.0 - turn(sample, family.value(unknowns, index)).re);
        total += sample.weight;
    }
    sum / total
}

/// The unit turn from `value` to the sample.
fn turn(sample: &Sample, value: Complex) -> Complex {
    sample.doubled * value.conj() / value.norm_sqr().sqrt().max(1e-30)
}

/// Lowers [`misfit`] by Levenberg-Marquardt steps, through `allowed` values alone.
pub(super) fn descend(
    family: &impl Family,
    samples: &[Sample],
    mut unknowns: Vec<f64>,
    steps: usize,
    allowed: impl Fn(&[f64]) -> bool,
) -> (Vec<f64>, f64) {
    let mut lowest = misfit(family, samples, &unknowns);
    let (mut damping, mut slopes) = (1e-3, vec![0.0; unknowns.len()]);
    for _ in 0..steps {
        let mut normal = Normal::new(unknowns.len());
        for (index, sample) in samples.iter().enumerate() {
            let value = family.value(&unknowns, index);
            family.slopes(&unknowns, index, value, &mut slopes);
            let turn = turn(sample, value);
            // Samples that are far off pull less, as the objective is flat there.
            let trust = 0.55 + 0.45 * turn.re;
            normal.add(&slopes, [turn.im / trust], sample.weight * trust);
        }
        let typical = normal.gram.trace() / unknowns.len() as f64;
        let better = (0..8).find_map(|_| {
            let [mut tried] = normal.solve(|_, own| damping * (own + 0.01 * typical));
            add_scaled(&mut tried, 1.0, &unknowns);
            let cost = misfit(family, samples, &tried);
            let accepted = cost < lowest && allowed(&tried);
            damping *= if accepted { 0.2 } else { 6.0 };
            accepted.then_some((tried, cost))
        });
        let Some((tried, cost)) = better else { break };
        let settled = cost > 0.998 * lowest;
        (unknowns, lowest) = (tried, cost);
        if settled {
            break;
        }
    }
    (unknowns, lowest)
}
