//! The flow and spacing of a finger's ridges.
//!
//! The flow is an arch plus the zero-pole field of the cores and deltas (Sherlock and Monro, 1993).
//! Each singular point has a mirror image below the joint, which lays the ridges flat along it
//! (Huckemann, Hotz and Munk, 2008).

use std::f32::consts::PI;

use super::noise::Noise;
use super::ramp;
use super::random::Random;
use crate::geometry::{Orientation, Point, atan2};
use crate::print::{PatternClass, SingularPoints};

/// Lengths are pixels from the middle of the finger pad, y down.
#[derive(Clone)]
pub(super) struct Pattern {
    pub class: PatternClass,
    pub singular: SingularPoints,
    /// The y of the crease at the last joint.
    pub joint: f32,
    arch: Arch,
    /// A turn of the flow, in radians, that fades with distance from `hub`.
    twist: f32,
    hub: Point,
    reach: f32,
    /// Departures from the model, broad and fine, each with its size in radians.
    waviness: [(Noise, f32); 2],
    period: f32,
    widening: f32,
    spacing: Noise,
}

/// Ridges that rise from both sides to a crest.
#[derive(Clone)]
struct Arch {
    /// The slope of the flanks near the fingertip.
    slope: f32,
    /// The crest's half-width where it is sharpest, and that place's height above the joint.
    sharpness: f32,
    height: f32,
    /// How far the crest moves right for each pixel up.
    lean: f32,
}

impl Pattern {
    /// Classes occur about as often as in the population (Wilson, Candela and Watson, 1994),
    /// with arches a little commoner so that small sets hold some.
    pub fn common_class(random: &mut Random) -> PatternClass {
        use PatternClass::*;
        random.weighted([
            (Arch, 7.),
            (TentedArch, 6.),
            (LeftLoop, 30.),
            (RightLoop, 29.),
            (Whorl, 28.),
        ])
    }

    pub fn new(random: &mut Random, class: PatternClass) -> Self {
        let hub = Point::new(0.0, -20.0) + random.offset(15.0, 25.0);
        let singular = singular_points(random, class, hub);
        let lowest = singular.deltas.iter().map(|delta| delta.y).fold(90.0, f32::max);
        let joint = lowest + random.between(75.0, 130.0);
        let arch = Arch {
            slope: random.between(1.0, 1.9),
            sharpness: match class {
                PatternClass::Arch => random.between(40.0, 120.0),
                PatternClass::TentedArch => random.between(50.0, 130.0),
                _ => random.between(95.0, 210.0),
            },
            height: joint - hub.y,
            lean: random.within(0.2),
        };
        let mut pattern = Self {
            class,
            singular,
            joint,
            arch,
            twist: 0.0,
            hub,
            reach: random.between(70.0, 120.0),
            waviness: [
                (Noise::new(random, 55.0), random.between(0.03, 0.08)),
                (Noise::new(random, 13.0), random.between(0.01, 0.05)),
            ],
            period: (9.2 + 0.85 * random.normal()).clamp(7.2, 11.4),
            widening: random.between(0.1, 0.28),
            spacing: Noise::new(random, 32.0),
        };
        let down = -PI / 2.0;
        pattern.twist = match class {
            PatternClass::Arch => 0.0,
            PatternClass::TentedArch => pattern.twist_to_open(down + random.within(0.2)),
            PatternClass::LeftLoop => pattern.twist_to_open(down - random.between(0.2, 0.85)),
            PatternClass::RightLoop => pattern.twist_to_open(down + random.between(0.2, 0.85)),
            PatternClass::Whorl => random.within(0.22),
        };
        pattern
    }

    /// The twist that makes the loop around `hub` open towards `direction`.
    fn twist_to_open(&self, direction: f32) -> f32 {
        Orientation::from_radians(direction / 2.0)
            .minus(self.orientation(self.hub + Point::new(0.5, 0.0)))
    }

    pub fn orientation(&self, at: Point) -> Orientation {
        // Height above the joint, easing to zero below it.
        let above = self.joint - at.y;
        let height = 0.5 * (above + (above * above + 900.0).sqrt());
        let bearing = |point: &Point| {
            let (x, own) = (at.x - point.x, self.joint - point.y);
            let own = 0.5 * (own + (own * own + 900.0).sqrt());
            // The argument of (z - p)(z - p̄).
            atan2(2.0 * x * height, x * x - height * height + own * own)
        };
        let poles = self.singular.cores.iter().map(bearing).sum::<f32>()
            - self.singular.deltas.iter().map(bearing).sum::<f32>();
        let twist = self.twist * (-0.5 * (at.distance(self.hub) / self.reach).powi(2)).exp();
        let waves: f32 = self.waviness.iter().map(|(noise, size)| size * noise.at(at)).sum();
        Orientation::from_radians(
            self.arch.angle(at.x - self.hub.x, height) + 0.5 * poles + twist + waves,
        )
    }

    /// Pixels from ridge to ridge: wider towards the joint, and where the flow is level.
    pub fn period(&self, at: Point, along: Point) -> f32 {
        let low = ramp((at.y - self.joint + 100.0) / 140.0);
        let level = along.x * along.x;
        self.period * (0.9 + self.widening * (low + 0.6 * level) + 0.065 * self.spacing.at(at))
    }
}

impl Arch {
    fn angle(&self, x: f32, height: f32) -> f32 {
        let beyond = height - self.height;
        let half_width = self.sharpness + 0.2 * beyond.abs();
        let flank = (x - self.lean * beyond) / half_width;
        let rise = ramp(1.6 * height / self.height - 1.0);
        // Near the joint the flanks level off again towards the sides of the finger.
        let spread = 1.0 + (x / (90.0 + height)).powi(2) * 0.8;
        -(self.slope * rise * 1.25 * flank / (1.0 + flank * flank).sqrt() / spread).atan()
    }
}

fn singular_points(random: &mut Random, class: PatternClass, hub: Point) -> SingularPoints {
    let delta = |random: &mut Random, side: f32, nearest: f32| {
        let distance = random.between(nearest, 205.0);
        hub + Point::new(0.0, distance).rotated(side * random.between(0.5, 0.95))
    };
    let (cores, deltas) = match class {
        PatternClass::Arch => (vec![], vec![]),
        PatternClass::TentedArch => {
            (vec![hub], vec![hub + Point::new(random.within(8.0), random.between(30.0, 100.0))])
        }
        PatternClass::LeftLoop => (vec![hub], vec![delta(random, 1.0, 55.0)]),
        PatternClass::RightLoop => (vec![hub], vec![delta(random, -1.0, 55.0)]),
        PatternClass::Whorl => {
            // Cores far apart and askew make a double loop.
            let half = Point::new(0.0, random.scale(6.0, 45.0)).rotated(random.within(0.8));
            let wide = |at: Point| Point::new(hub.x + 1.2 * (at.x - hub.x), at.y);
            let deltas = [-1.0, 1.0].map(|side| wide(delta(random, side, 135.0)));
            (vec![hub - half, hub + half], deltas.to_vec())
        }
    };
    SingularPoints { cores, deltas }
}
