//! How far the image bears out the enhanced ridges.

use serde::{Deserialize, Serialize};

use super::{CELL, Wave};
use crate::print::{Field, Mask};
use crate::signal::weighted_blur;

/// What a Gabor amplitude means for one kind of signal.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Contrast {
    /// The amplitude that noise reaches by chance.
    pub noise: f32,
    /// The amplitude of clear ridges.
    pub clear: f32,
}

/// The amplitude around each cell of `region`. It is averaged over about one ridge period, since it
/// dips at every minutia.
pub fn local_amplitude(waves: &Field<Wave>, region: &Mask) -> Field<f32> {
    let inside = region.cells.mapv(f32::from);
    waves.with(
        weighted_blur(&waves.cells.mapv(|wave| wave.amplitude), &inside, 7.0 / CELL, (0.0, 0.02))
            * inside,
    )
}

/// The six levels of an EFS ridge quality map (ANSI/NIST-ITL 1-2011, field 9.308).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Clarity {
    #[default]
    Background,
    DoubtfulFlow,
    DoubtfulMinutiae,
    SureMinutiae,
    SureEdges,
    SurePores,
}

impl Clarity {
    /// In the order of their EFS codes, 0 to 5.
    pub const ALL: [Self; 6] = [
        Self::Background,
        Self::DoubtfulFlow,
        Self::DoubtfulMinutiae,
        Self::SureMinutiae,
        Self::SureEdges,
        Self::SurePores,
    ];

    /// Black, red, yellow, green, blue and aqua, as in the standard.
    pub fn rgb(self) -> [u8; 3] {
        [[0, 0, 0], [255, 0, 0], [255, 255, 0], [0, 255, 0], [0, 0, 255], [0, 240, 240]]
            [self as usize]
    }

    pub fn label(self) -> &'static str {
        [
            "Background",
            "Doubtful flow",
            "Doubtful minutiae",
            "Sure minutiae",
            "Sure ridge edges",
            "Sure pores",
        ][self as usize]
    }
}
