//! Local measures of broken flow and broken ridges. All are taken over several ridges, at the
//! wavelengths of ridges or longer, so none sees the sharp edge of a pasted picture.

use std::f32::consts::{PI, TAU};

use ndarray::{Array2, Zip, s};

use super::maps::{BLOCK, FINE};
use crate::flow::models::{ModelKind, ModelParams, Observed};
use crate::flow::{find_singular_points, smoothed};
use crate::geometry::{Bounds, Point, atan2};
use crate::print::{Field, FlowField, Mask};
use crate::ridges::{Ridges, clear_flow};
use crate::signal::simd::wrap;
use crate::signal::{Slopes, blur, pool, pool_of};

/// Each cue is averaged over these sigmas, in pixels.
const SCALES: [f32; 3] = [6.0, 14.0, 36.0];
/// The weight of a cue's usual value in its averages, which decides them far outside the print.
const DOUBT: f32 = 0.02;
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
    /// `band` is `grey` at the wavelengths of ridges; `flow` is read from its `slopes`.
    pub fn new(
        (grey, band, slopes): (&Field<f32>, &Field<f32>, &Slopes),
        ridges: &Ridges,
        region: &Mask,
        (flow, error): (&FlowField, &Field<f32>),
    ) -> Self {
        let read = clear_flow(ridges, BLOCK);
        let inside = region.cells.mapv(f32::from);
        // From an array of cells of `FINE` pixels over the whole image to one of the region's blocks.
        let in_blocks = |fine: &Array2<f32>| {
            let means = grey.with(blur(&pool(fine, (BLOCK / FINE) as usize), 0.7));
            let means = Field { step: BLOCK, ..means };
            region.map(|at, _| means.sample(at)).cells
        };
        let ridge_power = in_blocks(&pool_of([&band.cells], FINE as usize, |[band]| band * band));
        let coarse = pool(&grey.cells, FINE as usize);
        let blotch_power =
            in_blocks(&(blur(&coarse, 1.75) - blur(&coarse, 4.0)).mapv_into(|value| value * value));
        let mut minutiae = region.map(|_, _| 0.0);
        for cell in ridges.minutiae.iter().filter_map(|minutia| region.cell(minutia.at)) {
            minutiae.cells[cell] += 1.0;
        }
        let area = inside.sum().max(1.0);
        let mean = |cue: &Array2<f32>| (cue * &inside).sum() / area;
        let relative = |cue: Array2<f32>| &cue / (&cue + mean(&cue) + 1e-12);
        let slope_power = in_blocks(&slopes.power());
        let tone = in_blocks(&coarse);
        let tone = (&tone - mean(&tone)) / (mean(&ridge_power).sqrt() + 1e-6);
        let fine = Field { step: FINE, ..band.with(slopes.orientations(3.0)) };
        let broad = smoothed(flow, 16.0);
        let mut crossing = Array2::zeros(fine.cells.dim());
        for (at, &around) in broad.iter().filter(|(_, vector)| **vector != [0.0; 2]) {
            let half = Point::new(0.5, 0.5) * BLOCK;
            for cell in fine.cells_within(Bounds { min: at - half, max: at + half }) {
                crossing[cell] = disagreement(fine.cells[cell], around);
            }
        }
        let within = region.with(room(region));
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
            in_blocks(&crossing),
            flow.map(|at, &vector| disagreement(vector, read.sample(at))).cells,
            against_surroundings(flow, 20.0),
            against_surroundings(&read, 14.0),
            against_surroundings(&read, 30.0),
            unexpected(&read, 20.0),
            unexpected(flow, 32.0),
            unnatural,
        ];
        let usual: Vec<f32> = cues.iter().map(mean).collect();
        let weights = SCALES.map(|sigma| (sigma, blur(&inside, sigma / BLOCK) + DOUBT));
        let averaged = cues.iter().zip(&usual).flat_map(|(cue, &usual)| {
            let within = cue * &inside;
            weights.each_ref().map(|(sigma, weight)| {
                let mut mean = blur(&within, sigma / BLOCK);
                mean.zip_mut_with(weight, |sum, weight| {
                    *sum = ((*sum + usual * DOUBT) / weight).max(0.0).sqrt();
                });
                mean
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

/// From 0 where two flows agree or either is unknown, to 1 where both are sure and cross.
fn disagreement(a: [f32; 2], b: [f32; 2]) -> f32 {
    0.5 * (length(a) * length(b) - a[0] * b[0] - a[1] * b[1])
}

/// Yoon's constrained model can draw any natural pattern, and little else.
fn against_natural_flow(flow: &FlowField) -> Array2<f32> {
    let params = ModelParams { steps: 6, ..ModelParams::default() };
    let model = Observed::new(flow).map(|seen| ModelKind::OdeConstrained.fit(&seen, &params));
    let departure = |at, &vector: &[f32; 2]| {
        let model = model.as_ref().filter(|_| vector != [0.0; 2]);
        model.map_or(0.0, |model| disagreement(vector, model.orientation(at).doubled()))
    };
    flow.map(departure).cells
}

fn against_surroundings(flow: &FlowField, sigma: f32) -> Array2<f32> {
    let around = smoothed(flow, sigma);
    flow.map(|at, &vector| disagreement(vector, around.sample(at))).cells
}

/// For each of twelve points on a ring, in order: the cell under it, seen from every cell.
/// Beyond the field it is `outside`.
fn ring<T: Copy>(field: &Field<T>, radius: f32, outside: T) -> [Array2<T>; 12] {
    let (rows, columns) = field.cells.dim();
    // The cells that see a cell of the field `by` further on, and those that they see.
    let spans = |count: usize, by: f32| {
        let by = (by / field.step + 0.501).floor();
        let (apart, length) =
            ((by.abs() as usize).min(count), count.saturating_sub(by.abs() as usize));
        if by < 0.0 { (apart..count, 0..length) } else { (0..length, apart..count) }
    };
    std::array::from_fn(|spoke| {
        let offset = Point::new(radius, 0.0).rotated(spoke as f32 * PI / 6.0);
        let ((rows_to, rows_from), (columns_to, columns_from)) =
            (spans(rows, offset.y), spans(columns, offset.x));
        let mut seen = Array2::from_elem((rows, columns), outside);
        seen.slice_mut(s![rows_to, columns_to])
            .assign(&field.cells.slice(s![rows_from, columns_from]));
        seen
    })
}

/// How far the flow departs from the mean on a ring around it. Natural flow is nearly harmonic, so
/// it equals that mean however it curves; an island of turned skin does not.
fn unexpected(flow: &FlowField, radius: f32) -> Array2<f32> {
    let smooth = smoothed(flow, 5.0);
    let mut mean = smooth.cells.mapv(|_| [0.0; 2]);
    for spoke in ring(&smooth, radius, [0.0; 2]) {
        mean.zip_mut_with(&spoke, |[cos, sin], other| {
            (*cos, *sin) = (*cos + other[0] / 12.0, *sin + other[1] / 12.0);
        });
    }
    Zip::from(&smooth.cells).and(&mean).map_collect(|&own, &mean| disagreement(own, mean))
}

/// The Poincaré index on a ring: 1 around a core, -1 around a delta.
fn turning(flow: &FlowField, radius: f32) -> Array2<f32> {
    let slopes = smoothed(flow, 0.3 * radius);
    let slopes = slopes.with(slopes.cells.mapv(|[cos, sin]| atan2(sin, cos)));
    let mut around = ring(&slopes, radius, f32::NAN);
    for spoke in &mut around {
        spoke.zip_mut_with(&slopes.cells, |far, &own| *far = if far.is_nan() { own } else { *far });
    }
    let mut index = Array2::zeros(slopes.cells.dim());
    for (from, to) in around.iter().zip(around.iter().cycle().skip(1)) {
        Zip::from(&mut index)
            .and(from)
            .and(to)
            .for_each(|index, from, to| *index += wrap(to - from) / TAU);
    }
    index
}

/// The share of each block's surroundings that is print.
fn room(region: &Mask) -> Array2<f32> {
    let shares = region.with(region.cells.mapv(|inside| f32::from(inside) / 36.0));
    let around = [2.0, 4.0, 6.0].into_iter().flat_map(|blocks| ring(&shares, blocks * BLOCK, 0.0));
    around.fold(Array2::zeros(region.cells.dim()), |sum, spoke| sum + spoke)
}
