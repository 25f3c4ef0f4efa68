//! The Type-9 blocks that came before EFS: legacy, IAFIS and M1 (INCITS 378).

use super::record::{Items, LogicalRecord};
use super::{Examination, UNITS_PER_INCH, efs};
use crate::formats::resolution::Density;
use crate::formats::template::{confidence_of_quality, kind_of_code};
use crate::formats::{Error, Item};
use crate::geometry::{Direction, Point};
use crate::print::{Markup, Minutia, MinutiaKind};

/// Reads the richest block of a Type-9 `record` into `item`, at `ppi`. False if none is known.
pub(super) fn read(record: &LogicalRecord, ppi: f32, item: &mut Item) -> Result<bool, Error> {
    let has = |field| record.field(field).is_some();
    let pixels_per_unit = ppi / UNITS_PER_INCH;
    if has(efs::REGION) {
        (item.markup, item.efs) = efs::read(record, pixels_per_unit, item.size())?;
        return Ok(true);
    }
    let position_field;
    (item.markup, position_field) = if has(137) {
        (read_m1(record, ppi, item.print.is_some())?, 134)
    } else if has(23) {
        (read_packed(record, [21, 22, 23])?.map(|at| at * pixels_per_unit), 14)
    } else if has(12) {
        let upward = read_packed(record, [8, 9, 12])?.map(|at| at * pixels_per_unit);
        (crate::formats::template::flipped(&upward, item.size().map(|size| size.y)), 6)
    } else {
        return Ok(false);
    };
    // Decisions recorded about an earlier markup do not vouch for this one.
    let positions = efs::positions(record, position_field);
    item.efs = Examination { positions, ..Examination::default() };
    Ok(true)
}

fn read_m1(record: &LogicalRecord, ppi: f32, has_image: bool) -> Result<Markup, Error> {
    let number = |field| record.row(field).number::<u32>(0).unwrap_or_default();
    let stated = Density::coded(number(131), number(132), number(130));
    let own_ppi = stated.map_or(Ok(None), Density::ppi)?.or(has_image.then_some(ppi));
    let zoom = ppi / own_ppi.ok_or(Error::ScaleUnknown)?;
    let point = |row: &Items, at| Ok(Point::new(row.measure(at)?, row.measure(at + 1)?) * zoom);
    let points =
        |field| record.rows(field).iter().map(|row| point(row, 0)).collect::<Result<_, Error>>();
    let minutia = |row: &Items| {
        Ok(Minutia {
            at: point(row, 1)?,
            direction: Direction::from_degrees(2.0 * row.measure(3)?),
            kind: kind_of_code(row.optional(4)?.unwrap_or(0)),
            confidence: confidence_of_quality(row.optional(5)?.unwrap_or(0)),
        })
    };
    let minutiae = record.rows(137).iter().map(minutia).collect::<Result<_, Error>>()?;
    Ok(Markup { cores: points(139)?, deltas: points(140)?, minutiae, ..Markup::default() })
}

/// The legacy and IAFIS blocks pack a feature into digits, as `XXXXYYYY` or `XXXXYYYYTTT`.
fn read_packed(
    record: &LogicalRecord,
    [cores, deltas, minutiae]: [u16; 3],
) -> Result<Markup, Error> {
    let digits = |row: &Items, item, range: std::ops::Range<usize>| {
        let number = row.text(item).get(range).and_then(|digits| digits.parse::<u16>().ok());
        number.map(f32::from).ok_or_else(|| row.unreadable(item))
    };
    let point =
        |row: &Items, item| Ok(Point::new(digits(row, item, 0..4)?, digits(row, item, 4..8)?));
    let points =
        |field| record.rows(field).iter().map(|row| point(row, 0)).collect::<Result<_, Error>>();
    let minutia = |row: &Items| {
        // 0 is a manual mark and 1 an unrated one; from 2 on, higher is worse.
        let doubt = row.optional::<u8>(2)?.unwrap_or(0).saturating_sub(2);
        Ok(Minutia {
            at: point(row, 1)?,
            direction: Direction::from_degrees(digits(row, 1, 8..11)?),
            kind: match row.text(3) {
                "A" => MinutiaKind::Ending,
                "B" => MinutiaKind::Bifurcation,
                _ => MinutiaKind::Unknown,
            },
            confidence: (1.0 - f32::from(doubt) / 64.0).max(0.01),
        })
    };
    let minutiae = record.rows(minutiae).iter().map(minutia).collect::<Result<_, Error>>()?;
    Ok(Markup { cores: points(cores)?, deltas: points(deltas)?, minutiae, ..Markup::default() })
}
