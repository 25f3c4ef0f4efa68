use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Case, Command, Error, Evidence, Exemplar, MarkId};
use crate::analysis::Params;
use crate::gallery::{self, Candidate, CandidateList, Entry, Gallery, finger_name};
use crate::matching::SearchOptions;
use crate::print::Print;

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
        let fetch = |Candidate { entry, score, .. }: &Candidate| {
            let source = Exemplar {
                subject: entry.details.subject.clone().unwrap_or_default(),
                finger: entry.details.finger.map(finger_name).unwrap_or_default(),
                ..Exemplar::default()
            };
            Ok((evidence(gallery, entry)?, source, *score))
        };
        let skipped = list.skipped.iter().map(|notice| format!("skipped {notice}"));
        let notes = [list.provenance()].into_iter().chain(skipped).collect();
        Ok(Self {
            gallery: list.gallery.location.clone(),
            size: list.searched,
            parameters: Search::parameters(params, options, notes)?,
            candidates: list.candidates.par_iter().map(fetch).collect::<Result<_, Error>>()?,
        })
    }
}

/// The file that was enrolled if the print is the whole of one of its images, else the print's box.
fn evidence(gallery: &Gallery, entry: &Entry) -> Result<Evidence, Error> {
    let parts = Evidence::decode(&entry.name, gallery.original(entry.id)?.into(), None)?;
    let print = match gallery.print(entry.id) {
        Err(gallery::Error::NoImage) => None,
        print => Some(print?),
    };
    let pixels = |print: &Option<Print>| print.as_ref().map(|print| print.pixels.clone());
    match parts.into_iter().find(|part| pixels(&part.item.print) == pixels(&print)) {
        Some(mut part) => {
            (part.item.name, part.item.print) = (entry.name.clone(), print);
            Ok(part)
        }
        None => Evidence::of_print(print.ok_or(Error::Missing("image"))?),
    }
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
