//! A gallery spread over machines that share NATS servers.
//!
//! Each shard has a JetStream stream, its *log*, and one or more workers, its *replicas*, each
//! with a gallery file of its own. A change goes into the log. A question goes to any one replica,
//! which first applies whatever the log holds that it has not seen.

mod address;
mod exchange;
mod log;
mod remote;
mod worker;

use std::fmt::Display;

pub use address::Address;
pub(super) use remote::Remote;
use serde::{Deserialize, Serialize};
pub use worker::{Service, serve};

use super::Error;

fn failure(cause: impl Display) -> Error {
    Error::Cluster(cause.to_string())
}

pub(super) fn encode(value: &impl Serialize) -> Result<Vec<u8>, Error> {
    postcard::to_stdvec(value).map_err(failure)
}

pub(super) fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, Error> {
    postcard::from_bytes(bytes).map_err(|_| failure("a message cannot be read"))
}

/// One thread is enough to move messages; the work itself runs in rayon's pool.
fn runtime() -> Result<tokio::runtime::Runtime, Error> {
    Ok(tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?)
}
