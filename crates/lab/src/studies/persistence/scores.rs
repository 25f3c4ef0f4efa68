//! Genuine scores with their covariates, and the table that holds them.

use std::collections::HashMap;
use std::io::{self, Write};

use engine::formats;
use engine::formats::{CsvWriter, Row, Table};
use engine::print::Position;

use super::model::Values;
use super::{Covariate, Error, Published};
use crate::studies::Source;
use crate::studies::columns::{finger, optional, text};

/// Two impressions of one finger, compared.
#[derive(Debug, Clone, PartialEq)]
pub struct Pair {
    /// A place in [`Scores::subjects`].
    pub subject: usize,
    /// The ANSI/NIST position, from 1 to 10.
    pub finger: Option<Position>,
    /// Shared by the fingers of one subject that were taken at the same two visits.
    pub visits: usize,
    pub(super) values: Values,
    pub score: f64,
}

impl Pair {
    pub fn get(&self, covariate: Covariate) -> Option<f64> {
        self.values[covariate as usize]
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Scores {
    pub source: Source,
    /// The parameters that simulated scores were drawn with.
    pub truth: Option<Published>,
    pub subjects: Vec<String>,
    pub pairs: Vec<Pair>,
    /// Prints that could not be scored, each with its cause.
    pub refused: Vec<String>,
}

impl Scores {
    /// Reads `subject,interval,score`, and any of `age,quality,sex,race,finger,pair`.
    pub fn from_table(table: &Table, source: Source) -> Result<Self, Error> {
        table.require(&["interval", "score"])?;
        let (mut subjects, mut numbers, mut visits) = (Vec::new(), HashMap::new(), HashMap::new());
        let pairs = table.rows().map(|row| {
            let name = text(row, "subject")?;
            let subject = *numbers.entry(name).or_insert_with(|| {
                subjects.push(name.to_owned());
                subjects.len() - 1
            });
            let interval: f64 = row.number("interval")?;
            if interval < 0.0 {
                return Err(row.error("`interval` is negative: give the years from the earlier impression to the later"));
            }
            let next = visits.len();
            Ok(Pair {
                subject,
                finger: finger(row)?,
                visits: *visits.entry(row.get("pair")).or_insert(next),
                values: [Some(interval), optional(row, "age")?, optional(row, "quality")?, male(row)?, white(row)?],
                score: row.number("score")?,
            })
        });
        let pairs = pairs.collect::<Result<_, formats::Error>>()?;
        Ok(Self { source, truth: None, subjects, pairs, refused: Vec::new() })
    }

    /// Writes the table that [`Self::from_table`] reads.
    pub fn write_csv(&self, out: impl Write) -> io::Result<()> {
        let covariates = Covariate::ALL.map(Covariate::column);
        let mut writer = CsvWriter::new(
            out,
            ["subject", "finger", "pair"].into_iter().chain(covariates).chain(["score"]),
        )?;
        for pair in &self.pairs {
            let cell = |covariate| match (covariate, pair.get(covariate)) {
                (_, None) => String::new(),
                (Covariate::Male, Some(value)) => {
                    if value > 0.0 { "male" } else { "female" }.to_owned()
                }
                (Covariate::White, Some(value)) => {
                    if value > 0.0 { "white" } else { "other" }.to_owned()
                }
                (_, Some(value)) => value.to_string(),
            };
            let finger = pair.finger.map(|finger| finger.code().to_string()).unwrap_or_default();
            let keys = [self.subjects[pair.subject].clone(), finger, pair.visits.to_string()];
            writer.row(
                keys.into_iter().chain(Covariate::ALL.map(cell)).chain([pair.score.to_string()]),
            )?;
        }
        writer.flush()
    }
}

/// Codes are refused, because offices disagree on what 1 stands for.
pub(super) fn male(row: Row) -> Result<Option<f64>, formats::Error> {
    let cell = if row.get("sex").is_empty() { row.get("gender") } else { row.get("sex") };
    match cell.to_lowercase().as_str() {
        "" | "u" | "unknown" => Ok(None),
        "m" | "male" => Ok(Some(1.0)),
        "f" | "female" | "x" | "other" => Ok(Some(0.0)),
        _ => {
            Err(row
                .error(format!("`{cell}` in `sex` is not understood: write male, female or other")))
        }
    }
}

pub(super) fn white(row: Row) -> Result<Option<f64>, formats::Error> {
    match row.get("race").to_lowercase().as_str() {
        "" | "u" | "unknown" => Ok(None),
        code if code.parse::<f64>().is_ok() => {
            Err(row.error(format!("`{code}` in `race` is a code: write white, or another word")))
        }
        word => {
            Ok(Some(f64::from(word == "w" || word == "caucasian" || word.starts_with("white"))))
        }
    }
}
