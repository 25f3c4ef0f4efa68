//! A model's guess at the flow beyond a latent's edge.

use super::{ModelKind, ModelParams, Observed};
use crate::flow::BLOCK;
use crate::print::{FlowField, Mask, SingularPoints};
use crate::signal::blur;

#[derive(Debug, Clone, PartialEq)]
pub struct Extension {
    /// Outside the region only. Lengths fall with the distance from it.
    pub flow: FlowField,
    /// The model's cores and deltas that are not marked yet, nearest to the region first.
    pub proposed: SingularPoints,
    /// How far the model is from the flow inside the region: RMS degrees.
    pub error: f32,
}

impl Extension {
    /// Extends `flow` by about `reach` pixels around `region`. `None` if the region is empty.
    pub fn new(
        flow: &FlowField,
        region: &Mask,
        marked: &SingularPoints,
        kind: ModelKind,
        reach: f32,
    ) -> Option<Self> {
        let inside = flow.map(|at, &vector| if region.contains(at) { vector } else { [0.0; 2] });
        let observed = Observed::new(&inside)?;
        let bounds = observed.bounds.padded(reach, BLOCK);
        let model = kind.fit(&observed.with_marks(marked), &ModelParams::default());
        let mut flow = model.field(bounds, BLOCK);
        let covered = flow.map(|at, _| f32::from(region.contains(at))).cells;
        let nearness = blur(&covered, 0.5 * reach / BLOCK);
        let nearest = nearness.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        ndarray::azip!((vector in &mut flow.cells, covered in &covered, near in &nearness) {
            let trust = (2.0 * near / nearest).min(1.0).sqrt() * (1.0 - covered);
            *vector = vector.map(|part| if trust > 0.1 { part * trust } else { 0.0 });
        });
        Some(Self { flow, proposed: model.unmarked(marked, bounds), error: model.error(&inside) })
    }
}
