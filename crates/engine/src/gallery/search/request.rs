//! How to search, and a latent made ready for it.

use std::sync::Arc;

use super::every_print::Features;
use super::latent::bare_minutiae;
use crate::analysis::{Analysis, Params, Rereading};
use crate::gallery::{BinModel, Crowd, Error, Filter, Latent, PluggedMatcher};
use crate::matching::{Depth, Probe, SearchOptions};
use crate::print::{PatternClass, Position};
use crate::progress::Progress;

/// All that decides a list, besides the latent and the prints.
#[derive(Debug, Clone)]
pub struct SearchRequest {
    pub params: Params,
    pub options: SearchOptions,
    /// The length of the list. Shortlists that are shorter than this grow to it.
    pub top: usize,
    pub depth: Depth,
    pub filter: Filter,
    /// Scores every print in place of the cascade.
    pub matcher: Option<PluggedMatcher>,
    /// Leaves out the prints that it puts in another class than the latent.
    pub bins: Option<BinModel>,
}

impl Default for SearchRequest {
    fn default() -> Self {
        let (params, options, depth, filter) = Default::default();
        Self { params, options, top: 20, depth, filter, matcher: None, bins: None }
    }
}

/// A latent made ready to be searched.
pub struct Query {
    pub probe: Probe,
    /// What the probe was made from, if the latent has an image.
    pub analysis: Option<Arc<Analysis>>,
    pub crowd: Crowd,
    /// The positions that the latent's file limits it to, unless the request has its own.
    pub(super) fingers: Vec<Position>,
    /// The latent as the request's plugged matcher sees it.
    pub(super) plugged: Option<Features>,
    /// By the request's trained classifier. Empty stands for any.
    pub(super) classes: Vec<PatternClass>,
}

impl From<Probe> for Query {
    fn from(probe: Probe) -> Self {
        let (analysis, fingers, plugged, classes) = Default::default();
        Self { probe, analysis, crowd: Crowd::NONE, fingers, plugged, classes }
    }
}

impl Query {
    /// A query for each of the marks that lie as the fingers of one touch do, if any do.
    pub fn of_touch(&self) -> Option<Vec<(usize, Self)>> {
        let touch = self.analysis.as_ref()?.touches().into_iter().next()?;
        touch.into_iter().map(|mark| Some((mark, self.probe.of_mark(mark)?.into()))).collect()
    }

    /// What the examiner should know about the latent, though it can be searched.
    pub fn warnings(&self) -> Vec<String> {
        self.analysis.iter().flat_map(|found| &found.warnings).map(ToString::to_string).collect()
    }
}

impl SearchRequest {
    pub fn query(&self, latent: &Latent, progress: &Progress) -> Result<Query, Error> {
        self.query_from(latent, None, progress)
    }

    /// As [`Self::query`], for a caller that may have analysed the latent already.
    pub fn query_from(
        &self,
        latent: &Latent,
        analysis: Option<Arc<Analysis>>,
        progress: &Progress,
    ) -> Result<Query, Error> {
        let analysis = match analysis {
            None if latent.print.is_some() => Some(latent.analyse(&self.params, progress)?.into()),
            given => given,
        };
        let request = &latent.guidance.applied_to(self);
        let mut probe = match &analysis {
            Some(analysis) => Probe::new(analysis, &request.options)?,
            None => Probe::from_minutiae(bare_minutiae(&latent.markup), &request.options)?,
        };
        let in_depth = self.depth == Depth::Thorough && request.options.hypothesis.is_none();
        if let Some((analysis, print)) =
            analysis.as_ref().zip(latent.print.as_ref()).filter(|_| in_depth)
            && let Some(again) =
                Rereading::of(analysis, (print, &latent.markup), &self.params, progress)?
        {
            probe.add(&again, &request.options);
        }
        let read = |matcher: &PluggedMatcher| matcher.latent(latent, analysis.as_deref(), request);
        let plugged = self.matcher.as_ref().map(read).transpose()?;
        let stated = latent.guidance.positions.iter().filter(|_| self.filter.fingers.is_empty());
        // An image of several marks has no one class.
        let bins = self.bins.as_ref().filter(|_| analysis.iter().all(|a| a.marks.len() == 1));
        let classes = bins.map(|bins| bins.classes(latent, request.options.mirrored));
        Ok(Query {
            probe,
            analysis,
            crowd: Crowd::NONE,
            fingers: stated.copied().collect(),
            plugged,
            classes: classes.transpose()?.unwrap_or_default(),
        })
    }
}
