//! Prabhakar's (2001) filterbank matcher as he published it: one reference point, one code.

use std::f32::consts::PI;

use engine::analysis::{Error, WholePrint};
use engine::geometry::Point;
use engine::learn::Stored;
use engine::pattern::{CodeParams, Filtered, FingerCode};
use serde::{Deserialize, Serialize};

/// Whole sectors of rotation that are tried each way. They reach 45°.
const STEPS: isize = 2;
/// He rejects poor prints by a checker that he does not specify. Here ridges must show in this
/// share of the sectors.
const LEAST_COVER: f32 = 0.6;
/// A print that fills this share of the sectors of his larger code is taken as rolled.
const ROLLED_COVER: f32 = 0.95;
/// He keeps a feature in one byte.
const LEVELS: f32 = 200.0;

/// Why the published matcher has no code for a print.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Rejection {
    #[error("rejected by Prabhakar's rule: it has no reference point")]
    NoReferencePoint,
    #[error("rejected by Prabhakar's rule: the disc around its reference point leaves the image")]
    LeavesImage,
    #[error(
        "rejected by Prabhakar's rule: too little of the disc around its reference point shows ridges"
    )]
    Poor,
}

impl From<Rejection> for Error {
    fn from(rejection: Rejection) -> Self {
        Self::Rejected(rejection.to_string())
    }
}

/// The FingerCodes of a print as it lies, and turned by half a sector.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(into = "Packed", from = "Packed")]
pub struct PublishedCode([FingerCode; 2]);

impl Stored for PublishedCode {
    const KIND: &'static str = "FingerCode";
    const VERSION: u32 = 1;
}

impl PublishedCode {
    /// Of seven bands for a rolled print, and five for any other.
    pub fn of(whole: &WholePrint) -> Result<Self, Rejection> {
        let centre = CodeParams::MATCHING.centre(whole).ok_or(Rejection::NoReferencePoint)?;
        let upright = |params: &CodeParams, least: f32| {
            if !whole.grey.bounds().padded(-params.radius(), 1.0).contains(centre) {
                return Err(Rejection::LeavesImage);
            }
            let code = code(whole, centre, 0.0, params);
            (code.cover() >= least).then_some((code, *params)).ok_or(Rejection::Poor)
        };
        let (upright, params) = upright(&CodeParams::ROLLED, ROLLED_COVER)
            .or_else(|_| upright(&CodeParams::MATCHING, LEAST_COVER))?;
        Ok(Self([upright, code(whole, centre, PI / params.sectors as f32, &params)]))
    }

    pub fn features(&self) -> usize {
        self.0[0].values.len()
    }

    /// `100 · (1 - distance)` at the best of ten rotations.
    pub fn score(&self, exemplar: &Self) -> f32 {
        let turned = |step| exemplar.0.iter().map(move |code| self.0[0].distance(code, step));
        100.0 * (1.0 - (-STEPS..=STEPS).flat_map(turned).fold(1.0, f32::min))
    }
}

/// A sector without ridges takes the mean of the others, which speaks neither for nor against. The
/// code is rounded as it will be stored, so that a stored one scores as a fresh one does.
fn code(whole: &WholePrint, centre: Point, turn: f32, params: &CodeParams) -> FingerCode {
    let FingerCode { mut values, present } = Filtered::new(whole, centre, turn, params).code();
    let shown = present.iter().filter(|&&present| present).count() * params.filters;
    let mean = values.sum() / shown.max(1) as f32;
    for ((band, sector, _), value) in values.indexed_iter_mut() {
        *value = f32::from(byte(if present[(band, sector)] { *value } else { mean })) / LEVELS;
    }
    FingerCode { values, present }
}

fn byte(value: f32) -> u8 {
    (value * LEVELS).round() as u8
}

#[derive(Serialize, Deserialize)]
struct Packed([(ndarray::Array3<u8>, ndarray::Array2<bool>); 2]);

impl From<PublishedCode> for Packed {
    fn from(PublishedCode(codes): PublishedCode) -> Self {
        Self(codes.map(|code| (code.values.mapv(byte), code.present)))
    }
}

impl From<Packed> for PublishedCode {
    fn from(Packed(codes): Packed) -> Self {
        Self(codes.map(|(bytes, present)| FingerCode {
            values: bytes.mapv(|byte| f32::from(byte) / LEVELS),
            present,
        }))
    }
}
