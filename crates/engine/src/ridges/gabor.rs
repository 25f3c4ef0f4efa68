//! The Gabor bank. The even filter is Yoon's; its odd partner gives the phase.

use std::f32::consts::{PI, TAU};
use std::sync::OnceLock;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use ndarray::parallel::prelude::*;
use ndarray::{Array2, Axis, s};

use super::Wave;
use crate::geometry::{Orientation, Point, atan2};
use crate::print::{Field, FlowField, Mask};
use crate::signal::simd::{LANES, nearest, sum};

const WIDTH: usize = 2 * LANES;
const HEIGHT: usize = 24;
const ORIENTATIONS: usize = 32;
/// The bank's periods, in pixels: each is `PERIOD_RATIO` times the last.
const PERIODS: usize = 10;
const SHORTEST_PERIOD: f32 = 5.5;
const PERIOD_RATIO: f32 = 1.11;
/// The envelope's sigma across the ridges (Prabhakar, 2001) and along them, in pixels.
const SIGMA_ACROSS: f32 = 4.0;
const SIGMA_ALONG: f32 = 4.8;

/// Even and odd taps, row by row. A unit wave gives a response of length 1.
type Kernel = [[[f32; WIDTH]; 2]; HEIGHT];

/// The wave at the centre of each cell of `region`, which must lie on pixel corners of `signal`.
pub fn gabor(
    signal: &Field<f32>,
    flow: &FlowField,
    period: &Field<f32>,
    region: &Mask,
) -> Field<Wave> {
    let (rows, columns) = signal.cells.dim();
    let mut padded = Array2::zeros((rows + HEIGHT, columns + WIDTH));
    padded
        .slice_mut(s![HEIGHT / 2..rows + HEIGHT / 2, WIDTH / 2..columns + WIDTH / 2])
        .assign(&signal.cells);
    let (pixels, stride) = (padded.as_slice().unwrap_or_default(), columns + WIDTH);
    let mut waves = region.map(|_, _| Wave::default());
    waves.cells.axis_iter_mut(Axis(0)).into_par_iter().enumerate().for_each(|(row, mut waves)| {
        // Each step goes along the whole row, so that the processor overlaps its cells.
        let inside = (0..waves.len()).filter(|&column| region.cells[(row, column)]);
        let place = |column| {
            let at = region.centre((row, column));
            signal.cell(at).map(|(top, left)| (column, at, top * stride + left))
        };
        let places: Vec<_> = inside.filter_map(place).collect();
        let read = |&(_, at, _): &(usize, Point, usize)| (flow.sample(at), period.sample(at));
        let samples: Vec<_> = places.iter().map(read).collect();
        let tune = |&(doubled, period): &([f32; 2], f32)| {
            let normal = Orientation::from_doubled(doubled).turned(PI / 2.0);
            (normal, period.clamp(SHORTEST_PERIOD, bank_period(PERIODS - 1)))
        };
        let tunings: Vec<_> = samples.iter().map(tune).collect();
        let kernels: Vec<_> =
            tunings.iter().map(|&(normal, period)| kernel(normal, period)).collect();
        let respond = |(&(.., corner), &(kernel, sign)): (
            &(usize, Point, usize),
            &(&Kernel, f32),
        )| {
            let [even, odd] =
                dispatch!(Level::new(), simd => correlate(simd, &pixels[corner..], stride, kernel));
            [even, -sign * odd]
        };
        let responses: Vec<_> = places.iter().zip(&kernels).map(respond).collect();
        for ((&(column, ..), (normal, period)), [even, odd]) in
            places.iter().zip(tunings).zip(responses)
        {
            waves[column] = Wave {
                vector: normal.unit() * (TAU / period),
                phase: atan2(odd, even),
                amplitude: (even * even + odd * odd).sqrt(),
            };
        }
    });
    waves
}

/// The even filter that [`gabor`] used for `wave`, around the origin, to be looked at.
pub fn gabor_filter(wave: &Wave) -> Field<f32> {
    let period = (TAU / wave.vector.length()).clamp(SHORTEST_PERIOD, bank_period(PERIODS - 1));
    let (taps, _) = kernel(Orientation::of(wave.vector), period);
    let cells = Array2::from_shape_fn((HEIGHT, WIDTH), |(row, column)| taps[row][0][column]);
    Field { origin: Point::new(WIDTH as f32, HEIGHT as f32) * -0.5, step: 1.0, cells }
}

fn bank_period(index: usize) -> f32 {
    SHORTEST_PERIOD * PERIOD_RATIO.powi(index as i32)
}

/// The nearest kernel, and -1 if its normal points the opposite way.
fn kernel(normal: Orientation, period: f32) -> (&'static Kernel, f32) {
    static BANK: [OnceLock<Box<Kernel>>; ORIENTATIONS * PERIODS] =
        [const { OnceLock::new() }; ORIENTATIONS * PERIODS];
    let turn = nearest(normal.radians() / PI * ORIENTATIONS as f32) as usize;
    let (turn, sign) = if turn < ORIENTATIONS { (turn, 1.0) } else { (0, -1.0) };
    let scale =
        (nearest((period / SHORTEST_PERIOD).ln() / PERIOD_RATIO.ln()) as usize).min(PERIODS - 1);
    let normal = Orientation::from_radians(turn as f32 * PI / ORIENTATIONS as f32);
    (BANK[turn * PERIODS + scale].get_or_init(|| design(normal.unit(), bank_period(scale))), sign)
}

fn design(normal: Point, period: f32) -> Box<Kernel> {
    let taps = Array2::from_shape_fn((HEIGHT, WIDTH), |(row, column)| {
        let offset = Point::new(
            column as f32 + 0.5 - WIDTH as f32 / 2.0,
            row as f32 + 0.5 - HEIGHT as f32 / 2.0,
        );
        let (across, along) = (offset.dot(normal), offset.x * normal.y - offset.y * normal.x);
        let envelope =
            (-0.5 * ((across / SIGMA_ACROSS).powi(2) + (along / SIGMA_ALONG).powi(2))).exp();
        (envelope, (TAU * across / period).sin_cos())
    });
    let weight: f32 = taps.iter().map(|(envelope, _)| envelope).sum();
    let mean = taps.iter().map(|(envelope, (_, cos))| envelope * cos).sum::<f32>() / weight;
    let mut kernel = Box::new([[[0.0; WIDTH]; 2]; HEIGHT]);
    for ((row, column), (envelope, (sin, cos))) in taps.indexed_iter() {
        kernel[row][0][column] = 2.0 * envelope * (cos - mean) / weight;
        kernel[row][1][column] = 2.0 * envelope * sin / weight;
    }
    kernel
}

#[inline(always)]
fn correlate<S: Simd>(simd: S, pixels: &[f32], stride: usize, kernel: &Kernel) -> [f32; 2] {
    let (mut even, mut odd) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 0.0));
    for (row, [even_taps, odd_taps]) in kernel.iter().enumerate() {
        let Some(line) = pixels.get(row * stride..).and_then(<[f32]>::first_chunk) else { break };
        even += products(simd, line, even_taps);
        odd += products(simd, line, odd_taps);
    }
    [sum(even), sum(odd)]
}

#[inline(always)]
fn products<S: Simd>(simd: S, line: &[f32; WIDTH], taps: &[f32; WIDTH]) -> f32x16<S> {
    f32x16::from_slice(simd, &line[..LANES]) * f32x16::from_slice(simd, &taps[..LANES])
        + f32x16::from_slice(simd, &line[LANES..]) * f32x16::from_slice(simd, &taps[LANES..])
}
