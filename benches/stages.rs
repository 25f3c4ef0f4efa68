//! What each stage of the cascade contributes: `cargo bench --bench stages -- GALLERY TRUTH.csv`.
//! `docs/figures.md` explains the table.

use std::path::PathBuf;

use clap::Parser;
use engine::analysis::{Analysis, Params};
use engine::evaluation::{Trial, read_truth};
use engine::gallery::{Filter, Gallery, Latent};
use engine::matching::{Depth, MatchParams, Probe, STAGES, SearchOptions, Template};
use engine::progress::Progress;
use rayon::prelude::*;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

#[derive(Parser)]
struct Args {
    gallery: PathBuf,
    truth: PathBuf,
    /// Given by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

const ROWS: [&str; 7] = [
    "Scan of minutia codes",
    "+ Coarse trace",
    "+ Partial trace",
    "+ Full trace: the default",
    "The default without the overlay",
    "The default with the overlay for every latent",
    "The default with one hypothesis",
];

fn main() -> Outcome {
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let args = Args::parse();
    let gallery = Gallery::open(&args.gallery)?;
    let entries = gallery.entries(&Filter::default(), 0, gallery.summary()?.prints)?;
    let templates: Vec<Template> =
        entries.iter().map(|entry| gallery.template(entry.id)).collect::<Result<_, _>>()?;
    let trials = read_truth(&args.truth)?;
    let ranks_of = |trial: &Trial| {
        let mate = entries.iter().position(|entry| Some(&entry.name) == trial.mate.as_ref())?;
        let latent = Latent::open(trial.path.as_ref()?, None).ok()?.pop()?;
        mate_ranks(
            &latent.analyse(&Params::default(), &Progress::default()).ok()?,
            &templates,
            mate,
        )
    };
    let ranks: Vec<Vec<usize>> = trials.par_iter().filter_map(ranks_of).collect();
    println!("| Ranked by | Rank 1 | Rank 20 |\n|---|---|---|");
    for (row, name) in ROWS.iter().enumerate() {
        let within = |rank| {
            100.0 * ranks.iter().filter(|ranks| ranks[row] <= rank).count() as f32
                / trials.len() as f32
        };
        println!("| {name} | {:.1} | {:.1} |", within(1), within(20));
    }
    Ok(())
}

/// The mate's rank for each of [`ROWS`].
fn mate_ranks(analysis: &Analysis, templates: &[Template], mate: usize) -> Option<Vec<usize>> {
    let options = SearchOptions::default();
    let overlaid = |below_minutiae| {
        let mut params = MatchParams::default();
        params.thorough.partial_trace.overlay_below = below_minutiae;
        params.thorough.full_trace.overlay_below = below_minutiae;
        Probe::new(analysis, &options).map(|probe| probe.with_params(&params))
    };
    let mut ranks = cascade(&Probe::new(analysis, &options).ok()?, templates, mate);
    for variant in [
        overlaid(0),
        overlaid(usize::MAX),
        Probe::new(analysis, &SearchOptions { hypothesis: Some(0), ..options.clone() }),
    ] {
        ranks.push(
            variant
                .ok()
                .and_then(|probe| cascade(&probe, templates, mate).pop())
                .unwrap_or(usize::MAX),
        );
    }
    Some(ranks)
}

/// The mate's rank after the scan and after each later stage. Ties count against it.
fn cascade(probe: &Probe, templates: &[Template], mate: usize) -> Vec<usize> {
    let mut list: Vec<(f32, usize)> =
        templates.iter().map(|template| probe.scan(&template.signatures()[0])).zip(0..).collect();
    let rank = |list: &mut Vec<(f32, usize)>| {
        list.sort_by(|a, b| b.0.total_cmp(&a.0).then((a.1 == mate).cmp(&(b.1 == mate))));
        list.iter().position(|&(_, print)| print == mate).map_or(usize::MAX, |place| place + 1)
    };
    let mut ranks = vec![rank(&mut list)];
    for &stage in STAGES {
        list.truncate(stage.shortlist(Depth::Thorough));
        list.iter_mut().for_each(|(score, print)| {
            *score = probe.rescore((Depth::Thorough, stage), &templates[*print], 0).score
        });
        ranks.push(rank(&mut list));
    }
    ranks
}
