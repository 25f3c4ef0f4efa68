//! The kinds of classifier, and what each reads from a print.

use serde::{Deserialize, Serialize};

use super::rings::Rings;
use crate::analysis::{Error, WholePrint};
use crate::pattern::{CodeParams, FingerCode};
use crate::print::{FlowField, Markup, Print};

/// A tessellation with fewer of its sectors on the print is rejected.
const LEAST_COVER: f32 = 0.4;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Design {
    /// Ridgeline's own: a network on rings of flow around the print's centre.
    #[default]
    Flow,
    /// Prabhakar's (2001) four, on 192 FingerCode features.
    Knn,
    Network,
    Svm,
    TwoStage,
    /// Kristensen's (2010) SVM, on 640 features around the top core.
    Kristensen,
}

/// A print's features. [`Design::Flow`] has several views, each followed by its mirror image.
#[derive(Debug, Clone, PartialEq)]
pub struct Description {
    pub(super) views: Vec<Vec<f32>>,
}

impl Description {
    pub(in crate::pattern) fn of_flow(flow: &FlowField) -> Option<Self> {
        Some(Self { views: Rings::new(flow)?.views() })
    }
}

impl Design {
    pub const ALL: [Self; 6] =
        [Self::Flow, Self::Knn, Self::Network, Self::Svm, Self::TwoStage, Self::Kristensen];

    /// As typed after `--classifier`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Flow => "flow",
            Self::Knn => "knn",
            Self::Network => "network",
            Self::Svm => "svm",
            Self::TwoStage => "two-stage",
            Self::Kristensen => "kristensen",
        }
    }

    /// Designs with the same tessellation share their descriptions.
    pub fn tessellation(self) -> Option<CodeParams> {
        match self {
            Self::Flow => None,
            Self::Kristensen => Some(CodeParams::KRISTENSEN),
            _ => Some(CodeParams::CLASSIFICATION),
        }
    }

    /// As [`Self::describe`], where `whole` is of this print. [`Self::Flow`] adds the flow that the
    /// latent network reads, which is slower and sees more through a smudge.
    pub fn study(
        self,
        whole: &WholePrint,
        print: &Print,
        markup: &Markup,
    ) -> Result<Option<Description>, Error> {
        let Some(mut description) = self.describe(whole) else { return Ok(None) };
        let second = match (self == Self::Flow).then(|| WholePrint::of_latent(print, markup)) {
            None | Some(Err(Error::TooLittle)) => None,
            Some(second) => self.describe(&second?),
        };
        description.views.extend(second.into_iter().flat_map(|second| second.views));
        Ok(Some(description))
    }

    /// `None` if the print has no reference point, or too little around it.
    pub fn describe(self, whole: &WholePrint) -> Option<Description> {
        let Some(params) = self.tessellation() else { return Description::of_flow(&whole.flow) };
        let code = FingerCode::of(whole, &params).filter(|code| code.cover() >= LEAST_COVER)?;
        Some(Description { views: vec![code.values.into_iter().collect()] })
    }
}
