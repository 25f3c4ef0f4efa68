//! Searches every latent of a set, and notes where its mate came.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{Error, Trial, read_flow};
use crate::analysis::{Analyser, Params};
use crate::formats;
use crate::gallery::{CandidateList, Crowd, Filter, Gallery, Latent, Notice, PrintId, Search};
use crate::matching::classic::Panel;
use crate::matching::{Probe, STAGES, SearchOptions};
use crate::progress::Progress;
use crate::stats;

#[derive(Debug, Clone)]
pub struct Setup {
    pub params: Params,
    pub options: SearchOptions,
    /// The scale of latents that state none.
    pub ppi: Option<f32>,
    /// A folder of `NAME.csv` orientation fields to use in place of estimated ones. It gives the
    /// upper bound of Yoon, Feng and Jain (2011).
    pub flow: Option<PathBuf>,
    /// Ranks are exact up to this one at least.
    pub ranks: usize,
    /// How many places each non-mate takes in the shortlists; see [`Crowd`].
    pub crowd: usize,
    /// Classic matchers in place of the cascade. They know no `flow` and no `crowd`.
    pub panel: Option<Panel>,
}

impl Default for Setup {
    fn default() -> Self {
        let (params, options) = Default::default();
        Self {
            params,
            options,
            ppi: None,
            flow: None,
            ranks: Search::default().top,
            crowd: 1,
            panel: None,
        }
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
    /// How many non-mates were searched, whichever stage they reached.
    pub non_mates: usize,
    /// The analysis's overall quality, from 0 to 100.
    pub quality: Option<f32>,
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
    gallery.refresh(progress)?;
    let roster = |panel| gallery.roster(panel, &setup.options, &Filter::default(), progress);
    let roster = setup.panel.clone().map(roster).transpose()?;
    progress.start(trials.len());
    let attempt = |trial: &Trial| {
        progress.check()?;
        let mate = find_mate(gallery, trial)?;
        let mut outcome =
            Outcome { trial: trial.clone(), mated: mate.is_some(), ..Outcome::default() };
        // A latent that fails is a miss, but a gallery that fails ends the run.
        let search = |latent: &Latent| match &roster {
            Some(roster) => {
                let (list, analysis) = roster.search(latent, &setup.params, setup.depth())?;
                Ok::<_, Error>((Ok(list), analysis.map(|analysis| analysis.quality)))
            }
            None => {
                let (probe, quality) = setup.probe(latent)?;
                Ok((setup.search(gallery, &probe, mate), quality))
            }
        };
        match load(trial).and_then(|latent| search(&latent).map_err(|e| e.to_string())) {
            Ok((list, quality)) => {
                outcome.quality = quality;
                outcome.record(list?, mate);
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
pub(super) fn find_mate(gallery: &Gallery, trial: &Trial) -> Result<Option<PrintId>, Error> {
    let Some(name) = &trial.mate else { return Ok(None) };
    let mut found = gallery.find(name)?;
    let extension = Path::new(name).extension().unwrap_or_default();
    if found.is_none() && formats::EXTENSIONS.iter().any(|e| extension.eq_ignore_ascii_case(e)) {
        found = gallery.find(&formats::print_name(Path::new(name)))?;
    }
    Ok(found.map(|entry| entry.id))
}

impl Setup {
    /// The probe, and the latent's quality.
    fn probe(&self, latent: &Latent) -> Result<(Probe, Option<f32>), Error> {
        let Some(folder) = &self.flow else {
            let (probe, analysis) =
                latent.examine(&self.params, &self.options, &Progress::default())?;
            return Ok((probe, analysis.map(|analysis| analysis.quality)));
        };
        let flow = read_flow(&folder.join(format!("{}.csv", latent.name)))?;
        let mut analyser = Analyser::new(latent.print.clone().ok_or(Error::NoImage)?);
        let analysis = analyser.analyse_with_flow(&latent.markup, &flow)?;
        Ok((Probe::new(&analysis, &self.options)?, Some(analysis.quality)))
    }

    /// The whole last shortlist is read, so that no tie hides beyond the end of the list.
    fn depth(&self) -> usize {
        self.ranks.max(STAGES.iter().map(|stage| stage.shortlist()).min().unwrap_or(0))
    }

    fn search(
        &self,
        gallery: &Gallery,
        probe: &Probe,
        mate: Option<PrintId>,
    ) -> Result<CandidateList, Error> {
        let search = Search { top: self.depth(), ..Search::default() };
        let crowd = Crowd { copies: self.crowd.max(1), mate };
        gallery.search_crowded(probe, &search, crowd, &Progress::default())
    }
}

impl Outcome {
    fn record(&mut self, list: CandidateList, mate: Option<PrintId>) {
        for candidate in list.candidates {
            if Some(candidate.entry.id) == mate {
                self.mate_score = Some(candidate.score);
            } else {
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
