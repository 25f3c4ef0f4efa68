//! The shared vocabulary: an image with its scale, markup, minutiae, fields and masks.
//!
//! Markup and the screen use the image's own pixels. Everything computed from an image uses
//! *analysis pixels*: the image's pixels times [`Scale::zoom`], so 500 to the inch.

mod class;
mod crossing;
mod field;
mod image;
mod markup;
mod minutia;
mod patches;
mod picture;
mod position;
mod scale;
mod segment;

pub use class::PatternClass;
pub use crossing::Crossing;
pub use field::{Field, FlowField, Mask};
pub use image::{Channel, Print};
pub use markup::{Markup, SingularPoints};
pub use minutia::{Minutia, MinutiaKind};
pub use patches::beside;
pub use picture::picture;
pub use position::{NoSuchPosition, Position};
pub use scale::{ANALYSIS_PPI, Scale, ScaleSource, USUAL_PERIOD};
pub use segment::Segment;
