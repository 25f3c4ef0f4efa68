//! The cascade. Shards score; the shortlists are cut here, over the whole gallery, so the list
//! does not depend on how the prints are spread.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::gallery::{
    Candidate, CandidateList, Error, Gallery, Notice, PrintId, Query, SearchRequest,
};
use crate::matching::STAGES;
use crate::progress::Progress;

/// How many leaders of an early stage get their final score at once, to be shown while waiting.
const EARLY_LEADERS: usize = 4;

/// How many final scores each core computes between two provisional lists.
const LIVE_BATCH: usize = 16;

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
}

impl Hit {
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

pub(super) type OnUpdate<'a> = &'a (dyn Fn(&[Candidate]) + Sync);

pub(super) struct Cascade<'a> {
    pub gallery: &'a Gallery,
    pub query: &'a Query,
    pub request: &'a SearchRequest,
    pub progress: &'a Progress,
    pub on_update: Option<OnUpdate<'a>>,
}

impl Cascade<'_> {
    pub fn run(&self) -> Result<CandidateList, Error> {
        let Self { gallery, query: Query { probe, crowd, .. }, request, progress, .. } = *self;
        let places = |stage: usize| STAGES[stage].shortlist().max(request.top);
        let scan =
            |shard: &crate::gallery::Shard| shard.scan(probe, &request.filter, places(0), progress);
        let Scores { mut hits, scored, held, mut skipped } =
            Scores::gathered(gallery.on_every_shard(scan)?, places(0));
        let passing = scored + skipped.len();
        let mut shown = Vec::new();
        for stage in 0..STAGES.len() {
            let shortlist = crowd.shortlist(&hits, places(stage));
            progress.start(shortlist.len());
            let last = stage + 1 == STAGES.len();
            let scores = match self.on_update {
                None => self.rescore(stage, &shortlist)?,
                Some(show) if last => {
                    let batches = shortlist.chunks(LIVE_BATCH * rayon::current_num_threads());
                    let parts = batches.map(|ids| self.score_and_show(ids, &mut shown, show));
                    Scores::gathered(parts.collect::<Result<Vec<_>, _>>()?, shortlist.len())
                }
                Some(show) => {
                    let leaders = &shortlist[..shortlist.len().min(EARLY_LEADERS)];
                    self.score_and_show(leaders, &mut shown, show)?;
                    progress.start(shortlist.len());
                    self.rescore(stage, &shortlist)?
                }
            };
            hits = scores.hits;
            skipped.extend(scores.skipped);
        }
        skipped.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(CandidateList {
            gallery: crate::gallery::Summary { prints: held, ..gallery.summary()? },
            filter: request.filter.clone(),
            searched: passing - skipped.len(),
            skipped,
            candidates: self.candidates(&hits)?,
        })
    }

    fn rescore(&self, stage: usize, ids: &[PrintId]) -> Result<Scores, Error> {
        let parts = self.gallery.on_their_shards(
            ids.iter().copied(),
            |&id| id,
            |shard, ids| shard.rescore(&self.query.probe, stage, ids, self.progress),
        )?;
        Ok(Scores::gathered(parts, ids.len()))
    }

    /// Gives `ids` their final scores, and shows them among those already `shown`.
    fn score_and_show(
        &self,
        ids: &[PrintId],
        shown: &mut Vec<Hit>,
        show: OnUpdate,
    ) -> Result<Scores, Error> {
        let scores = self.rescore(STAGES.len() - 1, ids)?;
        shown.extend(&scores.hits);
        shown.sort_unstable_by(Hit::best_first);
        shown.dedup_by_key(|hit| hit.id);
        show(&self.candidates(shown)?);
        Ok(scores)
    }

    fn candidates(&self, hits: &[Hit]) -> Result<Vec<Candidate>, Error> {
        let hits = &hits[..hits.len().min(self.request.top)];
        let ids = hits.iter().map(|hit| hit.id);
        let entries =
            self.gallery.on_their_shards(ids, |&id| id, |shard, ids| shard.lookup(ids))?;
        let mut entries: BTreeMap<_, _> =
            entries.into_iter().flatten().map(|entry| (entry.id, entry)).collect();
        let present = hits.iter().filter_map(|hit| Some((hit.score, entries.remove(&hit.id)?)));
        Ok((1..)
            .zip(present)
            .map(|(rank, (score, entry))| Candidate { rank, score, entry })
            .collect())
    }
}
