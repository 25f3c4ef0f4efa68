//! The stages of a search, from the quickest to the most discerning.

use std::f32::consts::{PI, TAU};

use serde::{Deserialize, Serialize};

use super::anchors::Pairs;
use super::pairing::{Pair, pair_up};
use super::probe::{Side, View};
use super::tracker::{Start, Track};
use super::{
    AnchorParams, Matcher, OverlayParams, Probe, SearchOptions, Signature, Template, Terms,
    TrackParams,
};
use crate::analysis;
use crate::geometry::{Point, Rigid};
use crate::print::{Markup, Minutia, Print};

/// A stage after the scan of all signatures.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    /// Flow and spacing at every pose.
    Overlay,
    /// The ridges themselves. This is the final score.
    Ridges,
}

pub const STAGES: &[Stage] = &[Stage::Overlay, Stage::Ridges];

impl Stage {
    /// How many of the previous stage's best this one takes, from the whole gallery.
    pub fn shortlist(self) -> usize {
        match self {
            Self::Overlay => 2000,
            Self::Ridges => 300,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct MatchParams {
    pub anchors: AnchorParams,
    pub overlay: OverlayParams,
    pub tracking: TrackParams,
    /// Poses tried from pairs of minutiae, and from the overlay.
    pub anchor_poses: usize,
    pub overlay_poses: usize,
    /// Samples followed from every pose, and how many of the poses go on to the end.
    pub first_samples: usize,
    pub finalists: usize,
    /// How many of those are tried again a ridge to each side.
    pub refined: usize,
    /// The standard deviation between paired minutiae under a fitted warp, in pixels.
    pub pair_slack: f32,
    pub weights: Terms,
}

impl Default for MatchParams {
    fn default() -> Self {
        Self {
            anchors: AnchorParams::default(),
            overlay: OverlayParams::default(),
            tracking: TrackParams::default(),
            anchor_poses: 24,
            overlay_poses: 48,
            first_samples: 48,
            finalists: 8,
            refined: 2,
            pair_slack: 6.0,
            weights: Terms::WEIGHTS,
        }
    }
}

/// A final score, and what it rests on.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub score: f32,
    pub terms: Terms,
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
            .map(|side| self.anchor_pairs(side, signature).best_support())
            .fold(0.0, f32::max)
    }

    pub fn rescore(&self, stage: Stage, exemplar: &Template) -> f32 {
        match stage {
            Stage::Overlay => {
                let first_views = self.sides.iter().filter_map(|side| side.views.first());
                first_views
                    .flat_map(|view| self.overlay(view, exemplar, 1))
                    .map(|(sum, _)| sum)
                    .fold(0.0, f32::max)
            }
            Stage::Ridges => self.compare(exemplar).score,
        }
    }

    /// The highest score of any hypothesis (Yoon's max fusion).
    pub fn compare(&self, exemplar: &Template) -> Comparison {
        let each = self.sides.iter().flat_map(|side| {
            let poses =
                self.anchor_pairs(side, &exemplar.signature).poses(self.params().anchor_poses);
            side.views.iter().filter_map(move |view| {
                let found = if view.course.len() == 0 || exemplar.ridges.is_empty() {
                    self.by_minutiae(view, exemplar, &poses)
                } else {
                    self.by_ridges(view, exemplar, &poses)
                };
                Some(Comparison { hypothesis: view.hypothesis, mirrored: side.mirrored, ..found? })
            })
        });
        let mut best = each
            .reduce(|best, next| if next.score > best.score { next } else { best })
            .unwrap_or_default();
        for (ours, _) in best.pairs.iter_mut().filter(|_| best.mirrored) {
            (ours.at.x, ours.direction) = (-ours.at.x, ours.direction.mirrored());
        }
        best
    }

    fn anchor_pairs(&self, side: &Side, signature: &Signature) -> Pairs {
        Pairs::find(&side.anchors, signature, self.max_rotation(), &self.params().anchors)
    }

    fn overlay(&self, view: &View, exemplar: &Template, count: usize) -> Vec<(f32, Rigid)> {
        let ours = &view.features.minutiae[..view.features.minutiae.len().min(32)];
        view.stencil.best_poses(
            &exemplar.sheet,
            [ours, &exemplar.minutiae],
            count,
            &self.params().overlay,
        )
    }

    fn by_ridges(
        &self,
        view: &View,
        exemplar: &Template,
        poses: &[(Rigid, usize)],
    ) -> Option<Comparison> {
        let params = self.params();
        let from_anchors = poses.iter().map(|&(pose, anchor)| Start {
            seed: &view.anchor_seeds[anchor],
            pose,
            slack: 3.0,
            reversed: false,
        });
        let overlaid = self.overlay(view, exemplar, params.overlay_poses);
        let from_overlay = overlaid.into_iter().map(|(_, pose)| Start {
            seed: &view.centre,
            pose,
            slack: 5.0,
            reversed: false,
        });
        let starts: Vec<Start> = from_anchors.chain(from_overlay).collect();

        let begun =
            self.best_tracks(view, exemplar, starts, params.first_samples, params.finalists);
        let finished = self.best_tracks(
            view,
            exemplar,
            begun.iter().map(|track| track.start),
            usize::MAX,
            params.refined,
        );
        let nearby: Vec<Start> =
            finished.iter().flat_map(|track| neighbours(track, view, exemplar)).collect();
        let again = self.best_tracks(view, exemplar, nearby, usize::MAX, 3);
        let explained =
            again.iter().chain(&finished).map(|track| self.explain(view, exemplar, track));
        explained.max_by(|a, b| a.score.total_cmp(&b.score))
    }

    fn best_tracks<'a>(
        &self,
        view: &View,
        exemplar: &Template,
        starts: impl IntoIterator<Item = Start<'a>>,
        samples: usize,
        count: usize,
    ) -> Vec<Track<'a>> {
        let merit = |track: &Track| ridge_terms(track).weighed(&self.params().weights);
        let mut tracks: Vec<Track> = starts
            .into_iter()
            .map(|start| view.course.track(start, &exemplar.ridges, samples))
            .collect();
        tracks.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        tracks.truncate(count);
        tracks
    }

    fn explain(&self, view: &View, exemplar: &Template, track: &Track) -> Comparison {
        let pose = view.course.rigid(&track.warp, &exemplar.ridges);
        let carry = |(minutia, terms): (&Minutia, _)| Minutia {
            at: track.warp.apply(minutia.at, &track.warp.relative(terms)),
            direction: minutia.direction.turned(pose.rotation),
            ..*minutia
        };
        let carried: Vec<Minutia> =
            view.features.minutiae.iter().zip(&view.minutia_terms).map(carry).collect();
        let pairs = pair_up(&carried, &exemplar.minutiae, self.params().pair_slack);
        let back = pose.inverse();
        let ours_alone = (carried.iter().enumerate())
            .filter(|(index, _)| pairs.iter().all(|pair| pair.probe != *index))
            .map(|(_, ours)| ours.confidence * exemplar.ridges.wave(ours.at).amplitude);
        let theirs_alone = (exemplar.minutiae.iter().enumerate())
            .filter(|(index, _)| pairs.iter().all(|pair| pair.exemplar != *index))
            .map(|(_, theirs)| {
                theirs.confidence * view.features.ridges.wave(back.apply(theirs.at)).amplitude
            });
        let mut terms =
            Terms { fit: view.course.fit(track, &exemplar.ridges), ..ridge_terms(track) };
        for term in [&mut terms.prediction, &mut terms.overlap, &mut terms.flow, &mut terms.fit] {
            *term *= view.course.stands_for;
        }
        terms.unpaired = ours_alone.chain(theirs_alone).map(|weight| weight * weight).sum();
        self.scored(view, exemplar, pose, &pairs, terms)
    }

    /// Without ridges on one side, each pose is refitted to the minutiae that it pairs.
    fn by_minutiae(
        &self,
        view: &View,
        exemplar: &Template,
        poses: &[(Rigid, usize)],
    ) -> Option<Comparison> {
        let ours = &view.features.minutiae;
        let paired = |pose: Rigid, slack: f32| {
            let carry = |m: &Minutia| Minutia {
                at: pose.apply(m.at),
                direction: m.direction.turned(pose.rotation),
                ..*m
            };
            pair_up(&ours.iter().map(carry).collect::<Vec<_>>(), &exemplar.minutiae, slack)
        };
        let refitted = poses.iter().map(|&(mut pose, _)| {
            for slack in [10.0, 8.0] {
                let ends = |pair: Pair| (ours[pair.probe].at, exemplar.minutiae[pair.exemplar].at);
                let ends: Vec<_> = paired(pose, slack)
                    .into_iter()
                    .filter(|pair| pair.closeness > 0.2)
                    .map(ends)
                    .collect();
                pose = Rigid::fit(&ends).filter(|_| ends.len() > 2).unwrap_or(pose);
            }
            self.scored(view, exemplar, pose, &paired(pose, 7.0), Terms::default())
        });
        refitted.max_by(|a, b| a.score.total_cmp(&b.score))
    }

    fn scored(
        &self,
        view: &View,
        exemplar: &Template,
        pose: Rigid,
        pairs: &[Pair],
        mut terms: Terms,
    ) -> Comparison {
        let ends =
            |pair: &Pair| (view.features.minutiae[pair.probe], exemplar.minutiae[pair.exemplar]);
        terms.paired = pairs
            .iter()
            .map(|pair| pair.closeness * (ends(pair).0.confidence * ends(pair).1.confidence).sqrt())
            .sum();
        let pairs = pairs.iter().filter(|pair| pair.closeness > 0.2).map(ends).collect();
        Comparison {
            score: terms.weighed(&self.params().weights),
            terms,
            pose,
            pairs,
            ..Comparison::default()
        }
    }
}

fn ridge_terms(track: &Track) -> Terms {
    Terms {
        prediction: track.prediction,
        overlap: track.overlap,
        flow: track.flow,
        ..Terms::default()
    }
}

/// A track may have locked on a ridge or a valley beside the true one, or slid along it.
fn neighbours<'a>(track: &'a Track, view: &View, exemplar: &Template) -> Vec<Start<'a>> {
    let start = Start { slack: 3.0, ..track.restart(&view.course, &exemplar.ridges) };
    let vector = exemplar.ridges.wave(start.pose.apply(start.seed.at)).vector;
    let across = vector * (TAU / vector.dot(vector).max(0.1));
    let along = across.rotated(PI / 2.0);
    let moves = [
        (Point::default(), false),
        (across, false),
        (across * -1.0, false),
        (along, false),
        (along * -1.0, false),
        (across * 0.5, true),
        (across * -0.5, true),
    ];
    let moved = |(step, reverses): (Point, bool)| Start {
        pose: Rigid { shift: start.pose.shift + step, ..start.pose },
        reversed: start.reversed != reverses,
        ..start
    };
    moves.map(moved).to_vec()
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
