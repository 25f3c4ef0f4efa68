//! A print read as a whole, for the methods that need no ridges or minutiae.

use super::Error;
use super::analyser::frame;
use super::learned::ridge_maps;
use crate::geometry::Point;
use crate::learn::Network;
use crate::print::{Field, FlowField, Markup, Print};
use crate::progress::Progress;
use crate::signal::texture;

/// A print's greys and flow, in analysis pixels.
#[derive(Debug, Clone, PartialEq)]
pub struct WholePrint {
    /// From -0.5 to 0.5, with dark ridges.
    pub grey: Field<f32>,
    /// Zero where there are no ridges, and outside the marked region.
    pub flow: FlowField,
}

impl WholePrint {
    /// The least area of ridges, in square pixels: about 5 mm by 5 mm.
    const SMALLEST_AREA: f32 = 10_000.0;
    /// The confidence in the flow that counts towards that area.
    const LEAST_CONFIDENCE: f32 = 0.25;
    /// The same for the clarity, since the network finds a flow even in noise.
    const LEAST_CLARITY: f32 = 0.3;
    /// Less fine detail than this, a quarter of a grey level in 255, is blank.
    const FAINTEST: f32 = 0.001;

    /// A rolled or plain print.
    pub fn of(print: &Print, markup: &Markup) -> Result<Self, Error> {
        Self::by(Network::Exemplar, print, markup)
    }

    /// A mark on a cluttered surface: slower, and harder to fool.
    pub fn of_latent(print: &Print, markup: &Markup) -> Result<Self, Error> {
        Self::by(Network::Latent, print, markup)
    }

    fn by(network: Network, print: &Print, markup: &Markup) -> Result<Self, Error> {
        let (_, markup, crop) = frame(print, markup, false)?;
        let grey = crop.read(print);
        let maps = ridge_maps(network, &grey, &Progress::default())?;
        let mut flow = maps.flow;
        let mut region = flow.with(maps.region.cells.mapv(|chance| chance > 0.5));
        if !markup.roi.is_empty() {
            region.cells.fill(false);
            region.fill(&markup.roi, true);
        }
        markup.holes.iter().for_each(|hole| region.fill(hole, false));
        // The network has an opinion even of blank paper.
        let texture = texture(&grey.cells, flow.step as usize);
        ndarray::azip!((vector in &mut flow.cells, &inside in &region.cells, &texture in &texture) {
            *vector = vector.map(|part| part * f32::from(inside && texture > Self::FAINTEST));
        });
        let clear = flow.map(|at, &[cos, sin]| {
            cos.hypot(sin) > Self::LEAST_CONFIDENCE && maps.clarity.sample(at) > Self::LEAST_CLARITY
        });
        (clear.area() >= Self::SMALLEST_AREA).then_some(Self { grey, flow }).ok_or(Error::TooLittle)
    }

    /// The greys alone.
    pub fn grey(print: &Print, markup: &Markup) -> Result<Field<f32>, Error> {
        Ok(frame(print, markup, false)?.2.read(print))
    }

    pub fn has_ridges(&self, at: Point) -> bool {
        self.flow.get(at).is_some_and(|&vector| vector != [0.0; 2])
    }
}
