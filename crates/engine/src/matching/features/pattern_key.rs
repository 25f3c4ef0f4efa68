//! Templates and probes as the pattern filters see them.

use super::ridge_map::RidgeMap;
use crate::matching::{Probe, Template};
use crate::pattern::{IndexKey, IndexQuery};
use crate::print::Field;
use crate::ridges::Wave;

fn waves(ridges: &RidgeMap) -> Option<Field<Wave>> {
    (!ridges.is_empty()).then(|| ridges.0.map(|_, packed| packed.wave()))
}

impl Template {
    /// `None` without an image or a centre. Such a print passes every pattern filter.
    pub fn index_key(&self) -> Option<IndexKey> {
        IndexKey::new(&waves(&self.ridges)?)
    }
}

impl Probe {
    /// From the best hypothesis. `None` without an image.
    pub fn index_query(&self) -> Option<IndexQuery> {
        let best = self.sides().next()?.views.first()?;
        let mirrored = self.sides().any(|side| side.mirrored);
        Some(IndexQuery::new(&waves(&best.features.ridges)?, mirrored))
    }
}
