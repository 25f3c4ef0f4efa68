//! CSV in which text stays text when a spreadsheet opens it.

use std::fmt::Display;
use std::io::{self, Write};

/// Whether a spreadsheet would run `cell`, or would once its leading apostrophes were gone.
fn needs_guard(cell: &str) -> bool {
    let bare = cell.trim_start_matches('\'').trim_start();
    bare.starts_with(['=', '+', '-', '@'])
        && bare.len() > 1
        && !bare.parse().is_ok_and(f64::is_finite)
}

pub(super) fn unguarded(cell: &str) -> String {
    cell.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(cell).to_owned()
}

/// Writes CSV. A cell that a spreadsheet would run as a formula gets an apostrophe in front,
/// which [`Table`](super::Table) takes off again. Numbers and ordinary names are written as they are.
pub struct CsvWriter<W: Write>(csv::Writer<W>);

impl<W: Write> CsvWriter<W> {
    pub fn new(out: W, header: impl IntoIterator<Item = impl Display>) -> io::Result<Self> {
        let mut writer = Self::headless(out);
        writer.row(header)?;
        Ok(writer)
    }

    /// For rows whose header has been written already.
    pub fn headless(out: W) -> Self {
        Self(csv::Writer::from_writer(out))
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl Display>) -> io::Result<()> {
        let cells = cells.into_iter().map(|cell| cell.to_string());
        let guarded = cells.map(|cell| if needs_guard(&cell) { format!("'{cell}") } else { cell });
        self.0.write_record(guarded).map_err(|error| match error.kind() {
            // Callers tell a closed pipe from other failures by its kind.
            csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
            _ => io::Error::other(error),
        })
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }

    /// Flushes, and gives the destination back.
    pub fn finish(self) -> io::Result<W> {
        self.0.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}
