//! The generalised Hough transform (Ratha, Karu, Chen and Jain, 1996): every pair of minutiae votes
//! for a rotation, a scale and a shift.

use std::f32::consts::TAU;

use engine::geometry::{Bounds, Direction, Point, Rigid};
use engine::print::Minutia;

use super::params::carried;
use super::{ClassicParams, Landmarks};

const TURNS: usize = 36;
/// A vote goes to the four nearest cells of this side, in pixels.
const CELL: f32 = 12.0;
/// Cells along each axis of the shift. Shifts beyond them wrap around, which only adds stray votes.
const CELLS: usize = 64;

struct Peak {
    votes: u16,
    scale: f32,
    pose: Rigid,
}

pub(super) fn score(probe: &Landmarks, exemplar: &Landmarks, params: &ClassicParams) -> f32 {
    let theirs = &exemplar.minutiae;
    let middle = bounds(&probe.minutiae).centre();
    let scaled = |scale: f32| -> Vec<Minutia> {
        probe.minutiae.iter().map(|m| Minutia { at: (m.at - middle) * scale, ..*m }).collect()
    };
    let mut peaks = peaks(&scaled(1.0), theirs, params);
    peaks.sort_by_key(|peak| std::cmp::Reverse(peak.votes));
    let each = peaks.iter().take(2 * params.poses).map(|peak| {
        let ours = scaled(peak.scale);
        let ours = carried(&ours, params.refitted(peak.pose, &ours, theirs));
        let pairs = params.pairs(&ours, theirs, params.rigid_slack);
        let common = bounds(&ours).clipped(bounds(theirs)).padded(params.rigid_slack, 1.0);
        let within =
            |minutiae: &[Minutia]| minutiae.iter().filter(|m| common.contains(m.at)).count();
        params.share(pairs.iter().map(|pair| pair.closeness).sum(), [within(&ours), within(theirs)])
    });
    each.fold(0.0, f32::max)
}

fn bounds(minutiae: &[Minutia]) -> Bounds {
    Bounds::around(minutiae.iter().map(|m| m.at)).unwrap_or_default()
}

/// The most voted shift at each rotation and scale.
fn peaks(ours: &[Minutia], theirs: &[Minutia], params: &ClassicParams) -> Vec<Peak> {
    let mut voters = vec![Vec::new(); TURNS];
    for (a, b) in ours.iter().flat_map(|a| theirs.iter().map(move |b| (a, b))) {
        let turn = b.direction.minus(a.direction);
        if turn.abs() <= params.max_rotation && params.may_pair(a, b) {
            let below = (Direction::from_radians(turn).radians() / TAU * TURNS as f32) as usize;
            [below, below + 1].iter().for_each(|bin| voters[bin % TURNS].push((a.at, b.at)));
        }
    }
    let mut votes = vec![0_u16; CELLS * CELLS];
    let mut peaks = Vec::new();
    for (bin, voters) in voters.iter().enumerate() {
        let rotation = bin as f32 * TAU / TURNS as f32;
        let [across, down] =
            [(1.0, 0.0), (0.0, 1.0)].map(|axis| Point::from(axis).rotated(rotation));
        for scale in params.scales {
            votes.fill(0);
            let mut best = Peak { votes: 0, scale, pose: Rigid::default() };
            for &(from, to) in voters {
                let shift = to - (across * from.x + down * from.y) * scale;
                let [column, row] = [shift.x, shift.y].map(|part| (part / CELL + 4096.0) as usize);
                for (right, below) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
                    let place =
                        (row % CELLS + below) % CELLS * CELLS + (column % CELLS + right) % CELLS;
                    votes[place] += 1;
                    if votes[place] > best.votes {
                        let cell =
                            Point::new(column as f32 + right as f32, row as f32 + below as f32);
                        let shift = (cell - Point::new(4096.0, 4096.0)) * CELL;
                        best = Peak { votes: votes[place], scale, pose: Rigid { rotation, shift } };
                    }
                }
            }
            peaks.extend((best.votes > 0).then_some(best));
        }
    }
    peaks
}
