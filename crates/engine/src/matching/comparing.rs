//! A probe's score against one zone of an exemplar, at each stage of the cascade.

use super::features::mark_probe::MarkProbe;
use super::features::side::Side;
use super::scan::anchor_pairs::{AnchorPairs, PairGroup};
use super::tracking::alignment::{Alignment, Effort, Skin};
use super::{CoarseRidges, Depth, Efforts, Probe, Signature, Similarity, Stage, Template};
use crate::geometry::Point;
use crate::print::Minutia;

/// A mark that starts in a zone is paired with the minutiae within this many pixels of it.
const REACH: f32 = 320.0;
/// The zones of a palm or card that get the last stage when it is compared by itself.
const BEST_ZONES: usize = 6;

impl Probe {
    /// The first stage's score.
    pub fn scan(&self, signature: &Signature) -> f32 {
        self.marks.iter().map(|mark| mark.scan(signature)).fold(0.0, f32::max)
    }

    /// The score of [`Stage::CoarseTrace`] against one zone, from all that it needs.
    pub fn coarse_trace(&self, depth: Depth, signature: &Signature, coarse: &CoarseRidges) -> f32 {
        let each = self.marks.iter().map(|mark| mark.coarse_trace(depth, signature, coarse));
        each.reduce(f32::max).unwrap_or(0.0)
    }

    /// What a stage makes of one zone of an exemplar. The coarse trace gives a score alone.
    pub fn rescore(
        &self,
        (depth, stage): (Depth, Stage),
        exemplar: &Template,
        zone: usize,
    ) -> Similarity {
        let Some(own) = exemplar.zones.get(zone) else { return Similarity::default() };
        if stage == Stage::CoarseTrace {
            let score = self.coarse_trace(depth, &own.signature, &CoarseRidges::of(exemplar));
            return Similarity { score, ..Similarity::default() };
        }
        let around = own.bounds.padded(REACH, 1.0);
        let minutiae: Vec<Minutia> =
            exemplar.minutiae.iter().copied().filter(|m| around.contains(m.at)).collect();
        let (ridges, sheet, signature) = (&exemplar.ridges, Some(&own.sheet), &*own.signature);
        let skin = Skin { ridges, minutiae: &minutiae, sheet, signature };
        best(self.marks.iter().map(|mark| {
            let Efforts { partial_trace, full_trace, .. } = mark.efforts(depth);
            mark.trace(if stage == Stage::FullTrace { full_trace } else { partial_trace }, skin)
        }))
    }

    /// The final score of a thorough search: the highest of any mark, hypothesis and zone (Yoon's max
    /// fusion).
    pub fn compare(&self, exemplar: &Template) -> Similarity {
        let at = |stage, zone| self.rescore((Depth::Thorough, stage), exemplar, zone);
        let mut zones: Vec<(f32, usize)> =
            (0..exemplar.zones.len()).map(|zone| (0.0, zone)).collect();
        if zones.len() > BEST_ZONES {
            zones
                .iter_mut()
                .for_each(|(score, zone)| *score = at(Stage::PartialTrace, *zone).score);
            zones.sort_by(|a, b| b.0.total_cmp(&a.0));
        }
        best(zones.into_iter().take(BEST_ZONES).map(|(_, zone)| at(Stage::FullTrace, zone)))
    }

    /// A thorough search's final score in each zone of an exemplar.
    pub fn in_each_zone(&self, exemplar: &Template) -> impl Iterator<Item = Similarity> {
        let stage = (Depth::Thorough, Stage::FullTrace);
        (0..exemplar.zones.len()).map(move |zone| self.rescore(stage, exemplar, zone))
    }

    /// The final score of a quick search, for an exemplar of a finger's size.
    pub fn quick_score(&self, exemplar: &Template) -> f32 {
        let at = |zone| self.rescore((Depth::Quick, Stage::FullTrace), exemplar, zone);
        best((0..exemplar.zones.len()).map(at)).score
    }

    /// All about the fit that a search of this depth has found at `place`.
    pub fn fit_at(&self, depth: Depth, exemplar: &Template, place: Point) -> Option<Similarity> {
        let mut zones: Vec<usize> = (0..exemplar.zones.len()).collect();
        zones.sort_by_key(|&zone| exemplar.zones[zone].bounds.centre().distance(place) as u32);
        let marks = || self.each_reading().map(|(_, mark)| mark);
        let fits =
            |zone| marks().map(move |mark| mark.rescore((depth, Stage::FullTrace), exemplar, zone));
        zones.into_iter().flat_map(fits).find(|found| found.place.distance(place) < 1.0)
    }
}

fn best(each: impl Iterator<Item = Similarity>) -> Similarity {
    each.max_by(|a, b| a.score.total_cmp(&b.score)).unwrap_or_default()
}

impl MarkProbe {
    fn scan(&self, signature: &Signature) -> f32 {
        let score = |side: &Side| {
            Some(side.discounted(self.leading_pairs(side, signature)?.best_support()))
        };
        self.sides_for(signature.period(), 0).into_iter().filter_map(score).fold(0.0, f32::max)
    }

    fn coarse_trace(&self, depth: Depth, signature: &Signature, coarse: &CoarseRidges) -> f32 {
        let ridges = &coarse.ridges;
        if let Some(effort) = &self.efforts(depth).coarse_trace {
            let minutiae = &signature.minutiae();
            return self.trace(effort, Skin { ridges, minutiae, sheet: None, signature }).score;
        }
        let score = |side: &Side| {
            let pairs = self.leading_pairs(side, signature)?;
            Some(side.discounted(side.coarse_tracer(self.params()).score(&pairs, ridges)))
        };
        self.sides_for(signature.period(), 0).into_iter().filter_map(score).fold(0.0, f32::max)
    }

    fn leading_pairs(&self, side: &Side, signature: &Signature) -> Option<PairGroup> {
        Some(PairGroup::find(
            side.groups.first()?,
            signature,
            self.max_rotation(),
            &self.params().anchors,
        ))
    }

    fn efforts(&self, depth: Depth) -> &Efforts {
        match depth {
            Depth::Quick => &self.params().quick,
            Depth::Thorough => &self.params().thorough,
        }
    }

    fn trace(&self, effort: &Effort, exemplar: Skin) -> Similarity {
        let (params, sides) =
            (self.params(), self.sides_for(exemplar.signature.period(), effort.scales));
        let pairs: Vec<AnchorPairs> = (sides.iter())
            .map(|side| &side.groups[..side.groups.len().min(effort.groups)])
            .map(|groups| {
                AnchorPairs::find(groups, exemplar.signature, self.max_rotation(), &params.anchors)
            })
            .collect();
        let each = sides.iter().zip(&pairs);
        let each: Vec<_> =
            each.map(|(side, pairs)| Alignment { side, exemplar, pairs, effort, params }).collect();
        let by_ridges = each.iter().any(Alignment::has_ridges);
        let found =
            Alignment::best(&each).unwrap_or(Similarity { by_ridges, ..Similarity::default() });
        Similarity { mark: self.number(), ..found }
    }
}
