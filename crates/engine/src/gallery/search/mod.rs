//! The one way to search. A [`SearchRequest`] says how; it makes each latent a [`Query`], and the
//! gallery's [`Searcher`] makes each query a [`CandidateList`].

pub mod altered;
pub mod bins;
pub mod cascade;
pub mod chance;
pub mod every_print;
pub mod guidance;
pub mod hand;
pub(super) mod hits;
pub mod latent;
pub mod list;
pub mod request;
pub mod unsolved;

use bins::Bins;
use cascade::Cascade;
use every_print::EveryPrint;

use super::{Candidate, CandidateList, Error, Gallery, Query, SearchRequest};
use crate::matching::Depth;
use crate::progress::Progress;

/// A gallery made ready for any number of searches under one request.
pub struct Searcher {
    gallery: Gallery,
    request: SearchRequest,
    /// The prints as the request's plugged matcher sees them, if it has one.
    every_print: Option<EveryPrint>,
    /// Their classes by the request's trained classifier, if it has one.
    bins: Option<Bins>,
}

impl Gallery {
    /// Brings stale templates up to date first, which can take long.
    pub fn searcher(
        &self,
        request: &SearchRequest,
        progress: &Progress,
    ) -> Result<Searcher, Error> {
        self.refresh(progress)?;
        if self.entries(&request.filter, 0, 1)?.is_empty() {
            let (gallery, filter) = (self.summary()?, &request.filter);
            return Err(Error::Invalid(format!("{gallery}; {filter}: nothing to search")));
        }
        if request.matcher.is_some() && (request.filter.pattern.is_on() || request.bins.is_some()) {
            return Err(Error::Invalid("only the cascade narrows a search by pattern".into()));
        }
        let sort = |model| Bins::read(self, model, &request.filter, progress);
        let bins = request.bins.as_ref().map(sort).transpose()?;
        let read = |matcher| EveryPrint::read(self, matcher, &request.filter, progress);
        let every_print = request.matcher.as_ref().map(read).transpose()?;
        Ok(Searcher { gallery: self.clone(), request: request.clone(), every_print, bins })
    }
}

impl Searcher {
    /// An error here is the gallery's. The latent's own arise in [`SearchRequest::query`].
    pub fn search(&self, query: &Query, progress: &Progress) -> Result<CandidateList, Error> {
        self.run(query, progress, None::<fn(&[Candidate])>)
    }

    /// As [`Self::search`], passing a quick list to `on_first` before a thorough search goes on.
    pub fn search_live(
        &self,
        query: &Query,
        progress: &Progress,
        on_first: impl FnOnce(&[Candidate]),
    ) -> Result<CandidateList, Error> {
        self.run(query, progress, Some(on_first))
    }

    fn run(
        &self,
        query: &Query,
        progress: &Progress,
        on_first: Option<impl FnOnce(&[Candidate])>,
    ) -> Result<CandidateList, Error> {
        if let Some(narrowed) = self.narrowed(query, progress)? {
            return narrowed.run(query, progress, on_first);
        }
        let Self { gallery, request, every_print, bins } = self;
        if let Some(prints) = every_print {
            return prints.search(query, request.top);
        }
        let mut request = request.clone();
        request.filter.bin = bins.as_ref().map(|bins| bins.of(&query.classes));
        let request = &request;
        let cascade = Cascade { gallery, query, request, progress };
        let scanned = cascade.scan()?;
        if let Some(on_first) = on_first.filter(|_| request.depth == Depth::Thorough) {
            on_first(&cascade.list(&scanned, Depth::Quick)?.candidates);
        }
        cascade.list(&scanned, request.depth)
    }
}
