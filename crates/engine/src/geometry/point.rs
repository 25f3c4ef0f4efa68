use std::ops::{Add, Mul, Sub};

use serde::{Deserialize, Serialize};

/// A position or a step, in pixels. Written as `(x, y)` in files.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "(f32, f32)", into = "(f32, f32)")]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

impl Point {
    #[inline]
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    #[inline]
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    #[inline]
    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    #[inline]
    pub fn distance(self, other: Self) -> f32 {
        (self - other).length()
    }

    /// Turned about the origin, counterclockwise on screen.
    pub fn rotated(self, radians: f32) -> Self {
        let (sin, cos) = radians.sin_cos();
        Self::new(self.x * cos + self.y * sin, self.y * cos - self.x * sin)
    }

    /// The point of the segment `start..end` that is nearest to this one.
    pub fn nearest_on(self, start: Self, end: Self) -> Self {
        let along = end - start;
        let share = (self - start).dot(along) / along.dot(along).max(f32::MIN_POSITIVE);
        start + along * share.clamp(0.0, 1.0)
    }

    pub fn is_finite(self) -> bool {
        self.x.is_finite() && self.y.is_finite()
    }
}

impl Add for Point {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for Point {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl From<(f32, f32)> for Point {
    fn from((x, y): (f32, f32)) -> Self {
        Self { x, y }
    }
}

impl From<Point> for (f32, f32) {
    fn from(point: Point) -> Self {
        (point.x, point.y)
    }
}

/// An upright rectangle.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub min: Point,
    pub max: Point,
}

impl Bounds {
    /// The smallest rectangle around `points`, if there are any.
    pub fn around(points: impl IntoIterator<Item = Point>) -> Option<Self> {
        points.into_iter().map(|at| Self { min: at, max: at }).reduce(|a, b| Self {
            min: Point::new(a.min.x.min(b.min.x), a.min.y.min(b.min.y)),
            max: Point::new(a.max.x.max(b.max.x), a.max.y.max(b.max.y)),
        })
    }

    pub fn size(self) -> Point {
        self.max - self.min
    }

    pub fn centre(self) -> Point {
        (self.min + self.max) * 0.5
    }

    /// Grown by `margin` on each side, then outwards to multiples of `grid`.
    pub fn padded(self, margin: f32, grid: f32) -> Self {
        let (down, up) = (
            |at: f32| ((at - margin) / grid).floor() * grid,
            |at: f32| ((at + margin) / grid).ceil() * grid,
        );
        Self {
            min: Point::new(down(self.min.x), down(self.min.y)),
            max: Point::new(up(self.max.x), up(self.max.y)),
        }
    }

    /// The part that lies within `limits`. It has no size if they do not overlap.
    pub fn clipped(self, limits: Self) -> Self {
        let inside = |at: Point| {
            Point::new(
                at.x.max(limits.min.x).min(limits.max.x),
                at.y.max(limits.min.y).min(limits.max.y),
            )
        };
        Self { min: inside(self.min), max: inside(self.max) }
    }

    pub fn contains(self, at: Point) -> bool {
        at.x >= self.min.x && at.x < self.max.x && at.y >= self.min.y && at.y < self.max.y
    }
}
