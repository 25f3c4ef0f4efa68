//! The examiner's own clarity map, kept as the brush strokes that made it.

use engine::geometry::{Bounds, Point};
use engine::print::Field;
use engine::ridges::Clarity;
use serde::{Deserialize, Serialize};

use crate::Findings;

/// The side of a cell of an EFS quality map, in inches (0.2 mm).
const CELL: f32 = 0.2 / 25.4;
/// Cells grow beyond that to keep a map's side within this many.
const MOST_CELLS: f32 = 1024.0;

/// One stroke of the clarity brush, in the image's pixels.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BrushStroke {
    pub clarity: Clarity,
    pub radius: f32,
    pub path: Vec<Point>,
}

impl BrushStroke {
    fn reach(&self, points: &[Point]) -> Option<Bounds> {
        let (around, corner) =
            (Bounds::around(points.iter().copied())?, Point::new(self.radius, self.radius));
        Some(Bounds { min: around.min - corner, max: around.max + corner })
    }

    fn paint(&self, map: &mut Field<Option<Clarity>>) {
        let ends = self.path.iter().zip(self.path.iter().skip(1).chain(self.path.last()));
        let (origin, step, (rows, columns)) = (map.origin, map.step, map.cells.dim());
        let cells = |from: f32, to: f32, count: usize| {
            (from / step) as usize..((to / step).ceil() as usize).min(count)
        };
        for (&from, &to) in ends {
            let Some(Bounds { min, max }) = self.reach(&[from, to]) else { continue };
            let (min, max) = (min - origin, max - origin);
            for row in cells(min.y, max.y, rows) {
                for column in cells(min.x, max.x, columns) {
                    let at = map.centre((row, column));
                    if at.nearest_on(from, to).distance(at) <= self.radius {
                        map.cells[(row, column)] = Some(self.clarity);
                    }
                }
            }
        }
    }
}

impl Findings {
    /// The strokes laid over each other in order. `None` until there is one.
    pub fn clarity_map(&self, ppi: f32) -> Option<Field<Clarity>> {
        Some(self.painted_map(ppi)?.map(|_, level| level.unwrap_or_default()))
    }

    /// The same, telling what was painted as background from what was not painted.
    pub(crate) fn painted_map(&self, ppi: f32) -> Option<Field<Option<Clarity>>> {
        let reaches = self.clarity.iter().filter_map(|stroke| stroke.reach(&stroke.path));
        let bounds = Bounds::around(reaches.flat_map(|reach| [reach.min, reach.max]))?;
        let step = (CELL * ppi).max(bounds.size().x.max(bounds.size().y) / MOST_CELLS);
        let mut map = Field::from_fn(bounds, step, |_| None);
        self.clarity.iter().for_each(|stroke| stroke.paint(&mut map));
        Some(map)
    }
}
