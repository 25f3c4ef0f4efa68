//! What an examiner recorded about an impression, as the Extended Feature Set holds it.

use jiff::Timestamp;

use crate::geometry::Point;
use crate::print::Field;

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
    /// [`comparison`](super::ansi_nist::comparison) fills it in.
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
