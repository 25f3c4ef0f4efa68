//! A shard's log: the JetStream stream of its changes, in the order that every replica applies.
//!
//! All changes to one print share a subject and depend on no other print, so removing a print can
//! erase its history without harming a replica that is behind. Only the original of a card stands
//! apart, once for all its fingers, until the last of them is erased.

use std::collections::BTreeMap;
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
use crate::gallery::stored_print::{Change, StoredPrint};
use crate::gallery::{Error, Share};

const FORMAT_VERSION: u32 = 2;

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
    pub origin: Origin,
}

/// The file that a shard began with.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Origin {
    /// None was there: on purpose, or because its name was mistyped.
    Missing,
    Empty,
    Prints,
}

/// Fails if the shards cannot have come from one gallery. A split leaves a file for every shard,
/// so a missing one beside prints was misnamed, and its prints would be absent from every list.
pub(super) fn check_origins(origins: &[Option<Origin>]) -> Result<(), Error> {
    match origins.iter().position(|&origin| origin == Some(Origin::Missing)) {
        Some(index) if origins.contains(&Some(Origin::Prints)) => Err(failure(format!(
            "shard {} began with a file that did not exist, and others with prints: \
             serve its file from `ridgeline gallery copy --shard`, and check the name",
            Share { index, count: origins.len() }
        ))),
        _ => Ok(()),
    }
}

#[derive(Serialize, Deserialize)]
enum Item {
    /// The start of a change that is too long for one message.
    Piece(Bytes),
    /// A change: the pieces at these positions, and then these bytes. It may lack its original.
    Change(Vec<u64>, Bytes, Option<SharedOriginal>),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct SharedOriginal {
    pieces: Vec<u64>,
    /// The subjects of the prints that need it.
    sharers: Vec<String>,
}

fn print_in(change: &mut Change) -> Option<&mut StoredPrint> {
    match change {
        Change::Enrol(record) | Change::Replace(record) => Some(record),
        _ => None,
    }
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
            .ok_or_else(|| {
                failure(
                    "its log is from another version of Ridgeline. After an update, run \
                 `ridgeline gallery detach` on each shard's file, and serve them under a new name",
                )
            })?;
        Ok(Some((charter, info.state.last_sequence)))
    }

    /// How each of the gallery's `count` shards began, if it has.
    pub async fn origins(
        client: &Client,
        address: &Address,
        count: usize,
    ) -> Result<Vec<Option<Origin>>, Error> {
        let mut origins = Vec::new();
        for index in 0..count {
            let known = Self::new(client, address, Share { index, count }).await?.charter().await?;
            origins.push(known.map(|(charter, _)| charter.origin));
        }
        Ok(origins)
    }

    fn description(&self, shards: usize, seed: String, origin: Origin) -> Result<String, Error> {
        let identity = format!("{} {}", self.name, jiff::Timestamp::now());
        let charter = Charter { format: FORMAT_VERSION, shards, seed, identity, origin };
        ron::to_string(&charter).map_err(failure)
    }

    /// Gives a log that holds nothing a new beginning. Its earlier replicas then stop.
    pub async fn begin_again(
        &self,
        shards: usize,
        seed: String,
        origin: Origin,
    ) -> Result<(), Error> {
        let old = self.info().await?.ok_or_else(|| failure("its log is gone"))?.config;
        let config = Config { description: Some(self.description(shards, seed, origin)?), ..old };
        persist(|| self.jetstream.update_stream(&config)).await.map(drop)
    }

    /// Creates the log on `copies` servers, unless another replica is quicker.
    pub async fn begin(
        &self,
        shards: usize,
        seed: String,
        origin: Origin,
        copies: usize,
    ) -> Result<(), Error> {
        let config = Config {
            name: self.name.clone(),
            description: Some(self.description(shards, seed, origin)?),
            subjects: vec![format!("{}.*", self.subject)],
            num_replicas: copies,
            ..Config::default()
        };
        persist(|| self.jetstream.get_or_create_stream(config.clone())).await.map(drop)
    }

    /// Returns the last change's position once a majority of the log's servers have it. A message
    /// that is sent twice does no harm, since applying a change twice does none.
    pub async fn append(&self, changes: &[Change]) -> Result<u64, Error> {
        let mut changes: Vec<_> =
            changes.iter().map(|own| (self.subject_of(own), own.clone())).collect();
        let mut originals = BTreeMap::<String, SharedOriginal>::new();
        for (subject, change) in &mut changes {
            if let Some(record) = print_in(change) {
                let none = || SharedOriginal { pieces: Vec::new(), sharers: Vec::new() };
                let shared = originals.entry(record.entry.sha256.clone()).or_insert_with(none);
                shared.sharers.push(subject.clone());
            }
        }
        originals.retain(|_, shared| shared.sharers.len() > 1);
        let mut last = 0;
        for (subject, mut change) in changes {
            let mut original = None;
            if let Some(record) = print_in(&mut change)
                && let Some(shared) = originals.get_mut(&record.entry.sha256)
            {
                let bytes = std::mem::take(&mut record.original);
                if shared.pieces.is_empty() {
                    let apart = format!("{}.originals", self.subject);
                    shared.pieces = self.publish_pieces(&apart, &bytes).await?;
                }
                original = Some(shared.clone());
            }
            let bytes = encode(&change)?;
            let (start, end) = bytes.split_at(bytes.len() / PIECE * PIECE);
            let pieces = self.publish_pieces(&subject, start).await?;
            let item = Item::Change(pieces, Bytes::copy_from_slice(end), original);
            last = self.publish(&subject, &item).await?;
        }
        Ok(last)
    }

    async fn publish(&self, subject: &str, item: &Item) -> Result<u64, Error> {
        let payload = encode(item)?;
        let send = || async {
            self.jetstream.publish(subject.to_owned(), payload.clone().into()).await?.await
        };
        Ok(persist(send).await?.sequence)
    }

    async fn publish_pieces(&self, subject: &str, bytes: &[u8]) -> Result<Vec<u64>, Error> {
        let mut positions = Vec::new();
        for piece in bytes.chunks(PIECE) {
            positions
                .push(self.publish(subject, &Item::Piece(Bytes::copy_from_slice(piece))).await?);
        }
        Ok(positions)
    }

    /// The next position after `position`, with its change if one ends there and is not erased.
    pub async fn after(&self, position: u64) -> Result<Option<(u64, Option<Change>)>, Error> {
        let Some(message) = self.first_from(position + 1, ">").await? else { return Ok(None) };
        let nothing = Some((message.sequence, None));
        let Item::Change(own, end, original) = decode(&message.payload)? else {
            return Ok(nothing);
        };
        let mut joined = [Vec::new(), Vec::new()];
        let apart = original.map(|shared| shared.pieces).unwrap_or_default();
        for (bytes, positions) in joined.iter_mut().zip([own, apart]) {
            for position in positions {
                // A server that is behind has nothing from there on: that is not an erased piece.
                let Some(found) = self.first_from(position, ">").await? else { return Ok(None) };
                match decode(&found.payload)? {
                    Item::Piece(piece) if found.sequence == position => {
                        bytes.extend_from_slice(&piece)
                    }
                    _ => return Ok(nothing),
                }
            }
        }
        let [start, original] = joined;
        let mut change = decode(&[&start[..], &end].concat())?;
        if let Some(record) = print_in(&mut change).filter(|_| !original.is_empty()) {
            record.original = original.into();
        }
        Ok(Some((message.sequence, Some(change))))
    }

    /// If `change` removes something, overwrites all that the log held on it before `position`.
    pub async fn erase_history(&self, change: &Change, position: u64) -> Result<(), Error> {
        let subject = self.subject_of(change);
        while change.erases()
            && let Some(oldest) = self.first_from(1, &subject).await?
            && oldest.sequence < position
        {
            if let Item::Change(_, _, Some(original)) = decode(&oldest.payload)?
                && !self.is_needed(&original, &subject).await?
            {
                for piece in original.pieces {
                    self.erase(piece).await?;
                }
            }
            self.erase(oldest.sequence).await?;
        }
        Ok(())
    }

    /// Whether any print but that of `leaving` still has a change that refers to `original`.
    async fn is_needed(&self, original: &SharedOriginal, leaving: &str) -> Result<bool, Error> {
        for sharer in original.sharers.iter().filter(|&sharer| sharer != leaving) {
            let mut position = original.pieces.last().copied().unwrap_or(0);
            while let Some(message) = self.first_from(position + 1, sharer).await? {
                if matches!(decode(&message.payload)?, Item::Change(_, _, Some(own)) if own == *original)
                {
                    return Ok(true);
                }
                position = message.sequence;
            }
        }
        Ok(false)
    }

    /// Other replicas erase the same messages, so each attempt looks afresh.
    async fn erase(&self, position: u64) -> Result<(), Error> {
        persist(|| async {
            if self.first_from(position, ">").await?.is_some_and(|found| found.sequence == position)
            {
                self.stream.delete_message(position).await.map_err(failure)?;
            }
            Ok::<_, Error>(())
        })
        .await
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
            Change::Enrol(record) | Change::Replace(record) => record.entry.id.to_string(),
            Change::Rename(id, _) | Change::Describe(id, _) | Change::Remove(id) => id.to_string(),
            Change::Keep(kept) => latent(&kept.entry.name),
            Change::Review(name, ..)
            | Change::Probe { latent: name, .. }
            | Change::Forget(name) => latent(name),
            Change::Practice(_) => "practice".to_owned(),
        };
        format!("{}.{topic}", self.subject)
    }
}
