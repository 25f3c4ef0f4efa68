//! A case's marks as the engine's search takes them, and searches among the case's own prints.

use std::sync::Arc;

use engine::analysis::Analysis;
use engine::gallery::{
    CandidateList, Filter, Gallery, Latent, Notice, PrintId, Query, SearchRequest, Summary,
};
use engine::matching::Template;
use engine::print::{ANALYSIS_PPI, Minutia};
use engine::progress::Progress;
use rayon::prelude::*;

use crate::{Case, Comparison, Error, Listed, MarkId, Pair, Purpose, RecordedSearch};

pub(crate) const OWN_PRINTS: &str = "the case's own prints";

/// Some of a case's prints as a gallery in memory, ready to be searched again and again.
#[derive(Debug, Clone)]
pub struct Lineup {
    gallery: Gallery,
    /// By the gallery's ids.
    prints: Vec<MarkId>,
    /// Each print that could not be used, with the cause.
    pub skipped: Vec<String>,
}

/// Where a known mate comes in a search.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Placing {
    /// Ties count against the mate.
    pub rank: usize,
    pub among: usize,
    pub score: f32,
    /// The best score of a non-mate.
    pub rival: f32,
}

/// Every print of a small gallery, each with its final score.
fn full_list(
    gallery: &Gallery,
    query: &Query,
    progress: &Progress,
) -> Result<CandidateList, Error> {
    let top = gallery.count(&Filter::default())? * query.probe.each_reading().count();
    let request = SearchRequest { top, ..SearchRequest::default() };
    Ok(gallery.searcher(&request, progress)?.search(query, progress)?.once_each())
}

impl Placing {
    /// Among all the prints of a small gallery.
    pub fn in_gallery(gallery: &Gallery, query: &Query, mate: &str) -> Result<Self, Error> {
        let list = full_list(gallery, query, &Progress::default())?;
        Self::of(list.candidates.iter().map(|row| (row.entry.name == mate, row.score)).collect())
    }

    /// From scores, each with whether it is the mate's.
    fn of(scores: Vec<(bool, f32)>) -> Result<Self, Error> {
        let &(_, score) = scores.iter().find(|each| each.0).ok_or(Error::Missing("mate"))?;
        let others = || scores.iter().filter(|each| !each.0).map(|each| each.1);
        let rank = 1 + others().filter(|&other| other >= score).count();
        Ok(Self {
            rank,
            among: scores.len(),
            score,
            rival: others().reduce(f32::max).unwrap_or_default(),
        })
    }
}

impl Lineup {
    pub fn of(case: &Case, prints: &[MarkId]) -> Result<Self, Error> {
        let extracted: Vec<_> = prints.par_iter().map(|&id| (id, case.template(id))).collect();
        let (mut prints, mut templates, mut skipped) = (Vec::new(), Vec::new(), Vec::new());
        for (id, template) in extracted {
            match template {
                Ok(template) => {
                    prints.push(id);
                    // Labels can repeat, and a gallery's names cannot.
                    templates.push((id.0.to_string(), template));
                }
                Err(cause) => skipped.push(format!("{} ({cause})", case.mark(id)?.label)),
            }
        }
        Ok(Self { gallery: Gallery::of_templates(OWN_PRINTS, &templates)?, prints, skipped })
    }

    /// `None` if no print could be used.
    fn list(&self, query: &Query, progress: &Progress) -> Result<Option<CandidateList>, Error> {
        (!self.prints.is_empty()).then(|| full_list(&self.gallery, query, progress)).transpose()
    }

    /// Best first.
    fn rows(&self, list: Option<&CandidateList>) -> Vec<Listed> {
        let print = |PrintId(place)| self.prints[place as usize];
        let rows = list.iter().flat_map(|list| &list.candidates);
        rows.map(|row| Listed { exemplar: print(row.entry.id), score: row.score }).collect()
    }

    pub fn place(&self, query: &Query, mate: MarkId) -> Result<Placing, Error> {
        let rows = self.rows(self.list(query, &Progress::default())?.as_ref());
        Placing::of(rows.iter().map(|row| (row.exemplar == mate, row.score)).collect())
    }
}

impl Case {
    /// A mark as a search takes it.
    pub fn latent(&self, id: MarkId) -> Result<Latent, Error> {
        let mark = self.mark(id)?;
        let print = (!self.original(mark.image)?.imageless).then(|| self.print(id)).transpose()?;
        Ok(Latent {
            name: mark.label.clone(),
            print,
            markup: mark.markup().clone(),
            guidance: mark.findings.guidance.clone(),
        })
    }

    pub fn template(&self, id: MarkId) -> Result<Template, Error> {
        Ok(self.latent(id)?.template()?)
    }

    /// Whether a search of this gallery would set generated prints against real marks, which needs
    /// the examiner's consent.
    pub fn is_real_against_practice(&self, gallery: &Summary) -> bool {
        gallery.practice && self.purpose != Purpose::Practice
    }

    /// The examiner's request as it holds for these marks. Whoever displays a mark in a mirror
    /// suspects that it is reversed, so it is searched both ways.
    pub fn request_for(
        &self,
        marks: &[MarkId],
        request: &SearchRequest,
    ) -> Result<SearchRequest, Error> {
        let mut request = match *marks {
            [only] => self.mark(only)?.findings.guidance.applied_to(request),
            _ => request.clone(),
        };
        for &mark in marks {
            request.options.mirrored |= self.mark(mark)?.adjustments.mirrored;
        }
        Ok(request)
    }

    /// A mark made ready to be searched. `analysis` saves time if it has been analysed already.
    pub fn query(
        &self,
        mark: MarkId,
        request: &SearchRequest,
        analysis: Option<Arc<Analysis>>,
        progress: &Progress,
    ) -> Result<Query, Error> {
        Ok(self.request_for(&[mark], request)?.query_from(
            &self.latent(mark)?,
            analysis,
            progress,
        )?)
    }

    /// Ranks some of the case's prints. The request's filter and length are for galleries, and do not
    /// apply.
    pub(crate) fn search_among(
        &self,
        mark: MarkId,
        prints: &[MarkId],
        request: &SearchRequest,
        progress: &Progress,
    ) -> Result<RecordedSearch, Error> {
        let request = self.request_for(&[mark], request)?;
        let query = self.query(mark, &request, None, progress)?;
        let lineup = Lineup::of(self, prints)?;
        let list = lineup.list(&query, progress)?;
        let candidates = lineup.rows(list.as_ref());
        let standing_out = list.as_ref().map(CandidateList::standing_out);
        let remarks = list.as_ref().map(RecordedSearch::remarks).unwrap_or_default();
        let label = |Notice { name, cause }: &Notice| {
            let print = name.parse().ok().and_then(|id| self.marks.get::<usize>(id));
            format!("{} ({cause})", print.map_or(name, |print| &print.label))
        };
        let late = list.iter().flat_map(|list| &list.skipped).map(label);
        let skipped = lineup.skipped.into_iter().chain(late).collect();
        let parameters = RecordedSearch::parameters(&request, skipped)?;
        let (gallery, size) = (OWN_PRINTS.into(), candidates.len());
        Ok(RecordedSearch { mark, gallery, size, parameters, candidates, standing_out, remarks })
    }

    /// The minutiae that the matcher pairs, in each image's pixels. It finds some between any two
    /// prints, so they say nothing by themselves.
    pub fn propose_pairs(
        &self,
        mark: MarkId,
        against: MarkId,
        request: &SearchRequest,
    ) -> Result<Vec<Pair>, Error> {
        let query = self.query(mark, request, None, &Progress::default())?;
        let mut found = query.probe.compare(&self.template(against)?);
        self.keep_supported([mark, against], &mut found.pairs)?;
        let pixels = |id: MarkId, minutia: &Minutia| {
            let mark = &self.marks[id.0];
            let at = minutia.at * self.ppi(mark).map_or(1.0, |ppi| ppi / ANALYSIS_PPI);
            self.flattening(mark).original_minutia(Minutia { at, ..*minutia })
        };
        let shown = self.mark(mark)?;
        let pair = |(ours, theirs): &(Minutia, Minutia)| {
            // The examiner's own minutiae come back from analysis pixels slightly rounded.
            let Minutia { at, direction, .. } = pixels(mark, ours);
            let own = shown.markup().minutiae.iter().find(|own| own.at.distance(at) < 0.5);
            Pair {
                machine: true,
                kind: ours.kind,
                direction: Some(direction),
                ..Pair::new(own.map_or(at, |own| own.at), pixels(against, theirs).at)
            }
        };
        let mut proposal =
            Comparison { pairs: found.pairs.iter().map(pair).collect(), ..Comparison::default() };
        proposal.number_clockwise(&shown.adjustments);
        Ok(proposal.pairs)
    }
}
