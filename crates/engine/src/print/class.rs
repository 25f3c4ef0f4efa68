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

    pub fn name(self) -> &'static str {
        match self {
            Self::Arch => "Plain arch",
            Self::TentedArch => "Tented arch",
            Self::LeftLoop => "Left loop",
            Self::RightLoop => "Right loop",
            Self::Whorl => "Whorl",
        }
    }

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

impl std::str::FromStr for PatternClass {
    type Err = &'static str;

    /// A letter or a name, such as `L` or `left loop`.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.replace([' ', '-', '_'], "");
        let spelled = |class: &Self| {
            let names =
                [class.letter().to_string(), format!("{class:?}"), class.name().replace(' ', "")];
            names.iter().any(|name| name.eq_ignore_ascii_case(&text))
        };
        Self::ALL.into_iter().find(spelled).ok_or("give A, T, L, R or W")
    }
}
