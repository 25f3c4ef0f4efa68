//! How well `chance` held, and how a validation writes its rates.

use engine::evaluation::Outcome;
use engine::gallery::STANDS_OUT;
use engine::stats::Rate;
use statrs::distribution::{Binomial, DiscreteCDF};

use crate::tables::percent_and_interval;

/// Without its source, a search should list a print with a chance under `limit` in that share of
/// searches.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Calibration {
    pub limit: f32,
    /// The searches whose best non-mate had a chance under the limit.
    pub observed: Rate,
}

/// What an exact binomial test at 5% says of the stated chance. Wilson's interval would condemn it
/// for a single search where few are expected.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Held {
    AsStated,
    TooOften,
    LessOften,
}

impl Calibration {
    pub const LIMITS: [f32; 6] = [0.001, STANDS_OUT, 0.05, 0.1, 0.25, 0.5];

    /// Over the searches that ran, each with its mate taken out of the list.
    pub fn at(limit: f32, outcomes: &[Outcome]) -> Self {
        let searched = outcomes.iter().filter(|outcome| outcome.failure.is_none());
        let under = searched.map(|it| it.non_mate_chance.is_some_and(|chance| chance < limit));
        Self { limit, observed: Rate::of(under) }
    }

    pub fn expected(self) -> f64 {
        f64::from(self.limit) * self.observed.total as f64
    }

    pub fn held(self) -> Held {
        let (Rate { count, total }, share) = (self.observed, f64::from(self.limit));
        if at_most(total - count, total, 1.0 - share) < 0.025 {
            Held::TooOften
        } else if at_most(count, total, share) < 0.025 {
            Held::LessOften
        } else {
            Held::AsStated
        }
    }
}

/// The probability of at most `count` hits in `total` trials that each hit with `share`.
pub(super) fn at_most(count: usize, total: usize, share: f64) -> f64 {
    Binomial::new(share, total as u64).map_or(1.0, |hits| hits.cdf(count as u64))
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// "94.7% (88.3 to 97.7), 90 of 95".
pub fn with_interval(rate: Rate) -> String {
    match rate.total {
        0 => "no cases".into(),
        total => format!("{}, {} of {total}", percent_and_interval(rate, 1), rate.count),
    }
}
