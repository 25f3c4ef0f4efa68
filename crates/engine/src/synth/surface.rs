//! The things that marks are left on, and what has been printed, written and spilt on them.

use std::f32::consts::FRAC_PI_2;

use ndarray::Array2;

use super::drawing::{Drawing, Lettering};
use super::noise::{Noise, cos_sin};
use super::random::Random;
use super::{Shape, blur, centre_of, paint, ramp};
use crate::geometry::Point;

/// Draws one kind of clutter, as coverage from 0 to 1.
type Clutter = fn(&mut Random, Shape) -> Array2<f32>;

/// Each kind of clutter with its greatest opacity, and how common it is.
const CLUTTER: [((Clutter, f32), f32); 13] = [
    ((ruling, 0.8), 3.0),
    ((hatching, 0.4), 4.5),
    ((brushing, 0.55), 3.0),
    ((text, 0.9), 4.5),
    ((handwriting, 0.9), 2.5),
    ((specks, 0.8), 2.5),
    ((halftone, 0.7), 1.0),
    ((weave, 0.45), 0.7),
    ((wood, 0.5), 0.7),
    ((bars, 0.8), 0.4),
    ((edge, 0.95), 1.0),
    ((scratches, 0.7), 0.8),
    ((stains, 0.8), 1.5),
];

/// The reflectance, from 0 to about 1, of a surface with `layers` kinds of clutter on it.
/// `boldness`, at most 1, scales their opacity.
pub(super) fn cluttered(
    random: &mut Random,
    shape: Shape,
    layers: usize,
    boldness: f32,
) -> Array2<f32> {
    let depth = random.scale(0.02, 0.25);
    let mut surface = clouds(random, shape, depth);
    for _ in 0..layers {
        let (clutter, most) = random.weighted(CLUTTER);
        let opacity = boldness
            * most
            * random.between(0.15, 1.0)
            * if random.chance(0.12) { -0.6 } else { 1.0 };
        overlay(&mut surface, &clutter(random, shape), opacity);
    }
    surface
}

/// Darkens `surface` where `coverage` is high; a negative `opacity` lightens it.
pub(super) fn overlay(surface: &mut Array2<f32>, coverage: &Array2<f32>, opacity: f32) {
    surface.zip_mut_with(coverage, |value, coverage| *value *= 1.0 - opacity * coverage);
}

/// Uneven tone at every size, about 1 on average.
pub(super) fn clouds(random: &mut Random, shape: Shape, depth: f32) -> Array2<f32> {
    let falloff = random.between(0.3, 0.65);
    let mut weight = depth / falloff;
    let octaves = [55.0, 16.0, 5.0, 1.6].map(|size: f32| {
        weight *= falloff;
        let size = size * random.between(0.7, 1.4);
        (Noise::new(random, size), weight)
    });
    paint(shape, |at| {
        (1.0 + octaves.iter().map(|(noise, weight)| weight * noise.at(at)).sum::<f32>()).max(0.1)
    })
}

/// Coverage at `position` by lines of `width` that repeat every `period`, all in pixels.
pub(super) fn lines(position: f32, period: f32, width: f32) -> f32 {
    let turns = position / period + 4096.0;
    let distance = (turns - turns as u32 as f32 - 0.5).abs() * period;
    ramp(0.5 * width - distance)
}

/// Ruled or squared paper.
fn ruling(random: &mut Random, shape: Shape) -> Array2<f32> {
    let (across, shift) = (random.heading(), random.between(0.0, 200.0));
    let (period, width) = (random.scale(14.0, 140.0), random.scale(1.0, 5.0));
    let (other, squared) = (across.rotated(FRAC_PI_2), random.sometimes(0.15, 0.6, 1.0));
    paint(shape, |at| {
        let ruled = |across: Point| lines(at.dot(across) + shift, period, width);
        ruled(across).max(squared * ruled(other))
    })
}

/// Security printing: fine parallel lines, straight or wavy, sometimes in two crossing families.
/// Their spacing is often that of ridges.
pub(super) fn hatching(random: &mut Random, shape: Shape) -> Array2<f32> {
    let (period, duty) = (random.scale(4.5, 16.0), random.between(0.15, 0.55));
    let (length, sinusoidal) = (random.scale(50.0, 900.0), random.chance(0.5));
    let sway = length * random.sometimes(0.75, 0.005, 0.12);
    let family = |random: &mut Random| {
        let (across, phase) = (random.heading(), random.between(0.0, 1.0));
        let along = across.rotated(FRAC_PI_2) * length.recip();
        paint(shape, |at| {
            let position = at.dot(across) + sway * cos_sin(at.dot(along) + phase)[0];
            if sinusoidal {
                0.5 + 0.5 * cos_sin(position / period)[0]
            } else {
                lines(position, period, duty * period)
            }
        })
    };
    let first = family(random);
    if random.chance(0.25) { (first + family(random)) * 0.6 } else { first }
}

/// Brushed metal, paper fibres, the streaks of a powder brush.
fn brushing(random: &mut Random, shape: Shape) -> Array2<f32> {
    let (heading, length, width) =
        (random.heading(), random.scale(8.0, 120.0), random.scale(0.6, 2.2));
    let fine = Noise::streaks(random, heading, length, width);
    let coarse = Noise::streaks(random, heading, 2.0 * length, 3.0 * width);
    let mix = random.between(0.0, 0.12);
    paint(shape, |at| (0.4 + 0.2 * fine.at(at) + mix * coarse.at(at)).clamp(0.0, 1.0))
}

fn wood(random: &mut Random, shape: Shape) -> Array2<f32> {
    let heading = random.heading();
    let (figure, fibres) =
        (Noise::streaks(random, heading, 220.0, 45.0), Noise::streaks(random, heading, 14.0, 0.9));
    let rings = Noise::new(random, 1.0);
    let (across, bend, width) =
        (heading.rotated(FRAC_PI_2), random.between(5.0, 25.0), random.scale(1.5, 7.0));
    paint(shape, |at| {
        let position = (at.dot(across) + bend * figure.at(at)) / width;
        ramp(0.5 * rings.at(Point::new(position, 0.0)) + 0.25 * fibres.at(at))
    })
}

pub(super) fn halftone(random: &mut Random, shape: Shape) -> Array2<f32> {
    let first = random.heading() * random.scale(3.2, 12.0).recip();
    let second = first.rotated(FRAC_PI_2);
    let (picture, tone, range) =
        (Noise::new(random, 45.0), random.within(0.7), random.between(0.0, 0.6));
    paint(shape, |at| {
        let screen = cos_sin(at.dot(first))[0] + cos_sin(at.dot(second))[0];
        ramp(screen + tone + range * picture.at(at))
    })
}

/// Cloth or canvas.
fn weave(random: &mut Random, shape: Shape) -> Array2<f32> {
    let warp = random.heading() * random.scale(5.0, 20.0).recip();
    let weft = warp.rotated(FRAC_PI_2) * random.between(0.7, 1.4);
    let (slack, fluff) = (Noise::new(random, 25.0), Noise::new(random, 1.0));
    paint(shape, |at| {
        let shift = 0.15 * slack.at(at);
        let (a, b) = (cos_sin(at.dot(warp) + shift)[0], cos_sin(at.dot(weft) - shift)[0]);
        ramp(0.4 * (a * b + a.max(b)) + 0.2 * fluff.at(at))
    })
}

/// A bar code.
fn bars(random: &mut Random, shape: Shape) -> Array2<f32> {
    let (heading, width) = (random.heading(), random.scale(1.5, 5.0));
    let code = Noise::streaks(random, heading, 1e5, width);
    paint(shape, |at| ramp(1.5 * width * code.at(at))) * edge(random, shape)
}

/// The edge of a label, a lifting tape or a shadow.
pub(super) fn edge(random: &mut Random, shape: Shape) -> Array2<f32> {
    let (through, across, softness) =
        (random.place(shape), random.heading(), random.scale(0.8, 25.0));
    let width = random.scale(8.0, 600.0);
    paint(shape, |at| {
        ramp((0.5 * width - ((at - through).dot(across) - 0.5 * width).abs()) / softness)
    })
}

/// Lines of random letters.
pub(super) fn text(random: &mut Random, shape: Shape) -> Array2<f32> {
    let alphabet: &[u8] = random.weighted([
        (&b"ABCDEFGHIJKLMNOPRSTUVWXYZ0123456789    "[..], 1.0),
        (&b"aabcdeeefghiiijkllmmnnooprrssttuvwy     ,."[..], 1.3),
    ]);
    let lettering = Lettering {
        size: random.scale(14.0, 90.0),
        stretch: random.between(0.7, 1.15),
        slant: random.sometimes(0.15, 0.15, 0.3),
        weight: random.sometimes(0.3, 0.01, 0.07),
        angle: random.angle(),
    };
    let middle = centre_of(shape) * 0.5;
    let (reach, leading) =
        (middle.length() + lettering.size, lettering.size * random.scale(1.1, 3.5));
    let mut drawing = Drawing::new(shape);
    let mut baseline = -reach + random.between(0.0, leading);
    while baseline < reach {
        let letters = (6.0 * reach / lettering.size) as usize;
        let line: String =
            (0..letters).map(|_| char::from(alphabet[random.below(alphabet.len())])).collect();
        drawing.text(
            &line,
            middle + Point::new(-reach, baseline).rotated(lettering.angle),
            lettering,
        );
        baseline += leading;
    }
    blur(&drawing.coverage(), random.between(0.4, 1.1))
}

/// Scrawls, from a ballpoint to a marker pen.
pub(super) fn handwriting(random: &mut Random, shape: Shape) -> Array2<f32> {
    let mut drawing = Drawing::new(shape);
    let width =
        if random.chance(0.15) { random.between(10.0, 35.0) } else { random.scale(1.8, 9.0) };
    for _ in 0..1 + random.below(3) {
        let swing = random.scale(20.0, 90.0) + 4.0 * width;
        let (middle, advance) =
            (random.place(shape), random.heading() * (swing * random.between(0.2, 0.6)));
        let course: Vec<Point> = (-9..9)
            .map(|step| middle + advance * step as f32 + random.offset(swing, swing))
            .collect();
        drawing.curve(&course, width);
    }
    blur(&drawing.coverage(), random.between(0.4, 1.2))
}

/// Scratches, hairs and fibres.
fn scratches(random: &mut Random, shape: Shape) -> Array2<f32> {
    let mut drawing = Drawing::new(shape);
    let (angle, scatter) = (random.angle(), random.scale(0.05, 3.0));
    for _ in 0..shape.0 * shape.1 / (1000 + random.below(12_000)) {
        let half =
            Point::new(random.scale(8.0, 150.0), 0.0).rotated(angle + random.within(scatter));
        let middle = random.place(shape);
        drawing.curve(
            &[middle - half, middle + random.offset(8.0, 8.0), middle + half],
            random.scale(0.7, 2.5),
        );
    }
    drawing.coverage()
}

/// Dust and spatter.
pub(super) fn specks(random: &mut Random, shape: Shape) -> Array2<f32> {
    let mut drawing = Drawing::new(shape);
    let largest = random.scale(1.3, 4.0);
    for _ in 0..((shape.0 * shape.1) as f32 / random.scale(120.0, 2500.0)) as usize {
        drawing.dot(random.place(shape), random.scale(0.6, largest));
    }
    drawing.coverage()
}

/// Blotches with a grainy fringe; when small and dense, the grain of leather or plaster.
fn stains(random: &mut Random, shape: Shape) -> Array2<f32> {
    let (size, grain_size) = (random.scale(1.5, 45.0), random.scale(0.6, 2.0));
    let (blotches, grain) = (Noise::new(random, size), Noise::new(random, grain_size));
    let (rarity, graininess, edge) =
        (random.between(0.0, 1.5), random.between(0.1, 1.0), random.scale(0.5, 3.0));
    paint(shape, |at| ramp(edge * (blotches.at(at) + graininess * grain.at(at) - rarity)))
}

/// Takes the picture: blurs by `sigma` pixels, adds `noise`, and clips to 0..1.
pub(super) fn capture(
    random: &mut Random,
    scene: &Array2<f32>,
    sigma: f32,
    noise: f32,
) -> Array2<f32> {
    let mut image = blur(scene, sigma);
    image.mapv_inplace(|value| (value + noise * random.normal()).clamp(0.0, 1.0));
    image
}
