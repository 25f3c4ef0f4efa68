use std::f32::consts::TAU;

use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_pcg::Pcg64Mcg;

use super::Shape;
use crate::geometry::Point;

/// What a stream of random numbers is for. Streams for different purposes are independent.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Texture,
    Pattern,
    Ridges,
    Rolled,
    Plain,
    Latent,
    Patch,
    Alteration,
    Mates,
    Palm = 20,
    Lift,
    Staging = 40,
    Slap = 100,
    Card,
}

/// A reproducible stream of random choices.
pub(super) struct Random(Pcg64Mcg);

impl Random {
    pub fn new(purpose: Purpose, keys: &[u64]) -> Self {
        let mix = |state: u64, key: &u64| Pcg64Mcg::seed_from_u64(state).random::<u64>() ^ key;
        Self(Pcg64Mcg::seed_from_u64(keys.iter().fold(purpose as u64, mix)))
    }

    pub fn key(&mut self) -> u64 {
        self.0.random()
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.0.random::<f32>()
    }

    /// Uniform in the logarithm: for sizes and strengths that span a wide range.
    pub fn scale(&mut self, low: f32, high: f32) -> f32 {
        self.between(low.ln(), high.ln()).exp()
    }

    /// Uniform from `-limit` to `limit`.
    pub fn within(&mut self, limit: f32) -> f32 {
        self.between(-limit, limit)
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count as u32) as usize
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.0.random::<f32>() < probability
    }

    /// Uniform from `low` to `high` with the given probability, else zero.
    pub fn sometimes(&mut self, probability: f32, low: f32, high: f32) -> f32 {
        if self.chance(probability) { self.between(low, high) } else { 0.0 }
    }

    pub fn sign(&mut self) -> f32 {
        if self.chance(0.5) { 1.0 } else { -1.0 }
    }

    #[inline]
    pub fn normal(&mut self) -> f32 {
        self.0.sample(StandardNormal)
    }

    pub fn angle(&mut self) -> f32 {
        self.between(0.0, TAU)
    }

    /// A step of length one in any direction.
    pub fn heading(&mut self) -> Point {
        Point::new(1.0, 0.0).rotated(self.angle())
    }

    /// A step of at most `x` across and `y` down.
    pub fn offset(&mut self, x: f32, y: f32) -> Point {
        Point::new(self.within(x), self.within(y))
    }

    /// Anywhere on an image.
    pub fn place(&mut self, (rows, columns): Shape) -> Point {
        Point::new(self.between(0.0, columns as f32), self.between(0.0, rows as f32))
    }

    /// One of `choices`, with a probability proportional to its weight.
    pub fn weighted<T: Copy, const N: usize>(&mut self, choices: [(T, f32); N]) -> T {
        let mut left = self.between(0.0, choices.iter().map(|choice| choice.1).sum());
        let chosen = choices.iter().position(|choice| {
            left -= choice.1;
            left < 0.0
        });
        choices[chosen.unwrap_or(N - 1)].0
    }
}
