use serde::{Deserialize, Serialize};

use super::{Case, Command, Error, Evidence, Exemplar, MarkId};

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

impl Case {
    /// Records a search, which snapshots the mark's analysis. Call it before showing the list.
    /// Gives the case's copy of each candidate, best first.
    pub fn record_search(&mut self, mark: MarkId, list: Returned) -> Result<Vec<MarkId>, Error> {
        let Returned { gallery, size, parameters, candidates } = list;
        let keep = |(evidence, source, score)| {
            Ok(Listed {
                exemplar: self.add_exemplar(evidence, Exemplar { from_gallery: true, ..source })?,
                score,
            })
        };
        let candidates: Vec<_> = candidates.into_iter().map(keep).collect::<Result<_, Error>>()?;
        let copies = candidates.iter().map(|row| row.exemplar).collect();
        self.apply(Command::Search(Search { mark, gallery, size, parameters, candidates }))?;
        Ok(copies)
    }
}
