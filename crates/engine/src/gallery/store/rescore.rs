//! A shard's part in the later stages of a search, on every core.

use rayon::prelude::*;

use super::Store;
use super::derived::Part;
use super::index::Records;
use super::scan::signature;
use crate::gallery::search::cascade::{Hit, Scores};
use crate::gallery::stored_print::{decode_template, unreadable_template};
use crate::gallery::{Error, Notice, PrintId};
use crate::matching::{CoarseRidges, Depth, Probe, Similarity, Stage};
use crate::progress::Progress;

/// Prints read in one transaction, since starting one costs as much as reading a print. What they
/// take stays in a core's cache until it is scored.
const COARSE_BATCH: usize = 32;
const TEMPLATE_BATCH: usize = 4;

impl Store {
    pub fn rescore(
        &self,
        probe: &Probe,
        (depth, stage): (Depth, Stage),
        ids: &[PrintId],
        progress: &Progress,
    ) -> Result<Scores, Error> {
        let score = |batch: &[PrintId]| {
            progress.check()?;
            progress.advance(batch.len());
            let scores = match stage {
                Stage::CoarseTrace => self.coarse_trace(probe, depth, batch)?,
                _ => self.compare(probe, (depth, stage), batch)?,
            };
            let hits = batch.iter().zip(scores).map(|(&id, found)| Ok(Hit::of(id, found?)));
            self.sorted_out(batch, hits)
        };
        // In this order the table of ids is read from end to end once.
        let mut ids = ids.to_vec();
        ids.sort_unstable();
        let batches =
            ids.par_chunks(if stage == Stage::CoarseTrace { COARSE_BATCH } else { TEMPLATE_BATCH });
        batches.map(score).try_reduce(Scores::default, |a, b| Ok(a.merged(b, ids.len())))
    }

    fn coarse_trace(
        &self,
        probe: &Probe,
        depth: Depth,
        ids: &[PrintId],
    ) -> Result<Vec<Result<Similarity, Error>>, Error> {
        let decode =
            |bytes: &[u8]| CoarseRidges::from_bytes(bytes).map_err(|_| unreadable_template());
        let (view, found) = self.read(|now| {
            let read =
                |&id| Part::Coarse.read(now.database, id, |slot, bytes| (slot, decode(bytes)));
            let found: Vec<_> = ids.iter().map(read).collect::<Result<_, _>>()?;
            Ok((now.index.view(now.database)?, found))
        })?;
        let mut records = Records::default();
        let score = |(&id, found): (&PrintId, Option<(i64, Result<_, _>)>)| {
            let (slot, ridges) = match found {
                Some((slot, Ok(ridges))) => (slot, ridges),
                _ => (0, decode(&self.part(id, Part::Coarse)?)?),
            };
            let stored;
            let signature = match view.read(slot, 1, &mut records).find(|record| record.0 == id) {
                Some((_, indexed)) => indexed,
                None => {
                    stored = signature(&self.part(id, Part::Signature)?)?;
                    &stored
                }
            };
            let score = probe.coarse_trace(depth, signature, &ridges);
            Ok(Similarity { score, ..Similarity::default() })
        };
        Ok(ids.iter().zip(found).map(score).collect())
    }

    fn compare(
        &self,
        probe: &Probe,
        (depth, stage): (Depth, Stage),
        ids: &[PrintId],
    ) -> Result<Vec<Result<Similarity, Error>>, Error> {
        let found: Vec<_> = self.read(|now| {
            let read = |&id| Part::Template.read(now.database, id, |_, bytes| bytes.to_vec());
            ids.iter().map(read).collect()
        })?;
        let score = |(&id, found): (&PrintId, Option<Vec<u8>>)| {
            let found = found.filter(|bytes| !bytes.is_empty());
            let bytes = found.map_or_else(|| self.part(id, Part::Template), Ok)?;
            Ok(probe.rescore(depth, stage, &decode_template(&bytes)?))
        };
        Ok(ids.iter().zip(found).map(score).collect())
    }

    /// The hits, and the prints that got none by name. One that has been removed is neither.
    pub(super) fn sorted_out(
        &self,
        ids: &[PrintId],
        outcomes: impl Iterator<Item = Result<Hit, Error>>,
    ) -> Result<Scores, Error> {
        let (mut hits, mut skipped) = (Vec::new(), Vec::new());
        for (&id, outcome) in ids.iter().zip(outcomes) {
            let cause = match outcome {
                Ok(hit) if hit.score.is_finite() => {
                    hits.push(hit);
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
