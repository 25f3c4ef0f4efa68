//! Each subject's own trend, and how far it lies from the population's.

use nalgebra::{DMatrix, DVector};
use statrs::function::gamma::gamma_ur;

use super::{ModelName, Scores};
use crate::stats::mixed::Fit;

/// An outlier is farther out than all but this share of a normal population.
pub(super) const OUTLYING: f64 = 0.001;

#[derive(Debug, Clone)]
pub(super) struct Trend {
    /// The subject's own value of every coefficient.
    pub coefficients: DVector<f64>,
    /// Its rows in the scores.
    pub rows: Vec<usize>,
    /// Mahalanobis' distance of the subject's departure, among all subjects' departures.
    pub distance: f64,
    pub outlier: bool,
    /// The largest departure, in words.
    pub remark: String,
}

impl Trend {
    pub fn at(&self, x: [f64; 4]) -> f64 {
        self.coefficients.iter().zip(x).map(|(coefficient, x)| coefficient * x).sum()
    }
}

pub(super) fn trends(
    model: ModelName,
    scores: &Scores,
    fit: &Fit,
    coefficients: Vec<DVector<f64>>,
) -> Vec<Trend> {
    let mut rows = vec![Vec::new(); scores.subjects.len()];
    let mut centre = DVector::zeros(model.random());
    for (row, pair) in scores.pairs.iter().enumerate() {
        rows[pair.subject].push(row);
        centre
            .iter_mut()
            .zip(model.design(&pair.values))
            .for_each(|(mean, x)| *mean += x / scores.pairs.len() as f64);
    }
    // The level is taken amid the data: an intercept at age zero says nothing of a person.
    let departures = coefficients.iter().map(|own| {
        let mut departure = (own - &fit.fixed).rows(0, model.random()).into_owned();
        departure[0] = departure.dot(&centre);
        departure
    });
    let mut departures = DMatrix::from_columns(&departures.collect::<Vec<_>>());
    let count = departures.ncols() as f64;
    for mut term in departures.row_iter_mut() {
        term /= (term.norm() / count.sqrt()).max(f64::MIN_POSITIVE);
    }
    // Where the fit is singular, the departures span fewer directions than there are terms.
    let correlation = (&departures * departures.transpose() / count).symmetric_eigen();
    let spread: Vec<usize> =
        (0..model.random()).filter(|&k| correlation.eigenvalues[k] > 1e-4).collect();

    let trends = coefficients.into_iter().zip(rows).zip(departures.column_iter()).map(
        |((coefficients, rows), z)| {
            let along = |k: usize| {
                correlation.eigenvectors.column(k).dot(&z).powi(2) / correlation.eigenvalues[k]
            };
            let squared: f64 = spread.iter().map(|&k| along(k)).sum();
            let outlier = squared > 0.0
                && squared.is_finite()
                && gamma_ur(spread.len() as f64 / 2.0, squared / 2.0) < OUTLYING;
            let remark = match (z.iamax(), z[z.iamax()] < 0.0) {
                (0, true) => "scores run low".to_owned(),
                (0, false) => "scores run high".to_owned(),
                (term, lower) => format!(
                    "slope on {} is far {} the rest",
                    model.terms()[term],
                    if lower { "below" } else { "above" }
                ),
            };
            Trend { coefficients, rows, distance: squared.sqrt(), outlier, remark }
        },
    );
    trends.collect()
}

pub(super) fn farthest_first(trends: &[Trend]) -> impl Iterator<Item = usize> {
    let mut order: Vec<usize> = (0..trends.len()).collect();
    order.sort_by(|&a, &b| trends[b].distance.total_cmp(&trends[a].distance));
    order.into_iter()
}
