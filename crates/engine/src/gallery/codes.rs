//! Codes that only some searches need, such as FingerCodes. Enrolment does not pay for them: the
//! first search that asks makes them from the originals, and the gallery keeps them.

use rayon::prelude::*;

use super::{Entry, Error, Gallery, PrintId};
use crate::print::{Markup, Print};
use crate::progress::Progress;

/// How many prints are coded between two commits.
const BATCH: usize = 64;

/// One way to code a print.
pub trait Coder: Sync {
    /// A gallery keeps one code of each name for a print.
    fn name(&self) -> &'static str;

    /// Changes with all that decides the code. One that bears another stamp is made again.
    fn stamp(&self) -> i64;

    fn code(&self, print: &Print, markup: &Markup) -> Result<Vec<u8>, Error>;
}

impl Gallery {
    /// The print's stored code or, without one, a code made from its original.
    pub fn code(&self, id: PrintId, coder: &impl Coder) -> Result<Vec<u8>, Error> {
        self.stored_code(id, coder)?.map_or_else(|| self.fresh_code(id, coder).map(|c| c.1), Ok)
    }

    /// `None` also for a served gallery, which keeps no codes.
    pub fn stored_code(&self, id: PrintId, coder: &impl Coder) -> Result<Option<Vec<u8>>, Error> {
        self.shard_of(id).local().map_or(Ok(None), |store| store.code(id, coder))
    }

    /// Makes and stores the codes that `entries` lack, unless the gallery cannot be written to.
    /// A print that fails is passed over here, and gives its cause in [`Self::code`].
    pub fn store_codes(
        &self,
        entries: &[Entry],
        coder: &impl Coder,
        progress: &Progress,
    ) -> Result<(), Error> {
        let Some(store) = self.shards[0].local() else { return Ok(()) };
        progress.start(entries.len());
        for batch in entries.chunks(BATCH) {
            let lacking = |&Entry { id, .. }: &Entry| {
                store.code(id, coder).ok()?.is_none().then_some(())?;
                let (arrival, code) = self.fresh_code(id, coder).ok()?;
                Some((id, arrival, code))
            };
            let fresh = batch.par_iter().map(|entry| progress.step(|| lacking(entry)));
            let fresh: Vec<_> =
                fresh.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
            if fresh.is_empty() {
                continue;
            }
            match store.put_codes(coder, &fresh) {
                Err(cause) if matches!(cause, Error::ReadOnly) || cause.is_damage() => break,
                outcome => outcome?,
            }
        }
        Ok(())
    }

    /// With the arrival of the print that it was made from.
    fn fresh_code(&self, id: PrintId, coder: &impl Coder) -> Result<(i64, Vec<u8>), Error> {
        let record = self.shard_of(id).received(&id)?;
        let (print, markup) = record.open()?;
        Ok((record.arrival, coder.code(&print.ok_or(Error::NoImage)?, &markup)?))
    }
}
