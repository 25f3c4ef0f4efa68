use serde::{Deserialize, Serialize};

use super::Point;

/// A turn about the origin followed by a shift.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Rigid {
    /// Radians, counterclockwise on screen.
    pub rotation: f32,
    pub shift: Point,
}

impl Rigid {
    /// Turns by `rotation` and carries `from` onto `to`.
    pub fn pinning(from: Point, to: Point, rotation: f32) -> Self {
        Self { rotation, shift: to - from.rotated(rotation) }
    }

    /// The least-squares motion that carries the first point of each pair onto the second.
    pub fn fit(pairs: &[(Point, Point)]) -> Option<Self> {
        let (from, to) = pairs.iter().copied().reduce(|a, b| (a.0 + b.0, a.1 + b.1))?;
        let share = 1.0 / pairs.len() as f32;
        let (from, to) = (from * share, to * share);
        let (mut cos, mut sin) = (0.0, 0.0);
        for (a, b) in pairs.iter().map(|&(a, b)| (a - from, b - to)) {
            cos += a.dot(b);
            sin += a.y * b.x - a.x * b.y;
        }
        Some(Self::pinning(from, to, f32::atan2(sin, cos)))
    }

    pub fn apply(self, at: Point) -> Point {
        at.rotated(self.rotation) + self.shift
    }

    pub fn inverse(self) -> Self {
        Self::pinning(self.shift, Point::default(), -self.rotation)
    }
}
