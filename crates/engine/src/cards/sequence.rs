//! The sequence check: rolled prints are taken one by one and can land in the wrong box, while the
//! fingers of a slap cannot change places.

use std::fmt;

use rayon::prelude::*;

use super::listed;
use crate::geometry::{Bounds, Point};
use crate::matching::{Probe, SearchOptions, Template};
use crate::print::{Minutia, Position, Segment};
use crate::ridges::Ridges;

/// Two exemplars that score this against each other are taken for one finger.
pub const SAME_SKIN: f32 = 70.0;

/// One impression of a known finger.
#[derive(Debug, Clone)]
pub struct Fingertip {
    pub position: Position,
    pub rolled: bool,
    pub template: Template,
}

impl Fingertip {
    /// The fingers among `segments`, cut from their image's ridges. `zoom` is the number of
    /// analysis pixels to one of the image's.
    pub fn of_segments(ridges: &Ridges, zoom: f32, segments: &[Segment]) -> Vec<Self> {
        let cut = |segment: &Segment| {
            let Segment { position, rolled, outline } = segment.scaled(zoom);
            let template = cut_out(ridges, outline.bounds()?, |at| outline.contains(at))?;
            Some(Self { position, rolled, template })
        };
        segments.par_iter().filter(|own| own.position.is_finger()).filter_map(cut).collect()
    }

    /// A print that is said to show one finger. Only the plain thumbs say that they are plain.
    pub fn whole(stated: Position, template: Template) -> Option<Self> {
        Some(Self { position: stated.sole_finger()?, rolled: stated.is_finger(), template })
    }

    /// The clearest impressions of `count` different fingers.
    pub fn clearest(mut tips: Vec<Self>, count: usize) -> Vec<Self> {
        tips.sort_by_key(|tip| {
            let sure =
                tip.template.minutiae.iter().filter(|it| it.confidence >= Minutia::CONFIDENT);
            std::cmp::Reverse(sure.count())
        });
        let mut seen = std::collections::BTreeSet::new();
        tips.into_iter().filter(|tip| seen.insert(tip.position)).take(count).collect()
    }

    pub fn probe(&self) -> Probe {
        Probe::from_template(&self.template, &SearchOptions::default())
    }
}

/// A template of the ridges within `bounds` that are `inside`, with the corner as its origin.
pub(super) fn cut_out(
    ridges: &Ridges,
    bounds: Bounds,
    inside: impl Fn(Point) -> bool,
) -> Option<Template> {
    let Ridges { mut waves, mut clarity, minutiae } = ridges.within(bounds, inside);
    let corner = std::mem::take(&mut waves.origin);
    clarity.origin = Point::default();
    let minutiae =
        minutiae.iter().map(|minutia| Minutia { at: minutia.at - corner, ..*minutia }).collect();
    Template::of_ridges(&Ridges { waves, clarity, minutiae }).ok()
}

/// The scores of some prints against each other.
#[derive(Default)]
pub(super) struct Likeness(Vec<Vec<f32>>);

impl Likeness {
    /// Compares each pair of which at least one is `rolled`.
    pub fn of(templates: &[Option<&Template>], rolled: impl Fn(usize) -> bool + Sync) -> Self {
        let row = |(own, template): (usize, &Option<&Template>)| {
            let probe =
                template.map(|template| Probe::from_template(template, &SearchOptions::default()));
            // Of two prints, the smaller is the better probe.
            let is_due = |other: usize| rolled(other) && (!rolled(own) || other < own);
            let score = |other: usize| {
                let theirs = templates[other].filter(|_| is_due(other))?;
                Some(probe.as_ref()?.quick_score(theirs))
            };
            (0..templates.len()).map(|other| score(other).unwrap_or(f32::MIN)).collect()
        };
        Self(templates.par_iter().enumerate().map(row).collect())
    }

    pub fn score(&self, a: usize, b: usize) -> f32 {
        let one_way = |a: usize, b: usize| self.0.get(a).map_or(f32::MIN, |row| row[b]);
        one_way(a, b).max(one_way(b, a))
    }

    /// The one of `others` that shows the same skin as `print`.
    pub fn partner(&self, print: usize, others: impl Iterator<Item = usize>) -> Option<usize> {
        let alike = others.filter(|&other| self.score(print, other) >= SAME_SKIN);
        alike.max_by(|&a, &b| self.score(print, a).total_cmp(&self.score(print, b)))
    }
}

/// A print's number in a [`Likeness`], and what it is said to be.
pub(super) type Claim = (usize, Position);

/// What the ridges say against the names of some rolled and plain prints.
#[derive(Default)]
pub(super) struct Findings {
    /// Each rolled print that is in the wrong box, with the finger that it is.
    pub misplaced: Vec<(Claim, Position)>,
    /// Boxes that hold one finger between them, where no plain print says which.
    repeated: Vec<[Position; 2]>,
    /// There were rolled and plain prints of several fingers, and not one pair agrees.
    unrelated: bool,
}

impl Findings {
    pub fn of(rolled: &[Claim], plain: &[Claim], likeness: &Likeness) -> Self {
        let mut findings = Self::default();
        let (mut comparable, mut linked) = (0, 0);
        for &(print, said) in rolled {
            let same_name = plain.iter().filter(|other| other.1 == said);
            let own = same_name.map(|other| likeness.score(print, other.0)).reduce(f32::max);
            let best = likeness.partner(print, plain.iter().map(|other| other.0));
            comparable += usize::from(own.is_some());
            linked += usize::from(best.is_some());
            // A box often holds the edge of its neighbour's print too.
            let rival =
                best.filter(|&best| own.is_none_or(|own| likeness.score(print, best) > 2.0 * own));
            let truth = plain.iter().find(|other| Some(other.0) == rival && other.1 != said);
            findings.misplaced.extend(truth.map(|truth| ((print, said), truth.1)));
        }
        let is_placed = |claim: &&Claim| findings.misplaced.iter().all(|own| own.0 != **claim);
        let placed: Vec<_> = rolled.iter().filter(is_placed).collect();
        for (count, one) in placed.iter().enumerate() {
            let is_repeat = |other: &&&Claim| {
                one.1 != other.1 && likeness.score(one.0, other.0) > 2.0 * SAME_SKIN
            };
            findings
                .repeated
                .extend(placed[..count].iter().filter(is_repeat).map(|other| [other.1, one.1]));
        }
        Self { unrelated: comparable >= 4 && linked == 0, ..findings }
    }

    pub fn remark(&self) -> Option<String> {
        Some(self.to_string()).filter(|text| !text.is_empty())
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.unrelated {
            return formatter.write_str(
                "no rolled finger agrees with any plain one, so their sequence is unconfirmed: they may be \
                 unclear, or of two people",
            );
        }
        let misplaced = self.misplaced.iter().map(|((_, said), truth)| {
            format!("the print rolled as the {said} agrees with the plain {truth}")
        });
        let repeated = self
            .repeated
            .iter()
            .map(|&both| format!("the {} are one finger, rolled twice", listed(both)));
        match misplaced.chain(repeated).collect::<Vec<_>>().join("; ") {
            faults if faults.is_empty() => Ok(()),
            faults => write!(formatter, "fingers out of sequence: {faults}"),
        }
    }
}

/// A warning if the ridges of one person's fingers contradict their names.
pub fn check_sequence(tips: &[Fingertip]) -> Option<String> {
    let templates: Vec<_> = tips.iter().map(|tip| Some(&tip.template)).collect();
    let likeness = Likeness::of(&templates, |index| tips[index].rolled);
    let claims = tips.iter().enumerate().map(|(index, tip)| (index, tip.position));
    let (rolled, plain): (Vec<_>, Vec<_>) = claims.partition(|claim| tips[claim.0].rolled);
    Findings::of(&rolled, &plain, &likeness).remark()
}
