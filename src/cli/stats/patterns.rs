//! `ridgeline stats models`, `classes` and `indexing`.

use std::path::PathBuf;

use engine::evaluation::read_flow;
use engine::flow::models::ModelParams;
use engine::formats;
use engine::formats::Item;
use engine::gallery::{Error, Gallery};
use engine::pattern::Design;
use lab::studies::flow_models::Subject;
use lab::studies::{classes, flow_models, indexing};

use super::{Console, Outcome, Output, count};
use crate::cli::classify::share;
use crate::cli::options::design;

/// The error of every global flow model, and of FOMFE against its number of coefficients
///
/// Table: errors. Chart: coefficients.
#[derive(clap::Args)]
pub struct Models {
    /// Images or folders
    #[arg(required = true, value_name = "PRINT")]
    prints: Vec<PathBuf>,
    /// Measure against DIR/NAME.csv, as `flow` writes them [default: the flow that was fitted]
    #[arg(long, value_name = "DIR")]
    reference: Option<PathBuf>,
    /// Steps of descent on the angles after a linear fit; the papers take none
    #[arg(long, value_name = "N", default_value_t = ModelParams::default().refinements, value_parser = count(0, 50))]
    refinements: usize,
    #[command(flatten)]
    output: Output,
}

impl Models {
    pub fn run(self, console: &Console) -> Outcome {
        let params = ModelParams { refinements: self.refinements, ..ModelParams::default() };
        let measure = |item: Item| {
            let table = self.reference.as_ref().map(|dir| dir.join(format!("{}.csv", item.name)));
            let reference = table.as_deref().map(read_flow).transpose()?;
            let subject = Subject::new(&item.print.ok_or(Error::NoImage)?, &item.markup)?;
            Ok::<_, Error>(subject.errors(reference.as_ref(), &params, self.output.plot.is_some()))
        };
        let mut all = Vec::new();
        console.each_print("Fitting", &self.prints, formats::load, measure, |_, errors| {
            all.push(errors);
            Ok(())
        })?;
        if all.is_empty() {
            return Err("no print could be fitted".into());
        }
        self.output.show(&flow_models::findings(&all, self.reference.is_some()), None, console)
    }
}

/// The pattern classifiers' accuracy, cross-validated by finger
///
/// Tables: accuracy, confusion, rates. Chart: rejects.
#[derive(clap::Args)]
pub struct Classes {
    /// `print,class[,source]`, with the prints beside it [default: generated prints]
    #[arg(value_name = "TABLE")]
    file: Option<PathBuf>,
    /// Generate this many fingers
    #[arg(long, value_name = "N", default_value_t = 60, conflicts_with = "file", value_parser = count(10, 5000))]
    generate: usize,
    /// The classifier whose confusion matrix and rates are shown [default: the built-in one]
    #[arg(long, value_name = "NAME", value_parser = design())]
    classifier: Option<Design>,
    /// Reject answers below this confidence there
    #[arg(long, value_name = "CONFIDENCE", default_value_t = 0.0, value_parser = share)]
    reject: f32,
    /// How many folds the fingers are dealt into
    #[arg(long, value_name = "K", default_value_t = classes::FOLDS, value_parser = count(2, 100))]
    folds: usize,
    /// Seeds the random choices: one seed gives one result
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    output: Output,
}

impl Classes {
    pub fn run(self, console: &Console) -> Outcome {
        let study = console.working("Classifying", |progress| {
            let prints = match &self.file {
                Some(table) => classes::Labelled::read(table, console.ppi, &Design::ALL, progress)?,
                None => {
                    classes::Labelled::generated(self.generate, self.seed, &Design::ALL, progress)?
                }
            };
            classes::Study::new(prints, self.folds, progress)
        })?;
        self.output.show(
            &study.findings(self.classifier, self.reject),
            self.file.as_deref(),
            console,
        )
    }
}

/// The mates that the pattern filters keep, against the share of the gallery searched
///
/// Table: filters. Chart: mates.
#[derive(clap::Args)]
pub struct Indexing {
    /// A gallery [default: generated prints]
    #[arg(requires = "truth")]
    gallery: Option<PathBuf>,
    /// `latent,mate`, with the latents beside it
    #[arg(value_name = "TRUTH.csv")]
    truth: Option<PathBuf>,
    /// Generate this many fingers
    #[arg(long, value_name = "N", default_value_t = 60, conflicts_with = "gallery", value_parser = count(2, 5000))]
    generate: usize,
    /// Seeds the random choices: one seed gives one result
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    output: Output,
}

impl Indexing {
    pub fn run(self, console: &Console) -> Outcome {
        let study = console.working("Indexing", |progress| match (&self.gallery, &self.truth) {
            (Some(gallery), Some(truth)) => {
                indexing::Study::read(&Gallery::open(gallery)?, truth, console.ppi, progress)
            }
            _ => indexing::Study::generated(self.generate, self.seed, progress),
        })?;
        self.output.show(
            &study.findings(indexing::Limits::default()),
            self.truth.as_deref(),
            console,
        )
    }
}
