//! A palm: skin too broad for any finger. Its wrist is below, unless its fingers are.

use super::skin::Skin;
use super::slap::{Reading, finger, readings};
use super::{Kind, Split, UP};
use crate::geometry::{Bounds, Point};
use crate::print::{Position, Segment};

/// A palm has a pad of this radius, in analysis pixels, or else this much broad skin around a hollow.
const RADIUS: f32 = 430.0;
const AREA: f32 = 0.75e6;
/// Skin that lies this deep is no finger's that was pressed flat.
const BROAD: f32 = 150.0;
/// The shares of a palm that lie above the thenar, and on the thumb's side.
const UPPER: f32 = 0.36;
const THUMB_SIDE: f32 = 0.48;
/// The parts reach into each other and beyond the palm by this much, since none has a border.
const MARGIN: f32 = 70.0;

const UNKNOWN_PALM: u8 = 20;
const UPPER_PALMS: [u8; 2] = [26, 28];
const RIGHT_INTERDIGITAL: u8 = 31;

/// The interdigital, thenar and hypothenar of one hand.
fn parts(left: bool) -> impl Iterator<Item = Position> {
    (RIGHT_INTERDIGITAL + 3 * u8::from(left)..).take(3).filter_map(Position::from_code)
}

/// Whether the position is of a full, lower or upper palm, or of an unknown one.
pub(super) fn has_parts(stated: Position) -> bool {
    matches!(stated.code(), UNKNOWN_PALM | 21 | 23 | 25..=28 | 83 | 84)
}

pub(super) fn split(skin: &Skin, stated: Option<Position>) -> Option<Split> {
    let (depth, largest) = (&skin.depth, skin.pads.first()?);
    let body = depth.map(|_, &depth| depth >= BROAD).patches().into_iter().max_by_key(Vec::len)?;
    let area = body.len() as f32 * depth.step.powi(2);
    let bounds = Bounds::around(body)?.padded(BROAD, 1.0);
    let Point { x: width, y: height } = bounds.size();
    if stated.is_none() && largest.radius < RADIUS && (area < AREA || width.min(height) < 1100.0) {
        return None;
    }
    let stated = stated.filter(|stated| stated.code() != UNKNOWN_PALM);
    let is_left = stated.map(|stated| parts(true).any(|part| stated.may_show(part)));

    let is_possible = |reading: &Reading| match stated {
        Some(stated) => stated.may_show(finger(reading.left, 1)) && reading.count() >= 3,
        None => reading.count() == 4,
    };
    let pointing = |up: Point| {
        let height_of = |pad: usize| (skin.pads[pad].centre - bounds.centre()).dot(up);
        let beyond = |&pad: &usize| height_of(pad) > height / 2.0 + 2.0 * BROAD;
        let free: Vec<usize> = (0..skin.pads.len()).filter(beyond).collect();
        readings(&skin.pads, &free, up).into_iter().find(is_possible).filter(|it| it.merit > 15.0)
    };
    let upright = pointing(UP);
    let inverted = upright.is_none().then(|| pointing(UP * -1.0)).flatten();
    let is_inverted = inverted.is_some();
    let fingers = upright.or(inverted);
    let mut segments = skin.segments(&fingers.iter().flat_map(|it| it.named()).collect::<Vec<_>>());

    let mut add = |position: Position, shares: [f32; 4]| {
        let turned = [2, 3, 0, 1].map(|opposite| 1.0 - shares[opposite]);
        let [left, top, right, bottom] = if is_inverted { turned } else { shares };
        let corner = |x: f32, y: f32| bounds.min + Point::new(x * width, y * height);
        let part =
            Bounds { min: corner(left, top), max: corner(right, bottom) }.padded(MARGIN, 1.0);
        let part = Segment::upright(position, false, part);
        segments.push(Segment { outline: skin.within(&part.outline), ..part });
    };
    let mut remarks = Vec::new();
    match is_left.or(fingers.map(|reading| reading.left)) {
        Some(left) if stated.is_some_and(|stated| UPPER_PALMS.contains(&stated.code())) => {
            add(parts(left).next()?, [0.0, 0.0, 1.0, 1.0]);
        }
        Some(left) => {
            // The print of a right hand has its thumb on the left.
            let border = if left { 1.0 - THUMB_SIDE } else { THUMB_SIDE };
            let mut lower = [[0.0, UPPER, border, 1.0], [border, UPPER, 1.0, 1.0]];
            lower.rotate_left(usize::from(left));
            let boxes = [[0.0, 0.0, 1.0, UPPER]].into_iter().chain(lower);
            parts(left).zip(boxes).for_each(|(position, shares)| add(position, shares));
        }
        None => {
            add(Position::from_code(UNKNOWN_PALM)?, [0.0, 0.0, 1.0, 1.0]);
            remarks.push("taken for a palm: state which, and a list will name its parts".into());
        }
    }
    Some(Split { kind: Some(Kind::Palm), segments, remarks })
}
