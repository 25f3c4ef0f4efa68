//! Polynomials for the cosine and the sine, by linear least squares (Gu, Zhou and Zhang, 2004).

use super::series::{Factors, up_to_degree};
use super::{Basis, ModelParams, Observed, Series};

pub(super) struct Monomials {
    order: usize,
}

impl Basis for Monomials {
    fn along(&self, position: f64) -> Factors {
        let (mut powers, mut next) = (Factors::default(), 1.0);
        for power in &mut powers[..=self.order] {
            (*power, next) = (next, next * position);
        }
        powers
    }

    fn terms(&self) -> Vec<(usize, usize)> {
        up_to_degree(self.order)
    }
}

pub(super) fn fit(observed: &Observed, params: &ModelParams) -> Series<Monomials> {
    let basis = Monomials { order: params.polynomial_order.min(12) };
    Series::new(basis, observed.frame(1.0)).fitted(observed).refined(observed, params.refinements)
}
