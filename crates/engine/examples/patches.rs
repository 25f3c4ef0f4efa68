//! Writes training patches to standard output, for `training/patches.py`.
//!
//! Each patch is its grey levels (`u8`), its ridge wave (`i8`, times 127), then three native `f32`
//! for each cell of eight pixels.

use std::io::{self, BufWriter, Write};

use clap::Parser;
use ridgeline_engine::synth::{Finger, Patch, Syllabus};

/// Growing a finger costs as much as several patches, and one patch shows little of it.
const PATCHES_PER_FINGER: u64 = 8;

#[derive(Parser)]
struct Args {
    #[arg(value_parser = ["latent", "exemplar"])]
    network: String,
    /// The side of a patch in pixels.
    side: usize,
    count: u64,
    seed: u64,
}

fn main() -> io::Result<()> {
    let Args { network, side, count, seed } = Args::parse();
    let syllabus = if network == "latent" { Syllabus::Latent } else { Syllabus::Exemplar };
    let fingers: Vec<Finger> =
        (0..count.div_ceil(PATCHES_PER_FINGER)).map(|number| Finger::new(seed, number)).collect();
    let mut out = BufWriter::new(io::stdout().lock());
    for index in 0..count {
        let pair = [index, index + 1].map(|turn| &fingers[turn as usize % fingers.len()]);
        let patch = Patch::new(syllabus, pair, side, seed, index);
        let grey = patch.grey.iter().map(|grey| (grey * 255.0 + 0.5) as u8);
        let ridges = patch.ridges.iter().map(|wave| (wave * 127.0) as i8 as u8);
        let cells = patch.cells.iter().flatten().flat_map(|value| value.to_ne_bytes());
        out.write_all(&grey.chain(ridges).chain(cells).collect::<Vec<u8>>())?;
    }
    out.flush()
}
