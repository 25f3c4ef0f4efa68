//! Training prints for the detector: natural ones, and the same with the generator's alterations.

use std::sync::Arc;

use image::imageops::FilterType;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;

use super::AlterationMaps;
use crate::geometry::{Point, Polygon};
use crate::print::{Channel, Field, Markup, PatternClass, Print, Scale, picture};
use crate::progress::{Cancelled, Progress};
use crate::signal::{blur, smoothstep};
use crate::synth::{Alteration, Finger, Surgery};

/// A small sensor's side, in pixels at 500 ppi.
const SMALL_SENSOR: f32 = 260.0;

#[derive(Debug, Clone)]
pub struct Specimen {
    pub maps: AlterationMaps,
    /// Of the alteration, in analysis pixels. `None` for a natural print.
    pub outline: Option<Polygon>,
    /// Whether the skin inside the outline was moved whole, and not destroyed or strained.
    pub moved: bool,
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
            let generated = || {
                // Tented arches are rare, and the likeliest to be taken for a cut.
                let class = PatternClass::ALL[number % PatternClass::ALL.len()];
                uneven(&Finger::of_class(seed, number as u64, class).rolled(0).print, number)
            };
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

    /// The print whole, and as a small, coarse sensor sees it. Half of the natural specimens carry
    /// a seam and half of the altered ones have none, so a seam says nothing.
    fn of(print: &Print, seed: u64, number: usize) -> Vec<Self> {
        let small = middle(print, number);
        let kind = |turn: usize| Some(Alteration::ALL[(number + turn) % Alteration::ALL.len()]);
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
            let altered = kind.map(|kind| kind.apply(source, &Surgery { size, seams, seed }));
            let print = altered.as_ref().map_or(source, |altered| &altered.print);
            let zoom = print.scale?.zoom();
            let seen = if coarse { coarsened(print, number)? } else { worn(print, number, seed) };
            let outline = altered
                .filter(|_| kind != Some(Alteration::Sham))
                .map(|a| a.outline.map(|at| at * zoom));
            let moved = matches!(kind, Some(Alteration::Rotation | Alteration::Transplant));
            Some(Self { maps: AlterationMaps::of(&seen, &Markup::default()).ok()?, outline, moved })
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
