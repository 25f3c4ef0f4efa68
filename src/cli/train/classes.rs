use std::path::PathBuf;

use engine::pattern::{ClassModel, Design};
use lab::studies::classes::Labelled;

use super::{Console, Outcome, refuse_each, save};
use crate::cli::inputs::protect;
use crate::cli::options::{count, design};

/// A pattern classifier, for `classify --model`
#[derive(clap::Args)]
pub struct Args {
    /// `print,class`, with the prints beside it [default: generated prints]
    #[arg(value_name = "TABLE")]
    file: Option<PathBuf>,
    /// The design to fit
    #[arg(long, value_name = "NAME", default_value = "flow", value_parser = design())]
    classifier: Design,
    /// How many fingers to generate [default: 20000 flow fields for `flow`, else 250]
    #[arg(long, value_name = "N", conflicts_with = "file", value_parser = count(200_000))]
    generate: Option<usize>,
    /// Seeds the generator
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Where to write the model
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let Args { file, classifier, generate, seed, out } = args;
    let designs = [classifier];
    let prints = match (&file, classifier) {
        (Some(table), _) => {
            protect(table, &out)?;
            console.working("Reading", |p| Labelled::read(table, console.ppi, &designs, p))?
        }
        (None, Design::Flow) => {
            let count = generate.unwrap_or(ClassModel::SKETCHES);
            let model =
                console.working("Training", |p| ClassModel::from_sketches(count, seed, p))?;
            return save(&model, &out, console);
        }
        (None, _) => console.working("Drawing", |p| {
            Labelled::generated(generate.unwrap_or(250), seed, &designs, p)
        })?,
    };
    refuse_each(&prints.problems, console);
    let model = console.working("Training", |progress| prints.train(classifier, progress))?;
    console.note(format_args!("trained on {} prints", prints.usable(classifier)));
    save(&model, &out, console)
}
