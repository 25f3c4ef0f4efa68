use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::flow::models::ModelKind;

/// How ridge orientation is estimated.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Method {
    /// R-RANSAC on the orientations and ridges that our network reads.
    #[default]
    Learned,
    /// Yoon's method: STFT elements and R-RANSAC. `docs/methods.md` lists where it departs from hers.
    Ransac,
    /// Yoon's model, fitted once to each block's strongest element.
    LeastSquares,
    /// No model: the extractor follows the image's own gradients.
    None,
    /// A global model, fitted to the network's local flow.
    Model(ModelKind),
}

impl Method {
    pub const ALL: &[Self] = &[
        Self::Learned,
        Self::Ransac,
        Self::LeastSquares,
        Self::None,
        Self::Model(ModelKind::Ode),
        Self::Model(ModelKind::OdeConstrained),
        Self::Model(ModelKind::Ode0),
        Self::Model(ModelKind::Ode2),
        Self::Model(ModelKind::Ode4),
        Self::Model(ModelKind::Fomfe),
        Self::Model(ModelKind::SparseFomfe),
        Self::Model(ModelKind::CompressedFomfe),
        Self::Model(ModelKind::Rational),
        Self::Model(ModelKind::Polynomial),
        Self::Model(ModelKind::Legendre),
    ];

    /// Those that an examiner chooses among. The rest are for study.
    pub const FOR_CASEWORK: [Self; 3] = [Self::Learned, Self::Ransac, Self::None];

    /// As people read it.
    pub fn title(self) -> &'static str {
        match self {
            Self::Learned => "Learned R-RANSAC",
            Self::Ransac => "Classic R-RANSAC",
            Self::LeastSquares => "One plain fit",
            Self::None => "No flow model",
            Self::Model(kind) => kind.name(),
        }
    }

    /// Whether its hypotheses come from R-RANSAC.
    pub fn runs_trials(self) -> bool {
        matches!(self, Self::Learned | Self::Ransac)
    }

    /// As typed after `--method`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Learned => "learned",
            Self::Ransac => "ransac",
            Self::LeastSquares => "least-squares",
            Self::None => "none",
            Self::Model(kind) => kind.name(),
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("no such method; choose one of {}", Method::ALL.iter().map(|m| m.name()).collect::<Vec<_>>().join(", "))]
pub struct UnknownMethod;

impl FromStr for Method {
    type Err = UnknownMethod;

    fn from_str(name: &str) -> Result<Self, UnknownMethod> {
        Self::ALL
            .iter()
            .copied()
            .find(|method| method.name().eq_ignore_ascii_case(name))
            .ok_or(UnknownMethod)
    }
}
