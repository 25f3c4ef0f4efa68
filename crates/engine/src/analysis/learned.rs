//! The network's reading of an image, as cues for the same pipeline that the published method uses.

use super::Error;
use crate::flow::{BLOCK, Element};
use crate::geometry::{Bounds, Orientation};
use crate::learn::{Network, RidgeMaps};
use crate::print::{Field, FlowField, Mask, SingularPoints};
use crate::progress::Progress;
use crate::ridges::{Contrast, Ridges, Wave, gabor};
use crate::signal::smoothstep;

/// The share of the band-passed image in what is filtered, so that a hypothesis or a stroke can
/// bring out ridges that the network passed over.
const OWN_PIXELS: f32 = 0.4;
/// The strength of a spectral element where the network has no confidence.
const RIVAL_STRENGTH: f32 = 0.3;
/// The strength of a crossing mark's flow, where that is sure.
const CROSSING_STRENGTH: f32 = 0.1;
/// How many times the model's weight the network's flow has, where it is sure.
const DETAIL_WEIGHT: f32 = 4.0;
/// The radius in blocks around a singular point within which the model takes over.
const SINGULAR_REACH: f32 = 1.5;
/// The trusted amplitudes of no ridges, and of clear ones.
const NOISE_AMPLITUDE: f32 = 0.02;
const CLEAR_AMPLITUDE: f32 = 0.8;

pub(super) struct Learned {
    pub maps: RidgeMaps,
    /// What the Gabor filters read: the network's ridges, and a little of the image's own.
    signal: Field<f32>,
    /// The flow of a mark that lies across this one.
    rival: Option<FlowField>,
}

/// Runs `network` on greys from -0.5 to 0.5, and places its maps where they are.
pub(super) fn ridge_maps(
    network: Network,
    grey: &Field<f32>,
    progress: &Progress,
) -> Result<RidgeMaps, Error> {
    Ok(network.run(&grey.cells, progress)?.placed(grey.origin))
}

impl Learned {
    /// `band` is the band-passed image.
    pub fn new(maps: RidgeMaps, rival: Option<FlowField>, band: &Field<f32>) -> Self {
        let own = band.cropped(maps.ridges.bounds());
        Self { signal: own.with(&own.cells * OWN_PIXELS + &maps.ridges.cells), maps, rival }
    }

    /// The network's orientation in each block and that of any mark that crosses there, then those of
    /// `spectral` that differ from it. These count for more where the network is less sure.
    pub fn elements(&self, region: &Mask, spectral: &[Element]) -> Vec<Element> {
        let blocks = spectral.chunk_by(|a, b| a.block() == b.block());
        let each = blocks.filter(|block| region.contains(block[0].at)).flat_map(|block| {
            let at = block[0].at;
            let element = |flow: &FlowField, strength: f32| {
                let vector = flow.sample(at);
                Element {
                    at,
                    orientation: Orientation::from_doubled(vector),
                    strength: (strength * vector[0].hypot(vector[1])).max(0.01),
                    period: self.maps.period.sample(at),
                }
            };
            let own = element(&self.maps.flow, 1.0);
            let crossing = self.rival.as_ref().map(|flow| element(flow, CROSSING_STRENGTH));
            let weakened = block.iter().map(move |other| Element {
                strength: other.strength * RIVAL_STRENGTH * (1.0 - own.strength),
                ..*other
            });
            let differs = move |other: &Element| {
                other.strength > 0.02 && other.orientation.minus(own.orientation).abs() > 0.4
            };
            std::iter::once(own).chain(crossing.into_iter().chain(weakened).filter(differs))
        });
        each.collect()
    }

    /// A model's flow, with the network's finer detail wherever the two agree. Around a core or delta
    /// the model alone decides, so that moving one bends the flow.
    pub fn detailed(&self, model: &FlowField, singular: &SingularPoints) -> FlowField {
        model.map(|at, &smooth| {
            let fine = self.maps.flow.sample(at);
            let sureness = fine[0].hypot(fine[1]).max(1e-3);
            let agreement = (fine[0] * smooth[0] + fine[1] * smooth[1]) / sureness;
            let nearest = singular
                .cores
                .iter()
                .chain(&singular.deltas)
                .map(|point| point.distance(at))
                .fold(f32::MAX, f32::min);
            let weight = DETAIL_WEIGHT
                * sureness.powi(2)
                * smoothstep(-1.0, 0.7, agreement)
                * smoothstep(0.0, SINGULAR_REACH * BLOCK, nearest);
            Orientation::from_doubled(
                [0, 1].map(|part| smooth[part] + weight * fine[part] / sureness),
            )
            .doubled()
        })
    }

    pub fn ridges(&self, around: Bounds, flow: &FlowField, region: &Mask) -> Ridges {
        let waves = gabor(&self.signal.cropped(around), flow, &self.maps.period, region);
        trusted_ridges(waves, &self.maps, region)
    }
}

/// Ridges that are only as clear as both the filters and the network find them.
pub(super) fn trusted_ridges(waves: Field<Wave>, maps: &RidgeMaps, region: &Mask) -> Ridges {
    let trust = |at| maps.clarity.sample(at).sqrt();
    let waves = waves.map(|at, wave| Wave { amplitude: wave.amplitude * trust(at), ..*wave });
    Ridges::new(waves, region, Contrast { noise: NOISE_AMPLITUDE, clear: CLEAR_AMPLITUDE })
}
