//! `ridgeline stats fingercode`.

use std::path::PathBuf;

use lab::studies::{Collection, fingercode};

use super::{Console, Outcome, Output};

/// FingerCode's errors and rejects: as published, and with several reference points
///
/// Table: errors. Chart: roc.
#[derive(clap::Args)]
pub struct Args {
    /// Folders of prints named FINGER_IMPRESSION
    #[arg(required = true, value_name = "FOLDER")]
    folders: Vec<PathBuf>,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let prints = Collection::of_folders(&args.folders, console.ppi)?;
    let findings = console.working("Matching", |progress| fingercode::study(&prints, progress))?;
    args.output.show(&findings, None, console)
}
