//! The cascade. Shards score; the shortlists are cut here, over the whole gallery, so the list
//! does not depend on how the prints are spread.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::chance::Chances;
use crate::gallery::{
    Candidate, CandidateList, Entry, Error, Fit, Gallery, Notice, PrintId, Query, SearchRequest,
    Shard,
};
use crate::matching::{Depth, STAGES, Similarity, Stage};
use crate::print::ANALYSIS_PPI;
use crate::progress::Progress;

/// Imitates a larger gallery of equally hard prints: each print but the mate takes `copies`
/// places in every shortlist.
#[derive(Debug, Clone, Copy)]
pub struct Crowd {
    pub copies: usize,
    pub mate: Option<PrintId>,
}

impl Crowd {
    pub(super) const NONE: Self = Self { copies: 1, mate: None };

    /// The leading `hits` that find room in a shortlist of `places`.
    fn shortlist(self, hits: &[Hit], places: usize) -> Vec<PrintId> {
        let mut taken = 0_usize;
        let fits = |id: &PrintId| {
            let room = taken < places;
            taken = taken.saturating_add(if Some(*id) == self.mate { 1 } else { self.copies });
            room
        };
        hits.iter().map(|hit| hit.id).take_while(fits).collect()
    }
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Hit {
    pub id: PrintId,
    pub score: f32,
    /// From the later stages. Its place is in analysis pixels.
    pub fit: Option<Fit>,
    pub by_ridges: bool,
}

impl Hit {
    pub fn new(id: PrintId, score: f32) -> Self {
        Self { id, score, fit: None, by_ridges: false }
    }

    pub fn of(id: PrintId, found: Similarity) -> Self {
        let Similarity { score, scale, place, by_ridges, .. } = found;
        Self { id, score, fit: (scale > 0.0).then_some(Fit { scale, place }), by_ridges }
    }

    fn best_first(&self, other: &Self) -> Ordering {
        other.score.total_cmp(&self.score).then(self.id.cmp(&other.id))
    }
}

/// The result of one stage on some prints.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Scores {
    pub hits: Vec<Hit>,
    /// How many prints were scored, kept or not.
    pub scored: usize,
    /// How many prints the shards held when they were scanned.
    pub held: usize,
    pub skipped: Vec<Notice>,
}

impl Scores {
    pub fn of(hits: Vec<Hit>) -> Self {
        Self { scored: hits.len(), hits, held: 0, skipped: Vec::new() }
    }

    /// Both, in no order, with at least the best `keep` hits.
    pub fn merged(mut self, other: Self, keep: usize) -> Self {
        self.hits.extend(other.hits);
        self.scored += other.scored;
        self.held += other.held;
        self.skipped.extend(other.skipped);
        if self.hits.len() / 2 > keep {
            self.hits.select_nth_unstable_by(keep, Hit::best_first);
            self.hits.truncate(keep);
        }
        self
    }

    /// Leaves the best `keep` hits, best first.
    pub fn rank(&mut self, keep: usize) {
        self.hits.sort_unstable_by(Hit::best_first);
        self.hits.truncate(keep);
    }

    fn gathered(parts: impl IntoIterator<Item = Self>, keep: usize) -> Self {
        let mut all = parts.into_iter().fold(Self::default(), |all, part| all.merged(part, keep));
        all.rank(keep);
        all
    }
}

pub(super) struct Cascade<'a> {
    pub gallery: &'a Gallery,
    pub query: &'a Query,
    pub request: &'a SearchRequest,
    pub depth: Depth,
    pub progress: &'a Progress,
}

impl Cascade<'_> {
    pub fn run(&self) -> Result<CandidateList, Error> {
        let Self { gallery, query: Query { probe, crowd, .. }, request, depth, progress } = *self;
        let keep = self.places(Stage::CoarseTrace);
        let scan = |shard: &Shard| shard.scan(probe, &request.filter, keep, progress);
        let Scores { mut hits, scored, held, mut skipped } =
            Scores::gathered(gallery.on_every_shard(scan)?, keep);
        let mut passing = scored + skipped.len();
        for &stage in STAGES {
            let shortlist = crowd.shortlist(&hits, self.places(stage));
            if stage == Stage::PartialTrace && !probe.has_anchors() {
                // The stages before this one saw nothing, so what they cut was never compared.
                passing = shortlist.len() + skipped.len();
            }
            progress.start(shortlist.len());
            let scores = self.rescore(stage, &shortlist)?;
            hits = scores.hits;
            skipped.extend(scores.skipped);
        }
        skipped.sort_by(|a, b| a.name.cmp(&b.name));
        let searched = passing - skipped.len();
        Ok(CandidateList {
            gallery: crate::gallery::Summary { prints: held, ..gallery.summary()? },
            filter: request.filter.clone(),
            searched,
            skipped,
            depth,
            in_full: hits.len(),
            candidates: self.candidates(&hits, &Chances::of_hits(&hits, searched, probe, depth))?,
        })
    }

    /// The length of a stage's shortlist. Without minutiae, only the partial trace can cut one.
    fn places(&self, stage: Stage) -> usize {
        let blind = stage != Stage::FullTrace && !self.query.probe.has_anchors();
        match self.depth {
            Depth::Thorough if blind => usize::MAX,
            depth => stage.shortlist(depth).max(self.request.top),
        }
    }

    fn rescore(&self, stage: Stage, ids: &[PrintId]) -> Result<Scores, Error> {
        let parts = self.gallery.on_their_shards(
            ids.iter().copied(),
            |&id| id,
            |shard, ids| shard.rescore(&self.query.probe, (self.depth, stage), ids, self.progress),
        )?;
        Ok(Scores::gathered(parts, ids.len()))
    }

    fn candidates(&self, hits: &[Hit], chances: &Chances) -> Result<Vec<Candidate>, Error> {
        let hits = &hits[..hits.len().min(self.request.top)];
        let ids = hits.iter().map(|hit| hit.id);
        let entries =
            self.gallery.on_their_shards(ids, |&id| id, |shard, ids| shard.lookup(ids))?;
        let mut entries: BTreeMap<_, _> =
            entries.into_iter().flatten().map(|entry| (entry.id, entry)).collect();
        let present = hits.iter().filter_map(|hit| Some((hit, entries.remove(&hit.id)?)));
        let candidate = |(rank, (hit, entry)): (usize, (&Hit, Entry))| {
            let own_pixels =
                |fit: Fit| Fit { place: fit.place * (entry.ppi / ANALYSIS_PPI), ..fit };
            let (score, fit) = (hit.score, hit.fit.map(own_pixels));
            Candidate { rank, score, entry, chance: chances.of(score), fit }
        };
        Ok((1..).zip(present).map(candidate).collect())
    }
}
