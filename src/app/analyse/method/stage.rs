//! The stages of the method, and what each did on this mark, in words.

use engine::analysis::{Hypothesis, Method, Working};
use engine::print::Minutia;

/// A group of fewer elements is drawn faintly.
pub const SMALL_GROUP: usize = 4;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Stage {
    #[default]
    Spectrum,
    Elements,
    Groups,
    Trials,
    Consensus,
    Gabor,
}

pub fn purpose(method: Method) -> &'static str {
    match method {
        Method::Learned => {
            "A network reads the ridges, and R-RANSAC fits a finger's flow to them. It finds the most mates."
        }
        Method::Ransac => {
            "R-RANSAC on the image's spectrum alone, after Yoon (2014). Nothing in it was trained."
        }
        Method::None => {
            "The filter follows the strongest lines in the image, whether or not they are ridges."
        }
        Method::LeastSquares | Method::Model(_) => {
            "One fit of a model, with no trials. It is here for study."
        }
    }
}

impl Stage {
    pub const ALL: [Self; 6] =
        [Self::Spectrum, Self::Elements, Self::Groups, Self::Trials, Self::Consensus, Self::Gabor];

    pub fn name(self) -> &'static str {
        match self {
            Self::Spectrum => "Spectrum",
            Self::Elements => "Elements",
            Self::Groups => "Groups",
            Self::Trials => "Trials",
            Self::Consensus => "Consensus",
            Self::Gabor => "Gabor",
        }
    }

    pub fn account(self, method: Method, working: &Working, hypothesis: &Hypothesis) -> String {
        let (elements, is_learned) = (working.elements.len(), method == Method::Learned);
        match self {
            Self::Spectrum => {
                "Parallel lines make a pair of bright spots in the spectrum of a small \
                 window. Ridges, print and a second mark each make their own. Point at the mark to \
                 move the window."
                    .into()
            }
            Self::Elements => format!(
                "{} This mark has {elements} elements in {} blocks.\n\nIn {} blocks a further \
                 direction (yellow) contests the first (blue).",
                if is_learned {
                    "Each block gets the direction that the network reads, that of any mark across \
                     this one, and the spectrum's peaks where the network is unsure."
                } else {
                    "Each peak of a block's spectrum becomes an element: a direction that may be the \
                     ridges' or the background's."
                },
                working.blocks().count(),
                working.blocks().filter(|block| block.len() > 1).count(),
            ),
            Self::Groups | Self::Trials if !method.runs_trials() => {
                "This method draws no groups and runs no trials, so it has one flow and no rivals."
                    .into()
            }
            Self::Groups => format!(
                "Neighbouring elements that continue one another form a group, once the turn around \
                 each core and delta is allowed for. A group tends to be all ridges or all \
                 background.\n\nThis mark has {} groups, told apart by colour. The largest holds {} \
                 elements, and those under {SMALL_GROUP} are faint.",
                working.groups.len(),
                working.groups.first().map_or(0, Vec::len),
            ),
            Self::Trials => format!(
                "A trial draws groups at random (blue) and fits a flow to them (orange). It turns away \
                 a group that the fit cannot explain (red). R-RANSAC ran {} trials, and the plot has the consensus of each.{}",
                working.trials.len(),
                if working.source.is_none() {
                    " None gave a flow, so one plain fit stands in."
                } else {
                    ""
                },
            ),
            Self::Consensus => format!(
                "The elements that agree with a flow are its consensus (green). The rest (white) are \
                 taken for background.{}\n\nHere {} of {elements} agree, with {:.0}% of the strength \
                 of all. A large consensus does not prove that the flow is the finger's.",
                if method.runs_trials() {
                    " The flows with the largest become the hypotheses."
                } else {
                    ""
                },
                working.consensus.len(),
                100.0 * hypothesis.support,
            ),
            Self::Gabor => format!(
                "A Gabor filter, turned to the flow and tuned to the ridge spacing, brings out what \
                 runs along the flow in {}. A wrong flow gives wrong ridges.\n\nConfident minutiae \
                 in the result: {}.",
                if is_learned { "the network's ridges and the image" } else { "the image" },
                hypothesis
                    .ridges
                    .minutiae
                    .iter()
                    .filter(|it| it.confidence >= Minutia::CONFIDENT)
                    .count(),
            ),
        }
    }
}
