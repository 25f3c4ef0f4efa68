//! What a stage of the cascade gives: a score for each zone of each print.

use std::cmp::Ordering;
use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::gallery::{Fit, Notice, PrintId};
use crate::matching::Similarity;

/// One zone of one print. A finger has only zone 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Site {
    pub id: PrintId,
    pub zone: u32,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Hit {
    pub site: Site,
    pub score: f32,
    /// From the later stages. Its place is in analysis pixels.
    pub fit: Option<Fit>,
    pub by_ridges: bool,
}

impl Hit {
    pub fn new(site: Site, score: f32) -> Self {
        Self { site, score, fit: None, by_ridges: false }
    }

    pub fn of(site: Site, found: Similarity) -> Self {
        let Similarity { score, scale, place, by_ridges, .. } = found;
        Self { site, score, fit: (scale > 0.0).then_some(Fit { scale, place }), by_ridges }
    }

    pub fn best_first(&self, other: &Self) -> Ordering {
        other.score.total_cmp(&self.score).then(self.site.cmp(&other.site))
    }
}

/// The result of one stage on some prints.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Scores {
    pub hits: Vec<Hit>,
    /// How many prints were scanned, kept or not.
    pub scored: usize,
    /// How many prints the shards held when they were scanned.
    pub held: usize,
    pub skipped: Vec<Notice>,
    /// Whether any hit has been dropped.
    pub is_cut: bool,
}

impl Scores {
    pub fn of(hits: Vec<Hit>) -> Self {
        let scored = hits.iter().filter(|hit| hit.site.zone == 0).count();
        Self { scored, hits, ..Self::default() }
    }

    /// Both, in no order.
    pub fn merged(mut self, other: Self) -> Self {
        self.hits.extend(other.hits);
        self.scored += other.scored;
        self.held += other.held;
        self.skipped.extend(other.skipped);
        self.is_cut |= other.is_cut;
        self
    }

    /// Leaves a [`shortlist`] of `places`, best first.
    pub fn rank(&mut self, places: usize) {
        let count = self.hits.len();
        if count > places && self.hits.iter().all(|hit| hit.site.zone == 0) {
            self.hits.select_nth_unstable_by(places, Hit::best_first);
            self.hits.truncate(places);
        }
        self.hits.sort_unstable_by(Hit::best_first);
        self.hits = shortlist(&self.hits, places, |_| 1);
        self.is_cut |= self.hits.len() < count;
    }

    pub fn gathered(parts: impl IntoIterator<Item = Self>, places: usize) -> Self {
        let mut all = parts.into_iter().fold(Self::default(), Self::merged);
        all.rank(places);
        all
    }
}

/// The leading `hits` that find room in so many `places`, when each takes `room` of them. It also has
/// the best zone of as many prints, so that one palm cannot fill a list.
pub(crate) fn shortlist(hits: &[Hit], places: usize, room: impl Fn(PrintId) -> usize) -> Vec<Hit> {
    let zoned = hits.iter().any(|hit| hit.site.zone > 0);
    let (mut by_zones, mut by_prints, mut seen) = (0_usize, 0_usize, HashSet::new());
    let fits = |hit: &&Hit| {
        let (id, is_new) = (hit.site.id, !zoned || seen.insert(hit.site.id.0));
        let fits = by_zones < places || (is_new && by_prints < places);
        by_zones = by_zones.saturating_add(room(id));
        by_prints = by_prints.saturating_add(if is_new { room(id) } else { 0 });
        fits
    };
    hits.iter().filter(fits).copied().collect()
}
