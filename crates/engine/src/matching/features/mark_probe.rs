//! One mark of a latent, at each scale and in a mirror.

use std::f32::consts::PI;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::side::Side;
use super::template::Features;
use crate::matching::{MatchParams, SearchOptions};

/// Scales are tried in steps of this factor, and up to this many steps either way: 0.70 to 1.43.
const SCALE_STEP: f32 = 1.126;
const SCALE_STEPS: i32 = 3;
/// A difference in ridge spacing of this many steps is more than tracking absorbs.
const FAR_STEPS: f32 = 1.6;
/// A scale that the mark's own ridges suggest costs this share of what any other does.
const REREAD_COST: f32 = 0.25;
const SCALES: usize = 2 * SCALE_STEPS as usize + 1;

/// All that defines a mark's probe. The rest is derived from it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Source {
    /// Its place among the marks of its image, from 0.
    pub mark: usize,
    /// The scale at which it was read: the mark's size over the size that it had then.
    pub scale: f32,
    /// Each with its number in the analysis, at the stated scale.
    pub hypotheses: Vec<(usize, Features)>,
    pub options: SearchOptions,
    #[serde(skip)]
    pub params: MatchParams,
}

#[derive(Debug)]
pub(crate) struct MarkProbe {
    pub(super) source: Source,
    /// The typical distance between the ridges of the best hypothesis, as it was read.
    period: Option<f32>,
    /// As it is and in a mirror, at each scale. Each is prepared when it is first needed.
    sides: [[OnceLock<Side>; SCALES]; 2],
}

impl MarkProbe {
    pub(super) fn new(source: Source) -> Self {
        let period = source.hypotheses.first().and_then(|(_, best)| best.ridges.period());
        Self {
            period: period.map(|period| period / source.scale),
            source,
            sides: Default::default(),
        }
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

    /// The latent at the scale of its reading: as it is and, if asked for, in a mirror.
    pub fn sides(&self) -> impl Iterator<Item = &Side> {
        self.mirrors().map(|mirrored| self.side(mirrored, 0))
    }

    /// The same, and then at the `count` scales that bring its ridges nearest to an exemplar's `period`.
    /// One such scale is always tried if it is far from that one.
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

    fn mirrors(&self) -> impl Iterator<Item = bool> + use<> {
        [false].into_iter().chain(self.source.options.mirrored.then_some(true))
    }

    fn side(&self, mirrored: bool, step: i32) -> &Side {
        let Source { hypotheses, params, scale, .. } = &self.source;
        let stretch = SCALE_STEP.powi(step);
        let look = (mirrored, scale * stretch, stretch.ln().abs() + REREAD_COST * scale.ln().abs());
        self.sides[usize::from(mirrored)][(step + SCALE_STEPS) as usize]
            .get_or_init(|| Side::new(hypotheses, look, self.max_rotation(), params))
    }
}
