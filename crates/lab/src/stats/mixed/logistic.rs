//! The logistic two-level model, with one covariate and a random intercept and slope.
//!
//! Each subject's effects are integrated out by adaptive Gauss-Hermite quadrature. The simpler
//! Laplace approximation is badly biased when, as here, most subjects are never rejected.

use std::sync::LazyLock;

use engine::progress::Progress;
use nalgebra::{DMatrix, DVector, Matrix2, Vector2};
use rayon::prelude::*;
use statrs::function::logistic::logistic;

use super::minimise::{Position, Slope};
use super::{Error, Fit, Model, Observation, Panel, SINGULAR};

const MAX_ADAPTATIONS: usize = 40;
/// Log odds beyond this, in standard units, mean that the estimates are running away.
const RUNAWAY: f64 = 25.0;
const SEPARATED: Error = Error::NotConverged("too few pairs fall on one side of the threshold");

/// The nodes and log weights for a standard normal, along each of the two dimensions.
type Rule<const NODES: usize> = [(f64, f64); NODES];

/// Good to two digits: enough to approach the peak, and for a bootstrap refit.
static COARSE: LazyLock<Rule<12>> = LazyLock::new(gauss_hermite);
/// A subject who is never rejected has a lopsided posterior, which takes this many for four digits.
static FINE: LazyLock<Rule<24>> = LazyLock::new(gauss_hermite);

/// By Golub and Welsch's (1969) method.
fn gauss_hermite<const NODES: usize>() -> Rule<NODES> {
    let recurrence =
        |i: usize, j: usize| if i.abs_diff(j) == 1 { (i.max(j) as f64).sqrt() } else { 0.0 };
    let eigen = DMatrix::from_fn(NODES, NODES, recurrence).symmetric_eigen();
    std::array::from_fn(|k| (eigen.eigenvalues[k], 2.0 * eigen.eigenvectors[(0, k)].abs().ln()))
}

/// The chance of a one at covariate `x`, averaged over subjects.
pub fn population_average(fit: &Fit, x: f64) -> f64 {
    let d = &fit.random;
    let spread = (d[(0, 0)] + 2.0 * x * d[(1, 0)] + x * x * d[(1, 1)]).max(0.0).sqrt();
    let median = fit.combination(&[1.0, x]).0;
    FINE.iter().map(|(node, ln_weight)| ln_weight.exp() * logistic(median + spread * node)).sum()
}

/// The responses are ones and zeros.
pub struct Logistic(Panel);

impl Logistic {
    pub fn new(panel: Panel) -> Result<Self, Error> {
        let all = |y: f64| panel.subjects.iter().flatten().all(|row| row.y == y);
        match (panel.width(), panel.random) {
            _ if all(1.0) => Err(Error::OneDecision("accepted")),
            _ if all(0.0) => Err(Error::OneDecision("rejected")),
            (2, 2) => Ok(Self(panel)),
            _ => Err(Error::Shape),
        }
    }

    /// Moves `position` until the deviance falls by less than `settled`. Returns the deviance, and
    /// the subjects as they were last adapted.
    fn climb<const NODES: usize>(
        &self,
        position: &mut Position,
        rule: &'static Rule<NODES>,
        weights: &[f64],
        settled: f64,
        progress: &Progress,
    ) -> Result<(f64, Vec<Subject<'_, NODES>>), Error> {
        // The nodes stay put during a search, so that the gradient is exact; then they follow.
        for _ in 0..MAX_ADAPTATIONS {
            let line = Line::new(&position.at);
            let counted =
                self.0.subjects.par_iter().zip(weights).filter(|&(_, &weight)| weight > 0.0);
            let subjects: Vec<_> = counted
                .map(|(rows, &weight)| Subject::adapted(rows, weight, rule, &line))
                .collect();
            let search = position.descend(|at| Some(slope(&subjects, at)), progress);
            progress.check()?;
            if position.at.amax() > RUNAWAY {
                return Err(SEPARATED);
            }
            let (deviance, fall) = search?;
            if fall < settled {
                return Ok((deviance, subjects));
            }
        }
        Err(Error::NotConverged("the estimates were still moving"))
    }
}

impl Model for Logistic {
    fn subjects(&self) -> usize {
        self.0.subjects.len()
    }

    fn fit_weighted(
        &self,
        weights: &[f64],
        near: Option<&Position>,
        progress: &Progress,
    ) -> Result<Fit, Error> {
        let fresh = || Position::new(vec![0.0, 0.0, 0.5, 0.0, 1.0], self.subjects());
        let mut position = near.map_or_else(fresh, |near| near.resumed([2, 4]));
        let (rough, _) = self.climb(&mut position, &COARSE, weights, 0.1, progress)?;
        let (deviance, fixed_covariance) = match near {
            // A bootstrap refit needs neither the last digits nor standard errors.
            Some(_) => (rough, DMatrix::from_element(2, 2, f64::NAN)),
            None => {
                let (deviance, subjects) =
                    self.climb(&mut position, &FINE, weights, 1e-5, progress)?;
                (deviance, coefficient_covariance(&subjects, &position.at).ok_or(SEPARATED)?)
            }
        };
        let Line { fixed, factor } = Line::new(&position.at);
        Ok(self.0.restore(Fit {
            fixed: DVector::from_column_slice(fixed.as_slice()),
            fixed_covariance,
            random: DMatrix::from_column_slice(2, 2, (factor * factor.transpose()).as_slice()),
            residual: None,
            deviance,
            observations: self.0.observations(weights) as usize,
            singular: position.at[2].abs().min(position.at[4].abs()) < SINGULAR,
            position,
        }))
    }
}

/// A subject's intercept and slope are `fixed + factor * u`, with `u` standard normal.
struct Line {
    fixed: Vector2<f64>,
    /// The slope depends on the first of `u` alone, so a row of nodes shares its exponentials.
    factor: Matrix2<f64>,
}

impl Line {
    fn new(at: &DVector<f64>) -> Self {
        Self { fixed: Vector2::new(at[0], at[1]), factor: Matrix2::new(at[3], at[4], at[2], 0.0) }
    }
}

fn slope<const NODES: usize>(subjects: &[Subject<NODES>], at: &DVector<f64>) -> Slope {
    let line = Line::new(at);
    // Summed in order, so that the result does not depend on the threads.
    let terms: Vec<_> =
        subjects.par_iter().with_min_len(64).map(|subject| subject.likelihood(&line)).collect();
    let mut total = (0.0, DVector::zeros(at.len()));
    for (subject, (ln_likelihood, gradient)) in subjects.iter().zip(terms) {
        total.0 -= 2.0 * subject.weight * ln_likelihood;
        total
            .1
            .iter_mut()
            .zip(gradient)
            .for_each(|(sum, term)| *sum -= 2.0 * subject.weight * term);
    }
    total
}

/// From the deviance's curvature. `None` if it is flat along the coefficients.
fn coefficient_covariance<const NODES: usize>(
    subjects: &[Subject<NODES>],
    at: &DVector<f64>,
) -> Option<DMatrix<f64>> {
    const NUDGE: f64 = 1e-5;
    let here = slope(subjects, at).1;
    let column = |i: usize| {
        let mut nudged = at.clone();
        nudged[i] += NUDGE;
        (slope(subjects, &nudged).1 - &here) / NUDGE
    };
    let hessian = DMatrix::from_columns(&(0..at.len()).map(column).collect::<Vec<_>>());
    // The ridge matters only where a variance of zero leaves the factor undetermined.
    let information =
        (&hessian + hessian.transpose()) / 4.0 + DMatrix::identity(at.len(), at.len()) * 1e-4;
    let covariance = information.try_inverse()?.view((0, 0), (2, 2)).into_owned();
    covariance.diagonal().iter().all(|&v| v > 0.0 && v < RUNAWAY * RUNAWAY).then_some(covariance)
}

/// One subject, with nodes centred and scaled on the posterior of its `u`.
struct Subject<'a, const NODES: usize> {
    rows: &'a [Observation],
    weight: f64,
    rule: &'a Rule<NODES>,
    mode: Vector2<f64>,
    /// Lower triangular.
    scale: Matrix2<f64>,
}

impl<'a, const NODES: usize> Subject<'a, NODES> {
    /// Finds the mode by Newton's method, with steps kept short.
    fn adapted(rows: &'a [Observation], weight: f64, rule: &'a Rule<NODES>, line: &Line) -> Self {
        let (mut mode, mut covariance) = (Vector2::zeros(), Matrix2::identity());
        for _ in 0..50 {
            let own = line.fixed + line.factor * mode;
            let (mut score, mut information) = (Vector2::zeros(), Matrix2::zeros());
            for row in rows {
                let x = Vector2::new(1.0, row.x[1]);
                let chance = logistic(own.dot(&x));
                score += x * (row.y - chance);
                information += x * x.transpose() * (chance * (1.0 - chance));
            }
            let curvature =
                Matrix2::identity() + line.factor.transpose() * information * line.factor;
            covariance = curvature.try_inverse().unwrap_or(covariance);
            let step = covariance * (line.factor.transpose() * score - mode);
            mode += step / ((line.factor * step).amax() / 1.5).max(1.0);
            if step.amax() < 1e-7 {
                break;
            }
        }
        Self {
            rows,
            weight,
            rule,
            mode,
            scale: covariance.cholesky().map_or_else(Matrix2::identity, |c| c.l()),
        }
    }

    /// The log-likelihood and its gradient.
    fn likelihood(&self, line: &Line) -> (f64, [f64; 5]) {
        let rejects = self.rows.iter().filter(|row| row.y == 0.0);
        let (rejects, rejects_x) =
            rejects.fold((0.0, 0.0), |(count, sum), row| (count + 1.0, sum + row.x[1]));
        let rule = self.rule;
        let nodes = rule.map(|(z0, ln_weight0)| {
            let u0 = self.mode.x + self.scale.m11 * z0;
            let u1 = rule.map(|(z1, _)| self.mode.y + self.scale.m21 * z0 + self.scale.m22 * z1);
            let slope = line.fixed.y + line.factor.m21 * u0;
            let intercepts =
                u1.map(|u1| line.fixed.x + line.factor.m11 * u0 + line.factor.m12 * u1);
            let [ln_accepts, expected, expected_x] = self.if_all_accepted(intercepts, slope);
            std::array::from_fn::<_, NODES, _>(|k| {
                let (z1, ln_weight1) = rule[k];
                let prior =
                    ln_weight0 + ln_weight1 + (z0 * z0 + z1 * z1 - u0 * u0 - u1[k] * u1[k]) / 2.0;
                let (by_intercept, by_slope) = (expected[k] - rejects, expected_x[k] - rejects_x);
                let gradient = [
                    by_intercept,
                    by_slope,
                    by_slope * u0,
                    by_intercept * u0,
                    by_intercept * u1[k],
                ];
                (prior + ln_accepts[k] - rejects * intercepts[k] - rejects_x * slope, gradient)
            })
        });
        let peak =
            nodes.as_flattened().iter().fold(f64::NEG_INFINITY, |peak, node| peak.max(node.0));
        let (mut total, mut gradient) = (0.0, [0.0; 5]);
        for (ln_mass, terms) in nodes.as_flattened() {
            let mass = (ln_mass - peak).exp();
            total += mass;
            gradient.iter_mut().zip(terms).for_each(|(sum, term)| *sum += mass * term);
        }
        (peak + (total * self.scale.m11 * self.scale.m22).ln(), gradient.map(|sum| sum / total))
    }

    /// For each intercept: the log chance that every pair is accepted, the expected number of
    /// rejects, and the expected sum of their covariates.
    fn if_all_accepted(&self, intercepts: [f64; NODES], slope: f64) -> [[f64; NODES]; 3] {
        let base_odds = intercepts.map(|intercept| (-intercept).exp());
        let [mut ln_accepts, mut rejects, mut rejects_x] = [[0.0; NODES]; 3];
        // One logarithm serves a run of rows, short enough that its product cannot underflow.
        for run in self.rows.chunks(16) {
            let mut product = [1.0; NODES];
            for row in run {
                let odds_ratio = (-slope * row.x[1]).exp();
                for k in 0..NODES {
                    let accept = 1.0 / (1.0 + base_odds[k] * odds_ratio);
                    product[k] *= accept;
                    rejects[k] += 1.0 - accept;
                    rejects_x[k] += (1.0 - accept) * row.x[1];
                }
            }
            ln_accepts.iter_mut().zip(product).for_each(|(sum, product)| *sum += f64::ln(product));
        }
        [ln_accepts, rejects, rejects_x]
    }
}
