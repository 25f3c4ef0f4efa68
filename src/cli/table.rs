//! Rows on standard output: CSV for programs, or aligned columns for people.

use std::fmt::Display;
use std::io;

use engine::formats::CsvWriter;

use super::Console;

/// CSV rows are written in batches of this many, so that long output takes little memory.
const BATCH: usize = 4096;

pub struct Table<'a> {
    console: &'a Console,
    header: Vec<String>,
    rows: Vec<Vec<String>>,
    started: bool,
}

impl<'a> Table<'a> {
    pub(super) fn new(console: &'a Console, columns: &[&str]) -> Self {
        let header = columns.iter().map(|&column| column.to_owned()).collect();
        Self { console, header, rows: Vec::new(), started: false }
    }

    pub fn row(&mut self, cells: &[&dyn Display]) -> io::Result<()> {
        self.rows.push(cells.iter().map(ToString::to_string).collect());
        if self.console.csv && self.rows.len() >= BATCH { self.flush() } else { Ok(()) }
    }

    /// Programs get every digit of a score, since rounding would make ties.
    pub fn score(&self, score: f32) -> String {
        if self.console.csv { score.to_string() } else { format!("{score:.2}") }
    }

    /// Writes the rows so far. People get them as a block under its own header.
    pub fn flush(&mut self) -> io::Result<()> {
        let mut rows = std::mem::take(&mut self.rows);
        let first = !std::mem::replace(&mut self.started, true);
        if self.console.csv {
            let header = first.then_some(&self.header);
            self.console.write(&as_csv(header.into_iter().chain(&rows))?)
        } else if rows.is_empty() {
            Ok(())
        } else {
            rows.insert(0, self.header.clone());
            self.console.write(aligned(&rows).as_bytes())
        }
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.flush()
    }
}

fn is_number(cell: &str) -> bool {
    cell.parse::<f64>().is_ok()
}

fn as_csv<'a>(mut rows: impl Iterator<Item = &'a Vec<String>>) -> io::Result<Vec<u8>> {
    let Some(first) = rows.next() else { return Ok(Vec::new()) };
    let mut writer = CsvWriter::new(Vec::new(), first)?;
    rows.try_for_each(|row| writer.row(row))?;
    writer.finish()
}

/// Columns of numbers are set to the right, others to the left. The first row is the header.
fn aligned(rows: &[Vec<String>]) -> String {
    let layout: Vec<(usize, bool)> = (0..rows[0].len())
        .map(|column| {
            let cells = || rows.iter().filter_map(move |row| row.get(column));
            let width = cells().map(|cell| cell.chars().count()).max().unwrap_or(0);
            (width, cells().skip(1).all(|cell| cell.is_empty() || is_number(cell)))
        })
        .collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&layout).map(|(cell, &(width, numbers))| {
            let cell = cell.replace(char::is_control, "\u{fffd}");
            if numbers { format!("{cell:>width$}") } else { format!("{cell:<width$}") }
        });
        format!("{}\n", cells.collect::<Vec<_>>().join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}
