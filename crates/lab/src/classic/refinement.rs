//! Which of a print's detected minutiae are matched, and where their types come from.

use std::cell::OnceCell;

use engine::analysis::{Error, Exemplar};
use engine::flow::BLOCK;
use engine::print::{Field, FlowField, Markup, Minutia, Print};
use engine::ridges::{Ridges, clear_flow};

use super::{Landmarks, PlainReading, Skeleton, Verifier};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Selection {
    /// Those that Ridgeline's extractor is confident of
    #[default]
    Pruned,
    /// Every one that it detected
    All,
    /// Those of them that Prabhakar's verifier accepts
    Verified,
    /// Every one that a plain extractor, like Prabhakar's, detects
    Plain,
    /// Those of them that its rules of thumb leave
    PlainPruned,
    /// Those of them that the verifier accepts
    PlainVerified,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Typing {
    /// Any minutia may pair with any other
    #[default]
    Ignored,
    /// By the phase of the ridges, as Ridgeline's extractor gives them. The plain one has no phase, and thins
    Phase,
    /// By the thinned ridges
    Skeleton,
}

/// A print's minutiae before selection, with what the refinements look at.
#[derive(Debug, Clone)]
pub struct Detected {
    pub grey: Field<f32>,
    pub ridges: Ridges,
    pub flow: FlowField,
    plain: OnceCell<PlainReading>,
}

impl Detected {
    pub fn of(print: &Print, markup: &Markup) -> Result<Self, Error> {
        let Exemplar { grey, ridges } = Exemplar::read(print, markup)?;
        Ok(Self { grey, flow: clear_flow(&ridges, BLOCK), ridges, plain: OnceCell::new() })
    }

    pub fn landmarks(&self, selection: Selection, typing: Typing) -> Result<Landmarks, Error> {
        let plain = || self.plain.get_or_init(|| PlainReading::of(&self.grey));
        Ok(match selection {
            Selection::Pruned => Landmarks::pruned(&self.typed(typing), &self.flow),
            Selection::All => Landmarks::new(self.typed(typing), &self.flow),
            Selection::Verified => Landmarks::new(self.verified(&self.typed(typing))?, &self.flow),
            Selection::Plain => Landmarks::new(plain().minutiae.clone(), &plain().flow),
            Selection::PlainPruned => Landmarks::new(plain().pruned(), &plain().flow),
            Selection::PlainVerified => {
                Landmarks::new(self.verified(&plain().minutiae)?, &plain().flow)
            }
        })
    }

    fn typed(&self, typing: Typing) -> Vec<Minutia> {
        let mut minutiae = self.ridges.minutiae.clone();
        if typing == Typing::Skeleton {
            let skeleton = Skeleton::of(&self.ridges.enhanced());
            minutiae.iter_mut().for_each(|minutia| minutia.kind = skeleton.kind(minutia));
        }
        minutiae
    }

    fn verified(&self, minutiae: &[Minutia]) -> Result<Vec<Minutia>, Error> {
        let verifier = Verifier::shipped()?;
        Ok(minutiae.iter().filter(|m| verifier.accepts(&self.grey, m)).copied().collect())
    }
}
