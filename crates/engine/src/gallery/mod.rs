//! Store, enrol, search; shards on other machines.
//!
//! A [`Gallery`] is a handle on one or more shards. A file or an in-memory gallery is a single
//! shard; a `nats://` address stands for several, each a file on another machine. Enrolment and
//! the search cascade are written once, over shards, so both kinds give the same answers.

#[cfg(feature = "cluster")]
pub mod cluster;
mod codes;
mod enroll;
mod entry;
mod error;
mod event;
mod extractor;
mod filter;
mod practice;
mod search;
mod segments;
mod shard;
mod source;
mod store;
mod stored_print;
mod upkeep;

use std::path::Path;
use std::sync::Arc;

pub use codes::Coder;
pub use enroll::details::{Details, read_details, unused_details};
pub use enroll::{Content, Enrolment, FingerBox, Submission, apply_details};
pub use entry::{Entry, Notice, PrintId, Summary};
pub use error::Error;
pub use event::{Event, Listener};
pub use extractor::extractor;
pub use filter::Filter;
use image::GrayImage;
pub use search::Searcher;
pub use search::altered::AlteredList;
pub use search::bins::{Bin, BinModel};
pub use search::cascade::Crowd;
pub use search::chance::STANDS_OUT;
pub use search::every_print::{GalleryMatcher, PluggedMatcher};
pub use search::guidance::Guidance;
pub use search::hand::{HandCandidate, HandList, HandPrint};
pub use search::latent::Latent;
pub use search::list::{Candidate, CandidateList, Fit};
pub use search::request::{Query, SearchRequest};
pub use search::unsolved::{Leads, Moment, Unsolved, UnsolvedEntry};
use shard::Shard;
pub use shard::Share;
pub use source::Source;
use store::Store;
pub use store::{Checkup, Salvage};
use stored_print::{Change, StoredPrint};

use crate::matching::Template;
use crate::print::Print;
use crate::progress::Progress;

/// Enrolled prints and unsolved latents. Clones share the connection. Any method may wait for a
/// disk, another writer or the network.
#[derive(Clone)]
pub struct Gallery {
    location: Arc<str>,
    /// Never empty.
    shards: Arc<[Shard]>,
}

impl std::fmt::Debug for Gallery {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_tuple("Gallery").field(&self.location).finish()
    }
}

impl Gallery {
    /// Opens an existing gallery file, or connects to a `nats://` address.
    pub fn open(location: impl AsRef<Path>) -> Result<Self, Error> {
        Self::at(location.as_ref(), false)
    }

    /// As [`Self::open`], but a missing file is created.
    pub fn open_or_create(location: impl AsRef<Path>) -> Result<Self, Error> {
        Self::at(location.as_ref(), true)
    }

    /// An empty gallery that never touches the disk.
    pub fn in_memory(name: &str) -> Result<Self, Error> {
        Ok(Self::local(name, Store::in_memory(name)?))
    }

    /// A gallery in memory of prints that were read elsewhere, such as a case's own. Each has its
    /// place in `templates` as its id, and no original.
    pub fn of_templates(name: &str, templates: &[(String, Template)]) -> Result<Self, Error> {
        let gallery = Self::in_memory(name)?;
        let enrol = |(id, (name, template)): (i64, &(String, Template))| {
            Change::Enrol(Box::new(StoredPrint::of_template(PrintId(id), name, template)))
        };
        gallery.shards[0].apply(&(0..).zip(templates).map(enrol).collect::<Vec<_>>())?;
        Ok(gallery)
    }

    fn at(location: &Path, create: bool) -> Result<Self, Error> {
        let text = location.to_string_lossy();
        if text.contains("://") {
            return Self::connect(&text);
        }
        let store = Store::open(location, create).map_err(|cause| cause.within(&text))?;
        Ok(Self::local(&text, store))
    }

    #[cfg(feature = "cluster")]
    fn connect(address: &str) -> Result<Self, Error> {
        let address: cluster::Address = address.parse()?;
        let remotes = cluster::Remote::connect(&address).map_err(|cause| cause.within(&address))?;
        let shards = remotes.into_iter().map(|remote| Shard::Remote(Box::new(remote))).collect();
        Ok(Self { location: address.to_string().into(), shards })
    }

    #[cfg(not(feature = "cluster"))]
    fn connect(_address: &str) -> Result<Self, Error> {
        Err(Error::Invalid("this build opens only gallery files: it lacks `cluster`".into()))
    }

    fn local(location: &str, store: Store) -> Self {
        Self { location: location.into(), shards: [Shard::Local(Box::new(store))].into() }
    }

    /// The path, address or name that it was opened with. It never holds a password.
    pub fn location(&self) -> &str {
        &self.location
    }

    pub fn summary(&self) -> Result<Summary, Error> {
        let mut summary = Summary { location: self.location.to_string(), ..Summary::default() };
        for part in self.on_every_shard(Shard::summary)? {
            summary.prints += part.prints;
            summary.unsolved += part.unsolved;
            summary.practice |= part.practice;
        }
        Ok(summary)
    }

    pub fn count(&self, filter: &Filter) -> Result<usize, Error> {
        Ok(self.on_every_shard(|shard| shard.count(filter))?.into_iter().sum())
    }

    /// A page of the prints that pass `filter`, in the order of their names.
    pub fn entries(
        &self,
        filter: &Filter,
        offset: usize,
        limit: usize,
    ) -> Result<Vec<Entry>, Error> {
        if let [only] = &*self.shards {
            return only.entries(filter, &offset, &limit);
        }
        let end = offset.saturating_add(limit);
        let mut entries = self.on_every_shard(|shard| shard.entries(filter, &0, &end))?.concat();
        entries.sort_by_cached_key(|entry| (entry.name.to_ascii_lowercase(), entry.name.clone()));
        Ok(entries.into_iter().skip(offset).take(limit).collect())
    }

    /// The print of this name, else the only one whose name differs just in letter case.
    pub fn find(&self, name: &str) -> Result<Option<Entry>, Error> {
        let mut alike = self.on_every_shard(|shard| shard.named(name))?.concat();
        if alike.len() > 1 {
            alike.retain(|entry| entry.name == name);
        }
        Ok(alike.pop())
    }

    /// The prints of exactly this name: one at most, unless two writers are racing for it.
    fn holders(&self, name: &str) -> Result<Vec<Entry>, Error> {
        let alike = self.on_every_shard(|shard| shard.named(name))?.concat();
        Ok(alike.into_iter().filter(|entry| entry.name == name).collect())
    }

    pub fn entry(&self, id: PrintId) -> Result<Entry, Error> {
        self.lookup(id)?.ok_or(Error::Gone(id))
    }

    fn lookup(&self, id: PrintId) -> Result<Option<Entry>, Error> {
        Ok(self.shard_of(id).lookup(&[id])?.pop())
    }

    /// A small picture, made at enrolment.
    pub fn thumbnail(&self, id: PrintId) -> Result<GrayImage, Error> {
        let jpeg = self.shard_of(id).thumbnail(&id)?;
        Ok(image::load_from_memory(&jpeg).map_err(|_| Error::NoImage)?.into_luma8())
    }

    /// The print's pixels, decoded from its original and cut to its box if it is part of a card.
    pub fn print(&self, id: PrintId) -> Result<Print, Error> {
        self.shard_of(id).received(&id)?.open()?.0.ok_or(Error::NoImage)
    }

    /// The file that the print came from, as it was received.
    pub fn original(&self, id: PrintId) -> Result<Vec<u8>, Error> {
        Ok(self.shard_of(id).received(&id)?.original.to_vec())
    }

    pub fn template(&self, id: PrintId) -> Result<Template, Error> {
        self.refresh(&Progress::default())?;
        stored_print::decode_template(&self.shard_of(id).template(&id)?)
    }

    fn shard_of(&self, id: PrintId) -> &Shard {
        &self.shards[id.shard(self.shards.len())]
    }

    /// Asks all shards at once. If any fails, so does the whole.
    fn on_every_shard<T: Send>(
        &self,
        ask: impl Fn(&Shard) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        self.spread(self.shards.iter().collect(), ask)
    }

    /// Hands each shard the items whose `id` it holds, all shards at once.
    fn on_their_shards<I: Send, T: Send>(
        &self,
        items: impl IntoIterator<Item = I>,
        id: impl Fn(&I) -> PrintId,
        ask: impl Fn(&Shard, &[I]) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        let mut parts: Vec<_> = self.shards.iter().map(|shard| (shard, Vec::new())).collect();
        for item in items {
            parts[id(&item).shard(self.shards.len())].1.push(item);
        }
        parts.retain(|(_, items)| !items.is_empty());
        self.spread(parts, |(shard, items)| ask(shard, &items))
    }

    fn spread<P: Send, T: Send>(
        &self,
        parts: Vec<P>,
        ask: impl Fn(P) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        if parts.len() < 2 {
            return parts.into_iter().map(ask).collect();
        }
        // These threads only wait for the network, so they stay out of rayon's pool.
        std::thread::scope(|scope| {
            let asking: Vec<_> = parts.into_iter().map(|part| scope.spawn(|| ask(part))).collect();
            let answers = asking.into_iter().map(|thread| thread.join());
            answers.map(|answer| answer.unwrap_or_else(|e| std::panic::resume_unwind(e))).collect()
        })
    }
}
