//! Scored pairs of prints, and the table that holds them.

use std::io::{self, Write};

use engine::formats::{CsvWriter, Table};
use engine::print::PatternClass;

use super::Error;
use crate::studies::Source;
use crate::studies::columns::class;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kinship {
    /// Two impressions of one finger.
    Genuine,
    /// The same finger of two twins.
    Twin,
    Unrelated,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TwinScore {
    pub kinship: Kinship,
    pub score: f64,
    pub classes: [Option<PatternClass>; 2],
}

impl TwinScore {
    pub fn same_class(&self) -> Option<bool> {
        Some(self.classes[0]? == self.classes[1]?)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Scores {
    pub source: Source,
    pub comparisons: Vec<TwinScore>,
    /// Prints that could not be scored, each with its cause.
    pub refused: Vec<String>,
}

impl Scores {
    /// Reads `kind,score`, and `class_a,class_b` if they are there.
    pub fn from_table(table: &Table, source: Source) -> Result<Self, Error> {
        table.require(&["kind", "score"])?;
        let comparisons = table.rows().map(|row| {
            let kinship = match row.get("kind").to_lowercase().as_str() {
                "genuine" => Kinship::Genuine,
                "twin" | "twins" => Kinship::Twin,
                "unrelated" => Kinship::Unrelated,
                other => {
                    return Err(row
                        .error(format!("`{other}` in `kind` must be genuine, twin or unrelated")));
                }
            };
            Ok(TwinScore {
                kinship,
                score: row.number("score")?,
                classes: [class(row, "class_a")?, class(row, "class_b")?],
            })
        });
        Ok(Self {
            source,
            comparisons: comparisons.collect::<Result<_, _>>()?,
            refused: Vec::new(),
        })
    }

    /// Writes the table that [`Self::from_table`] reads.
    pub fn write_csv(&self, out: impl Write) -> io::Result<()> {
        let mut writer = CsvWriter::new(out, ["kind", "score", "class_a", "class_b"])?;
        for TwinScore { kinship, score, classes } in &self.comparisons {
            let letters = classes
                .map(|class| class.map(|class| class.letter().to_string()).unwrap_or_default());
            writer.row(
                [format!("{kinship:?}").to_lowercase(), score.to_string()]
                    .into_iter()
                    .chain(letters),
            )?;
        }
        writer.flush()
    }
}
