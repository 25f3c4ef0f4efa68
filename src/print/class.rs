use serde::{Deserialize, Serialize};

/// The five Galton-Henry classes of ridge flow.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum PatternClass {
    Arch,
    TentedArch,
    /// The ridges enter and leave on the left of the print; the delta is on the right.
    LeftLoop,
    RightLoop,
    Whorl,
}

impl PatternClass {
    pub const ALL: [Self; 5] =
        [Self::Arch, Self::TentedArch, Self::LeftLoop, Self::RightLoop, Self::Whorl];

    /// The class's code in tables.
    pub fn letter(self) -> char {
        match self {
            Self::Arch => 'A',
            Self::TentedArch => 'T',
            Self::LeftLoop => 'L',
            Self::RightLoop => 'R',
            Self::Whorl => 'W',
        }
    }
}
