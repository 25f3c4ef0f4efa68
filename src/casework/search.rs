use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Case, Command, Error, Evidence, Exemplar, MarkId};
use crate::analysis::Params;
use crate::gallery::{Candidate, CandidateList, Entry, Gallery, finger_name};
use crate::matching::SearchOptions;

/// One search and its list as it was returned. The markup searched is the mark's at that point of
/// the journal.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Search {
    pub mark: MarkId,
    /// The gallery's name.
    pub gallery: String,
    /// How many prints were searched.
    pub size: usize,
    /// The parameters, options and filters, and any prints skipped: text enough to repeat it.
    pub parameters: String,
    /// Best first.
    pub candidates: Vec<Listed>,
}

impl Search {
    /// Where a list comes from, and each print that it skipped.
    pub(super) fn notes(list: &CandidateList) -> Vec<String> {
        let skipped = list.skipped.iter().map(|notice| format!("skipped {notice}"));
        [list.provenance()].into_iter().chain(skipped).collect()
    }

    pub(super) fn parameters(
        params: &Params,
        options: &SearchOptions,
        notes: Vec<String>,
    ) -> Result<String, Error> {
        let settings = [ron::to_string(params)?, ron::to_string(options)?];
        let settings = settings.map(|text| text.replace(',', ", "));
        Ok(notes.into_iter().chain(settings).collect::<Vec<_>>().join("\n"))
    }
}

/// A row of a candidate list.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Listed {
    /// The case's own copy of the print, so that the record outlives the gallery.
    pub exemplar: MarkId,
    pub score: f32,
}

/// A [`Search`] with its candidates' files, gathered away from the window's thread.
#[derive(Debug, Clone, Default)]
pub struct Returned {
    pub gallery: String,
    pub size: usize,
    pub parameters: String,
    /// Best first, each with its score.
    pub candidates: Vec<(Evidence, Exemplar, f32)>,
}

impl Returned {
    /// Copies a list's prints out of the gallery that returned it.
    pub fn fetch(
        gallery: &Gallery,
        list: &CandidateList,
        params: &Params,
        options: &SearchOptions,
    ) -> Result<Self, Error> {
        let fetch = |found: &Candidate| copy_out(gallery, &found.entry, found.score);
        Ok(Self {
            gallery: list.gallery.location.clone(),
            size: list.searched,
            parameters: Search::parameters(params, options, Search::notes(list))?,
            candidates: list.candidates.par_iter().map(fetch).collect::<Result<_, Error>>()?,
        })
    }
}

/// A listed print as a case takes it.
pub(super) fn copy_out(
    gallery: &Gallery,
    entry: &Entry,
    score: f32,
) -> Result<(Evidence, Exemplar, f32), Error> {
    let source = Exemplar {
        subject: entry.details.subject.clone().unwrap_or_default(),
        finger: entry.details.finger.map(finger_name).unwrap_or_default(),
        ..Exemplar::default()
    };
    Ok((Evidence::of_enrolled(gallery, entry.id)?, source, score))
}

impl Case {
    /// Records a search, which snapshots the mark's analysis. Call it before showing the list.
    /// Gives the case's copy of each candidate, best first.
    pub fn record_search(&mut self, mark: MarkId, list: Returned) -> Result<Vec<MarkId>, Error> {
        let Returned { gallery, size, parameters, candidates } = list;
        let candidates: Vec<_> =
            candidates.into_iter().map(|found| self.keep(found)).collect::<Result<_, _>>()?;
        let copies = candidates.iter().map(|row| row.exemplar).collect();
        self.apply(Command::Search(Search { mark, gallery, size, parameters, candidates }))?;
        Ok(copies)
    }

    pub(super) fn keep(&mut self, found: (Evidence, Exemplar, f32)) -> Result<Listed, Error> {
        let (evidence, source, score) = found;
        let exemplar = self.add_exemplar(evidence, Exemplar { from_gallery: true, ..source })?;
        Ok(Listed { exemplar, score })
    }
}
