//! A shard's log: the JetStream stream of its changes, in the order that every replica applies.
//!
//! All changes to one print share a subject and depend on no other print, so removing a print can
//! erase its history without harming a replica that is behind.

use std::fmt::Display;
use std::time::Duration;

use async_nats::Client;
use async_nats::jetstream::context::GetStreamErrorKind;
use async_nats::jetstream::message::StreamMessage;
use async_nats::jetstream::stream::{Config, Info, RawMessageErrorKind, Stream};
use async_nats::jetstream::{Context, ContextBuilder, ErrorCode};
use bytes::Bytes;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tokio::time::{Instant, sleep};

use super::exchange::{PATIENCE, PAUSE, PIECE};
use super::{Address, decode, encode, failure};
use crate::gallery::stored_print::Change;
use crate::gallery::{Error, Share};

const FORMAT_VERSION: u32 = 1;

/// How long one request to JetStream may take before it is sent again.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(4);

/// What a log says about itself, in its stream's description.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Charter {
    format: u32,
    pub shards: usize,
    /// A hash of what the shard held when the log began. A new replica must start from the same.
    pub seed: String,
    /// Tells this log from an earlier one of the same name.
    pub identity: String,
}

#[derive(Serialize, Deserialize)]
enum Item {
    /// The start of a change that is too long for one message.
    Piece(Bytes),
    /// A change: the pieces at these positions, and then these bytes.
    Change(Vec<u64>, Bytes),
}

pub(super) struct Log {
    jetstream: Context,
    stream: Stream<()>,
    name: String,
    subject: String,
}

/// Tries again while JetStream is unavailable, as it is for some seconds after losing a server.
async fn persist<T, E: Display, F: Future<Output = Result<T, E>>>(
    attempt: impl Fn() -> F,
) -> Result<T, Error> {
    let start = Instant::now();
    loop {
        match attempt().await.map_err(|cause| failure(format!("JetStream fails: {cause}"))) {
            Err(_) if start.elapsed() < PATIENCE => sleep(PAUSE).await,
            outcome => return outcome,
        }
    }
}

impl Log {
    pub async fn new(client: &Client, address: &Address, share: Share) -> Result<Self, Error> {
        if !client.server_info().jetstream {
            return Err(failure("the server runs without JetStream"));
        }
        let builder = ContextBuilder::new().timeout(REQUEST_TIMEOUT).ack_timeout(REQUEST_TIMEOUT);
        let (jetstream, name) = (builder.build(client.clone()), address.stream(share));
        let stream = jetstream.get_stream_no_info(&name).await.map_err(failure)?;
        Ok(Self { jetstream, stream, name, subject: address.subject("log", share) })
    }

    async fn info(&self) -> Result<Option<Info>, Error> {
        persist(|| async {
            match self.jetstream.get_stream(&self.name).await {
                Ok(stream) => Ok(Some(stream.cached_info().clone())),
                Err(error) => match error.kind() {
                    GetStreamErrorKind::JetStream(cause)
                        if cause.error_code() == ErrorCode::STREAM_NOT_FOUND =>
                    {
                        Ok(None)
                    }
                    _ => Err(error),
                },
            }
        })
        .await
    }

    /// The charter and the last position, if the log exists.
    pub async fn charter(&self) -> Result<Option<(Charter, u64)>, Error> {
        let Some(info) = self.info().await? else { return Ok(None) };
        let charter = ron::from_str::<Charter>(&info.config.description.unwrap_or_default()).ok();
        let charter = charter
            .filter(|charter| charter.format == FORMAT_VERSION)
            .filter(|charter| (1..=Share::MAX_COUNT).contains(&charter.shards))
            .ok_or_else(|| failure("its log is from a newer version of Ridgeline, or not ours"))?;
        Ok(Some((charter, info.state.last_sequence)))
    }

    /// Creates the log on `copies` servers, unless another replica is quicker.
    pub async fn begin(&self, shards: usize, seed: String, copies: usize) -> Result<(), Error> {
        let identity = format!("{} {}", self.name, jiff::Timestamp::now());
        let charter = Charter { format: FORMAT_VERSION, shards, seed, identity };
        let config = Config {
            name: self.name.clone(),
            description: Some(ron::to_string(&charter).map_err(failure)?),
            subjects: vec![format!("{}.*", self.subject)],
            num_replicas: copies,
            ..Config::default()
        };
        persist(|| self.jetstream.get_or_create_stream(config.clone())).await.map(drop)
    }

    /// Returns the change's position once a majority of the log's servers have it. A message
    /// that is sent twice does no harm, since applying a change twice does none.
    pub async fn append(&self, change: &Change) -> Result<u64, Error> {
        let subject = self.subject_of(change);
        let publish = async |item: Item| {
            let payload = encode(&item)?;
            let send = || async {
                self.jetstream.publish(subject.clone(), payload.clone().into()).await?.await
            };
            Ok::<_, Error>(persist(send).await?.sequence)
        };
        let bytes = encode(change)?;
        let (start, end) = bytes.split_at(bytes.len() / PIECE * PIECE);
        let mut positions = Vec::new();
        for piece in start.chunks(PIECE) {
            positions.push(publish(Item::Piece(Bytes::copy_from_slice(piece))).await?);
        }
        publish(Item::Change(positions, Bytes::copy_from_slice(end))).await
    }

    /// The next position after `position`, with its change if one ends there and is not erased.
    pub async fn after(&self, position: u64) -> Result<Option<(u64, Option<Change>)>, Error> {
        let Some(message) = self.first_from(position + 1, ">").await? else { return Ok(None) };
        let nothing = Some((message.sequence, None));
        let Item::Change(positions, end) = decode(&message.payload)? else { return Ok(nothing) };
        let mut bytes = Vec::new();
        for position in positions {
            // A server that is behind has nothing from there on: that is not an erased piece.
            let Some(found) = self.first_from(position, ">").await? else { return Ok(None) };
            match decode(&found.payload)? {
                Item::Piece(piece) if found.sequence == position => bytes.extend_from_slice(&piece),
                _ => return Ok(nothing),
            }
        }
        bytes.extend_from_slice(&end);
        Ok(Some((message.sequence, Some(decode(&bytes)?))))
    }

    /// If `change` removes something, overwrites all that the log held on it before `position`.
    pub async fn erase_history(&self, change: &Change, position: u64) -> Result<(), Error> {
        if !matches!(change, Change::Remove(_) | Change::Forget(_)) {
            return Ok(());
        }
        let subject = self.subject_of(change);
        // Other replicas erase the same messages, so each attempt looks afresh.
        let erase_one = || async {
            let oldest = self.first_from(1, &subject).await?.map(|message| message.sequence);
            let Some(oldest) = oldest.filter(|&oldest| oldest < position) else { return Ok(false) };
            self.stream.delete_message(oldest).await.map(|_| true).map_err(failure)
        };
        while persist(erase_one).await? {}
        Ok(())
    }

    async fn first_from(
        &self,
        position: u64,
        filter: &str,
    ) -> Result<Option<StreamMessage>, Error> {
        persist(|| async {
            match self.stream.get_first_raw_message_by_subject(filter, position).await {
                Err(error) if error.kind() == RawMessageErrorKind::NoMessageFound => Ok(None),
                found => found.map(Some),
            }
        })
        .await
    }

    fn subject_of(&self, change: &Change) -> String {
        let latent = |name: &str| hex::encode(&Sha256::digest(name)[..16]);
        let topic = match change {
            Change::Enrol(record) => record.entry.id.to_string(),
            Change::Rename(id, _) | Change::Describe(id, _) | Change::Remove(id) => id.to_string(),
            Change::Keep(kept) => latent(&kept.entry.name),
            Change::Review(name, _) | Change::Forget(name) => latent(name),
            Change::Practice(_) => "practice".to_owned(),
        };
        format!("{}.{topic}", self.subject)
    }
}
