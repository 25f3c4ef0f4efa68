//! A question and its answer, of any length, between a client and one replica of a shard.
//!
//! NATS caps a message's size, so both travel in pieces. A replica at work keeps saying so, which
//! tells a long search from a dead replica; after a silence the question is simply asked again.

use std::time::Duration;

use async_nats::{Client, Message, StatusCode, Subject, Subscriber};
use bytes::Bytes;
use futures_util::StreamExt;
use serde::{Deserialize, Serialize};
use tokio::time::{Instant, interval, sleep, timeout};

use super::{decode, encode, failure};
use crate::gallery::Error;
use crate::progress::Progress;

/// Half of what a server takes by default, which leaves room for framing.
pub(super) const PIECE: usize = 512 << 10;

/// How long a failure is tried again. It covers JetStream's election of a new leader.
pub(super) const PATIENCE: Duration = Duration::from_secs(40);
pub(super) const PAUSE: Duration = Duration::from_millis(100);

const HEARTBEAT: Duration = Duration::from_millis(250);

/// After this the question is asked again. It doubles each time, so that a slow link or an
/// overloaded replica is not buried under repeats.
const SILENCE: Duration = Duration::from_secs(2);

/// How long a shard may have no replica, as it has while its replicas move to another server.
const ABSENCE: Duration = Duration::from_secs(2);

#[derive(Serialize, Deserialize)]
enum Frame {
    Piece {
        offset: usize,
        total: usize,
        bytes: Bytes,
    },
    /// The replica has the question's first piece. The rest goes to this message's reply subject.
    GoOn,
    Working,
}

fn pieces(whole: &[u8]) -> impl Iterator<Item = Frame> {
    let total = whole.len();
    (0..total.max(1)).step_by(PIECE).map(move |offset| Frame::Piece {
        offset,
        total,
        bytes: Bytes::copy_from_slice(&whole[offset..total.min(offset + PIECE)]),
    })
}

/// Why one attempt came to nothing.
enum Lapse {
    NoReplica,
    Lost,
}

/// Adds a piece to `whole`, and says whether it was the last.
fn assemble(whole: &mut Vec<u8>, frame: Frame) -> Result<bool, Lapse> {
    match frame {
        Frame::Piece { offset, total, bytes } if offset == whole.len() => {
            whole.extend_from_slice(&bytes);
            Ok(whole.len() >= total)
        }
        _ => Err(Lapse::Lost),
    }
}

/// One side of an exchange.
struct Line<'a> {
    client: &'a Client,
    inbox: Subject,
}

impl<'a> Line<'a> {
    fn new(client: &'a Client) -> Self {
        Self { client, inbox: client.new_inbox().into() }
    }

    async fn listen(&self) -> Result<Subscriber, Lapse> {
        self.client.subscribe(self.inbox.clone()).await.map_err(|_| Lapse::Lost)
    }

    async fn send(
        &self,
        to: &Subject,
        frames: impl IntoIterator<Item = Frame>,
    ) -> Result<(), Lapse> {
        for frame in frames {
            let payload = encode(&frame).map_err(|_| Lapse::Lost)?.into();
            let sending = self.client.publish_with_reply(to.clone(), self.inbox.clone(), payload);
            timeout(PATIENCE, sending).await.ok().and_then(Result::ok).ok_or(Lapse::Lost)?;
        }
        Ok(())
    }
}

async fn receive(
    messages: &mut Subscriber,
    silence: Duration,
) -> Result<(Frame, Option<Subject>), Lapse> {
    let message = timeout(silence, messages.next()).await.ok().flatten().ok_or(Lapse::Lost)?;
    if message.status == Some(StatusCode::NO_RESPONDERS) {
        return Err(Lapse::NoReplica);
    }
    Ok((decode(&message.payload).map_err(|_| Lapse::Lost)?, message.reply))
}

pub(super) async fn ask(
    client: &Client,
    subject: &Subject,
    question: &[u8],
    progress: &Progress,
) -> Result<Vec<u8>, Error> {
    let (mut first_lapse, mut absent_since, mut silence) = (None, None, SILENCE);
    loop {
        let lapse = match attempt(client, subject, question, silence, progress).await {
            Ok(answer) => return Ok(answer),
            Err(lapse) => lapse,
        };
        progress.check()?;
        match lapse {
            Lapse::Lost => (absent_since, silence) = (None, 2 * silence),
            Lapse::NoReplica => {
                if absent_since.get_or_insert_with(Instant::now).elapsed() > ABSENCE {
                    return Err(failure("no worker is serving it"));
                }
            }
        }
        if first_lapse.get_or_insert_with(Instant::now).elapsed() > PATIENCE {
            return Err(failure("no worker answers"));
        }
        sleep(PAUSE).await;
    }
}

async fn attempt(
    client: &Client,
    subject: &Subject,
    question: &[u8],
    silence: Duration,
    progress: &Progress,
) -> Result<Vec<u8>, Lapse> {
    let line = Line::new(client);
    let mut messages = line.listen().await?;
    let mut unsent = pieces(question);
    line.send(subject, unsent.next()).await?;
    let mut answer = Vec::new();
    loop {
        progress.check().map_err(|_| Lapse::Lost)?;
        match receive(&mut messages, silence).await? {
            (Frame::Working, _) => {}
            (Frame::GoOn, replica) => line.send(&replica.ok_or(Lapse::Lost)?, &mut unsent).await?,
            (piece, _) => {
                if assemble(&mut answer, piece)? {
                    return Ok(answer);
                }
            }
        }
    }
}

/// The replica's side, from the `first` message of a question. If the exchange breaks down, the
/// client asks again.
pub(super) async fn answer<F: Future<Output = Vec<u8>>>(
    client: &Client,
    first: Message,
    work: impl FnOnce(Vec<u8>) -> F,
) -> Option<()> {
    let (line, asker) = (Line::new(client), first.reply?);
    let mut question = Vec::new();
    if !assemble(&mut question, decode(&first.payload).ok()?).ok()? {
        let mut messages = line.listen().await.ok()?;
        line.send(&asker, [Frame::GoOn]).await.ok()?;
        while !assemble(&mut question, receive(&mut messages, PATIENCE).await.ok()?.0).ok()? {
            line.send(&asker, [Frame::Working]).await.ok()?;
        }
    }
    let mut working = std::pin::pin!(work(question));
    let mut heartbeat = interval(HEARTBEAT);
    heartbeat.reset();
    loop {
        tokio::select! {
            answer = &mut working => return line.send(&asker, pieces(&answer)).await.ok(),
            _ = heartbeat.tick() => line.send(&asker, [Frame::Working]).await.ok()?,
        }
    }
}
