//! How the cells of a growing finger predict each other's phase.

use rustfft::num_complex::Complex32;

use super::growth::STEP;
use super::noise::cos_sin;
use crate::geometry::Point;

pub(super) const NEIGHBOURS: [(isize, isize); 8] =
    [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)];

/// How a neighbour's phasor becomes its prediction for a cell.
#[derive(Clone, Copy, Default)]
pub(super) struct Link {
    turn: Complex32,
    /// -1 to conjugate first.
    sense: f32,
}

impl Link {
    /// From a cell with the wave `from`, which lies `offset` away from one with the wave `to`.
    #[inline(always)]
    pub fn new(to: Point, from: Point, offset: Point) -> Self {
        let sense = 1.0_f32.copysign(to.dot(from));
        Self { turn: phasor(-0.5 * (to + from * sense).dot(offset)), sense }
    }

    #[inline(always)]
    pub fn carry(self, phasor: Complex32) -> Complex32 {
        Complex32::new(phasor.re, phasor.im * self.sense) * self.turn
    }
}

/// The links from one side to a row of cells, part by part.
pub(super) struct Links {
    pub re: Vec<f32>,
    pub im: Vec<f32>,
    sense: Vec<f32>,
}

impl Links {
    /// Each link is as long as its weight, which is also added to `totals`.
    #[inline(always)]
    pub fn new(to: &[Point], from: &[Point], step: Point, totals: &mut [f32]) -> Self {
        let count = totals.len();
        let (to, from) = (&to[..count], &from[..count]);
        let (mut re, mut im, mut sense) = (vec![0.0; count], vec![0.0; count], vec![0.0; count]);
        for at in 0..count {
            let crossing = step.dot(to[at]).powi(2) / (step.dot(step) * to[at].dot(to[at]));
            let weight = (1.0 - 0.7 * crossing) / step.dot(step);
            let link = Link::new(to[at], from[at], step * STEP);
            (re[at], im[at], sense[at]) =
                (link.turn.re * weight, link.turn.im * weight, link.sense);
            totals[at] += weight;
        }
        Self { re, im, sense }
    }
}

/// Every other cell of a row adopts the mean of its neighbours' predictions. None of them is
/// another's neighbour, so they can all go at once.
#[inline(always)]
pub(super) fn settle_row(
    re: &mut [f32],
    im: &mut [f32],
    (row, columns): (usize, usize),
    links: &[Links; 8],
    parity: usize,
) {
    let count = columns - 2;
    let (first, mut mean_re, mut mean_im) = (row * columns + 1, vec![0.0; count], vec![0.0; count]);
    let (mean_re, mean_im) = (&mut mean_re[..count], &mut mean_im[..count]);
    for (links, (down, across)) in links.iter().zip(NEIGHBOURS) {
        let from = first.wrapping_add_signed(down * columns as isize + across);
        let (re, im) = (&re[from..][..count], &im[from..][..count]);
        let (turn_re, turn_im, sense) =
            (&links.re[..count], &links.im[..count], &links.sense[..count]);
        for at in 0..count {
            let link = Link { turn: Complex32::new(turn_re[at], turn_im[at]), sense: sense[at] };
            let prediction = link.carry(Complex32::new(re[at], im[at]));
            mean_re[at] += prediction.re;
            mean_im[at] += prediction.im;
        }
    }
    let (re, im) = (&mut re[first..][..count], &mut im[first..][..count]);
    for at in 0..count {
        // Saturates softly, so that vortices slide instead of sticking to the grid.
        let gain = 1.5 / (1.0 + 1.25 * (mean_re[at].powi(2) + mean_im[at].powi(2))).sqrt();
        let kept = f32::from(at as u32 & 1 != parity as u32);
        re[at] = kept * re[at] + (1.0 - kept) * gain * mean_re[at];
        im[at] = kept * im[at] + (1.0 - kept) * gain * mean_im[at];
    }
}

#[inline(always)]
pub(super) fn phasor(turns: f32) -> Complex32 {
    let [cos, sin] = cos_sin(turns);
    Complex32::new(cos, sin)
}
