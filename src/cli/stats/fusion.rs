//! `ridgeline stats fusion`.

use std::path::PathBuf;

use super::{Console, Outcome, Output, protect, save_scores};
use crate::cli::scores::ScoreArgs;

/// Error rates of the classic matchers, alone and fused
///
/// Tables: errors, correlations, subsets, several, and ranks for searches. Charts: roc, scatter,
/// fused, and the densities under each matcher's name.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scores: ScoreArgs,
    /// Save the scores as a table that this command and `train fusion` read
    #[arg(long, value_name = "FILE")]
    save_scores: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let (scores, input) = (args.scores.gather(console)?, args.scores.table());
    if let Some((gallery, file)) = args.scores.gallery.as_ref().zip(args.save_scores.as_ref()) {
        protect(gallery, file)?;
    }
    save_scores(args.save_scores.as_deref(), input, console, |out| scores.write_csv(out))?;
    args.output.show(&console.working("Fusing", |progress| scores.study(progress))?, input, console)
}
