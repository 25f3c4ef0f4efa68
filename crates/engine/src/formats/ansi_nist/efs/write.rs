use super::region::{Frame, clipped};
use super::*;
use crate::formats::ansi_nist::record::{LogicalRecord, row};
use crate::formats::ansi_nist::{UNITS_PER_INCH, UNKNOWN_DATE};
use crate::formats::template::observed;
use crate::formats::{Error, Item};
use crate::geometry::{Bounds, Point};
use crate::print::{Markup, Minutia, MinutiaKind};

const MAX_MINUTIAE: usize = 999;
const MAX_POSITIONS: usize = 20;
const MAX_PATTERNS: usize = 7;
const MAX_DETECTIONS: usize = 99;

/// The position code for friction ridges from anywhere.
const ANY_SKIN: u8 = 18;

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
    // INTERPOL's table wants an offset of 0 left out.
    let offset = |units: f32| if units > 0.0 { units.to_string() } else { String::new() };
    let mut region =
        row![frame.size.x, frame.size.y, offset(frame.offset.x), offset(frame.offset.y)];
    region.extend(frame.polygon_text(&markup.roi));
    record.set_rows(REGION, [trimmed(region)]);

    let lean = efs.orientation.unwrap_or(Lean { degrees: 0, uncertainty: 180 });
    let degrees = 180 - (180 - i32::from(lean.degrees)).rem_euclid(360);
    record.set_rows(ORIENTATION, [row![degrees, lean.uncertainty.min(180)]]);
    let positions = Some(item.positions()).filter(|all| all.len() <= MAX_POSITIONS);
    record.set_rows(POSITIONS, positions.unwrap_or(vec![ANY_SKIN]).iter().map(|code| row![code]));
    // Leaving out one class of too many would rule it out, so none is given then.
    let patterns = efs.patterns.iter().filter(|_| efs.patterns.len() <= MAX_PATTERNS);
    record.set_rows(PATTERNS, patterns.map(|codes| codes.split(' ').map(Into::into).collect()));
    quality::write(record, frame, markup, efs);
    record.set_rows(TONAL_REVERSAL, efs.tones_reversed.map(|how| row![how.code()]));
    record.set_rows(LATERAL_REVERSAL, efs.mirrored.map(|how| row![how.code()]));

    let point = |&at: &Point| frame.units(at).map(|number| number.to_string()).to_vec();
    record.set_rows(CORES, markup.cores.iter().map(point));
    record.set_rows(DELTAS, markup.deltas.iter().map(point));
    record.set_rows(MINUTIAE, markup.minutiae.iter().map(|one| minutia(one, frame)));
    record.set_rows(METHOD, efs.detections.iter().take(MAX_DETECTIONS).map(detection));
    let holes = markup.holes.iter().filter_map(|hole| frame.polygon_text(hole));
    record.set_rows(LOCAL_ISSUES, holes.map(|hole| row!["OTHER", hole, HOLE]));

    record.set_rows(ASSESSMENT, efs.assessment.iter().map(assessment));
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

fn detection(one: &Detection) -> Vec<String> {
    let fields: Vec<_> = one.fields.iter().map(|field| format!("9.{field}")).collect();
    let fields = if fields.is_empty() { "ALL".into() } else { fields.join(",") };
    let source = row![fields, one.method.code(), cut(&one.vendor, 40), cut(&one.algorithm, 40)];
    let by = one.by.as_ref().map_or(vec![String::new(); 4], signer);
    trimmed([source, by, row![cut(&one.note, 99)]].concat())
}

fn assessment(one: &Assessment) -> Vec<String> {
    signed(row![one.value.code()], &one.by, &one.comment, one.complex)
}

fn determination(one: &Determination) -> Vec<String> {
    let state = if one.is_final { "FINAL" } else { "PRELIMINARY" };
    signed(row![one.other, one.conclusion.code(), state], &one.by, &one.comment, one.complex)
}

fn signed(decision: Vec<String>, by: &Signer, comment: &str, complex: bool) -> Vec<String> {
    let remarks = row![cut(comment, 200), if complex { COMPLEX } else { "" }];
    trimmed([decision, signer(by), remarks].concat())
}

/// All four items are mandatory.
fn signer(by: &Signer) -> Vec<String> {
    let name = |text: &str, most| {
        Some(cut(text, most)).filter(|name| !name.is_empty()).unwrap_or(NOT_GIVEN.into())
    };
    let time = by.time.map_or(format!("{UNKNOWN_DATE}000000Z"), timestamp);
    vec![name(&by.surname, 40), name(&by.given_name, 40), name(&by.affiliation, 99), time]
}

/// `text` within `most` bytes, and so within as many characters, with dots where it breaks off.
fn cut(text: &str, most: usize) -> String {
    match text.trim() {
        whole if whole.len() <= most => whole.into(),
        long => format!("{}...", &long[..long.floor_char_boundary(most - 3)]),
    }
}

fn trimmed(mut items: Vec<String>) -> Vec<String> {
    while items.pop_if(|item| item.is_empty()).is_some() {}
    items
}
