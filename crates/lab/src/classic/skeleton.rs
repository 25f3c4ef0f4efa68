//! Minutia types from thinned ridges (Prabhakar, 2001): one neighbour makes an ending, and more than
//! two a bifurcation.

use engine::geometry::{Bounds, Direction, Point};
use engine::print::{Field, FlowField, Mask, Minutia, MinutiaKind};
use ndarray::Array2;

/// How far from a minutia the skeleton's own is sought, in pixels.
const REACH: f32 = 8.0;
/// How many pixels a minutia's lines are followed, to tell which way it points.
const TRACE: usize = 12;
/// The eight neighbours, clockwise from above.
const AROUND: [(isize, isize); 8] =
    [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)];

/// Ridges one pixel wide.
#[derive(Debug, Clone, PartialEq)]
pub struct Skeleton(Mask);

impl Skeleton {
    /// Thins the parts of `enhanced` that are below zero (Guo and Hall, 1989).
    pub fn of(enhanced: &Field<f32>) -> Self {
        let mut ridges = enhanced.cells.mapv(|value| value < 0.0);
        let mut left: Vec<_> =
            ridges.indexed_iter().filter(|(_, on)| **on).map(|(at, _)| at).collect();
        loop {
            let before = left.len();
            for side in [0, 4] {
                let peeled: Vec<_> =
                    left.extract_if(.., |at| is_spare(ring(&ridges, *at), side)).collect();
                peeled.into_iter().for_each(|at| ridges[at] = false);
            }
            if left.len() == before {
                return Self(enhanced.with(ridges));
            }
        }
    }

    /// The type of the skeleton's nearest ending or fork, if there is one near.
    pub fn kind(&self, minutia: &Minutia) -> MinutiaKind {
        let Self(ridges) = self;
        let near =
            ridges.cells_within(Bounds { min: minutia.at, max: minutia.at }.padded(REACH, 1.0));
        let features =
            near.filter_map(|at| Some((ridges.centre(at).distance(minutia.at), self.kind_at(at)?)));
        features.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, kind)| kind).unwrap_or_default()
    }

    /// Every ending and fork. Each points along `flow`, to the side where more of its lines lie.
    pub fn minutiae(&self, flow: &FlowField) -> Vec<Minutia> {
        let minutia = |(cell, _)| {
            let (kind, at) = (self.kind_at(cell)?, self.0.centre(cell));
            let along = flow.orientation(at).unit();
            let lean: f32 = self.lines_from(cell).map(|end| (end - at).dot(along)).sum();
            let direction = Direction::of(along * 1.0_f32.copysign(lean));
            Some(Minutia { at, direction, kind, confidence: 1.0 })
        };
        self.0.cells.indexed_iter().filter(|(_, on)| **on).filter_map(minutia).collect()
    }

    fn kind_at(&self, at: (usize, usize)) -> Option<MinutiaKind> {
        let ring = self.0.cells[at].then(|| ring(&self.0.cells, at))?;
        match (0..8).filter(|&place| ring[place] && !ring[(place + 1) % 8]).count() {
            1 => Some(MinutiaKind::Ending),
            3.. => Some(MinutiaKind::Bifurcation),
            _ => None,
        }
    }

    /// The pixels of the skeleton within [`TRACE`] steps of `start`.
    fn lines_from(&self, start: (usize, usize)) -> impl Iterator<Item = Point> {
        let (mut reached, mut done) = (vec![start], 0);
        for _ in 0..TRACE {
            for place in std::mem::replace(&mut done, reached.len())..done {
                for next in AROUND.map(|step| beside(reached[place], step)) {
                    if self.0.cells.get(next) == Some(&true) && !reached.contains(&next) {
                        reached.push(next);
                    }
                }
            }
        }
        reached.into_iter().map(|cell| self.0.centre(cell))
    }
}

fn beside((row, column): (usize, usize), (down, right): (isize, isize)) -> (usize, usize) {
    (row.wrapping_add_signed(down), column.wrapping_add_signed(right))
}

fn ring(ridges: &Array2<bool>, at: (usize, usize)) -> [bool; 8] {
    AROUND.map(|step| ridges.get(beside(at, step)) == Some(&true))
}

/// Whether a pixel lies on the side being peeled, and neither joins nor ends a line.
fn is_spare(ring: [bool; 8], side: usize) -> bool {
    let at = |place: usize| ring[place % 8];
    let count =
        |test: &dyn Fn(usize) -> bool| [0, 2, 4, 6].into_iter().filter(|&p| test(p)).count();
    let parts = count(&|place| !at(place) && (at(place + 1) || at(place + 2)));
    let width =
        count(&|place| at(place + 7) || at(place)).min(count(&|place| at(place) || at(place + 1)));
    let sheltered = (at(side) || at(side + 1) || !at(side + 3)) && at(side + 2);
    parts == 1 && (2..=3).contains(&width) && !sheltered
}
