//! A model's guess at the flow beyond a latent's edge.

use super::{ModelKind, ModelParams, Observed};
use crate::flow::BLOCK;
use crate::geometry::Point;
use crate::print::{FlowField, Mask, SingularPoints};
use crate::signal::blur;

/// A model's point this near to a marked one of its kind is that one, in pixels.
const SAME_POINT: f32 = 40.0;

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
        let (centre, bounds) = (observed.bounds.centre(), observed.bounds.padded(reach, BLOCK));
        let model = kind.fit(&observed.with_marks(marked), &ModelParams::default());
        let mut flow = model.field(bounds, BLOCK);
        let covered = flow.map(|at, _| f32::from(region.contains(at))).cells;
        let nearness = blur(&covered, 0.5 * reach / BLOCK);
        let nearest = nearness.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        ndarray::azip!((vector in &mut flow.cells, covered in &covered, near in &nearness) {
            let trust = (2.0 * near / nearest).min(1.0).sqrt() * (1.0 - covered);
            *vector = vector.map(|part| if trust > 0.1 { part * trust } else { 0.0 });
        });
        let new = |mut points: Vec<Point>, marked: &[Point]| {
            points.retain(|at| marked.iter().all(|mark| mark.distance(*at) > SAME_POINT));
            points.sort_by(|a, b| a.distance(centre).total_cmp(&b.distance(centre)));
            // No finger has more than two of a kind.
            points.truncate(2_usize.saturating_sub(marked.len()));
            points
        };
        let SingularPoints { cores, deltas } = model.singular(bounds);
        let (cores, deltas) = (new(cores, &marked.cores), new(deltas, &marked.deltas));
        Some(Self { flow, proposed: SingularPoints { cores, deltas }, error: model.error(&inside) })
    }
}
