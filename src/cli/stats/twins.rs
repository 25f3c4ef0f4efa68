//! `ridgeline stats twins`.

use std::path::PathBuf;

use lab::studies::twins::{Scores, Study};

use super::{Console, Outcome, Output, count, finite, save_scores};

/// How alike the prints of twins are, beside those of strangers
///
/// Tables: errors, scores, tests, classes. Charts: distributions, accepts, roc.
#[derive(clap::Args)]
pub struct Args {
    /// Scores `kind,score[,class_a,class_b]`, or prints `print,subject,twin[,finger,class]`
    /// [default: simulated scores]
    #[arg(value_name = "TABLE", group = "data")]
    file: Option<PathBuf>,
    /// Simulate the scores of this many twin pairs [default: 500]
    #[arg(long, value_name = "PAIRS", group = "data", value_parser = count(1, Scores::MAX_SIMULATED_PAIRS))]
    simulate: Option<usize>,
    /// Generate the prints of this many twin pairs, and score them
    #[arg(long, value_name = "PAIRS", group = "data", value_parser = count(2, 2000))]
    generate: Option<usize>,
    /// Accept pairs at or above this score [default: what 1% of unrelated pairs reach]
    #[arg(long, value_name = "SCORE", allow_negative_numbers = true, value_parser = finite)]
    threshold: Option<f64>,
    /// Save the scores as a table that this command reads
    #[arg(long, value_name = "FILE")]
    save_scores: Option<PathBuf>,
    /// Seeds the random choices: one seed gives one result
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let input = args.file.as_deref();
    let scores = match (input, args.generate) {
        (Some(path), _) => {
            console.working("Scoring", |progress| Scores::read(path, console.ppi, progress))?
        }
        (_, Some(pairs)) => {
            console.working("Scoring", |progress| Scores::generated(pairs, args.seed, progress))?
        }
        _ => Scores::simulated(args.simulate.unwrap_or(Scores::USUAL_PAIRS), args.seed),
    };
    save_scores(args.save_scores.as_deref(), input, console, |out| scores.write_csv(out))?;
    let study = Study::new(&scores)?;
    args.output.show(
        &study.findings(args.threshold.unwrap_or_else(|| study.usual_threshold())),
        input,
        console,
    )
}
