//! Generated palms: a flow with the usual triradii, the three great creases, and many small ones.

use std::f32::consts::{FRAC_PI_2, PI};

use super::exemplar::scanned;
use super::finger::PAD;
use super::latent::left_by;
use super::noise::Noise;
use super::random::{Purpose, Random};
use super::skin::{Creases, Skin};
use super::touch::{Contact, Touch, Warp};
use super::{Grade, Impression, Shape, centre_of};
use crate::flow::singular_orientation;
use crate::geometry::{Bounds, Orientation, Point};
use crate::print::{Field, FlowField, SingularPoints};

const PALM: Bounds = Bounds { min: Point::new(-900.0, -1000.0), max: Point::new(900.0, 1000.0) };
const PRINT: Shape = (2048, 1856);

/// The flow of a right palm as it prints, thumb to the left: x, y and degrees.
const COURSE: [(f32, f32, f32); 19] = [
    (-600.0, -980.0, 15.0),
    (-200.0, -1000.0, 0.0),
    (200.0, -1000.0, 0.0),
    (600.0, -950.0, -20.0),
    (-650.0, -520.0, -50.0),
    (-200.0, -560.0, -60.0),
    (650.0, -450.0, 15.0),
    (-600.0, -200.0, -25.0),
    (0.0, -250.0, -20.0),
    (600.0, -150.0, -10.0),
    (0.0, 200.0, -55.0),
    (550.0, 250.0, -30.0),
    (250.0, 450.0, -50.0),
    (650.0, 700.0, -25.0),
    (-500.0, 150.0, -35.0),
    (-100.0, 550.0, -85.0),
    (-450.0, 550.0, -70.0),
    (-600.0, 850.0, 85.0),
    (150.0, 1000.0, 0.0),
];

/// The distal, the proximal and the thenar crease of the same palm.
const GREAT_CREASES: [[(f32, f32); 4]; 3] = [
    [(900.0, -380.0), (350.0, -350.0), (-100.0, -470.0), (-380.0, -720.0)],
    [(-900.0, -330.0), (-350.0, -260.0), (150.0, -90.0), (560.0, 130.0)],
    [(-900.0, -260.0), (-300.0, -80.0), (-20.0, 450.0), (-60.0, 1000.0)],
];

/// A generated palm. Its own coordinates are pixels from its middle, y down.
#[derive(Clone)]
pub struct Palm {
    keys: [u64; 2],
    skin: Skin,
}

impl Palm {
    /// Palm `number` of the population `seed`. Odd numbers are right hands.
    pub fn new(seed: u64, number: u64) -> Self {
        let random = &mut Random::new(Purpose::Palm, &[seed, number]);
        let side = if number % 2 == 1 { 1.0 } else { -1.0 };
        Self { keys: [seed, number], skin: grow(random, side, PALM, Point::default()) }
    }

    /// The whole palm on a live scanner, 1,856 pixels wide and 2,048 high.
    pub fn print(&self, index: u64) -> Impression {
        let random = &mut self.random(0, index);
        let contact = Contact {
            centre: random.offset(20.0, 20.0),
            half: Point::new(random.between(790.0, 860.0), random.between(890.0, 960.0)),
            squareness: random.between(0.8, 1.2),
            edge: Noise::new(random, 70.0),
            raggedness: random.between(8.0, 25.0),
        };
        let (anchor, rotation) = ((centre_of(PRINT) * 0.5, Point::default()), random.within(0.06));
        let touch = Touch { warp: Warp::new(random, anchor, rotation, 1.0), contact };
        let wear = 0.45 * random.between(0.0, 1.0).powi(2);
        let scene = scanned(random, &self.skin, touch, PRINT, wear);
        scene.into_impression(&self.skin, format!("palm-{}-{index}", self.keys[1]))
    }

    /// A latent of any part of the palm, at any angle, on an image 576 pixels square.
    pub fn latent(&self, index: u64, grade: Grade) -> Impression {
        let random = &mut self.random(1 + grade as u64, index);
        let around = random.offset(560.0, 640.0);
        let name = format!("palm-{}-{}-{index}", grade.name(), self.keys[1]);
        left_by(random, &self.skin, grade, around, PI).into_impression(&self.skin, name)
    }

    fn random(&self, kind: u64, index: u64) -> Random {
        Random::new(Purpose::Palm, &[self.keys[0], self.keys[1], kind, index])
    }
}

/// A part of a new palm, as large as a finger.
pub(super) fn part_of_palm(random: &mut Random) -> Skin {
    let (side, middle) = (random.sign(), random.offset(620.0, 700.0));
    grow(random, side, PAD, middle)
}

/// The skin within `bounds` of the point `middle` of a palm. `side` is 1 for a right hand.
fn grow(random: &mut Random, side: f32, bounds: Bounds, middle: Point) -> Skin {
    let place = |(x, y): (f32, f32)| Point::new(side * x, y) - middle;
    let singular = singular_points(random, place);
    let residual = residual(random, &singular, side, place, bounds);
    let waviness =
        [(90.0, 0.07), (25.0, 0.035)].map(|(size, depth)| (Noise::new(random, size), depth));
    let spacing =
        [(220.0, 0.07), (35.0, 0.05)].map(|(size, depth)| (Noise::new(random, size), depth));
    let sum = |parts: &[(Noise, f32); 2], at| {
        parts.iter().map(|(noise, depth)| depth * noise.at(at)).sum::<f32>()
    };
    let period = (10.2 + 0.8 * random.normal()).clamp(8.2, 12.2);
    let course = |at| {
        let turn = singular_orientation(&singular, at).radians() + sum(&waviness, at);
        (residual.orientation(at).turned(turn).unit(), period * (1.0 + sum(&spacing, at)))
    };
    let fold = |random: &mut Random, creases: &mut Creases| fold(random, creases, side, place);
    Skin::grow(random, (bounds, singular.clone()), course, fold)
}

/// A triradius under each finger and one at the wrist, and loops between the fingers.
fn singular_points(random: &mut Random, place: impl Fn((f32, f32)) -> Point) -> SingularPoints {
    let mut near = |at, stray| place(at) + random.offset(stray, stray);
    let deltas =
        [(-590.0, -760.0), (-190.0, -820.0), (200.0, -800.0), (590.0, -700.0), (90.0, 780.0)];
    let deltas = deltas.map(|at| near(at, 45.0)).to_vec();
    let [first, second, hypothenar] =
        [(10.0, -620.0), (400.0, -560.0), (520.0, 420.0)].map(|at| near(at, 60.0));
    // The other loops open between the fingers, beyond the palm.
    let mut cores = [(-400.0, -1120.0), (0.0, -1160.0), (400.0, -1120.0)].map(&place).to_vec();
    let (inside, outside) = if random.chance(0.5) { (first, 1) } else { (second, 2) };
    cores[outside] = inside;
    cores.extend(random.chance(0.25).then_some(hypothenar));
    SingularPoints { cores, deltas }
}

/// What must be added to the singular points' own field for the flow to take its usual course.
fn residual(
    random: &mut Random,
    singular: &SingularPoints,
    side: f32,
    place: impl Fn((f32, f32)) -> Point,
    bounds: Bounds,
) -> FlowField {
    let wanted = COURSE.map(|(x, y, degrees)| {
        let at = place((x, y)) + random.offset(70.0, 70.0);
        let own = Orientation::from_degrees(side * degrees + random.within(12.0));
        (at, own.turned(-singular_orientation(singular, at).radians()).doubled())
    });
    Field::from_fn(bounds.padded(32.0, 1.0), 16.0, |at| {
        wanted.iter().fold([0.0; 2], |[cos, sin], &(place, doubled)| {
            let weight = (1.0 + (place.distance(at) / 300.0).powi(2)).powi(-3);
            [cos + weight * doubled[0], sin + weight * doubled[1]]
        })
    })
}

fn fold(
    random: &mut Random,
    creases: &mut Creases,
    side: f32,
    place: impl Fn((f32, f32)) -> Point,
) {
    for crease in GREAT_CREASES {
        let course = crease.map(|at| place(at) + random.offset(50.0, 50.0));
        // A great crease is a braid.
        for _ in 0..3 + random.below(3) {
            let strand = course.map(|at| at + random.offset(22.0, 22.0));
            creases.along(&strand, random.scale(3.0, 14.0));
        }
    }
    let age = random.scale(0.25, 1.0);
    for _ in 0..(420.0 * age) as usize {
        let middle = place(random.offset(900.0, 1000.0).into());
        let angle =
            if random.chance(0.5) { FRAC_PI_2 + 0.3 * random.normal() } else { random.angle() };
        let (length, width) = (random.scale(50.0, 520.0), random.scale(1.4, 5.5));
        creases.cut(random, middle, angle, length, width);
    }
    // The ball of the thumb is always meshed, and other parts with age.
    for (at, degrees, chance) in [
        ((-520.0, 450.0), 20.0, 1.0),
        ((-480.0, 350.0), -55.0, 0.8),
        ((-350.0, -50.0), 75.0, age),
        ((100.0, -150.0), 85.0, age),
        ((700.0, 350.0), 5.0, age),
        ((0.0, -650.0), 90.0, 0.5 * age),
    ] {
        if random.chance(chance) {
            let (angle, reach) = (
                side * f32::to_radians(degrees) + random.within(0.25),
                random.between(200.0, 420.0),
            );
            creases.hatch(random, place(at), angle, reach);
        }
    }
}
