//! The lines that lead from a chart's features to their labels.

use std::f32::consts::TAU;

use engine::geometry::Point;

/// For features within a square that reaches `half` each way from the origin, a place on its edge
/// for each. The places lie `gap` apart where there is room, and no two leaders cross.
pub fn leader_ends(features: &[Point], half: f32, gap: f32) -> Vec<Point> {
    let count = features.len();
    let mut bearings: Vec<_> = features.iter().map(|at| at.y.atan2(at.x)).zip(0..).collect();
    bearings.sort_by(|a, b| a.0.total_cmp(&b.0));
    let gap = (gap / half).min(TAU / count as f32);
    for index in (0..count).cycle().take(200 * count) {
        let next = (index + 1) % count;
        let apart = bearings[next].0 - bearings[index].0 + if next == 0 { TAU } else { 0.0 };
        let push = (gap - apart).max(0.0) / 2.0;
        bearings[index].0 -= push;
        bearings[next].0 += push;
    }
    let mut ends = vec![Point::default(); count];
    for (bearing, feature) in bearings {
        let (sin, cos) = bearing.sin_cos();
        ends[feature] = Point::new(cos, sin) * (half / cos.abs().max(sin.abs()));
    }
    // Two leaders that cross are shorter once they trade ends, so trading while that holds must
    // stop, and leaves none crossing.
    let length = |feature: usize, end: Point| {
        let step = features[feature] - end;
        f64::from(step.x).hypot(step.y.into())
    };
    let mut traded = true;
    while std::mem::take(&mut traded) {
        for (one, other) in (0..count).flat_map(|one| (0..one).map(move |other| (one, other))) {
            let now = length(one, ends[one]) + length(other, ends[other]);
            if length(one, ends[other]) + length(other, ends[one]) < now - 1e-6 {
                ends.swap(one, other);
                traded = true;
            }
        }
    }
    ends
}
