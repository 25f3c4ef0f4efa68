//! Generated fingers, impressions and latents, with their ground truth.
//!
//! A [`Finger`] is a flow pattern with ridges grown along it. A touch presses part of it onto an
//! image under a smooth warp and leaves a deposit; a scene lays that on a card, a sensor or a
//! cluttered surface. Everything depends only on the seed, the finger's number and the index of the
//! impression, and is drawn at 500 ppi.

mod alteration;
mod card_set;
mod crime_scene;
mod decoy;
mod deposit;
mod drawing;
mod exemplar;
mod finger;
mod form;
mod growth;
mod hands;
mod impression;
mod latent;
mod lift;
mod links;
mod mates;
mod noise;
mod palm;
mod patch;
mod pattern;
mod photograph;
mod random;
mod set;
mod sketch;
mod skin;
mod staging;
mod surface;
mod touch;

pub use alteration::{Alteration, Altered, Surgery};
pub use decoy::decoy;
pub use finger::Finger;
pub use form::Form;
pub use hands::{Hands, Mishap, Sheet, Slap};
pub use impression::{Impression, Truth};
pub use latent::Grade;
pub use lift::Lift;
pub use mates::Mates;
use ndarray::{Array2, s};
pub use palm::Palm;
pub use patch::{Patch, Patches, Syllabus};
pub use photograph::{Photograph, Setting};
pub use set::{Set, SetError};
pub use sketch::Sketch;
pub use staging::Staging;

use crate::geometry::{Bounds, Point};
use crate::print::Field;
use crate::signal::{blur, enlarge, smoothstep};

/// The rows and columns of an image.
type Shape = (usize, usize);

fn bounds_of((rows, columns): Shape) -> Bounds {
    Bounds { min: Point::default(), max: Point::new(columns as f32, rows as f32) }
}

/// An image holding `value` of each pixel's centre.
fn paint<T>(shape: Shape, value: impl FnMut(Point) -> T) -> Array2<T> {
    Field::from_fn(bounds_of(shape), 1.0, value).cells
}

/// As [`paint`], for several values that vary too slowly to be computed at every pixel.
fn paint_smooth<const N: usize>(
    shape: Shape,
    value: impl Fn(Point) -> [f32; N],
) -> [Array2<f32>; N] {
    const CELL: usize = 4;
    let coarse =
        Field::from_fn(bounds_of(shape).padded(CELL as f32, 1.0), CELL as f32, value).cells;
    std::array::from_fn(|part| {
        enlarge(&coarse.map(|values| values[part]), CELL, (shape.0 + CELL, shape.1 + CELL))
            .slice_move(s![CELL.., CELL..])
    })
}

#[inline(always)]
fn centre_of((row, column): (usize, usize)) -> Point {
    Point::new(column as i32 as f32 + 0.5, row as i32 as f32 + 0.5)
}

/// Rises smoothly from 0 at `value = -1` to 1 at `value = 1`.
#[inline(always)]
fn ramp(value: f32) -> f32 {
    smoothstep(-1.0, 1.0, value)
}
