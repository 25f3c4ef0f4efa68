//! Searches by a matcher that the program plugs in. It has no index, so every print is read once
//! and then compared with each latent.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use rayon::prelude::*;

use super::chance::Chances;
use crate::analysis::Analysis;
use crate::gallery::{
    Candidate, CandidateList, Entry, Error, Filter, Gallery, Latent, Notice, Query, SearchRequest,
    Summary,
};
use crate::matching::{Depth, Matcher, SearchOptions};
use crate::progress::Progress;

/// About 2 GB of features, and a minute a latent.
const MOST_PRINTS: usize = 50_000;

/// A matcher that can search a gallery in place of the cascade.
pub trait GalleryMatcher: Matcher<Features: 'static> + Debug + Send + 'static {
    /// Has the gallery store what [`Self::enrolled`] would otherwise make for every search.
    fn prepare(
        &self,
        gallery: &Gallery,
        entries: &[Entry],
        progress: &Progress,
    ) -> Result<(), Error>;

    /// What it keeps of an enrolled print.
    fn enrolled(&self, gallery: &Gallery, entry: &Entry) -> Result<Self::Features, Error>;

    /// What it keeps of a latent. Minutiae without an image have no analysis.
    fn latent(
        &self,
        latent: &Latent,
        analysis: Option<&Analysis>,
        options: &SearchOptions,
    ) -> Result<Self::Features, Error>;
}

/// Any [`GalleryMatcher`], as a request holds it.
#[derive(Debug, Clone)]
pub struct PluggedMatcher(Arc<dyn AnyMatcher>);

pub(super) type Features = Box<dyn Any + Send + Sync>;

trait AnyMatcher: Debug + Send + Sync {
    fn store(&self, _: &Gallery, _: &[Entry], _: &Progress) -> Result<(), Error>;
    fn read_enrolled(&self, gallery: &Gallery, entry: &Entry) -> Result<Features, Error>;
    fn read_latent(
        &self,
        _: &Latent,
        _: Option<&Analysis>,
        _: &SearchOptions,
    ) -> Result<Features, Error>;
    /// `None` for another matcher's features.
    fn compare(&self, latent: &Features, exemplar: &Features) -> Option<f32>;
}

impl<M: GalleryMatcher> AnyMatcher for M {
    fn store(
        &self,
        gallery: &Gallery,
        entries: &[Entry],
        progress: &Progress,
    ) -> Result<(), Error> {
        self.prepare(gallery, entries, progress)
    }

    fn read_enrolled(&self, gallery: &Gallery, entry: &Entry) -> Result<Features, Error> {
        Ok(Box::new(self.enrolled(gallery, entry)?))
    }

    fn read_latent(
        &self,
        latent: &Latent,
        analysis: Option<&Analysis>,
        options: &SearchOptions,
    ) -> Result<Features, Error> {
        Ok(Box::new(self.latent(latent, analysis, options)?))
    }

    fn compare(&self, latent: &Features, exemplar: &Features) -> Option<f32> {
        Some(self.score(latent.downcast_ref()?, exemplar.downcast_ref()?))
    }
}

impl PluggedMatcher {
    pub fn new(matcher: impl GalleryMatcher) -> Self {
        Self(Arc::new(matcher))
    }

    pub(super) fn latent(
        &self,
        latent: &Latent,
        analysis: Option<&Analysis>,
        request: &SearchRequest,
    ) -> Result<Features, Error> {
        self.0.read_latent(latent, analysis, &request.options)
    }
}

/// A gallery's prints as one matcher sees them.
pub(super) struct EveryPrint {
    matcher: PluggedMatcher,
    gallery: Summary,
    filter: Filter,
    prints: Vec<(Entry, Features)>,
    skipped: Vec<Notice>,
}

impl EveryPrint {
    pub fn read(
        gallery: &Gallery,
        matcher: &PluggedMatcher,
        filter: &Filter,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let count = gallery.count(filter)?;
        if count > MOST_PRINTS {
            let cause = format!(
                "{count} prints, and only the cascade searches more than {MOST_PRINTS}: add a filter"
            );
            return Err(Error::Invalid(cause));
        }
        let entries = gallery.entries(filter, 0, count)?;
        matcher.0.store(gallery, &entries, progress)?;
        progress.start(count);
        let read =
            |entry: Entry| match progress.step(|| matcher.0.read_enrolled(gallery, &entry))? {
                Ok(features) => Ok(Ok((entry, features))),
                Err(cause @ (Error::Cluster(_) | Error::Database(_) | Error::Io(_))) => Err(cause),
                Err(cause) => Ok(Err(Notice::new(entry.name, cause))),
            };
        let all = entries.into_par_iter().map(read);
        let (mut prints, mut skipped) = (Vec::new(), Vec::new());
        for outcome in all.collect::<Result<Vec<_>, Error>>()? {
            outcome.map_or_else(|notice| skipped.push(notice), |print| prints.push(print));
        }
        let (matcher, filter) = (matcher.clone(), filter.clone());
        Ok(Self { matcher, gallery: gallery.summary()?, filter, prints, skipped })
    }

    pub fn search(&self, query: &Query, top: usize) -> Result<CandidateList, Error> {
        let score = |(_, exemplar): &(Entry, Features)| {
            self.matcher.0.compare(query.plugged.as_ref()?, exemplar)
        };
        let scores: Option<Vec<f32>> = self.prints.par_iter().map(score).collect();
        let scores = scores
            .ok_or_else(|| Error::Invalid("the latent was read for another matcher".into()))?;
        let mut scored: Vec<_> =
            scores.into_iter().zip(self.prints.iter().map(|print| &print.0)).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.id.cmp(&b.1.id)));
        let chances = Chances::of_scores(scored.iter().map(|row| row.0));
        let candidates = (1..).zip(scored).take(top);
        Ok(CandidateList {
            gallery: self.gallery.clone(),
            filter: self.filter.clone(),
            marks: 1,
            searched: self.prints.len(),
            skipped: self.skipped.clone(),
            left_out: 0,
            depth: Depth::Thorough,
            in_full: self.prints.len(),
            candidates: candidates
                .map(|(rank, (score, entry))| Candidate {
                    rank,
                    mark: 0,
                    score,
                    entry: entry.clone(),
                    chance: chances.of(score),
                    fit: None,
                    segment: None,
                })
                .collect(),
        })
    }
}
