//! The shared vocabulary: an image with its scale, markup, minutiae, fields and masks.
//!
//! Markup and the screen use the image's own pixels. Everything computed from an image uses
//! *analysis pixels*: the image's pixels, laid flat by any [`Flattening`] and times [`Scale::zoom`],
//! so 500 to the inch.

mod channel;
mod class;
mod crossing;
mod field;
mod flattening;
mod image;
mod markup;
mod minutia;
mod patches;
mod picture;
mod position;
mod scale;
mod segment;
mod steps;

pub use channel::Channel;
pub use class::PatternClass;
pub use crossing::Crossing;
pub use field::{Field, FlowField, Mask};
pub use flattening::Flattening;
pub use image::Print;
pub use markup::{Markup, SingularPoints};
pub use minutia::{Minutia, MinutiaKind};
pub use patches::beside;
pub use picture::picture;
pub use position::{NoSuchPosition, Position};
pub use scale::{ANALYSIS_PPI, Scale, ScaleSource, USUAL_PERIOD};
pub use segment::Segment;
pub use steps::{BadSteps, Colour, Dab, Mixing, Notch, Operation, Stage, Step};
