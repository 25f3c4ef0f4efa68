//! A store as the replica of a served shard.

use sha2::{Digest, Sha256};

use super::Store;
use super::write::apply;
use crate::gallery::cluster::encode;
use crate::gallery::stored_print::Change;
use crate::gallery::{Error, Filter, Share};

impl Store {
    /// Fails if the file holds something that clients would look for in another shard.
    pub fn check_share(&self, share: Share) -> Result<(), Error> {
        let sql = "SELECT 1 FROM prints WHERE (id >> 32) % ?1 != ?2
                   UNION ALL SELECT 1 FROM unsolved WHERE ?2 != 0 LIMIT 1";
        match self.row(sql, [share.count as i64, share.index as i64], |_| Ok(()))? {
            None => Ok(()),
            Some(()) => Err(Error::Invalid(format!(
                "it holds prints of other shards: \
                 make the shard's file with `ridgeline gallery copy --shard {share}`"
            ))),
        }
    }

    /// Equal for files that would give equal answers.
    pub fn contents_hash(&self) -> Result<String, Error> {
        let entries = self.entries(&Filter::default(), &0, &usize::MAX)?;
        Ok(hex::encode(Sha256::digest(encode(&(entries, self.unsolved()?, self.summary()?))?)))
    }

    /// The identity of the log that the file follows, and how far it has come.
    pub fn log_position(&self) -> Result<(Option<String>, u64), Error> {
        let sql = "SELECT log, log_position FROM gallery";
        let read = |row: &rusqlite::Row| Ok((row.get(0)?, row.get::<_, i64>(1)? as u64));
        self.row(sql, [], read)?.ok_or(Error::NotAGallery)
    }

    pub fn attach(&self, log: &str) -> Result<(), Error> {
        let sql = "UPDATE gallery SET log = ?, log_position = 0";
        self.write(|database| Ok(database.execute(sql, [log]).map(drop)?))
    }

    /// Applies the changes that are new to the file, and moves it on to `position` with them.
    pub fn follow(&self, changes: &[(u64, Change)], position: u64) -> Result<(), Error> {
        self.write(|database| {
            let sql = "SELECT log_position FROM gallery";
            let reached = database.query_row(sql, [], |row| row.get::<_, i64>(0))? as u64;
            for (_, change) in changes.iter().filter(|(position, _)| *position > reached) {
                apply(database, change)?;
            }
            let sql = "UPDATE gallery SET log_position = ?";
            Ok(database.execute(sql, [position.max(reached) as i64]).map(drop)?)
        })
    }
}
