//! `ridgeline stats restoration`.

use std::path::PathBuf;

use engine::evaluation::read_truth;
use engine::gallery::Gallery;
use engine::synth::Surgery;
use lab::studies::restoration;
use lab::studies::restoration::Protocol;

use super::{Console, Outcome, Output};

/// Search prints after a generated Z-cut: whole, masked, restored and fused
///
/// Table: misses. Chart: cmc.
#[derive(clap::Args)]
pub struct Args {
    /// A gallery file or a nats:// address
    gallery: PathBuf,
    /// A table of latent and mate, naming natural rolled prints that lie beside it
    #[arg(value_name = "TRUTH.csv")]
    truth: PathBuf,
    /// The furthest that a mark lies from the true cut
    #[arg(long, value_name = "PIXELS", default_value_t = 5, value_parser = clap::value_parser!(u8).range(..=50))]
    marking_error: u8,
    /// How far the Z reaches from its middle, in percent of the print's radius [default: 66 to 100]
    #[arg(long, value_name = "PERCENT", value_parser = clap::value_parser!(u8).range(30..=160))]
    reach: Option<u8>,
    /// Seeds the random choices: one seed gives one result
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let (gallery, trials) = (Gallery::open(&args.gallery)?, read_truth(&args.truth)?);
    let usual = Surgery { seed: args.seed, ..Surgery::default() };
    let size = args
        .reach
        .map(|percent| f32::from(percent) / 200.0)
        .map_or(usual.size, |size| (size, size));
    let protocol = Protocol {
        surgery: Surgery { size, ..usual },
        marking_error: args.marking_error.into(),
        ppi: console.ppi,
    };
    let findings =
        console.working("Searching", |p| restoration::study(&gallery, &trials, &protocol, p))?;
    args.output.show(&findings, Some(&args.truth), console)
}
