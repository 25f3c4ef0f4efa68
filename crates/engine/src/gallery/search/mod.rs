//! The one way to search. A [`SearchRequest`] says how; it makes each latent a [`Query`], and the
//! gallery's [`Searcher`] makes each query a [`CandidateList`].

pub mod altered;
pub mod cascade;
pub mod every_print;
pub mod guidance;
pub mod hand;
pub mod latent;
pub mod list;
pub mod request;
pub mod unsolved;

use cascade::{Cascade, OnUpdate};
use every_print::EveryPrint;

use super::{Candidate, CandidateList, Error, Gallery, Query, SearchRequest};
use crate::progress::Progress;

/// A gallery made ready for any number of searches under one request.
pub struct Searcher {
    gallery: Gallery,
    request: SearchRequest,
    /// The prints as the request's plugged matcher sees them, if it has one.
    every_print: Option<EveryPrint>,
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
        let read = |matcher| EveryPrint::read(self, matcher, &request.filter, progress);
        let every_print = request.matcher.as_ref().map(read).transpose()?;
        Ok(Searcher { gallery: self.clone(), request: request.clone(), every_print })
    }
}

impl Searcher {
    /// An error here is the gallery's. The latent's own arise in [`SearchRequest::query`].
    pub fn search(&self, query: &Query, progress: &Progress) -> Result<CandidateList, Error> {
        self.run(query, progress, None)
    }

    /// As [`Self::search`], passing provisional lists to `on_update` while it runs. Their scores
    /// are final, but their ranks are not.
    pub fn search_live(
        &self,
        query: &Query,
        progress: &Progress,
        on_update: impl Fn(&[Candidate]) + Sync,
    ) -> Result<CandidateList, Error> {
        self.run(query, progress, Some(&on_update))
    }

    fn run(
        &self,
        query: &Query,
        progress: &Progress,
        on_update: Option<OnUpdate>,
    ) -> Result<CandidateList, Error> {
        let Self { gallery, request, every_print } = self;
        match every_print {
            Some(prints) => prints.search(query, request.top),
            None => Cascade { gallery, query, request, progress, on_update }.run(),
        }
    }
}
