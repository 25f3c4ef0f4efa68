use super::Ridges;
use crate::geometry::Orientation;
use crate::print::{Field, FlowField};

/// The flow in cells of `step` pixels, each vector as long as the ridges there are clear.
pub fn clear_flow(ridges: &Ridges, step: f32) -> FlowField {
    Field::from_fn(ridges.waves.bounds(), step, |at| {
        let across = ridges.waves.get(at).map(|wave| wave.vector).unwrap_or_default();
        Orientation::of(across).doubled().map(|part| -part * ridges.clarity.sample(at))
    })
}
