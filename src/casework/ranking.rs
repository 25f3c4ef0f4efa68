//! The matcher at work inside one case, with no gallery.

use rayon::prelude::*;

use super::{Case, Comparison, Error, Listed, MarkId, Pair, Search};
use crate::analysis::{Analysis, Params};
use crate::gallery::{Entry, Filter, Gallery, Latent};
use crate::matching::{Probe, SearchOptions, Template};
use crate::print::{ANALYSIS_PPI, Minutia};
use crate::progress::Progress;

/// Some of a case's prints, ready to be ranked again and again.
#[derive(Debug, Clone, Default)]
pub struct Lineup {
    templates: Vec<(MarkId, Template)>,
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

impl Placing {
    /// Among all the prints of a small gallery, each given its final score.
    pub fn in_gallery(gallery: &Gallery, probe: &Probe, mate: &str) -> Result<Self, Error> {
        let entries = gallery.entries(&Filter::default(), 0, gallery.summary()?.prints)?;
        let score = |entry: &Entry| {
            Ok((entry.name == mate, probe.compare(&gallery.template(entry.id)?).score))
        };
        Self::of(entries.par_iter().map(score).collect::<Result<_, Error>>()?)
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
    pub fn place(&self, probe: &Probe, mate: MarkId) -> Result<Placing, Error> {
        Placing::of(self.rank(probe).iter().map(|row| (row.exemplar == mate, row.score)).collect())
    }

    pub fn of(case: &Case, prints: &[MarkId]) -> Self {
        let extracted: Vec<_> = prints.par_iter().map(|&id| (id, case.template(id))).collect();
        let mut lineup = Self::default();
        for (id, template) in extracted {
            match template {
                Ok(template) => lineup.templates.push((id, template)),
                Err(cause) => {
                    let label = case.mark(id).map_or("", |mark| &mark.label);
                    lineup.skipped.push(format!("{label} ({cause})"));
                }
            }
        }
        lineup
    }

    /// Best first.
    pub fn rank(&self, probe: &Probe) -> Vec<Listed> {
        let score = |(id, template): &(_, _)| Listed {
            exemplar: *id,
            score: probe.compare(template).score,
        };
        let mut list: Vec<_> = self.templates.par_iter().map(score).collect();
        list.sort_by(|a, b| b.score.total_cmp(&a.score));
        list
    }
}

impl Case {
    /// A mark as a search takes it.
    pub fn latent(&self, id: MarkId) -> Result<Latent, Error> {
        let mark = self.mark(id)?;
        let print = (!self.original(mark.image)?.imageless).then(|| self.print(id)).transpose()?;
        Ok(Latent { name: mark.label.clone(), print, markup: mark.markup().clone() })
    }

    pub fn template(&self, id: MarkId) -> Result<Template, Error> {
        Ok(match self.latent(id)? {
            Latent { print: Some(print), markup, .. } => Template::extract(&print, &markup)?,
            Latent { markup, .. } => {
                let zoom = markup.ppi.map_or(1.0, |ppi| ANALYSIS_PPI / ppi);
                Template::from_minutiae(markup.map(|at| at * zoom).minutiae)?
            }
        })
    }

    /// What to search with: `analysis` if the mark has been analysed already.
    pub fn probe_with(
        &self,
        mark: MarkId,
        analysis: Option<&Analysis>,
        options: &SearchOptions,
    ) -> Result<Probe, Error> {
        Ok(match analysis {
            Some(analysis) => Probe::new(analysis, options)?,
            None => self.latent(mark)?.probe(&Params::default(), options, &Progress::default())?,
        })
    }

    /// A mark that is displayed in a mirror is searched both ways.
    fn probe(&self, mark: MarkId, progress: &Progress) -> Result<(Probe, SearchOptions), Error> {
        let mirrored = self.mark(mark)?.adjustments.mirrored;
        let options = SearchOptions { mirrored, ..SearchOptions::default() };
        Ok((self.latent(mark)?.probe(&Params::default(), &options, progress)?, options))
    }

    /// Ranks the prints that were added to the case, such as elimination prints.
    pub fn search_own(&self, mark: MarkId, progress: &Progress) -> Result<Search, Error> {
        let own = self.exemplars().filter(|each| !each.is_from_gallery()).map(|each| each.id);
        let (probe, options) = self.probe(mark, progress)?;
        let lineup = Lineup::of(self, &own.collect::<Vec<_>>());
        let candidates = lineup.rank(&probe);
        let parameters = Search::parameters(&Params::default(), &options, lineup.skipped)?;
        let gallery = "the case's own prints".into();
        Ok(Search { mark, gallery, size: candidates.len(), parameters, candidates })
    }

    /// The minutiae that the matcher pairs, in each image's pixels. It finds some between any two
    /// prints, so they say nothing by themselves.
    pub fn propose_pairs(&self, mark: MarkId, against: MarkId) -> Result<Vec<Pair>, Error> {
        let found = self.probe(mark, &Progress::default())?.0.compare(&self.template(against)?);
        let pixels = |id: MarkId, minutia: &Minutia| {
            minutia.at * self.ppi(&self.marks[id.0]).map_or(1.0, |ppi| ppi / ANALYSIS_PPI)
        };
        let shown = self.mark(mark)?;
        let pair = |(ours, theirs): &(Minutia, Minutia)| {
            // The examiner's own minutiae come back from analysis pixels slightly rounded.
            let at = pixels(mark, ours);
            let own = shown.markup().minutiae.iter().find(|own| own.at.distance(at) < 0.5);
            Pair {
                mark: own.map_or(at, |own| own.at),
                exemplar: pixels(against, theirs),
                machine: true,
            }
        };
        let mut proposal =
            Comparison { pairs: found.pairs.iter().map(pair).collect(), ..Comparison::default() };
        proposal.number_clockwise(&shown.adjustments);
        Ok(proposal.pairs)
    }
}
