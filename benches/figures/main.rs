//! Measures the figures of `docs/figures.md` and writes them into it. The page gives the methods.

mod block;
mod classic;
#[path = "../search/clock.rs"]
mod clock;
mod formats;
mod generator;
mod non_prints;
mod page;
mod patterns;
mod recorded;
mod rig;
mod searches;
mod sheet;
mod statistics;

use std::path::PathBuf;
use std::process::ExitCode;

use block::Block;
use clap::Parser;
use clap::builder::PossibleValuesParser;
use rig::Rig;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;
type Measure = fn(&Rig, &mut Block) -> Outcome;

/// Each is named as its heading on the page.
const SECTIONS: [(&str, Measure); 20] = [
    ("real-marks", recorded::searching),
    ("latent-search", searches::latents),
    ("front-ends", searches::front_ends),
    ("stages", recorded::stages),
    ("rolled-and-plain-prints", searches::exemplars),
    ("speed-of-browsing", recorded::browsing),
    ("speed-of-editing", recorded::editing),
    ("formats", formats::samples),
    ("behaviour", recorded::behaviour),
    ("generator", generator::speed),
    ("flow-models", patterns::flow_models),
    ("pattern-classes", patterns::classes),
    ("indexing", patterns::indexing),
    ("fingerprint-ness", patterns::fingerprintness),
    ("classic-matchers", classic::fusion),
    ("minutia-verification", classic::verification),
    ("altered-prints", classic::alteration),
    ("restoration", classic::restoration),
    ("individuality", statistics::individuality),
    ("persistence", statistics::persistence),
];

#[derive(Parser)]
struct Args {
    /// The measuring data, laid out as the page describes
    data: PathBuf,
    /// Measure only these, and leave the rest of the page as it is
    #[arg(value_name = "SECTION", value_parser = PossibleValuesParser::new(SECTIONS.map(|s| s.0)))]
    sections: Vec<String>,
    /// The program to measure
    #[arg(long, default_value = env!("CARGO_BIN_EXE_ridgeline"))]
    binary: PathBuf,
    /// A Python with the packages of benches/peers/requirements.txt
    #[arg(long, default_value = "python3")]
    python: PathBuf,
    /// The saved output of a section's benchmark or tests, in place of running them
    #[arg(long = "from", value_name = "SECTION=FILE", value_parser = saved_output)]
    saved: Vec<(String, PathBuf)>,
    #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/figures.md"))]
    page: PathBuf,
    /// Given by `cargo bench`. Without it, as under `cargo test`, nothing runs
    #[arg(long, hide = true)]
    bench: bool,
}

fn saved_output(text: &str) -> Result<(String, PathBuf), String> {
    let known = text.split_once('=').filter(|(section, _)| recorded::SECTIONS.contains(section));
    let (section, file) =
        known.ok_or_else(|| format!("give one of {:?}, then = and a file", recorded::SECTIONS))?;
    Ok((section.into(), file.into()))
}

fn main() -> Outcome<ExitCode> {
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(ExitCode::SUCCESS);
    }
    let args = Args::parse();
    let rig = Rig::new(&args)?;
    let wanted = |name| args.sections.is_empty() || args.sections.iter().any(|own| own == name);
    let mut status = ExitCode::SUCCESS;
    for (name, measure) in SECTIONS.into_iter().filter(|&(name, _)| wanted(name)) {
        eprintln!("== {name}");
        let mut block = Block::default();
        let (measured, seconds) = rig::timed(|| measure(&rig, &mut block));
        let stamp = rig.stamp();
        match measured {
            Ok(()) => {
                let text = block.markdown(&stamp);
                println!("{text}");
                page::replace(&args.page, name, &text)?;
                eprintln!("{name} took {seconds:.0} s of processor time");
            }
            Err(cause) => {
                eprintln!("{name} failed, and its part of the page is unchanged: {cause}");
                status = ExitCode::FAILURE;
            }
        }
    }
    Ok(status)
}
