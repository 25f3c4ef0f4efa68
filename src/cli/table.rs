//! Rows on standard output: CSV for programs, or aligned columns for people.

use std::fmt::Display;
use std::io;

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

fn as_csv<'a>(rows: impl Iterator<Item = &'a Vec<String>>) -> io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        // A leading apostrophe keeps a spreadsheet from running a name as a formula.
        let formula = |cell: &str| cell.starts_with(['=', '+', '-', '@']) && !is_number(cell);
        let text = |cell: &String| if formula(cell) { format!("'{cell}") } else { cell.clone() };
        writer.write_record(row.iter().map(text))?;
    }
    writer.into_inner().map_err(|error| error.into_error())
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
