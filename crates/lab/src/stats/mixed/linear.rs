//! The linear two-level model.
//!
//! As in Bates et al. (2015), the search runs over the Cholesky factor of the random effects'
//! covariance relative to the residual's; the coefficients and the residual variance follow from
//! it. Each subject is reduced once to its cross-products, so a step costs the same however many
//! observations there are.

use std::f64::consts::TAU;

use engine::progress::Progress;
use nalgebra::{DMatrix, DVector, SMatrix, SVector};

use super::minimise::{Position, Slope};
use super::{Error, Fit, Model, Panel, SINGULAR, lower_triangle};

/// Below this share of the scores' variance, the residual variance counts as none.
const EXACT_FIT: f64 = 1e-9;

pub struct Linear {
    panel: Panel,
    /// Taken off the response, to keep digits in the cross-products.
    mean: f64,
    variance: f64,
    products: Box<dyn Profile>,
}

impl Linear {
    pub fn new(panel: Panel) -> Result<Self, Error> {
        let responses = || panel.subjects.iter().flatten().map(|row| row.y);
        let count = responses().count() as f64;
        let mean = responses().sum::<f64>() / count;
        let variance = responses().map(|y| (y - mean).powi(2)).sum::<f64>() / count;
        if variance.sqrt() <= 1e-12 * mean.abs() {
            return Err(Error::NotConverged("every score is the same"));
        }
        let products: Box<dyn Profile> = match (panel.width(), panel.random) {
            (1, 1) => Box::new(Products::<2, 1>::new(&panel, mean)),
            (2, 2) => Box::new(Products::<3, 2>::new(&panel, mean)),
            (4, 2) => Box::new(Products::<5, 2>::new(&panel, mean)),
            (4, 4) => Box::new(Products::<5, 4>::new(&panel, mean)),
            _ => return Err(Error::Shape),
        };
        Ok(Self { panel, mean, variance, products })
    }

    /// Each subject's own coefficients: the population's, plus its best linear unbiased departure.
    pub fn subject_coefficients(&self, fit: &Fit) -> Vec<DVector<f64>> {
        let departures = self.products.departures(&fit.position.at).unwrap_or_default();
        departures
            .into_iter()
            .map(|d| {
                &fit.fixed + &self.panel.to_own_units * d.resize_vertically(self.panel.width(), 0.0)
            })
            .collect()
    }
}

impl Model for Linear {
    fn subjects(&self) -> usize {
        self.panel.subjects.len()
    }

    fn fit_weighted(
        &self,
        weights: &[f64],
        near: Option<&Position>,
        progress: &Progress,
    ) -> Result<Fit, Error> {
        let entries = || lower_triangle(self.panel.random).map(|(row, column)| row == column);
        let diagonal = || entries().enumerate().filter(|entry| entry.1).map(|entry| entry.0);
        let fresh = || {
            Position::new(entries().map(|on| if on { 0.5 } else { 0.0 }).collect(), self.subjects())
        };
        let mut position = near.map_or_else(fresh, |near| near.resumed(diagonal()));

        let search = position.descend(|at| self.products.slope(at, weights), progress);
        let solved = self.products.solve(&position.at, weights);
        // Scores without noise send the factor off to infinity.
        let exact = solved.as_ref().is_none_or(|s| {
            s.residual < self.variance * if search.is_ok() { EXACT_FIT } else { 1e-3 }
        });
        progress.check()?;
        let mut solved = solved
            .filter(|_| !exact)
            .ok_or(Error::NotConverged("the scores lie on the subjects' trends with no noise"))?;
        search?;

        solved.fixed[0] += self.mean;
        let factor = DMatrix::from_fn(self.panel.random, self.panel.random, |row, column| {
            entry(&position.at, row, column)
        });
        Ok(self.panel.restore(Fit {
            fixed: solved.fixed,
            fixed_covariance: solved.unscaled_covariance * solved.residual,
            random: &factor * factor.transpose() * solved.residual,
            residual: Some(solved.residual),
            deviance: solved.deviance,
            observations: self.panel.observations(weights) as usize,
            singular: diagonal().any(|i| position.at[i].abs() < SINGULAR),
            position,
        }))
    }
}

/// An entry of the lower-triangular factor that is packed by rows.
fn entry(packed: &DVector<f64>, row: usize, column: usize) -> f64 {
    if column <= row { packed[row * (row + 1) / 2 + column] } else { 0.0 }
}

/// The best coefficients and residual variance for one factor.
struct Solved {
    fixed: DVector<f64>,
    unscaled_covariance: DMatrix<f64>,
    residual: f64,
    deviance: f64,
}

/// The profiled likelihood, whatever the size of its matrices.
trait Profile: Send + Sync {
    fn solve(&self, factor: &DVector<f64>, weights: &[f64]) -> Option<Solved>;
    fn slope(&self, factor: &DVector<f64>, weights: &[f64]) -> Option<Slope>;
    fn departures(&self, factor: &DVector<f64>) -> Option<Vec<DVector<f64>>>;
}

/// `[X y]ᵀ[X y]` for each subject, `W` columns wide. `Z` is the first `Q` of those columns.
struct Products<const W: usize, const Q: usize>(Vec<SMatrix<f64, W, W>>);

impl<const W: usize, const Q: usize> Products<W, Q> {
    fn new(panel: &Panel, mean: f64) -> Self {
        let products = panel.subjects.iter().map(|rows| {
            let columns = rows.iter().map(|row| {
                SVector::<f64, W>::from_fn(|i, _| if i == W - 1 { row.y - mean } else { row.x[i] })
            });
            columns.fold(SMatrix::zeros(), |sum, column| sum + column * column.transpose())
        });
        Self(products.collect())
    }

    /// For each counted subject, `K = L (I + Lᵀ ZᵀZ L)⁻¹ Lᵀ`. By Woodbury's identity, `I - Z K Zᵀ`
    /// inverts the subject's relative covariance. Returns them with the profile that they give.
    fn shrink(
        &self,
        factor: &DVector<f64>,
        weights: &[f64],
    ) -> Option<(Vec<SMatrix<f64, Q, Q>>, Solved)> {
        let factor = SMatrix::<f64, Q, Q>::from_fn(|row, column| entry(factor, row, column));
        let mut shrinkers = Vec::with_capacity(self.0.len());
        let (mut total, mut ln_determinant, mut count) = (SMatrix::<f64, W, W>::zeros(), 0.0, 0.0);
        for (products, weight) in self.counted(weights) {
            let (zz, z_all) = Self::random_rows(products);
            let (inverse, determinant) =
                invert(SMatrix::identity() + factor.transpose() * zz * factor);
            let shrinker = factor * inverse * factor.transpose();
            total += (products - z_all.transpose() * (shrinker * z_all)) * weight;
            ln_determinant += weight * determinant.ln();
            count += weight * products[(0, 0)];
            shrinkers.push(shrinker);
        }
        let unscaled_covariance =
            DMatrix::from_fn(W - 1, W - 1, |i, j| total[(i, j)]).cholesky()?.inverse();
        let with_response = DVector::from_fn(W - 1, |i, _| total[(i, W - 1)]);
        let fixed = &unscaled_covariance * &with_response;
        let residual = (total[(W - 1, W - 1)] - fixed.dot(&with_response)) / count;
        let deviance = ln_determinant + count * (1.0 + (TAU * residual).ln());
        deviance
            .is_finite()
            .then_some((shrinkers, Solved { fixed, unscaled_covariance, residual, deviance }))
    }

    fn counted<'a>(
        &'a self,
        weights: &'a [f64],
    ) -> impl Iterator<Item = (&'a SMatrix<f64, W, W>, f64)> {
        self.0.iter().zip(weights.iter().copied()).filter(|&(_, weight)| weight > 0.0)
    }

    /// `ZᵀZ` and `Zᵀ[X y]`.
    fn random_rows(products: &SMatrix<f64, W, W>) -> (SMatrix<f64, Q, Q>, SMatrix<f64, Q, W>) {
        (SMatrix::from_fn(|i, j| products[(i, j)]), SMatrix::from_fn(|i, j| products[(i, j)]))
    }

    /// The vector that turns `[X y]` into residuals.
    fn to_residuals(solved: &Solved) -> SVector<f64, W> {
        SVector::from_fn(|i, _| if i == W - 1 { 1.0 } else { -solved.fixed[i] })
    }
}

impl<const W: usize, const Q: usize> Profile for Products<W, Q> {
    fn solve(&self, factor: &DVector<f64>, weights: &[f64]) -> Option<Solved> {
        Some(self.shrink(factor, weights)?.1)
    }

    fn slope(&self, factor: &DVector<f64>, weights: &[f64]) -> Option<Slope> {
        let (shrinkers, solved) = self.shrink(factor, weights)?;
        let to_residuals = Self::to_residuals(&solved);
        let mut by_covariance = SMatrix::<f64, Q, Q>::zeros();
        for ((products, weight), shrinker) in self.counted(weights).zip(shrinkers) {
            let (zz, z_all) = Self::random_rows(products);
            let kept = SMatrix::<f64, Q, Q>::identity() - zz * shrinker;
            let pull = kept * (z_all * to_residuals);
            by_covariance += (kept * zz - pull * pull.transpose() / solved.residual) * weight;
        }
        let by_factor = by_covariance
            * SMatrix::<f64, Q, Q>::from_fn(|row, column| 2.0 * entry(factor, row, column));
        Some((
            solved.deviance,
            lower_triangle(Q).map(|at| by_factor[at]).collect::<Vec<_>>().into(),
        ))
    }

    fn departures(&self, factor: &DVector<f64>) -> Option<Vec<DVector<f64>>> {
        let (shrinkers, solved) = self.shrink(factor, &vec![1.0; self.0.len()])?;
        let to_residuals = Self::to_residuals(&solved);
        let departures = self
            .0
            .iter()
            .zip(shrinkers)
            .map(|(products, k)| k * (Self::random_rows(products).1 * to_residuals));
        Some(departures.map(|departure| DVector::from_column_slice(departure.as_slice())).collect())
    }
}

/// The inverse and determinant of a small positive-definite matrix, by sweeping. It needs no
/// pivoting or square roots, and unrolls for a fixed size.
fn invert<const Q: usize>(matrix: SMatrix<f64, Q, Q>) -> (SMatrix<f64, Q, Q>, f64) {
    let (mut m, mut determinant) = (matrix.data.0, 1.0);
    for k in 0..Q {
        let pivot = std::mem::replace(&mut m[k][k], 1.0);
        determinant *= pivot;
        let line = m[k].map(|v| v / pivot);
        for other in &mut m {
            let share = std::mem::replace(&mut other[k], 0.0);
            other.iter_mut().zip(line).for_each(|(v, along)| *v -= share * along);
        }
        m[k] = line;
    }
    (SMatrix::from(m), determinant)
}
