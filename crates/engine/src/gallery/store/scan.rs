//! A shard's part in the first stage of a search, on every core.

use rayon::prelude::*;
use rusqlite::{Connection, params_from_iter};

use super::index::View;
use super::pattern_filter::sift;
use super::read::size;
use super::{State, Store, rows};
use crate::gallery::search::cascade::{Hit, Scores};
use crate::gallery::{Error, Filter, Notice};
use crate::matching::Probe;
use crate::pattern::IndexQuery;
use crate::progress::Progress;

/// Slots in one task: enough to hide rayon's overhead, few enough to cancel at once.
const SCAN_CHUNK: usize = 64;

/// What a scan must cover, taken from one state of the gallery.
struct Plan {
    view: View,
    /// `None` stands for every slot.
    slots: Option<Vec<usize>>,
    searchable: usize,
    skipped: Vec<Notice>,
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
        let mut rebuilt = false;
        loop {
            let plan = self.plan(filter, query.as_ref())?;
            let scores = plan.scan(probe, keep, progress)?;
            if scores.scored == plan.searchable {
                return Ok(Scores { skipped: plan.skipped, ..scores });
            }
            // Either a print was removed meanwhile, or the index is damaged. Neither may shorten
            // the list unseen.
            let mut state = self.state();
            if plan.view.is_current(&state.database)? {
                if std::mem::replace(&mut rebuilt, true) {
                    return Err(Error::damaged("run `ridgeline gallery rebuild`"));
                }
                state.index.discard();
            }
        }
    }

    pub fn failures(&self, filter: &Filter) -> Result<Vec<Notice>, Error> {
        failures(&self.state().database, filter)
    }

    fn plan(&self, filter: &Filter, query: Option<&IndexQuery>) -> Result<Plan, Error> {
        let State { database, index } = &mut *self.state();
        let snapshot = database.transaction()?;
        let (test, values) = filter.sql();
        let skipped = failures(&snapshot, filter)?;
        let sql = format!("SELECT slot FROM prints WHERE {test} ORDER BY slot");
        let slots = (*filter != Filter::default())
            .then(|| match filter.pattern.is_on() {
                true => sift(&snapshot, filter, query),
                false => rows(&snapshot, &sql, params_from_iter(&values), |row| size(row, 0)),
            })
            .transpose()?;
        let passing = match &slots {
            Some(slots) => slots.len(),
            None => snapshot.query_row("SELECT prints FROM gallery", [], |row| size(row, 0))?,
        };
        let searchable = passing.saturating_sub(skipped.len());
        Ok(Plan { view: index.view(&snapshot)?, slots, searchable, skipped })
    }
}

/// The prints that pass `filter` but have no template.
fn failures(database: &Connection, filter: &Filter) -> Result<Vec<Notice>, Error> {
    let (test, values) = filter.sql();
    let sql = format!(
        "SELECT name, failure FROM derived INDEXED BY derived_failures
         CROSS JOIN prints USING (slot) WHERE failure IS NOT NULL AND {test}"
    );
    rows(database, &sql, params_from_iter(values), |row| {
        Ok(Notice { name: row.get(0)?, cause: row.get(1)? })
    })
}

impl Plan {
    fn scan(&self, probe: &Probe, keep: usize, progress: &Progress) -> Result<Scores, Error> {
        let count = self.slots.as_ref().map_or(self.view.slots(), Vec::len);
        let slot = |place: usize| self.slots.as_ref().map_or(place + 1, |slots| slots[place]);
        progress.start(count);
        let chunk = |first: usize| {
            progress.check()?;
            let places = first..count.min(first + SCAN_CHUNK);
            progress.advance(places.len());
            let records = places.filter_map(|place| {
                let record = self.view.get(slot(place));
                self.view.prefetch(slot((place + 1).min(count - 1)));
                record
            });
            // `max` sends a NaN to the bottom of the list.
            let hit = |(id, signature)| Hit { id, score: probe.scan(signature).max(f32::MIN) };
            Ok::<_, Error>(Scores::of(records.map(hit).collect()))
        };
        let chunks = (0..count).into_par_iter().step_by(SCAN_CHUNK).map(chunk);
        let mut scores = chunks.try_reduce(Scores::default, |a, b| Ok(a.merged(b, keep)))?;
        scores.rank(keep);
        Ok(scores)
    }
}
