//! A shard's part in the later stages of a search, on every core.

use rayon::prelude::*;
use rusqlite::OptionalExtension;

use super::index::View;
use super::read::size;
use super::{State, Store};
use crate::gallery::search::cascade::{Hit, Scores};
use crate::gallery::stored_print::{decode_template, unreadable_template};
use crate::gallery::{Error, Notice, PrintId};
use crate::matching::{CoarseRidges, Probe, STAGES, Stage};
use crate::progress::Progress;

/// Prints read in one transaction, since starting one costs as much as reading a print. What they
/// take stays in a core's cache until it is scored.
const COARSE_BATCH: usize = 32;
const TEMPLATE_BATCH: usize = 4;

impl Store {
    pub fn rescore(
        &self,
        probe: &Probe,
        stage: usize,
        ids: &[PrintId],
        progress: &Progress,
    ) -> Result<Scores, Error> {
        let stage = *STAGES.get(stage).ok_or_else(|| Error::Invalid("no such stage".into()))?;
        let score = |batch: &[PrintId]| {
            progress.check()?;
            progress.advance(batch.len());
            let scores = match stage {
                Stage::CoarseTrace => self.coarse_trace(probe, batch)?,
                _ => self.compare(probe, stage, batch)?,
            };
            self.sorted_out(batch, scores)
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
        ids: &[PrintId],
    ) -> Result<Vec<Result<f32, Error>>, Error> {
        let sql =
            "SELECT slot, bytes FROM prints LEFT JOIN coarse_ridges USING (slot) WHERE id = ?";
        let (view, found) = self.read_batch(sql, ids, |bytes| {
            CoarseRidges::from_bytes(bytes).map_err(|_| unreadable_template())
        })?;
        let slots: Vec<usize> =
            found.iter().skip(1).map(|next| next.as_ref().map_or(0, |next| next.0)).collect();
        let score = |(index, found): (usize, Result<(usize, CoarseRidges), Error>)| {
            let (slot, ridges) = found?;
            let record = view.get(slot).filter(|&(id, _)| id == ids[index]);
            slots.get(index).inspect(|&&next| view.prefetch(next));
            Ok(probe.coarse_trace(record.ok_or_else(unreadable_template)?.1, &ridges))
        };
        Ok(found.into_iter().enumerate().map(score).collect())
    }

    fn compare(
        &self,
        probe: &Probe,
        stage: Stage,
        ids: &[PrintId],
    ) -> Result<Vec<Result<f32, Error>>, Error> {
        let sql = "SELECT slot, template FROM prints JOIN derived USING (slot) WHERE id = ?";
        let (_, found) = self.read_batch(sql, ids, |bytes| Ok(bytes.to_vec()))?;
        let score = |found: Result<(usize, Vec<u8>), Error>| {
            Ok(probe.rescore(stage, &decode_template(&found?.1)?))
        };
        Ok(found.into_iter().map(score).collect())
    }

    /// For each print its slot and what `keep` makes of its bytes, and the index of the same moment.
    fn read_batch<T>(
        &self,
        sql: &str,
        ids: &[PrintId],
        keep: impl Fn(&[u8]) -> Result<T, Error>,
    ) -> Result<(View, Vec<Found<T>>), Error> {
        let State { database, index } = &mut *self.state();
        let snapshot = database.transaction()?;
        let mut statement = snapshot.prepare_cached(sql)?;
        let read = |&id: &PrintId| {
            let row = statement.query_row([id.0], |row| {
                let (slot, bytes) = (size(row, 0)?, row.get_ref(1)?.as_blob().unwrap_or_default());
                Ok(keep(bytes).map(|kept| (slot, kept)))
            });
            match row.optional().map_err(Error::from) {
                Ok(found) => Ok(found.unwrap_or(Err(Error::Gone(id)))),
                Err(cause @ Error::Damaged(_)) => Ok(Err(cause)),
                Err(error) => Err(error),
            }
        };
        let found = ids.iter().map(read).collect::<Result<_, Error>>()?;
        Ok((index.view(&snapshot)?, found))
    }

    /// The scores as hits, and the prints that got none by name.
    fn sorted_out(
        &self,
        ids: &[PrintId],
        scores: Vec<Result<f32, Error>>,
    ) -> Result<Scores, Error> {
        let (mut hits, mut skipped) = (Vec::new(), Vec::new());
        for (&id, score) in ids.iter().zip(scores) {
            match score {
                Ok(score) if score.is_finite() => hits.push(Hit { id, score }),
                failure => {
                    let cause = failure
                        .err()
                        .unwrap_or_else(|| Error::Invalid("the comparison gave no score".into()));
                    let name = self
                        .lookup(&[id])?
                        .pop()
                        .map_or_else(|| id.to_string(), |entry| entry.name);
                    skipped.push(Notice::new(name, cause));
                }
            }
        }
        Ok(Scores { skipped, ..Scores::of(hits) })
    }
}

/// A print's slot and its data, or why this one print cannot be read.
type Found<T> = Result<(usize, T), Error>;
