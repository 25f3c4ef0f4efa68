use super::region::{Frame, clipped};
use super::*;
use crate::formats::ansi_nist::UNITS_PER_INCH;
use crate::formats::ansi_nist::record::{LogicalRecord, row};
use crate::formats::template::observed;
use crate::formats::{Error, Item};
use crate::geometry::{Bounds, Point};
use crate::print::{Markup, Minutia, MinutiaKind};

const MAX_MINUTIAE: usize = 999;

/// A minutia of unknown type must state how far off it may be: half a ridge period, in units.
const UNKNOWN_TYPE_RADIUS: u32 = 25;

/// Within this many pixels, a corresponding point is the marked feature itself.
const SAME_FEATURE: f32 = 0.5;

/// Puts the markup of `item`, whose pixels are `ppi` to the inch, into a Type-9 record.
pub fn write(record: &mut LogicalRecord, item: &Item, ppi: f32) -> Result<(), Error> {
    let (markup, efs) = (&observed(item)?, &item.efs);
    if markup.minutiae.len() > MAX_MINUTIAE {
        return Err(Error::invalid("EFS holds at most 999 minutiae"));
    }
    let frame = Frame::around(extent(item, markup), ppi / UNITS_PER_INCH)?;
    let mut region = row![frame.size.x, frame.size.y, frame.offset.x, frame.offset.y];
    region.extend(frame.polygon_text(&markup.roi));
    record.set_rows(REGION, [region]);

    let lean = efs.orientation.unwrap_or(Lean { degrees: 0, uncertainty: 180 });
    let degrees = 180 - (180 - i32::from(lean.degrees)).rem_euclid(360);
    record.set_rows(ORIENTATION, [row![degrees, lean.uncertainty.min(180)]]);
    record.set_rows(POSITIONS, item.positions().iter().map(|position| row![position]));
    record.set_rows(PATTERNS, efs.patterns.iter().map(|pattern| row![pattern]));
    if let Some(map) = &efs.quality {
        quality::write(record, frame, map);
    }
    record.set_rows(TONAL_REVERSAL, efs.tones_reversed.then(|| row!["N"]));
    record.set_rows(LATERAL_REVERSAL, efs.mirrored.then(|| row!["U"]));

    let point = |&at: &Point| frame.units(at).map(|number| number.to_string()).to_vec();
    record.set_rows(CORES, markup.cores.iter().map(point));
    record.set_rows(DELTAS, markup.deltas.iter().map(point));
    record.set_rows(MINUTIAE, markup.minutiae.iter().map(|one| minutia(one, frame)));
    let version = env!("CARGO_PKG_VERSION");
    record.set_rows(METHOD, efs.automatic.then(|| row![MINUTIAE, "AUTO", "Ridgeline", version]));
    let holes = markup.holes.iter().filter_map(|hole| frame.polygon_text(hole));
    record.set_rows(LOCAL_ISSUES, holes.map(|hole| row!["OTHER", hole, HOLE]));

    let assessment = efs.assessment.iter();
    record
        .set_rows(ASSESSMENT, assessment.map(|a| signed(row![a.value.code()], &a.by, &a.comment)));
    let correspondences = efs.correspondences.iter();
    record.set_rows(CORRESPONDENCES, correspondences.map(|one| correspondence(one, frame, markup)));
    record.set_rows(DETERMINATIONS, efs.determinations.iter().map(determination));
    Ok(())
}

/// The pixels that the record must reach: the region, or the image without one, and every feature.
fn extent(item: &Item, markup: &Markup) -> Bounds {
    let size = item.size();
    let image = Bounds { min: Point::default(), max: size.unwrap_or(Point::new(1e9, 1e9)) };
    let mut points = clipped(&markup.roi, image).0;
    if points.is_empty() {
        points.extend([image.min].into_iter().chain(size));
    }
    points.extend(markup.cores.iter().chain(&markup.deltas));
    points.extend(markup.minutiae.iter().map(|minutia| minutia.at));
    points.extend(item.efs.correspondences.iter().map(|one| one.at));
    Bounds::around(points).unwrap_or_default()
}

fn minutia(minutia: &Minutia, frame: Frame) -> Vec<String> {
    let [x, y] = frame.units(minutia.at);
    let degrees = minutia.direction.degrees().round() as u32 % 360;
    match minutia.kind {
        MinutiaKind::Ending => row![x, y, degrees, "E"],
        MinutiaKind::Bifurcation => row![x, y, degrees, "B"],
        MinutiaKind::Unknown => row![x, y, degrees, "X", UNKNOWN_TYPE_RADIUS],
    }
}

fn correspondence(one: &Correspondence, frame: Frame, markup: &Markup) -> Vec<String> {
    let minutiae: Vec<Point> = markup.minutiae.iter().map(|minutia| minutia.at).collect();
    let lists = [(MINUTIAE, &minutiae), (CORES, &markup.cores), (DELTAS, &markup.deltas)];
    let feature = lists.into_iter().find_map(|(field, points)| {
        Some((field, 1 + points.iter().position(|at| at.distance(one.at) < SAME_FEATURE)?))
    });
    let kind = |letter| if one.debatable { format!("D{letter}") } else { format!("{letter}") };
    let [x, y] = frame.units(one.at);
    match feature {
        Some((field, occurrence)) => row![one.label, kind('F'), field, occurrence],
        None => row![one.label, kind('P'), "", "", x, y],
    }
}

fn determination(one: &Determination) -> Vec<String> {
    let state = if one.is_final { "FINAL" } else { "PRELIMINARY" };
    signed(row![one.other, one.conclusion.code(), state], &one.by, &one.comment)
}

fn signed(mut items: Vec<String>, by: &Signer, comment: &str) -> Vec<String> {
    let time = by.time.map(timestamp).unwrap_or_default();
    items.extend(row![by.surname, by.given_name, by.affiliation, time]);
    items.extend((!comment.is_empty()).then(|| comment.to_owned()));
    items
}
