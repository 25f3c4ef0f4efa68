//! BFGS, in a form that a later search can resume: a bootstrap refit then takes a few steps.

use engine::progress::Progress;
use nalgebra::{DMatrix, DVector};

use super::{CLEAR_OF_ZERO, Error};

const MAX_STEPS: usize = 400;
/// The search ends when it expects the deviance to fall by less than this: within about a
/// ten-thousandth of a standard error of the optimum.
const SETTLED: f64 = 1e-8;
/// The longest step, in standard units.
const MAX_STRIDE: f64 = 2.0;

/// Where a search stands, and what it has learned of the curvature.
#[derive(Debug, Clone, PartialEq)]
pub struct Position {
    pub(super) at: DVector<f64>,
    inverse_hessian: DMatrix<f64>,
}

/// A deviance and its gradient.
pub(super) type Slope = (f64, DVector<f64>);

impl Position {
    /// A deviance curves about as much as it has subjects.
    pub(super) fn new(at: Vec<f64>, subjects: usize) -> Self {
        let inverse_hessian = DMatrix::identity(at.len(), at.len()) / subjects as f64;
        Self { at: at.into(), inverse_hessian }
    }

    /// A start for another search, with the given entries moved clear of zero.
    pub(super) fn resumed(&self, diagonal: impl IntoIterator<Item = usize>) -> Self {
        let mut start = self.clone();
        for i in diagonal {
            start.at[i] = start.at[i].abs().max(CLEAR_OF_ZERO).copysign(start.at[i]);
        }
        start
    }

    /// Moves to a minimum, and returns the deviance there and how far it fell.
    pub(super) fn descend(
        &mut self,
        deviance: impl Fn(&DVector<f64>) -> Option<Slope>,
        progress: &Progress,
    ) -> Result<(f64, f64), Error> {
        let defined = |at: &DVector<f64>| {
            deviance(at).filter(|(value, slope)| (value + slope.sum()).is_finite())
        };
        let (first, mut gradient) =
            defined(&self.at).ok_or(Error::NotConverged("the likelihood is undefined"))?;
        let mut value = first;
        for _ in 0..MAX_STEPS {
            progress.check()?;
            let direction = -(&self.inverse_hessian * &gradient);
            let rate = gradient.dot(&direction);
            if rate.abs() < SETTLED {
                return Ok((value, first - value));
            }
            let rounding = 1e-12 * value.abs();
            let longest = (MAX_STRIDE / direction.amax()).min(1.0);
            let lower =
                (0..30).map(|halvings| longest * 0.5f64.powi(halvings)).find_map(|length| {
                    let step = &direction * length;
                    let there = defined(&(&self.at + &step))?;
                    (there.0 <= value + 1e-4 * length * rate + rounding).then_some((step, there))
                });
            let (step, (new_value, new_gradient)) =
                lower.ok_or(Error::NotConverged("the likelihood has no clear peak"))?;
            self.learn(&step, &(&new_gradient - &gradient));
            self.at += step;
            (value, gradient) = (new_value, new_gradient);
        }
        Err(Error::NotConverged("the estimates were still moving"))
    }

    fn learn(&mut self, step: &DVector<f64>, change: &DVector<f64>) {
        let curvature = step.dot(change);
        if curvature > 1e-12 * step.norm() * change.norm() {
            let across =
                DMatrix::identity(step.len(), step.len()) - step * change.transpose() / curvature;
            self.inverse_hessian = &across * &self.inverse_hessian * across.transpose()
                + step * step.transpose() / curvature;
        } else {
            // The ground falls away here, so longer steps are safe.
            self.inverse_hessian *= 2.0;
        }
    }
}
