//! `ridgeline stats persistence`.

use std::path::PathBuf;

use clap::builder::TypedValueParser;
use engine::print::Position;
use lab::studies::persistence::{
    Fingers, ModelName, Options, Published, Scores, Simulation, Study,
};

use super::{Console, Outcome, Output, count, finite, save_scores};

/// How genuine scores change over the years, by two-level models
///
/// Tables: parameters, models, decision, outliers, subjects. Charts: trend, decision, subjects,
/// subject, residuals, normality.
#[derive(clap::Args)]
pub struct Args {
    /// Scores `subject,interval,score[,age,quality,sex,race,finger,pair]`, or prints
    /// `print,subject,date[,finger,born,age,quality,sex,race]` [default: simulated scores]
    #[arg(value_name = "TABLE", conflicts_with_all = ["simulate", "from"])]
    file: Option<PathBuf>,
    /// Simulate this many subjects
    #[arg(long, value_name = "SUBJECTS", default_value_t = Simulation::default().subjects, value_parser = count(1, Simulation::MAX_SUBJECTS))]
    simulate: usize,
    /// The published model that the simulation draws from
    #[arg(long, value_name = "MODEL", ignore_case = true, default_value = "D")]
    from: Published,
    /// The model shown in full. A: no covariate; BT: interval; BA: age; BQ: quality; CG: interval
    /// and sex; CR: interval and race; D: interval, age and quality
    #[arg(long, ignore_case = true, default_value = "BT")]
    model: ModelName,
    /// The finger to study, from 1 to 10 [default: 2, the right index, or else the first]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=10).try_map(|code| code.to_string().parse::<Position>()))]
    finger: Option<Position>,
    /// Study the sum of all fingers' scores
    #[arg(long, conflicts_with = "finger")]
    fused: bool,
    /// Bring the scores to mean 0 and deviation 1 first
    #[arg(long)]
    standardise: bool,
    /// Add the logistic model of accepting pairs above this score
    #[arg(long, value_name = "SCORE", allow_negative_numbers = true, value_parser = finite)]
    threshold: Option<f64>,
    /// Take intervals from this many bootstrap samples of subjects, such as 1000
    #[arg(long, value_name = "SAMPLES", value_parser = count(100, 100_000))]
    bootstrap: Option<usize>,
    /// Whose trend the `subject` chart shows [default: the farthest from the rest]
    #[arg(long, value_name = "NAME")]
    subject: Option<String>,
    /// Save the scores as a table that this command reads
    #[arg(long, value_name = "FILE")]
    save_scores: Option<PathBuf>,
    /// Say how long the fit of the chosen model took
    #[arg(long)]
    time: bool,
    /// Seeds the random choices: one seed gives one result
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    output: Output,
}

pub fn run(mut args: Args, console: &Console) -> Outcome {
    let input = args.file.as_deref();
    let ten_fingers = args.fused || args.finger.is_some();
    let scores = match input {
        Some(path) => {
            console.working("Scoring", |progress| Scores::read(path, console.ppi, progress))?
        }
        None => {
            Simulation { subjects: args.simulate, truth: args.from, ten_fingers, seed: args.seed }
                .scores()
        }
    };
    save_scores(args.save_scores.as_deref(), input, console, |out| scores.write_csv(out))?;

    let options = Options {
        model: args.model,
        fingers: if args.fused {
            Fingers::Fused
        } else {
            args.finger.map_or(Fingers::Usual, Fingers::One)
        },
        standardise: args.standardise,
        threshold: args.threshold,
        bootstrap: args.bootstrap.unwrap_or(0),
        seed: args.seed,
    };
    let study = console.working("Fitting", |progress| Study::run(&scores, &options, progress))?;
    if args.time {
        console.note(format_args!("fitted in {:.3} s", study.fit_time.as_secs_f64()));
    }
    let mut findings = study.findings();
    if let Some(name) = &args.subject {
        findings.chart("subject", study.subject_chart(name)?);
        args.output.chart.get_or_insert_with(|| "subject".into());
    }
    args.output.show(&findings, input, console)
}
