//! The default classifier's features: the flow on rings around the print's centre. The rings are
//! dense near it, where a ridge or two decide between a loop and a tented arch.

use std::f32::consts::TAU;

use crate::flow::smoothed;
use crate::geometry::Point;
use crate::pattern::Reference;
use crate::print::FlowField;

/// In pixels.
const RADII: [f32; 10] = [7.0, 15.0, 25.0, 37.0, 52.0, 71.0, 95.0, 125.0, 162.0, 205.0];
const SPOKES: usize = 14;
/// The rings from this one outwards read a smoothed flow.
const FIRST_COARSE: usize = 5;
/// Each ring's middle lies this share of its radius lower: the deltas are below the centre.
const SAG: f32 = 0.2;
/// Shifts of the centre in pixels, and turns in radians, over which the answer is averaged.
const VIEWS: [(f32, f32, f32); 5] =
    [(0.0, 0.0, 0.0), (5.0, 0.0, 0.1), (-5.0, 0.0, -0.1), (0.0, 5.0, -0.06), (0.0, -5.0, 0.06)];

pub(super) struct Rings<'a> {
    fine: &'a FlowField,
    coarse: FlowField,
    centre: Point,
}

impl<'a> Rings<'a> {
    pub fn new(flow: &'a FlowField) -> Option<Self> {
        Some(Self {
            centre: Reference::Symmetry.find(flow)?,
            fine: flow,
            coarse: smoothed(flow, 12.0),
        })
    }

    /// Each view, followed by its mirror image.
    pub fn views(&self) -> Vec<Vec<f32>> {
        let both = |(x, y, turn)| [1.0, -1.0].map(|side| self.view(Point::new(x, y), turn, side));
        VIEWS.into_iter().flat_map(both).collect()
    }

    /// For each ring its doubled orientations, then how far they turn on the way round.
    fn view(&self, shift: Point, turn: f32, side: f32) -> Vec<f32> {
        let (sin, cos) = (2.0 * turn).sin_cos();
        let down = Point::new(0.0, 1.0).rotated(turn);
        let spokes: [Point; 2 * SPOKES] = std::array::from_fn(|half| {
            down.rotated(side * half as f32 * 0.5 * TAU / SPOKES as f32)
        });
        let mut features = Vec::with_capacity(RADII.len() * (2 * SPOKES + 1));
        for (ring, radius) in RADII.into_iter().enumerate() {
            let flow = if ring < FIRST_COARSE { self.fine } else { &self.coarse };
            let vectors: [[f32; 2]; SPOKES] = std::array::from_fn(|spoke| {
                let at = self.centre + shift + (down * SAG + spokes[2 * spoke + ring % 2]) * radius;
                let [c, s] = if flow.bounds().contains(at) { flow.sample(at) } else { [0.0; 2] };
                // Estimators differ in how sure they say they are; only real doubt should show.
                let gain = (c * c + s * s + 0.02).sqrt().recip();
                [(c * cos + s * sin) * gain, side * (s * cos - c * sin) * gain]
            });
            let next = vectors.iter().cycle().skip(1);
            let winding: f32 =
                vectors.iter().zip(next).map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum();
            features.extend(vectors.as_flattened());
            features.push(0.5 * winding);
        }
        features
    }
}
