//! Training examples for the networks: scenes more varied than those of a generated set.

use ndarray::{Array2, Zip};

use super::crime_scene::{on_film, smudge, soil};
use super::deposit::Deposit;
use super::exemplar::{inked, plain_contact, rolled_contact, scanned};
use super::impression::{CELL, Truth};
use super::latent::{DevelopedMark, photograph, stray_touch, surface_for};
use super::noise::Noise;
use super::palm::part_of_palm;
use super::random::{Purpose, Random};
use super::skin::Skin;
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

/// An endless series of patches.
pub struct Patches {
    syllabus: Syllabus,
    shape: Shape,
    random: Random,
    skins: [Skin; 2],
}

impl Patches {
    pub fn new(syllabus: Syllabus, side: usize, seed: u64) -> Self {
        let mut random = Random::new(Purpose::Patch, &[seed]);
        let skins = [(); 2].map(|()| any_skin(&mut random));
        Self { syllabus, shape: (side, side), random, skins }
    }
}

impl Iterator for Patches {
    type Item = Patch;

    fn next(&mut self) -> Option<Patch> {
        let Self { syllabus, shape, random, skins } = self;
        // Growing skin costs as much as a patch, and one patch shows little of it.
        if random.chance(0.2) {
            skins[0] = any_skin(random);
        }
        skins.swap(0, 1);
        let (latents, hardest) = match syllabus {
            Syllabus::Latent => (0.92, 1.15),
            Syllabus::Exemplar => (0.15, 0.55),
        };
        Some(if random.chance(latents) {
            let severity = hardest * random.between(0.0, 1.0).powf(0.7);
            let skins = &skins.each_ref()[..if *syllabus == Syllabus::Latent { 2 } else { 1 }];
            let (grey, marks) = scene_of_marks(random, skins, *shape, severity, &any_zoom);
            let lesson = |(mark, skin): (DevelopedMark, &&Skin)| {
                Lesson::new(skin, &mark.touch, &mark.deposit, mark.opacity)
            };
            Patch::new(grey, &marks.into_iter().zip(skins).map(lesson).collect::<Vec<_>>())
        } else {
            exemplar(random, &skins[0], *shape)
        })
    }
}

pub(super) fn any_skin(random: &mut Random) -> Skin {
    if random.chance(0.17) {
        return part_of_palm(random);
    }
    let skin = Finger::new(random.key(), 0).skin;
    if random.chance(0.08) { skin.worn(random) } else { skin }
}

fn exemplar(random: &mut Random, skin: &Skin, shape: Shape) -> Patch {
    let rolled = random.chance(0.65);
    let contact = if rolled { rolled_contact(random) } else { plain_contact(random) };
    let anchor = (
        centre_of(shape) * 0.5,
        contact.centre + random.offset(0.6 * contact.half.x, 0.6 * contact.half.y),
    );
    let (rotation, distortion) = (random.angle(), random.between(0.5, 3.0));
    let touch =
        Touch { warp: zoomed_warp(random, anchor, (rotation, distortion), &any_zoom), contact };
    let wear = random.between(0.0, 1.2);
    let printed = if rolled && random.chance(0.8) { inked } else { scanned };
    let mut scene = printed(random, skin, touch, shape, wear);
    if random.chance(0.2) {
        // The columns of a sensor, or a scanner's dirty glass.
        let heading = if random.chance(0.7) { Point::new(0.0, 1.0) } else { random.heading() };
        let (length, width, depth) =
            (random.scale(30.0, 1000.0), random.scale(0.5, 2.0), random.scale(0.004, 0.04));
        let streaks = Noise::streaks(random, heading, length, width);
        scene.grey = paint(shape, |at| depth * streaks.at(at)) + &scene.grey;
    }
    if rolled && random.chance(0.25) {
        smudge(random, &mut scene.grey, &scene.deposit.presence);
    }
    if random.chance(0.15) {
        scene.grey = on_film(random, &scene.grey);
    }
    let lesson = Lesson::new(skin, &scene.touch, &scene.deposit, 1.0);
    Patch::new(scene.grey.mapv_into(|grey| grey.clamp(0.0, 1.0)), &[lesson])
}

/// A surface, and the marks that some of the `skins` left on it.
pub(super) fn scene_of_marks(
    random: &mut Random,
    skins: &[&Skin],
    shape: Shape,
    severity: f32,
    zoom: &impl Fn(&mut Random) -> f32,
) -> (Array2<f32>, Vec<DevelopedMark>) {
    let may_cross = skins.len() > 1;
    let count = random.weighted([(0, 0.06), (1, 0.66), (2, if may_cross { 0.28 } else { 0.0 })]);
    // Marks that one powder developed, across each other, are about as strong as each other.
    let crossed = count == 2 && random.chance(0.65);
    let of_crime_scene = random.chance(if crossed { 0.3 } else { 0.7 });
    // A crime scene and a second mark bring hardships of their own.
    let severity =
        severity * if of_crime_scene { 0.72 } else { 1.0 } * if crossed { 0.55 } else { 1.0 };
    let mut surface = surface_for(random, shape, severity, if crossed { 0.5 } else { 1.0 });
    let (mut marks, mut first_opacity) = (Vec::new(), None);
    let strays = [0.2 * shape.0 as f32, if crossed { 95.0 } else { 210.0 }];
    let mut middle = centre_of(shape) * 0.5;
    for (skin, stray) in skins.iter().zip(strays).take(count) {
        middle = middle + random.offset(stray, stray);
        let radius = random.between(
            if crossed { 105.0 } else { 70.0 },
            if of_crime_scene { 220.0 } else { 170.0 },
        );
        let contact = stray_touch(random, middle, radius).contact;
        let (rotation, distortion) = (random.angle(), random.between(0.5, 3.2));
        let warp = zoomed_warp(random, (middle, contact.centre), (rotation, distortion), zoom);
        let mut mark = DevelopedMark::new(random, skin, Touch { warp, contact }, shape, severity);
        // Light powder and fluorescent dyes give bright ridges under dark clutter.
        mark.opacity *= if random.chance(0.2) { -1.0 } else { 1.0 };
        if of_crime_scene && random.chance(0.4) {
            mark.deposit.bead(random);
            mark.opacity = (1.5 * mark.opacity).clamp(-0.9, 0.9);
        } else if random.chance(0.35) {
            mark.deposit.dash(random);
            mark.opacity = (1.3 * mark.opacity).clamp(-0.9, 0.9);
        }
        if random.chance(0.07) {
            mark.deposit.echo(random);
        }
        if let Some(first) = first_opacity.filter(|_| crossed) {
            mark.opacity = f32::clamp(first * random.scale(0.6, 1.6), -0.9, 0.9);
        }
        first_opacity = Some(mark.opacity);
        if of_crime_scene && random.chance(0.55) {
            smudge(random, &mut surface, &mark.deposit.presence);
        }
        mark.lay_on(&mut surface);
        marks.push(mark);
    }
    if of_crime_scene {
        soil(random, &mut surface);
    }
    let grey = match of_crime_scene {
        true => on_film(random, &surface),
        false => photograph(random, &surface, severity),
    };
    (grey, marks)
}

/// It covers children's fingers, and scales that are a little wrong.
fn any_zoom(random: &mut Random) -> f32 {
    if random.chance(0.2) { random.scale(0.62, 1.55) } else { random.scale(0.86, 1.22) }
}

/// A warp of stretched skin, at a size that `zoom` draws.
pub(super) fn zoomed_warp(
    random: &mut Random,
    anchor: (Point, Point),
    (rotation, distortion): (f32, f32),
    zoom: &impl Fn(&mut Random) -> f32,
) -> Warp {
    let zoom = zoom(random);
    let (axis, stretch) = (random.heading(), random.scale(0.85, 1.18));
    Warp::new(random, anchor, rotation, distortion).zoomed(zoom).stretched(axis, stretch)
}

/// The truth of one mark.
struct Lesson {
    ridges: Array2<f32>,
    /// How strongly the mark shows.
    strength: Array2<f32>,
    cells: Array2<[f32; 3]>,
}

impl Lesson {
    /// `opacity` is negative for a mark that is lighter than its surface.
    fn new(skin: &Skin, touch: &Touch, deposit: &Deposit, opacity: f32) -> Self {
        let Truth { ridges, flow, period, .. } = Truth::new(skin, touch, deposit);
        let trace =
            blur(&(&deposit.coverage * &ridges.cells), 4.0).mapv_into(|signal| (-signal).max(0.0));
        // Skin that touched and left nothing is left out, or a network would learn to draw ridges there.
        let evident = trace.mapv(|trace| opacity.signum() * ramp(trace / 0.012 - 1.1));
        Self {
            ridges: evident * ridges.cells,
            strength: (trace + &deposit.presence * 0.02) * opacity.abs(),
            cells: Zip::from(&flow.cells)
                .and(&period.cells)
                .map_collect(|&[cos, sin], &period| [cos, sin, period]),
        }
    }
}

impl Patch {
    /// Where marks overlap each keeps its ridges in proportion to its strength, since either may be
    /// the one wanted; the flow is the stronger mark's.
    fn new(grey: Array2<f32>, marks: &[Lesson]) -> Self {
        let (shape, cell) = (grey.dim(), CELL as usize);
        let mut ridges = Array2::zeros(shape);
        let mut cells =
            Array2::from_elem((shape.0.div_ceil(cell), shape.1.div_ceil(cell)), [0.0; 3]);
        let power = marks.iter().fold(Array2::from_elem(shape, 1e-12), |sum, mark| {
            sum + &mark.strength * &mark.strength
        });
        for mark in marks {
            let share = &mark.strength / power.mapv(f32::sqrt);
            ridges += &(&mark.ridges * &share);
            for ((row, column), &own) in mark.cells.indexed_iter() {
                let leads = share
                    .get((row * cell + cell / 2, column * cell + cell / 2))
                    .is_some_and(|s| s * s > 0.5);
                if own[2] > 0.0 && (leads || cells[(row, column)][2] == 0.0) {
                    cells[(row, column)] = own;
                }
            }
        }
        Self { grey, ridges, cells }
    }
}
