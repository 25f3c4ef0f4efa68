//! Descent on the angles between a model and its samples, which most models share.

use super::Complex;
use super::normal::Normal;
use super::observed::Sample;
use crate::signal::simd::{add_scaled, vectorised};

/// A complex number for each sample, part by part so that loops over them vectorise.
#[derive(Debug, Clone, Default)]
pub(super) struct Values {
    pub re: Vec<f64>,
    pub im: Vec<f64>,
}

impl FromIterator<Complex> for Values {
    fn from_iter<I: IntoIterator<Item = Complex>>(values: I) -> Self {
        let (re, im) = values.into_iter().map(|value| (value.re, value.im)).unzip();
        Self { re, im }
    }
}

impl Values {
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = Complex> {
        self.re.iter().zip(&self.im).map(|(&re, &im)| Complex::new(re, im))
    }

    /// `function` of each value and its counterpart in `other`.
    pub fn with(&self, other: &Self, function: impl Fn(Complex, Complex) -> f64) -> Vec<f64> {
        let mut results = vec![0.0; self.re.len()];
        vectorised!(combine(&mut results, self, other, &function));
        results
    }
}

#[inline(always)]
fn combine(
    results: &mut [f64],
    a: &Values,
    b: &Values,
    function: &impl Fn(Complex, Complex) -> f64,
) {
    for ((result, a), b) in results.iter_mut().zip(a.iter()).zip(b.iter()) {
        *result = function(a, b);
    }
}

/// A family of fields, as [`Targets::descend`] needs it.
pub(super) trait Family {
    /// The doubled orientation at each sample, of any length.
    fn values(&self, unknowns: &[f64]) -> Values;

    /// For each unknown, the derivative of the argument of each of `values`.
    fn slopes(&self, unknowns: &[f64], values: &Values) -> Vec<Vec<f64>>;
}

/// Fields that are sums of fixed terms, each times one unknown.
pub(super) struct Sums {
    pub terms: Vec<Values>,
    /// Added to a value's squared length, so that slopes stay finite at a singular point.
    pub softening: f64,
}

impl Sums {
    /// For each term, the imaginary part of its product with `factors`.
    pub fn imaginary_forms(&self, factors: &Values) -> Vec<Vec<f64>> {
        self.terms.iter().map(|term| term.with(factors, |term, by| (term * by).im)).collect()
    }
}

impl Family for Sums {
    fn values(&self, unknowns: &[f64]) -> Values {
        let count = self.terms.first().map_or(0, |term| term.re.len());
        let (mut re, mut im) = (vec![0.0; count], vec![0.0; count]);
        for (term, &unknown) in self.terms.iter().zip(unknowns) {
            vectorised!(add_scaled(&mut re, unknown, &term.re));
            vectorised!(add_scaled(&mut im, unknown, &term.im));
        }
        Values { re, im }
    }

    fn slopes(&self, _: &[f64], values: &Values) -> Vec<Vec<f64>> {
        let softening = self.softening;
        self.imaginary_forms(&Values {
            re: values.with(values, move |value, _| value.re / (value.norm_sqr() + softening)),
            im: values.with(values, move |value, _| -value.im / (value.norm_sqr() + softening)),
        })
    }
}

/// The samples, as a descent reads them.
pub(super) struct Targets {
    pub doubled: Values,
    pub weights: Vec<f64>,
}

impl Targets {
    pub fn new(samples: &[Sample]) -> Self {
        Self {
            doubled: samples.iter().map(|sample| sample.doubled).collect(),
            weights: samples.iter().map(|sample| sample.weight).collect(),
        }
    }

    /// Yoon's objective: the weighted mean of the squared sine of the angle to each sample.
    pub fn misfit(&self, values: &Values) -> f64 {
        0.5 * (1.0 - self.mean(&self.turns(values, |turn| turn.re)))
    }

    /// The weighted mean of the unit turns from `values` to the samples.
    pub fn mean_turn(&self, values: &Values) -> Complex {
        let (re, im) = (self.turns(values, |turn| turn.re), self.turns(values, |turn| turn.im));
        Complex::new(self.mean(&re), self.mean(&im))
    }

    /// One part of the unit turn from each value to its sample.
    fn turns(&self, values: &Values, part: impl Fn(Complex) -> f64) -> Vec<f64> {
        self.doubled.with(values, |sample, value| {
            part(sample * value.conj()) / (value.norm_sqr().sqrt() + 1e-30)
        })
    }

    fn mean(&self, values: &[f64]) -> f64 {
        let weights = ndarray::aview1(&self.weights);
        weights.dot(&ndarray::aview1(values)) / (weights.sum() + f64::MIN_POSITIVE)
    }

    /// Lowers [`Self::misfit`] by Levenberg-Marquardt steps, through `allowed` values alone.
    pub fn descend(
        &self,
        family: &impl Family,
        mut unknowns: Vec<f64>,
        steps: usize,
        allowed: impl Fn(&[f64]) -> bool,
    ) -> (Vec<f64>, f64) {
        let mut values = family.values(&unknowns);
        let (mut lowest, mut damping) = (self.misfit(&values), 1e-3);
        for _ in 0..steps {
            let (mut pulls, mut weights) =
                (self.turns(&values, |turn| turn.im), self.turns(&values, |turn| turn.re));
            for ((pull, weight), own) in pulls.iter_mut().zip(&mut weights).zip(&self.weights) {
                // Samples that are far off pull less, as the objective is flat there.
                let trust = 0.55 + 0.45 * *weight;
                (*pull, *weight) = (*pull / trust, own * trust);
            }
            let normal = Normal::new(&family.slopes(&unknowns, &values), [&pulls], &weights);
            let typical = normal.gram.trace() / unknowns.len() as f64;
            let better = (0..8).find_map(|_| {
                let [mut tried] = normal.solve(|own| damping * (own + 0.01 * typical));
                add_scaled(&mut tried, 1.0, &unknowns);
                let values = family.values(&tried);
                let cost = self.misfit(&values);
                let accepted = cost < lowest && allowed(&tried);
                damping *= if accepted { 0.2 } else { 6.0 };
                accepted.then_some((tried, values, cost))
            });
            let Some(better) = better else { break };
            let settled = better.2 > 0.998 * lowest;
            (unknowns, values, lowest) = better;
            if settled {
                break;
            }
        }
        (unknowns, lowest)
    }
}
