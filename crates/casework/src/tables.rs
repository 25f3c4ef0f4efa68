//! What the tables of training and of validation have in common.

use std::fmt::Display;
use std::path::Path;

use engine::formats::{self, CsvWriter};
use engine::stats::Rate;

use crate::Error;

pub(crate) fn csv<R: IntoIterator<Item: Display>>(
    columns: impl IntoIterator<Item = impl Display>,
    rows: impl IntoIterator<Item = R>,
) -> Result<Vec<u8>, formats::Error> {
    let mut table = CsvWriter::new(Vec::new(), columns)?;
    rows.into_iter().try_for_each(|row| table.row(row))?;
    Ok(table.finish()?)
}

pub(crate) fn save_csv<const N: usize>(
    path: &Path,
    columns: [&str; N],
    rows: impl IntoIterator<Item = [impl Display; N]>,
) -> Result<(), Error> {
    Ok(formats::write_atomic(path, &csv(columns, rows)?)?)
}

/// "94.7% (88.3 to 97.7)", with its 95% interval.
pub(crate) fn percent_and_interval(rate: Rate, decimals: usize) -> String {
    let (share, [low, high]) = (100.0 * rate.share(), rate.interval().map(|end| 100.0 * end));
    format!("{share:.decimals$}% ({low:.decimals$} to {high:.decimals$})")
}
