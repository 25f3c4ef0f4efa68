//! Friction ridge skin of any extent, and the creases that cross it.

use super::drawing::Drawing;
use super::growth::Ridges;
use super::noise::Noise;
use super::random::Random;
use crate::geometry::{Bounds, Point};
use crate::print::{Field, FlowField, Minutia, SingularPoints};

/// Its coordinates are pixels from its middle, y down.
#[derive(Clone)]
pub(super) struct Skin {
    pub bounds: Bounds,
    /// The cosine of the phase: -1 on the crest of a ridge, 1 at the bottom of a valley.
    pub wave: Field<f32>,
    /// From 0 on whole skin to 1 at the bottom of a crease or scar.
    pub creases: Field<f32>,
    /// The unevenness of the ridges' edges, and where their pores lie.
    pub relief: Noise,
    pub pores: Noise,
    pub flow: FlowField,
    pub period: Field<f32>,
    pub minutiae: Vec<Minutia>,
    pub singular: SingularPoints,
}

impl Skin {
    /// `course` gives a unit step along the ridges at a point, and their period.
    pub fn grow(
        random: &mut Random,
        (bounds, singular): (Bounds, SingularPoints),
        course: impl Fn(Point) -> (Point, f32),
        fold: impl FnOnce(&mut Random, &mut Creases),
    ) -> Self {
        let ridges = Ridges::grow(random, bounds, course);
        let (flow, period) = ridges.measure();
        let wave = ridges.drawn();
        let mut creases = Creases::new(bounds);
        fold(random, &mut creases);
        Self {
            bounds,
            creases: creases.depth(),
            relief: Noise::new(random, 2.0),
            pores: Noise::new(random, 1.3),
            minutiae: ridges.minutiae(&flow, &wave),
            singular,
            wave,
            flow,
            period,
        }
    }

    /// The same skin with a mesh of fine creases, as age and hard work leave it.
    pub fn worn(mut self, random: &mut Random) -> Self {
        let mut creases = Creases::new(self.bounds);
        for _ in 0..1 + random.below(3) {
            let (middle, angle) = (random.offset(120.0, 120.0), random.angle());
            creases.hatch(random, middle, angle, 220.0);
        }
        self.creases.cells.zip_mut_with(&creases.depth().cells, |old, &new| *old = old.max(new));
        self
    }
}

pub(super) struct Creases {
    origin: Point,
    drawing: Drawing,
}

impl Creases {
    const STEP: f32 = 2.0;

    fn new(bounds: Bounds) -> Self {
        let size = bounds.size() * Self::STEP.recip();
        Self { origin: bounds.min, drawing: Drawing::new((size.y as usize, size.x as usize)) }
    }

    pub fn along(&mut self, course: &[Point], width: f32) {
        let course: Vec<Point> =
            course.iter().map(|&at| (at - self.origin) * Self::STEP.recip()).collect();
        self.drawing.curve(&course, width / Self::STEP);
    }

    /// A nearly straight crease.
    pub fn cut(&mut self, random: &mut Random, middle: Point, angle: f32, length: f32, width: f32) {
        let half = Point::new(length / 2.0, 0.0).rotated(angle);
        let course = [-1.0, -0.5, 0.0, 0.5, 1.0]
            .map(|share| middle + half * share + random.offset(0.02 * length, 0.02 * length));
        self.along(&course, width);
    }

    /// Fine creases side by side within `reach` of `middle`, some as close together as ridges are.
    pub fn hatch(&mut self, random: &mut Random, middle: Point, angle: f32, reach: f32) {
        let (spacing, length) = (random.scale(8.0, 36.0), random.scale(60.0, 300.0));
        let (width, fan) = (random.scale(1.6, 3.0 + 0.08 * spacing), random.within(0.002));
        let lines = (reach / spacing) as i32;
        for line in -lines..=lines {
            let across = (line as f32 + random.within(0.35)) * spacing;
            let mut along = random.between(-reach - length, -reach);
            while along < reach {
                let own = length * random.scale(0.4, 1.5);
                let at = middle + Point::new(along + own / 2.0, across).rotated(angle);
                let (turn, width) =
                    (fan * across + 0.04 * random.normal(), width * random.scale(0.6, 1.5));
                if at.distance(middle) < reach * random.between(0.7, 1.2) {
                    self.cut(random, at, angle + turn, own, width);
                }
                along += own * random.between(0.9, 1.5);
            }
        }
    }

    fn depth(&self) -> Field<f32> {
        Field { origin: self.origin, step: Self::STEP, cells: self.drawing.coverage() }
    }
}
