use std::path::PathBuf;

use engine::analysis::WholePrint;
use engine::formats;
use engine::formats::Item;
use engine::gallery::Error;
use engine::learn::Example;
use engine::pattern::{Fingerprintness, Likeness};

use super::{Console, Outcome, save};
use crate::cli::inputs::protect;
use crate::cli::options::count;

/// A model of fingerprint-ness, for `screen --model`: from generated images and any that you add
#[derive(clap::Args)]
pub struct Args {
    /// Images or folders of fingerprints
    #[arg(long, value_name = "PRINT", num_args = 1..)]
    prints: Vec<PathBuf>,
    /// Images or folders of anything else
    #[arg(long, value_name = "IMAGE", num_args = 1..)]
    others: Vec<PathBuf>,
    /// How many fingers to generate
    #[arg(long, value_name = "N", default_value_t = Fingerprintness::FINGERS, value_parser = count(1000))]
    generate: usize,
    /// Seeds the generator
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Where to write the model
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let mut examples = Vec::new();
    for (label, paths) in [&args.others, &args.prints].into_iter().enumerate() {
        paths.iter().try_for_each(|path| protect(path, &args.out))?;
        let describe = |item: Item| {
            let grey = WholePrint::grey(&item.print.ok_or(Error::NoImage)?, &item.markup)?;
            Ok::<_, Error>(Likeness::of(&grey))
        };
        console.each_print("Reading", paths, formats::load, describe, |_, likeness| {
            examples.extend(likeness.map(|found| Example { features: found.features, label }));
            Ok(())
        })?;
    }
    let model = console.working("Training", |progress| {
        examples.extend(Fingerprintness::generated(args.generate, args.seed, progress)?);
        Fingerprintness::train(&examples, progress)
    })?;
    save(&model, &args.out, console)
}
