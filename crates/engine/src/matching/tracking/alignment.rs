//! The search for the warp under which a latent and one exemplar agree best.

use std::f32::consts::{PI, TAU};

use serde::{Deserialize, Serialize};

use super::overlay::Sheet;
use super::paired_minutiae::{PairedMinutiae, pair_up};
use super::tracker::{Review, Start, Track};
use crate::geometry::{Point, Rigid};
use crate::matching::features::ridge_map::RidgeMap;
use crate::matching::features::side::{Side, View};
use crate::matching::scan::anchor_pairs::AnchorPairs;
use crate::matching::{MatchParams, ScoreTerms, Signature, Similarity};
use crate::print::Minutia;

/// How far off a pose may be at its seed, in pixels: from a pair of minutiae, and from the overlay.
const ANCHOR_SLACK: f32 = 2.4;
const OVERLAY_SLACK: f32 = 5.0;
/// Samples followed from each variation of a track, to choose those that go on.
const TRIAL_SAMPLES: usize = 150;
/// The most minutiae of the latent that vote in the overlay.
const VOTERS: usize = 32;

/// How hard a stage looks.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Effort {
    /// Groups of sixteen anchors that are paired.
    pub groups: usize,
    /// Scales tried besides the stated one. With none, one is still tried if the ridges are
    /// spaced very differently.
    pub scales: usize,
    /// Only a latent with fewer confident minutiae than this is overlaid.
    pub overlay_below: usize,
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

/// What is traced of an exemplar: all of its template, or the little that the coarse trace reads.
#[derive(Clone, Copy)]
pub(crate) struct Skin<'a> {
    pub ridges: &'a RidgeMap,
    pub minutiae: &'a [Minutia],
    pub sheet: Option<&'a Sheet>,
    pub signature: &'a Signature,
}

pub(crate) struct Alignment<'a> {
    pub side: &'a Side,
    pub exemplar: Skin<'a>,
    pub pairs: &'a AnchorPairs<'a>,
    pub effort: &'a Effort,
    pub params: &'a MatchParams,
}

impl<'a> Alignment<'a> {
    /// The best that any side of the latent does. Only the leading side's tracks are refined.
    pub fn best(sides: &[Self]) -> Option<Similarity> {
        let highest = |a: &Similarity, b: &Similarity| a.score.total_cmp(&b.score);
        if !sides.first()?.has_ridges() {
            let each =
                sides.iter().filter_map(|side| Some(side.by_minutiae(side.side.views.first()?)));
            return each.flatten().max_by(highest);
        }
        let each = sides.iter().filter_map(|side| {
            let tracks = side.finished_tracks();
            Some((side.explain_best(&tracks)?, side, tracks))
        });
        let (found, side, tracks) = each.max_by(|a, b| highest(&a.0, &b.0))?;
        [found].into_iter().chain(side.explain_best(&side.refined(&tracks))).max_by(highest)
    }

    pub fn has_ridges(&self) -> bool {
        !self.exemplar.ridges.is_empty() && self.side.views.iter().any(|view| view.course.len() > 0)
    }

    fn finished_tracks(&self) -> Vec<(&'a View, Track<'a>)> {
        let Effort { first_samples, finalists, samples, refined, .. } = *self.effort;
        let begun = self.best_tracks(self.starts(), first_samples, finalists);
        self.best_tracks(
            begun.iter().map(|(view, track)| (*view, track.start)),
            samples,
            refined.max(1),
        )
    }

    fn refined(&self, finished: &[(&'a View, Track<'a>)]) -> Vec<(&'a View, Track<'a>)> {
        let Effort { samples, refined, .. } = *self.effort;
        if refined == 0 {
            return Vec::new();
        }
        let two_best = |starts: Vec<_>| {
            let tried = self.best_tracks(starts, TRIAL_SAMPLES, 3);
            self.best_tracks(tried.iter().map(|(view, track)| (*view, track.start)), samples, 2)
        };
        let mut tracks = two_best(
            finished.iter().flat_map(|(view, track)| self.neighbours(view, track)).collect(),
        );
        let all = finished.iter().chain(&tracks);
        let leader = all.max_by(|a, b| a.1.merit.total_cmp(&b.1.merit));
        let rivals = leader.map(|(view, track)| self.under_other_hypotheses(view, track));
        tracks.extend(two_best(rivals.unwrap_or_default()));
        tracks
    }

    fn explain_best(&self, tracks: &[(&View, Track)]) -> Option<Similarity> {
        let each = tracks.iter().map(|(view, track)| self.explain(view, track));
        each.max_by(|a, b| a.score.total_cmp(&b.score))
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
        let sheet = self.exemplar.sheet.filter(|_| self.side.confident < self.effort.overlay_below);
        let overlaid = sheet.and_then(|sheet| Some((self.side.stencil(self.params)?, sheet)));
        let from_overlay = overlaid.into_iter().zip(views).flat_map(|((stencil, sheet), view)| {
            let voters = &view.features.minutiae[..view.features.minutiae.len().min(VOTERS)];
            let minutiae = [voters, self.exemplar.minutiae];
            let poses = stencil.best_poses(
                sheet,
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
            (view, view.course.track(start, self.exemplar.ridges, samples))
        };
        let mut tracks: Vec<_> = starts.into_iter().map(follow).collect();
        tracks.sort_by(|a, b| b.1.merit.total_cmp(&a.1.merit));
        tracks.truncate(count);
        tracks
    }

    /// A track may have locked on a ridge or a valley beside the true one, or slid along it.
    fn neighbours(&self, view: &'a View, track: &Track<'a>) -> [(&'a View, Start<'a>); 7] {
        let pose = view.course.pose_at(track, track.start.seed, self.exemplar.ridges);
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
        let others = self.side.views.iter().filter(|view| !std::ptr::eq(*view, own));
        let start = |view: &'a View| {
            let pose = own.course.pose_at(track, &view.centre, self.exemplar.ridges);
            (view, Start { seed: &view.centre, pose, slack: 2.0, ..track.start })
        };
        others.map(start).collect()
    }

    fn explain(&self, view: &View, track: &Track) -> Similarity {
        let exemplar = self.exemplar;
        let Review { pose, fit, shared, beyond } =
            view.course.review(track, exemplar.ridges, &self.params.weights);
        let carry = |(minutia, terms): (&Minutia, _)| Minutia {
            at: track.warp.apply(minutia.at, terms),
            direction: minutia.direction.turned(pose.rotation),
            ..*minutia
        };
        let carried: Vec<Minutia> =
            view.features.minutiae.iter().zip(&view.minutia_terms).map(carry).collect();
        let pairs = pair_up(&carried, exemplar.minutiae, self.params.pair_slack);
        let Track { prediction, flow, .. } = *track;
        let paired = closeness(&pairs, &carried, exemplar.minutiae);
        let terms = ScoreTerms {
            prediction,
            flow,
            fit,
            paired,
            codes: self.pairs.best_support(),
            beyond,
            rescaled: self.side.departure,
            distortion: track.warp.distortion(),
        };
        let score = terms.weighed(&self.params.weights);
        self.similarity(view, pose, &pairs, &shared, terms, score)
    }

    /// Without ridges on one side, each pose is refitted to the minutiae that it pairs.
    fn by_minutiae(&self, view: &View) -> Vec<Similarity> {
        let (ours, theirs) = (&view.features.minutiae, self.exemplar.minutiae);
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
            let shared: Vec<_> =
                pairs.iter().map(|pair| (ours[pair.probe].at, theirs[pair.exemplar].at)).collect();
            self.similarity(
                view,
                pose,
                &pairs,
                &shared,
                terms,
                terms.of_minutiae_alone(ours.len().min(theirs.len())),
            )
        };
        self.pairs.poses(self.effort.anchor_poses).into_iter().map(refitted).collect()
    }

    /// In the pixels of the latent as given. `shared` holds points of the side, and where they land.
    fn similarity(
        &self,
        view: &View,
        pose: Rigid,
        pairs: &[PairedMinutiae],
        shared: &[(Point, Point)],
        terms: ScoreTerms,
        score: f32,
    ) -> Similarity {
        let Side { mirrored, scale, .. } = *self.side;
        let as_given = |minutia: Minutia| {
            let at = minutia.at * scale;
            match mirrored {
                true => Minutia {
                    at: Point::new(-at.x, at.y),
                    direction: minutia.direction.mirrored(),
                    ..minutia
                },
                false => Minutia { at, ..minutia },
            }
        };
        let ends = |pair: &PairedMinutiae| {
            (as_given(view.features.minutiae[pair.probe]), self.exemplar.minutiae[pair.exemplar])
        };
        let share = (shared.len().max(1) as f32).recip();
        let middle = shared.iter().fold(Point::default(), |sum, ends| sum + ends.0 * share);
        let place = pose.apply(middle);
        let spreads = shared.iter().fold((1.0, 1.0), |(ours, theirs), (from, onto)| {
            (ours + from.distance(middle), theirs + onto.distance(place))
        });
        Similarity {
            score,
            terms,
            pose: Rigid::pinning(middle * scale, place, pose.rotation),
            scale: scale * spreads.0 / spreads.1,
            place,
            by_ridges: self.has_ridges(),
            pairs: pairs.iter().filter(|pair| pair.closeness > 0.2).map(ends).collect(),
            mark: 0,
            hypothesis: view.hypothesis,
            mirrored,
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
