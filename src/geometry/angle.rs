use std::f32::consts::{PI, TAU};

use serde::{Deserialize, Serialize};

use super::Point;

/// The slope of an undirected line such as a ridge: modulo 180°. Stored as degrees in files.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "f32", into = "f32")]
pub struct Orientation(f32);

/// The heading of an arrow such as a minutia: modulo 360°. Stored as degrees in files.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "f32", into = "f32")]
pub struct Direction(f32);

macro_rules! angle {
    ($name:ident, $degrees:expr, $radians:expr) => {
        impl $name {
            pub fn from_degrees(degrees: f32) -> Self {
                let wrapped = degrees - (degrees / $degrees).floor() * $degrees;
                // Rounding can land on the period itself; a non-finite angle becomes zero.
                Self(if (0.0..$degrees).contains(&wrapped) { wrapped } else { 0.0 })
            }

            pub fn from_radians(radians: f32) -> Self {
                Self::from_degrees(radians.to_degrees())
            }

            pub fn degrees(self) -> f32 {
                self.0
            }

            pub fn radians(self) -> f32 {
                self.0.to_radians()
            }

            /// The shortest signed turn from `other` to `self`, in radians.
            pub fn minus(self, other: Self) -> f32 {
                let turn = (self.0 - other.0).to_radians();
                if turn.abs() > $radians / 2.0 { turn - $radians.copysign(turn) } else { turn }
            }

            pub fn turned(self, radians: f32) -> Self {
                Self::from_degrees(self.0 + radians.to_degrees())
            }

            /// As seen in a left-right mirror.
            pub fn mirrored(self) -> Self {
                Self::from_degrees(180.0 - self.0)
            }

            /// A step of length one at this angle, in y-down coordinates.
            pub fn unit(self) -> Point {
                let (sin, cos) = self.radians().sin_cos();
                Point::new(cos, -sin)
            }

            /// The angle of a step given in y-down coordinates.
            pub fn of(step: Point) -> Self {
                Self::from_radians((-step.y).atan2(step.x))
            }
        }

        impl From<f32> for $name {
            fn from(degrees: f32) -> Self {
                Self::from_degrees(degrees)
            }
        }

        impl From<$name> for f32 {
            fn from(angle: $name) -> f32 {
                angle.0
            }
        }
    };
}

angle!(Orientation, 180.0, PI);
angle!(Direction, 360.0, TAU);

impl Orientation {
    /// `[cos 2θ, sin 2θ]`: the form in which orientations can be averaged.
    pub fn doubled(self) -> [f32; 2] {
        let (sin, cos) = (2.0 * self.radians()).sin_cos();
        [cos, sin]
    }

    pub fn from_doubled([cos, sin]: [f32; 2]) -> Self {
        Self::from_radians(0.5 * sin.atan2(cos))
    }
}

impl Direction {
    pub fn orientation(self) -> Orientation {
        Orientation::from_degrees(self.0)
    }
}
