//! Searches every latent of a set, and notes where its mate came.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{Error, Trial, read_flow};
use crate::analysis::Analyser;
use crate::gallery::{
    CandidateList, Crowd, Gallery, Latent, Notice, PrintId, Query, SearchRequest,
};
use crate::matching::Stage;
use crate::progress::Progress;
use crate::{formats, stats};

#[derive(Debug, Clone)]
pub struct Setup {
    /// Ranks are exact up to its `top` at least.
    pub request: SearchRequest,
    /// The scale of latents that state none.
    pub ppi: Option<f32>,
    /// A folder of `NAME.csv` orientation fields to use in place of estimated ones. It gives the
    /// upper bound of Yoon, Feng and Jain (2011).
    pub flow: Option<PathBuf>,
    /// How many places each non-mate takes in the shortlists; see [`Crowd`].
    pub crowd: usize,
}

impl Default for Setup {
    fn default() -> Self {
        Self { request: SearchRequest::default(), ppi: None, flow: None, crowd: 1 }
    }
}

/// What became of one trial.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Outcome {
    pub trial: Trial,
    /// Whether the mate is in the gallery.
    pub mated: bool,
    /// Ties count against the mate. `None` if it did not reach the last stage.
    pub rank: Option<usize>,
    pub mate_score: Option<f32>,
    /// Of those that reached the last stage, best first.
    pub non_mate_scores: Vec<f32>,
    /// The chances of the mate and of the best non-mate.
    pub mate_chance: Option<f32>,
    pub non_mate_chance: Option<f32>,
    /// How many non-mates were searched, whichever stage they reached.
    pub non_mates: usize,
    /// The analysis's overall quality, from 0 to 100.
    pub quality: Option<f32>,
    /// What the user should know about the latent, such as a doubtful scale.
    pub warnings: Vec<String>,
    /// Why the latent could not be searched.
    pub failure: Option<String>,
    /// Prints of the gallery that could not be compared.
    pub skipped: Vec<Notice>,
}

/// The outcomes, in the order of `trials`. Each also goes to `on_outcome` as it arrives.
pub fn run(
    gallery: &Gallery,
    trials: &[Trial],
    setup: &Setup,
    progress: &Progress,
    on_outcome: impl Fn(&Outcome) + Sync,
) -> Result<Vec<Outcome>, Error> {
    run_with(gallery, trials, setup, |trial| trial.load(setup.ppi), progress, on_outcome)
}

/// As [`run`], with the latents that `load` gives.
pub fn run_with(
    gallery: &Gallery,
    trials: &[Trial],
    setup: &Setup,
    load: impl Fn(&Trial) -> Result<Latent, String> + Sync,
    progress: &Progress,
    on_outcome: impl Fn(&Outcome) + Sync,
) -> Result<Vec<Outcome>, Error> {
    setup.check()?;
    let request = SearchRequest { top: setup.depth(), ..setup.request.clone() };
    let searcher = gallery.searcher(&request, progress)?;
    progress.start(trials.len());
    let attempt = |trial: &Trial| {
        progress.check()?;
        let mate = find_mate(gallery, trial)?;
        let mut outcome =
            Outcome { trial: trial.clone(), mated: mate.is_some(), ..Outcome::default() };
        // A latent that fails is a miss, but a gallery that fails ends the run.
        match load(trial).and_then(|latent| setup.query(&latent).map_err(|e| e.to_string())) {
            Ok(mut query) => {
                query.crowd = Crowd { copies: setup.crowd.max(1), mate };
                outcome.quality = query.analysis.as_ref().map(|analysis| analysis.quality);
                outcome.warnings = query.warnings();
                let mut list = searcher.search(&query, &Progress::default())?.once_each();
                // The sources of an image's other marks are neither this one's mate nor strangers.
                let others =
                    trials.iter().filter(|other| other.latent == trial.latent && *other != trial);
                let others: Vec<_> =
                    others.map(|other| find_mate(gallery, other)).collect::<Result<_, _>>()?;
                list.candidates.retain(|row| {
                    Some(row.entry.id) == mate || !others.contains(&Some(row.entry.id))
                });
                list.searched = list.searched.saturating_sub(others.iter().flatten().count());
                if others.len() >= list.marks {
                    let (mates, marks) = (others.len() + 1, list.marks);
                    outcome.warnings.push(format!(
                        "the table gives it {mates} mates, and {marks} of its marks were found"
                    ));
                }
                outcome.record(list, mate);
            }
            Err(cause) => outcome.failure = Some(cause),
        }
        progress.advance(1);
        on_outcome(&outcome);
        Ok(outcome)
    };
    trials.par_iter().with_max_len(1).map(attempt).collect()
}

/// A table may give the mate's file name in place of its name.
pub fn find_mate(gallery: &Gallery, trial: &Trial) -> Result<Option<PrintId>, Error> {
    let Some(name) = &trial.mate else { return Ok(None) };
    let mut found = gallery.find(name)?;
    let extension = Path::new(name).extension().unwrap_or_default();
    if found.is_none() && formats::EXTENSIONS.iter().any(|e| extension.eq_ignore_ascii_case(e)) {
        found = gallery.find(&formats::print_name(Path::new(name)))?;
    }
    Ok(found.map(|entry| entry.id))
}

impl Setup {
    pub fn check(&self) -> Result<(), Error> {
        match self.request.matcher.is_some() && (self.flow.is_some() || self.crowd > 1) {
            true => Err(Error::Invalid("--flow and --crowd apply only to the cascade".into())),
            false => Ok(()),
        }
    }

    fn query(&self, latent: &Latent) -> Result<Query, Error> {
        let with_given_flow = |folder: &PathBuf| {
            let flow = read_flow(&folder.join(format!("{}.csv", latent.name)))?;
            let mut analyser = Analyser::new(latent.print.clone().ok_or(Error::NoImage)?);
            Ok::<_, Error>(analyser.analyse_with_flow(&latent.markup, &flow)?.into())
        };
        let analysis = self.flow.as_ref().map(with_given_flow).transpose()?;
        self.request.query_from(latent, analysis, &Progress::default())
    }

    /// The whole last shortlist is read, so that no tie hides beyond the end of the list.
    fn depth(&self) -> usize {
        self.request.top.max(Stage::FullTrace.shortlist(self.request.depth))
    }
}

impl Outcome {
    fn record(&mut self, list: CandidateList, mate: Option<PrintId>) {
        self.warnings.extend(list.scale_remarks());
        for candidate in list.candidates {
            if Some(candidate.entry.id) == mate {
                (self.mate_score, self.mate_chance) =
                    (Some(candidate.score), Some(candidate.chance));
            } else {
                self.non_mate_chance.get_or_insert(candidate.chance);
                self.non_mate_scores.push(candidate.score);
            }
        }
        self.skipped = list.skipped;
        self.non_mates = list.searched.saturating_sub(usize::from(self.mated));
        let non_mates = self.non_mate_scores.iter().copied();
        if let Some(stats::Outcome::Rank(rank)) =
            self.mate_score.map(|score| stats::Outcome::ranked(score, non_mates))
        {
            self.rank = Some(rank);
        }
    }
}
