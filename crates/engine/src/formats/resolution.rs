//! From the density that a file states to pixels per inch.

use super::Error;
use crate::print::Scale;

/// What screens, cameras and photo editors write when nobody measured anything.
const PLACEHOLDERS: [f32; 6] = [120.0, 144.0, 180.0, 240.0, 300.0, 350.0];

/// The share by which the two axes may differ: the tolerance allowed to a certified scanner.
const SQUARE_TOLERANCE: f32 = 0.01;

pub(super) const INCH: f64 = 1.0;
pub(super) const CENTIMETRE: f64 = 2.54;
pub(super) const MILLIMETRE: f64 = 25.4;
pub(super) const METRE: f64 = 0.0254;

/// Pixels per unit of length, as stated.
#[derive(Debug, Clone, Copy)]
pub(super) struct Density {
    pub across: f64,
    pub down: f64,
    pub units_per_inch: f64,
}

impl Density {
    pub fn new(across: impl Into<f64>, down: impl Into<f64>, units_per_inch: f64) -> Self {
        Self { across: across.into(), down: down.into(), units_per_inch }
    }

    /// With the unit as JFIF and ANSI/NIST code it. Code 0 states no scale.
    pub fn coded(across: impl Into<f64>, down: impl Into<f64>, code: u32) -> Option<Self> {
        match code {
            1 => Some(Self::new(across, down, INCH)),
            2 => Some(Self::new(across, down, CENTIMETRE)),
            _ => None,
        }
    }

    /// The scale stated by a format made for fingerprints, if it is believable.
    pub fn ppi(self) -> Result<Option<f32>, Error> {
        let [across, down] = [self.across, self.down].map(|count| self.intended_ppi(count));
        if !Scale::BELIEVABLE_PPI.contains(&across.max(down)) || !(across * down).is_normal() {
            Ok(None)
        } else if (across - down).abs() > SQUARE_TOLERANCE * across {
            Err(Error::NotSquare { across, down })
        } else {
            Ok(Some((across + down) / 2.0))
        }
    }

    /// The scale stated by a general image format, unless it is a placeholder.
    pub fn measured_ppi(self) -> Result<Option<f32>, Error> {
        Ok(self.ppi()?.filter(|ppi| !PLACEHOLDERS.contains(ppi)))
    }

    /// 197 per centimetre and 19685 per metre both mean 500 ppi: takes the round figure that lies
    /// within the last stated digit of `count`, if there is one.
    fn intended_ppi(self, count: f64) -> f32 {
        let whole = |digit: &f64| ((count / digit).round() * digit - count).abs() < 1e-4;
        let digits = [100.0, 1.0, 0.1].into_iter().filter(whole);
        let mut steps = digits.map(|digit| digit * self.units_per_inch);
        let slack = steps.find(|&step| step < 3.0).unwrap_or(0.01 * self.units_per_inch);
        let ppi = count * self.units_per_inch;
        let round = [50.0, 1.0].map(|multiple| (ppi / multiple).round() * multiple);
        round.into_iter().find(|round| (round - ppi).abs() < slack).unwrap_or(ppi) as f32
    }
}
