//! Ridge frequency, Gabor enhancement, clarity and minutiae.
//!
//! Gabor filters in quadrature turn an image into [`Wave`]s: a local wave vector, phase and
//! amplitude every [`CELL`] pixels. The enhanced image is those waves drawn out, and the minutiae are
//! the points around which their phase makes a whole turn (Larkin and Fletcher, 2007).

mod clarity;
mod clear_flow;
mod frequency;
mod gabor;
mod minutiae;
mod wave;

pub use clarity::{Clarity, Contrast, local_amplitude};
pub use clear_flow::clear_flow;
pub use frequency::consensus_period;
pub use gabor::{gabor, gabor_filter};
pub use wave::{Wave, typical_period};

use crate::geometry::{Bounds, Point};
pub use crate::print::USUAL_PERIOD;
use crate::print::{Field, Mask, Minutia};
use crate::signal::smoothstep;

/// The spacing of waves, in analysis pixels.
pub const CELL: f32 = 4.0;

/// The ridges of a print under one flow hypothesis. The fields share one grid.
#[derive(Debug, Clone, PartialEq)]
pub struct Ridges {
    pub waves: Field<Wave>,
    /// From 0 to 1: how well the image supports the waves.
    pub clarity: Field<f32>,
    /// Most confident first.
    pub minutiae: Vec<Minutia>,
}

impl Ridges {
    /// Reads clarity and minutiae from the output of [`gabor`].
    pub fn new(waves: Field<Wave>, region: &Mask, contrast: Contrast) -> Self {
        let clarity = local_amplitude(&waves, region)
            .map(|_, &amplitude| smoothstep(contrast.noise, contrast.clear, amplitude));
        let minutiae = minutiae::find(&waves, &clarity);
        Self { waves, clarity, minutiae }
    }

    /// The ridges within `bounds` that are `inside`, in their places.
    pub fn within(&self, bounds: Bounds, inside: impl Fn(Point) -> bool) -> Self {
        let (waves, clarity) = (self.waves.cropped(bounds), self.clarity.cropped(bounds));
        let kept = clarity.map(|at, _| inside(at));
        Self {
            waves: waves.map(|at, &wave| if kept.contains(at) { wave } else { Wave::default() }),
            clarity: clarity.map(|at, &own| own * f32::from(kept.contains(at))),
            minutiae: self.minutiae.iter().filter(|own| kept.contains(own.at)).copied().collect(),
        }
    }

    /// The typical distance between clear ridges, in pixels. `None` if there are none.
    pub fn period(&self) -> Option<f32> {
        let cells = self.waves.cells.iter().zip(&self.clarity.cells);
        typical_period(cells.map(|(wave, &amplitude)| Wave { amplitude, ..*wave }))
    }

    /// The enhanced image, from -1 (ridge) to 1 (valley). It fades to 0 with the clarity.
    pub fn enhanced(&self) -> Field<f32> {
        wave::draw(&self.waves, &self.clarity)
    }
}
