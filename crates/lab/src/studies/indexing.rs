//! What the pattern filters save, and what they lose.

use std::path::Path;

use engine::evaluation::{Error, Trial, find_mate, read_truth};
use engine::gallery::{Filter, Gallery, SearchRequest};
use engine::matching::{Probe, SearchOptions, Template};
use engine::pattern::{IndexKey, IndexQuery, PatternFilter};
use engine::print::Markup;
use engine::progress::Progress;
use engine::render::{Axis, Chart, Series};
use engine::stats::Rate;
use engine::synth::Finger;
use rayon::prelude::*;

use super::{Findings, Listing, Source, in_words, thinned};

/// The share searched is estimated on at most this many prints, from all over the gallery.
const MOST_PRINTS: usize = 2000;

/// The most class distance and flow distance that pass.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Limits {
    pub class: f32,
    pub flow: f32,
}

impl Default for Limits {
    fn default() -> Self {
        Self { class: PatternFilter::CLASS_LIMIT, flow: PatternFilter::FLOW_LIMIT }
    }
}

/// Class and flow distances, from probes to their mates and to the gallery's prints.
#[derive(Debug, Clone)]
pub struct Study {
    source: Source,
    mates: Vec<[f32; 2]>,
    all: Vec<[f32; 2]>,
    partial: usize,
    problems: Vec<String>,
}

/// A probe's query and its mate's key. What has neither passes every filter.
type Pair = (Option<IndexQuery>, Option<IndexKey>);

impl Study {
    /// Searches `gallery` with the latents that `truth` lists.
    pub fn read(
        gallery: &Gallery,
        truth: &Path,
        ppi: Option<f32>,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let mut trials = read_truth(truth)?;
        trials.retain(|trial| trial.mate.is_some());
        gallery.refresh(progress)?;
        let summary = gallery.summary()?;
        let entries = gallery.entries(&Filter::default(), 0, summary.prints)?;
        let entries: Vec<_> = thinned(&entries, MOST_PRINTS).collect();
        progress.start(entries.len() + trials.len());
        let key = |id| gallery.template(id).ok().and_then(|template| template.index_key());
        let keys = entries.par_iter().map(|entry| progress.step(|| key(entry.id)));
        let keys: Vec<_> = keys.collect::<Result<_, _>>()?;
        let pair = |trial: &Trial| -> Result<Pair, String> {
            let mate = find_mate(gallery, trial).map_err(|cause| cause.to_string())?;
            let mate = mate.ok_or("its mate is not in the gallery")?;
            let probe = SearchRequest::default()
                .query(&trial.load(ppi)?, &Progress::default())
                .map(|query| query.probe);
            Ok((probe.map_err(|cause| cause.to_string())?.index_query(), key(mate)))
        };
        let named =
            |trial: &Trial| pair(trial).map_err(|cause| format!("{}: {cause}", trial.latent));
        let pairs = trials.par_iter().map(|trial| progress.step(|| named(trial)));
        let name = truth.file_name().unwrap_or_default().to_string_lossy();
        let source = Source::Given(format!("{name} in {summary}"));
        Self::new(source, pairs.collect::<Result<_, _>>()?, &keys)
    }

    /// A second rolled impression of each of `fingers` generated fingers, against the first ones.
    pub fn generated(fingers: usize, seed: u64, progress: &Progress) -> Result<Self, Error> {
        progress.start(fingers);
        let pair = |number: u64| -> Result<Pair, String> {
            let finger = Finger::new(seed, number);
            let [first, second] = [0, 1].map(|index| {
                Template::extract(&finger.rolled(index).print, &Markup::default())
                    .map_err(|cause| format!("finger {number}: {cause}"))
            });
            let probe = Probe::from_template(&second?, &SearchOptions::default());
            Ok((probe.index_query(), first?.index_key()))
        };
        let pairs =
            (0..fingers as u64).into_par_iter().map(|number| progress.step(|| pair(number)));
        let pairs: Vec<_> = pairs.collect::<Result<_, _>>()?;
        let keys: Vec<_> = pairs.iter().flatten().map(|pair| pair.1).collect();
        let how = format!("two rolled impressions of {fingers} generated fingers, seed {seed}");
        Self::new(Source::Simulated(how), pairs, &keys)
    }

    fn new(
        source: Source,
        pairs: Vec<Result<Pair, String>>,
        keys: &[Option<IndexKey>],
    ) -> Result<Self, Error> {
        let problems: Vec<String> =
            pairs.iter().filter_map(|p| p.as_ref().err().cloned()).collect();
        let pairs: Vec<Pair> = pairs.into_iter().flatten().collect();
        if pairs.is_empty() {
            let cause = problems.first().map_or("the table names none", String::as_str);
            return Err(Error::Invalid(format!("no latent has a mate to search for ({cause})")));
        }
        let distances = |query: &Option<IndexQuery>, key: &Option<IndexKey>| {
            let both = query.as_ref().zip(key.as_ref());
            both.map_or([0.0; 2], |(query, key)| {
                [query.class_distance(key), query.flow_distance(key)]
            })
        };
        let row =
            |(query, _): &Pair| keys.iter().map(|key| distances(query, key)).collect::<Vec<_>>();
        Ok(Self {
            source,
            mates: pairs.iter().map(|(query, mate)| distances(query, mate)).collect(),
            all: pairs.par_iter().flat_map_iter(row).collect(),
            partial: pairs
                .iter()
                .filter(|p| !p.0.as_ref().is_some_and(IndexQuery::is_whole))
                .count(),
            problems,
        })
    }

    /// The share of the gallery searched, and the mates kept.
    pub fn passing(&self, limits: Limits) -> [Rate; 2] {
        let passes = |&[class, flow]: &[f32; 2]| class <= limits.class && flow <= limits.flow;
        [&self.all, &self.mates].map(|distances| Rate::of(distances.iter().map(passes)))
    }

    pub fn findings(&self, limits: Limits) -> Findings {
        let mut findings = Findings::new(self.source.clone());
        findings.problems = self.problems.clone();
        let [searched, kept] = self.passing(limits);
        findings.notes.push(format!(
            "The two filters leave out {:.0}% of the gallery, and keep {} of {} mates.",
            100.0 * (1.0 - searched.share()),
            kept.count,
            kept.total
        ));
        findings.notes.push("The flow is indexed by sparse FOMFE: 20 of 121 Fourier coefficients for its cosine, and 20 for its sine.".into());
        findings.notes.extend((self.partial > 0).then(|| format!(
            "{} of {} probes show only part of a finger. They keep every class that they might be, and pass the flow filter.",
            self.partial,
            self.mates.len()
        )));
        let columns = ["filter", "searched %", "fold", "mates kept %", "mates lost"];
        let mut table = Listing::new("filters", "What each filter lets through", columns);
        let (x, y) = (Axis::percent("Share of the gallery searched"), Axis::percent("Mates kept"));
        let mut chart = Chart::new("Mates kept against the share searched", x, y);
        let point = |limits| self.passing(limits).map(Rate::share);
        let filters = [
            ("Class bins", Limits { flow: f32::MAX, ..limits }),
            ("FOMFE", Limits { class: f32::MAX, ..limits }),
            ("Both", limits),
        ];
        for (index, (name, chosen)) in filters.into_iter().enumerate() {
            let [searched, kept] = self.passing(chosen);
            table.row([
                name.to_owned(),
                format!("{:.1}", 100.0 * searched.share()),
                format!("{:.1}", searched.total as f64 / searched.count.max(1) as f64),
                format!("{:.1}", 100.0 * kept.share()),
                (kept.total - kept.count).to_string(),
            ]);
            let sweep = (1..=50).map(|step| match (index, step as f32 / 50.0) {
                (0, class) => Limits { class, ..chosen },
                (_, share) => Limits { flow: 0.25 + 1.5 * share * share, ..chosen },
            });
            chart = chart.series(Series::line(in_words(name), sweep.map(point)).colour(index));
            chart = chart.series(Series::points("", [point(chosen)]).colour(index));
        }
        findings.tables.push(table);
        findings.chart("mates", chart.note("Dots mark the limits in force."));
        findings
    }
}
