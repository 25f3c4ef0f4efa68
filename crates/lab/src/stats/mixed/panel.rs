//! Observations grouped by subject, with covariates in standard units.

use nalgebra::{DMatrix, DVector};

use super::{Error, Fit};

/// The most coefficients in a model, with the intercept.
const WIDTH: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Observation {
    /// A one, then the covariates, then zeros.
    pub x: [f64; WIDTH],
    pub y: f64,
}

/// Fitting in standard units keeps the search well conditioned; [`Self::restore`] undoes them.
pub struct Panel {
    pub(super) subjects: Vec<Vec<Observation>>,
    /// How many of the first coefficients vary between subjects.
    pub(super) random: usize,
    /// Carries coefficients from standard units to the covariates' own.
    pub(super) to_own_units: DMatrix<f64>,
}

impl Panel {
    /// `covariates` names the entries of `x` after the first. No subject may be empty.
    pub fn new(
        mut subjects: Vec<Vec<Observation>>,
        covariates: &[&'static str],
        random: usize,
    ) -> Result<Self, Error> {
        let width = covariates.len() + 1;
        if width > WIDTH || !(1..=width).contains(&random) || subjects.iter().any(Vec::is_empty) {
            return Err(Error::Shape);
        }
        if subjects.len() < random + 2 {
            return Err(Error::TooFewSubjects(random + 2));
        }
        // With no more observations than random effects, the residual variance is not identified.
        let count = subjects.iter().map(Vec::len).sum::<usize>();
        if count <= subjects.len() * random {
            return Err(Error::TooFewVisits(random + 1));
        }
        let mut to_own_units = DMatrix::identity(width, width);
        for (column, name) in (1..).zip(covariates) {
            let values = || subjects.iter().flatten().map(|row| row.x[column]);
            let mean = values().sum::<f64>() / count as f64;
            let spread = (values().map(|v| (v - mean).powi(2)).sum::<f64>() / count as f64).sqrt();
            if spread <= 1e-9 * mean.abs() {
                return Err(Error::Constant(name));
            }
            subjects
                .iter_mut()
                .flatten()
                .for_each(|row| row.x[column] = (row.x[column] - mean) / spread);
            to_own_units[(0, column)] = -mean / spread;
            to_own_units[(column, column)] = 1.0 / spread;
        }
        let product = |i: usize, j: usize| {
            subjects.iter().flatten().map(|row| row.x[i] * row.x[j]).sum::<f64>()
        };
        let correlation = DMatrix::from_fn(width, width, |i, j| product(i, j) / count as f64);
        if correlation.determinant() < 1e-9 {
            return Err(Error::Collinear);
        }
        Ok(Self { subjects, random, to_own_units })
    }

    pub(super) fn width(&self) -> usize {
        self.to_own_units.nrows()
    }

    pub(super) fn observations(&self, weights: &[f64]) -> f64 {
        self.subjects.iter().zip(weights).map(|(rows, weight)| rows.len() as f64 * weight).sum()
    }

    /// Turns a fit in standard units into one in the covariates' own.
    pub(super) fn restore(&self, fit: Fit) -> Fit {
        let all = &self.to_own_units;
        let varying = all.view((0, 0), (self.random, self.random)).into_owned();
        let fixed: DVector<f64> = all * &fit.fixed;
        let fixed_covariance = all * &fit.fixed_covariance * all.transpose();
        Fit { fixed, fixed_covariance, random: &varying * &fit.random * varying.transpose(), ..fit }
    }
}
