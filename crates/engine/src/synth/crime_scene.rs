//! Marks as crime scenes yield them, for training: beaded by a reagent, buried in powder, dragged,
//! ringed with a marker pen, and photographed on film that clips both ends of the tones.

use ndarray::{Array2, Zip};

use super::deposit::Deposit;
use super::drawing::Drawing;
use super::noise::Noise;
use super::random::Random;
use super::surface::{self, capture, overlay};
use super::{Shape, blur, centre_of, paint, paint_smooth, ramp};
use crate::geometry::Point;

impl Deposit {
    /// Redraws the ridges as round stains at the pores, which run together where sweat was ample.
    pub fn bead(&mut self, random: &mut Random) {
        let shape = self.coverage.dim();
        let (spacing, radius) = (random.between(5.0, 11.0), random.between(1.2, 2.9));
        let (size, plenty, between) =
            (random.scale(25.0, 70.0), random.within(0.9), random.sometimes(0.7, 0.05, 0.6));
        let (sweat, mut beads) = (Noise::new(random, size), Array2::<f32>::zeros(shape));
        for _ in 0..((shape.0 * shape.1) as f32 / (spacing * 2.6)) as usize {
            let at = random.place(shape);
            let cell = (at.y as usize, at.x as usize);
            let Some(&presence) = self.presence.get(cell) else { continue };
            let wetness = ramp(0.6 * sweat.at(at) + plenty + 0.3);
            if self.wave[cell] < -0.72 && random.chance(presence * (0.25 + 0.75 * wetness)) {
                let radius = radius * random.scale(0.6, 1.35) * (0.8 + 0.4 * wetness);
                stain(&mut beads, at, radius, random.between(0.35, 1.2));
            }
        }
        Zip::indexed(&mut self.coverage).and(&beads).for_each(|pixel, coverage, &bead| {
            let joined = between * ramp(0.6 * sweat.at(centre_of(pixel)) + plenty);
            *coverage = (bead + joined * *coverage).min(1.0);
        });
    }
}

fn stain(image: &mut Array2<f32>, at: Point, radius: f32, depth: f32) {
    let span = |middle: f32| (middle - radius - 1.5) as usize..=(middle + radius + 1.5) as usize;
    for row in span(at.y) {
        for column in span(at.x) {
            if let Some(value) = image.get_mut((row, column)) {
                *value += depth * ramp((radius - centre_of((row, column)).distance(at)) / 1.3);
            }
        }
    }
}

/// Darkens the whole area of contact in clouds, as an excess of powder or reagent does. Some of
/// it is streaked, where the finger slid before it came to rest.
pub(super) fn smudge(random: &mut Random, surface: &mut Array2<f32>, presence: &Array2<f32>) {
    let (size, depth) = (random.scale(25.0, 80.0), random.scale(0.3, 2.2));
    let (heading, length, width) =
        (random.heading(), random.scale(12.0, 90.0), random.scale(0.9, 3.0));
    let (clouds, streaks) =
        (Noise::new(random, size), Noise::streaks(random, heading, length, width));
    let (streakiness, shift) = (random.sometimes(0.5, 0.03, 0.22), random.within(0.6));
    let [cloud] = paint_smooth(surface.dim(), |at| [ramp(0.5 * clouds.at(at) + shift)]);
    Zip::indexed(surface).and(presence).and(&cloud).for_each(|pixel, tone, &presence, &cloud| {
        let density = depth + streakiness * depth.sqrt() * streaks.at(centre_of(pixel));
        *tone *= (-presence * cloud * density).exp();
    });
}

/// What handling leaves beside a mark: stray stains, grain, tape, and the examiner's own pen.
pub(super) fn soil(random: &mut Random, surface: &mut Array2<f32>) {
    let shape = surface.dim();
    if random.chance(0.4) {
        let (size, radius) = (random.scale(30.0, 90.0), random.between(1.0, 2.6));
        let (patches, mut stains) = (Noise::new(random, size), Array2::zeros(shape));
        for _ in 0..((shape.0 * shape.1) as f32 / random.scale(60.0, 900.0)) as usize {
            let at = random.place(shape);
            if random.chance(ramp(0.7 * patches.at(at) - 0.2)) {
                stain(&mut stains, at, radius * random.scale(0.5, 1.4), random.between(0.2, 1.0));
            }
        }
        overlay(surface, &stains.mapv_into(|stain| stain.min(1.0)), random.between(0.15, 0.8));
    }
    if random.chance(0.6) {
        let (size, depth) = (random.scale(0.8, 2.6), random.scale(0.02, 0.16));
        let (heading, length) = (random.heading(), size * random.scale(1.0, 2.5));
        let grain = Noise::streaks(random, heading, length, size);
        *surface *= &paint(shape, |at| (1.0 + depth * grain.at(at)).max(0.05));
    }
    if random.chance(0.3) {
        overlay(surface, &surface::edge(random, shape), random.between(0.3, 0.92));
    }
    if random.chance(0.3) {
        overlay(surface, &marker_arc(random, shape), random.between(0.5, 0.95));
    }
}

fn marker_arc(random: &mut Random, shape: Shape) -> Array2<f32> {
    let (through, outwards) = (random.place(shape), random.heading() * random.scale(200.0, 700.0));
    let on_arc = |step: i32| through - outwards + outwards.rotated(step as f32 * 0.2);
    let mut drawing = Drawing::new(shape);
    drawing.curve(&(-6..=6).map(on_arc).collect::<Vec<_>>(), random.between(14.0, 38.0));
    let fibres =
        Noise::streaks(random, outwards.rotated(1.57) * outwards.length().recip(), 60.0, 1.5);
    blur(&drawing.coverage(), 1.0) * paint(shape, |at| 0.9 + 0.04 * fibres.at(at))
}

/// A hard print from film, then a scan of it: grain, an S-shaped curve, and blacks that keep only a
/// few levels.
pub(super) fn on_film(random: &mut Random, scene: &Array2<f32>) -> Array2<f32> {
    let middle = scene.mean().unwrap_or(1.0).max(0.02) * random.scale(0.55, 1.9);
    let (hardness, black) = (random.scale(1.3, 4.5), random.between(0.0, 0.09));
    let (white, sigma) = (random.between(0.6, 1.15), random.between(0.6, 1.35));
    let printed = blur(scene, sigma).mapv_into(|tone| {
        let exposure = (tone.max(0.0) / middle).powf(hardness);
        black + (white - black) * exposure / (1.0 + exposure)
    });
    let noise = random.scale(0.002, 0.014);
    capture(random, &printed, 0.4, noise)
}
