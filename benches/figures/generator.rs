//! What a generated print costs.

use std::fs;

use engine::formats;

use crate::Outcome;
use crate::block::Target::AtMost;
use crate::block::{Block, MILLISECONDS};
use crate::rig::Rig;

const FINGERS: u32 = 100;

pub fn speed(rig: &Rig, block: &mut Block) -> Outcome {
    let folder = rig.empty_folder("generated")?;
    let fingers = format!("--fingers={FINGERS}");
    let seconds = rig.seconds(&[&"generate", &folder, &fingers, &"--only=gallery"])?;
    let each = 1e3 * seconds / f64::from(FINGERS);
    block.figure("A finger, its rolled print and the PNG", each, MILLISECONDS, AtMost(40.0));
    let sizes = formats::expand(&folder.join("gallery"))?
        .into_iter()
        .map(|file| Ok(fs::metadata(file)?.len()));
    let bytes = sizes.sum::<Outcome<u64>>()? / u64::from(FINGERS);
    block.fact("Disk space for a rolled print", format!("{} kB", bytes / 1000));
    Ok(())
}
