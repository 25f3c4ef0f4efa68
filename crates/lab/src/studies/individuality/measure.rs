//! Gathers the minutiae that the individuality study measures: from a gallery, and from mated pairs.

use std::collections::BTreeMap;
use std::path::Path;

use engine::analysis::{Analyser, Params};
use engine::formats::{Row, Table};
use engine::gallery::{Filter, Gallery};
use engine::geometry::{Direction, Point};
use engine::matching::{Probe, SearchOptions, Template};
use engine::print::{Markup, Minutia, MinutiaKind, Print};
use engine::progress::{Cancelled, Progress};
use engine::synth::Finger;
use engine::{analysis, formats, gallery};
use rayon::prelude::*;

use super::Measured;
use crate::stats::individuality::{self, Chance, ChanceParams, Displacements};
use crate::studies::beside::{Beside, read_table};
use crate::studies::columns::text;
use crate::studies::{Source, thinned};

/// Above this score, two impressions of one finger lie rightly on each other.
const WELL_ALIGNED: f32 = 60.0;

/// A larger gallery is sampled evenly.
const MOST_PRINTS: usize = 2000;
const MARKED: [&str; 7] = ["pair", "x1", "y1", "angle1", "x2", "y2", "angle2"];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Table(#[from] formats::Error),
    #[error("a table of mated pairs needs the columns a, b (prints) or {} (marked minutiae)", MARKED.join(", "))]
    Columns,
    #[error(transparent)]
    Gallery(#[from] gallery::Error),
    #[error(transparent)]
    Statistics(#[from] individuality::Error),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// The confident minutiae of a gallery's prints, each with its person's number.
pub struct Population {
    source: Source,
    prints: Vec<(usize, Vec<Minutia>)>,
}

impl Population {
    /// A print with no subject counts as a person of its own.
    pub fn of(gallery: &Gallery, progress: &Progress) -> Result<Self, Error> {
        let summary = gallery.summary()?;
        let entries = gallery.entries(&Filter::default(), 0, summary.prints)?;
        let sampled = thinned(&entries, MOST_PRINTS);
        progress.start(sampled.len());
        let (mut people, mut prints) = (BTreeMap::new(), Vec::new());
        for (index, entry) in sampled.enumerate() {
            let mut minutiae = progress.step(|| gallery.template(entry.id))??.minutiae;
            minutiae.retain(|minutia| minutia.confidence >= Minutia::CONFIDENT);
            // As in a gallery's filter, letter case does not make another person.
            let subject = entry.details.subject.as_deref().map(str::to_ascii_lowercase);
            let person = subject.map_or(index, |subject| *people.entry(subject).or_insert(index));
            prints.push((person, minutiae));
        }
        let name = Path::new(&summary.location).file_name().unwrap_or_default().to_string_lossy();
        let source = match summary.practice {
            true => Source::Simulated(format!(
                "{} generated prints of the practice gallery",
                prints.len()
            )),
            false => Source::Given(format!("{} prints of the gallery {name}", prints.len())),
        };
        Ok(Self { source, prints })
    }

    pub fn measure(
        &self,
        params: ChanceParams,
        progress: &Progress,
    ) -> Result<Measured<Chance>, Error> {
        Ok(Measured {
            source: self.source.clone(),
            value: Chance::measure(&self.prints, params, progress)?,
            refused: Vec::new(),
        })
    }
}

type Correspondences = Vec<(Minutia, Minutia)>;

impl Measured<Displacements> {
    /// Reads marked correspondences, or pairs of prints `a,b` in which the matcher finds them.
    pub fn read(path: &Path, ppi: Option<f32>, progress: &Progress) -> Result<Self, Error> {
        let (table, source) = read_table(path, &[])?;
        if MARKED.iter().all(|column| table.has(column)) {
            return Ok(Self {
                source,
                value: Displacements::new(&marked(&table)?)?,
                refused: Vec::new(),
            });
        } else if !(table.has("a") && table.has("b")) {
            return Err(Error::Columns);
        }
        let names = table
            .rows()
            .map(|row| Ok([text(row, "a")?, text(row, "b")?]))
            .collect::<Result<Vec<_>, Error>>()?;
        let beside = Beside::new(path, ppi);
        let pair = |i: usize| {
            let [a, b] = names[i];
            paired(
                &beside.with_print(a, probe)?,
                &beside.with_print(b, Template::extract)?,
                &format!("{a} and {b}"),
            )
        };
        Self::from_pairs(names.len(), pair, source, progress)
    }

    /// From a plain and a rolled impression of each of some generated fingers.
    pub fn generated(fingers: usize, seed: u64, progress: &Progress) -> Result<Self, Error> {
        let pair = |number: usize| {
            let (finger, unmarked) = (Finger::new(seed, number as u64), Markup::default());
            let name = format!("finger {number}");
            let sides = probe(&finger.plain(0).print, &unmarked)
                .and_then(|a| Ok((a, Template::extract(&finger.rolled(0).print, &unmarked)?)));
            sides
                .map_err(|error| format!("{name}: {error}"))
                .and_then(|(a, b)| paired(&a, &b, &name))
        };
        Self::from_pairs(
            fingers,
            pair,
            Source::Simulated(format!("{fingers} generated fingers, seed {seed}")),
            progress,
        )
    }

    fn from_pairs(
        count: usize,
        pair: impl Fn(usize) -> Result<Correspondences, String> + Sync,
        source: Source,
        progress: &Progress,
    ) -> Result<Self, Error> {
        progress.start(count);
        let found = (0..count)
            .into_par_iter()
            .map(|i| progress.step(|| pair(i)))
            .collect::<Result<Vec<_>, _>>()?;
        let refused: Vec<String> =
            found.iter().filter_map(|pair| pair.as_ref().err().cloned()).collect();
        let mated: Vec<_> = found.into_iter().flatten().collect();
        match refused.first() {
            Some(cause) if mated.is_empty() => {
                Err(formats::Error::Invalid(format!("no pair could be used: {cause}")).into())
            }
            _ => Ok(Self { source, value: Displacements::new(&mated)?, refused }),
        }
    }
}

fn probe(print: &Print, markup: &Markup) -> Result<Probe, analysis::Error> {
    let params = Params { hypotheses: 1, ..Params::default() };
    Probe::new(
        &Analyser::new(print.clone()).analyse(markup, &params, &Progress::default())?,
        &SearchOptions::default(),
    )
}

/// Below the threshold the alignment may be wrong, and its pairs would be chance ones.
fn paired(probe: &Probe, exemplar: &Template, name: &str) -> Result<Correspondences, String> {
    let comparison = probe.compare(exemplar);
    if comparison.score > WELL_ALIGNED {
        Ok(comparison.pairs)
    } else {
        Err(format!("{name}: too little alike to be aligned"))
    }
}

fn marked(table: &Table) -> Result<Vec<Correspondences>, formats::Error> {
    let minutia = |row: Row, columns: &[&str]| {
        let at = Point::new(row.number(columns[0])?, row.number(columns[1])?);
        let direction = Direction::from_degrees(row.number(columns[2])?);
        Ok::<_, formats::Error>(Minutia {
            at,
            direction,
            kind: MinutiaKind::default(),
            confidence: 1.0,
        })
    };
    let mut pairs: BTreeMap<&str, Correspondences> = BTreeMap::new();
    for row in table.rows() {
        pairs
            .entry(text(row, "pair")?)
            .or_default()
            .push((minutia(row, &MARKED[1..4])?, minutia(row, &MARKED[4..])?));
    }
    Ok(pairs.into_values().collect())
}
