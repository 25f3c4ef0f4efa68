//! The stages of a search, from the quickest to the most discerning.

use serde::{Deserialize, Serialize};

use super::tracking::alignment::Effort;
use super::{
    AnchorParams, CoarseTraceParams, Matcher, OverlayParams, Probe, ScoreTerms, SearchOptions,
    Template, TrackParams,
};
use crate::analysis;
use crate::geometry::{Point, Rigid};
use crate::print::{Markup, Minutia, Print};

/// How hard a search looks.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Depth {
    /// Short shortlists and little effort: the first list.
    Quick,
    /// Long shortlists, more minutiae and a range of scales: the best list that we can give.
    #[default]
    Thorough,
}

/// A stage after the scan of all signatures. Each follows ridges, with more effort than the last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    /// A short way from pairs of the leading minutiae, on a coarse copy of the ridges.
    CoarseTrace,
    /// Further, under a bending warp, from the best pairs and from the flow overlay.
    PartialTrace,
    /// Every hypothesis, and the neighbouring ridges. This is the final score.
    FullTrace,
}

pub const STAGES: &[Stage] = &[Stage::CoarseTrace, Stage::PartialTrace, Stage::FullTrace];

impl Stage {
    /// How many of the previous stage's best this one takes, from the whole gallery.
    pub fn shortlist(self, depth: Depth) -> usize {
        match (depth, self) {
            (Depth::Quick, Self::CoarseTrace) => 4000,
            (Depth::Quick, Self::PartialTrace) => 350,
            (Depth::Quick, Self::FullTrace) => 40,
            (Depth::Thorough, Self::CoarseTrace) => 45_000,
            (Depth::Thorough, Self::PartialTrace) => 10_000,
            (Depth::Thorough, Self::FullTrace) => 1000,
        }
    }
}

/// How hard each stage looks at one [`Depth`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Efforts {
    /// `None` stands for the affine tracks of [`CoarseTraceParams`], which are five times as fast.
    pub coarse_trace: Option<Effort>,
    pub partial_trace: Effort,
    pub full_trace: Effort,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct MatchParams {
    pub anchors: AnchorParams,
    pub overlay: OverlayParams,
    pub tracking: TrackParams,
    pub coarse_trace: CoarseTraceParams,
    pub quick: Efforts,
    pub thorough: Efforts,
    /// The standard deviation between paired minutiae under a fitted warp, in pixels.
    pub pair_slack: f32,
    pub weights: ScoreTerms,
}

impl Default for MatchParams {
    fn default() -> Self {
        let partial_trace = Effort {
            groups: 2,
            scales: 0,
            overlay_below: 4,
            anchor_poses: 12,
            overlay_poses: 16,
            first_samples: 32,
            finalists: 2,
            samples: 240,
            refined: 0,
        };
        let full_trace = Effort {
            anchor_poses: 32,
            overlay_poses: 40,
            first_samples: 64,
            finalists: 6,
            samples: 1000,
            refined: 2,
            ..partial_trace
        };
        Self {
            anchors: AnchorParams::default(),
            overlay: OverlayParams::default(),
            tracking: TrackParams::default(),
            coarse_trace: CoarseTraceParams::default(),
            quick: Efforts { coarse_trace: None, partial_trace, full_trace },
            thorough: Efforts {
                coarse_trace: Some(Effort {
                    groups: 3,
                    anchor_poses: 6,
                    first_samples: 56,
                    samples: 100,
                    ..partial_trace
                }),
                partial_trace: Effort { scales: 1, first_samples: 56, ..partial_trace },
                full_trace: Effort { groups: 3, scales: 2, ..full_trace },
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
    /// From the latent to the exemplar, in analysis pixels. If `mirrored`, negate x first. It is
    /// right at the middle of the shared skin, and elsewhere only if `scale` is 1.
    pub pose: Rigid,
    /// The latent's size over the exemplar's.
    pub scale: f32,
    /// The middle of the shared skin, in the exemplar's analysis pixels.
    pub place: Point,
    /// Whether ridges were compared, and not minutiae alone.
    pub by_ridges: bool,
    /// The latent's minutia, where it lies in the latent as given, and the exemplar's.
    pub pairs: Vec<(Minutia, Minutia)>,
    /// The mark and the hypothesis that scored highest, counting from 0.
    pub mark: usize,
    pub hypothesis: usize,
    pub mirrored: bool,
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
