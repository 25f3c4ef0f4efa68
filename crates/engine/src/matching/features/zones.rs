//! Skin of any extent, cut into zones that are each as large as a finger. A search treats a zone as it
//! treats a rolled print, so all of a palm or card is searched, at a cost that grows with its area.

use crate::geometry::{Bounds, Point};
use crate::print::{Field, Mask, Minutia};

/// The spacing at which skin is told from bare paper, in pixels.
const STEP: f32 = 16.0;
/// Skin of up to this many square pixels, and this long, is one finger and one zone.
const FINGER_AREA: f32 = 400_000.0;
const FINGER_LENGTH: f32 = 1000.0;
/// Larger skin has square zones of this side, at most this far apart. Most of any mark lies in one.
const SIDE: f32 = 448.0;
const STRIDE: f32 = 272.0;

/// `clarity` is that of the ridges. There is always a zone, and every minutia lies in one.
pub(super) fn zones(clarity: &Field<f32>, minutiae: &[Minutia]) -> Vec<Bounds> {
    let skin = Mask::from_fn(clarity.bounds(), STEP, |at| clarity.sample(at) > 0.05);
    let places: Vec<Point> = skin.points().collect();
    if is_finger(&places) {
        return vec![clarity.bounds()];
    }
    let places: Vec<Point> = places.into_iter().chain(minutiae.iter().map(|m| m.at)).collect();
    // Growing it bridges creases.
    let patches = Mask::of_points(&places, STEP, STEP).grown().patches();
    let mut zones: Vec<(Bounds, Vec<usize>)> = (patches.iter().flat_map(|patch| cover(patch)))
        .map(|zone| {
            (zone, (0..minutiae.len()).filter(|&m| zone.contains(minutiae[m].at)).collect())
        })
        .collect();
    zones.sort_by_key(|(_, held)| std::cmp::Reverse(held.len()));
    let mut kept: Vec<Bounds> = Vec::new();
    for (zone, held) in zones {
        let holds_all = |other: &Bounds| held.iter().all(|&m| other.contains(minutiae[m].at));
        if !kept.iter().any(holds_all) {
            kept.push(zone);
        }
    }
    kept
}

fn is_finger(places: &[Point]) -> bool {
    let size = Bounds::around(places.iter().copied()).unwrap_or_default().size();
    places.len() as f32 * STEP * STEP <= FINGER_AREA && size.x.max(size.y) <= FINGER_LENGTH
}

fn cover(patch: &[Point]) -> Vec<Bounds> {
    let whole = Bounds::around(patch.iter().copied()).unwrap_or_default().padded(STEP / 2.0, 1.0);
    if is_finger(patch) {
        return vec![whole];
    }
    let starts = |first: f32, length: f32| {
        let spare = (length - SIDE).max(0.0);
        let steps = (spare / STRIDE).ceil();
        (0..=steps as usize).map(move |step| first + spare * step as f32 / steps.max(1.0))
    };
    let corners = starts(whole.min.y, whole.size().y)
        .flat_map(|y| starts(whole.min.x, whole.size().x).map(move |x| Point::new(x, y)));
    let squares = corners.map(|min| Bounds { min, max: min + Point::new(SIDE, SIDE) });
    squares.filter(|square| patch.iter().any(|&at| square.contains(at))).collect()
}
