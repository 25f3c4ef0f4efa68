//! Training prints for the detector: natural ones, and the same with the generator's alterations.

use std::sync::Arc;

use image::imageops::FilterType;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;

use super::{AlterationMaps, YoonMaps};
use crate::analysis::Exemplar;
use crate::geometry::{Point, Polygon};
use crate::learn::Example;
use crate::print::{Channel, Field, Markup, PatternClass, Print, Scale, picture};
use crate::progress::{Cancelled, Progress};
use crate::signal::{blur, smoothstep};
use crate::synth::{Alteration, Finger, Surgery};

/// A small sensor's side, in pixels at 500 ppi.
const SMALL_SENSOR: f32 = 260.0;

/// Places this near to an outline, in pixels, are neither altered nor natural.
const MARGIN: f32 = 12.0;
/// Further inside than this, skin that was moved in one piece looks natural and teaches nothing.
const RIM: f32 = 22.0;

/// An alteration, as training sees it.
#[derive(Debug, Clone)]
pub struct Change {
    /// In analysis pixels.
    outline: Polygon,
    /// Whether the skin inside the outline was moved whole, and not destroyed or strained.
    moved: bool,
}

impl Change {
    /// `None` for the control.
    pub fn new(kind: Alteration, outline: Polygon) -> Option<Self> {
        let moved = matches!(kind, Alteration::Rotation | Alteration::Transplant);
        (kind != Alteration::Sham).then_some(Self { outline, moved })
    }

    /// Whether the skin at a place should look altered. `None` where that cannot be said.
    pub fn shows_at(&self, at: Point) -> Option<bool> {
        let gaps = self.outline.edges().map(|(a, b)| at.distance(at.nearest_on(a, b)));
        let gap = gaps.fold(f32::MAX, f32::min);
        match self.outline.contains(at) {
            true => (gap < RIM || !self.moved).then_some(true),
            false => (gap > MARGIN).then_some(false),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Specimen {
    pub maps: AlterationMaps,
    /// `None` for a natural print.
    pub change: Option<Change>,
    /// Yoon's features, of a whole print only: her cells are made for those.
    pub histograms: Option<Vec<f32>>,
}

impl Specimen {
    /// How many generated fingers the shipped model learnt from, and their population.
    pub const FINGERS: usize = 100;
    pub const SEED: u64 = 7002;
    /// Their specimens take about 3 GB.
    pub const MOST_PRINTS: usize = 1000;

    /// Specimens of a rolled print of each of `fingers` generated fingers, and of `natural`.
    pub fn gather(
        fingers: usize,
        natural: &[Print],
        seed: u64,
        progress: &Progress,
    ) -> Result<Vec<Self>, Cancelled> {
        progress.start(fingers + natural.len());
        let draw = |number: usize| {
            progress.check()?;
            let generated = || Self::rolled(seed, number);
            let print =
                number.checked_sub(fingers).map_or_else(generated, |at| natural[at].clone());
            let specimens = Self::of(&print, seed.wrapping_add(8 * number as u64), number);
            progress.advance(1);
            Ok(specimens)
        };
        let all: Vec<Vec<Self>> =
            (0..fingers + natural.len()).into_par_iter().map(draw).collect::<Result<_, _>>()?;
        Ok(all.into_iter().flatten().collect())
    }

    /// A natural rolled print of a generated finger.
    pub fn rolled(seed: u64, number: usize) -> Print {
        // Tented arches are rare, and the likeliest to be taken for a cut.
        let class = PatternClass::ALL[number % PatternClass::ALL.len()];
        uneven(&Finger::of_class(seed, number as u64, class).rolled(0).print, number)
    }

    /// What Yoon's detector learns from.
    pub fn histograms(specimens: &[Self]) -> Vec<Example> {
        let example = |Self { histograms, change, .. }: &Self| {
            Some(Example { features: histograms.clone()?, label: usize::from(change.is_some()) })
        };
        specimens.iter().filter_map(example).collect()
    }

    /// The print whole, and as a small, coarse sensor sees it. Half of the natural specimens carry
    /// a seam and half of the altered ones have none, so a seam says nothing.
    fn of(print: &Print, seed: u64, number: usize) -> Vec<Self> {
        let small = middle(print, number);
        // Classes take turns too, and no kind may keep to one of them.
        let kinds = Alteration::ALL;
        let kind = |turn: usize| Some(kinds[(number + number / kinds.len() + turn) % kinds.len()]);
        let sham = |turn: usize| (number / 4 + turn).is_multiple_of(2).then_some(Alteration::Sham);
        let plan =
            [(false, sham(0)), (false, kind(0)), (true, sham(1)), (true, kind(1)), (true, kind(2))];
        let specimen = |(index, (coarse, kind)): (u64, (bool, Option<Alteration>))| {
            let seed = seed.wrapping_add(index);
            let seams =
                kind == Some(Alteration::Sham) || (number / 8 + index as usize).is_multiple_of(2);
            let size = match (coarse, kind) {
                (false, _) => (0.2, 0.5),
                (true, Some(Alteration::ZCut)) => (0.09, 0.25),
                (true, _) => (0.14, 0.42),
            };
            let source = if coarse { &small } else { print };
            let altered =
                kind.map(|kind| kind.apply(source, &Surgery { size, seams, seed, varied: coarse }));
            let print = altered.as_ref().map_or(source, |altered| &altered.print);
            let zoom = print.scale?.zoom();
            let seen = if coarse { coarsened(print, number)? } else { worn(print, number, seed) };
            let change = kind
                .zip(altered)
                .and_then(|(kind, altered)| Change::new(kind, altered.outline.map(|at| at * zoom)));
            let exemplar = Exemplar::read(&seen, &Markup::default()).ok()?;
            let histograms = (!coarse).then(|| YoonMaps::new(&exemplar).ok()).flatten();
            let histograms = histograms.as_ref().map(YoonMaps::histograms);
            Some(Self { maps: AlterationMaps::new(&exemplar).ok()?, change, histograms })
        };
        (0..).zip(plan).filter_map(specimen).collect()
    }
}

fn middle(print: &Print, number: usize) -> Print {
    let side = (SMALL_SENSOR / print.scale.map_or(1.0, Scale::zoom)) as u32;
    let start =
        |length: u32, third: usize| length.saturating_sub(side) * (3 + 2 * (third % 3) as u32) / 10;
    let (left, top) =
        (start(print.pixels.width(), number), start(print.pixels.height(), number / 3));
    Print { pixels: Arc::new(print.pixels.crop_imm(left, top, side, side)), ..print.clone() }
}

/// With ridges that widen towards the joint, and the broad, blank crease that inked prints have there.
fn uneven(print: &Print, number: usize) -> Print {
    let grey = Field { origin: Point::default(), step: 1.0, cells: print.grey(Channel::Luminance) };
    let (size, blank) = (grey.bounds().size(), grey.cells.fold(0.0, |a: f32, &b| a.max(b)));
    let (widening, slope) = (0.15 * (number % 4) as f32, 0.06 * ((number % 7) as f32 - 3.0));
    let (joint, width) = (size.y * (0.8 + 0.03 * (number % 6) as f32), 2.0 * (number % 9) as f32);
    let pixels = grey.map(|at, _| {
        let below = at.y - 0.5 * size.y;
        let skin = grey.sample(Point::new(at.x, at.y - widening * below * below / size.y));
        let gap = (at.y - joint - slope * (at.x - 0.5 * size.x)).abs();
        skin + (0.9 * blank - skin).max(0.0) * (1.0 - smoothstep(0.5 * width - 1.0, width, gap))
    });
    Print { pixels: Arc::new(picture(&pixels.cells)), ..print.clone() }
}

/// With the blur and the grain of an old card, in varying measure.
fn worn(print: &Print, number: usize, seed: u64) -> Print {
    let grey = blur(&print.grey(Channel::Luminance), 0.4 * (number % 5) as f32);
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    let grain = blur(&grey.mapv(|_| random.random::<f32>() - 0.5), 0.7 + 0.3 * (number % 3) as f32);
    let strength = 0.06 * (number % 7) as f32 * grey.std(0.0) / grain.std(0.0).max(1e-6);
    let pixels = picture(&((grey + grain * strength) * 0.8 + 0.1));
    Print { pixels: Arc::new(pixels), ..print.clone() }
}

/// At 200 to 300 ppi, and with more or less harsh contrast.
fn coarsened(print: &Print, number: usize) -> Option<Print> {
    let own = print.scale?;
    let width = print.pixels.width() as f32;
    let share = (width * [200.0, 200.0, 240.0, 200.0, 300.0][number % 5] / own.ppi).round() / width;
    let [width, height] =
        [width, print.pixels.height() as f32].map(|side| (side * share).round() as u32);
    let pixels = print.pixels.resize_exact(width, height, FilterType::CatmullRom);
    let pixels = Arc::new(pixels.adjust_contrast(7.0 * (number % 7) as f32));
    Some(Print { pixels, scale: Scale::new(own.ppi * share, own.source), name: print.name.clone() })
}
