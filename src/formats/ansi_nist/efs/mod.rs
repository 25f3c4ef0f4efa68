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

use crate::geometry::Point;
use crate::print::Field;

pub(super) const REGION: u16 = 300;
const ORIENTATION: u16 = 301;
const POSITIONS: u16 = 302;
const PATTERNS: u16 = 307;
const QUALITY_MAP: u16 = 308;
const QUALITY_FORMAT: u16 = 309;
const TONAL_REVERSAL: u16 = 314;
const LATERAL_REVERSAL: u16 = 315;
const CORES: u16 = 320;
const DELTAS: u16 = 321;
const MINUTIAE: u16 = 331;
const METHOD: u16 = 350;
const ASSESSMENT: u16 = 353;
const LOCAL_ISSUES: u16 = 357;
const CORRESPONDENCES: u16 = 361;
const DETERMINATIONS: u16 = 362;

/// EFS regions have no holes, so a hole travels as a local quality issue with this comment.
const HOLE: &str = "Excluded from the region of interest";

/// What EFS says about an impression beyond its [`Markup`](crate::print::Markup).
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Examination {
    /// `None` is written as unknown. A file that leaves it out means upright within 15°.
    pub orientation: Option<Lean>,
    /// Every finger or palm position that the impression may be of.
    pub positions: Vec<u8>,
    /// Every pattern class still possible: `AU`, `WU`, `RS`, `LS` and so on.
    pub patterns: Vec<String>,
    /// Ridge quality from 0 (background) to 5 (pores are clear), over the image's own pixels.
    pub quality: Option<Field<u8>>,
    /// Whether the ridges are light on a dark ground.
    pub tones_reversed: bool,
    /// Whether the impression is, or may be, a mirror image.
    pub mirrored: bool,
    /// Whether a program found the minutiae and nobody reviewed them.
    pub automatic: bool,
    pub assessment: Option<Assessment>,
    pub correspondences: Vec<Correspondence>,
    pub determinations: Vec<Determination>,
}

/// How far an impression is turned from upright.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Lean {
    /// Counterclockwise, from -179 to 180.
    pub degrees: i16,
    /// Degrees either way; 180 means unknown.
    pub uncertainty: u8,
}

/// Who made a decision, and when.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Signer {
    pub surname: String,
    pub given_name: String,
    pub affiliation: String,
    pub time: Option<Timestamp>,
}

/// The decision on an impression's value.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Assessment {
    pub value: Value,
    pub by: Signer,
    pub comment: String,
}

/// A point that corresponds to the one with the same label in another impression.
#[derive(Debug, Clone, PartialEq)]
pub struct Correspondence {
    pub label: String,
    pub at: Point,
    pub debatable: bool,
}

/// The outcome of a comparison.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Determination {
    /// The [`idc`](crate::formats::Item::idc) of the other impression.
    /// [`comparison`](super::comparison) fills it in.
    pub other: u8,
    pub conclusion: Conclusion,
    /// As opposed to preliminary.
    pub is_final: bool,
    pub by: Signer,
    pub comment: String,
}

macro_rules! coded {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $code:literal,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum $name {
            $(#[doc = concat!("`", $code, "`")] $variant,)*
        }

        impl $name {
            pub fn code(self) -> &'static str {
                match self {
                    $(Self::$variant => $code,)*
                }
            }
        }

        impl std::str::FromStr for $name {
            type Err = ();

            fn from_str(code: &str) -> Result<Self, ()> {
                match code {
                    $($code => Ok(Self::$variant),)*
                    _ => Err(()),
                }
            }
        }
    };
}

coded! {
    /// What an impression is good for.
    Value {
        Identification = "VALUE",
        ExclusionOnly = "LIMITED",
        None = "NOVALUE",
        NotAPrint = "NONPRINT",
    }
}

coded! {
    /// An examiner's conclusion, with the reason if it is inconclusive.
    Conclusion {
        Identification = "INDIV",
        InconclusiveWithSimilarities = "INC_C",
        InconclusiveWithDissimilarities = "INC_D",
        InconclusiveNoOverlap = "INC_N",
        InconclusiveInsufficient = "INC_I",
        FingerExcluded = "EX_SRC",
        SubjectExcluded = "EX_SUB",
        None = "NONE",
    }
}

pub(super) fn timestamp(time: Timestamp) -> String {
    time.strftime("%Y%m%d%H%M%SZ").to_string()
}
