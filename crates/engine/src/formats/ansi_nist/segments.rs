//! The boxes that a Type-14 or Type-15 record draws around its fingers.

use super::record::{Items, LogicalRecord};
use crate::geometry::{Bounds, Point, Polygon};
use crate::print::{Position, Segment};

/// Upright boxes, and polygons.
const BOXES: u16 = 21;
const POLYGONS: u16 = 25;
const MOST_VERTICES: usize = 99;

/// A polygon prevails over the same finger's box. Whatever cannot be read, or lies off an image of
/// this `size`, is named in `warnings`.
pub(super) fn read(
    record: &LogicalRecord,
    size: Point,
    warnings: &mut Vec<String>,
) -> Vec<Segment> {
    let fields: &[u16] = match record.kind() {
        14 => &[POLYGONS, BOXES],
        15 => &[BOXES],
        _ => &[],
    };
    let image = Bounds { min: Point::default(), max: size };
    let mut segments: Vec<Segment> = Vec::new();
    for &field in fields {
        for row in record.rows(field).iter().filter(|row| row.filled().next().is_some()) {
            let is_sound = |segment: &Segment| {
                let held = segment.outline.bounds().unwrap_or_default().clipped(image).size();
                held.x.min(held.y) >= 1.0
            };
            match segment(row, field).filter(is_sound) {
                Some(new) if segments.iter().any(|own| own.position == new.position) => {}
                Some(new) => segments.push(new),
                None => warnings.push(format!(
                    "field {}.{field:03} has a box that is of no finger or holds none of the image, so it is left out",
                    record.kind()
                )),
            }
        }
    }
    segments
}

fn segment(row: &Items, field: u16) -> Option<Segment> {
    let stated = Position::from_code(row.number(0).ok()?)?;
    let position = if stated.is_palm() { stated } else { stated.sole_finger()? };
    let point = |x: usize, y: usize| Some(Point::new(row.measure(x).ok()?, row.measure(y).ok()?));
    if field == BOXES {
        // Left, right, top and bottom.
        return Some(Segment::upright(
            position,
            false,
            Bounds::around([point(1, 3)?, point(2, 4)?])?,
        ));
    }
    let count = row.number::<usize>(1).ok().filter(|count| (3..=MOST_VERTICES).contains(count))?;
    let vertices =
        (1..=count).map(|vertex| point(2 * vertex, 2 * vertex + 1)).collect::<Option<_>>()?;
    Some(Segment { position, rolled: false, outline: Polygon(vertices) })
}
