//! Large galleries for timing, without the hours that it takes to extract as many prints.

use crate::gallery::stored_print::{Change, StoredPrint};
use crate::gallery::{Error, Gallery, PrintId};
use crate::progress::Progress;

/// Copies stored in one transaction.
const BATCH: usize = 500;

impl Gallery {
    /// Fills a practice gallery up to `total` prints with copies of `sources`, named
    /// `NAME-copy-N`. A copy shares its source's original but has its own template and place in
    /// the index, so it costs a search what any print does. An interrupted run resumes.
    pub fn pad_with_copies(
        &self,
        sources: &[PrintId],
        total: usize,
        progress: &Progress,
    ) -> Result<(), Error> {
        let (store, summary) = (self.file()?, self.summary()?);
        if !summary.practice || sources.is_empty() {
            return Err(Error::Invalid(
                "padding needs a practice gallery and prints to copy".into(),
            ));
        }
        progress.start(total.saturating_sub(summary.prints));
        let mut source: Option<StoredPrint> = None;
        for first in (summary.prints..total).step_by(BATCH) {
            progress.check()?;
            let mut copies = Vec::new();
            for number in first..total.min(first + BATCH) {
                // Runs of one source save reading and hashing its original for every copy.
                let id = sources[(total - 1 - number) * sources.len() / (total - summary.prints)];
                let same = source.take().filter(|record| record.entry.id == id);
                let mut copy = source.insert(same.map_or_else(|| store.record(&id), Ok)?).clone();
                copy.entry.name = format!("{}-copy-{number}", copy.entry.name);
                copy.entry.id = id.of_part(&copy.entry.name);
                copies.push(Change::Enrol(Box::new(copy)));
            }
            store.edit(&copies)?;
            progress.advance(copies.len());
        }
        Ok(())
    }
}
