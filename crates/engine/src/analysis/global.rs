//! The global flow models as orientation methods.

use super::flow_fields::{Observations, Reading};
use crate::flow::gradient_flow;
use crate::flow::models::{ModelKind, Observed};
use crate::geometry::Point;
use crate::print::SingularPoints;

impl Observations<'_> {
    /// One model, fitted to the local flow inside the region and to the marked points.
    pub fn global(&self, kind: ModelKind, marked: &SingularPoints) -> Reading {
        let bounds = self.region.bounds();
        let local = match &self.cues.learned {
            Some(learned) => learned.maps.flow.cropped(bounds),
            None => gradient_flow(&self.cues.band().cropped(bounds), 8, 8.0),
        };
        let inside =
            local.map(|at, &vector| if self.region.contains(at) { vector } else { [0.0; 2] });
        let Some(observed) = Observed::new(&inside) else { return self.given(local, marked) };
        let model = kind.fit(&observed.with_marks(marked), &self.params.models);
        let added = model.unmarked(marked, bounds);
        let joined = |marked: &[Point], added: Vec<Point>| {
            marked
                .iter()
                .copied()
                .chain(added.into_iter().filter(|&at| self.region.contains(at)))
                .collect()
        };
        let singular = SingularPoints {
            cores: joined(&marked.cores, added.cores),
            deltas: joined(&marked.deltas, added.deltas),
        };
        self.given(model.field(bounds, local.step), &singular)
    }
}
