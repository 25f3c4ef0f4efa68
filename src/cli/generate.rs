use std::path::PathBuf;

use engine::synth::Set;

use super::{Console, Outcome};

/// Generate synthetic rolled prints, live scans and latents, with their answers
#[derive(clap::Args)]
pub struct Args {
    /// Where to write the set. No existing file is replaced
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// How many fingers
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    fingers: u64,
    /// Picks the population: a finger depends only on this and its number
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Write this part alone
    #[arg(long, value_name = "PART", value_parser = ["gallery"])]
    only: Option<String>,
    /// Add each image's flow, frequency, region and minutiae under DIR/truth
    #[arg(long)]
    truth: bool,
    /// Add each finger's second rolled print, natural and altered in five ways, under DIR/altered
    #[arg(long, conflicts_with = "only")]
    altered: bool,
    /// Add a ten-print card, three slaps and two palms for each ten fingers
    #[arg(long, conflicts_with = "only")]
    cards: bool,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let Args { folder, fingers, seed, only, truth, altered, cards } = args;
    let set = Set { seed, fingers, only_gallery: only.is_some(), truth, altered, cards };
    console.working("Generating", |progress| set.write(&folder, progress))?;
    console.note(format_args!("Fingers generated in {}: {fingers}", folder.display()));
    Ok(())
}
