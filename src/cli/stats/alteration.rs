//! `ridgeline stats alteration`.

use std::path::PathBuf;

use engine::synth::Surgery;
use lab::studies::{Collection, alteration};

use super::{Console, Outcome, Output};
use crate::cli::altered::DetectorArgs;

/// How many altered prints are found, and how many natural ones are flagged
///
/// Tables: found, cards. Chart: roc.
#[derive(clap::Args)]
pub struct Args {
    /// Folders of prints named FINGER-KIND, where the kind of untouched prints is `natural`
    #[arg(required = true, value_name = "FOLDER")]
    folders: Vec<PathBuf>,
    /// The prints are all natural: have the generator alter each in every way
    #[arg(long)]
    alter: bool,
    /// Leave no scars and no change of tone
    #[arg(long, requires = "alter")]
    seamless: bool,
    /// Seeds the random choices: one seed gives one result
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    detector: DetectorArgs,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let (prints, detector) =
        (Collection::of_folders(&args.folders, console.ppi)?, args.detector.load()?);
    let surgery = args.alter.then(|| Surgery {
        seams: !args.seamless,
        seed: args.seed,
        ..Surgery::default()
    });
    let findings =
        console.working("Screening", |p| alteration::study(&prints, &detector, surgery, p))?;
    args.output.show(&findings, None, console)
}
