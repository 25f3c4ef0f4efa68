//! Two-dimensional dynamic programming (Chen and Jain, as Prabhakar, 2001, outlines it): one set of
//! minutiae is warped onto the other so that as many as possible pair.
//!
//! Each minutia takes a displacement from a grid, and pays for differing from its neighbour in the
//! minimum spanning tree. On a tree the best displacements of all are found exactly, leaves first.

use engine::geometry::{Point, Rigid};
use engine::print::Minutia;

use super::params::carried;
use super::{ClassicParams, Landmarks, alignment};

/// Displacements along each axis, and the pixels between them.
const SIDE: usize = 17;
const STEP: f32 = 4.0;
const MIDDLE: usize = SIDE / 2;
/// Directions that differ by this many radians earn nothing.
const TWIST: f32 = 0.55;
/// Neighbours nearer than this many pixels may still part as if they were this far.
const SHORTEST_LINK: f32 = 12.0;

/// The merit of a subtree, for each displacement of its root.
type Merits = [[f32; SIDE]; SIDE];

struct Link {
    child: usize,
    parent: usize,
    /// Of one step of difference in displacement, in pairs.
    price: f32,
}

pub(super) fn score(probe: &Landmarks, exemplar: &Landmarks, params: &ClassicParams) -> f32 {
    let each = alignment::best(probe, exemplar, params).into_iter().map(|anchors| {
        let pose = params.refitted(anchors.pose, &probe.minutiae, &exemplar.minutiae);
        score_at(probe, exemplar, pose, params)
    });
    each.fold(0.0, f32::max)
}

fn score_at(probe: &Landmarks, exemplar: &Landmarks, pose: Rigid, params: &ClassicParams) -> f32 {
    let theirs = &exemplar.minutiae;
    let mut ours = carried(&probe.minutiae, pose);
    let stretch = warp(&mut ours, theirs, params);
    let pairs = params.pairs(&ours, theirs, params.warped_slack);
    let back = pose.inverse();
    let ours_alone = (0..ours.len())
        .filter(|&a| exemplar.sees(ours[a].at) && pairs.iter().all(|pair| pair.probe != a))
        .count();
    let theirs_alone = (0..theirs.len())
        .filter(|&b| probe.sees(back.apply(theirs[b].at)) && pairs.iter().all(|p| p.exemplar != b))
        .count();
    let credit = pairs.iter().map(|pair| pair.closeness).sum::<f32>() - stretch;
    let counts = [ours_alone, theirs_alone].map(|alone| alone + pairs.len());
    // The penalty scales the credit, so that scores of strangers stay ordered above zero.
    let paired = pairs.len() as f32;
    let kept = paired / (paired + params.unpaired * (ours_alone + theirs_alone) as f32).max(1.0);
    params.share(credit * kept, counts)
}

/// Moves `ours` to their best places, and gives the price of the stretching.
fn warp(ours: &mut [Minutia], theirs: &[Minutia], params: &ClassicParams) -> f32 {
    let links = spanning_tree(ours, params.stiffness);
    let mut merits: Vec<Merits> = ours.iter().map(|m| rewards(m, theirs, params)).collect();
    for link in links.iter().rev() {
        let passed = spread(merits[link.child], link.price);
        let own = merits[link.parent].as_flattened_mut();
        own.iter_mut().zip(passed.as_flattened()).for_each(|(own, passed)| *own += passed);
    }
    let Some(root) = merits.first() else { return 0.0 };
    let mut places = vec![choose(root, (MIDDLE, MIDDLE), 1e-3); ours.len()];
    let mut stretch = 0.0;
    for link in &links {
        places[link.child] = choose(&merits[link.child], places[link.parent], link.price);
        stretch += link.price * steps(places[link.child], places[link.parent]);
    }
    ours.iter_mut().zip(places).for_each(|(minutia, place)| minutia.at = minutia.at + shift(place));
    stretch
}

fn shift((row, column): (usize, usize)) -> Point {
    Point::new(column as f32 - MIDDLE as f32, row as f32 - MIDDLE as f32) * STEP
}

fn steps(a: (usize, usize), b: (usize, usize)) -> f32 {
    (a.0.abs_diff(b.0) + a.1.abs_diff(b.1)) as f32
}

/// Prim's tree from the first minutia. A parent is linked before its children.
fn spanning_tree(minutiae: &[Minutia], stiffness: f32) -> Vec<Link> {
    let mut outside: Vec<(usize, usize, f32)> =
        (1..minutiae.len()).map(|m| (m, 0, f32::MAX)).collect();
    let (mut links, mut newest) = (Vec::new(), 0);
    loop {
        for (child, parent, gap) in &mut outside {
            let distance = minutiae[*child].at.distance(minutiae[newest].at);
            if distance < *gap {
                (*parent, *gap) = (newest, distance);
            }
        }
        let nearest = (0..outside.len()).min_by(|&a, &b| outside[a].2.total_cmp(&outside[b].2));
        let Some((child, parent, gap)) = nearest.map(|at| outside.swap_remove(at)) else {
            return links;
        };
        links.push(Link { child, parent, price: stiffness * STEP / gap.max(SHORTEST_LINK) });
        newest = child;
    }
}

/// How well a minutia pairs at each displacement.
fn rewards(ours: &Minutia, theirs: &[Minutia], params: &ClassicParams) -> Merits {
    let radius = 2.0 * params.warped_slack;
    let mut merits = [[0.0_f32; SIDE]; SIDE];
    for other in theirs {
        let (gap, reach) = (other.at - ours.at, MIDDLE as f32 * STEP + radius);
        if gap.x.abs() > reach || gap.y.abs() > reach || !params.may_pair(ours, other) {
            continue;
        }
        let most = 1.0 - (other.direction.minus(ours.direction) / TWIST).powi(2);
        for (row, line) in merits.iter_mut().enumerate().filter(|_| most > 0.0) {
            if (gap.y - shift((row, 0)).y).abs() < radius {
                for (column, merit) in line.iter_mut().enumerate() {
                    let miss = gap - shift((row, column));
                    *merit = merit.max(most * (1.0 - miss.dot(miss) / (radius * radius)));
                }
            }
        }
    }
    merits
}

/// For each displacement of the parent, the child's best merit less the price of getting there.
fn spread(mut merits: Merits, price: f32) -> Merits {
    for _axis in 0..2 {
        let (down, up) =
            ((1..SIDE).map(|row| (row - 1, row)), (1..SIDE).rev().map(|row| (row, row - 1)));
        for (from, to) in down.chain(up) {
            let offered = merits[from];
            for (merit, offer) in merits[to].iter_mut().zip(offered) {
                *merit = if offer - price > *merit { offer - price } else { *merit };
            }
        }
        merits = std::array::from_fn(|row| std::array::from_fn(|column| merits[column][row]));
    }
    merits
}

fn choose(merits: &Merits, parent: (usize, usize), price: f32) -> (usize, usize) {
    let mut best = (merits[parent.0][parent.1], parent);
    for (row, line) in merits.iter().enumerate() {
        for (column, &merit) in line.iter().enumerate() {
            if merit > best.0 {
                let worth = merit - price * steps((row, column), parent);
                best = if worth > best.0 { (worth, (row, column)) } else { best };
            }
        }
    }
    best.1
}
