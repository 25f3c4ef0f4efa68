//! One replica of one shard.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use async_nats::Client;
use futures_util::StreamExt;
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep};

use super::address::admits_anyone;
use super::exchange::{self, PATIENCE, PAUSE};
use super::log::{Charter, Log, Origin};
use super::remote::{Question, Reply, version};
use super::{Address, decode, encode, failure, runtime};
use crate::gallery::store::{Store, side_files};
use crate::gallery::{Error, Event, Share, Summary, shard};
use crate::progress::Progress;

/// How often an idle replica looks at the log.
const POLL: Duration = Duration::from_secs(1);

/// How long a newly elected leader may take to apply what its predecessor confirmed.
const SETTLING: Duration = Duration::from_secs(5);

/// Changes applied in one transaction.
const BATCH: usize = 32;

/// What to serve, and where.
#[derive(Debug, Clone)]
pub struct Service {
    /// Created if it is missing, unless the gallery began with prints.
    pub file: PathBuf,
    pub address: Address,
    pub share: Share,
    /// On how many servers a new log is kept. By default 3 if the address names that many, else 1.
    pub copies: Option<usize>,
}

/// Serves until `progress` is cancelled or the log is replaced. `on_ready` is called once the
/// file has caught up with the log and takes questions.
pub fn serve(
    service: &Service,
    progress: &Progress,
    on_ready: impl FnOnce(&Summary),
) -> Result<(), Error> {
    let Service { file, address, share, .. } = service;
    let in_file = |cause: Error| cause.within(file.display());
    let open = || {
        let store = Store::open(file, true)?;
        store.check_share(*share).and_then(|()| store.refresh(progress)).map(|()| store)
    };
    let existing = file.exists().then(open).transpose().map_err(in_file)?;
    let serving = async {
        let client = address.connect().await?;
        let log = Log::new(&client, address, *share).await?;
        let first_log = Log::new(&client, address, Share::WHOLE).await?;
        let (store, origin) = match existing {
            Some(store) => {
                let held = store.summary()?;
                (
                    store,
                    if held.prints + held.unsolved > 0 { Origin::Prints } else { Origin::Empty },
                )
            }
            None if Log::origins(&client, address, share.count)
                .await?
                .contains(&Some(Origin::Prints)) =>
            {
                return Err(in_file(failure(
                    "no such file, and an empty one does not hold what this shard began with: check the name",
                )));
            }
            None => (open().map_err(in_file)?, Origin::Missing),
        };
        if admits_anyone(&client) {
            check_exposure(service, &store)?;
        }
        let identity = join(service, (&store, origin), &log, &first_log).await?;
        let replica = Arc::new(Replica { store, log, identity, following: Mutex::new(()) });
        replica.catch_up(0).await?;
        let questions = client.queue_subscribe(address.subject("ask", *share), "replicas".into());
        let questions = questions.await.map_err(failure)?;
        client.flush().await.map_err(failure)?;
        on_ready(&Summary { location: file.display().to_string(), ..replica.store.summary()? });
        tokio::select! {
            () = replica.answer_all(&client, questions) => Err(failure("the connection closed")),
            ended = replica.keep_up(progress) => ended,
        }
    };
    runtime()?
        .block_on(serving)
        .map_err(|cause| cause.within(format!("shard {share} of {address}")))
}

/// A server that asks for no credentials may offer a gallery only to those who can read its file.
fn check_exposure(Service { file, address, .. }: &Service, store: &Store) -> Result<(), Error> {
    let said = |who| {
        format!(
            "the NATS server asks for no credentials, so {who} could read and change the gallery: \
             give the server a token or a password, and set NATS_TOKEN, or NATS_USER and NATS_PASSWORD"
        )
    };
    if !address.is_on_loopback() {
        return Err(failure(said("anyone who reaches it")));
    }
    let said = said("every user of this computer");
    if side_files::is_private(file) {
        return Err(failure(format!("{} is private, and {said}", file.display())));
    }
    store.tell(Event::Remark(said));
    Ok(())
}

/// Ties the file to the shard's log, which is begun if need be, and returns the log's identity.
/// A file that could give other answers than the shard's other replicas is refused.
async fn join(
    service: &Service,
    (store, origin): (&Store, Origin),
    log: &Log,
    first_log: &Log,
) -> Result<String, Error> {
    let (file, (following, position)) = (service.file.display(), store.log_position()?);
    let check_count = |known: Option<(Charter, u64)>| match known {
        Some((Charter { shards, .. }, _)) if shards != service.share.count => {
            Err(failure(format!("this gallery's number of shards is {shards}")))
        }
        _ => Ok(()),
    };
    if following.is_none() && log.charter().await?.is_none() {
        check_count(first_log.charter().await?)?;
        let copies =
            service.copies.unwrap_or(if service.address.server_count() < 3 { 1 } else { 3 });
        log.begin(service.share.count, store.contents_hash()?, origin, copies).await?;
    }
    if let Some((charter, 0)) = log.charter().await?
        && (charter.origin, charter.shards) == (Origin::Missing, service.share.count)
        && (origin, &following) == (Origin::Prints, &None)
    {
        // The shard was begun under a mistyped name, and nothing has been enrolled in it.
        log.begin_again(service.share.count, store.contents_hash()?, origin).await?;
    }
    let other_log = || {
        failure(format!(
            "{file} follows a log that is gone or is another shard's: \
             `ridgeline gallery detach` lets it begin a new one"
        ))
    };
    let known = log.charter().await?;
    check_count(known.clone())?;
    let (charter, last) = known.ok_or_else(other_log)?;
    match following {
        Some(identity) if identity == charter.identity && position <= last => {}
        Some(_) => return Err(other_log()),
        None if store.contents_hash()? == charter.seed => store.attach(&charter.identity)?,
        None => {
            return Err(failure(format!(
                "{file} does not hold what this shard began with: serve a copy of a replica's file"
            )));
        }
    }
    Ok(charter.identity)
}

struct Replica {
    store: Store,
    log: Log,
    identity: String,
    /// Held by the one task that is applying the log.
    following: Mutex<()>,
}

impl Replica {
    async fn answer_all(self: &Arc<Self>, client: &Client, mut questions: async_nats::Subscriber) {
        while let Some(first) = questions.next().await {
            let (replica, client) = (self.clone(), client.clone());
            let work = |question: Vec<u8>| async move {
                let answer = replica.answer(&question).await;
                let reply: Reply = answer.map(Into::into).map_err(|error| error.to_string());
                encode(&reply).unwrap_or_default()
            };
            tokio::spawn(async move { exchange::answer(&client, first, work).await });
        }
    }

    async fn answer(self: &Arc<Self>, question: &[u8]) -> Result<Vec<u8>, Error> {
        let (ours, theirs) = (version(), decode::<String>(question)?);
        if ours != theirs {
            return Err(failure(format!("its worker runs version {ours}, and this is {theirs}")));
        }
        let Question { after, topic, arguments, .. } = decode(question)?;
        if let Some(fault) = self.fault_of_log().await? {
            return Err(failure(fault));
        }
        self.catch_up(after).await?;
        self.with_store(move |store| shard::answer(store, &topic, &arguments)).await
    }

    /// Follows the log between questions, so that a removed print leaves every replica.
    async fn keep_up(self: &Arc<Self>, progress: &Progress) -> Result<(), Error> {
        while progress.check().is_ok() {
            sleep(POLL).await;
            // An outage is waited out here. Whoever asks a question meanwhile is told of it.
            let Ok(fault) = self.fault_of_log().await else { continue };
            if let Some(fault) = fault {
                return Err(failure(fault));
            }
            match self.catch_up(0).await {
                Ok(()) | Err(Error::Cluster(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Why the log must not be followed any further. JetStream confirms a message before it is on
    /// the disk, so a power cut can shorten a log. New changes would then get positions that this
    /// file has passed already, and be confirmed without being applied.
    async fn fault_of_log(self: &Arc<Self>) -> Result<Option<&'static str>, Error> {
        let position = self.with_store(|store| Ok(store.log_position()?.1)).await?;
        let since = Instant::now();
        loop {
            let (charter, last) =
                self.log.charter().await?.ok_or_else(|| failure("its log is gone"))?;
            if charter.identity != self.identity {
                return Ok(Some("its log was replaced"));
            } else if last >= position {
                return Ok(None);
            } else if since.elapsed() > SETTLING {
                return Ok(Some(
                    "its log has lost changes that the replica's file holds: \
                     `ridgeline gallery detach` lets the file begin a new one",
                ));
            }
            sleep(PAUSE).await;
        }
    }

    /// Applies all that the log holds, which must reach `at_least`.
    async fn catch_up(self: &Arc<Self>, at_least: u64) -> Result<(), Error> {
        let mut since = Instant::now();
        loop {
            let _turn = self.following.lock().await;
            let start = self.with_store(|store| Ok(store.log_position()?.1)).await?;
            let (mut position, mut changes, mut more) = (start, Vec::new(), true);
            while more && changes.len() < BATCH {
                let next = self.log.after(position).await?;
                more = next.is_some();
                position = next.as_ref().map_or(position, |next| next.0);
                if let Some((_, Some(change))) = next {
                    self.log.erase_history(&change, position).await?;
                    changes.push((position, change));
                }
            }
            if position > start {
                self.with_store(move |store| store.follow(&changes, position)).await?;
                since = Instant::now();
            }
            if !more && position >= at_least {
                return Ok(());
            } else if since.elapsed() > PATIENCE {
                return Err(failure("its log has lost changes"));
            } else if !more {
                sleep(PAUSE).await;
            }
        }
    }

    /// The store may wait for a disk, which the thread that moves messages must not.
    async fn with_store<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Store) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let replica = self.clone();
        tokio::task::spawn_blocking(move || work(&replica.store)).await.map_err(failure)?
    }
}
