//! A latent made ready to be compared with many exemplars.

use std::f32::consts::PI;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::side::Side;
use super::template::Features;
use crate::analysis::{Analysis, Error};
use crate::matching::{DecodeError, MatchParams, Template};
use crate::print::Minutia;
use crate::ridges::USUAL_PERIOD;

/// Scales are tried in steps of this factor, and up to this many steps either way: 0.70 to 1.43.
const SCALE_STEP: f32 = 1.126;
const SCALE_STEPS: i32 = 3;
/// A difference in ridge spacing of this many steps is more than tracking absorbs.
const FAR_STEPS: f32 = 1.6;
const SCALES: usize = 2 * SCALE_STEPS as usize + 1;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SearchOptions {
    /// Search the mirror image as well.
    pub mirrored: bool,
    /// How far the latent may be turned from the exemplar, in degrees. Any amount if `None`.
    pub max_rotation: Option<f32>,
    /// Search with this hypothesis alone, counting from 0.
    pub hypothesis: Option<usize>,
}

/// All that defines a probe. The rest is derived from it.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Source {
    /// Each with its number in the analysis.
    hypotheses: Vec<(usize, Features)>,
    options: SearchOptions,
    #[serde(skip)]
    params: MatchParams,
}

#[derive(Debug, Clone)]
pub struct Probe {
    source: Source,
    /// The typical distance between the ridges of the best hypothesis, in pixels.
    period: Option<f32>,
    /// As it is and in a mirror, at each scale. Each is prepared when it is first needed.
    sides: Arc<[[OnceLock<Side>; SCALES]; 2]>,
}

impl Probe {
    pub fn new(analysis: &Analysis, options: &SearchOptions) -> Result<Self, Error> {
        let count = analysis.hypotheses.len();
        if let Some(index) = options.hypothesis.filter(|&index| index >= count) {
            return Err(Error::NoSuchHypothesis { number: index.saturating_add(1), count });
        }
        let chosen = analysis
            .hypotheses
            .iter()
            .enumerate()
            .filter(|(index, _)| options.hypothesis.is_none_or(|only| only == *index));
        let hypotheses =
            chosen.map(|(index, hypothesis)| (index, Features::of(&hypothesis.ridges))).collect();
        let (options, params) = (options.clone(), MatchParams::default());
        let probe = Self::prepare(Source { hypotheses, options, params });
        let has_ridges = probe.side(false, 0).views.iter().any(|view| view.course.len() >= 8);
        if has_ridges || probe.has_anchors() { Ok(probe) } else { Err(Error::TooLittle) }
    }

    /// The same probe, scoring by other constants than the shipped ones: for experiments.
    pub fn with_params(&self, params: &MatchParams) -> Self {
        Self::prepare(Source { params: params.clone(), ..self.source.clone() })
    }

    /// A probe of minutiae that came without an image, in analysis pixels.
    pub fn from_minutiae(minutiae: Vec<Minutia>, options: &SearchOptions) -> Result<Self, Error> {
        Ok(Self::single(Features::bare(minutiae)?, options))
    }

    /// An exemplar in the latent's role.
    pub fn from_template(template: &Template, options: &SearchOptions) -> Self {
        Self::single(template.features(), options)
    }

    fn single(features: Features, options: &SearchOptions) -> Self {
        Self::prepare(Source {
            hypotheses: vec![(0, features)],
            options: options.clone(),
            params: MatchParams::default(),
        })
    }

    /// Whether it has enough minutiae for the scan and the coarse trace to mean anything.
    pub fn has_anchors(&self) -> bool {
        self.side(false, 0).anchors.len() >= 3
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        // Writing to memory cannot fail.
        postcard::to_stdvec(&self.source).unwrap_or_default()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        Ok(Self::prepare(postcard::from_bytes(bytes)?))
    }

    pub(crate) fn params(&self) -> &MatchParams {
        &self.source.params
    }

    /// In radians.
    pub(crate) fn max_rotation(&self) -> f32 {
        self.source.options.max_rotation.map_or(PI, |degrees| degrees.abs().to_radians().min(PI))
    }

    fn prepare(source: Source) -> Self {
        let period = source.hypotheses.first().and_then(|(_, best)| best.ridges.period());
        Self { source, period, sides: Arc::default() }
    }

    /// The latent at its stated scale: as it is and, if asked for, in a mirror.
    pub(crate) fn sides(&self) -> impl Iterator<Item = &Side> {
        self.mirrors().map(|mirrored| self.side(mirrored, 0))
    }

    /// The same, and then at the `count` scales that bring its ridges nearest to an exemplar's `period`.
    /// One such scale is always tried if it is far from the stated one.
    pub(crate) fn sides_for(&self, period: Option<f32>, count: usize) -> Vec<&Side> {
        let mut steps = vec![0];
        if let Some((ours, theirs)) = self.period.zip(period) {
            let fitting = (ours / theirs).log(SCALE_STEP);
            let mut nearest: [i32; SCALES] = std::array::from_fn(|at| at as i32 - SCALE_STEPS);
            nearest.sort_by_key(|&step| (step as f32 - fitting).abs().to_bits());
            let count = count.max(usize::from(fitting.abs() > FAR_STEPS));
            steps.extend(nearest.into_iter().take(count).filter(|&step| step != 0));
        }
        let mirrored = |step| self.mirrors().map(move |mirrored| self.side(mirrored, step));
        steps.into_iter().flat_map(mirrored).collect()
    }

    /// The sides for an exemplar whose ridges are spaced as usual.
    pub(crate) fn usual_sides(&self) -> impl Iterator<Item = &Side> {
        let step = self.period.map_or(0.0, |period| (period / USUAL_PERIOD).log(SCALE_STEP));
        let far = (step.round() as i32).clamp(-SCALE_STEPS, SCALE_STEPS);
        let rescaled = self.mirrors().filter(move |_| step.abs() > FAR_STEPS);
        self.sides().chain(rescaled.map(move |mirrored| self.side(mirrored, far)))
    }

    fn mirrors(&self) -> impl Iterator<Item = bool> + use<> {
        [false].into_iter().chain(self.source.options.mirrored.then_some(true))
    }

    fn side(&self, mirrored: bool, step: i32) -> &Side {
        let Source { hypotheses, params, .. } = &self.source;
        let look = (mirrored, SCALE_STEP.powi(step));
        self.sides[usize::from(mirrored)][(step + SCALE_STEPS) as usize]
            .get_or_init(|| Side::new(hypotheses, look, self.max_rotation(), params))
    }
}
