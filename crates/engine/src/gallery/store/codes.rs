//! A print's stored codes follow its [`Overview`] under one seal, so they are checked, copied,
//! outdated and erased with all else that is derived from it.

use std::collections::BTreeMap;

use rusqlite::params;

use super::Store;
use super::derived::Part;
use crate::gallery::stored_print::Overview;
use crate::gallery::{Coder, Error, PrintId};

/// The stamp and the code under each coder's name.
type Codes<'a> = BTreeMap<&'a str, (i64, &'a [u8])>;

/// The overview's own bytes, and the codes after them. `None` for a print with no overview.
fn split(bytes: &[u8]) -> Option<(&[u8], Codes<'_>)> {
    let (_, rest) = postcard::take_from_bytes::<Overview>(bytes).ok()?;
    Some((&bytes[..bytes.len() - rest.len()], postcard::from_bytes(rest).unwrap_or_default()))
}

impl Store {
    pub fn code(&self, id: PrintId, coder: &impl Coder) -> Result<Option<Vec<u8>>, Error> {
        let find = |_, bytes: &[u8]| {
            let (stamp, code) = *split(bytes)?.1.get(coder.name())?;
            (stamp == coder.stamp()).then(|| code.to_vec())
        };
        Ok(self.read(|now| Part::Thumbnail.read(now.database, id, find))?.flatten())
    }

    /// Passes over a print that has arrived anew since, with another scale or markup.
    pub fn put_codes(
        &self,
        coder: &impl Coder,
        fresh: &[(PrintId, i64, Vec<u8>)],
    ) -> Result<(), Error> {
        self.write(|now| {
            for (id, arrival, code) in fresh {
                let joined = |slot, bytes: &[u8]| {
                    let (overview, mut codes) = split(bytes)?;
                    codes.insert(coder.name(), (coder.stamp(), code));
                    let joined = [overview, &postcard::to_stdvec(&codes).ok()?].concat();
                    Some((slot, Part::Thumbnail.sealed(*id, &joined)))
                };
                if now.listing(*id)?.is_some_and(|held| held.arrival == *arrival)
                    && let Some(Some((slot, sealed))) =
                        Part::Thumbnail.read(now.database, *id, joined)?
                {
                    let sql = "UPDATE derived SET thumbnail = ? WHERE slot = ?";
                    now.database.prepare_cached(sql)?.execute(params![sealed, slot])?;
                }
            }
            Ok(())
        })
    }
}
