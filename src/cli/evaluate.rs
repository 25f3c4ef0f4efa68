use std::path::{Path, PathBuf};

use casework::report::validation_pdf;
use casework::validation::{Criteria, Earlier, Inputs, Validation};
use engine::evaluation;
use engine::evaluation::{Setup, charts};
use engine::formats::ResultKind::{Plot, Report, Table};
use engine::formats::{markup_path, write_atomic};
use engine::gallery::{Gallery, STANDS_OUT, SearchRequest};
use engine::render::Chart;
use engine::stats::Cmc;

use super::inputs::protect;
use super::options::{AnalysisArgs, DepthArgs, MatchingArgs, count};
use super::scores::MatcherArgs;
use super::{Console, Outcome, usage};

/// Search latents whose mates are known, and print the CMC
#[derive(clap::Args)]
pub struct Args {
    /// A gallery file or a nats:// address
    gallery: PathBuf,
    /// A table of latent, mate and, optionally, group. The latents lie beside it
    #[arg(value_name = "TRUTH.csv")]
    truth: PathBuf,
    /// The last rank to report
    #[arg(long, value_name = "N", default_value_t = SearchRequest::default().top, value_parser = count(100_000))]
    top: usize,
    /// Draw the CMC, or write its points if FILE ends in .csv
    #[arg(long, value_name = "FILE.png", value_parser = chart_file)]
    plot: Option<PathBuf>,
    /// Draw the ROC
    #[arg(long, value_name = "FILE.png", value_parser = chart_file)]
    roc: Option<PathBuf>,
    /// Draw FNIR against FPIR
    #[arg(long, value_name = "FILE.png", value_parser = chart_file)]
    open_set: Option<PathBuf>,
    /// Write each latent's rank, scores and quality
    #[arg(long, value_name = "FILE.csv")]
    outcomes: Option<PathBuf>,
    /// Write a validation report: version, hashes, rows left out, error rates and every latent
    #[arg(long, value_name = "FILE.pdf", value_parser = pdf_file)]
    report: Option<PathBuf>,
    /// The laboratory's pass criteria: a table of measure, limit and, optionally, group and judged
    #[arg(long, value_name = "FILE.csv", requires = "report")]
    criteria: Option<PathBuf>,
    /// Compare with an earlier run, latent by latent: its report, or its table of outcomes
    #[arg(long, value_name = "FILE", requires = "report")]
    earlier: Option<PathBuf>,
    /// Take each latent's orientation field from DIR/NAME.csv, as `flow` writes it
    #[arg(long, value_name = "DIR", conflicts_with_all = ["method", "hypotheses", "auto"])]
    flow: Option<PathBuf>,
    /// Count each non-mate N times against every shortlist, as a gallery N times larger would
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = count(u32::MAX.into()))]
    crowd: usize,
    #[command(flatten)]
    matcher: MatcherArgs,
    #[command(flatten)]
    depth: DepthArgs,
    #[command(flatten)]
    analysis: AnalysisArgs,
    #[command(flatten)]
    matching: MatchingArgs,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let gallery = Gallery::open(&args.gallery)?;
    let trials = evaluation::read_truth(&args.truth)?;
    evaluation::unused_truth(&args.truth).inspect(|text| console.warn(args.truth.display(), text));
    let latents = trials.iter().filter_map(|trial| trial.path.clone());
    let latents = latents.flat_map(|image| [markup_path(&image), image]);
    let outputs = [&args.plot, &args.roc, &args.open_set, &args.outcomes, &args.report];
    let tables =
        [&args.truth, &args.gallery].into_iter().chain(&args.criteria).chain(&args.earlier);
    for input in latents.chain(tables.cloned()) {
        outputs.into_iter().flatten().try_for_each(|output| protect(&input, output))?;
    }
    let kinds = [Plot, Plot, Plot, Table(evaluation::OUTCOMES_START), Report];
    for (output, kind) in outputs.into_iter().zip(kinds) {
        output.iter().try_for_each(|output| console.overwrite.check(output, kind))?;
    }
    let request = SearchRequest {
        params: args.analysis.params(),
        options: args.matching.options(),
        top: args.top,
        depth: args.depth.depth(),
        matcher: args.matcher.panel()?.map(Into::into),
        ..SearchRequest::default()
    };
    let setup = Setup { request, ppi: console.ppi, flow: args.flow, crowd: args.crowd };
    setup.check().map_err(usage)?;
    let criteria = args.criteria.as_deref().map(Criteria::read).transpose()?.unwrap_or_default();
    let earlier = args.earlier.as_deref().map(Earlier::read).transpose()?;
    for criterion in &criteria.0 {
        if let Some(cause) = criterion.obstacle(&trials, args.top, earlier.is_some()) {
            return Err(usage(format!("\"{criterion}\" cannot be judged: {cause}")));
        }
    }
    let matcher = args.matcher.describe()?;
    let hash = |_| Inputs::take(&gallery, Some(&args.truth), &trials, setup.flow.as_deref());
    let inputs = args.report.as_ref().map(hash).transpose()?;
    let outcomes =
        console.working("Searching", |p| evaluation::run(&gallery, &trials, &setup, p, |_| {}))?;
    let curves = evaluation::cmc_by_group(&outcomes);
    let open_set = evaluation::open_set(&outcomes);
    console.note(format_args!("{}; no filter", gallery.summary()?));
    report_exceptions(console, &outcomes);
    if let Some(rates) = open_set.as_ref() {
        let threshold = f64::from(evaluation::rarity(STANDS_OUT));
        console.note(format_args!(
            "At a chance of {STANDS_OUT}: FPIR {:.1}%, FNIR {:.1}% at rank 1",
            100.0 * rates.false_positives(threshold).share(),
            100.0 * rates.false_negatives(threshold).share(),
        ));
    }

    let named = curves.iter().map(|(name, cmc)| (name.as_str(), cmc));
    let roc = args.roc.as_ref().and_then(|_| evaluation::roc(&outcomes));
    for (file, chart) in [
        (args.plot, Some(charts::cmc(named, args.top))),
        (args.roc, roc.map(|roc| charts::roc([("all", &roc)]))),
        (args.open_set, open_set.map(|rates| charts::open_set([("all", &rates)]))),
    ] {
        let chart = chart.map(|chart| match evaluation::missing_mates_note(&outcomes) {
            Some(missing) => Chart { note: format!("{missing} {}", chart.note), ..chart },
            None => chart,
        });
        match (file, chart) {
            (Some(file), Some(chart)) => drop(console.accept(file.display(), chart.save(&file))),
            (Some(file), None) => console.refuse(file.display(), "it needs mates and non-mates"),
            (None, _) => {}
        }
    }
    if let Some(file) = &args.outcomes {
        console.accept(file.display(), evaluation::write_outcomes(file, &outcomes));
    }
    if let Some((file, inputs)) = args.report.as_deref().zip(inputs) {
        let validation =
            Validation::new(inputs, (&setup, &matcher), outcomes, &criteria, earlier.as_ref());
        write_report(console, file, &validation);
    }
    print_cmc(console, &curves, args.top)
}

/// A criterion that is not met makes the status 1, so that a script can stop an upgrade.
fn write_report(console: &Console, file: &Path, validation: &Validation) {
    validation.difference.iter().for_each(|difference| console.note(difference));
    for judgement in validation.judgements.iter().filter(|judgement| !judgement.is_met()) {
        console.fault(format_args!("not met: {}. {}", judgement.criterion, judgement.finding()));
    }
    let written = validation_pdf(validation).and_then(|pdf| Ok(write_atomic(file, &pdf)?));
    if console.accept(file.display(), written).is_some() {
        console.note(format_args!("{}: {}", file.display(), validation.standing()));
    }
}

fn report_exceptions(console: &Console, outcomes: &[evaluation::Outcome]) {
    for evaluation::Outcome { trial, mated, failure, warnings, .. } in outcomes {
        warnings.iter().for_each(|warning| console.warn(&trial.latent, warning));
        if let Some(cause) = failure {
            console.refuse(&trial.latent, cause);
        }
        if let Some(mate) = trial.mate.as_ref().filter(|_| !mated) {
            console.warn(&trial.latent, format_args!("its mate {mate} is not in the gallery"));
        }
    }
    let skipped = outcomes.iter().flat_map(|outcome| &outcome.skipped);
    let skipped: std::collections::BTreeMap<_, _> = skipped.map(|s| (&s.name, &s.cause)).collect();
    skipped.into_iter().for_each(|(name, cause)| console.refuse(name, cause));
    let mateless = outcomes.iter().filter(|outcome| !outcome.mated);
    let mateless: Vec<&str> = mateless.map(|outcome| outcome.trial.latent.as_str()).collect();
    if !mateless.is_empty() {
        let (count, names) = (mateless.len(), mateless.join(", "));
        console.note(format_args!("{count} with no mate, left out of the rates: {names}"));
    }
}

/// Programs get every rank; people get a few.
fn print_cmc(console: &Console, curves: &[(String, Cmc)], top: usize) -> Outcome {
    let shown =
        |rank: &usize| console.csv || *rank == top || [1, 5, 10, 20, 50, 100].contains(rank);
    let mut table = console.table(&["group", "rank", "rate", "n", "low95", "high95"]);
    for (group, cmc) in curves.iter().filter(|(_, cmc)| cmc.mated() > 0) {
        for rank in (1..=top).filter(shown) {
            let (rate, [low, high]) = (cmc.at(rank).share(), cmc.at(rank).interval());
            let [rate, low, high] = [rate, low, high].map(|share| format!("{share:.4}"));
            table.row(&[group, &rank, &rate, &cmc.mated(), &low, &high])?;
        }
    }
    Ok(table.finish()?)
}

fn pdf_file(text: &str) -> Result<PathBuf, &'static str> {
    let file = PathBuf::from(text);
    match file.parent().filter(|folder| !folder.as_os_str().is_empty()) {
        _ if !text.to_lowercase().ends_with(".pdf") => Err("the name must end in .pdf"),
        Some(folder) if !folder.is_dir() => Err("its folder does not exist"),
        _ => Ok(file),
    }
}

/// Checked before the searches, which can take long.
fn chart_file(text: &str) -> Result<PathBuf, &'static str> {
    let known = [".png", ".csv"].iter().any(|ending| text.to_lowercase().ends_with(ending));
    known.then(|| text.into()).ok_or("the name must end in .png or .csv")
}
