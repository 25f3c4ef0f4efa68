//! The orientations that a model is fitted to.

use std::f32::consts::TAU;

use super::Complex;
use crate::flow::{BLOCK, singular_orientation};
use crate::geometry::{Bounds, Orientation, Point};
use crate::print::{Field, FlowField, SingularPoints};

/// Larger fields are sampled more coarsely, which bounds the time of a fit.
const MOST_SAMPLES: f32 = 2000.0;
/// About half a finger, in pixels. A smaller region does not get a finer model.
const SMALLEST_HALF: f32 = 160.0;
/// A marked point further than this outside the region says nothing about it, in pixels.
const FURTHEST_MARK: f32 = 400.0;

#[derive(Debug, Clone, Copy)]
pub(super) struct Sample {
    pub at: Point,
    /// Of length 1.
    pub doubled: Complex,
    pub weight: f64,
    /// The determinant of the flow's linearisation, as a share of the field's largest.
    pub bend: f64,
}

#[derive(Debug, Clone)]
pub struct Observed {
    pub(super) samples: Vec<Sample>,
    pub(super) marked: SingularPoints,
    /// Around the samples.
    pub(super) bounds: Bounds,
}

impl Observed {
    /// One sample a block, weighing as the flow's length. `None` if no cell is known.
    pub fn new(flow: &FlowField) -> Option<Self> {
        let known = |vector: [f32; 2]| (vector[0].abs() + vector[1].abs()).is_normal();
        let area = flow.cells.iter().filter(|&&v| known(v)).count() as f32 * flow.step.powi(2);
        let step = (BLOCK * ((area / MOST_SAMPLES).sqrt() / BLOCK).ceil().max(1.0)).max(flow.step);
        let unit = |at| {
            let [cos, sin] = flow.sample(at);
            let doubled = Complex::new(cos.into(), sin.into());
            let length = doubled.norm_sqr().sqrt();
            (doubled / length.max(1e-30), length)
        };
        let sample = |at: Point| {
            flow.get(at).filter(|&&vector| known(vector))?;
            let (doubled, weight) = unit(at);
            let slope = |along: Point| unit(at + along).0 - unit(at - along).0;
            (weight > 1e-6).then(|| {
                let (across, down) = (slope(Point::new(step, 0.0)), slope(Point::new(0.0, step)));
                Sample { at, doubled, weight, bend: (across.conj() * down).im.abs() }
            })
        };
        let samples = Field::from_fn(flow.bounds(), step, sample).cells.into_iter().flatten();
        let mut samples: Vec<Sample> = samples.collect();
        let sharpest = samples.iter().map(|sample| sample.bend).fold(1e-9, f64::max);
        samples.iter_mut().for_each(|sample| sample.bend /= sharpest);
        let bounds = Bounds::around(samples.iter().map(|sample| sample.at))?;
        Some(Self { samples, marked: SingularPoints::default(), bounds })
    }

    /// Adds the examiner's cores and deltas, each as a ring of samples that turn around it.
    pub fn with_marks(mut self, marked: &SingularPoints) -> Self {
        let marked = super::points_within(marked, self.bounds.padded(FURTHEST_MARK, 1.0));
        let poles = |at| doubled(singular_orientation(&marked, at));
        let mut rings = Vec::new();
        for &point in marked.cores.iter().chain(&marked.deltas) {
            let vote = |sample: &Sample| {
                let nearness = f64::from(sample.at.distance(point) + 2.0 * BLOCK).powi(-4);
                sample.doubled * poles(sample.at).conj() * sample.weight * nearness
            };
            let phase = Complex::cis(self.samples.iter().map(vote).sum::<Complex>().arg());
            rings.extend((0..8).map(|spoke| {
                let at = point + Point::new(BLOCK, 0.0).rotated(spoke as f32 * TAU / 8.0);
                Sample { at, doubled: poles(at) * phase, weight: 1.0, bend: 0.5 }
            }));
        }
        self.samples.extend(rings);
        let around = Bounds::around(self.samples.iter().map(|sample| sample.at));
        Self { bounds: around.unwrap_or(self.bounds), marked, ..self }
    }

    /// A square-ish frame around the samples, `room` times their size.
    pub(super) fn frame(&self, room: f32) -> Bounds {
        let half = self.bounds.size() * (0.5 * room);
        let half = Point::new(half.x.max(SMALLEST_HALF * room), half.y.max(SMALLEST_HALF * room));
        Bounds { min: self.bounds.centre() - half, max: self.bounds.centre() + half }
    }
}

pub(super) fn doubled(orientation: Orientation) -> Complex {
    Complex::cis(2.0 * f64::from(orientation.radians()))
}

/// The complex plane laid over a frame, y up, with the frame's longer half as its unit.
#[derive(Debug, Clone, Copy)]
pub(super) struct Plane {
    centre: Point,
    unit: f32,
}

impl Plane {
    pub fn over(frame: Bounds) -> Self {
        Self { centre: frame.centre(), unit: 0.5 * frame.size().x.max(frame.size().y) }
    }

    pub fn number(self, at: Point) -> Complex {
        let offset = (at - self.centre) * self.unit.recip();
        Complex::new(offset.x.into(), (-offset.y).into())
    }

    pub fn point(self, number: Complex) -> Point {
        self.centre + Point::new(number.re as f32, -number.im as f32) * self.unit
    }
}
