//! An exercise: its list, its key and its conditions, and what the class calls it.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt;

use engine::geometry::{Bounds, Point};
use engine::print::ANALYSIS_PPI;
use serde::{Deserialize, Serialize};

use super::practice;
use crate::error::require;
use crate::{
    Alignment, Case, Conclusion, Difficulty, Error, Handout, Mark, MarkId, Purpose, Record, Value,
};

/// Two prints whose sides differ by more than this factor are told apart at a glance.
const LIKE_SIZE: f32 = 1.15;

/// The list that a mark is to be compared with. A handout gets the list and nothing else.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Assignment {
    pub candidates: Vec<MarkId>,
    /// The known source, which a mateless list leaves out.
    pub mate: Option<MarkId>,
    /// The value decision that the trainer expects, if it is graded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub difficulty: Option<Difficulty>,
    /// How the mark lies on its source, neither being mirrored, if that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fit: Option<Alignment>,
}

impl Assignment {
    pub fn is_mated(&self) -> bool {
        self.mate.is_some_and(|mate| self.candidates.contains(&mate))
    }
}

/// When trainees may see what the software makes of a mark.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Help {
    #[default]
    Off,
    AfterValue,
    On,
}

impl Help {
    pub const ALL: [Self; 3] = [Self::Off, Self::AfterValue, Self::On];
}

impl fmt::Display for Help {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Off => "Off",
            Self::AfterValue => "After the value",
            Self::On => "On",
        })
    }
}

/// Whether prints of these sizes, in inches, look like one kind.
pub(super) fn is_like_size(one: Point, other: Point) -> bool {
    let is_like = |one: f32, other: f32| one.max(other) <= LIKE_SIZE * one.min(other);
    is_like(one.x, other.x) && is_like(one.y, other.y)
}

/// A, B and so on, after the number of its exercise.
pub(crate) fn print_label(exercise: usize, place: usize) -> String {
    format!("Print {exercise}{}", crate::Annotation::letter(place))
}

impl Record {
    pub fn exercises(&self) -> impl Iterator<Item = (&Mark, &Assignment)> {
        let assigned =
            self.latents().filter_map(|mark| Some((mark, self.assignments.get(&mark.id)?)));
        assigned.filter(|(_, each)| !each.candidates.is_empty())
    }

    /// The exercises that were handed out, oldest first.
    pub fn exercise_handouts(&self) -> impl DoubleEndedIterator<Item = &Handout> {
        self.handouts.iter().filter(|handout| handout.purpose == Purpose::Exercise)
    }

    /// `help`, or as much of it as the laboratory's rule leaves.
    pub fn allowed(&self, help: Help) -> Help {
        if help == Help::On && self.settings.withhold_help { Help::AfterValue } else { help }
    }

    /// It stays the same when other exercises are set or withdrawn.
    pub(crate) fn exercise_number(&self, mark: MarkId) -> usize {
        self.marks.iter().take(mark.0 + 1).filter(|each| each.exemplar.is_none()).count()
    }

    /// An exercise's list in the class's order, which only this case can reproduce.
    pub(crate) fn class_list(&self, mark: MarkId) -> Vec<MarkId> {
        let mut list = self.assignments.get(&mark).map_or(Vec::new(), |it| it.candidates.clone());
        list.sort_by_cached_key(|&print| self.lot(mark, print));
        list
    }

    /// What the class calls an exercise.
    pub fn class_name(&self, mark: MarkId) -> String {
        let handed = self.exercise_handouts().rev().find_map(|handout| handout.label(mark, mark));
        handed.map_or_else(|| format!("Exercise {}", self.exercise_number(mark)), Into::into)
    }

    /// What the class calls a print of an exercise's list.
    pub fn class_label(&self, mark: MarkId, print: MarkId) -> Option<String> {
        let place = self.class_list(mark).iter().position(|&each| each == print)?;
        let handed = self.exercise_handouts().next_back().and_then(|it| it.label(mark, print));
        Some(handed.map_or_else(|| print_label(self.exercise_number(mark), place), Into::into))
    }

    /// The prints that the examiner, a signed opinion or a verifier takes for a mark's source, the
    /// strongest conclusion first.
    fn held_sources(&self, mark: MarkId) -> Vec<&Mark> {
        let own = self.mark(mark).ok().map(|mark| &mark.comparisons);
        let signed = self.opinion(mark).map(|opinion| &opinion.examined.comparisons);
        let verified = self.reviews(mark).map(|review| &review.comparisons);
        let mut all: Vec<_> = signed.into_iter().chain(own).chain(verified).flatten().collect();
        all.retain(|(_, comparison)| comparison.conclusion > Some(Conclusion::Inconclusive));
        all.sort_by_key(|(_, comparison)| Reverse(comparison.conclusion));
        let prints = all.into_iter().map(|(print, _)| &self.marks[print.0]);
        prints.filter(|print| print.exemplar.is_some()).collect()
    }

    /// A key of "no mate" would call the examiner's own identification an error.
    pub(crate) fn check_key(&self, mark: MarkId, exercise: &Assignment) -> Result<(), Error> {
        let sources = self.held_sources(mark);
        let is_source =
            |print: &MarkId| sources.iter().any(|it| it.may_share_skin(&self.marks[print.0]));
        require(
            exercise.mate.is_some() || !exercise.candidates.iter().any(is_source),
            "a mark is identified to a print of its list, yet its key says that it has no mate; \
             set the exercise again with its mate",
        )
    }

    /// What a trainee sees of a print: its region or else its whole image, and its scale.
    pub(super) fn extent(&self, print: &Mark) -> (Bounds, f32) {
        let (width, height) = self.original(print.image).map_or((0, 0), |original| original.size);
        let whole = Bounds { min: Point::default(), max: Point::new(width as f32, height as f32) };
        (print.markup().roi.bounds().unwrap_or(whole), self.ppi(print).unwrap_or(ANALYSIS_PPI))
    }

    /// The width and height of its [`Self::extent`].
    pub(super) fn inches(&self, print: &Mark) -> Point {
        let (bounds, ppi) = self.extent(print);
        bounds.size() * ppi.recip()
    }
}

impl Case {
    /// The print that the case knows, or holds, to be a mark's source.
    pub fn known_mate(&self, mark: MarkId) -> Option<MarkId> {
        let practised = || {
            let name = practice::mate(self, mark)?;
            self.exemplars().find(|print| print.label == name).map(|print| print.id)
        };
        let identified =
            || self.held_sources(mark).into_iter().find(|it| !it.is_elimination()).map(|it| it.id);
        self.assignments.get(&mark).and_then(|it| it.mate).or_else(practised).or_else(identified)
    }

    /// An exercise of `length` prints on a mark whose source is `mate`, or is not in the case. The
    /// non-mates are the closest ones: those that the mark's latest search ranked highest.
    pub fn exercise(
        &self,
        mark: MarkId,
        mate: Option<MarkId>,
        mated: bool,
        length: usize,
    ) -> Assignment {
        // Another print of the mate's finger is no non-mate.
        let sources = match mate.or_else(|| self.known_mate(mark)) {
            Some(mate) => self.mark(mate).into_iter().collect(),
            None => self.held_sources(mark),
        };
        let usable = |print: &&Mark| {
            print.exemplar.is_some()
                && !print.is_elimination()
                && sources.iter().all(|source| !source.may_share_skin(print))
        };
        let non_mates =
            self.found(mark).map(|id| &self.marks[id.0]).filter(usable).map(|print| print.id);
        let mut seen = BTreeSet::new();
        let candidates =
            mate.filter(|_| mated).into_iter().chain(non_mates).filter(|&id| seen.insert(id));
        Assignment {
            candidates: candidates.take(length).collect(),
            mate,
            value: self.mark(mark).ok().and_then(|mark| mark.findings.value),
            ..Assignment::default()
        }
    }

    /// What the trainer should check before handing an exercise out.
    pub fn doubts(&self, mark: MarkId) -> Vec<&'static str> {
        let Some(exercise) = self.assignments.get(&mark) else { return Vec::new() };
        let mate = exercise.mate.map(|mate| &self.marks[mate.0]);
        let others = exercise.candidates.iter().filter(|&&print| Some(print) != exercise.mate);
        let mut sizes = others.map(|print| self.inches(&self.marks[print.0]));
        let is_odd = |mate| exercise.is_mated() && !sizes.any(|it| is_like_size(it, mate));
        let is_other = |held: &&Mark| mate.is_some_and(|mate| !mate.may_share_skin(held));
        [
            (
                mate.map(|mate| self.inches(mate)).is_some_and(is_odd),
                "The mate is the only print of its size in the list, which may give it away.",
            ),
            (
                exercise.difficulty.is_some_and(|measured| measured.rival_stands_out),
                "A non-mate stands out in the search. Check that it is not the same finger under \
                 another name.",
            ),
            (
                self.held_sources(mark).iter().any(is_other),
                "The key is not the print that this case identifies the mark to.",
            ),
            (
                practice::mate(self, mark).is_some(),
                "Every trainee's Ridgeline has this practice mark, and its answer.",
            ),
        ]
        .into_iter()
        .filter_map(|(applies, doubt)| applies.then_some(doubt))
        .collect()
    }
}
