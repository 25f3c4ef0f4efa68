//! The stages of a search, from the quickest to the most discerning.

use serde::{Deserialize, Serialize};

use super::features::probe::Side;
use super::scan::anchor_pairs::{AnchorPairs, PairGroup};
use super::tracking::alignment::{Alignment, Effort};
use super::{
    AnchorParams, CoarseRidges, CoarseTraceParams, Matcher, OverlayParams, Probe, ScoreTerms,
    SearchOptions, Signature, Template, TrackParams,
};
use crate::analysis;
use crate::geometry::Rigid;
use crate::print::{Markup, Minutia, Print};

/// A stage after the scan of all signatures. Each follows ridges, with more effort than the last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    /// A short way from every pair of the leading minutiae, under an affine warp.
    CoarseTrace,
    /// Further, under a bending warp, from the best pairs and from the flow overlay.
    PartialTrace,
    /// Every hypothesis, and the neighbouring ridges. This is the final score.
    FullTrace,
}

pub const STAGES: &[Stage] = &[Stage::CoarseTrace, Stage::PartialTrace, Stage::FullTrace];

impl Stage {
    /// How many of the previous stage's best this one takes, from the whole gallery.
    pub fn shortlist(self) -> usize {
        match self {
            Self::CoarseTrace => 7000,
            Self::PartialTrace => 700,
            Self::FullTrace => 40,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct MatchParams {
    pub anchors: AnchorParams,
    pub overlay: OverlayParams,
    pub tracking: TrackParams,
    /// For each of [`STAGES`].
    pub coarse_trace: CoarseTraceParams,
    pub partial_trace: Effort,
    pub full_trace: Effort,
    /// The standard deviation between paired minutiae under a fitted warp, in pixels.
    pub pair_slack: f32,
    pub weights: ScoreTerms,
}

impl Default for MatchParams {
    fn default() -> Self {
        Self {
            anchors: AnchorParams::default(),
            overlay: OverlayParams::default(),
            tracking: TrackParams::default(),
            coarse_trace: CoarseTraceParams::default(),
            partial_trace: Effort {
                anchor_poses: 12,
                overlay_poses: 16,
                first_samples: 32,
                finalists: 2,
                samples: 240,
                refined: 0,
            },
            full_trace: Effort {
                anchor_poses: 32,
                overlay_poses: 40,
                first_samples: 64,
                finalists: 6,
                samples: 1000,
                refined: 2,
            },
            pair_slack: 6.0,
            weights: ScoreTerms::WEIGHTS,
        }
    }
}

/// A final score, and what it rests on.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Similarity {
    pub score: f32,
    pub terms: ScoreTerms,
    /// From the latent to the exemplar, in analysis pixels. If `mirrored`, negate x first.
    pub pose: Rigid,
    /// The latent's minutia, where it lies in the latent as given, and the exemplar's.
    pub pairs: Vec<(Minutia, Minutia)>,
    /// The hypothesis that scored highest, counting from 0.
    pub hypothesis: usize,
    pub mirrored: bool,
}

impl Probe {
    /// The first stage's score.
    pub fn scan(&self, signature: &Signature) -> f32 {
        self.sides
            .iter()
            .filter_map(|side| Some(self.leading_pairs(side, signature)?.best_support()))
            .fold(0.0, f32::max)
    }

    /// The score of [`Stage::CoarseTrace`], from all that it needs.
    pub fn coarse_trace(&self, signature: &Signature, ridges: &CoarseRidges) -> f32 {
        let score = |side: &Side| {
            Some(side.coarse_trace.score(&self.leading_pairs(side, signature)?, ridges))
        };
        self.sides.iter().filter_map(score).fold(0.0, f32::max)
    }

    fn leading_pairs(&self, side: &Side, signature: &Signature) -> Option<PairGroup> {
        Some(PairGroup::find(
            side.groups.first()?,
            signature,
            self.max_rotation(),
            &self.params().anchors,
        ))
    }

    pub fn rescore(&self, stage: Stage, exemplar: &Template) -> f32 {
        match stage {
            Stage::CoarseTrace => {
                self.coarse_trace(&exemplar.signature, &CoarseRidges::of(exemplar))
            }
            Stage::PartialTrace => self.compare_with(&self.params().partial_trace, exemplar).score,
            Stage::FullTrace => self.compare(exemplar).score,
        }
    }

    /// The final score: the highest of any hypothesis (Yoon's max fusion).
    pub fn compare(&self, exemplar: &Template) -> Similarity {
        self.compare_with(&self.params().full_trace, exemplar)
    }

    fn compare_with(&self, effort: &Effort, exemplar: &Template) -> Similarity {
        let params = self.params();
        let each = self.sides.iter().filter_map(|side| {
            let pairs = self.anchor_pairs(side, &exemplar.signature);
            Alignment { side, exemplar, pairs: &pairs, effort, params }.best()
        });
        let mut best = each.max_by(|a, b| a.score.total_cmp(&b.score)).unwrap_or_default();
        for (ours, _) in best.pairs.iter_mut().filter(|_| best.mirrored) {
            (ours.at.x, ours.direction) = (-ours.at.x, ours.direction.mirrored());
        }
        best
    }

    fn anchor_pairs<'a>(&self, side: &'a Side, signature: &Signature) -> AnchorPairs<'a> {
        AnchorPairs::find(&side.groups, signature, self.max_rotation(), &self.params().anchors)
    }
}

/// The default matcher: the cascade's final score between two whole prints.
#[derive(Debug, Clone, Copy, Default)]
pub struct Cascade;

impl Matcher for Cascade {
    type Features = (Probe, Template);

    fn features(&self, print: &Print, markup: &Markup) -> Result<Self::Features, analysis::Error> {
        let template = Template::extract(print, markup)?;
        Ok((Probe::from_template(&template, &SearchOptions::default()), template))
    }

    fn score(&self, probe: &Self::Features, exemplar: &Self::Features) -> f32 {
        probe.0.compare(&exemplar.1).score
    }
}
