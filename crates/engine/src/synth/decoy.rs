//! Images that are not fingerprints: what the fingerprint-ness classifier learns to refuse.

use ndarray::Array2;

use super::noise::{Noise, cos_sin};
use super::random::{Purpose, Random};
use super::{Shape, blur, centre_of, paint, ramp, surface};
use crate::geometry::Point;

/// Greys from 0 to 1: clutter and text, noise, stripes, checks or rings, by turns.
pub fn decoy(seed: u64, number: u64) -> Array2<f32> {
    let random = &mut Random::new(Purpose::Patch, &[seed, number, u64::MAX - 1]);
    let shape = [0; 2].map(|_| random.scale(220.0, 512.0) as usize).into();
    let scene = match number % 8 {
        0..=3 => {
            let layers = random.weighted([(1, 3.0), (2, 1.0)]);
            surface::cluttered(random, shape, layers, 1.0)
        }
        4 | 5 => noise(random, shape),
        _ => regular(random, shape),
    };
    let (mean, spread) = (scene.mean().unwrap_or(0.0), scene.std(0.0).max(1e-4));
    let (tone, contrast) = (random.between(0.4, 0.85), random.scale(0.06, 0.45));
    let mut scene = (scene - mean) * (contrast / spread) + tone;
    if random.chance(0.15) {
        // A finger's outline must not be enough.
        let half = centre_of(shape) * 0.5;
        let oval = |at: Point| Point::new(at.x / half.x - 1.0, at.y / half.y - 1.0).length();
        scene = 1.0 - (1.0 - scene) * paint(shape, |at| ramp(15.0 * (0.85 - oval(at))));
    }
    let (sigma, grain) = (random.between(0.0, 0.9), random.sometimes(0.6, 0.005, 0.08));
    surface::capture(random, &scene, sigma, grain)
}

/// White, blurred, or confined to a band that may be that of ridges.
fn noise(random: &mut Random, shape: Shape) -> Array2<f32> {
    let white = paint(shape, |_| random.normal());
    let sigma = random.scale(0.3, 6.0);
    let mut noise = blur(&white, sigma);
    for _ in 0..random.below(4) {
        noise = &noise - &blur(&noise, 1.4 * sigma);
    }
    if random.chance(0.25) { noise.signum() } else { noise }
}

/// Straight or wavy stripes, checks, and rings.
fn regular(random: &mut Random, shape: Shape) -> Array2<f32> {
    let across = if random.chance(0.3) { Point::new(1.0, 0.0) } else { random.heading() };
    let (along, middle) = (Point::new(-across.y, across.x), random.place(shape));
    let middle = if random.chance(0.5) { centre_of(shape) * 0.5 } else { middle };
    let (period, hardness) = (random.scale(5.0, 30.0), random.scale(0.6, 6.0));
    let (length, drift) = (random.scale(60.0, 500.0), Noise::new(random, 45.0));
    let (sway, wander) =
        (length * random.sometimes(0.3, 0.01, 0.15), random.sometimes(0.25, 1.0, 14.0));
    let kind = random.below(6);
    paint(shape, |at| {
        let wave = |position: f32| cos_sin((position + wander * drift.at(at)) / period)[0];
        let stripes = wave(at.dot(across) + sway * cos_sin(at.dot(along) / length)[0]);
        ramp(
            hardness
                * match kind {
                    0 => stripes * wave(at.dot(along)),
                    1 => wave(at.distance(middle)),
                    _ => stripes,
                },
        )
    })
}
