//! Writes training patches to standard output without end, for `training/patches.py`.
//!
//! Each patch is its grey levels (`u8`), its ridge wave (`i8`, times 127), then three native `f32`
//! for each cell of eight pixels.

use std::io::{self, Write};

use clap::Parser;
use ridgeline_engine::synth::{Patch, Patches, Syllabus};

#[derive(Parser)]
struct Args {
    #[arg(value_parser = ["latent", "exemplar"])]
    network: String,
    /// The side of a patch in pixels.
    side: usize,
    seed: u64,
}

fn main() -> io::Result<()> {
    let Args { network, side, seed } = Args::parse();
    let syllabus = if network == "latent" { Syllabus::Latent } else { Syllabus::Exemplar };
    Patches::new(syllabus, side, seed).try_for_each(|Patch { grey, ridges, cells }| {
        let grey = grey.iter().map(|grey| (grey * 255.0 + 0.5) as u8);
        let ridges = ridges.iter().map(|wave| (wave * 127.0) as i8 as u8);
        let cells = cells.iter().flatten().flat_map(|value| value.to_ne_bytes());
        io::stdout().write_all(&grey.chain(ridges).chain(cells).collect::<Vec<u8>>())
    })
}
