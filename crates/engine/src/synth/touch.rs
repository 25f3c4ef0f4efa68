//! Where a finger meets an image: its pose, the stretch of its skin, and the area in contact.

use std::f32::consts::TAU;

use super::noise::Noise;
use super::random::Random;
use crate::geometry::{Point, Polygon};

/// A smooth map between an image and the finger that touched it.
#[derive(Clone)]
pub(super) struct Warp {
    /// A point of the image, and the point of the finger that lies on it.
    anchor: (Point, Point),
    /// The rows of the linear part, image to finger.
    linear: [Point; 2],
    /// Plane waves of displacement: wave vector in turns a pixel, phase, and amplitude.
    ripples: [(Point, f32, Point); 4],
}

impl Warp {
    /// `distortion` is 1 for an ordinary touch, which moves skin by about four pixels.
    pub fn new(
        random: &mut Random,
        anchor: (Point, Point),
        rotation: f32,
        distortion: f32,
    ) -> Self {
        let linear = [Point::new(1.0, 0.0), Point::new(0.0, 1.0)]
            .map(|axis| (axis + random.offset(0.025, 0.025) * distortion).rotated(rotation));
        let ripples = [700.0, 520.0, 380.0, 260.0].map(|length: f32| {
            let amplitude = random.heading() * (distortion * length * random.between(0.002, 0.007));
            (random.heading() * length.recip(), random.between(0.0, 1.0), amplitude)
        });
        Self { anchor, linear, ripples }
    }

    /// The same warp with the finger `zoom` times as large.
    pub fn zoomed(self, zoom: f32) -> Self {
        Self { linear: self.linear.map(|row| row * zoom.recip()), ..self }
    }

    /// The same warp with the mark `factor` times as long along the unit step `axis`.
    pub fn stretched(self, axis: Point, factor: f32) -> Self {
        let stretch = |row: Point| row + axis * (row.dot(axis) * (factor.recip() - 1.0));
        Self { linear: self.linear.map(stretch), ..self }
    }

    pub fn to_finger(&self, at: Point) -> Point {
        let offset = at - self.anchor.0;
        let straight =
            self.anchor.1 + Point::new(offset.dot(self.linear[0]), offset.dot(self.linear[1]));
        self.ripples.iter().fold(straight, |sum, &(wave, phase, amplitude)| {
            sum + amplitude * super::noise::cos_sin(offset.dot(wave) + phase)[0]
        })
    }

    pub fn to_image(&self, on_finger: Point) -> Point {
        let [a, b] = self.linear;
        let determinant = a.x * b.y - a.y * b.x;
        (0..8).fold(self.anchor.0, |at, _| {
            let miss = on_finger - self.to_finger(at);
            at + Point::new(b.y * miss.x - a.y * miss.y, a.x * miss.y - b.x * miss.x)
                * determinant.recip()
        })
    }

    /// What a short `step` on the finger, from the point under `at`, becomes on the image.
    pub fn step_to_image(&self, at: Point, step: Point) -> Point {
        let slope = |axis: Point| {
            (self.to_finger(at + axis * 4.0) - self.to_finger(at - axis * 4.0)) * 0.125
        };
        let (a, b) = (slope(Point::new(1.0, 0.0)), slope(Point::new(0.0, 1.0)));
        Point::new(b.y * step.x - b.x * step.y, a.x * step.y - a.y * step.x)
            * (a.x * b.y - b.x * a.y).recip()
    }
}

/// The part of the skin that touches: a rounded shape with an uneven edge, in finger coordinates.
#[derive(Clone)]
pub(super) struct Contact {
    pub centre: Point,
    /// Half the width and half the height.
    pub half: Point,
    /// From 0 for an ellipse to 1 for nearly a rectangle.
    pub squareness: f32,
    pub edge: Noise,
    /// How far the edge wanders, in pixels.
    pub raggedness: f32,
}

impl Contact {
    /// Roughly the distance to the edge in pixels; negative outside.
    pub fn depth(&self, at: Point) -> f32 {
        let offset = at - self.centre;
        let (x, y) = ((offset.x / self.half.x).powi(2), (offset.y / self.half.y).powi(2));
        let (round, square) = ((x + y).sqrt(), (x * x + y * y).sqrt().sqrt());
        // A fingertip is rounder than the end towards the joint.
        let squareness = if offset.y < 0.0 { 0.75 * self.squareness } else { self.squareness };
        let radius = round + (square - round) * squareness;
        (1.0 - radius) * self.half.x.min(self.half.y) + self.raggedness * self.edge.at(at)
    }

    /// The edge as an examiner would draw it, in finger coordinates.
    pub fn outline(&self) -> Polygon {
        const VERTICES: usize = 24;
        let vertex = |index: usize| {
            let ray = Point::new(3.0, 0.0).rotated(index as f32 / VERTICES as f32 * TAU);
            let walk = (0..200).map(|steps| self.centre + ray * steps as f32);
            walk.take_while(|&at| self.depth(at) > 0.0).last().unwrap_or(self.centre)
        };
        Polygon((0..VERTICES).map(vertex).collect())
    }
}

/// One placing of a finger on an image.
#[derive(Clone)]
pub(super) struct Touch {
    pub warp: Warp,
    pub contact: Contact,
}
