//! Scores dated prints: every pair of one finger's impressions from different days.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use engine::analysis::{Analyser, Params};
use engine::formats;
use engine::formats::Row;
use engine::matching::{Cascade, Matcher};
use engine::print::{Markup, Print};
use engine::progress::Progress;
use jiff::civil::Date;
use rayon::prelude::*;

use super::scores::{male, white};
use super::{Error, Pair, Scores};
use crate::stats::mixed::lower_triangle;
use crate::studies::beside::{Beside, read_table};
use crate::studies::columns::{finger, optional, text};

const DAYS_A_YEAR: f64 = 365.2425;

struct Dated<'a> {
    print: &'a str,
    date: Date,
    age: Option<f64>,
    quality: Option<f64>,
    male: Option<f64>,
    white: Option<f64>,
}

impl Scores {
    /// Reads a table of scores, or scores a table of prints: `print,subject,date`, and any of
    /// `finger,born,age,quality,sex,race`.
    pub fn read(path: &Path, ppi: Option<f32>, progress: &Progress) -> Result<Self, Error> {
        let (table, source) = read_table(path, &["subject"])?;
        if !table.has("print") || table.has("score") {
            return Self::from_table(&table, source);
        }
        table.require(&["date"])?;
        let mut fingers: BTreeMap<_, Vec<Dated>> = BTreeMap::new();
        let mut listed = BTreeSet::new();
        for row in table.rows() {
            if !listed.insert(text(row, "print")?) {
                return Err(row
                    .error(format!("the print `{}` is listed twice", row.get("print")))
                    .into());
            }
            fingers
                .entry((text(row, "subject")?, finger(row)?))
                .or_default()
                .push(Dated::read(row)?);
        }
        fingers
            .values_mut()
            .for_each(|prints| prints.sort_by_key(|print| (print.date, print.print)));
        fingers.retain(|_, prints| prints.iter().any(|print| print.date != prints[0].date));
        if fingers.is_empty() {
            return Err(Error::OneVisit);
        }

        progress.start(fingers.len());
        let scorer = Scorer {
            beside: Beside::new(path, ppi),
            matcher: Cascade,
            measure_quality: !table.has("quality"),
        };
        let scored = fingers.par_iter().map(|(_, prints)| progress.step(|| scorer.finger(prints)));
        let scored = scored.collect::<Result<Vec<_>, _>>()?;

        let mut scores = Self {
            source,
            truth: None,
            subjects: Vec::new(),
            pairs: Vec::new(),
            refused: Vec::new(),
        };
        let mut visits = BTreeMap::new();
        for (&(subject, finger), (pairs, refused)) in fingers.keys().zip(scored) {
            if scores.subjects.last().is_none_or(|last| last != subject) {
                scores.subjects.push(subject.to_owned());
                visits.clear();
            }
            for (dates, pair) in pairs {
                let next = visits.len();
                scores.pairs.push(Pair {
                    subject: scores.subjects.len() - 1,
                    finger,
                    visits: *visits.entry(dates).or_insert(next),
                    ..pair
                });
            }
            scores.refused.extend(refused);
        }
        Ok(scores)
    }
}

impl<'a> Dated<'a> {
    fn read(row: Row<'a>) -> Result<Self, formats::Error> {
        let taken = date(row, "date")?;
        let age = if row.get("born").is_empty() {
            optional(row, "age")?
        } else {
            Some(years(date(row, "born")?, taken))
        };
        if age.is_some_and(|age| age < 0.0) {
            return Err(row.error("the print was taken before the subject was born"));
        }
        Ok(Self {
            print: row.get("print"),
            date: taken,
            age,
            quality: optional(row, "quality")?,
            male: male(row)?,
            white: white(row)?,
        })
    }
}

/// Only year-first dates are read, since 01/02/2024 means two different days.
fn date(row: Row, column: &str) -> Result<Date, formats::Error> {
    let cell = row.get(column);
    let day = cell.split([' ', 'T']).next().unwrap_or_default().replace(['/', '.'], "-");
    let parsed = Date::strptime("%Y-%m-%d", day).ok().filter(|date| date.year() > 1800);
    parsed.ok_or_else(|| {
        row.error(format!(
            "`{cell}` in `{column}` must be a date with the year first, such as 2024-01-31"
        ))
    })
}

fn years(from: Date, to: Date) -> f64 {
    to.duration_since(from).as_hours() as f64 / 24.0 / DAYS_A_YEAR
}

struct Scorer<'a> {
    beside: Beside<'a>,
    matcher: Cascade,
    measure_quality: bool,
}

impl Scorer<'_> {
    /// The scores of one finger, each with its two dates, and the prints that were refused.
    /// Only one finger's features are held at a time.
    fn finger(&self, prints: &[Dated]) -> (Vec<([Date; 2], Pair)>, Vec<String>) {
        let (mut usable, mut refused) = (Vec::new(), Vec::new());
        for dated in prints {
            let prepare = |print: &Print, markup: &Markup| {
                let quality = if self.measure_quality {
                    Some(quality(print, markup)?)
                } else {
                    dated.quality
                };
                self.matcher.features(print, markup).map(|features| (dated, features, quality))
            };
            match self.beside.with_print(dated.print, prepare) {
                Ok(prepared) => usable.push(prepared),
                Err(cause) => refused.push(cause),
            }
        }
        let pairs =
            lower_triangle(usable.len()).map(|(later, earlier)| (&usable[earlier], &usable[later]));
        let pairs = pairs.filter(|(a, b)| a.0.date < b.0.date).map(
            |((earlier, first, q1), (later, second, q2))| {
                let worse = q1.zip(*q2).map(|(q1, q2)| q1.max(q2));
                let values = [
                    Some(years(earlier.date, later.date)),
                    later.age,
                    worse,
                    later.male.or(earlier.male),
                    later.white.or(earlier.white),
                ];
                let score = f64::from(self.matcher.score(second, first));
                (
                    [earlier.date, later.date],
                    Pair { subject: 0, finger: None, visits: 0, values, score },
                )
            },
        );
        (pairs.collect(), refused)
    }
}

/// The analysis's quality, laid on the dissertation's scale: 1 is best and 5 worst.
fn quality(print: &Print, markup: &Markup) -> Result<f64, engine::analysis::Error> {
    let params = Params { hypotheses: 1, ..Params::default() };
    let analysis = Analyser::new(print.clone()).analyse(markup, &params, &Progress::default())?;
    Ok(5.0 - 0.04 * f64::from(analysis.quality))
}
