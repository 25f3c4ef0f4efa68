//! Where the cores and deltas that the examiner did not mark might be.

use std::f32::consts::TAU;

use super::{BLOCK, find_singular_points, smoothed};
use crate::geometry::Point;
use crate::print::{FlowField, Mask, SingularPoints};

/// A finger has at most two of each.
const MOST: usize = 2;
/// A found point this near to a marked one of its kind is the same point, in pixels.
const SAME_POINT: f32 = 40.0;
/// How far outside the region a virtual partner is put, in pixels.
const VIRTUAL_MARGIN: f32 = 48.0;

/// Sets of singular points to try, each holding all that were marked: first with those that
/// `local` flow shows, then as marked, then with a virtual partner on each side of the region.
pub fn singular_placements(
    marked: &SingularPoints,
    local: &FlowField,
    region: &Mask,
) -> Vec<SingularPoints> {
    let mut placements: Vec<SingularPoints> = [0.6 * BLOCK, 1.5 * BLOCK]
        .into_iter()
        .map(|sigma| {
            let found = find_singular_points(&smoothed(local, sigma), |at| region.contains(at));
            SingularPoints {
                cores: completed(&marked.cores, found.cores, local),
                deltas: completed(&marked.deltas, found.deltas, local),
            }
        })
        .collect();
    placements.push(marked.clone());
    let unpaired = marked.cores.len().abs_diff(marked.deltas.len()) > 0;
    for place in places_around(region).filter(|_| unpaired) {
        let mut paired = marked.clone();
        if paired.cores.len() > paired.deltas.len() {
            &mut paired.deltas
        } else {
            &mut paired.cores
        }
        .push(place);
        placements.push(paired);
    }
    let mut distinct = Vec::new();
    for placement in placements {
        if !distinct.contains(&placement) {
            distinct.push(placement);
        }
    }
    distinct
}

/// The marked points, then those found with the surest flow around them.
fn completed(marked: &[Point], mut found: Vec<Point>, local: &FlowField) -> Vec<Point> {
    for &point in marked {
        // Each marked point accounts for one found point, even if it was put a little off.
        let nearest = (0..found.len())
            .min_by(|&a, &b| found[a].distance(point).total_cmp(&found[b].distance(point)));
        nearest.map(|index| found.remove(index));
    }
    found.retain(|&at| marked.iter().all(|&point| point.distance(at) > SAME_POINT / 2.0));
    let sureness = |at: Point| -> f32 {
        let around = (0..8).map(|i| {
            local.sample(at + Point::new(SAME_POINT / 2.0, 0.0).rotated(i as f32 * TAU / 8.0))
        });
        around.map(|[cos, sin]| cos.hypot(sin)).sum()
    };
    found.sort_by(|&a, &b| sureness(b).total_cmp(&sureness(a)));
    marked
        .iter()
        .copied()
        .chain(found.into_iter().take(MOST.saturating_sub(marked.len())))
        .collect()
}

fn places_around(region: &Mask) -> impl Iterator<Item = Point> {
    let bounds = crate::geometry::Bounds::around(region.points()).unwrap_or_default();
    let reach = bounds.size() * 0.5 + Point::new(VIRTUAL_MARGIN, VIRTUAL_MARGIN);
    [(-0.8, 0.8), (0.8, 0.8), (-0.8, -0.8), (0.8, -0.8)]
        .into_iter()
        .map(move |(x, y)| bounds.centre() + Point::new(x * reach.x, y * reach.y))
}
