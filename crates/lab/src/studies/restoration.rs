//! What masking, restoration and their fusion win back from a Z-cut (Yoon, 2014).

use std::f32::consts::TAU;

use engine::evaluation::{Trial, charts};
use engine::gallery::{CandidateList, Error, Gallery, PrintId, SearchRequest};
use engine::geometry::Point;
use engine::pattern::alteration::{Reading, ZCut};
use engine::progress::Progress;
use engine::stats::{Cmc, Outcome};
use engine::synth::{Alteration, Surgery};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;

use super::beside::with_mates;
use super::{Findings, Listing, Source, StudyError};

const SEARCHES: [&str; 5] = ["before the cut", "whole", "masked", "restored", "highest rank"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Protocol {
    pub surgery: Surgery,
    /// The furthest that a marked point lies from the true cut, in the image's pixels.
    pub marking_error: f32,
    /// The scale of prints that state none.
    pub ppi: Option<f32>,
}

/// The generator gives each trial's print a Z-cut, which is then marked with some error.
pub fn study(
    gallery: &Gallery,
    trials: &[Trial],
    protocol: &Protocol,
    progress: &Progress,
) -> Result<Findings, StudyError> {
    gallery.refresh(progress)?;
    let mut problems = Vec::new();
    let trials = with_mates(trials, gallery, &mut problems)?;
    progress.start(trials.len());
    let each = trials
        .par_iter()
        .enumerate()
        .map(|(place, &trial)| progress.step(|| outcomes(gallery, trial, place, protocol)));
    let results: Vec<_> = each.collect::<Result<_, _>>()?;
    let source = format!(
        "the generator's Z-cuts, marked to within {} pixels. {}",
        protocol.marking_error,
        gallery.summary()?
    );
    let mut findings = Findings::new(Source::Simulated(source));
    let failures = trials.iter().zip(&results).filter_map(|((trial, _), result)| {
        Some(format!("{}: {}", trial.latent, result.as_ref().err()?))
    });
    findings.problems = problems.into_iter().chain(failures).collect();

    let last = SearchRequest::default().top;
    let curve = |place: usize| {
        Cmc::new(
            results.iter().map(|result| result.as_ref().map_or(Outcome::Miss, |all| all[place])),
        )
    };
    let curves: Vec<Cmc> = (0..SEARCHES.len()).map(curve).collect();
    let mut table = Listing::new(
        "misses",
        "Mates that are missed",
        ["search", "at rank 1", &format!("at rank {last}"), "of"],
    );
    for (name, cmc) in SEARCHES.iter().zip(&curves) {
        let counts = [cmc.mated() - cmc.at(1).count, cmc.mated() - cmc.at(last).count, cmc.mated()];
        table.row([name.to_string()].into_iter().chain(counts.map(|count| count.to_string())));
    }
    findings.tables.push(table);
    findings.chart("cmc", charts::cmc(SEARCHES.into_iter().zip(&curves), last));
    Ok(findings)
}

fn outcomes(
    gallery: &Gallery,
    (trial, mate): (&Trial, Option<PrintId>),
    place: usize,
    protocol: &Protocol,
) -> Result<[Outcome; 5], Error> {
    let Some(mate) = mate else { return Ok([Outcome::NoMate; 5]) };
    let latent = trial.load(protocol.ppi).map_err(Error::Invalid)?;
    let (print, markup) = (latent.print.ok_or(Error::NoImage)?, latent.markup);
    let seed = protocol.surgery.seed.wrapping_add(place as u64);
    let altered = Alteration::ZCut.apply(&print, &Surgery { seed, ..protocol.surgery });
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    let mut slip = || {
        Point::new(protocol.marking_error * random.random::<f32>().sqrt(), 0.0)
            .rotated(TAU * random.random::<f32>())
    };
    let cut = altered.cuts.map(|cuts| ZCut(cuts.map(|at| at + slip())));
    let readings = Reading::all_of((&altered.print, &markup), None, cut.as_ref())
        .map_err(|cause| Error::Invalid(cause.to_string()))?;

    let search = |readings: &[_]| {
        gallery.search_altered(readings, &SearchRequest::default(), &Progress::default())
    };
    let (before, after) = (search(&[(Reading::Whole, print, markup)])?, search(&readings)?);
    let outcome = |list: &CandidateList| {
        // Ties count against the mate.
        let own = list.candidates.iter().find(|candidate| candidate.entry.id == mate);
        let last_tied =
            own.and_then(|own| list.candidates.iter().rfind(|other| other.score == own.score));
        last_tied.map_or(Outcome::Miss, |candidate| Outcome::Rank(candidate.rank))
    };
    let [whole, masked, restored] = Reading::ALL.map(|reading| {
        after
            .lists
            .iter()
            .find(|(own, _)| *own == reading)
            .map_or(Outcome::Miss, |(_, list)| outcome(list))
    });
    Ok([outcome(&before.fused), whole, masked, restored, outcome(&after.fused)])
}
