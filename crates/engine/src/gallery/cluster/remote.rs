//! The client's side of a shard.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;

use async_nats::{Client, Subject};
use bytes::Bytes;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::runtime::Runtime;

use super::log::{Log, check_origins};
use super::{Address, decode, encode, exchange, failure, runtime};
use crate::gallery::extractor::extractor;
use crate::gallery::stored_print::Change;
use crate::gallery::{Error, Share, Summary};
use crate::progress::Progress;

/// Scores from different versions do not belong in one list, so both sides must agree on this.
pub(super) fn version() -> String {
    format!("{} (templates {:x})", env!("CARGO_PKG_VERSION"), extractor())
}

#[derive(Serialize, Deserialize)]
pub(super) struct Question {
    pub version: String,
    /// The replica must have applied the log up to here.
    pub after: u64,
    pub topic: String,
    pub arguments: Bytes,
}

/// The encoded answer, or what went wrong.
pub(super) type Reply = Result<Bytes, String>;

pub(in crate::gallery) struct Remote {
    client: Client,
    subject: Subject,
    log: Log,
    /// The position of this client's last change.
    written: AtomicU64,
    /// What errors call it.
    label: String,
    runtime: Arc<Runtime>,
}

impl Remote {
    /// Every shard of the gallery at `address`, in order.
    pub fn connect(address: &Address) -> Result<Vec<Self>, Error> {
        let runtime = Arc::new(runtime()?);
        runtime.block_on(async {
            let client = address.connect().await?;
            let first = Log::new(&client, address, Share::WHOLE).await?;
            let never = || failure("no such gallery: its shard 1 has never been served");
            let count = first.charter().await?.ok_or_else(never)?.0.shards;
            check_origins(&Log::origins(&client, address, count).await?)?;
            let mut shards = Vec::new();
            for share in (0..count).map(|index| Share { index, count }) {
                shards.push(Self {
                    client: client.clone(),
                    subject: address.subject("ask", share).into(),
                    log: Log::new(&client, address, share).await?,
                    written: AtomicU64::new(0),
                    label: format!("shard {share} of {address}"),
                    runtime: runtime.clone(),
                });
            }
            Ok(shards)
        })
    }

    pub fn ask<T: DeserializeOwned>(
        &self,
        topic: &str,
        arguments: &impl Serialize,
        progress: &Progress,
    ) -> Result<T, Error> {
        let asking = async {
            let question = encode(&Question {
                version: version(),
                after: self.written.load(SeqCst),
                topic: topic.to_owned(),
                arguments: encode(arguments)?.into(),
            })?;
            let reply = exchange::ask(&self.client, &self.subject, &question, progress).await?;
            decode(&decode::<Reply>(&reply)?.map_err(Error::Cluster)?)
        };
        self.runtime.block_on(asking).map_err(|cause| cause.within(&self.label))
    }

    /// Returns once the changes are in the log, and in the file of at least one replica.
    pub fn apply(&self, changes: &[Change]) -> Result<(), Error> {
        // Asking first reports a missing shard before anything is left waiting in its log.
        let caught_up = || self.ask::<Summary>("summary", &(), &Progress::default());
        caught_up()?;
        let position = self.runtime.block_on(self.log.append(changes));
        self.written.fetch_max(position.map_err(|cause| cause.within(&self.label))?, SeqCst);
        caught_up().map(drop)
    }
}
