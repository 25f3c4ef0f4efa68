//! Training examples for the networks: scenes more varied than those of a generated set.

use ndarray::{Array2, Zip};

use super::crime_scene::{on_film, smudge, soil};
use super::deposit::Deposit;
use super::exemplar::{inked, plain_contact, rolled_contact, scanned};
use super::impression::{CELL, Truth};
use super::latent::{DevelopedMark, photograph, stray_touch, surface_for};
use super::noise::Noise;
use super::random::{Purpose, Random};
use super::touch::{Touch, Warp};
use super::{Finger, Shape, blur, centre_of, paint, ramp};
use crate::geometry::Point;

/// Which network a patch is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syllabus {
    /// Mostly marks on cluttered surfaces.
    Latent,
    /// Mostly rolled and plain prints, from clean to very poor.
    Exemplar,
}

/// A square image with what a network should say about it.
pub struct Patch {
    /// From 0 for black to 1 for white.
    pub grey: Array2<f32>,
    /// The ridge wave in the image's polarity: -1 where dark, 1 where light, 0 where the skin
    /// left no trace.
    pub ridges: Array2<f32>,
    /// For each cell of eight pixels: the doubled flow vector, and the period or zero off the skin.
    pub cells: Array2<[f32; 3]>,
}

impl Patch {
    /// Patch `index` of the series `seed`. Where two marks overlap, the second is of `other`.
    pub fn new(
        syllabus: Syllabus,
        [finger, other]: [&Finger; 2],
        side: usize,
        seed: u64,
        index: u64,
    ) -> Self {
        let random = &mut Random::new(Purpose::Patch, &[seed, index]);
        let latents = match syllabus {
            Syllabus::Latent => 0.9,
            Syllabus::Exemplar => 0.15,
        };
        if random.chance(latents) {
            let hardest = if syllabus == Syllabus::Latent { 1.15 } else { 0.5 };
            let severity = hardest * random.between(0.0, 1.0).powf(0.7);
            Self::latent(random, [finger, other], (side, side), severity)
        } else {
            Self::exemplar(random, finger, (side, side))
        }
    }

    fn exemplar(random: &mut Random, finger: &Finger, shape: Shape) -> Self {
        let rolled = random.chance(0.6);
        let contact = if rolled { rolled_contact(random) } else { plain_contact(random) };
        let anchor = (
            centre_of(shape) * 0.5,
            contact.centre + random.offset(0.6 * contact.half.x, 0.6 * contact.half.y),
        );
        let (rotation, distortion) = (random.angle(), random.between(0.5, 2.5));
        let touch = Touch {
            warp: Warp::new(random, anchor, rotation, distortion).zoomed(zoom(random)),
            contact,
        };
        let wear = random.between(0.0, 1.15);
        let mut scene = if rolled { inked } else { scanned }(random, finger, touch, shape, wear);
        if random.chance(0.2) {
            // The columns of a sensor, or a scanner's dirty glass.
            let heading = if random.chance(0.7) { Point::new(0.0, 1.0) } else { random.heading() };
            let (length, width, depth) =
                (random.scale(30.0, 1000.0), random.scale(0.5, 2.0), random.scale(0.004, 0.04));
            let streaks = Noise::streaks(random, heading, length, width);
            scene.grey = paint(shape, |at| depth * streaks.at(at)) + &scene.grey;
            scene.grey.mapv_inplace(|grey| grey.clamp(0.0, 1.0));
        }
        let truth = Truth::new(finger, &scene.touch, &scene.deposit);
        Self { ridges: evident(&truth, &scene.deposit).0, cells: cells(&truth), grey: scene.grey }
    }

    fn latent(random: &mut Random, fingers: [&Finger; 2], shape: Shape, severity: f32) -> Self {
        let of_crime_scene = random.chance(0.6);
        // A crime scene brings hardships of its own.
        let severity = severity * if of_crime_scene { 0.7 } else { 1.0 };
        let mut surface = surface_for(random, shape, severity, 1.0);
        let count = random.weighted([(0, 0.07), (1, 0.75), (2, 0.18)]);
        let mut marks = Vec::new();
        for (finger, stray) in fingers.into_iter().zip([0.2, 0.45]).take(count) {
            let stray = stray * shape.0 as f32;
            let (middle, radius) = (
                centre_of(shape) * 0.5 + random.offset(stray, stray),
                random.between(70.0, if of_crime_scene { 210.0 } else { 155.0 }),
            );
            let touch = stray_touch(random, middle, radius);
            let (axis, stretch) = (random.heading(), random.scale(0.85, 1.18));
            let warp = touch.warp.zoomed(zoom(random)).stretched(axis, stretch);
            let touch = Touch { warp, ..touch };
            let mut mark = DevelopedMark::new(random, finger, touch, shape, severity);
            // Light powder and fluorescent dyes give bright ridges under dark clutter.
            mark.opacity *= if random.chance(0.2) { -1.0 } else { 1.0 };
            if of_crime_scene && random.chance(0.45) {
                mark.deposit.bead(random);
                mark.opacity = (1.5 * mark.opacity).clamp(-0.9, 0.9);
            }
            if of_crime_scene && random.chance(0.5) {
                smudge(random, &mut surface, &mark.deposit.presence);
            }
            mark.lay_on(&mut surface);
            marks.push((Truth::new(finger, &mark.touch, &mark.deposit), mark));
        }
        let (ridges, cells) = blend(&marks, shape);
        if of_crime_scene {
            soil(random, &mut surface);
        }
        let grey = match of_crime_scene {
            true => on_film(random, &surface),
            false => photograph(random, &surface, severity),
        };
        Self { grey, ridges, cells }
    }
}

/// Children's fingers, and scales that are a little wrong.
fn zoom(random: &mut Random) -> f32 {
    if random.chance(0.15) { random.scale(0.68, 1.5) } else { random.scale(0.88, 1.2) }
}

fn cells(truth: &Truth) -> Array2<[f32; 3]> {
    Zip::from(&truth.flow.cells)
        .and(&truth.period.cells)
        .map_collect(|&[cos, sin], &period| [cos, sin, period])
}

/// The true ridges where the deposit shows a trace of them nearby, and the strength of that trace.
/// Skin that touched and left nothing is left out, or a network would learn to draw ridges there.
fn evident(truth: &Truth, deposit: &Deposit) -> (Array2<f32>, Array2<f32>) {
    let strength = blur(&(&deposit.coverage * &truth.ridges.cells), 4.0)
        .mapv_into(|signal| (-signal).max(0.0));
    (strength.mapv(|strength| ramp(strength / 0.012 - 1.1)) * &truth.ridges.cells, strength)
}

/// The truth of several marks on one image. Where they overlap each keeps its ridges in proportion
/// to its strength, since either may be the one wanted; the flow is the stronger mark's.
fn blend(marks: &[(Truth, DevelopedMark)], shape: Shape) -> (Array2<f32>, Array2<[f32; 3]>) {
    let cell = CELL as usize;
    let mut ridges = Array2::zeros(shape);
    let mut blended = Array2::from_elem((shape.0.div_ceil(cell), shape.1.div_ceil(cell)), [0.0; 3]);
    let (waves, strengths): (Vec<_>, Vec<_>) = marks
        .iter()
        .map(|(truth, mark)| {
            let (wave, strength) = evident(truth, &mark.deposit);
            (wave, (strength + &mark.deposit.presence * 0.02) * mark.opacity.abs())
        })
        .unzip();
    let power = strengths
        .iter()
        .fold(Array2::from_elem(shape, 1e-12), |sum, strength| sum + strength * strength);
    for (((truth, mark), wave), strength) in marks.iter().zip(waves).zip(&strengths) {
        let share = strength / power.mapv(f32::sqrt);
        ridges.scaled_add(mark.opacity.signum(), &(wave * &share));
        for ((row, column), &own) in cells(truth).indexed_iter() {
            let leads = share
                .get((row * cell + cell / 2, column * cell + cell / 2))
                .is_some_and(|s| s * s > 0.5);
            if own[2] > 0.0 && (leads || blended[(row, column)][2] == 0.0) {
                blended[(row, column)] = own;
            }
        }
    }
    (ridges, blended)
}
