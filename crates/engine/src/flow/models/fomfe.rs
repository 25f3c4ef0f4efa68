//! FOMFE: a two-dimensional Fourier series, by linear least squares (Wang, Hu and Phillips, 2007).

use std::f64::consts::PI;

use super::series::Factors;
use super::{Basis, Complex, ModelParams, Observed, Series};

/// The series repeats, and a print does not: this leaves it room to come round.
const ROOM: f32 = 1.25;

/// The constant, then a cosine and a sine for each harmonic: `(2 · order + 1)²` terms.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fourier {
    pub(crate) order: usize,
}

impl Basis for Fourier {
    fn along(&self, position: f64) -> Factors {
        let first = Complex::cis(PI * position);
        let (mut factors, mut wave) = (Factors::default(), first);
        factors[0] = 1.0;
        for pair in factors[1..].as_chunks_mut().0.iter_mut().take(self.order) {
            (*pair, wave) = ([wave.re, wave.im], wave * first);
        }
        factors
    }

    fn terms(&self) -> Vec<(usize, usize)> {
        let count = 2 * self.order + 1;
        (0..count * count).map(|term| (term % count, term / count)).collect()
    }

    fn roughness(&self, (x, y): (usize, usize)) -> f64 {
        ((1 + x.div_ceil(2).pow(2) + y.div_ceil(2).pow(2)) as f64).powi(2)
    }
}

pub(super) fn blank(observed: &Observed, params: &ModelParams) -> Series<Fourier> {
    Series::new(Fourier { order: params.fourier_order.min(8) }, observed.frame(ROOM))
}

pub(super) fn fit(observed: &Observed, params: &ModelParams) -> Series<Fourier> {
    // With so many terms, further steps only chase noise.
    blank(observed, params).fitted(observed).refined(observed, params.refinements.min(3))
}
