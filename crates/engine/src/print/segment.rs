//! One finger, or one part of a palm, on an image that shows several.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Position;
use crate::geometry::{Bounds, Point, Polygon};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Segment {
    /// One of the ten fingers, or a palm or a part of one.
    pub position: Position,
    /// Rolled from nail to nail, and not pressed flat.
    pub rolled: bool,
    /// In the image's own pixels. A box runs clockwise from the left of the fingertip.
    pub outline: Polygon,
}

impl Segment {
    /// How far outside its outline a place still belongs to a segment, as a share of its size.
    const SLACK: f32 = 0.2;
    /// How far a finger goes on below the box of its tip, in lengths of that box.
    const LOWER_JOINTS: f32 = 2.0;

    pub fn upright(position: Position, rolled: bool, Bounds { min, max }: Bounds) -> Self {
        let corners = vec![min, Point::new(max.x, min.y), max, Point::new(min.x, max.y)];
        Self { position, rolled, outline: Polygon(corners) }
    }

    pub fn centre(&self) -> Point {
        self.outline.bounds().unwrap_or_default().centre()
    }

    pub fn scaled(&self, factor: f32) -> Self {
        Self { outline: self.outline.map(|at| at * factor), ..*self }
    }

    /// Whether each holds the middle of the other.
    pub fn is_same_skin(&self, other: &Self) -> bool {
        self.outline.contains(other.centre()) && other.outline.contains(self.centre())
    }

    /// Which of `segments` the skin at `place` belongs to.
    pub fn at(segments: &[Self], place: Point) -> Option<usize> {
        let nearest = |holds: &dyn Fn(&Self) -> bool| {
            let holding = (0..segments.len()).filter(|&index| holds(&segments[index]));
            holding.min_by(|&a, &b| segments[a].reach(place).total_cmp(&segments[b].reach(place)))
        };
        let is_beside = |own: &Self| {
            let centre = own.centre();
            own.outline.contains(centre + (place - centre) * (1.0 + Self::SLACK).recip())
        };
        nearest(&|own| own.outline.contains(place))
            .or_else(|| nearest(&is_beside))
            .or_else(|| nearest(&|own| own.is_above(place)))
    }

    /// The distance from its centre, in its own widths and heights.
    fn reach(&self, place: Point) -> f32 {
        let (offset, size) =
            (place - self.centre(), self.outline.bounds().unwrap_or_default().size());
        Point::new(offset.x / size.x.max(1.0), offset.y / size.y.max(1.0)).length()
    }

    /// Whether `place` lies on the lower joints of a finger that was pressed flat.
    fn is_above(&self, place: Point) -> bool {
        let [tip, _, right, left] = self.outline.0[..] else { return false };
        let down = (left - tip) * Self::LOWER_JOINTS;
        let joints = Polygon(vec![left, right, right + down, left + down]);
        !self.rolled && self.position.is_finger() && joints.contains(place)
    }
}

impl fmt::Display for Segment {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let plain = if self.rolled || self.position.is_palm() { "" } else { "plain " };
        write!(formatter, "{plain}{}", self.position)
    }
}
