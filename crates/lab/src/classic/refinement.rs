//! Which of a print's detected minutiae are matched, and where their types come from.

use engine::analysis::{Error, Exemplar};
use engine::flow::BLOCK;
use engine::print::{Field, FlowField, Markup, Minutia, Print};
use engine::ridges::{Ridges, clear_flow};

use super::{Landmarks, Skeleton, Verifier};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Selection {
    /// Those that Ridgeline's extractor is confident of
    #[default]
    Pruned,
    /// Every one that was detected
    All,
    /// Those that Prabhakar's verifier accepts
    Verified,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Typing {
    /// Any minutia may pair with any other
    #[default]
    Ignored,
    /// By the phase of the ridges, as Ridgeline's extractor gives them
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
}

impl Detected {
    pub fn of(print: &Print, markup: &Markup) -> Result<Self, Error> {
        let Exemplar { grey, ridges } = Exemplar::read(print, markup)?;
        Ok(Self { grey, flow: clear_flow(&ridges, BLOCK), ridges })
    }

    pub fn landmarks(&self, selection: Selection, typing: Typing) -> Result<Landmarks, Error> {
        let mut minutiae: Vec<Minutia> = self.ridges.minutiae.clone();
        if typing == Typing::Skeleton {
            let skeleton = Skeleton::of(&self.ridges.enhanced());
            minutiae.iter_mut().for_each(|minutia| minutia.kind = skeleton.kind(minutia));
        }
        if selection == Selection::Verified {
            let verifier = Verifier::shipped()?;
            minutiae.retain(|minutia| verifier.accepts(&self.grey, minutia));
        }
        Ok(match selection {
            Selection::Pruned => Landmarks::pruned(&minutiae, &self.flow),
            Selection::All | Selection::Verified => Landmarks::new(minutiae, &self.flow),
        })
    }
}
