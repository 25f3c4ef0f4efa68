//! The darkroom: a markup's steps, carried out on the untouched original.
//!
//! Steps of colour and tone work on the original's own grid, in floating point, and geometry
//! resamples their result once. Any [`Frame`] of the image develops to the values that it has in the
//! whole, so the window develops only what is on screen. `docs/darkroom.md` gives the methods.

mod colour;
mod estimate;
mod export;
mod flat;
mod masks;
mod negative;
mod processed;
mod readings;
mod ruler;
mod sending;
mod suggestions;
mod survey;
mod tones;
mod tray;

pub use estimate::estimate_ppi;
pub use export::exhibit;
pub use negative::{Frame, Negative};
pub(crate) use processed::flat_grey;
pub use processed::{Closeup, ProcessedMark, developed, processed, steps_read, tones_of};
pub use readings::{Histogram, RIDGES_PER_INCH, Spectrum, colour_at};
pub use ruler::{FoundRuler, find_ruler};
pub use sending::Sendable;
pub use suggestions::{Suggestion, suggest};
pub use tones::curve;
pub use tray::{Tray, effort};

use crate::print::BadSteps;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error(
        "Scale unknown: give it with --ppi, as `ppi` in the markup, or by measuring a ruler in the window"
    )]
    ScaleUnknown,
    #[error("The region lies outside the image")]
    Outside,
    #[error("Too large to process: {0:.0} megapixels. Check the scale, or mark a region")]
    TooLarge(f32),
    #[error(transparent)]
    Steps(#[from] BadSteps),
    #[error(transparent)]
    Network(#[from] crate::learn::Error),
}
