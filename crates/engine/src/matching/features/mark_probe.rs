//! One mark of a latent, at each scale and in a mirror.

use std::f32::consts::PI;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::side::Side;
use super::template::Features;
use crate::matching::{MatchParams, SearchOptions};
use crate::ridges::USUAL_PERIOD;

/// Scales are tried in steps of this factor, and up to this many steps either way: 0.70 to 1.43.
const SCALE_STEP: f32 = 1.126;
const SCALE_STEPS: i32 = 3;
/// A difference in ridge spacing of this many steps is more than tracking absorbs.
const FAR_STEPS: f32 = 1.6;
const SCALES: usize = 2 * SCALE_STEPS as usize + 1;

/// All that defines a mark's probe. The rest is derived from it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Source {
    /// Its place among the marks of its image, from 0.
    pub mark: usize,
    /// Each with its number in the analysis.
    pub hypotheses: Vec<(usize, Features)>,
    pub options: SearchOptions,
    #[serde(skip)]
    pub params: MatchParams,
}

#[derive(Debug)]
pub(crate) struct MarkProbe {
    pub(super) source: Source,
    /// The typical distance between the ridges of the best hypothesis, in pixels.
    period: Option<f32>,
    /// The step of scale that brings that to the usual one, if it is far from the stated scale.
    far_step: Option<i32>,
    /// As it is and in a mirror, at each scale. Each is prepared when it is first needed.
    sides: [[OnceLock<Side>; SCALES]; 2],
}

impl MarkProbe {
    pub(super) fn new(source: Source) -> Self {
        let period = source.hypotheses.first().and_then(|(_, best)| best.ridges.period());
        let step = period.map(|period| (period / USUAL_PERIOD).log(SCALE_STEP));
        let far = step.filter(|step| step.abs() > FAR_STEPS);
        let far_step = far.map(|step| (step.round() as i32).clamp(-SCALE_STEPS, SCALE_STEPS));
        Self { source, period, far_step, sides: Default::default() }
    }

    pub fn number(&self) -> usize {
        self.source.mark
    }

    pub fn has_anchors(&self) -> bool {
        self.side(false, 0).anchors.len() >= 3
    }

    pub fn is_searchable(&self) -> bool {
        self.has_anchors() || self.side(false, 0).views.iter().any(|view| view.course.len() >= 8)
    }

    pub fn params(&self) -> &MatchParams {
        &self.source.params
    }

    /// In radians.
    pub fn max_rotation(&self) -> f32 {
        self.source.options.max_rotation.map_or(PI, |degrees| degrees.abs().to_radians().min(PI))
    }

    /// The latent at its stated scale: as it is and, if asked for, in a mirror.
    pub fn sides(&self) -> impl Iterator<Item = &Side> {
        self.mirrors().map(|mirrored| self.side(mirrored, 0))
    }

    /// The same, and then at the `count` scales that bring its ridges nearest to an exemplar's `period`.
    /// One such scale is always tried if it is far from the stated one.
    pub fn sides_for(&self, period: Option<f32>, count: usize) -> Vec<&Side> {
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
    pub fn usual_sides(&self) -> impl Iterator<Item = &Side> {
        let rescaled = move |step| self.mirrors().map(move |mirrored| self.side(mirrored, step));
        self.sides().chain(self.far_step.into_iter().flat_map(rescaled))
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
