//! Legendre polynomials: a linear fit, then descent on the angles (Ram, Bischof and Birchbauer, 2010).

use super::series::{Factors, up_to_degree};
use super::{Basis, ModelParams, Observed, Series};

pub(super) struct Legendre {
    order: usize,
}

impl Basis for Legendre {
    fn along(&self, position: f64) -> Factors {
        let mut values = Factors::default();
        (values[0], values[1]) = (1.0, position);
        for degree in 1..self.order {
            let n = degree as f64;
            values[degree + 1] =
                ((2.0 * n + 1.0) * position * values[degree] - n * values[degree - 1]) / (n + 1.0);
        }
        values
    }

    fn terms(&self) -> Vec<(usize, usize)> {
        up_to_degree(self.order)
    }

    fn roughness(&self, (x, y): (usize, usize)) -> f64 {
        (1 + x * x + y * y) as f64
    }
}

pub(super) fn fit(observed: &Observed, params: &ModelParams) -> Series<Legendre> {
    let basis = Legendre { order: params.legendre_order.min(12) };
    let linear = Series::new(basis, observed.frame(1.0)).fitted(observed);
    linear.refined(observed, params.refinements)
}
