//! Ridge orientation: elements, groups, R-RANSAC, global models, singular points.

mod elements;
mod groups;
mod local;
mod model;
pub mod models;
mod placements;
mod ransac;
mod residual;
mod singular;
mod streamlines;
mod untangling;

pub use elements::{BLOCK, Element, ElementParams, Spectrum, stft_elements};
pub use groups::{GroupParams, group_elements};
pub use local::{drawn_flow, follow_strokes, gradient_flow, smoothed, stroke_elements};
pub use model::{FlowFit, ZeroPoleModel, consensus, least_squares, refit};
pub use placements::singular_placements;
pub use ransac::{RansacParams, Trial, ransac, ransac_trials};
pub use singular::{find_singular_points, singular_orientation};
pub use streamlines::streamlines;
pub use untangling::untangle;
