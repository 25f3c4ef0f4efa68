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

    /// Pixels per inch across and down, if both are believable. They are equal if they nearly are.
    pub fn axes(self) -> Option<[f32; 2]> {
        let [across, down] = [self.across, self.down].map(|count| self.intended_ppi(count));
        let believable = [across, down].iter().all(|ppi| Scale::BELIEVABLE_PPI.contains(ppi));
        let square = (across - down).abs() <= SQUARE_TOLERANCE * across;
        believable.then_some(if square { [(across + down) / 2.0; 2] } else { [across, down] })
    }

    /// The same for a general image format, unless they are placeholders.
    pub fn measured_axes(self) -> Option<[f32; 2]> {
        self.axes().filter(|axes| !axes.iter().all(|ppi| PLACEHOLDERS.contains(ppi)))
    }

    /// The scale of minutiae, if it is believable.
    pub fn ppi(self) -> Result<Option<f32>, Error> {
        match self.axes() {
            Some([across, down]) if across != down => Err(Error::NotSquare { across, down }),
            axes => Ok(axes.map(|[ppi, _]| ppi)),
        }
    }

    /// What was meant if a scanner's usual figure per inch was labelled as per centimetre.
    pub fn mislabelled_ppi(self) -> Option<f32> {
        let usual = self.across == self.down && [500.0, 1000.0].contains(&self.across);
        (usual && self.units_per_inch == CENTIMETRE).then_some(self.across as f32)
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
