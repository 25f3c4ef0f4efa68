//! Generated fingers, impressions and latents, with their ground truth.
//!
//! A [`Finger`] is a flow pattern with ridges grown along it. A touch presses part of it onto an
//! image under a smooth warp and leaves a deposit; a scene lays that on a card, a sensor or a
//! cluttered surface. Everything depends only on the seed, the finger's number and the index of the
//! impression, and is drawn at 500 ppi.

mod alteration;
mod decoy;
mod deposit;
mod dice;
mod drawing;
mod exemplar;
mod finger;
mod growth;
mod impression;
mod latent;
mod noise;
mod patch;
mod pattern;
mod set;
mod sketch;
mod surface;
mod touch;

pub use alteration::{Alteration, Altered, Surgery};
pub use decoy::decoy;
pub use finger::Finger;
pub use impression::{Impression, Truth};
pub use latent::Grade;
pub use patch::{Patch, Syllabus};
pub use set::{Set, SetError};
pub use sketch::Sketch;

use crate::signal::{blur, smoothstep};

/// The rows and columns of an image.
type Shape = (usize, usize);

/// An image holding `value` of each pixel's centre.
fn paint<T>(
    shape: Shape,
    mut value: impl FnMut(crate::geometry::Point) -> T,
) -> ndarray::Array2<T> {
    ndarray::Array2::from_shape_fn(shape, |pixel| value(centre_of(pixel)))
}

fn centre_of((row, column): (usize, usize)) -> crate::geometry::Point {
    crate::geometry::Point::new(column as f32 + 0.5, row as f32 + 0.5)
}

/// Rises smoothly from 0 at `value = -1` to 1 at `value = 1`.
fn ramp(value: f32) -> f32 {
    smoothstep(-1.0, 1.0, value)
}
