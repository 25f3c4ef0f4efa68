//! The Extended Feature Set: fields 300 to 399 of a Type-9 record.
//!
//! In the file, lengths are hundredths of a millimetre from the top left of the rectangle around
//! the region. Here they are the image's pixels.

mod quality;
mod read;
mod region;
mod write;

use jiff::Timestamp;
pub(super) use read::{positions, read};
pub(super) use write::write;

pub use crate::formats::examination::{
    Assessment, Conclusion, Correspondence, Detection, Determination, Examination, Lean, Method,
    Mirrored, Reversed, Signer, UNRATED, Value,
};

pub(super) const REGION: u16 = 300;
const ORIENTATION: u16 = 301;
const POSITIONS: u16 = 302;
const PATTERNS: u16 = 307;
const QUALITY_MAP: u16 = 308;
const QUALITY_FORMAT: u16 = 309;
const TONAL_REVERSAL: u16 = 314;
const LATERAL_REVERSAL: u16 = 315;
const CORES: u16 = Detection::CORES;
const DELTAS: u16 = Detection::DELTAS;
const MINUTIAE: u16 = Detection::MINUTIAE;
const METHOD: u16 = 350;
const ASSESSMENT: u16 = 353;
const LOCAL_ISSUES: u16 = 357;
const CORRESPONDENCES: u16 = 361;
const DETERMINATIONS: u16 = 362;

/// The least level of the quality map at which minutiae are definitive.
const DEFINITIVE: u8 = 3;

/// Flags an analysis or a comparison as complex.
const COMPLEX: &str = "COMPLEX";

/// Stands in a mandatory name that is not known.
const NOT_GIVEN: &str = "Not given";

/// EFS regions have no holes, so a hole travels as a local quality issue with this comment.
const HOLE: &str = "Excluded from the region of interest";

pub(super) fn timestamp(time: Timestamp) -> String {
    time.strftime("%Y%m%d%H%M%SZ").to_string()
}
