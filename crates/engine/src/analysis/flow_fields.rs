//! From orientation elements to flow hypotheses, by each method.

use super::image_cues::ImageCues;
use super::learned::Learned;
use super::{Method, Params};
use crate::flow::{
    BLOCK, Element, FlowFit, Trial, gradient_flow, least_squares, ransac, ransac_trials, refit,
    singular_placements, stft_elements, stroke_elements,
};
use crate::geometry::Bounds;
use crate::print::{Field, FlowField, Markup, Mask, SingularPoints};
use crate::progress::{Cancelled, Progress};
use crate::ridges::{Contrast, Ridges, Wave, consensus_period, gabor, local_amplitude};

/// The spacing of a hypothesis's flow field, in pixels.
const STEP: f32 = 8.0;

/// The Gabor amplitudes of band-passed noise along its own dominant orientation, and of clear ridges.
const BAND_NOISE: f32 = 0.2;
const BAND_CLEAR: f32 = 0.75;

/// A flow hypothesis, before its ridges are drawn.
#[derive(Debug, Clone)]
pub(super) struct Reading {
    pub flow: FlowField,
    pub singular: SingularPoints,
    pub consensus: Vec<usize>,
    pub support: f32,
}

/// The orientation elements of one region, and what they were read from.
pub(super) struct Observations<'a> {
    pub cues: &'a ImageCues,
    /// The network's reading of this mark, if the method is to use it.
    pub learned: Option<&'a Learned>,
    pub region: &'a Mask,
    pub elements: &'a [Element],
    pub params: &'a Params,
}

pub(super) fn elements(
    (cues, learned): (&ImageCues, Option<&Learned>),
    region: &Mask,
    markup: &Markup,
    params: &Params,
) -> Vec<Element> {
    let mut elements = stft_elements(cues.band(), region, &params.elements);
    if let Some(learned) = learned {
        elements = learned.elements(region, &elements);
    }
    stroke_elements(&mut elements, &markup.strokes, region.bounds());
    elements
}

impl Observations<'_> {
    /// The method's hypotheses, best first. There is always one.
    pub fn readings(
        &self,
        marked: &SingularPoints,
        progress: &Progress,
    ) -> Result<Vec<Reading>, Cancelled> {
        let Self { elements, region, params, .. } = *self;
        let fits = match params.method {
            Method::None => {
                let around = self.cues.band().cropped(region.bounds());
                return Ok(vec![self.given(gradient_flow(&around, STEP as usize, 5.0), marked)]);
            }
            Method::Model(kind) => return Ok(vec![self.global(kind, marked)]),
            Method::LeastSquares => Vec::new(),
            Method::Learned | Method::Ransac => {
                let placements = singular_placements(marked, &self.element_flow(), region);
                ransac(elements, &placements, region, self.wanted(), &params.ransac, progress)?
            }
        };
        // With too few elements for a sample, or no plausible model, one plain fit is all there is.
        let fits = if fits.is_empty() {
            vec![least_squares(elements, marked, params.ransac.tolerance)]
        } else {
            fits
        };
        Ok(fits.into_iter().map(|fit| self.modelled(fit)).collect())
    }

    /// The trials behind [`Self::readings`], if the method runs any.
    pub fn trials(
        &self,
        marked: &SingularPoints,
        progress: &Progress,
    ) -> Result<Vec<Trial>, Cancelled> {
        let Self { elements, region, params, .. } = *self;
        if !params.method.runs_trials() {
            return Ok(Vec::new());
        }
        let placements = singular_placements(marked, &self.element_flow(), region);
        ransac_trials(elements, &placements, region, self.wanted(), &params.ransac, progress)
    }

    /// How many hypotheses, and from which seed.
    fn wanted(&self) -> (usize, u64) {
        (self.params.hypotheses.max(1), self.params.seed)
    }

    /// An earlier hypothesis, bent to follow singular points that have moved.
    pub fn bent(&self, earlier: &Reading, singular: &SingularPoints) -> Reading {
        let tolerance = self.params.ransac.tolerance;
        match self.params.method {
            Method::None => Reading { singular: singular.clone(), ..earlier.clone() },
            Method::Model(kind) => self.global(kind, singular),
            Method::LeastSquares => {
                self.modelled(least_squares(self.elements, singular, tolerance))
            }
            Method::Learned | Method::Ransac => {
                self.modelled(refit(self.elements, singular, &earlier.consensus, tolerance))
            }
        }
    }

    /// A flow field taken as it is.
    pub fn given(&self, flow: FlowField, singular: &SingularPoints) -> Reading {
        let agrees = |e: &Element| {
            e.orientation.minus(flow.orientation(e.at)).abs() <= self.params.ransac.tolerance
        };
        let (consensus, support) =
            crate::flow::consensus(self.elements, |index| agrees(&self.elements[index]));
        Reading { flow, singular: singular.clone(), consensus, support }
    }

    /// The ridges that follow `flow`; `consensus` is the elements that do.
    pub fn ridges(&self, flow: &FlowField, consensus: &[usize]) -> Ridges {
        match self.learned {
            Some(learned) => learned.ridges(self.surroundings(), flow, self.region),
            None => Ridges::new(
                self.own_waves(flow, consensus),
                self.region,
                Contrast { noise: BAND_NOISE, clear: BAND_CLEAR },
            ),
        }
    }

    /// How much of the image's own local contrast follows `flow`, from 0 to about 1.
    pub fn shown(&self, flow: &FlowField, consensus: &[usize]) -> Field<f32> {
        local_amplitude(&self.own_waves(flow, consensus), self.region)
    }

    fn own_waves(&self, flow: &FlowField, consensus: &[usize]) -> Field<Wave> {
        let mut period = consensus_period(
            consensus.iter().map(|&index| &self.elements[index]),
            self.region.bounds(),
        );
        self.params.fixed_period.inspect(|&fixed| period.cells.fill(fixed));
        gabor(&self.cues.band().cropped(self.surroundings()), flow, &period, self.region)
    }

    /// The pixels that filters in the region reach.
    fn surroundings(&self) -> Bounds {
        self.region.bounds().padded(BLOCK, 1.0)
    }

    fn modelled(&self, FlowFit { model, consensus, support }: FlowFit) -> Reading {
        let mut flow = model.field(self.region.bounds(), STEP);
        if let Some(learned) = self.learned {
            flow = learned.detailed(&flow, &model.singular);
        }
        Reading { flow, singular: model.singular, consensus, support }
    }

    /// Each block's elements, added up as vectors.
    fn element_flow(&self) -> FlowField {
        let mut flow = Field::from_fn(self.region.bounds(), BLOCK, |_| [0.0; 2]);
        for element in self.elements {
            if let Some(cell) = flow.cell(element.at) {
                let (sum, vector) = (flow.cells[cell], element.orientation.doubled());
                flow.cells[cell] = [0, 1].map(|part| sum[part] + element.strength * vector[part]);
            }
        }
        flow
    }
}
