//! The ridge quality map: one subfield a row, one digit a cell.

use ndarray::Array2;

use super::region::Frame;
use super::{DEFINITIVE, Examination, QUALITY_FORMAT, QUALITY_MAP, UNRATED};
use crate::formats::Error;
use crate::formats::ansi_nist::damaged;
use crate::formats::ansi_nist::record::{LogicalRecord, row};
use crate::geometry::{Bounds, Point};
use crate::print::{Field, Markup, Minutia};

/// The side of a cell that the standard recommends, in its units.
const GRID: f32 = 20.0;
const BEST: u8 = 5;

/// The least confidence at which an examiner calls a minutia definitive: green, in GYRO.
const SURE: f32 = 0.8;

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

/// EFS gives a minutia no confidence but the map's level around it. So doubtful minutiae need a
/// map, even where nobody painted one. Ground that was not rated gets the level that claims least
/// about minutiae: that they are debatable there.
pub(super) fn write(record: &mut LogicalRecord, frame: Frame, markup: &Markup, efs: &Examination) {
    let least = if efs.is_automatic() { Minutia::CONFIDENT } else { SURE };
    let (sure, doubtful): (Vec<&Minutia>, Vec<_>) =
        markup.minutiae.iter().partition(|minutia| minutia.confidence >= least);
    if efs.quality.is_none() && doubtful.is_empty() {
        return;
    }
    let shape = [frame.size.y, frame.size.x].map(|length| (length / GRID).ceil() as usize);
    let (origin, step) = (frame.bounds().min, GRID * frame.pixels_per_unit);
    let whole = frame.polygon_text(&markup.roi).is_none();
    let mut region = Field { origin, step, cells: Array2::from_elem(shape, whole) };
    region.fill(&markup.roi, true);
    markup.holes.iter().for_each(|hole| region.fill(hole, false));
    let mut map = region.map(|at, &inside| match &efs.quality {
        _ if !inside => 0,
        painted => *painted.as_ref().and_then(|map| map.get(at)).unwrap_or(&UNRATED),
    });
    let mut rate_around = |minutiae: Vec<&Minutia>, rate: fn(u8) -> u8| {
        let reach = Point::new(step, step);
        for &Minutia { at, .. } in minutiae {
            for cell in region.cells_within(Bounds { min: at - reach, max: at + reach }) {
                map.cells[cell] = rate(map.cells[cell]);
            }
        }
    };
    rate_around(sure, |level| if level == UNRATED { DEFINITIVE } else { level });
    rate_around(doubtful, |level| level.min(DEFINITIVE - 1));
    let digit = |&level: &u8| {
        char::from(b'0' + if level == UNRATED { DEFINITIVE - 1 } else { level.min(BEST) })
    };
    let rows = map.cells.rows().into_iter();
    record.set_rows(QUALITY_MAP, rows.map(|cells| vec![cells.iter().map(digit).collect()]));
    record.set_rows(QUALITY_FORMAT, [row![GRID, "UNC"]]);
}
