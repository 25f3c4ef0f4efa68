//! Alignment by the ridges on which minutiae lie (Jain, Hong and Bolle, 1997), for the string and
//! dynamic matchers.

use engine::geometry::Rigid;

use super::landmarks::{Anchor, NEIGHBOURS, RIDGE_SAMPLES};
use super::{ClassicParams, Landmarks};

/// Neighbours this far apart, in pixels, or with this cosine between them, no longer agree.
const NEIGHBOUR_REACH: f32 = 13.0;
const NEIGHBOUR_COSINE: f32 = 0.9;

/// Two anchor minutiae, and the motion that lays their ridges on each other.
pub(super) struct Alignment {
    pub probe: usize,
    pub exemplar: usize,
    pub pose: Rigid,
}

/// Of the pairs whose ridges are alike, those under which most of the neighbouring minutiae pair.
pub(super) fn best(
    probe: &Landmarks,
    exemplar: &Landmarks,
    params: &ClassicParams,
) -> Vec<Alignment> {
    let mut found = Vec::new();
    for (a, ours) in probe.anchors.iter().enumerate() {
        for (b, theirs) in exemplar.anchors.iter().enumerate() {
            let turn = theirs.axis.minus(ours.axis);
            if turn.abs() <= params.max_rotation
                && ridge_gap(ours, theirs) <= params.ridge_tolerance
                && params.may_pair(&probe.minutiae[a], &exemplar.minutiae[b])
            {
                found.push((agreement(ours, theirs), a, b, turn));
            }
        }
    }
    let count = params.poses.min(found.len());
    if count < found.len() {
        found.select_nth_unstable_by(count, |a, b| b.0.total_cmp(&a.0));
    }
    let aligned = |&(_, a, b, turn): &(f32, usize, usize, f32)| Alignment {
        probe: a,
        exemplar: b,
        pose: Rigid::pinning(probe.minutiae[a].at, exemplar.minutiae[b].at, turn),
    };
    found[..count].iter().map(aligned).collect()
}

fn ridge_gap(ours: &Anchor, theirs: &Anchor) -> f32 {
    let samples = ours.ridge.as_flattened().iter().zip(theirs.ridge.as_flattened());
    samples.map(|(a, b)| (a - b).abs()).sum::<f32>() / (2 * RIDGE_SAMPLES) as f32
}

fn agreement(ours: &Anchor, theirs: &Anchor) -> f32 {
    let [x, y, cos, sin] = &theirs.neighbours;
    let mut best = [0.0_f32; NEIGHBOURS];
    for place in 0..NEIGHBOURS {
        let own = ours.neighbours.each_ref().map(|part| part[place]);
        for lane in 0..NEIGHBOURS {
            let square = (x[lane] - own[0]).powi(2) + (y[lane] - own[1]).powi(2);
            let alike = cos[lane] * own[2] + sin[lane] * own[3] > NEIGHBOUR_COSINE;
            let nearness = f32::from(alike) - square * NEIGHBOUR_REACH.powi(-2);
            best[lane] = if nearness > best[lane] { nearness } else { best[lane] };
        }
    }
    best.iter().sum()
}
