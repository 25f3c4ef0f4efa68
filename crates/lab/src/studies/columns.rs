//! Cells that the studies' tables have in common.

use engine::formats::{Error, Row};
use engine::print::{PatternClass, Position};

/// A cell that must be filled.
pub(super) fn text<'a>(row: Row<'a>, column: &str) -> Result<&'a str, Error> {
    Some(row.get(column))
        .filter(|cell| !cell.is_empty())
        .ok_or_else(|| row.error(format!("`{column}` is empty")))
}

/// A number that may be left out.
pub(super) fn optional(row: Row, column: &str) -> Result<Option<f64>, Error> {
    let cell = row.get(column);
    let absent = ["", "na", "n/a", "#n/a"].iter().any(|word| cell.eq_ignore_ascii_case(word));
    (!absent).then(|| row.number(column)).transpose()
}

/// The ANSI/NIST finger position, if the row gives one.
pub(super) fn finger(row: Row) -> Result<Option<Position>, Error> {
    let cell = Some(row.get("finger")).filter(|cell| !cell.is_empty());
    cell.map(|cell| cell.parse::<Position>().map_err(|cause| row.error(cause))).transpose()
}

/// A pattern class, unless the cell is empty or `?`.
pub(super) fn class(row: Row, column: &str) -> Result<Option<PatternClass>, Error> {
    let cell = Some(row.get(column)).filter(|cell| !matches!(*cell, "" | "?"));
    let wrong = |cell| row.error(format!("`{cell}` in `{column}` must be A, T, L, R, W or ?"));
    cell.map(|cell| cell.parse().map_err(|_| wrong(cell))).transpose()
}
