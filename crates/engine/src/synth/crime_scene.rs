//! Marks as crime scenes yield them, for training: beaded by a reagent, buried in powder, dragged,
//! ringed with a marker pen, and photographed on film that clips both ends of the tones.

use std::f32::consts::FRAC_PI_2;

use ndarray::{Array2, Zip};

use super::deposit::Deposit;
use super::drawing::Drawing;
use super::noise::{Noise, cos_sin};
use super::random::Random;
use super::surface::{self, capture, overlay};
use super::{Shape, blur, centre_of, paint, paint_smooth, ramp};
use crate::geometry::{Point, atan2};

impl Deposit {
    /// Redraws the ridges as round stains at the pores, which run together where sweat was ample.
    pub fn bead(&mut self, random: &mut Random) {
        let shape = self.coverage.dim();
        let (spacing, radius) = (random.between(5.0, 12.0), random.between(1.2, 3.4));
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
    let (size, depth) = (random.scale(25.0, 80.0), random.scale(0.3, 2.8));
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
    if random.chance(0.25) {
        // Another surface shows beyond a label, a printed box or the edge of the tape.
        let (part, tone) = (surface::edge(random, shape), random.scale(0.25, 1.3));
        let other = surface::cluttered(random, shape, 1, 1.0);
        Zip::from(&mut *surface).and(&part).and(&other).for_each(|own, part, other| {
            *own *= 1.0 + part * (tone * other - 1.0);
        });
    }
    if random.chance(0.14) {
        let engraving =
            if random.chance(0.5) { guilloche(random, shape) } else { basket(random, shape) };
        overlay(surface, &engraving, random.between(0.1, 0.55));
    }
    if random.chance(0.12) {
        // Scratched or written through the powder, so it is light.
        let (writing, tone) = (surface::handwriting(random, shape), random.between(0.5, 1.1));
        surface.zip_mut_with(&writing, |own, ink| *own += ink * (tone - *own));
    }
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

/// The rings and rosettes of a banknote, a seal or a machined surface.
fn guilloche(random: &mut Random, shape: Shape) -> Array2<f32> {
    let centre = random.place(shape) + random.heading() * random.sometimes(0.7, 0.0, 500.0);
    let (period, hardness) = (random.scale(5.0, 18.0), random.scale(0.8, 3.0));
    let (petals, sway) = (3 + random.below(24), random.sometimes(0.6, 0.01, 0.06));
    let [radius] = paint_smooth(shape, |at| {
        let offset = at - centre;
        [offset.length() * (1.0 + sway * (petals as f32 * atan2(offset.y, offset.x)).cos())]
    });
    radius.mapv_into(|radius| ramp(hardness * (cos_sin(radius / period)[0] - 0.2)))
}

/// The basket weave of a cheque's safety paper: squares of short lines, alternately turned.
fn basket(random: &mut Random, shape: Shape) -> Array2<f32> {
    let (angle, period) = (random.angle(), random.scale(7.0, 20.0));
    let (square, thinness) = (period * (2 + random.below(3)) as f32, random.between(0.0, 0.6));
    let axes = [0.0, FRAC_PI_2].map(|turn| Point::new(1.0, 0.0).rotated(angle + turn));
    paint(shape, |at| {
        let position = axes.map(|axis| at.dot(axis) + 4096.0);
        let turned = ((position[0] / square) as usize + (position[1] / square) as usize) % 2;
        ramp(2.0 * (-cos_sin(position[turned] / period)[0] - thinness))
    })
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
