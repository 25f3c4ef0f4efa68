//! `ridgeline train`: each kind of model is a subcommand that writes one file.

mod classes;
mod classic;
mod fingerprintness;

use std::path::{Path, PathBuf};

use engine::formats;
use engine::learn::Stored;
use engine::matching::generate_strangers;

use super::{Console, Outcome, refuse_each};

/// Fit a model to a lab's own prints, or retrain a built-in one
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    model: Model,
}

#[derive(clap::Subcommand)]
enum Model {
    Classes(classes::Args),
    Fingerprintness(fingerprintness::Args),
    /// Generate the built-in strangers again, as after retraining the exemplar network
    Strangers {
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    #[command(flatten)]
    Classic(classic::Model),
}

pub fn run(args: Args, console: &Console) -> Outcome {
    match args.model {
        Model::Classes(args) => classes::run(args, console),
        Model::Fingerprintness(args) => fingerprintness::run(args, console),
        Model::Strangers { out } => {
            Ok(console.overwrite.write(&out, formats::ResultKind::Model, &generate_strangers()?)?)
        }
        Model::Classic(model) => classic::run(model, console),
    }
}

fn save<M: Stored>(model: &M, out: &Path, console: &Console) -> Outcome {
    console.overwrite.write(out, formats::ResultKind::Model, &model.to_bytes())?;
    console.note(format_args!("wrote a {} to {}", M::KIND, out.display()));
    Ok(())
}
