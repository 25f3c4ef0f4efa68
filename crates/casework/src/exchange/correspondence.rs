//! The fields of a COMP that follow from the examiner's pairs: the area that they span in each
//! impression (9.360), and the turn that lays one impression on the other (9.363).

use engine::formats::Item;
use engine::formats::ansi_nist::{LogicalRecord, Transaction};
use engine::geometry::{Point, Polygon, Rigid};

use crate::Error;

const REGION: u16 = 300;
const AREA: u16 = 360;
const ROTATION: u16 = 363;
const END_OF_ITEM: &str = "\x1f";
const UNITS_PER_INCH: f32 = 2540.0;
const MOST_VERTICES: usize = 99;

/// The bytes of `comparison` with those fields. No turn lays a mirror image on its source, so none
/// is stated where only one of the two is mirrored.
pub(super) fn completed(comparison: &Transaction) -> Result<Vec<u8>, Error> {
    let (items, mut records) = (comparison.items("", None)?, comparison.records().to_vec());
    let [first, second] = &items[..] else { return Err(Error::Missing("comparison")) };
    for (ours, theirs) in [(first, second), (second, first)] {
        let is_ours = |record: &&mut LogicalRecord| record.kind() == 9 && record.idc() == ours.idc;
        let Some((record, other)) = records.iter_mut().find(is_ours).zip(theirs.idc) else {
            continue;
        };
        let other = other.to_string();
        if let Some(outline) = area(record, ours) {
            let items = [&other, &outline, "The area that the paired features span"];
            record.set(AREA, items.join(END_OF_ITEM).as_bytes());
        }
        let can_turn = ours.efs.mirrored.is_some() == theirs.efs.mirrored.is_some();
        if let Some(degrees) = rotation(theirs, ours).filter(|_| can_turn) {
            record.set(ROTATION, format!("{other}{END_OF_ITEM}{degrees}").as_bytes());
        }
    }
    Ok(records.iter().flat_map(LogicalRecord::to_bytes).collect())
}

/// The paired places in EFS's units, from the corner of the image.
fn places(item: &Item) -> Vec<Point> {
    let units = |at: Point| Some(at * (UNITS_PER_INCH / item.ppi()?));
    item.efs.correspondences.iter().filter_map(|one| units(one.at)).collect()
}

/// Counterclockwise, from -179 to 180.
fn rotation(from: &Item, onto: &Item) -> Option<i32> {
    let pairs: Vec<_> = places(from).into_iter().zip(places(onto)).collect();
    let degrees = Rigid::fit(&pairs).filter(|_| pairs.len() > 1)?.rotation.to_degrees();
    Some(180 - (180 - degrees.round() as i32).rem_euclid(360))
}

/// As EFS writes a polygon, from the corner of the record's region.
fn area(record: &LogicalRecord, item: &Item) -> Option<String> {
    let region = record.text(REGION)?;
    let offset = |index| region.split(END_OF_ITEM).nth(index).and_then(|it| it.parse().ok());
    let corner = Point::new(offset(2).unwrap_or(0.0), offset(3).unwrap_or(0.0));
    let whole = |at: Point| Point::new(at.x.round().max(0.0), at.y.round().max(0.0));
    let Polygon(outline) = hull(places(item).into_iter().map(|at| whole(at - corner)).collect());
    let kept = outline.iter().step_by(outline.len().div_ceil(MOST_VERTICES).max(1));
    let vertices: Vec<_> = kept.map(|at| format!("{},{}", at.x as u32, at.y as u32)).collect();
    (vertices.len() > 2).then(|| vertices.join("-"))
}

/// The convex hull, by Andrew's monotone chain.
fn hull(mut points: Vec<Point>) -> Polygon {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut outline = Vec::new();
    for _side in 0..2 {
        let mut chain: Vec<Point> = Vec::new();
        for &next in &points {
            while let [.., a, b] = chain[..]
                && (b.x - a.x) * (next.y - a.y) <= (b.y - a.y) * (next.x - a.x)
            {
                chain.pop();
            }
            chain.push(next);
        }
        chain.pop();
        outline.append(&mut chain);
        points.reverse();
    }
    Polygon(outline)
}
