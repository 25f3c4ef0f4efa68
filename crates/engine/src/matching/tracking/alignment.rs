//! The search for the warp under which a latent and one exemplar agree best.

use std::f32::consts::{PI, TAU};

use serde::{Deserialize, Serialize};

use super::paired_minutiae::{PairedMinutiae, pair_up};
use super::tracker::{Start, Track};
use crate::geometry::{Point, Rigid};
use crate::matching::features::probe::{Side, View};
use crate::matching::scan::anchor_pairs::AnchorPairs;
use crate::matching::{MatchParams, ScoreTerms, Similarity, Template};
use crate::print::Minutia;

/// How far off a pose may be at its seed, in pixels: from a pair of minutiae, and from the overlay.
const ANCHOR_SLACK: f32 = 3.0;
const OVERLAY_SLACK: f32 = 5.0;
/// The most minutiae of the latent that vote in the overlay.
const VOTERS: usize = 32;

/// How hard a stage looks.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Effort {
    /// Poses tried from pairs of minutiae, and from the overlay.
    pub anchor_poses: usize,
    pub overlay_poses: usize,
    /// Samples followed from every pose.
    pub first_samples: usize,
    /// How many of the poses go on, and for how many samples.
    pub finalists: usize,
    pub samples: usize,
    /// How many of those are tried again, a ridge to each side and under the other hypotheses.
    pub refined: usize,
}

pub(crate) struct Alignment<'a> {
    pub side: &'a Side,
    pub exemplar: &'a Template,
    pub pairs: &'a AnchorPairs<'a>,
    pub effort: &'a Effort,
    pub params: &'a MatchParams,
}

impl<'a> Alignment<'a> {
    pub fn best(&self) -> Option<Similarity> {
        let first = self.side.views.first()?;
        let found = if self.exemplar.ridges.is_empty()
            || self.side.views.iter().all(|view| view.course.len() == 0)
        {
            self.by_minutiae(first)
        } else {
            self.by_ridges()
        };
        found.into_iter().max_by(|a, b| a.score.total_cmp(&b.score))
    }

    fn by_ridges(&self) -> Vec<Similarity> {
        let Effort { first_samples, finalists, samples, refined, .. } = *self.effort;
        let begun = self.best_tracks(self.starts(), first_samples, finalists);
        let mut finished = self.best_tracks(
            begun.iter().map(|(view, track)| (*view, track.start)),
            samples,
            refined.max(1),
        );
        if refined > 0 {
            let nearby = finished.iter().flat_map(|(view, track)| self.neighbours(view, track));
            finished.extend(self.best_tracks(nearby.collect::<Vec<_>>(), samples, 2));
            let leader =
                finished.iter().max_by(|a, b| self.merit(&a.1).total_cmp(&self.merit(&b.1)));
            let rivals = leader
                .into_iter()
                .flat_map(|(view, track)| self.under_other_hypotheses(view, track));
            finished.extend(self.best_tracks(rivals.collect::<Vec<_>>(), samples, 2));
        }
        finished.iter().map(|(view, track)| self.explain(view, track)).collect()
    }

    /// Each pair of minutiae starts under the hypothesis that found the latent's.
    fn starts(&self) -> Vec<(&'a View, Start<'a>)> {
        let Side { views, anchors, .. } = self.side;
        let from_anchors =
            self.pairs.poses(self.effort.anchor_poses).into_iter().map(|(pose, anchor)| {
                let view = &views[anchors[anchor].view];
                (
                    view,
                    Start {
                        seed: &self.side.anchor_seeds[anchor],
                        pose,
                        slack: ANCHOR_SLACK,
                        reversed: false,
                    },
                )
            });
        let stencil = self.side.stencil.iter().filter(|_| self.effort.overlay_poses > 0);
        let from_overlay = stencil.zip(views).flat_map(|(stencil, view)| {
            let voters = &view.features.minutiae[..view.features.minutiae.len().min(VOTERS)];
            let minutiae = [voters, &self.exemplar.minutiae];
            let poses = stencil.best_poses(
                &self.exemplar.sheet,
                minutiae,
                self.effort.overlay_poses,
                &self.params.overlay,
            );
            poses.into_iter().map(move |pose| {
                (view, Start { seed: &view.centre, pose, slack: OVERLAY_SLACK, reversed: false })
            })
        });
        from_anchors.chain(from_overlay).collect()
    }

    fn best_tracks(
        &self,
        starts: impl IntoIterator<Item = (&'a View, Start<'a>)>,
        samples: usize,
        count: usize,
    ) -> Vec<(&'a View, Track<'a>)> {
        let follow = |(view, start): (&'a View, _)| {
            (view, view.course.track(start, &self.exemplar.ridges, samples))
        };
        let mut tracks: Vec<_> = starts.into_iter().map(follow).collect();
        tracks.sort_by(|a, b| self.merit(&b.1).total_cmp(&self.merit(&a.1)));
        tracks.truncate(count);
        tracks
    }

    fn merit(&self, track: &Track) -> f32 {
        track.prediction + self.params.tracking.overlap_merit * track.overlap
    }

    /// A track may have locked on a ridge or a valley beside the true one, or slid along it.
    fn neighbours(&self, view: &'a View, track: &Track<'a>) -> [(&'a View, Start<'a>); 7] {
        let pose = view.course.pose_at(track, track.start.seed, &self.exemplar.ridges);
        let vector = self.exemplar.ridges.wave(pose.apply(track.start.seed.at)).vector;
        let across = vector * (TAU / vector.dot(vector).max(0.1));
        let along = across.rotated(PI / 2.0);
        let whole = [Point::default(), across, across * -1.0, along, along * -1.0];
        std::array::from_fn(|index| {
            let step = whole.get(index).copied().unwrap_or(across * (index as f32 - 5.5));
            let pose = Rigid { shift: pose.shift + step, ..pose };
            let reversed = track.start.reversed != (index >= whole.len());
            (view, Start { pose, slack: ANCHOR_SLACK, reversed, ..track.start })
        })
    }

    fn under_other_hypotheses(&self, own: &View, track: &Track<'a>) -> Vec<(&'a View, Start<'a>)> {
        let others = self.side.views.iter().filter(|view| {
            view.hypothesis != own.hypothesis
                && view.features.ridges.0.bounds() == own.features.ridges.0.bounds()
        });
        let start = |view: &'a View| {
            let pose = own.course.pose_at(track, &view.centre, &self.exemplar.ridges);
            (view, Start { seed: &view.centre, pose, slack: 2.0, reversed: track.start.reversed })
        };
        others.map(start).collect()
    }

    fn explain(&self, view: &View, track: &Track) -> Similarity {
        let exemplar = self.exemplar;
        let (pose, fit) = view.course.review(track, &exemplar.ridges);
        let carry = |(minutia, terms): (&Minutia, _)| Minutia {
            at: track.warp.apply(minutia.at, terms),
            direction: minutia.direction.turned(pose.rotation),
            ..*minutia
        };
        let carried: Vec<Minutia> =
            view.features.minutiae.iter().zip(&view.minutia_terms).map(carry).collect();
        let pairs = pair_up(&carried, &exemplar.minutiae, self.params.pair_slack);
        let Track { prediction, flow, .. } = *track;
        let paired = closeness(&pairs, &carried, &exemplar.minutiae);
        let terms = ScoreTerms { prediction, flow, fit, paired, codes: self.pairs.best_support() };
        self.comparison(view, pose, &pairs, terms, terms.weighed(&self.params.weights))
    }

    /// Without ridges on one side, each pose is refitted to the minutiae that it pairs.
    fn by_minutiae(&self, view: &View) -> Vec<Similarity> {
        let (ours, theirs) = (&view.features.minutiae, &self.exemplar.minutiae);
        let paired = |pose: Rigid, slack: f32| {
            let carry = |m: &Minutia| Minutia {
                at: pose.apply(m.at),
                direction: m.direction.turned(pose.rotation),
                ..*m
            };
            pair_up(&ours.iter().map(carry).collect::<Vec<_>>(), theirs, slack)
        };
        let refitted = |(mut pose, _): (Rigid, usize)| {
            for slack in [10.0, 8.0] {
                let close = paired(pose, slack).into_iter().filter(|pair| pair.closeness > 0.2);
                let ends: Vec<_> =
                    close.map(|pair| (ours[pair.probe].at, theirs[pair.exemplar].at)).collect();
                pose = Rigid::fit(&ends).filter(|_| ends.len() > 2).unwrap_or(pose);
            }
            let pairs = paired(pose, 7.0);
            let terms = ScoreTerms {
                paired: closeness(&pairs, ours, theirs),
                codes: self.pairs.best_support(),
                ..ScoreTerms::default()
            };
            self.comparison(
                view,
                pose,
                &pairs,
                terms,
                terms.of_minutiae_alone(ours.len().min(theirs.len())),
            )
        };
        self.pairs.poses(self.effort.anchor_poses).into_iter().map(refitted).collect()
    }

    fn comparison(
        &self,
        view: &View,
        pose: Rigid,
        pairs: &[PairedMinutiae],
        terms: ScoreTerms,
        score: f32,
    ) -> Similarity {
        let ends = |pair: &PairedMinutiae| {
            (view.features.minutiae[pair.probe], self.exemplar.minutiae[pair.exemplar])
        };
        let pairs = pairs.iter().filter(|pair| pair.closeness > 0.2).map(ends).collect();
        Similarity {
            score,
            terms,
            pose,
            pairs,
            hypothesis: view.hypothesis,
            mirrored: self.side.mirrored,
        }
    }
}

/// The pairs, each counted by its closeness and the confidence in its ends.
fn closeness(pairs: &[PairedMinutiae], ours: &[Minutia], theirs: &[Minutia]) -> f32 {
    pairs
        .iter()
        .map(|pair| {
            pair.closeness * (ours[pair.probe].confidence * theirs[pair.exemplar].confidence).sqrt()
        })
        .sum()
}
