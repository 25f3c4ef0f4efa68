//! A shard's part in the first stage of a search, on every core.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::derived::Part;
use super::index::{Indexed, Records, View};
use super::pattern_filter::sift;
use super::{Snapshot, Store};
use crate::gallery::search::hits::{Hit, Scores, Site};
use crate::gallery::{Error, Filter, PrintId};
use crate::matching::{Probe, Signature};
use crate::pattern::IndexKey;
use crate::progress::Progress;

/// Slots in one read: enough to hide its overhead, few enough to stay in a core's cache.
const SCAN_CHUNK: usize = 16;

/// What a scan must cover, taken from one state of the gallery.
struct Plan {
    view: View,
    /// Slots and ids. `None` stands for every print.
    prints: Option<Vec<(i64, PrintId)>>,
    /// How many the gallery holds.
    held: usize,
    /// How many are to be scanned, and the sum of their ids.
    roll: (usize, i64),
}

impl Store {
    pub fn scan(
        &self,
        probe: &Probe,
        filter: &Filter,
        keep: usize,
        progress: &Progress,
    ) -> Result<Scores, Error> {
        self.refresh(progress)?;
        let query = filter.pattern.is_on().then(|| probe.index_query()).flatten();
        // A print with no key stays in.
        let admits = |key: &[u8]| {
            IndexKey::from_bytes(key).is_none_or(|key| filter.pattern.admits(query.as_ref(), &key))
        };
        // `max` sends a NaN to the bottom of the list.
        let score = |signature: &Signature| probe.scan(signature).max(f32::MIN);
        let mut scores = self.visit(filter, &admits, &score, progress)?;
        scores.rank(keep);
        Ok(scores)
    }

    /// Each print that passes has a hit for each zone or is named as skipped, whatever state the index is in.
    pub(super) fn visit(
        &self,
        filter: &Filter,
        admits: &impl Fn(&[u8]) -> bool,
        score: &(impl Fn(&Signature) -> f32 + Sync),
        progress: &Progress,
    ) -> Result<Scores, Error> {
        let plan = self.plan(filter, admits, *filter != Filter::default())?;
        let each_zone = |id, bytes: &[u8]| {
            let hit = |(zone, own)| Hit::new(Site { id, zone }, score(own));
            Ok::<Vec<_>, Error>((0..).zip(&signatures(bytes)?).map(hit).collect())
        };
        // One that cannot be read is missed here, and dealt with below.
        let large = |id| each_zone(id, &self.part_at_once(id, Part::Signature).ok()?).ok();
        let mut hits = plan.scan(score, &large, progress)?;
        let firsts = hits.iter().filter(|hit| hit.site.zone == 0);
        if roll(firsts.map(|hit| hit.site.id)) == plan.roll {
            return Ok(Scores { held: plan.held, ..Scores::of(hits) });
        }
        // A print was removed meanwhile, or has no signature, or the index is damaged.
        let Plan { prints, held, .. } = self.plan(filter, admits, true)?;
        let mut missed: BTreeSet<PrintId> = prints.iter().flatten().map(|print| print.1).collect();
        hits.retain(|hit| missed.contains(&hit.site.id));
        hits.iter().for_each(|hit| _ = missed.remove(&hit.site.id));
        let missed: Vec<PrintId> = missed.into_iter().collect();
        let stored =
            |id| self.read(|now| Part::Signature.read(now.database, id, |_, own| own.to_vec()));
        let from_gallery = |&id: &PrintId| {
            progress.check()?;
            let stored = stored(id)?.filter(|bytes| !bytes.is_empty());
            let intact = stored.is_some();
            let bytes = stored.map_or_else(|| self.part(id, Part::Signature), Ok);
            Ok((intact, bytes.and_then(|bytes| each_zone(id, &bytes))))
        };
        let found: Vec<_> = missed.par_iter().map(from_gallery).collect::<Result<_, Error>>()?;
        if found.iter().any(|(intact, _)| *intact) {
            self.read(|now| match plan.view.is_current(now.database)? {
                true => now.index.repair(&plan.view, now.database),
                false => Ok(()),
            })?;
        }
        let late = self.sorted_out(&missed, found.into_iter().map(|(_, hit)| hit))?;
        hits.extend(late.hits);
        Ok(Scores { held, skipped: late.skipped, ..Scores::of(hits) })
    }

    fn plan(
        &self,
        filter: &Filter,
        admits: &impl Fn(&[u8]) -> bool,
        listed: bool,
    ) -> Result<Plan, Error> {
        let take = |now: &mut Snapshot| {
            let mut prints = listed.then(|| now.passing(filter)).transpose()?;
            let sifted = prints.as_mut().filter(|_| filter.pattern.is_on());
            let doubtful = sifted.map(|prints| sift(now.database, prints, admits)).transpose()?;
            Ok((now.totals()?, now.index.view(now.database)?, prints, doubtful))
        };
        let (totals, view, mut prints, doubtful) = self.read(take)?;
        let whole = (totals.prints, totals.roll);
        let Some(listed) = &mut prints else {
            return Ok(Plan { view, prints, held: totals.prints, roll: whole });
        };
        for print in doubtful.into_iter().flatten() {
            if self.part(print.1, Part::Pattern).map_or(true, |key| admits(&key)) {
                listed.push(print);
            }
        }
        let roll = roll(listed.iter().map(|print| print.1));
        if *filter == Filter::default() && roll != whole {
            return self.read(|_| Err(Error::damaged("the list of prints")));
        }
        Ok(Plan { view, prints, held: totals.prints, roll })
    }
}

/// As the gallery's totals keep it.
fn roll(ids: impl Iterator<Item = PrintId>) -> (usize, i64) {
    ids.fold((0, 0), |(count, sum), id| (count + 1, sum + (id.0 & 0xffff_ffff)))
}

pub(super) fn signatures(bytes: &[u8]) -> Result<Vec<Signature>, Error> {
    let whole = !bytes.is_empty() && bytes.len().is_multiple_of(size_of::<Signature>());
    whole.then(|| bytemuck::pod_collect_to_vec(bytes)).ok_or_else(|| Error::damaged("a signature"))
}

impl Plan {
    fn scan(
        &self,
        score: &(impl Fn(&Signature) -> f32 + Sync),
        large: &(impl Fn(PrintId) -> Option<Vec<Hit>> + Sync),
        progress: &Progress,
    ) -> Result<Vec<Hit>, Error> {
        // The first slot and the length of each read.
        let runs: Vec<(i64, usize)> = match &self.prints {
            None => {
                let last = self.view.slots();
                let run = |first| (first, SCAN_CHUNK.min((last + 1 - first) as usize));
                (1..=last).step_by(SCAN_CHUNK).map(run).collect()
            }
            Some(prints) => {
                let unbroken = prints.chunk_by(|a, b| a.0.checked_add(1) == Some(b.0));
                unbroken
                    .flat_map(|run| run.chunks(SCAN_CHUNK))
                    .map(|run| (run[0].0, run.len()))
                    .collect()
            }
        };
        progress.start(runs.iter().map(|run| run.1).sum());
        let read = |records: &mut Records, &(first, count): &(i64, usize)| {
            progress.check()?;
            progress.advance(count);
            let mut hits = Vec::with_capacity(count);
            for Indexed { id, signature } in self.view.read(first, count, records) {
                match signature {
                    Some(own) => hits.push(Hit::new(Site { id, zone: 0 }, score(own))),
                    None => hits.extend(large(id).into_iter().flatten()),
                }
            }
            Ok(hits)
        };
        let hits = runs.par_iter().map_init(Records::default, read);
        Ok(hits.collect::<Result<Vec<Vec<Hit>>, Error>>()?.concat())
    }
}
