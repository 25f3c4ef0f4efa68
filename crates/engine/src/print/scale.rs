use serde::{Deserialize, Serialize};

/// The resolution at which every print is analysed, in pixels per inch.
pub const ANALYSIS_PPI: f32 = 500.0;

/// An adult's mean ridge period at 500 ppi, in pixels: about 0.47 mm.
pub const USUAL_PERIOD: f32 = 9.2;

/// Where a print's scale came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum ScaleSource {
    /// Measured on a ruler, or given in the markup.
    Calibration,
    /// Stated by the file.
    File,
    /// Typed by the user for files that state none.
    Given,
    /// Estimated from the ridge spacing and accepted by the user.
    Estimate,
    /// Set anew by a step of geometry.
    Geometry,
}

/// The physical size of a print's pixels.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Scale {
    /// Pixels per inch.
    pub ppi: f32,
    pub source: ScaleSource,
}

impl Scale {
    /// Below this range ridges are not resolved; above it lies no camera or scanner.
    pub const BELIEVABLE_PPI: std::ops::RangeInclusive<f32> = 100.0..=20_000.0;

    /// `None` unless `ppi` lies in [`Self::BELIEVABLE_PPI`].
    pub fn new(ppi: f32, source: ScaleSource) -> Option<Self> {
        Self::BELIEVABLE_PPI.contains(&ppi).then_some(Self { ppi, source })
    }

    /// The scale that the markup's geometry sets, else its calibration, else the one that the print
    /// `stated`. It is that of flat pixels.
    pub fn in_force(stated: Option<Self>, markup: &super::Markup) -> Option<Self> {
        if let Some(ppi) = super::Flattening::ppi_of(&markup.steps) {
            return Self::new(ppi, ScaleSource::Geometry);
        }
        let source =
            if markup.ppi_estimated { ScaleSource::Estimate } else { ScaleSource::Calibration };
        markup.ppi.map_or(stated, |ppi| Self::new(ppi, source))
    }

    /// Analysis pixels per flat pixel.
    pub fn zoom(self) -> f32 {
        ANALYSIS_PPI / self.ppi
    }
}
