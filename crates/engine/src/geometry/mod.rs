//! Points, angles, polygons and transforms.
//!
//! Coordinates run from the top left with y down, and pixel `i` covers `i..i + 1`.
//! Angles run counterclockwise as seen on screen, from the positive x axis.

mod angle;
mod point;
mod polygon;
mod rigid;

pub use angle::{Direction, Orientation, atan2};
pub use point::{Bounds, Point};
pub use polygon::Polygon;
pub use rigid::Rigid;
