//! Generated prints that are built into the program. They show what strangers score against a mark
//! when a gallery is too small to show it.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::Template;
use super::features::template::Features;
use crate::analysis::Error;
use crate::print::Markup;
use crate::synth::Finger;

/// Each is used as it is and in a mirror.
const FINGERS: usize = 48;
pub const STRANGERS: usize = 2 * FINGERS;
/// No practice set or exercise uses this seed, so no mark has its source among them.
const SEED: u64 = 0x5354_5241_4e47_4552;

/// The stranger of this number, with its ridges or as minutiae alone.
pub fn stranger(number: usize, with_ridges: bool) -> Option<&'static Template> {
    static STORED: OnceLock<Vec<Features>> = OnceLock::new();
    static TEMPLATES: [[OnceLock<Option<Template>>; 2]; STRANGERS] =
        [const { [const { OnceLock::new() }; 2] }; STRANGERS];
    let bytes = include_bytes!("../../assets/models/strangers.bin");
    let stored = STORED.get_or_init(|| postcard::from_bytes(bytes).unwrap_or_default());
    let make = || {
        let features = stored.get(number % FINGERS)?;
        let features = if number < FINGERS { features.clone() } else { features.mirrored() };
        match with_ridges {
            true => Some(Template::new(features)),
            false => Template::from_minutiae(features.minutiae).ok(),
        }
    };
    TEMPLATES.get(number)?[usize::from(with_ridges)].get_or_init(make).as_ref()
}

/// Makes the file that [`stranger`] reads.
pub fn generate_strangers() -> Result<Vec<u8>, Error> {
    let extract = |number: u64| {
        let print = Finger::new(SEED, number).rolled(0).print;
        Ok(Template::extract(&print, &Markup::default())?.features())
    };
    let all: Vec<Features> =
        (0..FINGERS as u64).into_par_iter().map(extract).collect::<Result<_, Error>>()?;
    // Writing to memory cannot fail.
    Ok(postcard::to_stdvec(&all).unwrap_or_default())
}
