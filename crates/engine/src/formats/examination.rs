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
    /// Every pattern class still possible: `AU`, `WU`, `RS`, `LS` and so on, each with any
    /// subclass and whorl tracing after a space.
    pub patterns: Vec<String>,
    /// Ridge quality from 0 (background) to 5 (pores are clear) or [`UNRATED`], over the image's own pixels.
    pub quality: Option<Field<u8>>,
    pub tones_reversed: Option<Reversed>,
    pub mirrored: Option<Mirrored>,
    /// Who or what marked the features.
    pub detections: Vec<Detection>,
    pub assessment: Option<Assessment>,
    pub correspondences: Vec<Correspondence>,
    pub determinations: Vec<Determination>,
}

/// In a quality map, a cell that nobody rated. Level 0 would say that it has no ridges.
pub const UNRATED: u8 = u8::MAX;

impl Examination {
    /// The pattern classes without their subclasses.
    pub fn general_patterns(&self) -> impl Iterator<Item = &str> {
        self.patterns.iter().filter_map(|codes| codes.split(' ').next())
    }

    /// Whether a program found the minutiae and nobody reviewed them.
    pub fn is_automatic(&self) -> bool {
        let of_minutiae = self.detections.iter().rfind(|it| it.covers(Detection::MINUTIAE));
        of_minutiae.is_some_and(|it| it.method == Method::Automatic)
    }

    /// What still holds when the image is marked anew. Decisions about the earlier markup do not
    /// vouch for the next.
    pub fn of_the_image(&self) -> Self {
        let Self { orientation, positions, patterns, tones_reversed, mirrored, .. } = self.clone();
        Self { orientation, positions, patterns, tones_reversed, mirrored, ..Self::default() }
    }
}

/// How some kinds of feature came to be marked.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Detection {
    /// The EFS fields that it speaks for; none stands for all.
    pub fields: Vec<u16>,
    pub method: Method,
    pub vendor: String,
    pub algorithm: String,
    pub by: Option<Signer>,
    pub note: String,
}

impl Detection {
    pub const CORES: u16 = 320;
    pub const DELTAS: u16 = 321;
    pub const MINUTIAE: u16 = 331;

    /// Of a field that was marked in Ridgeline.
    pub fn here(field: u16, method: Method, by: Option<Signer>) -> Self {
        let (vendor, algorithm) = match method {
            Method::Manual => Default::default(),
            _ => ("Ridgeline".into(), concat!("Ridgeline ", env!("CARGO_PKG_VERSION")).into()),
        };
        Self { fields: vec![field], method, vendor, algorithm, by, note: String::new() }
    }

    pub fn covers(&self, field: u16) -> bool {
        self.fields.is_empty() || self.fields.contains(&field)
    }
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
    pub complex: bool,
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
    pub complex: bool,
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

coded! {
    /// Where the ridges are light on a dark ground.
    Reversed {
        Wholly = "N",
        Partly = "P",
    }
}

coded! {
    /// How sure it is that an impression is a mirror image.
    Mirrored {
        Surely = "L",
        Possibly = "U",
    }
}

coded! {
    /// What a program and an examiner each did in marking features.
    Method {
        Automatic = "AUTO",
        Reviewed = "REV",
        Edited = "EDIT",
        Manual = "MAN",
    }
}
