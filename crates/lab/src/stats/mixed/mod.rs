//! Two-level models by maximum likelihood: observations within subjects, whose coefficients vary.

mod bootstrap;
mod linear;
mod logistic;
mod minimise;
mod panel;

pub use bootstrap::Bootstrap;
use engine::progress::{Cancelled, Progress};
pub use linear::Linear;
pub use logistic::{Logistic, population_average};
pub use minimise::Position;
use nalgebra::{DMatrix, DVector};
pub use panel::{Observation, Panel};

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("a two-level model needs at least {0} subjects")]
    TooFewSubjects(usize),
    #[error(
        "too few visits a subject: telling a subject's own trend from noise needs subjects \
         with at least {0} scores"
    )]
    TooFewVisits(usize),
    #[error("`{0}` is the same in every row, so its effect cannot be estimated")]
    Constant(&'static str),
    #[error("the covariates are collinear: one follows from the others")]
    Collinear,
    #[error("the model's shape is not supported")]
    Shape,
    #[error("every pair is {0} at this threshold, so there is no trend to fit")]
    OneDecision(&'static str),
    #[error("the fit did not converge: {0}")]
    NotConverged(&'static str),
    #[error("the fit did not converge in {failed} of {tried} bootstrap samples")]
    UnstableBootstrap { failed: usize, tried: usize },
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// A model bound to its data.
pub trait Model: Sync {
    fn subjects(&self) -> usize;

    /// Fits with each subject counted `weights` times, starting from an earlier fit if one is given.
    fn fit_weighted(
        &self,
        weights: &[f64],
        near: Option<&Position>,
        progress: &Progress,
    ) -> Result<Fit, Error>;

    fn fit(&self, progress: &Progress) -> Result<Fit, Error> {
        self.fit_weighted(&vec![1.0; self.subjects()], None, progress)
    }
}

/// Maximum-likelihood estimates, in the covariates' own units.
#[derive(Debug, Clone, PartialEq)]
pub struct Fit {
    /// The population's coefficients, the intercept first.
    pub fixed: DVector<f64>,
    /// The sampling covariance of `fixed`. A logistic refit leaves it undefined.
    pub fixed_covariance: DMatrix<f64>,
    /// The covariance of the subjects' departures from the first coefficients.
    pub random: DMatrix<f64>,
    /// The variance about a subject's own trend. A logistic model has none.
    pub residual: Option<f64>,
    /// Minus twice the log-likelihood.
    pub deviance: f64,
    pub observations: usize,
    /// The optimum lies where `random` is singular: the data do not show that much variation.
    pub singular: bool,
    pub position: Position,
}

impl Fit {
    /// Every parameter: the coefficients, any residual variance, then `random`'s lower triangle by rows.
    pub fn parameters(&self) -> Vec<f64> {
        let random = lower_triangle(self.random.nrows()).map(|at| self.random[at]);
        self.fixed.iter().copied().chain(self.residual).chain(random).collect()
    }

    pub fn aic(&self) -> f64 {
        self.deviance + 2.0 * self.parameters().len() as f64
    }

    pub fn bic(&self) -> f64 {
        self.deviance + self.parameters().len() as f64 * (self.observations as f64).ln()
    }

    /// The sum of the coefficients times `x`, and its standard error.
    pub fn combination(&self, x: &[f64]) -> (f64, f64) {
        let x = DVector::from_fn(self.fixed.len(), |i, _| x.get(i).copied().unwrap_or(0.0));
        (self.fixed.dot(&x), x.dot(&(&self.fixed_covariance * &x)).sqrt())
    }
}

/// The places `(row, column)` of a lower triangle, by rows.
pub fn lower_triangle(size: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..size).flat_map(|row| (0..=row).map(move |column| (row, column)))
}

/// A Cholesky factor's diagonal entry below this, in standard units, counts as zero.
const SINGULAR: f64 = 1e-3;
/// Zero on a factor's diagonal is a stationary point whatever the data, so no search starts nearer to it than this.
const CLEAR_OF_ZERO: f64 = 0.05;
