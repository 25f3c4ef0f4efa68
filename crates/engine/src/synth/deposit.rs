//! What a touch leaves behind: ink, sweat, or a signal on a sensor.

use ndarray::{Array2, Zip, aview1, s};

use super::noise::{Noise, bilinear};
use super::random::Random;
use super::skin::Skin;
use super::touch::Touch;
use super::{Shape, blur, centre_of, paint_smooth, ramp};
use crate::geometry::Point;
use crate::print::Field;
use crate::signal::simd::vectorised;

/// How skin transfers. Heights run from -1 in a valley to 1 on the crest of a ridge.
#[derive(Clone, Copy)]
pub(super) struct Transfer {
    /// Skin above this height prints: high for a dry, light touch and low for a wet, heavy one.
    pub level: f32,
    /// How much the level varies from place to place.
    pub unevenness: f32,
    /// The range of heights over which the deposit goes from none to full.
    pub softness: f32,
    /// Heights added by the skin's own relief, and by the grain of the ink or surface.
    pub relief: f32,
    pub grain: f32,
    /// In pixels.
    pub grain_size: f32,
    /// The depth of pores, and the height of incipient ridges in the valleys.
    pub pores: f32,
    pub incipient: f32,
    /// How much the density of the deposit varies, from 0 to 1.
    pub mottle: f32,
    /// How much of the grain shows in the density too.
    pub speckle: f32,
    /// The width in pixels of the margin where the touch fades out.
    pub margin: f32,
}

/// A deposit and the truth beneath it, pixel by pixel.
pub(super) struct Deposit {
    /// From 0 for bare to 1 for fully covered.
    pub coverage: Array2<f32>,
    /// From 0 where the skin did not touch to 1 where it did.
    pub presence: Array2<f32>,
    /// The finger's ridge wave; zero well outside the touch.
    pub wave: Array2<f32>,
}

impl Transfer {
    /// `wear` runs from 0 for a careful impression to 1 for a very poor one.
    pub fn new(random: &mut Random, wear: f32) -> Self {
        Self {
            level: -0.1 + random.within(0.35 + 0.6 * wear),
            unevenness: random.between(0.08, 0.2 + 0.35 * wear),
            softness: random.scale(0.3, 1.3),
            relief: random.between(0.1, 0.25 + 0.25 * wear),
            grain: random.between(0.03, 0.15 + 0.5 * wear),
            grain_size: random.scale(0.6, 1.8),
            pores: random.sometimes(0.6, 0.3, 1.5),
            incipient: random.sometimes(0.12, 0.6, 1.5),
            mottle: random.between(0.05, 0.2 + 0.5 * wear),
            speckle: random.sometimes(0.7, 0.02, 0.1 + 0.15 * wear),
            margin: random.scale(4.0, 30.0),
        }
    }

    pub fn apply(&self, random: &mut Random, skin: &Skin, touch: &Touch, shape: Shape) -> Deposit {
        let [broad, local, density] =
            [(30.0, 70.0), (5.0, 16.0), (12.0, 50.0)].map(|(low, high)| {
                let size = random.scale(low, high);
                Noise::new(random, size)
            });
        let grain = Noise::new(random, self.grain_size);
        let crease_depth = random.between(0.8, 2.4);
        let smooth = paint_smooth(shape, |at| {
            let (on_skin, ends) = (touch.warp.to_finger(at), skin.bounds);
            let (before, after) = (on_skin - ends.min, ends.max - on_skin);
            let to_end = before.x.min(before.y).min(after.x).min(after.y);
            let depth = touch.contact.depth(on_skin).min(to_end - 8.0 - self.margin);
            [on_skin.x, on_skin.y, depth, broad.at(at) + 0.5 * local.at(at), density.at(at)]
        });
        let blank = || Array2::zeros(shape);
        let mut deposit = Deposit { coverage: blank(), presence: blank(), wave: blank() };
        // Each step goes along a whole row, so that it vectorises or at least overlaps its reads.
        for row in 0..shape.0 {
            let lines = smooth.each_ref().map(|all| all.row(row).to_slice().unwrap_or_default());
            let touched = |&depth: &f32| depth > -self.margin;
            let Some(first) = lines[2].iter().position(touched) else { continue };
            let count = lines[2].iter().rposition(touched).unwrap_or(first) + 1 - first;
            let [x, y, depth, pressure, density] = lines.map(|line| &line[first..][..count]);
            let on_skin = |at: usize| Point::new(x[at], y[at]);
            let wave = along(count, |at| sample(&skin.wave, on_skin(at)));
            let crease = along(count, |at| sample(&skin.creases, on_skin(at)));
            let pores = along(count, |at| skin.pores.at(on_skin(at)));
            let relief = along(count, |at| skin.relief.at(on_skin(at)));
            let grain = along(count, |at| grain.at(centre_of((row, first + at))));
            let presence = along(count, |at| ramp(depth[at] / self.margin));
            let [wave, crease, pores, relief, grain, presence] =
                [&wave, &crease, &pores, &relief, &grain, &presence].map(|line| &line[..count]);
            let coverage = along(
                count,
                #[inline(always)]
                |at| {
                    let (wave, relief, grain) = (wave[at], relief[at], grain[at]);
                    let spots = ramp(2.0 * (pores[at] - 1.1));
                    let height = -wave + self.relief * relief
                        - self.pores * spots * (-wave).max(0.0)
                        + self.incipient * ramp(6.0 * (wave - 0.85)) * ramp(relief)
                        - crease_depth * (1.0 - 0.3 * relief) * crease[at]
                        + self.grain * grain;
                    let level =
                        self.level + self.unevenness * pressure[at] + 0.9 * (1.0 - presence[at]);
                    let thickness = 1.0 - self.mottle * ramp(0.6 * (density[at] + pressure[at]));
                    let printed = ramp((height - level) / self.softness);
                    let speckled = printed + self.speckle * grain * (0.5 + 0.5 * printed);
                    speckled * thickness * presence[at].sqrt()
                },
            );
            for (image, line) in [
                (&mut deposit.coverage, &coverage[..]),
                (&mut deposit.presence, presence),
                (&mut deposit.wave, wave),
            ] {
                image.slice_mut(s![row, first..first + count]).assign(&aview1(line));
            }
        }
        deposit
    }
}

#[inline(always)]
fn along(count: usize, value: impl Fn(usize) -> f32) -> Vec<f32> {
    let mut line = vec![0.0; count];
    vectorised!(for (at, slot) in line.iter_mut().enumerate() {
        *slot = value(at);
    });
    line
}

/// As [`Field::sample`], without branches.
#[inline(always)]
fn sample(field: &Field<f32>, at: Point) -> f32 {
    let (cells, columns) = (field.cells.as_slice().unwrap_or(&[0.0]), field.cells.ncols());
    let Point { x, y } = (at - field.origin) * field.step.recip() - Point::new(0.5, 0.5);
    bilinear(x, y, |row, column| cells[(row * columns + column).min(cells.len() - 1)])
}

impl Deposit {
    /// Drags about `share` of the mark by `length` pixels, as when the finger slips.
    pub fn smear(&mut self, random: &mut Random, share: f32, length: f32) {
        const TAPS: usize = 7;
        let (drag, size) = (random.heading() * length, random.scale(20.0, 60.0));
        let patches = Noise::new(random, size);
        let sharp = self.coverage.clone();
        for (pixel, coverage) in self.coverage.indexed_iter_mut() {
            let at = centre_of(pixel);
            let weight = ramp(1.5 * (patches.at(at) + 3.0 * (share - 0.5)));
            if weight > 0.0 {
                let taps = (0..TAPS).map(|tap| at + drag * (tap as f32 / (TAPS - 1) as f32 - 0.5));
                let sum: f32 =
                    taps.filter_map(|at| sharp.get((at.y as usize, at.x as usize))).sum();
                *coverage += weight * (sum / TAPS as f32 - *coverage);
            }
        }
    }

    /// Replaces about `share` of the mark, in patches, by an even coverage of `level`.
    pub fn blot(&mut self, random: &mut Random, share: f32, level: f32) {
        let (size, edge, depth) =
            (random.scale(10.0, 45.0), random.scale(0.6, 2.5), random.between(0.7, 1.0));
        let patches = Noise::new(random, size);
        for (pixel, coverage) in self.coverage.indexed_iter_mut() {
            let weight = depth * ramp(edge * (patches.at(centre_of(pixel)) + 3.0 * (share - 0.5)));
            *coverage += weight * (level * self.presence[pixel] - *coverage);
        }
    }

    /// Breaks the ridges into dots, as ninhydrin does by staining around the pores.
    pub fn dot(&mut self, random: &mut Random) {
        let (size, sparseness) = (random.between(1.2, 2.8), random.between(-0.3, 0.8));
        let (floor, edge) = (random.between(0.0, 0.3), random.scale(0.7, 2.5));
        let dots = Noise::new(random, size);
        for (pixel, coverage) in self.coverage.indexed_iter_mut() {
            *coverage *=
                floor + (1.5 - floor) * ramp(edge * (dots.at(centre_of(pixel)) - sparseness));
        }
    }

    /// Lays a fainter copy a few pixels away, as when the finger settles twice.
    pub fn echo(&mut self, random: &mut Random) {
        let (shift, depth) = (random.heading() * random.scale(3.0, 25.0), random.between(0.2, 0.6));
        let size = random.scale(30.0, 90.0);
        let (patches, first) = (Noise::new(random, size), self.coverage.clone());
        for (pixel, coverage) in self.coverage.indexed_iter_mut() {
            let at = centre_of(pixel) + shift;
            let again = first.get((at.y as usize, at.x as usize)).unwrap_or(&0.0);
            *coverage += (1.0 - *coverage).max(0.0) * again * depth * ramp(patches.at(at));
        }
    }

    /// Breaks each ridge into dashes of its own weight, and lets the heavy ones run together.
    pub fn dash(&mut self, random: &mut Random) {
        let (size, depth) = (random.between(2.2, 4.5), random.between(0.3, 1.0));
        let (dashes, spread) = (Noise::new(random, size), random.sometimes(0.5, 0.2, 0.9));
        let around = blur(&self.coverage, random.between(1.2, 2.6));
        Zip::indexed(&mut self.coverage).and(&around).for_each(|pixel, coverage, &around| {
            let weight = dashes.at(centre_of(pixel));
            *coverage *= 1.0 - depth * ramp(-weight);
            *coverage = coverage.max(spread * ramp(4.0 * (around * (1.0 + 0.6 * weight) - 0.7)));
        });
    }

    /// Turns the coverage into grains of powder, some of which stick to the bare surface.
    pub fn dust(&mut self, random: &mut Random) {
        let (size, haze_size) = (random.between(0.5, 1.3), random.scale(12.0, 60.0));
        let (grains, haze) = (Noise::new(random, size), Noise::new(random, haze_size));
        let (cling, stray, edge) =
            (random.between(1.2, 3.5), random.between(0.5, 2.2), random.scale(0.5, 1.5));
        for (pixel, coverage) in self.coverage.indexed_iter_mut() {
            let at = centre_of(pixel);
            *coverage =
                ramp(edge * (grains.at(at) + cling * *coverage + 0.55 * haze.at(at) - stray));
        }
    }
}
