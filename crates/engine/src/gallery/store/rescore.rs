//! A shard's part in the later stages of a search, on every core.

use rayon::prelude::*;

use super::Store;
use super::derived::Part;
use super::index::Records;
use super::scan::signatures;
use crate::gallery::search::hits::{Hit, Scores, Site};
use crate::gallery::stored_print::{decode_template, unreadable_template};
use crate::gallery::{Error, Notice, PrintId};
use crate::matching::{CoarseRidges, Depth, Probe, Stage};
use crate::progress::Progress;

/// Prints read in one transaction, since starting one costs as much as reading a print. What they
/// take stays in a core's cache until it is scored.
const COARSE_BATCH: usize = 32;
const TEMPLATE_BATCH: usize = 4;

/// The zones of one print.
type Sites<'a> = &'a [Site];
type Outcomes = Vec<Result<Vec<Hit>, Error>>;

impl Store {
    pub fn rescore(
        &self,
        probe: &Probe,
        (depth, stage): (Depth, Stage),
        sites: &[Site],
        progress: &Progress,
    ) -> Result<Scores, Error> {
        let score = |batch: &[Sites]| {
            progress.check()?;
            progress.advance(batch.iter().map(|sites| sites.len()).sum());
            let outcomes = match stage {
                Stage::CoarseTrace => self.coarse_trace(probe, depth, batch)?,
                _ => self.compare(probe, (depth, stage), batch)?,
            };
            let ids: Vec<PrintId> = batch.iter().map(|sites| sites[0].id).collect();
            self.sorted_out(&ids, outcomes.into_iter())
        };
        // In this order the table of ids is read from end to end once.
        let mut sites = sites.to_vec();
        sites.sort_unstable();
        let prints: Vec<Sites> = sites.chunk_by(|a, b| a.id == b.id).collect();
        let usual = if stage == Stage::CoarseTrace { COARSE_BATCH } else { TEMPLATE_BATCH };
        let batch = (usual * prints.len() / sites.len().max(1)).max(1);
        prints.par_chunks(batch).map(score).try_reduce(Scores::default, |a, b| Ok(a.merged(b)))
    }

    fn coarse_trace(
        &self,
        probe: &Probe,
        depth: Depth,
        prints: &[Sites],
    ) -> Result<Outcomes, Error> {
        let decode =
            |bytes: &[u8]| CoarseRidges::from_bytes(bytes).map_err(|_| unreadable_template());
        let (view, found) = self.read(|now| {
            let read = |sites: &Sites| {
                Part::Coarse.read(now.database, sites[0].id, |slot, bytes| (slot, decode(bytes)))
            };
            let found: Vec<_> = prints.iter().map(read).collect::<Result<_, _>>()?;
            Ok((now.index.view(now.database)?, found))
        })?;
        let mut records = Records::default();
        let score = |(sites, found): (&Sites, Option<(i64, Result<_, _>)>)| {
            let id = sites[0].id;
            let (slot, ridges) = match found {
                Some((slot, Ok(ridges))) => (slot, ridges),
                _ => (0, decode(&self.part(id, Part::Coarse)?)?),
            };
            let stored;
            let indexed = view.read(slot, 1, &mut records).find(|record| record.id == id);
            let all = match indexed.and_then(|record| record.signature) {
                Some(only) => std::slice::from_ref(only),
                None => {
                    stored = signatures(&self.part_at_once(id, Part::Signature)?)?;
                    &stored
                }
            };
            let hit = |&site: &Site| {
                let signature = all.get(site.zone as usize)?;
                Some(Hit::new(site, probe.coarse_trace(depth, signature, &ridges)))
            };
            Ok(sites.iter().filter_map(hit).collect())
        };
        Ok(prints.iter().zip(found).map(score).collect())
    }

    fn compare(
        &self,
        probe: &Probe,
        stage: (Depth, Stage),
        prints: &[Sites],
    ) -> Result<Outcomes, Error> {
        let found: Vec<_> = self.read(|now| {
            let read = |sites: &Sites| {
                Part::Template.read(now.database, sites[0].id, |_, bytes| bytes.to_vec())
            };
            prints.iter().map(read).collect()
        })?;
        let score = |(sites, found): (&Sites, Option<Vec<u8>>)| {
            let found = found.filter(|bytes| !bytes.is_empty());
            let bytes = found.map_or_else(|| self.part(sites[0].id, Part::Template), Ok)?;
            let template = decode_template(&bytes)?;
            let hit =
                |&site: &Site| Hit::of(site, probe.rescore(stage, &template, site.zone as usize));
            Ok(sites.iter().map(hit).collect())
        };
        Ok(prints.iter().zip(found).map(score).collect())
    }

    /// The hits, and the prints that got none by name. One that has been removed is neither.
    pub(super) fn sorted_out(
        &self,
        ids: &[PrintId],
        outcomes: impl Iterator<Item = Result<Vec<Hit>, Error>>,
    ) -> Result<Scores, Error> {
        let (mut hits, mut skipped) = (Vec::new(), Vec::new());
        for (&id, outcome) in ids.iter().zip(outcomes) {
            let cause = match outcome {
                Ok(own) if own.iter().all(|hit| hit.score.is_finite()) => {
                    hits.extend(own);
                    continue;
                }
                Ok(_) => Error::invalid("the comparison gave no score"),
                Err(cause) => cause,
            };
            skipped.extend(self.lookup(&[id])?.pop().map(|entry| Notice::new(entry.name, cause)));
        }
        Ok(Scores { skipped, ..Scores::of(hits) })
    }
}
