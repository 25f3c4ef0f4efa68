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
    /// `None` without an image or a centre, and for more skin than a finger has. Such a print passes every pattern filter.
    pub fn index_key(&self) -> Option<IndexKey> {
        (self.zones.len() == 1).then_some(())?;
        IndexKey::new(&waves(&self.ridges)?)
    }
}

impl Probe {
    /// From the best hypothesis. `None` without an image, and for several marks.
    pub fn index_query(&self) -> Option<IndexQuery> {
        let first = self.marks.first();
        let mark =
            first.filter(|first| self.marks.iter().all(|mark| mark.number() == first.number()))?;
        let best = mark.sides().next()?.views.first()?;
        let mirrored = mark.sides().any(|side| side.mirrored);
        Some(IndexQuery::new(&waves(&best.features.ridges)?, mirrored))
    }
}
