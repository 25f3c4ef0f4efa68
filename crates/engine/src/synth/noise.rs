use std::f32::consts::TAU;
use std::sync::LazyLock;

use super::random::{Purpose, Random};
use crate::geometry::Point;
use crate::signal::simd::{cos, nearest_bits};

const SIDE: usize = 256;
/// Passes of a 1-2-1 filter over the texture; each adds half a texel squared of variance.
const PASSES: usize = 5;

/// A seamless tile of blurred Gaussian noise with unit variance. Every [`Noise`] is a view of it.
static TEXTURE: LazyLock<Box<[f32; SIDE * SIDE]>> = LazyLock::new(|| {
    let mut random = Random::new(Purpose::Texture, &[]);
    let mut texels: Vec<f32> = (0..SIDE * SIDE).map(|_| random.normal()).collect();
    for _ in 0..2 * PASSES {
        // Filters along one axis and transposes, so that passes alternate between the axes.
        let at = |row: usize, column: usize| texels[row * SIDE + column % SIDE];
        let filtered =
            |(row, column)| at(row, column) + 2.0 * at(row, column + 1) + at(row, column + 2);
        texels = (0..SIDE * SIDE).map(|index| filtered((index % SIDE, index / SIDE))).collect();
    }
    let deviation = (texels.iter().map(|v| v * v).sum::<f32>() / texels.len() as f32).sqrt();
    let mut tile = Box::new([0.0; SIDE * SIDE]);
    tile.iter_mut().zip(texels).for_each(|(to, texel)| *to = texel / deviation);
    tile
});

/// A smooth random function of the plane, with zero mean and about unit variance.
#[derive(Clone, Copy)]
pub(super) struct Noise {
    texture: &'static [f32; SIDE * SIDE],
    axes: [Point; 2],
    offset: Point,
}

impl Noise {
    /// White noise as if blurred by a Gaussian of `size` pixels.
    pub fn new(random: &mut Random, size: f32) -> Self {
        let heading = random.heading();
        Self::streaks(random, heading, size, size)
    }

    /// Blurred by `length` along the unit step `heading` and by `width` across it.
    pub fn streaks(random: &mut Random, heading: Point, length: f32, width: f32) -> Self {
        let texels = (PASSES as f32 / 2.0).sqrt();
        let along = heading * (texels / length);
        let across = Point::new(-heading.y, heading.x) * (texels / width);
        // An oblique cut through the tile does not repeat along the streaks or across them.
        let (sin, cos) = random.between(0.2, 0.6).sin_cos();
        let axes = [along * cos + across * sin, across * cos - along * sin];
        // Far from zero, so that no coordinate is negative.
        let offset = random.place((SIDE, SIDE)) + Point::new(8192.0, 8192.0);
        Self { texture: &TEXTURE, axes, offset }
    }

    #[inline(always)]
    pub fn at(&self, at: Point) -> f32 {
        let x = at.dot(self.axes[0]) + self.offset.x;
        let y = at.dot(self.axes[1]) + self.offset.y;
        bilinear(x, y, |row, column| self.texture[row % SIDE * SIDE + column % SIDE])
    }
}

/// Between the texels around `(x, y)`, neither of them negative. It vectorises.
#[inline(always)]
pub(super) fn bilinear(x: f32, y: f32, texel: impl Fn(usize, usize) -> f32) -> f32 {
    let (column, row) = (nearest_bits(x - 0.499), nearest_bits(y - 0.499));
    let (across, down) = (x - column as f32, y - row as f32);
    let (row, column) = (row as u16 as usize, column as u16 as usize);
    let upper = texel(row, column) + (texel(row, column + 1) - texel(row, column)) * across;
    let lower =
        texel(row + 1, column) + (texel(row + 1, column + 1) - texel(row + 1, column)) * across;
    upper + (lower - upper) * down
}

/// The cosine and sine of an angle given in turns, to within 0.002.
#[inline(always)]
pub(super) fn cos_sin(turns: f32) -> [f32; 2] {
    [cos(turns * TAU), cos((turns - 0.25) * TAU)]
}
