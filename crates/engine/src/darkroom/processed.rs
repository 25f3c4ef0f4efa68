//! The processed mark, as a search, a request, an export and a chart take it.

use std::sync::Arc;

use image::{DynamicImage, ImageBuffer, Luma};
use ndarray::Array2;

use super::flat::Target;
use super::negative::Negative;
use super::tray::develop;
use super::{Error, suggest};
use crate::geometry::{Bounds, Point};
use crate::print::{
    ANALYSIS_PPI, Field, Flattening, Markup, Print, Scale, ScaleSource, Step, picture,
};

/// The room around a mark's region, in inches: 1.5 mm.
const MARGIN: f32 = 0.06;
/// The most pixels of a processed mark: a whole palm at 1000 ppi has 44 million.
const LARGEST: f32 = 100e6;

/// A mark after its steps: grey, flat, and cropped to its region if it has one.
#[derive(Debug, Clone)]
pub struct ProcessedMark {
    /// From 0 (black) to 1 (white).
    pub grey: Array2<f32>,
    pub ppi: f32,
    /// The markup in these pixels. It has no steps, and states the scale only if that is an estimate.
    pub markup: Markup,
    /// Each step in words, in the order of application. Empty if the tones are as received.
    pub recipe: Vec<String>,
    /// What the steps of geometry did. Its `notice` must go wherever these pixels go.
    pub flattening: Flattening,
    /// These pixels to a flat one, and their top left among them.
    zoom: f32,
    corner: Point,
}

impl ProcessedMark {
    /// Where a pixel of the original lies in it.
    pub fn place(&self, at: Point) -> Point {
        self.flattening.flat(at) * self.zoom - self.corner
    }

    /// The inverse of [`Self::place`].
    pub fn in_original(&self, at: Point) -> Point {
        self.flattening.original((at + self.corner) * self.zoom.recip())
    }

    /// In eight bits, with its scale.
    pub fn print(&self, name: &str) -> Print {
        let scale = Scale::new(self.ppi, ScaleSource::File);
        Print { name: name.into(), pixels: Arc::new(picture(&self.grey)), scale }
    }
}

/// The mark as its steps leave it, at `ppi` or else at its own scale. A colour mark whose tones no
/// step changes is read as a search reads it.
pub fn processed(print: &Print, markup: &Markup, ppi: Option<f32>) -> Result<ProcessedMark, Error> {
    let (steps, chosen) = steps_read(print, markup)?;
    processed_around(print, (&Markup { steps, ..markup.clone() }, chosen), ppi, &[])
}

/// The first of the markup's steps were `chosen` by the software. The crop also holds `wanted`.
pub(super) fn processed_around(
    print: &Print,
    (markup, chosen): (&Markup, usize),
    ppi: Option<f32>,
    wanted: &[Point],
) -> Result<ProcessedMark, Error> {
    Step::check(&markup.steps)?;
    let own = print.scale_with(markup).ok_or(Error::ScaleUnknown)?.ppi;
    let (ppi, flattening) = (ppi.unwrap_or(own), print.flattening(markup));
    let zoom = ppi / own;
    let features = flattening.features(markup).map(|at| at * zoom);
    let max = print.flat_size(markup) * zoom;
    let whole = Bounds { min: Point::default(), max: Point::new(max.x.round(), max.y.round()) };
    let minutiae = features.minutiae.iter().map(|minutia| minutia.at);
    let places = minutiae.chain(wanted.iter().map(|&at| flattening.flat(at) * zoom));
    let region = Bounds::around(places.chain(features.roi.0.iter().copied()));
    let region = region.filter(|_| !features.roi.is_empty());
    let bounds = region.map_or(whole, |region| region.padded(MARGIN * ppi, 1.0).clipped(whole));
    match bounds.size().x * bounds.size().y {
        area if area > LARGEST => return Err(Error::TooLarge(area / 1e6)),
        1.0.. => {}
        _ => return Err(Error::Outside),
    }
    let mut recipe = Step::recipe(&markup.steps);
    recipe.iter_mut().take(chosen).for_each(|words| words.push_str(" (chosen automatically)"));
    let grey = flat_grey(print, &markup.steps, own, (flattening, zoom, bounds));
    let estimate = features.ppi_estimated.then_some(ppi);
    Ok(ProcessedMark {
        grey: grey.mapv_into(|tone| tone.clamp(0.0, 1.0)),
        ppi,
        markup: Markup { ppi: estimate, ..features.map(|at| at - bounds.min) },
        recipe,
        flattening,
        zoom,
        corner: bounds.min,
    })
}

/// The steps through which a latent is read, and how many at their head the software chose: it does
/// so for a colour image whose tones the examiner has at most reversed.
pub fn steps_read(print: &Print, markup: &Markup) -> Result<(Vec<Step>, usize), Error> {
    let is_open = Step::of_tones(&markup.steps).iter().all(|step| step.inverts_all());
    let best = match is_open && print.pixels.color().has_color() {
        true => suggest(print, markup)?.into_iter().next().filter(|best| !best.is_luminance()),
        false => None,
    };
    let chosen = best.map_or(Vec::new(), |best| best.steps);
    Ok(([&chosen[..], &markup.steps].concat(), chosen.len()))
}

/// The tones within `bounds` of the flat surface, enlarged by `zoom`. `ppi` is the scale in force.
pub(crate) fn flat_grey(
    print: &Print,
    steps: &[Step],
    ppi: f32,
    (flattening, zoom, bounds): (Flattening, f32, Bounds),
) -> Array2<f32> {
    let (negative, target) = (Negative::new(print), Target { flattening, zoom, bounds });
    let source = target.source(&negative, Negative::working_level(ppi, ppi * zoom));
    target.resampled(develop(&negative, steps, Some(ppi), &source))
}

/// The tones of the whole image on its own grid, before any geometry, from 0 to 1.
pub fn tones_of(print: &Print, markup: &Markup) -> Array2<f32> {
    let (negative, ppi) = (Negative::new(print), print.scale_with(markup).map(|scale| scale.ppi));
    let sheet = develop(&negative, &markup.steps, ppi, &negative.whole(0));
    sheet.tones.mapv_into(|tone| tone.clamp(0.0, 1.0))
}

/// The same as 16-bit grey, or the original itself if no step changes its tones.
pub fn developed(print: &Print, markup: &Markup) -> Arc<DynamicImage> {
    match Step::of_tones(&markup.steps).as_slice() {
        [] => print.pixels.clone(),
        _ => Arc::new(deep(&tones_of(print, markup)).into()),
    }
}

/// The tones around a place, as a reader of ridges needs them.
pub struct Closeup {
    negative: Negative,
    steps: Vec<Step>,
    ppi: f32,
    flattening: Flattening,
}

impl Closeup {
    /// Through `steps`, on the surface and at the scale that `markup` gives, or else at 500 ppi.
    pub fn new(print: &Print, markup: &Markup, steps: Vec<Step>) -> Self {
        let ppi = print.scale_with(markup).map_or(ANALYSIS_PPI, |scale| scale.ppi);
        Self { negative: Negative::new(print), steps, ppi, flattening: print.flattening(markup) }
    }

    /// Where a pixel of the image lies in analysis pixels.
    pub fn place(&self, at: Point) -> Point {
        self.flattening.flat(at) * (ANALYSIS_PPI / self.ppi)
    }

    /// What the image has within `reach` of `places`, all in analysis pixels. `None` if nothing.
    pub fn around(&self, places: &[Point], reach: f32) -> Option<Field<f32>> {
        let zoom = ANALYSIS_PPI / self.ppi;
        let max = self.flattening.flat_bounds(self.negative.whole(0).bounds()).max * zoom;
        let whole = Bounds { min: Point::default(), max: Point::new(max.x.round(), max.y.round()) };
        let bounds = Bounds::around(places.iter().copied())?.padded(reach, 1.0).clipped(whole);
        let target = Target { flattening: self.flattening, zoom, bounds };
        let source = target.source(&self.negative, Negative::working_level(self.ppi, ANALYSIS_PPI));
        (1.0..LARGEST).contains(&(bounds.size().x * bounds.size().y)).then(|| {
            let sheet = develop(&self.negative, &self.steps, Some(self.ppi), &source);
            Field { origin: bounds.min, step: 1.0, cells: target.resampled(sheet) }
        })
    }
}

pub(super) fn deep(tones: &Array2<f32>) -> ImageBuffer<Luma<u16>, Vec<u16>> {
    let level = |x, y| Luma([(65535.0 * tones[(y as usize, x as usize)] + 0.5) as u16]);
    ImageBuffer::from_fn(tones.ncols() as u32, tones.nrows() as u32, level)
}
