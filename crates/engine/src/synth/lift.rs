//! Images that hold several marks: side by side, or across each other.

use std::f32::consts::FRAC_PI_4;

use super::impression::{Scene, print_of};
use super::latent::{DevelopedMark, partial_contact, photograph, surface_for};
use super::random::{Purpose, Random};
use super::touch::{Touch, Warp};
use super::{Finger, Grade, Impression, Shape, centre_of};
use crate::geometry::Point;
use crate::print::Print;

/// The room that a mark has on a lift, in pixels.
const PLOT: usize = 480;

/// A generated image of several marks.
#[derive(Clone)]
pub struct Lift {
    pub print: Print,
    /// Each mark's outline and truth, in the order of the fingers. They share the image.
    pub marks: Vec<Impression>,
}

impl Lift {
    /// A mark of each finger at any angle, in rows of up to three.
    pub fn scattered(fingers: &[&Finger], index: u64, grade: Grade) -> Self {
        let shape = (fingers.len().div_ceil(3).max(1) * PLOT, fingers.len().clamp(1, 3) * PLOT);
        Self::new(fingers, (index, grade), shape, |random, number| {
            let plot = centre_of((number / 3, number % 3)) * PLOT as f32;
            (plot + random.offset(45.0, 45.0), random.angle())
        })
    }

    /// Neighbouring fingers of one touch, from left to right.
    pub fn touch(fingers: &[&Finger], index: u64, grade: Grade) -> Self {
        const PITCH: f32 = 370.0;
        let shape = (640, (fingers.len() as f32 * PITCH) as usize + 128);
        Self::new(fingers, (index, grade), shape, |random, number| {
            let from_middle = number as f32 + 0.5 - fingers.len() as f32 / 2.0;
            let arc = Point::new(from_middle * PITCH, 45.0 * from_middle.powi(2) - 50.0);
            (centre_of(shape) * 0.5 + arc, random.within(0.15) - 0.08 * from_middle)
        })
    }

    /// Two marks across each other, on an image 576 pixels square.
    pub fn crossed(fingers: [&Finger; 2], index: u64, grade: Grade) -> Self {
        let shape = (576, 576);
        Self::new(&fingers, (index, grade), shape, |random, number| {
            let side = if number == 0 { -1.0 } else { 1.0 };
            let middle =
                centre_of(shape) * 0.5 + Point::new(55.0 * side, 0.0) + random.offset(20.0, 30.0);
            (middle, side * FRAC_PI_4 + random.within(0.4))
        })
    }

    /// `place` gives the middle and the rotation of each mark.
    fn new(
        fingers: &[&Finger],
        (index, grade): (u64, Grade),
        shape: Shape,
        place: impl Fn(&mut Random, usize) -> (Point, f32),
    ) -> Self {
        let keys: Vec<u64> = fingers.iter().flat_map(|finger| finger.keys).chain([index]).collect();
        let (random, severity) = (&mut Random::new(Purpose::Lift, &keys), grade.severity());
        let mut surface = surface_for(random, shape, severity, 0.3 + 0.4 * severity);
        let mut marks: Vec<DevelopedMark> = Vec::new();
        for (number, finger) in fingers.iter().enumerate() {
            let (middle, rotation) = place(random, number);
            let contact = partial_contact(random, 160.0 - 50.0 * severity, 30.0);
            let warp = Warp::new(random, (middle, contact.centre), rotation, 1.0 + severity);
            let mark = DevelopedMark::plain(
                random,
                &finger.skin,
                Touch { warp, contact },
                shape,
                severity,
            );
            // One powder developed them all.
            let opacity = marks.first().map_or(mark.opacity, |first| first.opacity);
            marks.push(mark);
            marks[number].opacity = opacity;
            marks[number].lay_on(&mut surface);
        }
        let (grey, name) = (photograph(random, &surface, severity), format!("lift-{index}"));
        let impression = |(DevelopedMark { touch, deposit, .. }, finger): (_, &&Finger)| {
            Scene { grey: grey.clone(), touch, deposit }.into_impression(&finger.skin, name.clone())
        };
        let marks = marks.into_iter().zip(fingers).map(impression).collect();
        Self { print: print_of(&grey, name), marks }
    }
}
