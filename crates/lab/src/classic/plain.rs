//! The extractor that Prabhakar (2001) verifies (Jain, Hong and Bolle, 1997): flow from gradients,
//! ridges from masks along it, thinning, and a minutia wherever a line ends or forks.

use std::f32::consts::PI;

use engine::geometry::{Orientation, Point};
use engine::print::{Field, FlowField, Mask, Minutia};
use engine::signal::{Slopes, blur, pool};
use ndarray::{Array2, Zip};

use super::Skeleton;

/// The side of a cell of the flow, and how far gradients are averaged, in pixels.
const CELL: usize = 8;
const FLOW_SIGMA: f32 = 7.0;
/// A cell is of the print if its greys vary by this share of those of the clear cells.
const LEAST_CONTRAST: f32 = 0.3;
const LEAST_COHERENCE: f32 = 0.2;
/// The masks reach this many pixels along a ridge, and their flanks lie this far from it.
const MASK_REACH: i32 = 5;
const FLANK: f32 = 3.0;
/// Ridges end at the print's edge too, so no minutia is taken this near to it, in pixels.
const MARGIN: f32 = 10.0;
/// Pruning takes minutiae nearer than this, in pixels, for a spur, bridge, hole or speck.
const CLUSTER: f32 = 8.0;
/// And those that face each other within this for a break in a ridge.
const BREAK: f32 = 16.0;

/// A print as the plain extractor reads it.
#[derive(Debug, Clone)]
pub struct PlainReading {
    /// Of length 1 on the print, and zero beside it.
    pub flow: FlowField,
    /// All that were detected, typed by the skeleton. Those in the most coherent flow come first.
    pub minutiae: Vec<Minutia>,
}

impl PlainReading {
    pub fn of(grey: &Field<f32>) -> Self {
        let cells = Slopes::new(&blur(&grey.cells, 0.8), CELL).orientations(FLOW_SIGMA);
        let gradients = Field { origin: grey.origin, step: CELL as f32, cells };
        let coherence = gradients.map(|_, &[cos, sin]| cos.hypot(sin));
        let region = region(grey, &coherence);
        let skeleton = Skeleton::of(&ridges(grey, &gradients, &region));
        let is_inside = |at: Point| {
            (0..8)
                .all(|k| region.contains(at + Point::new(MARGIN, 0.0).rotated(k as f32 * PI / 4.0)))
        };
        let found = skeleton.minutiae(&gradients).into_iter().filter(|m| is_inside(m.at));
        let mut minutiae: Vec<Minutia> =
            found.map(|m| Minutia { confidence: coherence.sample(m.at), ..m }).collect();
        minutiae.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        let unit = |at, &vector: &[f32; 2]| match region.contains(at) {
            true => Orientation::from_doubled(vector).doubled(),
            false => [0.0; 2],
        };
        Self { flow: gradients.map(unit), minutiae }
    }

    /// What the extractor's own rules of thumb leave. Verification takes their place.
    pub fn pruned(&self) -> Vec<Minutia> {
        let spoils = |a: &Minutia, b: &Minutia| {
            let (gap, opposed) =
                (a.at.distance(b.at), a.direction.minus(b.direction).abs() > 0.75 * PI);
            a.at != b.at && (gap < CLUSTER || gap < BREAK && opposed)
        };
        let sound = |own: &&Minutia| !self.minutiae.iter().any(|other| spoils(own, other));
        self.minutiae.iter().filter(sound).copied().collect()
    }
}

fn region(grey: &Field<f32>, coherence: &Field<f32>) -> Mask {
    let detail = blur(&grey.cells, 0.8) - blur(&grey.cells, 4.0);
    let contrast = blur(&pool(&(&detail * &detail), CELL), 0.8).sqrt();
    let mut sorted: Vec<f32> = contrast.iter().copied().collect();
    sorted.sort_by(f32::total_cmp);
    let least = LEAST_CONTRAST * sorted.get(sorted.len() * 9 / 10).copied().unwrap_or(0.0);
    let clear = Zip::from(&contrast).and(&coherence.cells).map_collect(|&contrast, &coherence| {
        f32::from(contrast > least.max(1e-3) && coherence > LEAST_COHERENCE)
    });
    // Smoothing closes the gaps at cores and deltas, where the flow is not coherent.
    coherence.with(blur(&clear, 1.5).mapv(|share| share > 0.5))
}

/// Below zero where a stretch along the flow is darker than the stretches to its sides.
fn ridges(grey: &Field<f32>, flow: &FlowField, region: &Mask) -> Field<f32> {
    let soft = grey.with(blur(&grey.cells, 1.0));
    let along = grey.map(|at, _| region.contains(at).then(|| flow.orientation(at).unit()));
    let stretch = |at: Point, &along: &Option<Point>| {
        let Some(along) = along else { return soft.get(at).copied().unwrap_or(0.0) };
        let steps = (-MASK_REACH..=MASK_REACH).step_by(2);
        let sum: f32 = steps.filter_map(|step| soft.get(at + along * step as f32)).sum();
        sum / (MASK_REACH + 1) as f32
    };
    let stretches = along.map(stretch);
    let relief: Array2<f32> = (along.map(|at, along| {
        let Some(along) = along else { return 0.0 };
        let aside = Point::new(-along.y, along.x) * FLANK;
        let grey = |at| stretches.get(at).copied().unwrap_or(0.0);
        grey(at) - 0.5 * (grey(at + aside) + grey(at - aside))
    }))
    .cells;
    // This takes out the specks and holes of a pixel or two.
    grey.with(blur(&relief, 0.8))
}
