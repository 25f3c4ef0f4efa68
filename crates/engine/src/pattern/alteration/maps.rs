//! What Ridgeline's detector reads from a print, among it Yoon's (2014) two maps of what is unnatural.

use std::f32::consts::FRAC_PI_2;

use ndarray::{Array2, Axis};

use super::cues::Cues;
use crate::analysis::{Error, Exemplar};
use crate::flow::models::{ModelKind, ModelParams, Observed};
use crate::geometry::{Bounds, Orientation};
use crate::learn::altered_skin;
use crate::print::{Field, FlowField, Markup, Mask, Minutia, Print};
use crate::signal::{Slopes, blur};

/// The side of a block, in pixels.
pub(super) const BLOCK: f32 = 8.0;
/// The side of the cells in which slopes are measured, in pixels.
pub(super) const FINE: f32 = 2.0;
const LEAST_CLARITY: f32 = 0.25;
const POLYNOMIAL_ORDER: usize = 6;
/// The Parzen window's radius, and the sigma of the smoothing after it, in pixels.
const DENSITY_RADIUS: f32 = 40.0;
const DENSITY_SIGMA: f32 = 10.0;
/// The count of minutiae in a window that fills the scale.
const DENSEST: f32 = 12.0;

/// What the detector reads from a print, on one grid of blocks in analysis pixels.
#[derive(Debug, Clone, PartialEq)]
pub struct AlterationMaps {
    /// The print, with the gaps inside it.
    pub region: Mask,
    /// The angle between the flow and a polynomial of order 6, as a share of 90°.
    pub error: Field<f32>,
    /// Minutiae to the area, from 0 to 1.
    pub density: Field<f32>,
    pub(super) cues: Cues,
    /// The network's chance that the skin is altered.
    pub(super) seen: Field<f32>,
}

impl AlterationMaps {
    pub fn of(print: &Print, markup: &Markup) -> Result<Self, Error> {
        Self::new(&Exemplar::read(print, markup)?)
    }

    pub fn new(Exemplar { grey, ridges }: &Exemplar) -> Result<Self, Error> {
        let has_ridges = |at| ridges.clarity.sample(at) > LEAST_CLARITY;
        let region = filled(&Field::from_fn(ridges.waves.bounds(), BLOCK, has_ridges));
        let band = grey.with(blur(&grey.cells, 0.9) - blur(&grey.cells, 3.5));
        let slopes = Slopes::new(&band.cells, FINE as usize);
        let gradients = Field { step: 2.0 * FINE, ..band.with(slopes.halved().orientations(5.0)) };
        let flow = region.map(|at, &inside| if inside { gradients.sample(at) } else { [0.0; 2] });
        let error = error_map(&flow, ModelParams::default().refinements).ok_or(Error::TooLittle)?;
        let cues = Cues::new((grey, &band, &slopes), ridges, &region, (&flow, &error));
        let odds = altered_skin(&grey.cropped(region.bounds()))?;
        // Ridges that were destroyed at the print's edge leave a bay in the region.
        let near = region.with(blur(&region.cells.mapv(f32::from), 3.0));
        let seen =
            near.map(|at, &share| f32::from(share > 0.15) / (1.0 + (-odds.sample(at)).exp()));
        Ok(Self {
            density: density_map(&region, &ridges.minutiae, DENSEST),
            error,
            cues,
            seen,
            region,
        })
    }
}

pub(super) fn error_map(flow: &FlowField, refinements: usize) -> Option<Field<f32>> {
    let params =
        ModelParams { polynomial_order: POLYNOMIAL_ORDER, refinements, ..ModelParams::default() };
    let model = ModelKind::Polynomial.fit(&Observed::new(flow)?, &params);
    Some(flow.map(|at, &vector| match vector {
        [0.0, 0.0] => 0.0,
        _ => Orientation::from_doubled(vector).minus(model.orientation(at)).abs() / FRAC_PI_2,
    }))
}

pub(super) fn density_map(region: &Mask, minutiae: &[Minutia], densest: f32) -> Field<f32> {
    let mut counts = region.map(|_, _| 0.0);
    for &Minutia { at, .. } in minutiae {
        for cell in counts.cells_within(Bounds { min: at, max: at }.padded(DENSITY_RADIUS, 1.0)) {
            counts.cells[cell] += f32::from(region.centre(cell).distance(at) <= DENSITY_RADIUS);
        }
    }
    counts.with(blur(&counts.cells, DENSITY_SIGMA / BLOCK).mapv(|count| (count / densest).min(1.0)))
}

/// Drops specks, then adds every block with ridges to both sides along its row and along its
/// column: an obliterated patch has no ridges, but is part of the finger.
pub(super) fn filled(ridged: &Mask) -> Mask {
    let solid = blur(&ridged.cells.mapv(f32::from), 2.0).mapv(|share| share > 0.55);
    let [along_rows, along_columns] = [1, 0].map(|axis| {
        let mut between: Array2<bool> = solid.clone();
        for mut line in between.lanes_mut(Axis(axis)) {
            let mut set = (0..line.len()).filter(|&place| line[place]);
            if let Some((first, last)) = set.next().zip(set.next_back()) {
                (first..last).for_each(|place| line[place] = true);
            }
        }
        between
    });
    ridged.with(along_rows & along_columns)
}
