//! The ridge quality map: one subfield a row, one digit a cell.

use ndarray::Array2;

use super::region::Frame;
use super::{QUALITY_FORMAT, QUALITY_MAP};
use crate::formats::Error;
use crate::formats::ansi_nist::damaged;
use crate::formats::ansi_nist::record::{LogicalRecord, row};
use crate::geometry::Point;
use crate::print::Field;

/// The side of a cell that the standard recommends, in its units.
const GRID: f32 = 20.0;
const BEST: u8 = 5;

/// The largest region at the recommended grid has 6.25 million cells.
const MAX_CELLS: usize = 1 << 24;

pub(super) fn read(record: &LogicalRecord, frame: Frame) -> Result<Option<Field<u8>>, Error> {
    let (rows, format) = (record.rows(QUALITY_MAP), record.row(QUALITY_FORMAT));
    if rows.is_empty() {
        return Ok(None);
    }
    let grid = format.optional::<std::num::NonZeroU8>(0)?.map_or(GRID, |grid| grid.get().into());
    let run_lengths = format.text(1) == "RLE";
    let mut cells = Vec::new();
    let mut widths = Vec::new();
    for row in &rows {
        let before = cells.len();
        append(row.text(0), run_lengths, &mut cells).ok_or_else(|| row.unreadable(0))?;
        widths.push(cells.len() - before);
    }
    widths.dedup();
    let cells =
        Array2::from_shape_vec((rows.len(), widths[0]), cells).ok().filter(|_| widths.len() == 1);
    let cells = cells.ok_or_else(|| damaged("the quality map's rows differ in length"))?;
    Ok(Some(Field { origin: frame.bounds().min, step: grid * frame.pixels_per_unit, cells }))
}

/// With run lengths, the levels are `A` to `F`, each after its count unless that is one.
fn append(row: &str, run_lengths: bool, cells: &mut Vec<u8>) -> Option<()> {
    let lowest = if run_lengths { b'A' } else { b'0' };
    let mut count: usize = 0;
    for symbol in row.bytes() {
        if run_lengths && symbol.is_ascii_digit() {
            count = (count * 10 + usize::from(symbol - b'0')).min(MAX_CELLS);
        } else {
            let level = symbol.checked_sub(lowest).filter(|&level| level <= BEST)?;
            let length = Some(cells.len() + count.max(1)).filter(|&length| length < MAX_CELLS)?;
            cells.resize(length, level);
            count = 0;
        }
    }
    (count == 0).then_some(())
}

pub(super) fn write(record: &mut LogicalRecord, frame: Frame, quality: &Field<u8>) {
    let centres = |length: f32| (0..(length / GRID).ceil() as u32).map(|i| (i as f32 + 0.5) * GRID);
    let digit = |x, y| {
        let level = quality.get(frame.pixel(Point::new(x, y))).map_or(0, |&level| level.min(BEST));
        char::from(b'0' + level)
    };
    let digits = |y| centres(frame.size.x).map(|x| digit(x, y)).collect::<String>();
    record.set_rows(QUALITY_MAP, centres(frame.size.y).map(|y| row![digits(y)]));
    record.set_rows(QUALITY_FORMAT, [row![GRID, "UNC"]]);
}
