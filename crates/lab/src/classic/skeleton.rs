//! Minutia types from thinned ridges (Prabhakar, 2001): one neighbour makes an ending, and more than
//! two a bifurcation.

use engine::geometry::Bounds;
use engine::print::{Field, Mask, Minutia, MinutiaKind};
use ndarray::Array2;

/// How far from a minutia the skeleton's own is sought, in pixels.
const REACH: f32 = 8.0;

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
        let features = near.filter(|&at| ridges.cells[at]).filter_map(|at| {
            let ring = ring(&ridges.cells, at);
            let kind = match (0..8).filter(|&place| ring[place] && !ring[(place + 1) % 8]).count() {
                1 => MinutiaKind::Ending,
                3.. => MinutiaKind::Bifurcation,
                _ => return None,
            };
            Some((ridges.centre(at).distance(minutia.at), kind))
        });
        features.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, kind)| kind).unwrap_or_default()
    }
}

/// The eight neighbours, clockwise from above.
fn ring(ridges: &Array2<bool>, (row, column): (usize, usize)) -> [bool; 8] {
    [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)].map(|(down, right)| {
        ridges.get((row.wrapping_add_signed(down), column.wrapping_add_signed(right)))
            == Some(&true)
    })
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
