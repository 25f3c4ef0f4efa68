//! A store as the replica of a served shard.

use sha2::{Digest, Sha256};

use super::Store;
use crate::gallery::cluster::encode;
use crate::gallery::stored_print::Change;
use crate::gallery::{Error, Filter, Share};

impl Store {
    /// Fails if the file holds something that clients would look for in another shard.
    pub fn check_share(&self, share: Share) -> Result<(), Error> {
        let prints = self.read(|now| now.passing(&Filter::default()))?;
        let latents_belong = share.index == 0 || self.summary()?.unsolved == 0;
        if latents_belong && prints.iter().all(|&(_, id)| share.holds(id)) {
            return Ok(());
        }
        Err(Error::Invalid(format!(
            "it holds prints of other shards: \
             make the shard's file with `ridgeline gallery copy --shard {share}`"
        )))
    }

    /// Equal for files that would give equal answers.
    pub fn contents_hash(&self) -> Result<String, Error> {
        let contents = (self.arrivals()?, self.sequence()?, self.unsolved()?, self.summary()?);
        Ok(hex::encode(Sha256::digest(encode(&contents)?)))
    }

    /// The identity of the log that the file follows, and how far it has come.
    pub fn log_position(&self) -> Result<(Option<String>, u64), Error> {
        self.read(|now| now.totals()).map(|totals| (totals.log, totals.log_position as u64))
    }

    pub fn attach(&self, log: &str) -> Result<(), Error> {
        self.refuse_if_copy()?;
        let sql = "UPDATE gallery SET log = ?, log_position = 0";
        self.write(|now| Ok(now.database.execute(sql, [log]).map(drop)?))
    }

    /// Applies the changes that are new to the file, and moves it on to `position` with them. The
    /// sequence keeps step with the log, so replicas agree on it whatever was erased there.
    pub fn follow(&self, changes: &[(u64, Change)], position: u64) -> Result<(), Error> {
        self.refuse_if_copy()?;
        self.transact(changes.iter().any(|(_, change)| change.erases()), |now| {
            let totals = now.totals()?;
            let (reached, start) = (totals.log_position, totals.sequence - totals.log_position);
            for (position, change) in changes.iter().filter(|change| change.0 as i64 > reached) {
                now.apply(change, start + *position as i64)?;
            }
            let sql = "UPDATE gallery SET log_position = ?1, sequence = ?1 + ?2";
            Ok(now.database.execute(sql, [reached.max(position as i64), start]).map(drop)?)
        })
    }
}
