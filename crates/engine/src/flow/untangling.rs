//! Which of two flows in each cell belongs to which of two marks.
//!
//! Neighbouring cells vote on whether their flows continue one another as they are listed, or
//! crosswise. Patches of cells are then joined, the surest vote first, with their votes added up.

use std::collections::{BTreeMap, BinaryHeap};

use ndarray::Array2;

use crate::geometry::Orientation;

/// The cells that vote together. The further ones see across a blurred seam.
const NEIGHBOURS: [(usize, isize); 6] = [(0, 1), (1, 0), (0, 3), (3, 0), (2, 2), (2, -2)];
/// How far one mark's flow turns from a cell to the next, in radians, and for each further cell.
const TURN: (f32, f32) = (0.12, 0.06);
/// What a break in the flow counts against, where continuity counts 1 less this.
const BREAK: f32 = 0.3;

/// Each cell has two doubled flow vectors, whose lengths are the confidence in them. Gives for each
/// whether the two must be exchanged for the first to be of one mark throughout.
pub fn untangle(flows: &Array2<[[f32; 2]; 2]>) -> Array2<bool> {
    let columns = flows.ncols();
    let read = flows
        .map(|pair| pair.map(|flow| (Orientation::from_doubled(flow), flow[0].hypot(flow[1]))));
    let mut patches: Vec<Patch> = (0..flows.len()).map(Patch::of).collect();
    for ((row, column), ours) in read.indexed_iter().filter(|(_, pair)| pair[0].1 > 0.0) {
        for (down, across) in NEIGHBOURS {
            let other = (row + down, column.wrapping_add_signed(across));
            let Some(theirs) = read.get(other).filter(|pair| pair[0].1 > 0.0) else { continue };
            let spread = TURN.0 + TURN.1 * (down as f32).hypot(across as f32);
            let continues = |a: usize, b: usize| {
                let miss = ours[a].0.minus(theirs[b].0) / spread;
                ours[a].1 * theirs[b].1 * ((-0.5 * miss * miss).exp() - BREAK)
            };
            let vote = Vote {
                sum: continues(0, 0) + continues(1, 1) - continues(0, 1) - continues(1, 0),
                count: 1.0,
            };
            let (own, other) = (row * columns + column, other.0 * columns + other.1);
            patches[own].votes.insert(other, vote);
            patches[other].votes.insert(own, vote);
        }
    }
    // The bits of positive numbers are in their order.
    let sureness = |vote: &Vote| (vote.sum.abs() / vote.count.sqrt()).to_bits();
    let each = patches.iter().enumerate();
    let mut queue: BinaryHeap<(u32, usize, usize)> = each
        .flat_map(|(own, patch)| {
            patch.votes.range(own..).map(move |(&other, vote)| (sureness(vote), own, other))
        })
        .collect();
    let mut exchanged = vec![false; flows.len()];
    while let Some((queued, a, b)) = queue.pop() {
        let Some(&vote) = patches[a].votes.get(&b).filter(|vote| sureness(vote) == queued) else {
            continue;
        };
        let (kept, joined) =
            if patches[a].cells.len() >= patches[b].cells.len() { (a, b) } else { (b, a) };
        let (Patch { cells, votes }, sign) =
            (std::mem::take(&mut patches[joined]), vote.sum.signum());
        cells.iter().for_each(|&cell| exchanged[cell] ^= sign < 0.0);
        patches[kept].cells.extend(cells);
        for (other, vote) in votes {
            patches[other].votes.remove(&joined);
            if other != kept {
                let total = patches[kept].votes.entry(other).or_default();
                *total = Vote { sum: total.sum + sign * vote.sum, count: total.count + vote.count };
                let total = *total;
                patches[other].votes.insert(kept, total);
                queue.push((sureness(&total), kept, other));
            }
        }
    }
    Array2::from_shape_fn(flows.dim(), |(row, column)| exchanged[row * columns + column])
}

/// Positive where two patches continue one another as they stand.
#[derive(Clone, Copy, Default)]
struct Vote {
    sum: f32,
    count: f32,
}

#[derive(Default)]
struct Patch {
    cells: Vec<usize>,
    /// By the neighbouring patch.
    votes: BTreeMap<usize, Vote>,
}

impl Patch {
    fn of(cell: usize) -> Self {
        Self { cells: vec![cell], votes: BTreeMap::new() }
    }
}
