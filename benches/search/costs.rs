//! What one print costs at each step, on one core, beside NBIS.

use std::hint::black_box;
use std::path::{Path, PathBuf};

use engine::formats;
use engine::gallery::{Gallery, Latent, SearchRequest};
use engine::matching::{CoarseRidges, Depth, Probe, STAGES, Signature, Stage, Template};
use engine::print::Markup;
use engine::progress::Progress;
use engine::synth::Finger;

use crate::clock::one_core;
use crate::galleries::{SEED, exemplar};
use crate::{Outcome, nbis};

/// How many rolled prints are timed.
const SAMPLE: usize = 200;

/// Steps that take microseconds go over the sample this many times.
const ROUNDS: usize = 12;

/// A thorough search's may read the mark at a second scale too.
pub fn probe(latent: &Path, depth: Depth) -> Outcome<Probe> {
    let latent = Latent::open(latent, None)?.remove(0);
    Ok(SearchRequest { depth, ..SearchRequest::default() }
        .query(&latent, &Progress::default())?
        .probe)
}

/// Applies `step` to each of `inputs`. Returns the results, and the seconds for one.
fn each<I: Sync, T: Send>(
    inputs: &[I],
    step: impl Fn(&I) -> Outcome<T> + Send,
) -> Outcome<(Vec<T>, f64)> {
    let (results, seconds) = one_core(move || inputs.iter().map(step).collect())?;
    Ok((results, seconds / inputs.len() as f64))
}

/// The seconds for one call of `score`, over all pairs.
fn per_pair<P: Sync, E: Sync>(
    probes: &[P],
    exemplars: &[E],
    score: impl Fn(&P, &E) -> f32 + Sync,
) -> Outcome<f64> {
    let against_all = |probe: &P| Ok(exemplars.iter().map(|e| score(probe, e)).sum::<f32>());
    Ok(black_box(each(probes, against_all)?).1 / exemplars.len() as f64)
}

/// Returns bozorth3's comparisons a second.
pub fn report(latents: &[PathBuf]) -> Outcome<f64> {
    let prints: Vec<_> = (0..SAMPLE).map(|n| Finger::new(SEED, n as u64).rolled(0).print).collect();
    let files = (0..SAMPLE).map(exemplar).collect::<Outcome<Vec<_>>>()?;
    let unmarked = Markup::default();
    let (theirs, mindtct) = each(&prints, |print| nbis::extract(print, &unmarked))?;
    let (templates, extract) = each(&prints, |print| Ok(Template::extract(print, &unmarked)?))?;
    let folder = tempfile::tempdir()?;
    let gallery = Gallery::open_or_create(folder.path().join("sample.db"))?;
    let enroll = || Ok(gallery.enroll(&files, &Progress::default())?);
    let enrolment = one_core(enroll)?.1 / SAMPLE as f64;

    let (probes, analysis) = each(latents, |path| probe(path, Depth::Quick))?;
    let (thorough_probes, _) = each(latents, |path| probe(path, Depth::Thorough))?;
    let (their_probes, _) = each(latents, |path| {
        let (print, markup) = formats::load_print(path, None)?;
        nbis::extract(&print, &markup)
    })?;
    let bozorth3 = per_pair(&their_probes, &theirs, |a, b| nbis::match_score(a, b) as f32)?;
    let signatures: Vec<_> = templates.iter().flat_map(Template::signatures).collect();
    let scan = per_pair(&probes, &signatures.repeat(ROUNDS), Probe::scan)?;
    let stored: Vec<_> = templates.iter().map(Template::to_bytes).collect();
    let (_, decode) = each(&stored, |bytes| Ok(Template::from_bytes(bytes)?))?;

    println!("\n| On one core | Each | Against |\n|---|---|---|");
    let row = |step: &str, seconds: f64, against: String| match seconds < 1e-3 {
        true => println!("| {step} | {:.1} µs | {against} |", seconds * 1e6),
        false => println!("| {step} | {:.1} ms | {against} |", seconds * 1e3),
    };
    let of_mindtct = |seconds: f64| format!("{:.2} of mindtct's time", seconds / mindtct);
    row("mindtct", mindtct, String::new());
    row("Extracting a template", extract, of_mindtct(extract));
    row("Enrolling: also decoding, hashing, screening, storing", enrolment, of_mindtct(enrolment));
    row("From a latent's file to its first probe", analysis, String::new());
    row("bozorth3", bozorth3, format!("{:.0} a second", bozorth3.recip()));
    let (pace, limit) = (size_of::<Signature>() as f64 / scan / 1e9, memory_bandwidth()? / 1e9);
    row("Scan", scan, format!("{pace:.1} GB/s of the {limit:.1} that memory gives"));
    let kilobytes = stored.iter().map(Vec::len).sum::<usize>() / SAMPLE / 1000;
    row("Decoding a template", decode, format!("{kilobytes} kB"));
    let coarse: Vec<_> =
        templates.iter().map(|t| (t.signatures()[0], CoarseRidges::of(t))).collect();
    for (depth, &stage) in [Depth::Quick, Depth::Thorough]
        .into_iter()
        .flat_map(|depth| STAGES.iter().map(move |stage| (depth, stage)))
    {
        let probes = if depth == Depth::Quick { &probes } else { &thorough_probes };
        let (seconds, reading) = match stage {
            Stage::CoarseTrace => (
                per_pair(probes, &coarse, |probe, (signature, ridges)| {
                    probe.coarse_trace(depth, signature, ridges)
                })?,
                0.0,
            ),
            _ => (
                per_pair(probes, &templates, |probe, template| {
                    probe.rescore((depth, stage), template, 0).score
                })?,
                decode,
            ),
        };
        let count = stage.shortlist(depth);
        let whole = (seconds + reading) * count as f64;
        row(&format!("{depth:?} {stage:?}"), seconds, format!("{whole:.2} s for {count}"));
    }
    Ok(bozorth3.recip())
}

/// Bytes a second that one core reads from far beyond its caches.
fn memory_bandwidth() -> Outcome<f64> {
    let words = vec![1_u64; 64 << 20];
    let sum = || Ok(black_box(&words).iter().copied().fold(0, u64::wrapping_add));
    Ok(size_of_val(&words[..]) as f64 / black_box(one_core(sum)?).1)
}
