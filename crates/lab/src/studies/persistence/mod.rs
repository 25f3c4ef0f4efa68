//! Do prints last? Yoon's (2014) two-level models of genuine scores over time.

mod answer;
mod charts;
mod model;
mod prints;
mod scores;
mod selection;
mod simulate;
mod subjects;
mod tables;

use std::time::{Duration, Instant};

use engine::formats;
use engine::print::Position;
use engine::progress::{Cancelled, Progress};
pub use model::{Covariate, ModelName};
use rayon::prelude::*;
pub use scores::{Pair, Scores};
pub use selection::Fingers;
use serde::{Deserialize, Serialize};
pub use simulate::{Published, Simulation};
use subjects::Trend;

use super::Findings;
use crate::stats::mixed::{self, Bootstrap, Fit, Linear, Logistic, Model};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Table(#[from] formats::Error),
    #[error("`{column}` is empty in {rows} of the rows")]
    Blanks { column: &'static str, rows: usize },
    #[error("the table has no scores")]
    Empty,
    #[error("no pair of prints could be scored: {0}")]
    NothingScored(String),
    #[error(
        "no subject has prints of one finger from two dates: one visit a subject shows no change over time"
    )]
    OneVisit,
    #[error("the table has no scores of finger {}", .0.code())]
    NoSuchFinger(Position),
    #[error("fusing needs scores of several fingers for the same pair of visits")]
    NothingToFuse,
    #[error(
        "subject {0} has two scores of one finger that nothing tells apart: add a `pair` column naming each pair of visits"
    )]
    AmbiguousPair(String),
    #[error("fused scores have no quality")]
    FusedQuality,
    #[error("there is no subject named {0}")]
    NoSuchSubject(String),
    #[error(transparent)]
    Fit(#[from] mixed::Error),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Options {
    /// The model that is shown in full. The others are only compared with it.
    pub model: ModelName,
    pub fingers: Fingers,
    /// Bring the scores to mean 0 and deviation 1, as the dissertation does.
    pub standardise: bool,
    /// A pair is accepted above this score, before standardising. Adds the logistic model.
    pub threshold: Option<f64>,
    /// Bootstrap samples of subjects. With none, the intervals are Wald's.
    pub bootstrap: usize,
    pub seed: u64,
}

/// A fit, with its bootstrap if one was asked for.
#[derive(Debug, Clone)]
pub struct Estimate {
    pub fit: Fit,
    pub bootstrap: Option<Bootstrap>,
}

impl Estimate {
    fn new(
        model: &dyn Model,
        fit: Fit,
        options: &Options,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let bootstrap = (options.bootstrap > 0)
            .then(|| Bootstrap::run(model, &fit, options.bootstrap, options.seed, progress));
        Ok(Self { bootstrap: bootstrap.transpose()?, fit })
    }

    /// The 95% interval of the coefficients times `x`.
    fn interval(&self, x: &[f64]) -> [f64; 2] {
        let (value, error) = self.fit.combination(x);
        let resampled = self
            .bootstrap
            .as_ref()
            .and_then(|samples| samples.interval(|fit| fit.combination(x).0));
        resampled.unwrap_or([-1.0, 1.0].map(|side| value + side * engine::stats::Z_95 * error))
    }
}

#[derive(Debug)]
pub struct Study {
    options: Options,
    /// One score a pair of visits.
    scores: Scores,
    notes: Vec<String>,
    /// Every model, or why it could not be fitted.
    pub compared: Vec<(ModelName, Result<Fit, Error>)>,
    pub linear: Estimate,
    /// From the scores to the chosen model's estimates, on one thread.
    pub fit_time: Duration,
    trends: Vec<Trend>,
    /// The logistic model of the decision, if there is a threshold.
    pub decision: Option<Result<Estimate, Error>>,
    accepted: Vec<bool>,
}

impl Study {
    pub fn run(scores: &Scores, options: &Options, progress: &Progress) -> Result<Self, Error> {
        let refits = options.bootstrap.saturating_mul(1 + usize::from(options.threshold.is_some()));
        progress.start(ModelName::ALL.len().saturating_add(refits));
        let (mut scores, mut notes) = scores.select(options.fingers)?;
        let accepted: Vec<bool> = scores
            .pairs
            .iter()
            .map(|pair| options.threshold.is_some_and(|t| pair.score > t))
            .collect();
        if options.standardise {
            notes.extend(scores.standardise());
        }

        let bind = |name: ModelName| -> Result<Linear, Error> {
            if options.fingers == Fingers::Fused && name.covariates().contains(&Covariate::Quality)
            {
                return Err(Error::FusedQuality);
            }
            Ok(Linear::new(name.panel(&scores, |row| scores.pairs[row].score)?)?)
        };
        let began = Instant::now();
        let model = bind(options.model)?;
        let fit = model.fit(progress)?;
        let fit_time = began.elapsed();
        let compared = ModelName::ALL.par_iter().map(|&name| {
            let other = if name == options.model {
                Ok(fit.clone())
            } else {
                bind(name).and_then(|m| Ok(m.fit(progress)?))
            };
            progress.advance(1);
            (name, other)
        });
        let compared = compared.collect();
        let trends =
            subjects::trends(options.model, &scores, &fit, model.subject_coefficients(&fit));
        let linear = Estimate::new(&model, fit, options, progress)?;

        let decision = options.threshold.map(|_| {
            let model =
                Logistic::new(ModelName::BT.panel(&scores, |row| f64::from(accepted[row]))?)?;
            Estimate::new(&model, model.fit(progress)?, options, progress)
        });
        progress.check()?;
        Ok(Self {
            options: options.clone(),
            scores,
            notes,
            compared,
            linear,
            fit_time,
            trends,
            decision,
            accepted,
        })
    }

    pub fn findings(&self) -> Findings {
        let mut findings = Findings::new(self.scores.source.clone());
        findings.notes = [&[self.answer()], &self.notes[..]].concat();
        findings.problems.clone_from(&self.scores.refused);
        self.add_tables(&mut findings);
        self.add_charts(&mut findings);
        findings
    }

    /// The subjects' names, the farthest from the population's trend first.
    pub fn subjects_by_distance(&self) -> Vec<&str> {
        subjects::farthest_first(&self.trends)
            .map(|subject| self.scores.subjects[subject].as_str())
            .collect()
    }
}
