//! A probability kept as its logarithm, so that it never underflows.

use std::f64::consts::LN_10;
use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct Probability(f64);

impl Probability {
    pub fn from_ln(ln: f64) -> Self {
        Self(ln.min(0.0))
    }

    pub fn new(value: f64) -> Self {
        Self::from_ln(value.ln())
    }

    /// Zero below about 1e-308.
    pub fn value(self) -> f64 {
        self.0.exp()
    }

    pub fn log10(self) -> f64 {
        self.0 / LN_10
    }
}

impl std::iter::Sum for Probability {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        let possible = terms.map(|term| term.0).filter(|ln| ln.is_finite());
        Self::from_ln(
            possible.fold(f64::NEG_INFINITY, |a, b| a.max(b) + (-(a - b).abs()).exp().ln_1p()),
        )
    }
}

/// Three significant digits, as in `5.27e-40`.
impl fmt::Display for Probability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 == f64::NEG_INFINITY {
            return f.write_str("0");
        }
        let exponent = self.log10().floor();
        let digits = (10f64.powf(self.log10() - exponent) * 100.0).round() / 100.0;
        let (digits, exponent) =
            if digits >= 10.0 { (1.0, exponent + 1.0) } else { (digits, exponent) };
        write!(f, "{digits:.2}e{}", exponent as i64)
    }
}
