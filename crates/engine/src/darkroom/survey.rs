//! How much of an image is waves of a ridge's length, for any mix of up to three planes.
//!
//! A block's power in any mix is a quadratic form in the weights, so the spectra are taken once
//! and thousands of mixes cost little.

use nalgebra::{Matrix3, Vector3};
use ndarray::{Array2, s};
use rustfft::FftDirection;
use rustfft::num_complex::Complex32;

use super::Error;
use crate::geometry::{Bounds, Point};
use crate::learn::{Network, RidgeMaps};
use crate::progress::Progress;
use crate::signal::Fft2;

/// The side of a block, in pixels at 500 ppi.
const BLOCK: usize = 32;
const MOST_BLOCKS: usize = 700;
/// The squared lengths, in bins, of the frequencies of ridges. Lower ones are left out altogether.
const RIDGE_BINS: std::ops::RangeInclusive<i32> = 5..=26;
const LOWEST_BIN: i32 = 2;
/// The side of the patch that the network is shown.
pub(super) const PATCH: f32 = 256.0;

/// The products of the planes' spectra: each with itself, then the three pairs.
type Form = [f32; 6];

pub(super) struct Survey {
    centres: Vec<Point>,
    /// Of each block: all its detail, and what lies around each frequency of ridges.
    blocks: Vec<(Form, Vec<Form>)>,
}

fn add(sum: Form, form: Form) -> Form {
    std::array::from_fn(|part| sum[part] + form[part])
}

impl Survey {
    /// `planes` are at 500 ppi. Blocks are read where their centres are `wanted`.
    pub fn of(planes: &[Array2<f32>], wanted: impl Fn(Point) -> bool) -> Self {
        let (rows, columns) = planes[0].dim();
        let hop = (((rows * columns / MOST_BLOCKS) as f32).sqrt() as usize).max(BLOCK * 5 / 8);
        let starts = |length: usize| (0..(length + 1).saturating_sub(BLOCK)).step_by(hop);
        let centre =
            |(y, x): (usize, usize)| Point::new((x + BLOCK / 2) as f32, (y + BLOCK / 2) as f32);
        let corners = starts(rows).flat_map(|y| starts(columns).map(move |x| (y, x)));
        let corners: Vec<_> = corners.filter(|&corner| wanted(centre(corner))).collect();

        let fft = Fft2::new((BLOCK, BLOCK), FftDirection::Forward);
        let sine = |at: usize| (std::f32::consts::PI * (at as f32 + 0.5) / BLOCK as f32).sin();
        let taper = Array2::from_shape_fn((BLOCK, BLOCK), |(y, x)| sine(y) * sine(x));
        let half = BLOCK as i32 / 2;
        let bins =
            || (0..half).flat_map(|y| (-half..half).map(move |x| (y, x))).filter(|&at| at > (0, 0));
        let length = |(y, x): (i32, i32)| y * y + x * x;
        let block = |&(top, left): &(usize, usize)| {
            let spectrum = |plane: &Array2<f32>| {
                let part = plane.slice(s![top..top + BLOCK, left..left + BLOCK]);
                fft.apply(((&part - part.mean().unwrap_or(0.0)) * &taper).mapv(Complex32::from))
            };
            let spectra: Vec<_> = planes.iter().map(spectrum).collect();
            let form = |bin @ (y, x): (i32, i32)| -> Form {
                let at = (y.rem_euclid(2 * half) as usize, x.rem_euclid(2 * half) as usize);
                // An edge or a line has most of its power in the lowest bins, and must not pass for a wave.
                let emphasis = length(bin).min(*RIDGE_BINS.end()) as f32;
                let read = |plane| spectra.get(plane).filter(|_| length(bin) >= LOWEST_BIN);
                let [a, b, c] =
                    [0, 1, 2].map(|plane: usize| read(plane).map_or(Complex32::ZERO, |it| it[at]));
                [(a, a), (b, b), (c, c), (a, b), (a, c), (b, c)]
                    .map(|(p, q)| (p * q.conj()).re * emphasis)
            };
            let around = |(y, x): (i32, i32)| {
                let near = [(y, x), (y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)];
                near.map(form).into_iter().fold([0.0; 6], add)
            };
            let waves = bins().filter(|&bin| RIDGE_BINS.contains(&length(bin))).map(around);
            (bins().map(form).fold([0.0; 6], add), waves.collect())
        };
        Self {
            blocks: corners.iter().map(block).collect(),
            centres: corners.into_iter().map(centre).collect(),
        }
    }

    /// For each block, by how much its strongest wave has more of its detail than that wave has in
    /// blocks at large. Ridges curve and end, whereas a screen or a ruling is the same everywhere.
    fn merits(&self, mix: Vector3<f32>) -> Vec<f32> {
        let (x, y, z) = (mix.x, mix.y, mix.z);
        let products = [x * x, y * y, z * z, 2.0 * x * y, 2.0 * x * z, 2.0 * y * z];
        let power = |form: &Form| form.iter().zip(products).map(|(a, b)| a * b).sum::<f32>();
        let count = self.blocks.first().map_or(1, |block| block.1.len());
        let (mut shares, mut usual) = (Vec::new(), vec![0.0; count]);
        for (all, waves) in &self.blocks {
            let each = power(all).max(1e-12).recip();
            shares.extend(waves.iter().map(|wave| (power(wave) * each).clamp(0.0, 1.0)));
        }
        for own in shares.chunks(count) {
            crate::signal::simd::add_scaled(&mut usual, (self.blocks.len() as f32).recip(), own);
        }
        let merit = |own: &[f32]| own.iter().zip(&usual).map(|(a, b)| a - b).fold(0.0, f32::max);
        shares.chunks(count).map(|own| merit(own).powi(3)).collect()
    }

    pub fn merit(&self, mix: Vector3<f32>) -> f32 {
        self.merits(mix).iter().sum::<f32>() / self.blocks.len().max(1) as f32
    }

    /// The middle of the patch in which the mix has most merit.
    pub fn best_place(&self, mix: Vector3<f32>) -> Option<Point> {
        let merits = self.merits(mix);
        let near = |at: Point| -> f32 {
            let weight = |other: Point| (1.0 - at.distance(other) / (0.6 * PATCH)).max(0.0);
            self.centres.iter().zip(&merits).map(|(&other, merit)| weight(other) * merit).sum()
        };
        let places = self.centres.iter().map(|&at| (at, near(at)));
        places.max_by(|a, b| a.1.total_cmp(&b.1)).map(|best| best.0)
    }

    /// Three mixes of three planes that may show ridges. The two with the least detail are blind to
    /// the two strongest inks and to the strongest, and so show a mark that is fainter than those.
    /// The one with the most merit shows a mark that is not.
    pub fn promising_mixes(&self) -> Vec<Vector3<f32>> {
        let [aa, bb, cc, ab, ac, bc] = self.blocks.iter().fold([0.0; 6], |sum, it| add(sum, it.0));
        let detail = Matrix3::new(aa, ab, ac, ab, bb, bc, ac, bc, cc);
        let axes = detail.try_symmetric_eigen(f32::EPSILON, 200);
        let Some(axes) = axes.filter(|_| detail.trace() > 0.0) else { return Vec::new() };
        let mut order = [0, 1, 2];
        order.sort_by(|&a, &b| axes.eigenvalues[a].total_cmp(&axes.eigenvalues[b]));
        let [faintest, second, _] = order.map(|axis| axes.eigenvectors.column(axis).into_owned());
        // In these coordinates, unrelated things lie at right angles, however like their colours are.
        let sizes = axes.eigenvalues.map(|power| (power.abs() + 1e-6 * detail.trace()).sqrt());
        let even = axes.eigenvectors * Matrix3::from_diagonal(&sizes.map(f32::recip));
        vec![faintest, second, self.best_mix(even)]
    }

    /// The mix with the most merit, among the headings that `even` turns into mixes.
    fn best_mix(&self, even: Matrix3<f32>) -> Vector3<f32> {
        const HEADINGS: u8 = 60;
        let mix = |heading: Vector3<f32>| (even * heading).normalize();
        let judged = |heading: Vector3<f32>| (heading, self.merit(mix(heading)));
        let better = |a: (Vector3<f32>, f32), b: (Vector3<f32>, f32)| if b.1 > a.1 { b } else { a };
        let spiral = (0..HEADINGS).map(|index| {
            let height = (f32::from(index) + 0.5) / f32::from(HEADINGS);
            let (sin, cos) = (2.399_963 * f32::from(index)).sin_cos();
            let width = (1.0 - height * height).sqrt();
            judged(Vector3::new(width * cos, width * sin, height))
        });
        let mut best = spiral.fold(judged(Vector3::z()), better);
        for stride in [0.16, 0.08, 0.04] {
            for step in [Vector3::x(), Vector3::y(), Vector3::z()] {
                let near = [stride, -stride].map(|far| judged((best.0 + step * far).normalize()));
                best = near.into_iter().fold(best, better);
            }
        }
        mix(best.0)
    }
}

/// The patch of an image of `shape` that lies around `centre`, as far as the image allows.
pub(super) fn patch_around(centre: Point, (rows, columns): (usize, usize)) -> Bounds {
    let size = Point::new(PATCH.min(columns as f32), PATCH.min(rows as f32));
    let start =
        |at: f32, side: f32, all: usize| (at - side / 2.0).clamp(0.0, all as f32 - side).round();
    let min = Point::new(start(centre.x, size.x, columns), start(centre.y, size.y, rows));
    Bounds { min, max: min + size }
}

/// What the latent network reads in a patch of tones from 0 to 1.
pub(super) fn read_patch(tones: &Array2<f32>) -> Result<RidgeMaps, Error> {
    Ok(Network::Latent.run(&(tones - 0.5), &Progress::default())?)
}
