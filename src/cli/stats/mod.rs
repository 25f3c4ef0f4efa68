//! `ridgeline stats`: studies that print their findings in one way.

mod alteration;
mod fingercode;
mod fusion;
mod individuality;
mod patterns;
mod persistence;
mod restoration;
mod twins;
mod verification;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use engine::formats;
use lab::studies::{Findings, Listing};

use super::inputs::protect;
use super::{Console, Outcome, refuse_each, usage};

/// Studies: individuality, twins, persistence, and the error rates of each method
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    study: Study,
}

#[derive(clap::Subcommand)]
enum Study {
    Individuality(individuality::Args),
    Twins(twins::Args),
    Persistence(persistence::Args),
    Models(patterns::Models),
    Classes(patterns::Classes),
    Indexing(patterns::Indexing),
    Fingercode(fingercode::Args),
    Fusion(fusion::Args),
    Verification(verification::Args),
    Alteration(alteration::Args),
    Restoration(restoration::Args),
}

pub fn run(args: Args, console: &Console) -> Outcome {
    match args.study {
        Study::Individuality(args) => individuality::run(args, console),
        Study::Twins(args) => twins::run(args, console),
        Study::Persistence(args) => persistence::run(args, console),
        Study::Models(args) => args.run(console),
        Study::Classes(args) => args.run(console),
        Study::Indexing(args) => args.run(console),
        Study::Fingercode(args) => fingercode::run(args, console),
        Study::Fusion(args) => fusion::run(args, console),
        Study::Verification(args) => verification::run(args, console),
        Study::Alteration(args) => alteration::run(args, console),
        Study::Restoration(args) => restoration::run(args, console),
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
struct Output {
    /// Print only this table. With --csv, the default is the first
    #[arg(long, value_name = "NAME")]
    table: Option<String>,
    /// Save a chart, as a .png picture or as .csv numbers
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// The chart that --plot saves [default: the first]
    #[arg(long, value_name = "NAME", requires = "plot")]
    chart: Option<String>,
}

impl Output {
    /// `input` is the table that was read, which no output may replace.
    fn show(&self, findings: &Findings, input: Option<&Path>, console: &Console) -> Outcome {
        let tables: Vec<&Listing> = match &self.table {
            Some(name) => vec![named(
                name,
                "table",
                findings.tables.iter().map(|table| (table.name, table)),
                findings,
            )?],
            None => findings
                .tables
                .iter()
                .filter(|table| !table.long)
                .take(if console.csv { 1 } else { usize::MAX })
                .collect(),
        };
        if let Some(path) = &self.plot {
            let first = findings.charts.first().map_or("", |chart| chart.0);
            let charts = findings.charts.iter().map(|(name, chart)| (*name, chart));
            input.map_or(Ok(()), |input| protect(input, path))?;
            console.overwrite.check(path, formats::ResultKind::Plot)?;
            named(self.chart.as_deref().unwrap_or(first), "chart", charts, findings)?.save(path)?;
        }
        refuse_each(&findings.problems, console);

        // For people the source and the caveat are part of the result, and stay with it in a file.
        let remarks = [findings.source.to_string()]
            .into_iter()
            .chain(findings.notes.clone())
            .chain(findings.caveat.map(String::from));
        for remark in remarks {
            if console.csv { console.note(remark) } else { console.line(remark)? }
        }
        for listing in tables {
            if !console.csv {
                console.line(format_args!(
                    "\n{}{}",
                    listing.title,
                    if listing.rows.is_empty() { "\nnone" } else { "" }
                ))?;
            }
            let mut table =
                console.table(&listing.columns.iter().map(String::as_str).collect::<Vec<_>>());
            for row in &listing.rows {
                table.row(&row.iter().map(|cell| cell as &dyn Display).collect::<Vec<_>>())?;
            }
            table.finish()?;
        }
        Ok(())
    }
}

fn named<'a, T>(
    name: &str,
    kind: &str,
    choices: impl Iterator<Item = (&'a str, T)> + Clone,
    findings: &Findings,
) -> Outcome<T> {
    let found = choices.clone().find(|choice| choice.0.eq_ignore_ascii_case(name));
    found.map(|choice| choice.1).ok_or_else(|| {
        let known = choices.map(|choice| choice.0).collect::<Vec<_>>().join(", ");
        let message = format!("this run has no {kind} named '{name}'; it has {known}");
        // What was asked for may be missing because it failed.
        findings
            .problems
            .last()
            .map_or_else(|| usage(&message), |problem| format!("{message} ({problem})").into())
    })
}

/// Saves a study's scores, if a file is named.
fn save_scores(
    output: Option<&Path>,
    input: Option<&Path>,
    console: &Console,
    write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>,
) -> Outcome {
    let Some(output) = output else { return Ok(()) };
    input.map_or(Ok(()), |input| protect(input, output))?;
    let mut bytes = Vec::new();
    write(&mut bytes)?;
    let header =
        String::from_utf8_lossy(bytes.split_inclusive(|&b| b == b'\n').next().unwrap_or(b"\n"));
    Ok(console.overwrite.write(output, formats::ResultKind::Table(&header), &bytes)?)
}

fn finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|value: &f64| value.is_finite()).ok_or("give a number")
}

fn positive(text: &str) -> Result<f64, &'static str> {
    finite(text).ok().filter(|&value| value > 0.0).ok_or("give a number above 0")
}

fn count(least: usize, most: usize) -> clap::builder::RangedU64ValueParser<usize> {
    (least as u64..=most as u64).into()
}
