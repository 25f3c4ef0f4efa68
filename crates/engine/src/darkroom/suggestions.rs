//! Which channel or separation brings out the clearest ridges.
//!
//! A survey of spectra proposes a few readings that differ from one another, and the latent network,
//! which can tell ridges from printed lines, ranks them.

use nalgebra::Vector3;
use ndarray::Array2;
use rayon::prelude::*;

use super::flat::Target;
use super::negative::{Negative, Sheet};
use super::readings::{stretch, usual_range};
use super::survey::{PATCH, Survey, patch_around, read_patch};
use super::{Error, colour};
use crate::geometry::{Bounds, Point};
use crate::print::{
    ANALYSIS_PPI, Channel, Field, Flattening, Markup, Mask, Mixing, Operation, Print, Stage, Step,
};
use crate::signal::{blur, polarity};

/// The ground around a region that is read with it, in analysis pixels.
const SURROUNDINGS: f32 = 40.0;
/// More of the original's pixels than this are read reduced, and no more analysis pixels are read.
const MOST_PIXELS: usize = 3 << 20;
const LARGEST: f32 = 16e6;
/// With no outline, the network looks for the mark in an image of up to this many analysis pixels.
const READ_WHOLE: usize = 2 << 20;
/// How many channels the network ranks, besides the luminance and the mixes.
const CHANNELS: usize = 3;
/// The share of its clarity that a reading loses if all its lines run one way, as a ruling's do.
const STRAIGHTNESS: f32 = 0.7;
/// The luminance yields only to a reading that is clearer by this factor and this amount.
const CLEARER: (f32, f32) = (1.05, 0.01);

/// One way to read a colour image.
#[derive(Debug, Clone, PartialEq)]
pub struct Suggestion {
    pub name: String,
    /// A step of colour, and the levels that it needs.
    pub steps: Vec<Step>,
    /// The network's mean clarity, less a share for lines that all run one way: from 0 to 1.
    pub clarity: f32,
    /// What the network was shown: 500 ppi, from 0 to 1.
    pub patch: Array2<f32>,
}

impl Suggestion {
    pub fn is_luminance(&self) -> bool {
        self.steps.first().is_some_and(|step| step.apply == Operation::Channel(Channel::Luminance))
    }

    /// Puts it in place of the step of colour that covers the whole image, and of that step's levels.
    pub fn adopt(&self, steps: &mut Vec<Step>) {
        let is_colour = |step: &Step| step.apply.stage() == Stage::Colour;
        let first_tone = steps.iter().position(|step| !is_colour(step)).filter(|&at| {
            steps[at].area.is_empty() && matches!(steps[at].apply, Operation::Levels { .. })
        });
        first_tone.into_iter().for_each(|at| _ = steps.remove(at));
        steps.retain(|step| !(is_colour(step) && step.area.is_empty()));
        steps.splice(0..0, self.steps.iter().cloned());
        steps.sort_by_key(|step| step.apply.stage());
    }
}

/// The mark's part of the image.
struct Sample {
    target: Target,
    source: super::Frame,
    planes: Vec<Array2<f32>>,
    /// In the pixels of [`Self::reduced`].
    region: Mask,
    is_outlined: bool,
}

/// A reading at 500 ppi with dark or light ridges, and where it looks most like ridges.
struct Reading {
    name: String,
    steps: Vec<Step>,
    tones: Array2<f32>,
    place: Option<Point>,
    /// Whether it is worth having the network look for a better place.
    is_likely: bool,
}

impl Sample {
    fn of(print: &Print, markup: &Markup) -> Result<Self, Error> {
        let negative = Negative::new(print);
        let whole = negative.whole(0).bounds();
        let middle = markup.roi.bounds().unwrap_or(whole).centre();
        let flat = print.scale_with(markup).ok_or(Error::ScaleUnknown)?.ppi;
        let ppi = flat * print.flattening(markup).density_at(middle);
        let zoom = ANALYSIS_PPI / ppi;
        let max = whole.max * zoom;
        let whole = Bounds { min: whole.min, max: Point::new(max.x.floor(), max.y.floor()) };
        let roi = markup.roi.map(|at| at * zoom);
        let bounds = roi.bounds().map_or(whole, |it| it.padded(SURROUNDINGS, 1.0).clipped(whole));
        let area = bounds.size().x * bounds.size().y;
        if area > LARGEST || !area.is_finite() {
            return Err(Error::TooLarge(area / 1e6));
        }
        let target = Target { flattening: Flattening::default(), zoom, bounds };
        let mut source = target.source(&negative, Negative::working_level(ppi, ANALYSIS_PPI));
        if source.pixels() > MOST_PIXELS {
            source = target.source(&negative, (ppi / ANALYSIS_PPI * 1.2).log2() as u32);
        }
        let own = Bounds { min: Point::default(), max: bounds.size() };
        let mut region = Mask::from_fn(own, 4.0, |_| roi.is_empty());
        region.fill(&roi.map(|at| at - bounds.min), true);
        for hole in &markup.holes {
            region.fill(&hole.map(|at| at * zoom - bounds.min), false);
        }
        let planes = negative.planes(&source);
        Ok(Self { target, source, planes, region, is_outlined: !roi.is_empty() })
    }

    fn is_coloured(&self) -> bool {
        self.region.area() > 0.0 && self.planes.iter().any(|plane| *plane != self.planes[0])
    }

    /// Tones of the source's frame, at 500 ppi.
    fn reduced(&self, tones: Array2<f32>) -> Array2<f32> {
        self.target.resampled(Sheet { frame: self.source.clone(), tones })
    }

    fn range(&self, tones: &Array2<f32>) -> Option<(f32, f32)> {
        let inside =
            self.region.points().filter_map(|at| tones.get((at.y as usize, at.x as usize)));
        usual_range(inside.copied().collect())
    }

    /// With its merit.
    fn channel(&self, channel: Channel) -> Option<(Reading, f32)> {
        let tones = self.reduced(colour::grey(&self.planes, &Operation::Channel(channel)));
        let (low, high) = self.range(&tones)?;
        let survey = Survey::of(std::slice::from_ref(&tones), |at| self.region.contains(at));
        let reading = Reading {
            name: channel.to_string(),
            steps: vec![Operation::Channel(channel).into(), stretch((low, high)).into()],
            tones: (tones - low) / (high - low),
            place: survey.best_place(Vector3::x()),
            is_likely: channel == Channel::Luminance,
        };
        Some((reading, survey.merit(Vector3::x())))
    }

    fn mixes(&self, of: Mixing) -> Vec<Reading> {
        let mixed = |plane: &Array2<f32>| self.reduced(plane.mapv(|tone| colour::mixed(of, tone)));
        let planes: Vec<_> = self.planes.iter().map(mixed).collect();
        let survey = Survey::of(&planes, |at| self.region.contains(at));
        let reading = |(index, mix): (usize, Vector3<f32>)| {
            let sum = &planes[0] * mix.x + &planes[1] * mix.y + &planes[2] * mix.z;
            let (low, high) = self.range(&sum)?;
            let (dark, light) = if polarity(&sum) > 0.0 { (low, high) } else { (high, low) };
            // Noise is finer than 500 ppi shows, and should not be clipped either.
            let (gain, middle) = (0.8 / (light - dark), (light + dark) / 2.0);
            let rounded = |value: f32| (value * 1000.0).round() / 1000.0;
            let [red, green, blue] = [mix.x, mix.y, mix.z].map(|weight| rounded(weight * gain));
            let offset = rounded(0.5 - middle * gain);
            let steps = vec![Operation::Mixer { red, green, blue, offset, of }.into()];
            Step::check(&steps).ok()?;
            let tones = (sum - middle) * gain + 0.5;
            Some(Reading {
                name: "Separation".into(),
                steps,
                tones,
                place: survey.best_place(mix),
                is_likely: index < 2,
            })
        };
        survey.promising_mixes().into_iter().enumerate().filter_map(reading).collect()
    }

    /// All readings of an outlined mark are judged in its middle, and others where each is best.
    fn judged(&self, reading: Reading) -> Result<Suggestion, Error> {
        let Reading { name, steps, tones, mut place, is_likely } = reading;
        let sign = polarity(&tones);
        let dark = |tone: f32| 0.5 + sign * (tone.clamp(0.0, 1.0) - 0.5);
        if is_likely && !self.is_outlined && tones.len() <= READ_WHOLE {
            let clarity = read_patch(&tones.mapv(dark))?.clarity;
            let around = clarity.with(blur(&clarity.cells, 0.2 * PATCH / clarity.step));
            place = around.iter().max_by(|a, b| a.1.total_cmp(b.1)).map(|best| best.0);
        }
        let count = self.region.points().count().max(1) as f32;
        let middle =
            self.region.points().fold(Point::default(), |sum, at| sum + at * count.recip());
        let centre = place.filter(|_| !self.is_outlined).unwrap_or(middle);
        let bounds = patch_around(centre, tones.dim());
        let patch = Field { origin: Point::default(), step: 1.0, cells: tones }.cropped(bounds);
        let patch = patch.cells.mapv(|tone| tone.clamp(0.0, 1.0));
        let maps = read_patch(&patch.mapv(dark))?;
        let (mut sum, mut heading, mut cells) = (0.0, Point::default(), 0.0_f32);
        for (at, &clarity) in
            maps.clarity.iter().filter(|it| self.region.contains(it.0 + bounds.min))
        {
            let [cos, sin] = maps.flow.orientation(at).doubled();
            heading = heading + Point::new(cos, sin) * clarity;
            (sum, cells) = (sum + clarity, cells + 1.0);
        }
        let straight = heading.dot(heading) / f32::max(sum * sum, 1e-9);
        let clarity = sum / cells.max(1.0) * (1.0 - STRAIGHTNESS * straight);
        Ok(Suggestion { name, steps, clarity, patch })
    }
}

/// Readings of the mark's region, or of the whole image if it has none, with the one that a search
/// takes first. Empty if there is no colour.
pub fn suggest(print: &Print, markup: &Markup) -> Result<Vec<Suggestion>, Error> {
    if !print.pixels.color().has_color() {
        return Ok(Vec::new());
    }
    let sample = Sample::of(print, markup)?;
    if !sample.is_coloured() {
        return Ok(Vec::new());
    }
    let mut channels: Vec<_> =
        Channel::ALL[1..].par_iter().filter_map(|&channel| sample.channel(channel)).collect();
    channels.sort_by(|a, b| b.1.total_cmp(&a.1));
    channels.truncate(CHANNELS);
    let mixes: Vec<_> =
        [Mixing::Density, Mixing::Light].par_iter().flat_map_iter(|&of| sample.mixes(of)).collect();
    let named = sample.channel(Channel::Luminance).into_iter().chain(channels).map(|it| it.0);
    let readings: Vec<_> = named.chain(mixes).collect();
    let judged = readings.into_par_iter().map(|reading| sample.judged(reading));
    let mut all = judged.collect::<Result<Vec<_>, _>>()?;
    let standing = |it: &Suggestion| match it.is_luminance() {
        true => it.clarity * CLEARER.0 + CLEARER.1,
        false => it.clarity,
    };
    all.sort_by(|a, b| standing(b).total_cmp(&standing(a)));
    for (number, mix) in (1..).zip(all.iter_mut().filter(|it| it.steps.len() == 1)) {
        mix.name = format!("{} {number}", mix.name);
    }
    Ok(all)
}
