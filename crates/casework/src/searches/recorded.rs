use std::sync::Arc;

use engine::analysis::Analysis;
use engine::gallery::{Candidate, CandidateList, Entry, Gallery, Notice, SearchRequest};
use engine::print::Segment;
use engine::progress::Progress;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::restoration::RESTORED;
use crate::{Case, Command, Error, Evidence, Exemplar, MarkId};

/// One search and its list as it was returned. The markup searched is the mark's at that point of
/// the journal.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RecordedSearch {
    pub mark: MarkId,
    /// The gallery's name.
    pub gallery: String,
    /// How many prints were searched.
    pub size: usize,
    /// The parameters, options and filters, and any prints skipped: text enough to repeat it.
    pub parameters: String,
    /// Best first.
    pub candidates: Vec<Listed>,
    /// How many of the leading rows stand out. `None` where that was not estimated.
    #[serde(default)]
    pub standing_out: Option<usize>,
    /// What the examiner should know about those rows, such as another scale.
    #[serde(default)]
    pub remarks: Vec<String>,
}

impl RecordedSearch {
    /// Where a list comes from, and each print that it skipped.
    pub(crate) fn notes(list: &CandidateList) -> Vec<String> {
        let skipped = list.skipped.iter().map(|notice| format!("skipped {notice}"));
        [list.provenance()].into_iter().chain(skipped).collect()
    }

    pub(crate) fn remarks(list: &CandidateList) -> Vec<String> {
        list.about_marks().into_iter().chain(list.scale_remarks()).collect()
    }

    pub(crate) fn parameters(request: &SearchRequest, notes: Vec<String>) -> Result<String, Error> {
        let settings = [ron::to_string(&request.params)?, ron::to_string(&request.options)?];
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

/// A [`RecordedSearch`] with its candidates' files, gathered away from the window's thread.
#[derive(Debug, Clone, Default)]
pub struct Returned {
    pub gallery: String,
    pub size: usize,
    pub parameters: String,
    /// Best first, each with its score. A file's one segment is the part that was hit.
    pub candidates: Vec<(Evidence, Exemplar, f32)>,
    pub standing_out: Option<usize>,
    pub remarks: Vec<String>,
}

impl Returned {
    /// Copies a list's prints out of the gallery that returned it.
    fn fetch(
        gallery: &Gallery,
        list: &CandidateList,
        request: &SearchRequest,
    ) -> Result<Self, Error> {
        let fetch = |row: &Candidate| copy_out(gallery, &row.entry, &row.segment, row.score);
        Ok(Self {
            gallery: list.gallery.location.clone(),
            size: list.searched,
            standing_out: Some(list.standing_out()),
            remarks: RecordedSearch::remarks(list),
            parameters: RecordedSearch::parameters(request, RecordedSearch::notes(list))?,
            candidates: list.candidates.par_iter().map(fetch).collect::<Result<_, Error>>()?,
        })
    }
}

/// A listed print as a case takes it.
pub(crate) fn copy_out(
    gallery: &Gallery,
    entry: &Entry,
    segment: &Option<Segment>,
    score: f32,
) -> Result<(Evidence, Exemplar, f32), Error> {
    let source = Exemplar {
        subject: entry.details.subject.clone().unwrap_or_default(),
        finger: entry.details.finger,
        ..Exemplar::default()
    };
    let mut evidence = Evidence::of_enrolled(gallery, entry.id)?;
    evidence.item.segments = segment.iter().cloned().collect();
    Ok((evidence, source, score))
}

impl Case {
    /// Searches a gallery with one mark, for [`Self::record_search`]. Also gives the prints that
    /// could not be compared.
    pub fn search_gallery(
        &self,
        mark: MarkId,
        analysis: Option<Arc<Analysis>>,
        (gallery, request): (&Gallery, &SearchRequest),
        progress: &Progress,
        on_first: impl FnOnce(&[Candidate]),
    ) -> Result<(Returned, Vec<Notice>), Error> {
        let request = self.request_for(&[mark], request)?;
        let query = self.query(mark, &request, analysis, progress)?;
        let searcher = gallery.searcher(&request, progress)?;
        let list = searcher.search_live(&query, progress, on_first)?.once_each();
        let Some(cut) = self.mark(mark)?.cut else {
            return Ok((Returned::fetch(gallery, &list, &request)?, list.skipped));
        };
        let (list, how) =
            self.search_restored((mark, cut), list, (&searcher, &request), progress)?;
        let mut returned = Returned::fetch(gallery, &list, &request)?;
        returned.parameters = format!("{how}\n{}", returned.parameters);
        returned.remarks.push(RESTORED.into());
        Ok((returned, list.skipped))
    }

    /// Records a search, which snapshots the mark's analysis. Call it before showing the list.
    /// Gives the case's copy of each candidate, best first.
    pub fn record_search(&mut self, mark: MarkId, list: Returned) -> Result<Vec<MarkId>, Error> {
        let Returned { gallery, size, parameters, candidates, standing_out, remarks } = list;
        let candidates: Vec<_> =
            candidates.into_iter().map(|found| self.keep(found)).collect::<Result<_, _>>()?;
        let copies = candidates.iter().map(|row| row.exemplar).collect();
        self.apply(Command::Search(RecordedSearch {
            standing_out,
            remarks,
            mark,
            gallery,
            size,
            parameters,
            candidates,
        }))?;
        Ok(copies)
    }

    pub(crate) fn keep(&mut self, found: (Evidence, Exemplar, f32)) -> Result<Listed, Error> {
        let (evidence, source, score) = found;
        let hit = evidence.item.segments.first().cloned();
        let whole = self.add_exemplar(evidence, Exemplar { from_gallery: true, ..source })?;
        let exemplar = hit.map_or(Ok(whole), |hit| self.listed_part(whole, &hit))?;
        Ok(Listed { exemplar, score })
    }
}
