//! The dissertation's covariates and its seven models (Yoon, 2014, Table 2.1).

use engine::formats::Error::MissingColumn;
use serde::{Deserialize, Serialize};

use super::{Error, Scores};
use crate::stats::mixed::{Observation, Panel};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Covariate {
    /// Years between the two impressions.
    Interval,
    /// Years, at the later impression.
    Age,
    /// That of the worse impression.
    Quality,
    /// One for male, else zero.
    Male,
    /// One for white, else zero.
    White,
}

use Covariate::{Age, Interval, Male, Quality, White};

/// A value for each covariate, in the order declared.
pub(super) type Values = [Option<f64>; 5];

impl Covariate {
    pub const ALL: [Self; 5] = [Interval, Age, Quality, Male, White];

    /// Its column in a table of scores.
    pub fn column(self) -> &'static str {
        ["interval", "age", "quality", "sex", "race"][self as usize]
    }

    pub(super) fn axis(self) -> &'static str {
        [
            "Years between impressions",
            "Age at the later impression",
            "Quality of the worse impression",
            "Sex",
            "Race",
        ][self as usize]
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[value(rename_all = "verbatim")]
pub enum ModelName {
    A,
    #[default]
    BT,
    BA,
    BQ,
    CG,
    CR,
    D,
}

impl ModelName {
    pub const ALL: [Self; 7] = [Self::A, Self::BT, Self::BA, Self::BQ, Self::CG, Self::CR, Self::D];

    pub fn covariates(self) -> &'static [Covariate] {
        match self {
            Self::A => &[],
            Self::BT => &[Interval],
            Self::BA => &[Age],
            Self::BQ => &[Quality],
            Self::CG => &[Interval, Male],
            Self::CR => &[Interval, White],
            Self::D => &[Interval, Age, Quality],
        }
    }

    /// The names of the coefficients.
    pub fn terms(self) -> &'static [&'static str] {
        match self {
            Self::A => &["intercept"],
            Self::BT => &["intercept", "interval"],
            Self::BA => &["intercept", "age"],
            Self::BQ => &["intercept", "quality"],
            Self::CG => &["intercept", "interval", "male", "interval x male"],
            Self::CR => &["intercept", "interval", "white", "interval x white"],
            Self::D => &["intercept", "interval", "age", "quality"],
        }
    }

    /// What the score depends on, as people read it.
    pub fn title(self) -> &'static str {
        match self {
            Self::A => "the subject alone",
            Self::BT => "time",
            Self::BA => "age",
            Self::BQ => "quality",
            Self::CG => "time and sex",
            Self::CR => "time and race",
            Self::D => "time, age and quality",
        }
    }

    /// The columns that it reads.
    pub fn describe(self) -> String {
        let columns: Vec<_> =
            self.covariates().iter().map(|covariate| covariate.column()).collect();
        if columns.is_empty() { "no covariate".to_owned() } else { columns.join(", ") }
    }

    /// The covariate that splits the subjects into two groups, each with its own mean trend.
    pub(super) fn grouping(self) -> Option<Covariate> {
        self.covariates().iter().copied().find(|covariate| matches!(covariate, Male | White))
    }

    /// How many of the first coefficients vary between subjects.
    pub(super) fn random(self) -> usize {
        if self.grouping().is_some() { 2 } else { self.terms().len() }
    }

    /// What the coefficients multiply.
    pub(super) fn design(self, values: &Values) -> [f64; 4] {
        let mut x = [1.0, 0.0, 0.0, 0.0];
        for (slot, &covariate) in x[1..].iter_mut().zip(self.covariates()) {
            *slot = values[covariate as usize].unwrap_or(f64::NAN);
        }
        if self.grouping().is_some() {
            x[3] = x[1] * x[2];
        }
        x
    }

    /// No row is dropped for a blank, because models compare only when fitted to the same rows.
    pub(super) fn panel(
        self,
        scores: &Scores,
        response: impl Fn(usize) -> f64,
    ) -> Result<Panel, Error> {
        for &covariate in self.covariates() {
            match scores.pairs.iter().filter(|pair| pair.get(covariate).is_none()).count() {
                0 => {}
                rows if rows == scores.pairs.len() => {
                    return Err(MissingColumn(covariate.column().into()).into());
                }
                rows => return Err(Error::Blanks { column: covariate.column(), rows }),
            }
        }
        let mut subjects = vec![Vec::new(); scores.subjects.len()];
        for (row, pair) in scores.pairs.iter().enumerate() {
            subjects[pair.subject]
                .push(Observation { x: self.design(&pair.values), y: response(row) });
        }
        Ok(Panel::new(subjects, &self.terms()[1..], self.random())?)
    }
}
