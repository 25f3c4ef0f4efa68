//! One mark of the worklist: analysed, and then ranked against the case's prints.

use std::sync::Arc;

use engine::gallery::{CandidateList, Gallery, Guidance, PrintId, Query, SearchRequest};
use engine::geometry::Point;
use engine::matching::{Depth, Similarity, Template};
use engine::print::Markup;
use engine::progress::Progress;
use rayon::prelude::*;

use super::links::Links;
use super::prints::Prints;
use super::{Inputs, Worklist};
use crate::searches::ranking::OWN_PRINTS;
use crate::{Error, Mark, MarkId, Pair};

#[derive(Clone)]
pub(super) struct Entry {
    /// What it was analysed with.
    question: Arc<(Markup, Guidance, SearchRequest)>,
    pub ready: Result<Arc<Ready>, String>,
    ranking: Option<Arc<Ranking>>,
    pub links: Option<Arc<Links>>,
}

pub(super) struct Ready {
    pub query: Query,
    /// The mark in an exemplar's role, for other marks to be searched against.
    pub template: Option<Template>,
    pub zoom: f32,
}

pub(super) struct Ranking {
    prints: Arc<Prints>,
    pub depth: Depth,
    pub outcome: Result<Ranked<MarkId>, String>,
}

pub(super) struct Ranked<T> {
    /// Best first.
    pub hits: Vec<(T, Hit)>,
    /// `None` if there was nothing to search.
    pub list: Option<CandidateList>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Hit {
    pub score: f32,
    pub stands_out: bool,
    pub mirrored: bool,
    /// The middle of the shared skin and a place near it, in each image's own pixels.
    pub level: Option<[Pair; 2]>,
}

impl Ready {
    /// Ranks `others`, each with its analysis pixels to one of its own, and keeps the best `top`.
    pub fn rank<T: Clone + Send + Sync>(
        &self,
        others: &[(T, &Template, f32)],
        (depth, top): (Depth, usize),
        progress: &Progress,
    ) -> Result<Ranked<T>, Error> {
        if others.is_empty() {
            return Ok(Ranked { hits: Vec::new(), list: None });
        }
        let named =
            others.iter().enumerate().map(|(place, other)| (place.to_string(), other.1.clone()));
        let gallery = Gallery::of_templates(OWN_PRINTS, &named.collect::<Vec<_>>())?;
        let top = top * self.query.probe.each_reading().count();
        let request = SearchRequest { top, depth, ..SearchRequest::default() };
        let list = gallery.searcher(&request, progress)?.search(&self.query, progress)?.once_each();
        let hit = |row: &engine::gallery::Candidate| {
            let PrintId(place) = row.entry.id;
            let (other, template, zoom) = &others[place as usize];
            let found = row.fit.and_then(|fit| self.query.probe.fit_at(depth, template, fit.place));
            let (level, mirrored) = (
                found.as_ref().map(|it| self.level(it, *zoom)),
                found.is_some_and(|it| it.mirrored),
            );
            (other.clone(), Hit { score: row.score, stands_out: row.stands_out(), mirrored, level })
        };
        Ok(Ranked { hits: list.candidates.par_iter().map(hit).collect(), list: Some(list) })
    }

    fn level(&self, found: &Similarity, their_zoom: f32) -> [Pair; 2] {
        [found.place, found.place + Point::new(20.0, 0.0)].map(|theirs| {
            let Point { x, y } = found.pose.inverse().apply(theirs);
            let ours = Point::new(if found.mirrored { -x } else { x }, y);
            Pair::new(ours * self.zoom.recip(), theirs * their_zoom.recip())
        })
    }
}

impl Entry {
    /// `None` if the mark is gone.
    pub fn of(inputs: &Inputs, id: MarkId, progress: &Progress) -> Option<Self> {
        let (case, request) = (&inputs.case, inputs.request_for(id)?);
        let mark = case.mark(id).ok()?;
        let ready = case.query(id, &request, None, progress).map(|query| {
            Arc::new(Ready { template: query.probe.template(), zoom: case.zoom(mark), query })
        });
        Some(Self {
            question: Arc::new((mark.markup().clone(), mark.findings.guidance.clone(), request)),
            ready: ready.map_err(|cause| cause.to_string()),
            ranking: None,
            links: None,
        })
    }

    pub fn request(&self) -> &SearchRequest {
        &self.question.2
    }

    fn answers(&self, mark: &Mark, request: &SearchRequest) -> bool {
        let (markup, guidance, asked) = &*self.question;
        (markup, guidance) == (mark.markup(), &mark.findings.guidance)
            && (&asked.params, &asked.options) == (&request.params, &request.options)
    }

    /// Its best score so far or, before it has one, its quality.
    pub fn promise(&self) -> f32 {
        let best = self
            .ranking
            .as_ref()
            .and_then(|done| Some(done.outcome.as_ref().ok()?.hits.first()?.1.score));
        let quality = || Some(self.ready.as_ref().ok()?.query.analysis.as_ref()?.quality);
        best.or_else(quality).unwrap_or(0.0)
    }

    pub fn rank(&mut self, prints: &Arc<Prints>, depth: Depth, progress: &Progress) {
        let Ok(ready) = &self.ready else { return };
        let others: Vec<_> =
            prints.read().map(|(id, read)| (id, &read.template, read.zoom)).collect();
        let outcome =
            ready.rank(&others, (depth, others.len()), progress).map_err(|cause| cause.to_string());
        self.ranking = Some(Arc::new(Ranking { prints: prints.clone(), depth, outcome }));
    }
}

impl Inputs {
    /// The request's own choice of hypothesis is about whichever mark is on screen.
    fn request_for(&self, mark: MarkId) -> Option<SearchRequest> {
        let mut request = self.case.request_for(&[mark], &self.request).ok()?;
        (request.matcher, request.options.hypothesis) = (None, self.hypotheses.get(&mark).copied());
        Some(request)
    }
}

impl Worklist {
    /// The mark's entry, unless the mark has changed since.
    pub(super) fn entry(&self, inputs: &Inputs, id: MarkId) -> Option<&Entry> {
        let (mark, request) = (inputs.case.mark(id).ok()?, inputs.request_for(id)?);
        self.marks.get(&id).filter(|entry| entry.answers(mark, &request))
    }

    /// Its ranking, unless the mark or the prints have.
    pub(super) fn ranking(&self, inputs: &Inputs, id: MarkId) -> Option<&Ranking> {
        let ranking = self.entry(inputs, id)?.ranking.as_deref()?;
        (Arc::ptr_eq(&ranking.prints, &self.prints) && self.prints.is_current(&inputs.case))
            .then_some(ranking)
    }
}
