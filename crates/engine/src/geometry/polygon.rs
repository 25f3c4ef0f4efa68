use serde::{Deserialize, Serialize};

use super::{Bounds, Point};

/// A closed outline. It may cross itself: whatever it winds around is inside.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Polygon(pub Vec<Point>);

impl Polygon {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn edges(&self) -> impl Iterator<Item = (Point, Point)> + '_ {
        self.0.iter().copied().zip(self.0.iter().copied().cycle().skip(1))
    }

    pub fn bounds(&self) -> Option<Bounds> {
        Bounds::around(self.0.iter().copied())
    }

    pub fn map(&self, transform: impl Fn(Point) -> Point) -> Self {
        Self(self.0.iter().copied().map(transform).collect())
    }

    pub fn contains(&self, at: Point) -> bool {
        self.spans(at.y).iter().any(|&(from, to)| (from..to).contains(&at.x))
    }

    /// The stretches of the horizontal line at `y` that lie inside, left to right.
    pub fn spans(&self, y: f32) -> Vec<(f32, f32)> {
        let mut crossings: Vec<(f32, i32)> = self
            .edges()
            .filter(|(a, b)| (a.y <= y) != (b.y <= y))
            .map(|(a, b)| {
                let x = a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x);
                (x, if a.y < b.y { 1 } else { -1 })
            })
            .collect();
        crossings.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut winding = 0;
        crossings
            .windows(2)
            .filter_map(|pair| {
                winding += pair[0].1;
                (winding != 0).then_some((pair[0].0, pair[1].0))
            })
            .collect()
    }

    /// Drops the vertices that lie within `tolerance` of the outline through the rest
    /// (Douglas and Peucker, 1973).
    pub fn simplified(&self, tolerance: f32) -> Self {
        let count = self.0.len();
        let vertex = |index: usize| self.0[index % count];
        let mut kept: Vec<bool> = (0..count).map(|index| index == 0).collect();
        let mut stretches = vec![(0, count)];
        while let Some((from, to)) = stretches.pop() {
            let offset =
                |i: usize| vertex(i).distance(vertex(i).nearest_on(vertex(from), vertex(to)));
            let furthest = (from + 1..to).max_by(|&a, &b| offset(a).total_cmp(&offset(b)));
            if let Some(index) = furthest.filter(|&index| offset(index) > tolerance) {
                kept[index] = true;
                stretches.extend([(from, index), (index, to)]);
            }
        }
        Self((0..count).filter(|&index| kept[index]).map(vertex).collect())
    }
}
