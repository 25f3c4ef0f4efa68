//! Sparse FOMFE: a few of the Fourier terms, chosen by orthogonal matching pursuit.

use super::normal::Normal;
use super::{Fourier, ModelParams, Observed, Series, fomfe};

impl Series<Fourier> {
    /// By orthogonal matching pursuit, with `count` terms for the cosine and as many for the sine.
    pub fn fitted_sparse(mut self, observed: &Observed, count: usize) -> Self {
        self.coefficients = pursue(&self.normal(observed), count);
        self
    }
}

pub(super) fn fit(observed: &Observed, params: &ModelParams) -> Series<Fourier> {
    let linear = fomfe::blank(observed, params).fitted_sparse(observed, params.sparsity);
    let first = linear.refined(observed, params.refinements.min(3));
    (0..params.refinements / 2)
        .fold(first, |series, _| chosen_again(series, observed, params.sparsity, 3))
}

/// Terms that were chosen to keep every vector's length at 1 are wasted, so they are chosen again for
/// the lengths that `series` has, and then refined by some `steps`.
pub(super) fn chosen_again(
    series: Series<Fourier>,
    observed: &Observed,
    count: usize,
    steps: usize,
) -> Series<Fourier> {
    let mut stretched = observed.clone();
    for sample in &mut stretched.samples {
        sample.doubled *= series.value(sample.at).norm();
    }
    series.fitted_sparse(&stretched, count).refined(observed, steps)
}

/// For each right-hand side, the least-squares solution on `count` greedily chosen terms.
///
/// Over a print's outline the terms are far from orthogonal, so each candidate is judged by what
/// it adds to those already chosen (the order-recursive form of the pursuit).
pub(super) fn pursue(normal: &Normal<2>, count: usize) -> [Vec<f64>; 2] {
    let mut gram = normal.gram.clone();
    gram.fill_upper_triangle_with_lower_triangle();
    normal.moments.each_ref().map(|moments| {
        // What is left of the terms and of the target, outside the span of the chosen terms.
        let (mut left, mut unexplained) = (gram.clone(), moments.clone());
        let mut chosen = Vec::new();
        while chosen.len() < count.max(1) {
            let gain = |term: usize| unexplained[term].powi(2) / left[(term, term)];
            let open = (0..gram.nrows()).filter(|&t| left[(t, t)] > 1e-9 * gram[(t, t)]);
            let Some(best) = open.max_by(|&a, &b| gain(a).total_cmp(&gain(b))) else { break };
            let column = left.column(best).into_owned();
            unexplained.axpy(-unexplained[best] / column[best], &column, 1.0);
            left.ger(-1.0 / column[best], &column, &column, 1.0);
            chosen.push(best);
        }
        let kept = Normal {
            gram: gram.select_rows(&chosen).select_columns(&chosen),
            moments: [moments.select_rows(&chosen)],
        };
        let [values] = kept.solve(|_| 0.0);
        let mut coefficients = vec![0.0; gram.nrows()];
        chosen.into_iter().zip(values).for_each(|(term, value)| coefficients[term] = value);
        coefficients
    })
}
