//! An earlier run, and how this one differs from it, latent by latent.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use engine::formats::{self, Table};
use engine::wording::counted;
use lopdf::{Document, LoadOptions};

use super::rates::at_most;
use super::{Conditions, Hashed, Row, Run};
use crate::Error;

/// What a report, or a part of one, may expand to.
const MAX_BYTES: usize = 256 << 20;

#[derive(Debug, Clone, PartialEq)]
pub struct Earlier {
    pub file: Hashed,
    pub run: Run,
    /// The outcomes of release 0.1.0 have none.
    has_chances: bool,
}

/// From the worst to the best.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shift {
    Worse,
    Better,
    ScoresOnly,
    Same,
}

/// A latent that both runs have, with the same mate.
#[derive(Debug, Clone, PartialEq)]
pub struct Change {
    /// Its place among this run's rows.
    pub row: usize,
    pub before: Row,
    pub now: Row,
    pub shift: Shift,
    /// What moved, in words.
    pub account: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Difference {
    pub file: Hashed,
    pub conditions: Option<Conditions>,
    /// The worse first, and the same last.
    pub shared: Vec<Change>,
    pub only_earlier: Vec<Row>,
    pub only_now: Vec<Row>,
}

impl Earlier {
    /// A validation report, or a table that `evaluate --outcomes` wrote.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let unusable = |cause: &str| formats::Error::Invalid(cause.into()).within(path.display());
        if std::fs::metadata(path).map_err(Error::io(path))?.len() > MAX_BYTES as u64 {
            return Err(unusable("it is too large for a report or a table of outcomes").into());
        }
        let bytes = std::fs::read(path).map_err(Error::io(path))?;
        let file = Hashed::of(path, &bytes);
        if bytes.starts_with(b"%PDF") {
            return Ok(Self { file, run: attached(&bytes).map_err(unusable)?, has_chances: true });
        }
        let table = Table::read(path, &["latent", "mate", "rank"])?;
        let rows = table.rows().map(outcome).collect::<Result<_, _>>()?;
        Ok(Self {
            file,
            run: Run { conditions: None, rows },
            has_chances: table.has("mate_chance"),
        })
    }
}

fn attached(pdf: &[u8]) -> Result<Run, &'static str> {
    let texts = || {
        let options = LoadOptions::with_max_decompressed_size(MAX_BYTES);
        let document = Document::load_mem_with_options(pdf, options).ok()?;
        let streams = document.objects.values().filter_map(|object| object.as_stream().ok());
        let files = streams.filter(|stream| stream.dict.has_type(b"EmbeddedFile"));
        let bytes = files.map(|file| file.get_plain_content_with_limit(MAX_BYTES).ok());
        bytes.map(|bytes| Some(String::from_utf8_lossy(&bytes?).into_owned())).collect()
    };
    // No decoder's panic may end the run.
    let texts: Option<Vec<String>> = std::panic::catch_unwind(texts).ok().flatten();
    let texts = texts.ok_or("the PDF is damaged: use another copy of the report")?;
    texts.iter().find_map(|text| Run::from_text(text)).unwrap_or(Err(
        "it is not a validation report as Ridgeline wrote it, or is damaged: a printed or converted copy loses the record of its run",
    ))
}

fn outcome(row: formats::Row) -> Result<Row, formats::Error> {
    let is_given = |column: &&str| !row.get(column).is_empty();
    let number = |column| Some(column).filter(is_given).map(|it| row.number::<f32>(it)).transpose();
    Ok(Row {
        latent: row.get("latent").into(),
        mate: Some("mate").filter(is_given).map(|column| row.get(column).into()),
        rank: Some("rank").filter(is_given).map(|column| row.number(column)).transpose()?,
        left_out: false,
        failed: is_given(&"failure"),
        mate_score: number("mate_score")?,
        non_mate_score: number("best_non_mate_score")?,
        mate_chance: number("mate_chance")?,
        non_mate_chance: number("best_non_mate_chance")?,
        files: None,
    })
}

impl Difference {
    pub(super) fn between(earlier: &Earlier, now: &Run) -> Self {
        let key =
            |row: &Row| (row.latent.to_lowercase(), row.mate.as_deref().map(str::to_lowercase));
        let mut before: BTreeMap<_, _> = earlier.run.rows.iter().map(|it| (key(it), it)).collect();
        let (mut shared, mut only_now) = (Vec::new(), Vec::new());
        for (row, now) in now.rows.iter().enumerate() {
            match before.remove(&key(now)) {
                Some(before) => shared.push(Change::new(row, before, now, earlier.has_chances)),
                None => only_now.push(now.clone()),
            }
        }
        shared.sort_by_key(|change| change.shift);
        Self {
            file: earlier.file.clone(),
            conditions: earlier.run.conditions.clone(),
            shared,
            only_earlier: before.into_values().cloned().collect(),
            only_now,
        }
    }

    pub fn count(&self, shift: Shift) -> usize {
        self.shared.iter().filter(|change| change.shift == shift).count()
    }

    /// How many mates are first now that were not, and how many no longer are.
    pub fn at_rank_one(&self) -> [usize; 2] {
        let moved = |to_first: bool| {
            let firsts =
                self.shared.iter().map(|it| [&it.before, &it.now].map(|r| r.rank == Some(1)));
            firsts.filter(|firsts| *firsts == [!to_first, to_first]).count()
        };
        [moved(true), moved(false)]
    }

    /// McNemar's exact test, two-sided: how often two equally good runs would differ at rank 1 by
    /// this much.
    pub fn p_value(&self) -> f64 {
        let [gained, lost] = self.at_rank_one();
        (2.0 * at_most(gained.min(lost), gained + lost, 0.5)).min(1.0)
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [worse, better, scores, same] =
            [Shift::Worse, Shift::Better, Shift::ScoresOnly, Shift::Same].map(|it| self.count(it));
        write!(
            f,
            "Of {} in both runs, {worse} did worse, {better} better, {scores} changed only in score, and {same} did not change.",
            counted(self.shared.len(), "latent"),
        )?;
        match (self.only_earlier.len(), self.only_now.len()) {
            (0, 0) => Ok(()),
            (gone, new) => write!(f, " Only in the earlier run: {gone}. Only in this one: {new}."),
        }
    }
}

impl Change {
    /// A latent that lost anything is worse, whatever else it gained.
    fn new(row: usize, before: &Row, now: &Row, has_chances: bool) -> Self {
        let rank = |row: &Row| row.rank.unwrap_or(usize::MAX);
        let if_known = |order: Ordering| if has_chances { order } else { Ordering::Equal };
        let moves = [
            (before.failed.cmp(&now.failed), ["it now fails", "it no longer fails"]),
            (rank(before).cmp(&rank(now)), ["the mate fell", "the mate rose"]),
            (
                if_known(now.mate_stands_out().cmp(&before.mate_stands_out())),
                ["the mate no longer stands out", "the mate now stands out"],
            ),
            (
                if_known(before.non_mate_stands_out().cmp(&now.non_mate_stands_out())),
                ["a non-mate now stands out", "a non-mate no longer stands out"],
            ),
        ];
        let scores = |row: &Row| (row.mate_score, row.non_mate_score);
        let shift = match moves.map(|(order, _)| order) {
            orders if orders.contains(&Ordering::Less) => Shift::Worse,
            orders if orders.contains(&Ordering::Greater) => Shift::Better,
            _ if scores(before) != scores(now) => Shift::ScoresOnly,
            _ => Shift::Same,
        };
        let moved = moves.iter().filter(|(order, _)| order.is_ne());
        let edited = before.files.as_ref().is_some_and(|files| now.files.as_ref() != Some(files));
        let words = moved.map(|(order, words)| words[usize::from(order.is_gt())]);
        let words = words.chain(edited.then_some("its image or markup has changed"));
        let account = words.collect::<Vec<_>>().join("; ");
        Self { row, before: before.clone(), now: now.clone(), shift, account }
    }
}

impl fmt::Display for Shift {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["Worse", "Better", "Scores only", "Same"][*self as usize])
    }
}
