//! Searches by the classic matchers. They have no index, so every print is read once and then
//! compared with each latent.

use rayon::prelude::*;

use super::latent::bare_minutiae;
use super::record::decode_template;
use super::{Candidate, CandidateList, Entry, Error, Filter, Gallery, Latent, Notice, Summary};
use crate::analysis::{Analysis, Params, Survey};
use crate::matching::classic::{Panel, Portrait};
use crate::matching::{Matcher, SearchOptions, Template};
use crate::print::Markup;
use crate::progress::Progress;

/// About 2 GB of features, and a minute a latent.
const MOST_PRINTS: usize = 50_000;

/// A gallery's prints as one panel of matchers sees them.
pub struct Roster {
    panel: Panel,
    options: SearchOptions,
    gallery: Summary,
    filter: Filter,
    prints: Vec<(Entry, Portrait)>,
    skipped: Vec<Notice>,
}

impl Gallery {
    pub fn roster(
        &self,
        mut panel: Panel,
        options: &SearchOptions,
        filter: &Filter,
        progress: &Progress,
    ) -> Result<Roster, Error> {
        if filter.pattern.is_on() {
            return Err(Error::Invalid("only the cascade narrows a search by pattern".into()));
        }
        let count = self.count(filter)?;
        if count > MOST_PRINTS {
            let cause = format!(
                "{count} prints, and only the cascade searches more than {MOST_PRINTS}: add a filter"
            );
            return Err(Error::Invalid(cause));
        }
        self.refresh(progress)?;
        progress.start(count);
        let read = |entry: Entry| match progress.step(|| self.portrait(&panel, &entry))? {
            Ok(portrait) => Ok(Ok((entry, portrait))),
            Err(cause @ (Error::Cluster(_) | Error::Database(_) | Error::Io(_))) => Err(cause),
            Err(cause) => Ok(Err(Notice::new(entry.name, cause))),
        };
        let all = self.entries(filter, 0, count)?.into_par_iter().map(read);
        let (mut prints, mut skipped) = (Vec::new(), Vec::new());
        for outcome in all.collect::<Result<Vec<_>, Error>>()? {
            outcome.map_or_else(|notice| skipped.push(notice), |print| prints.push(print));
        }
        if let Some(degrees) = options.max_rotation {
            panel.params.max_rotation = degrees.abs().to_radians();
        }
        let (options, filter) = (options.clone(), filter.clone());
        Ok(Roster { panel, options, gallery: self.summary()?, filter, prints, skipped })
    }

    /// What `panel` keeps of an enrolled print.
    pub fn portrait(&self, panel: &Panel, entry: &Entry) -> Result<Portrait, Error> {
        let template = decode_template(&self.shard_of(entry.id).template(&entry.id)?)?;
        let survey = match panel.needs_pixels() {
            true => Some(Survey::of(
                &self.print(entry.id)?,
                &Markup { ppi: Some(entry.ppi), ..Markup::default() },
            )?),
            false => None,
        };
        Ok(panel.exemplar(template, survey.as_ref())?)
    }
}

impl Latent {
    /// What `panel` keeps of the latent, and its analysis if there is an image.
    pub fn portrait(
        &self,
        panel: &Panel,
        params: &Params,
        options: &SearchOptions,
    ) -> Result<(Portrait, Option<Analysis>), Error> {
        let Some(print) = &self.print else {
            if panel.needs_pixels() {
                return Err(Error::NoImage);
            }
            let template = Template::from_minutiae(bare_minutiae(&self.markup))?;
            return Ok((panel.bare_latent(&template, options)?, None));
        };
        let analysis = self.analyse(params, &Progress::default())?;
        Ok((panel.latent((print, &self.markup), &analysis, options)?, Some(analysis)))
    }
}

impl Roster {
    /// The best `top` prints, and the latent's analysis if there is an image.
    pub fn search(
        &self,
        latent: &Latent,
        params: &Params,
        top: usize,
    ) -> Result<(CandidateList, Option<Analysis>), Error> {
        let (probe, analysis) = latent.portrait(&self.panel, params, &self.options)?;
        let score = |(_, exemplar): &(Entry, Portrait)| self.panel.score(&probe, exemplar);
        let scores: Vec<f32> = self.prints.par_iter().map(score).collect();
        let mut scored: Vec<_> =
            scores.into_iter().zip(self.prints.iter().map(|print| &print.0)).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.id.cmp(&b.1.id)));
        let candidates = (1..).zip(scored).take(top);
        let list = CandidateList {
            gallery: self.gallery.clone(),
            filter: self.filter.clone(),
            searched: self.prints.len(),
            skipped: self.skipped.clone(),
            candidates: candidates
                .map(|(rank, (score, entry))| Candidate { rank, score, entry: entry.clone() })
                .collect(),
        };
        Ok((list, analysis))
    }
}
