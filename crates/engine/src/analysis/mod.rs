//! The cached, cancellable pipeline from a print and its markup to hypotheses.
//!
//! An [`Analyser`] reads the pixels once, into local cues. Each edit of the markup then runs
//! only what follows it: region, orientation elements, flow hypotheses, ridges.

mod analyser;
mod crop;
mod enhanced;
mod examiner_markup;
mod exemplar;
mod finding;
mod flow_fields;
mod global;
mod image_cues;
mod learned;
mod mark_area;
mod marks;
mod method;
mod quality;
mod region;
mod rereading;
mod rivals;
mod scale_check;
mod separation;
mod touch;
mod whole_print;
mod working;

pub use analyser::Analyser;
pub use exemplar::Exemplar;
pub use marks::{FoundMark, mark_letter};
pub use method::{Method, UnknownMethod};
pub use rereading::Rereading;
pub use rivals::{Departure, Rival};
pub use scale_check::{load_exemplars, scale_warning};
use serde::{Deserialize, Serialize};
pub use touch::touches;
pub use whole_print::WholePrint;
pub use working::Working;

use crate::flow::models::ModelParams;
use crate::flow::{Element, ElementParams, RansacParams};
use crate::geometry::Point;
use crate::learn;
use crate::print::{Field, Flattening, FlowField, Mask, Minutia, SingularPoints};
use crate::progress::Cancelled;
use crate::ridges::{Clarity, Ridges};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Params {
    pub method: Method,
    /// The most flow hypotheses to keep (Yoon keeps ten).
    pub hypotheses: usize,
    /// Ignore what the examiner marked, keeping only the scale and the darkroom's steps.
    pub auto: bool,
    pub seed: u64,
    pub elements: ElementParams,
    pub ransac: RansacParams,
    pub models: ModelParams,
    /// The Gabor filters' period, in pixels, in place of an estimate for each block.
    pub fixed_period: Option<f32>,
}

impl Default for Params {
    fn default() -> Self {
        Self {
            method: Method::default(),
            hypotheses: 10,
            auto: false,
            seed: 1,
            elements: ElementParams::default(),
            ransac: RansacParams::default(),
            models: ModelParams::default(),
            fixed_period: None,
        }
    }
}

impl Params {
    /// With the papers' value wherever one of them gives a value and the default departs from it.
    pub fn as_published(mut self) -> Self {
        (self.elements.wedges, self.fixed_period) = (8, Some(8.0));
        Self { models: self.models.as_published(), ..self }
    }
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error(
        "Scale unknown: give it with --ppi, as `ppi` in the markup, or by measuring a ruler in the window"
    )]
    ScaleUnknown,
    #[error("Too little to search: the region holds no usable area of ridges")]
    TooLittle,
    #[error(
        "Too large to analyse: {area:.0} cm², and the limit is {limit:.0} cm². Check the scale, or mark a region"
    )]
    TooLarge { area: f32, limit: f32 },
    #[error("The markup has {count} {what}, and the limit is {limit}")]
    TooMany { what: &'static str, count: usize, limit: usize },
    #[error("There is no hypothesis {number}: the analysis found {count}")]
    NoSuchHypothesis { number: usize, count: usize },
    /// A matcher's own rule refuses the print, for this reason.
    #[error("{0}")]
    Rejected(String),
    #[error(transparent)]
    Darkroom(#[from] crate::darkroom::Error),
    #[error(transparent)]
    Network(learn::Error),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl From<learn::Error> for Error {
    fn from(error: learn::Error) -> Self {
        match error {
            learn::Error::Cancelled(cancelled) => Self::Cancelled(cancelled),
            other => Self::Network(other),
        }
    }
}

/// Something the examiner should know, which did not stop the analysis.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum Warning {
    #[error(
        "The ridge spacing suggests about {estimated:.0} ppi, not the stated {stated:.0}: check the scale"
    )]
    ScaleContradicted { stated: f32, estimated: f32 },
    #[error("The ridges lie too close together for the stated {stated:.0} ppi: check the scale")]
    RidgesCrowded { stated: f32 },
    #[error("Only the {read} clearest marks were read: outline the others to search them")]
    MarksLeft { read: usize },
    #[error("No step says how to read the colours, so the clearest way was taken: {0}")]
    ColourChosen(String),
}

/// One reading of the ridge flow, and the ridges that follow from it.
#[derive(Debug, Clone, PartialEq)]
pub struct Hypothesis {
    /// Which of [`Analysis::marks`] it reads.
    pub mark: usize,
    pub flow: FlowField,
    /// The marked singular points, and those that this hypothesis adds.
    pub singular: SingularPoints,
    /// The elements that agree with the flow, as indices into [`Analysis::elements`].
    pub consensus: Vec<usize>,
    /// The consensus's share of the elements' strength, from 0 to 1.
    pub support: f32,
    pub ridges: Ridges,
}

/// Every stage's result, in analysis pixels.
#[derive(Debug, Clone, PartialEq)]
pub struct Analysis {
    /// Analysis pixels per flat pixel.
    pub zoom: f32,
    pub flattening: Flattening,
    pub method: Method,
    /// The mark that was outlined or, if none was, those that were found, the clearest first. Two
    /// that lie across each other are told apart. It is never empty.
    pub marks: Vec<FoundMark>,
    /// All of them together.
    pub region: Mask,
    pub elements: Vec<Element>,
    /// Compatible elements under the best hypothesis's singular points, as indices.
    pub groups: Vec<Vec<usize>>,
    /// The best of each mark, then the second of each, and so on.
    pub hypotheses: Vec<Hypothesis>,
    pub clarity: Field<Clarity>,
    /// That of the best mark.
    pub quality: f32,
    pub warnings: Vec<Warning>,
}

impl Analysis {
    /// Where one of its places lies in the image's own pixels.
    pub fn in_image(&self, at: Point) -> Point {
        self.flattening.original(at * self.zoom.recip())
    }

    pub fn minutia_in_image(&self, minutia: Minutia) -> Minutia {
        self.flattening.original_minutia(Minutia { at: minutia.at * self.zoom.recip(), ..minutia })
    }

    /// Where a pixel of the image lies in analysis pixels.
    pub fn place_of(&self, at: Point) -> Point {
        self.flattening.flat(at) * self.zoom
    }
}
