use jiff::civil::DateTime;
use jiff::tz::Offset;

use super::region::{Frame, rectangle};
use super::*;
use crate::formats::Error;
use crate::formats::ansi_nist::UNKNOWN_DATE;
use crate::formats::ansi_nist::record::{Items, LogicalRecord};
use crate::geometry::{Direction, Point, Polygon};
use crate::print::{Field, Markup, Minutia, MinutiaKind};

/// The confidence given to the minutiae that the quality map does not call definitive.
const DEBATABLE: f32 = 0.3;

pub fn read(
    record: &LogicalRecord,
    pixels_per_unit: f32,
    image_size: Option<Point>,
) -> Result<(Markup, Examination), Error> {
    let frame = Frame::read(&record.row(REGION), pixels_per_unit)?;
    let quality = quality::read(record, frame)?;
    let points = |field| each(record, field, |row| frame.read_point(row, 0));
    let issues = record.rows(LOCAL_ISSUES);
    let holes = issues.iter().filter(|row| row.text(2) == HOLE);
    let markup = Markup {
        roi: outline(record, frame, image_size)?,
        holes: holes.map(|row| frame.read_polygon(row, 1)).collect::<Result<_, _>>()?,
        cores: points(CORES)?,
        deltas: points(DELTAS)?,
        minutiae: each(record, MINUTIAE, |row| minutia(row, frame, quality.as_ref()))?,
        ..Markup::default()
    };
    let lean = record.row(ORIENTATION);
    let orientation = Lean {
        degrees: lean.optional(0)?.unwrap_or(0),
        uncertainty: lean.optional(1)?.unwrap_or(15),
    };
    let located = each(record, CORRESPONDENCES, |row| correspondence(row, frame, &markup))?;
    let examination = Examination {
        orientation: Some(orientation).filter(|lean| lean.uncertainty < 180),
        positions: positions(record, POSITIONS),
        patterns: each(record, PATTERNS, |row| Ok(row.rest(0).join(" ").trim_end().into()))?,
        quality,
        tones_reversed: record.row(TONAL_REVERSAL).text(0).parse().ok(),
        mirrored: record.row(LATERAL_REVERSAL).text(0).parse().ok(),
        detections: record.rows(METHOD).iter().filter_map(detection).collect(),
        assessment: each(record, ASSESSMENT, assessment)?.pop(),
        correspondences: located.into_iter().flatten().collect(),
        determinations: each(record, DETERMINATIONS, determination)?,
    };
    Ok((markup, examination))
}

pub fn positions(record: &LogicalRecord, field: u16) -> Vec<u8> {
    record.rows(field).iter().filter_map(|row| row.number::<u8>(0).ok()).collect()
}

fn each<T>(
    record: &LogicalRecord,
    field: u16,
    read: impl Fn(&Items) -> Result<T, Error>,
) -> Result<Vec<T>, Error> {
    record.rows(field).iter().map(read).collect()
}

/// The polygon, else the rectangle. A bare rectangle around the whole image marks nothing.
fn outline(
    record: &LogicalRecord,
    frame: Frame,
    image_size: Option<Point>,
) -> Result<Polygon, Error> {
    let polygon = frame.read_polygon(&record.row(REGION), 4)?;
    let whole = image_size.is_some_and(|size| frame.bounds().size().distance(size) < 3.0);
    Ok(if polygon.is_empty() && !whole { rectangle(frame.bounds()) } else { polygon })
}

fn minutia(row: &Items, frame: Frame, quality: Option<&Field<u8>>) -> Result<Minutia, Error> {
    let at = frame.read_point(row, 0)?;
    let debatable = quality.and_then(|map| map.get(at)).is_some_and(|&level| level < DEFINITIVE);
    Ok(Minutia {
        at,
        direction: Direction::from_degrees(row.measure(2)?),
        kind: match row.text(3) {
            "E" => MinutiaKind::Ending,
            "B" => MinutiaKind::Bifurcation,
            _ => MinutiaKind::Unknown,
        },
        confidence: if debatable { DEBATABLE } else { 1.0 },
    })
}

/// `None` for a feature that is absent here, or of a kind that markup does not hold.
fn correspondence(
    row: &Items,
    frame: Frame,
    markup: &Markup,
) -> Result<Option<Correspondence>, Error> {
    let at = match row.text(1) {
        "P" | "DP" => frame.read_point(row, 4)?,
        "F" | "DF" => {
            let index = row.number::<usize>(3)?.wrapping_sub(1);
            let feature = match row.number(2)? {
                CORES => markup.cores.get(index),
                DELTAS => markup.deltas.get(index),
                MINUTIAE => markup.minutiae.get(index).map(|minutia| &minutia.at),
                _ => return Ok(None),
            };
            *feature.ok_or_else(|| row.unreadable(3))?
        }
        _ => return Ok(None),
    };
    let (label, debatable) = (row.text(0).to_owned(), row.text(1).starts_with('D'));
    Ok(Some(Correspondence { label, at, debatable }))
}

fn assessment(row: &Items) -> Result<Assessment, Error> {
    let (comment, complex) = (row.text(5).to_owned(), row.text(6) == COMPLEX);
    Ok(Assessment { value: row.number(0)?, by: signer(row, 1), comment, complex })
}

/// `None` if it names no field or no method.
fn detection(row: &Items) -> Option<Detection> {
    // Release 0.1.0 wrote `331` for `9.331`.
    let field = |tag: &str| tag.trim().trim_start_matches("9.").parse().ok();
    let fields = match row.text(0) {
        "ALL" => Vec::new(),
        listed => listed.split(',').map(field).collect::<Option<_>>()?,
    };
    Some(Detection {
        fields,
        method: row.text(1).parse().ok()?,
        vendor: row.text(2).to_owned(),
        algorithm: row.text(3).to_owned(),
        by: Some(signer(row, 4)).filter(|by| *by != Signer::default()),
        note: row.text(8).to_owned(),
    })
}

fn determination(row: &Items) -> Result<Determination, Error> {
    Ok(Determination {
        other: row.number(0)?,
        conclusion: row.number(1)?,
        is_final: row.text(2) == "FINAL",
        by: signer(row, 3),
        comment: row.text(7).to_owned(),
        complex: row.text(8) == COMPLEX,
    })
}

fn signer(row: &Items, first: usize) -> Signer {
    let [surname, given_name, affiliation, time] =
        std::array::from_fn(|index| match row.text(first + index) {
            NOT_GIVEN => String::new(),
            text if text.starts_with(UNKNOWN_DATE) => String::new(),
            text => text.to_owned(),
        });
    // Some programs write the date alone.
    let digits = format!("{:0<14}", time.trim_end_matches('Z'));
    let time = DateTime::strptime("%Y%m%d%H%M%S", digits).and_then(|t| Offset::UTC.to_timestamp(t));
    Signer { surname, given_name, affiliation, time: time.ok() }
}
