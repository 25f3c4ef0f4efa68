//! Local measures of broken flow and broken ridges. All are taken over several ridges, at the
//! wavelengths of ridges or longer, so none sees the sharp edge of a pasted picture.

use std::f32::consts::PI;

use ndarray::Array2;

use super::maps::BLOCK;
use crate::flow::models::{ModelKind, ModelParams, Observed};
use crate::flow::{find_singular_points, gradient_flow, smoothed};
use crate::geometry::{Bounds, Orientation, Point};
use crate::print::{Field, FlowField, Mask};
use crate::ridges::{Ridges, clear_flow};
use crate::signal::{blur, gradients, pool, weighted_blur};

/// Each cue is averaged over these sigmas, in pixels.
const SCALES: [f32; 3] = [6.0, 14.0, 36.0];
/// Half the width of a finger's pad, and its least depth below the tip, in pixels.
const PAD: Point = Point::new(120.0, 260.0);

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Cues {
    layers: Vec<Array2<f32>>,
    /// The mean coherence and clarity of the print.
    pub quality: [f32; 2],
    /// The counts of cores and deltas, and the mean and the worst departure from a natural flow.
    pub pattern: [f32; 4],
}

impl Cues {
    /// `band` is `grey` at the wavelengths of ridges; `flow` is read from its gradients.
    pub fn new(
        (grey, band): (&Field<f32>, &Field<f32>),
        ridges: &Ridges,
        region: &Mask,
        (flow, error): (&FlowField, &Field<f32>),
    ) -> Self {
        let read = clear_flow(ridges, BLOCK);
        let inside = region.cells.mapv(f32::from);
        let ridge_power = region_means(&band.with(&band.cells * &band.cells), region);
        let coarse = grey.with(pool(&grey.cells, 2));
        let blotches =
            (blur(&coarse.cells, 1.75) - blur(&coarse.cells, 4.0)).mapv(|value| value * value);
        let blotch_power = region_means(&Field { step: 2.0, ..grey.with(blotches) }, region);
        let mut minutiae = region.map(|_, _| 0.0);
        for cell in ridges.minutiae.iter().filter_map(|minutia| region.cell(minutia.at)) {
            minutiae.cells[cell] += 1.0;
        }
        let area = inside.sum().max(1.0);
        let mean = |cue: &Array2<f32>| (cue * &inside).sum() / area;
        let relative = |cue: Array2<f32>| &cue / (&cue + mean(&cue) + 1e-12);
        let (across, down) = gradients(&band.cells);
        let slope_power = region_means(&band.with(&across * &across + &down * &down), region);
        let tone = region_means(grey, region);
        let tone = (&tone - mean(&tone)) / (mean(&ridge_power).sqrt() + 1e-6);
        let fine = gradient_flow(band, 2, 3.0);
        let broad = smoothed(flow, 16.0);
        let crossing = fine
            .map(|at, &vector| disagreement(vector, broad.get(at).copied().unwrap_or_default()));
        let within = region.map(|at, _| room(region, at));
        let pad = read.map(|at, &vector| if within.sample(at) > 0.7 { vector } else { [0.0; 2] });
        let unnatural = against_natural_flow(&pad);
        let steady = smoothed(&read, 6.0);
        let found = find_singular_points(&steady, |at| length(pad.sample(at)) > 0.3);
        let count = |points: &[Point]| points.len().min(6) as f32;
        let pattern = [
            count(&found.cores),
            count(&found.deltas),
            mean(&unnatural).sqrt(),
            blur(&unnatural, 3.0).fold(0.0, |most: f32, &value| most.max(value)).sqrt(),
        ];
        let cues = [
            error.cells.clone(),
            &error.cells * &error.cells * flow.cells.mapv(length),
            flow.cells.mapv(length),
            read.cells.mapv(length),
            region.map(|at, _| ridges.waves.interpolate(at, |wave| [wave.amplitude])[0]).cells,
            minutiae.cells,
            &blotch_power / (&blotch_power + &ridge_power + 1e-9),
            &blotch_power / (&blotch_power + mean(&ridge_power) + 1e-9),
            relative(slope_power / (&ridge_power + 1e-9)),
            relative(ridge_power),
            tone.mapv(|tone| 0.5 + 0.5 * (0.25 * tone).tanh()),
            region_means(&crossing, region),
            flow.map(|at, &vector| disagreement(vector, read.sample(at))).cells,
            against_surroundings(flow, 20.0),
            against_surroundings(&read, 14.0),
            against_surroundings(&read, 30.0),
            unexpected(&read, 20.0),
            unexpected(flow, 32.0),
            unnatural,
        ];
        let usual: Vec<f32> = cues.iter().map(mean).collect();
        let averaged = cues.iter().zip(&usual).flat_map(|(cue, &usual)| {
            SCALES.map(|sigma| {
                weighted_blur(cue, &inside, sigma / BLOCK, (usual, 0.02))
                    .mapv(|mean| mean.max(0.0).sqrt())
            })
        });
        // What is normal depends on the place: near an edge, a core or a delta, much is.
        let context = [18.0, 40.0, 70.0].map(|radius| blur(&turning(flow, radius), 1.0));
        // The crease of the joint and the rolled sides lie where only a large print reaches.
        let bounds = Bounds::around(region.points()).unwrap_or_default();
        let depth = region.map(|at, _| (at.y - bounds.min.y - PAD.y).max(0.0)).cells;
        let side = region.map(|at, _| ((at.x - bounds.centre().x).abs() - PAD.x).max(0.0)).cells;
        let layers = averaged.chain([within.cells, depth, side]).chain(context).collect();
        Self { layers, quality: [usual[2], usual[3]], pattern }
    }

    pub fn at(&self, cell: (usize, usize)) -> Vec<f32> {
        self.layers.iter().map(|layer| layer[cell]).chain(self.quality).collect()
    }
}

fn length([cos, sin]: [f32; 2]) -> f32 {
    (cos * cos + sin * sin).sqrt()
}

fn region_means(values: &Field<f32>, region: &Mask) -> Array2<f32> {
    let means = Field {
        step: BLOCK,
        ..values.with(blur(&pool(&values.cells, (BLOCK / values.step) as usize), 0.7))
    };
    region.map(|at, _| means.sample(at)).cells
}

/// From 0 where two flows agree or either is unknown, to 1 where both are sure and cross.
fn disagreement(a: [f32; 2], b: [f32; 2]) -> f32 {
    0.5 * (length(a) * length(b) - a[0] * b[0] - a[1] * b[1])
}

/// Yoon's constrained model can draw any natural pattern, and little else.
fn against_natural_flow(flow: &FlowField) -> Array2<f32> {
    let params = ModelParams { steps: 6, ..ModelParams::default() };
    let model = Observed::new(flow).map(|seen| ModelKind::OdeConstrained.fit(&seen, &params));
    let departure = |at, &vector: &[f32; 2]| {
        model.as_ref().map_or(0.0, |model| disagreement(vector, model.orientation(at).doubled()))
    };
    flow.map(departure).cells
}

fn against_surroundings(flow: &FlowField, sigma: f32) -> Array2<f32> {
    let around = smoothed(flow, sigma);
    flow.map(|at, &vector| disagreement(vector, around.sample(at))).cells
}

/// Points around `at`, in order.
fn ring(at: Point, radius: f32) -> [Point; 12] {
    const HALF_ROOT_3: f32 = 0.866_025_4;
    const COSINES: [f32; 12] = [
        1.0,
        HALF_ROOT_3,
        0.5,
        0.0,
        -0.5,
        -HALF_ROOT_3,
        -1.0,
        -HALF_ROOT_3,
        -0.5,
        0.0,
        0.5,
        HALF_ROOT_3,
    ];
    std::array::from_fn(|spoke| at + Point::new(COSINES[spoke], COSINES[(spoke + 3) % 12]) * radius)
}

/// How far the flow departs from the mean on a ring around it. Natural flow is nearly harmonic, so
/// it equals that mean however it curves; an island of turned skin does not.
fn unexpected(flow: &FlowField, radius: f32) -> Array2<f32> {
    let smooth = smoothed(flow, 5.0);
    let departure = |at: Point, &own: &[f32; 2]| {
        let around = ring(at, radius).map(|at| smooth.get(at).copied().unwrap_or_default());
        let mean = [0, 1].map(|part| around.iter().map(|vector| vector[part]).sum::<f32>() / 12.0);
        disagreement(own, mean)
    };
    smooth.map(departure).cells
}

/// The Poincaré index on a ring: 1 around a core, -1 around a delta.
fn turning(flow: &FlowField, radius: f32) -> Array2<f32> {
    let slopes = smoothed(flow, 0.3 * radius).map(|_, &vector| Orientation::from_doubled(vector));
    let index = |at: Point, own: &Orientation| {
        let around = ring(at, radius).map(|at| *slopes.get(at).unwrap_or(own));
        (0..12).map(|spoke| around[(spoke + 1) % 12].minus(around[spoke])).sum::<f32>() / PI
    };
    slopes.map(index).cells
}

/// The share of a block's surroundings that is print.
fn room(region: &Mask, at: Point) -> f32 {
    let around = [2.0, 4.0, 6.0].into_iter().flat_map(|blocks| ring(at, blocks * BLOCK));
    around.filter(|&at| region.contains(at)).count() as f32 / 36.0
}
