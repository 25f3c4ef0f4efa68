//! The cascade, for each mark of a latent. Shards score; the shortlists are cut here, over the whole
//! gallery, so the list does not depend on how the prints are spread.

use std::collections::{BTreeMap, BTreeSet};

use super::chance::{Chances, STANDS_OUT};
use super::hits::{Hit, Scores, shortlist};
use crate::gallery::{
    Candidate, CandidateList, Entry, Error, Filter, Fit, Gallery, Notice, PrintId, Query,
    SearchRequest, Shard,
};
use crate::matching::{Depth, Probe, STAGES, Stage};
use crate::print::ANALYSIS_PPI;
use crate::progress::Progress;

/// Fits from overlapping zones that lie within this many pixels are one fit.
const SAME_PLACE: f32 = 80.0;

/// Imitates a larger gallery of equally hard prints: each print but the mate takes `copies`
/// places in every shortlist.
#[derive(Debug, Clone, Copy)]
pub struct Crowd {
    pub copies: usize,
    pub mate: Option<PrintId>,
}

impl Crowd {
    pub(super) const NONE: Self = Self { copies: 1, mate: None };
}

#[derive(Clone, Copy)]
pub(super) struct Cascade<'a> {
    pub gallery: &'a Gallery,
    pub query: &'a Query,
    pub request: &'a SearchRequest,
    pub progress: &'a Progress,
}

/// One reading of a mark after the first stage.
pub(super) struct Scanned {
    mark: usize,
    probe: Probe,
    scores: Scores,
}

/// The same after the last stage.
struct Traced {
    /// Best first.
    hits: Vec<Hit>,
    searched: usize,
    /// How many prints were removed from the gallery on the way.
    gone: usize,
    skipped: Vec<Notice>,
    chances: Chances,
}

impl Cascade<'_> {
    /// The first stage, which serves a list of any depth up to the request's.
    pub fn scan(&self) -> Result<Vec<Scanned>, Error> {
        let Self { gallery, query, request, progress } = *self;
        let scan = |(mark, probe): (usize, Probe)| {
            let keep = self.places(&probe, (request.depth, Stage::CoarseTrace));
            let scan = |shard: &Shard| shard.scan(&probe, &request.filter, keep, progress);
            let scores = Scores::gathered(gallery.on_every_shard(scan)?, keep);
            Ok(Scanned { mark, probe, scores })
        };
        query.probe.each_reading().map(scan).collect()
    }

    pub fn list(&self, scanned: &[Scanned], depth: Depth) -> Result<CandidateList, Error> {
        let (mut rows, mut skipped, mut chances) = (Vec::new(), Vec::new(), Chances::default());
        let (mut searched, mut in_full, mut gone) = (usize::MAX, usize::MAX, 0);
        for mark in scanned {
            let traced = self.trace(mark, depth)?;
            let mut seen = BTreeSet::new();
            let best = traced.hits.into_iter().filter(|hit| seen.insert(hit.site.id));
            rows.extend(best.map(|hit| (mark.mark, hit)));
            (searched, in_full) = (searched.min(traced.searched), in_full.min(seen.len()));
            gone = gone.max(traced.gone);
            skipped.extend(traced.skipped);
            chances.add(traced.chances);
        }
        skipped.sort_by(|a, b| a.name.cmp(&b.name));
        skipped.dedup_by(|a, b| a.name == b.name);
        rows.sort_by(|a, b| a.1.best_first(&b.1));
        let (mut seen, mut read) = (BTreeSet::new(), BTreeSet::new());
        // Two halves of a separation that both fit one print were one mark.
        let whole = |mark: usize| {
            let crossed_by =
                self.query.analysis.as_ref().and_then(|found| found.marks.get(mark)?.crossed_by);
            crossed_by.map_or(mark, |other| other.min(mark))
        };
        rows.retain(|(mark, hit)| read.insert((whole(*mark), hit.site.id)));
        rows.retain(|(_, hit)| seen.insert(hit.site.id) || chances.of(hit.score) < STANDS_OUT);
        rows.truncate(self.request.top);
        let first = scanned.first().ok_or(crate::analysis::Error::TooLittle)?;
        let filter = &self.request.filter;
        let unbinned = || self.gallery.count(&Filter { bin: None, ..filter.clone() });
        let passing = filter.is_by_pattern().then(unbinned).transpose()?.unwrap_or(0);
        Ok(CandidateList {
            gallery: crate::gallery::Summary {
                prints: first.scores.held.saturating_sub(gone),
                ..self.gallery.summary()?
            },
            filter: self.request.filter.clone(),
            marks: scanned.iter().map(|each| each.mark).collect::<BTreeSet<_>>().len(),
            searched,
            left_out: passing.saturating_sub(first.scores.scored + first.scores.skipped.len()),
            skipped,
            depth,
            in_full,
            candidates: self.candidates(&rows, &chances)?,
        })
    }

    fn trace(
        &self,
        Scanned { probe, scores, .. }: &Scanned,
        depth: Depth,
    ) -> Result<Traced, Error> {
        let (Self { gallery, progress, .. }, crowd) = (*self, self.query.crowd);
        let room = |id| if Some(id) == crowd.mate { 1 } else { crowd.copies };
        let (mut hits, mut skipped) = (scores.hits.clone(), scores.skipped.clone());
        let (mut passing, mut is_cut) = (scores.scored + skipped.len(), scores.is_cut);
        let mut gone = 0;
        for &stage in STAGES {
            let listed = shortlist(&hits, self.places(probe, (depth, stage)), room);
            is_cut |= listed.len() < hits.len();
            if stage == Stage::PartialTrace && !probe.has_anchors() {
                // The stages before this one saw nothing, so what they cut was never compared.
                passing = prints_in(&listed) + skipped.len() + gone;
            }
            if stage != Stage::FullTrace
                && listed.len() <= self.places(probe, (depth, Stage::FullTrace)) / crowd.copies
            {
                // No later stage would cut this list.
                hits = listed;
                continue;
            }
            progress.start(listed.len());
            let parts = gallery.on_their_shards(
                listed.iter().map(|hit| hit.site),
                |site| site.id,
                |shard, sites| shard.rescore(probe, (depth, stage), sites, progress),
            )?;
            let scores = Scores::gathered(parts, usize::MAX);
            gone +=
                prints_in(&listed).saturating_sub(prints_in(&scores.hits) + scores.skipped.len());
            hits = scores.hits;
            skipped.extend(scores.skipped);
        }
        let chances = Chances::of_hits(&distinct(&hits), is_cut, probe, depth);
        Ok(Traced {
            searched: passing.saturating_sub(skipped.len() + gone),
            gone,
            hits,
            skipped,
            chances,
        })
    }

    /// The length of a stage's shortlist. Without minutiae, only the partial trace can cut one.
    fn places(&self, probe: &Probe, (depth, stage): (Depth, Stage)) -> usize {
        let blind = stage != Stage::FullTrace && !probe.has_anchors();
        match depth {
            Depth::Thorough if blind => usize::MAX,
            depth => stage.shortlist(depth).max(self.request.top),
        }
    }

    fn candidates(
        &self,
        rows: &[(usize, Hit)],
        chances: &Chances,
    ) -> Result<Vec<Candidate>, Error> {
        let ids: BTreeSet<PrintId> = rows.iter().map(|(_, hit)| hit.site.id).collect();
        let entries =
            self.gallery.on_their_shards(ids, |&id| id, |shard, ids| shard.lookup(ids))?;
        let entries: BTreeMap<_, _> =
            entries.into_iter().flatten().map(|entry| (entry.id, entry)).collect();
        let present =
            rows.iter().filter_map(|row| Some((row, entries.get(&row.1.site.id)?.clone())));
        let candidate = |(rank, (&(mark, hit), entry)): (usize, (&(usize, Hit), Entry))| {
            let own_pixels =
                |fit: Fit| Fit { place: fit.place * (entry.ppi / ANALYSIS_PPI), ..fit };
            let (score, fit) = (hit.score, hit.fit.map(own_pixels));
            Candidate { rank, mark, score, entry, chance: chances.of(score), fit, segment: None }
        };
        self.gallery.with_segments((1..).zip(present).map(candidate).collect())
    }
}

fn prints_in(hits: &[Hit]) -> usize {
    hits.iter().map(|hit| hit.site.id).collect::<BTreeSet<_>>().len()
}

/// Each fit once, though several zones found it. `hits` are best first.
fn distinct(hits: &[Hit]) -> Vec<Hit> {
    let mut places: BTreeMap<PrintId, Vec<_>> = BTreeMap::new();
    let is_new = |hit: &&Hit| {
        let (earlier, place) = (
            places.entry(hit.site.id).or_default(),
            hit.fit.map(|fit| fit.place).unwrap_or_default(),
        );
        let is_new = earlier.iter().all(|&other| place.distance(other) > SAME_PLACE);
        earlier.push(place);
        is_new
    };
    hits.iter().filter(is_new).copied().collect()
}
