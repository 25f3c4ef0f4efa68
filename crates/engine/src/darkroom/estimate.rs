//! A photograph's scale from its ridges, which the network tells from a ruler's ticks and from print.

use nalgebra::Vector3;
use ndarray::Array2;
use rayon::prelude::*;

use super::flat::Target;
use super::negative::Negative;
use super::survey::{Survey, patch_around, read_patch};
use super::tray::develop;
use crate::geometry::{Bounds, Point};
use crate::print::{ANALYSIS_PPI, Field, Flattening, Markup, Print, Scale, Stage, USUAL_PERIOD};
use crate::signal::polarity;

/// The scales that are tried, each 1.41 times the last.
const LOWEST_PPI: f32 = 177.0;
const RUNGS: i32 = 11;
/// A scale at which the image would have more analysis pixels than this is not tried.
const LARGEST: f32 = 6e6;
/// The period counts where the clarity passes this, over at least this many of the network's cells.
const CLEAR: f32 = 0.3;
const LEAST_CELLS: usize = 24;

/// The scale at which the ridges in the markup's region, or anywhere if it has none, would have an
/// adult's usual spacing. It may be a quarter off.
pub fn estimate_ppi(print: &Print, markup: &Markup) -> Option<f32> {
    let negative = Negative::new(print);
    let whole = negative.whole(0).bounds();
    let region = markup.roi.bounds().map_or(whole, |region| region.clipped(whole));
    let mut steps = markup.steps.clone();
    steps.retain(|step| step.apply.stage() == Stage::Colour);
    // How clear the clearest ridges are if the scale is `ppi`, and the scale that they point to.
    let reading = |ppi: f32| {
        let zoom = ANALYSIS_PPI / ppi;
        let bounds = Bounds { min: region.min * zoom, max: region.max * zoom }.padded(0.0, 1.0);
        let size = bounds.size();
        (size.x * size.y <= LARGEST && size.x.min(size.y) >= 48.0).then_some(())?;
        let target = Target { flattening: Flattening::default(), zoom, bounds };
        let source = target.source(&negative, zoom.recip().log2() as u32);
        let (clarity, period) =
            clearest(target.resampled(develop(&negative, &steps, None, &source)))?;
        Some((clarity, ppi * period / USUAL_PERIOD))
    };
    let rung = |index: i32| reading(LOWEST_PPI * std::f32::consts::SQRT_2.powi(index));
    let readings: Vec<_> = (0..RUNGS).into_par_iter().filter_map(rung).collect();
    let (_, rough) = readings.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
    // The network's periods lean towards the usual one, which does least harm near the true scale.
    let closer = |ppi: f32| reading(ppi).map_or(ppi, |again| again.1);
    Some(closer(closer(rough))).filter(|ppi| Scale::BELIEVABLE_PPI.contains(ppi))
}

/// The summed clarity and the median period of the ridges in the patch that is most like ridges.
fn clearest(tones: Array2<f32>) -> Option<(f32, f32)> {
    let place = Survey::of(std::slice::from_ref(&tones), |_| true).best_place(Vector3::x())?;
    let (sign, bounds) = (polarity(&tones), patch_around(place, tones.dim()));
    let patch = Field { origin: Point::default(), step: 1.0, cells: tones }.cropped(bounds).cells;
    let maps = read_patch(&patch.mapv(|tone| 0.5 + sign * (tone - 0.5))).ok()?;
    let cells = maps.clarity.cells.iter().copied().zip(maps.period.cells.iter().copied());
    let mut clear: Vec<_> = cells.filter(|cell| cell.0 > CLEAR).collect();
    clear.sort_by(|a, b| a.1.total_cmp(&b.1));
    let clarity = clear.iter().map(|cell| cell.0).sum();
    (clear.len() >= LEAST_CELLS).then(|| (clarity, clear[clear.len() / 2].1))
}
