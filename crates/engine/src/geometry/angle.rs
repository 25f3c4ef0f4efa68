use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI, TAU};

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
            #[inline]
            pub fn from_degrees(degrees: f32) -> Self {
                // Most angles are within one period, and `floor` is a call on some processors.
                let periods = if degrees.abs() < $degrees {
                    (degrees.to_bits().cast_signed() >> 31) as f32
                } else {
                    (degrees / $degrees).floor()
                };
                let wrapped = degrees - periods * $degrees + 0.0;
                // Rounding can land on the period itself; a non-finite angle becomes zero.
                Self(if (0.0..$degrees).contains(&wrapped) { wrapped } else { 0.0 })
            }

            #[inline]
            pub fn from_radians(radians: f32) -> Self {
                Self::from_degrees(radians.to_degrees())
            }

            #[inline]
            pub fn degrees(self) -> f32 {
                self.0
            }

            #[inline]
            pub fn radians(self) -> f32 {
                self.0.to_radians()
            }

            /// The shortest signed turn from `other` to `self`, in radians.
            #[inline]
            pub fn minus(self, other: Self) -> f32 {
                let turn = (self.0 - other.0).to_radians();
                if turn.abs() > $radians / 2.0 { turn - $radians.copysign(turn) } else { turn }
            }

            #[inline]
            pub fn turned(self, radians: f32) -> Self {
                Self::from_degrees(self.0 + radians.to_degrees())
            }

            /// As seen in a left-right mirror.
            #[inline]
            pub fn mirrored(self) -> Self {
                Self::from_degrees(180.0 - self.0)
            }

            /// A step of length one at this angle, in y-down coordinates.
            #[inline]
            pub fn unit(self) -> Point {
                let (sin, cos) = self.radians().sin_cos();
                Point::new(cos, -sin)
            }

            /// The angle of a step given in y-down coordinates.
            #[inline]
            pub fn of(step: Point) -> Self {
                Self::from_radians(atan2(-step.y, step.x))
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
    #[inline]
    pub fn doubled(self) -> [f32; 2] {
        let (sin, cos) = (2.0 * self.radians()).sin_cos();
        [cos, sin]
    }

    #[inline]
    pub fn from_doubled([cos, sin]: [f32; 2]) -> Self {
        Self::from_radians(0.5 * atan2(sin, cos))
    }
}

impl Direction {
    #[inline]
    pub fn orientation(self) -> Orientation {
        Orientation::from_degrees(self.0)
    }
}

/// As [`f32::atan2`] to within its last bits, several times faster, and alike on every system.
#[inline(always)]
pub fn atan2(y: f32, x: f32) -> f32 {
    // Every choice is arithmetic, since no processor could predict branches here.
    let (short, long) = (x.abs().min(y.abs()), x.abs().max(y.abs()));
    let share = |condition: bool| f32::from(u8::from(condition));
    // Turning by an eighth keeps the series short.
    let steep = share(short > 0.414_213_6 * long);
    let slope = (short - steep * long) / (long + steep * short).max(f32::MIN_POSITIVE);
    let square = slope * slope;
    let series =
        -0.333_329_5 + square * (0.199_777_1 + square * (-0.138_776_9 + square * 0.080_537_4));
    let octant = slope + slope * square * series + steep * FRAC_PI_4;
    let quadrant = share(y.abs() > x.abs()) * FRAC_PI_2 + octant.copysign(x.abs() - y.abs());
    (share(x.is_sign_negative()) * PI + quadrant.copysign(x)).copysign(y)
}
