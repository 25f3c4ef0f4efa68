use std::fmt;

use serde::{Deserialize, Serialize};

/// Every matcher that a user can choose.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub enum MatcherKind {
    /// Ridgeline's own: the most accurate, and the only one with an index
    #[default]
    Cascade,
    /// Minutiae, aligned by a Hough transform
    Hough,
    /// Minutiae as polar strings, by their edit distance
    String,
    /// Minutiae, warped by two-dimensional dynamic programming
    Dynamic,
    /// Prabhakar's Gabor filterbank, around several reference points
    Fingercode,
    /// The likelihood ratio of the four classic matchers' scores
    Fused,
    /// FingerCode as published: one reference point, and a rule that rejects prints
    FingercodePublished,
}

impl MatcherKind {
    pub const ALL: [Self; 7] = [
        Self::Cascade,
        Self::Hough,
        Self::String,
        Self::Dynamic,
        Self::Fingercode,
        Self::Fused,
        Self::FingercodePublished,
    ];
    pub const OF_MINUTIAE: [Self; 3] = [Self::Hough, Self::String, Self::Dynamic];
    /// The four that Prabhakar (2001) fuses.
    pub const CLASSIC: [Self; 4] = [Self::Hough, Self::String, Self::Dynamic, Self::Fingercode];

    pub fn name(self) -> &'static str {
        ["cascade", "hough", "string", "dynamic", "fingercode", "fused", "fingercode-published"]
            [self as usize]
    }

    /// As charts and sentences name it.
    pub fn title(self) -> &'static str {
        match self {
            Self::Cascade => "Ridgeline's matcher",
            Self::Hough => "Hough transform",
            Self::String => "String distance",
            Self::Dynamic => "Dynamic warping",
            Self::Fingercode => "FingerCode",
            Self::Fused => "Four classic matchers fused",
            Self::FingercodePublished => "FingerCode as published",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name))
    }
}

impl fmt::Display for MatcherKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}
