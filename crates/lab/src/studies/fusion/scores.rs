//! Comparisons with several scores each: read from a table, or made by the matchers.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use engine::evaluation::Trial;
use engine::formats::{CsvWriter, Row};
use engine::gallery;
use engine::gallery::{Gallery, GalleryMatcher, PrintId, SearchRequest};
use engine::matching::Matcher;
use engine::matching::fusion::{Fusion, MOST_COLUMNS, Scored};
use engine::progress::Progress;
use rayon::prelude::*;

use crate::classic::{MatcherKind, Panel};
use crate::studies::beside::{read_table, with_mates};
use crate::studies::collection::{finger_of, pairs};
use crate::studies::{Collection, Source, StudyError};

/// The columns that hold no scores.
const LABELS: [&str; 6] = ["kind", "set", "a", "b", "latent", "candidate"];

#[derive(Debug, Clone, PartialEq)]
pub struct ScoredPair {
    pub set: String,
    /// The two prints, or the latent and its candidate. They may be empty.
    pub prints: [String; 2],
    pub scored: Scored,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Scores {
    pub source: Source,
    /// Of the scores in each comparison.
    pub names: Vec<String>,
    /// Whether the comparisons are latents against their candidates.
    pub searches: bool,
    pub comparisons: Vec<ScoredPair>,
    /// Prints that could not be scored, each with its cause.
    pub refused: Vec<String>,
}

impl Scores {
    /// A table of scores, or folders of prints named `FINGER_IMPRESSION`. With no `matchers`, a
    /// table gives all its columns, and prints are scored by the classic four.
    pub fn gather(
        paths: &[PathBuf],
        matchers: &[String],
        ppi: Option<f32>,
        progress: &Progress,
    ) -> Result<Self, StudyError> {
        match paths {
            [table] if !table.is_dir() => Self::read(table, matchers),
            folders => Self::of_prints(
                &Collection::of_folders(folders, ppi)?,
                &kinds(matchers, &MatcherKind::CLASSIC)?,
                progress,
            ),
        }
    }

    /// Reads `kind`, a column for each matcher, and perhaps `set` and `a,b` or `latent,candidate`.
    pub fn read(path: &Path, wanted: &[String]) -> Result<Self, StudyError> {
        let (table, source) = read_table(path, &["kind"])?;
        let mut names: Vec<String> =
            table.columns().iter().map(|name| name.to_lowercase()).collect();
        names.retain(|name| !name.is_empty() && !LABELS.contains(&name.as_str()));
        if let Some(missing) = wanted.iter().find(|name| !names.contains(&name.to_lowercase())) {
            return Err(StudyError::Unfit(format!("the table has no `{missing}` column")));
        }
        names.retain(|name| {
            wanted.is_empty() || wanted.iter().any(|w| w.eq_ignore_ascii_case(name))
        });
        if wanted.is_empty() {
            // A column of remarks holds no number at all.
            names.retain(|name| table.rows().any(|row| row.number::<f32>(name).is_ok()));
        }
        if !(1..=MOST_COLUMNS).contains(&names.len()) {
            return Err(StudyError::Unfit(format!(
                "the table has {} columns of scores: choose from 1 to {MOST_COLUMNS}",
                names.len()
            )));
        }
        let searches = table.has("latent");
        let comparison = |row: Row| {
            let genuine = match row.get("kind").to_lowercase().as_str() {
                "genuine" => true,
                "impostor" | "imposter" => false,
                other => {
                    return Err(
                        row.error(format!("`{other}` in `kind` must be genuine or impostor"))
                    );
                }
            };
            let scores = names.iter().map(|name| row.number(name)).collect::<Result<_, _>>()?;
            let prints = print_columns(searches).map(|column| row.get(column).to_owned());
            Ok(ScoredPair {
                set: row.get("set").to_owned(),
                prints,
                scored: Scored { scores, genuine },
            })
        };
        let comparisons = table.rows().map(comparison).collect::<Result<_, _>>()?;
        Ok(Self { source, names, searches, comparisons, refused: Vec::new() })
    }

    /// Every pair within each set. A score is the mean of both orders, as in `compare`.
    pub fn of_prints(
        collection: &Collection,
        matchers: &[MatcherKind],
        progress: &Progress,
    ) -> Result<Self, StudyError> {
        let (panel, mut refused) = (Panel::of(matchers), Vec::new());
        let prints = collection
            .each(&mut refused, progress, |_, print, markup| panel.features(print, markup))?;
        let pairs = pairs(&prints)?;
        progress.start(pairs.len());
        let compare = |&(a, b): &(usize, usize)| {
            let ((a, ours), (b, theirs)) = (&prints[a], &prints[b]);
            let both = panel.scores(ours, theirs).into_iter().zip(panel.scores(theirs, ours));
            let scores = both.map(|(there, back)| (there + back) / 2.0).collect();
            let scored = Scored { scores, genuine: finger_of(&a.name) == finger_of(&b.name) };
            ScoredPair { set: a.set.clone(), prints: [a.name.clone(), b.name.clone()], scored }
        };
        let comparisons = pairs
            .par_iter()
            .map(|pair| progress.step(|| compare(pair)))
            .collect::<Result<_, _>>()?;
        Ok(Self {
            source: collection.source.clone(),
            names: names(&panel),
            searches: false,
            comparisons,
            refused,
        })
    }

    /// Each latent against the candidates that a search lists, and against its mates. With no
    /// `matchers`, they are scored by the cascade and the three minutia matchers.
    pub fn of_searches(
        gallery: &Gallery,
        trials: &[Trial],
        matchers: &[String],
        ppi: Option<f32>,
        progress: &Progress,
    ) -> Result<Self, StudyError> {
        let panel = Panel::of(&kinds(matchers, &MatcherKind::ALL[..4])?);
        gallery.refresh(progress)?;
        let (mut comparisons, mut refused) = (Vec::new(), Vec::new());
        // An image of several marks has a row for each mate, and is searched once.
        let (mut latents, mut places) = (Vec::<(&Trial, Vec<_>)>::new(), BTreeMap::new());
        for (trial, mate) in with_mates(trials, gallery, &mut refused)? {
            let place = *places.entry(&trial.latent).or_insert_with(|| {
                latents.push((trial, Vec::new()));
                latents.len() - 1
            });
            latents[place].1.extend(mate);
        }
        progress.start(latents.len());
        let each = latents
            .par_iter()
            .map(|(trial, mates)| progress.step(|| searched(gallery, &panel, trial, mates, ppi)));
        for ((trial, _), found) in latents.iter().zip(each.collect::<Result<Vec<_>, _>>()?) {
            found.map_or_else(
                |cause| refused.push(format!("{}: {cause}", trial.latent)),
                |found| comparisons.extend(found),
            );
        }
        let source = Source::Given(format!("{} latents. {}", latents.len(), gallery.summary()?));
        Ok(Self { source, names: names(&panel), searches: true, comparisons, refused })
    }

    pub fn rows(&self) -> Vec<&Scored> {
        self.comparisons.iter().map(|comparison| &comparison.scored).collect()
    }

    /// The model of all the scores: of the subset that separates best if `select`.
    pub fn fit(&self, select: bool) -> Result<Fusion, StudyError> {
        let all: Vec<usize> = (0..self.names.len()).collect();
        Ok(if select {
            Fusion::select(&self.names, &self.rows())
        } else {
            Fusion::fit(&self.names, &all, &self.rows())
        }?)
    }

    /// Writes the table that [`Self::read`] reads.
    pub fn write_csv(&self, out: impl Write) -> io::Result<()> {
        let header = ["kind", "set"].into_iter().chain(print_columns(self.searches));
        let mut writer = CsvWriter::new(out, header.chain(self.names.iter().map(String::as_str)))?;
        for ScoredPair { set, prints: [a, b], scored } in &self.comparisons {
            let labels =
                [if scored.genuine { "genuine" } else { "impostor" }, set, a, b].map(String::from);
            writer.row(labels.into_iter().chain(scored.scores.iter().map(f32::to_string)))?;
        }
        writer.flush()
    }
}

fn searched(
    gallery: &Gallery,
    panel: &Panel,
    trial: &Trial,
    mates: &[PrintId],
    ppi: Option<f32>,
) -> Result<Vec<ScoredPair>, gallery::Error> {
    let (request, quiet) = (SearchRequest::default(), Progress::default());
    let latent = trial.load(ppi).map_err(gallery::Error::Invalid)?;
    let query = request.query(&latent, &quiet)?;
    let portrait = panel.latent(&latent, query.analysis.as_deref(), &request.options)?;
    let list = gallery.searcher(&request, &quiet)?.search(&query, &quiet)?.once_each();
    let listed = list.candidates.into_iter().map(|candidate| candidate.entry);
    let mut entries: Vec<_> = listed.filter(|entry| !mates.contains(&entry.id)).collect();
    for &mate in mates {
        entries.push(gallery.entry(mate)?);
    }
    let compare = |entry: gallery::Entry| {
        let scores = panel.scores(&portrait, &panel.enrolled(gallery, &entry)?);
        let scored = Scored { scores, genuine: mates.contains(&entry.id) };
        Ok(ScoredPair {
            set: trial.group.clone().unwrap_or_default(),
            prints: [trial.latent.clone(), entry.name],
            scored,
        })
    };
    entries.into_iter().map(compare).collect()
}

fn print_columns(searches: bool) -> [&'static str; 2] {
    if searches { ["latent", "candidate"] } else { ["a", "b"] }
}

fn names(panel: &Panel) -> Vec<String> {
    panel.members().iter().map(MatcherKind::to_string).collect()
}

fn kinds(names: &[String], otherwise: &[MatcherKind]) -> Result<Vec<MatcherKind>, StudyError> {
    let single: Vec<_> =
        MatcherKind::ALL.into_iter().filter(|&kind| kind != MatcherKind::Fused).collect();
    if let Some(name) = names
        .iter()
        .find(|name| !MatcherKind::named(name).is_some_and(|kind| single.contains(&kind)))
    {
        let known: Vec<_> = single.iter().map(|kind| kind.name()).collect();
        return Err(StudyError::Unfit(format!("`{name}` is none of {}", known.join(", "))));
    }
    let chosen = single
        .iter()
        .filter(|&&kind| names.iter().any(|name| MatcherKind::named(name) == Some(kind)));
    Ok(if names.is_empty() { otherwise.to_vec() } else { chosen.copied().collect() })
}
