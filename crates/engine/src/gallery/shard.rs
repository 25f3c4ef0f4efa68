//! One part of a gallery, here or on another machine, and all that can be asked of it.

use std::fmt::{self, Display};
use std::str::FromStr;

#[cfg(feature = "cluster")]
use super::cluster::{Remote, decode, encode};
use super::search::hits::{Scores, Site};
use super::search::unsolved::{Kept, Review};
use super::store::Store;
use super::stored_print::{Change, StoredPrint};
use super::{Entry, Error, Filter, PrintId, Summary, UnsolvedEntry};
use crate::matching::{Depth, Probe, Stage};
use crate::print::Segment;
use crate::progress::Progress;

pub(super) enum Shard {
    Local(Box<Store>),
    #[cfg(feature = "cluster")]
    Remote(Box<Remote>),
}

/// Gives [`Shard`] each listed method of [`Store`], and a worker the means to answer it.
macro_rules! questions {
    ($(fn $name:ident($($argument:ident: &$kind:ty),*) -> $answer:ty;)*) => {
        impl Shard {
            $(pub fn $name(&self, $($argument: &$kind),*) -> Result<$answer, Error> {
                match self {
                    Self::Local(store) => store.$name($($argument),*),
                    #[cfg(feature = "cluster")]
                    Self::Remote(remote) => {
                        remote.ask(stringify!($name), &($($argument,)*), &Progress::default())
                    }
                }
            })*
        }

        #[cfg(feature = "cluster")]
        fn answer_listed(store: &Store, topic: &str, arguments: &[u8]) -> Result<Vec<u8>, Error> {
            match topic {
                $(stringify!($name) => {
                    let ($($argument,)*): ($(<$kind as ToOwned>::Owned,)*) = decode(arguments)?;
                    encode(&store.$name($(&$argument),*)?)
                })*
                _ => Err(Error::Cluster(format!("its worker knows no `{topic}`"))),
            }
        }
    };
}

questions! {
    fn summary() -> Summary;
    fn count(filter: &Filter) -> usize;
    fn entries(filter: &Filter, offset: &usize, limit: &usize) -> Vec<Entry>;
    fn named(name: &str) -> Vec<Entry>;
    fn lookup(ids: &[PrintId]) -> Vec<Entry>;
    fn made_from(sha256: &str) -> Vec<Entry>;
    fn thumbnail(id: &PrintId) -> Vec<u8>;
    fn segments(ids: &[PrintId]) -> Vec<(PrintId, Vec<Segment>)>;
    fn template(id: &PrintId) -> Vec<u8>;
    fn record(id: &PrintId) -> StoredPrint;
    fn received(id: &PrintId) -> StoredPrint;
    fn recipe(id: &PrintId) -> String;
    fn has_failed(id: &PrintId) -> bool;
    fn sequence() -> i64;
    fn arrivals() -> Vec<(Entry, i64)>;
    fn unsolved() -> Vec<(UnsolvedEntry, Review)>;
    fn kept(name: &str) -> Option<Kept>;
}

impl Shard {
    /// Returns once the changes are safe from a crash.
    pub fn apply(&self, changes: &[Change]) -> Result<(), Error> {
        match self {
            Self::Local(store) => store.edit(changes),
            #[cfg(feature = "cluster")]
            Self::Remote(remote) => remote.apply(changes),
        }
    }

    /// The first stage of a search: the best `keep` of the prints that pass `filter`.
    pub fn scan(
        &self,
        probe: &Probe,
        filter: &Filter,
        keep: usize,
        progress: &Progress,
    ) -> Result<Scores, Error> {
        match self {
            Self::Local(store) => store.scan(probe, filter, keep, progress),
            #[cfg(feature = "cluster")]
            Self::Remote(remote) => remote.ask("scan", &(probe.to_bytes(), filter, keep), progress),
        }
    }

    /// A later stage.
    pub fn rescore(
        &self,
        probe: &Probe,
        stage: (Depth, Stage),
        sites: &[Site],
        progress: &Progress,
    ) -> Result<Scores, Error> {
        match self {
            Self::Local(store) => store.rescore(probe, stage, sites, progress),
            #[cfg(feature = "cluster")]
            Self::Remote(remote) => {
                let scores = remote.ask("rescore", &(probe.to_bytes(), stage, sites), progress);
                progress.advance(sites.len());
                scores
            }
        }
    }

    pub fn local(&self) -> Option<&Store> {
        match self {
            Self::Local(store) => Some(store),
            #[cfg(feature = "cluster")]
            Self::Remote(_) => None,
        }
    }
}

/// A worker's side of what a remote [`Shard`] asks.
#[cfg(feature = "cluster")]
pub(super) fn answer(store: &Store, topic: &str, arguments: &[u8]) -> Result<Vec<u8>, Error> {
    let probe = |bytes| Probe::from_bytes(bytes).map_err(Error::damaged);
    match topic {
        "scan" => {
            let (bytes, filter, keep) = decode(arguments)?;
            encode(&store.scan(&probe(bytes)?, &filter, keep, &Progress::default())?)
        }
        "rescore" => {
            let (bytes, stage, sites): (_, _, Vec<Site>) = decode(arguments)?;
            encode(&store.rescore(&probe(bytes)?, stage, &sites, &Progress::default())?)
        }
        _ => answer_listed(store, topic, arguments),
    }
}

/// Which shard of how many, written `2/3`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Share {
    /// From 0.
    pub(super) index: usize,
    pub(super) count: usize,
}

impl Share {
    pub const WHOLE: Self = Self { index: 0, count: 1 };
    pub(super) const MAX_COUNT: usize = 1024;

    pub fn holds(self, id: PrintId) -> bool {
        id.shard(self.count) == self.index
    }
}

impl FromStr for Share {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let numbers = text.split_once('/').and_then(|(a, b)| a.parse().ok().zip(b.parse().ok()));
        match numbers {
            Some((number @ 1.., count @ ..=Self::MAX_COUNT)) if number <= count => {
                Ok(Self { index: number - 1, count })
            }
            _ => Err(Error::Invalid(format!(
                "give a shard as K/N, such as 2/3, with N up to {}",
                Self::MAX_COUNT
            ))),
        }
    }
}

impl Display for Share {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.index + 1, self.count)
    }
}
