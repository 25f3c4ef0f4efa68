//! Exercises with known answers, and how returned work measures up to them.

use std::fmt;

use engine::formats;
use engine::formats::CsvWriter;
use engine::geometry::Point;
use engine::print::ANALYSIS_PPI;
use serde::{Deserialize, Serialize};

use crate::acev::verification::SAME_FEATURE;
use crate::{Conclusion, Error, Mark, MarkId, Purpose, Record, Work};

/// The list that a mark is to be compared with.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Assignment {
    pub candidates: Vec<MarkId>,
    /// The known source, which a mateless list leaves out. Never set in a handout.
    pub mate: Option<MarkId>,
}

impl Assignment {
    pub fn is_mated(&self) -> bool {
        self.mate.is_some_and(|mate| self.candidates.contains(&mate))
    }
}

/// A trainee's answer, held against the truth. The gravest error names it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// The mate identified or supported, or every print of a mateless list set aside.
    Correct,
    ErroneousIdentification,
    /// Support for the same source on a non-mate.
    MisleadingSupport,
    /// The mate excluded, or said to be more likely of another source.
    ErroneousExclusion,
    Inconclusive,
    NoValue,
    Unfinished,
}

impl Verdict {
    pub fn is_error(self) -> bool {
        matches!(
            self,
            Self::ErroneousIdentification | Self::MisleadingSupport | Self::ErroneousExclusion
        )
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Correct => "Correct",
            Self::ErroneousIdentification => "Erroneous identification",
            Self::MisleadingSupport => "Misleading support",
            Self::ErroneousExclusion => "Erroneous exclusion",
            Self::Inconclusive => "Inconclusive",
            Self::NoValue => "Judged of no value",
            Self::Unfinished => "Unfinished",
        })
    }
}

/// How one trainee did on one exercise.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Grade {
    pub verdict: Verdict,
    /// Minutiae that trainer and trainee both marked.
    pub shared: usize,
    /// The trainer's alone.
    pub missed: usize,
    /// The trainee's alone.
    pub extra: usize,
    /// Changes to the analysis after an exemplar was seen.
    pub late: usize,
}

impl Record {
    pub fn exercises(&self) -> impl Iterator<Item = (&Mark, &Assignment)> {
        let assigned =
            self.latents().filter_map(|mark| Some((mark, self.assignments.get(&mark.id)?)));
        assigned.filter(|(_, each)| !each.candidates.is_empty())
    }

    /// The work that each trainee last returned on a mark.
    pub fn attempts(&self, mark: MarkId) -> Vec<&Work> {
        let all = self.returned.iter().filter(|w| w.mark == mark && w.purpose == Purpose::Exercise);
        let latest: std::collections::BTreeMap<_, _> = all.map(|w| (&w.examiner, w)).collect();
        latest.into_values().collect()
    }

    /// Every attempt's grade, as CSV.
    pub fn scores(&self) -> Result<Vec<u8>, Error> {
        let columns = [
            "trainee",
            "exercise",
            "mated",
            "verdict",
            "shared",
            "missed",
            "extra",
            "late_changes",
        ];
        let mut table = CsvWriter::new(Vec::new(), columns).map_err(formats::Error::from)?;
        for (mark, exercise) in self.exercises() {
            for (work, grade) in
                self.attempts(mark.id).into_iter().filter_map(|w| Some((w, self.grade(w)?)))
            {
                let words = [
                    &*work.examiner,
                    &mark.label,
                    &exercise.is_mated().to_string(),
                    &grade.verdict.to_string(),
                ]
                .map(String::from);
                let counts =
                    [grade.shared, grade.missed, grade.extra, grade.late].map(|n| n.to_string());
                table.row(words.iter().chain(&counts)).map_err(formats::Error::from)?;
            }
        }
        Ok(table.finish().map_err(formats::Error::from)?)
    }

    /// `None` unless the work's mark is an exercise.
    pub fn grade(&self, work: &Work) -> Option<Grade> {
        let mark = self.mark(work.mark).ok()?;
        let ppi = self.ppi(mark).unwrap_or(ANALYSIS_PPI);
        let (ours, theirs) = (&mark.markup().minutiae, &work.findings.markup.minutiae);
        let places =
            |minutiae: &Vec<engine::print::Minutia>| minutiae.iter().map(|m| m.at).collect();
        let shared = count_shared(places(ours), places(theirs), SAME_FEATURE * ppi);
        Some(Grade {
            verdict: verdict(self.assignments.get(&work.mark)?, work),
            shared,
            missed: ours.len() - shared,
            extra: theirs.len() - shared,
            late: work.late.len(),
        })
    }
}

fn verdict(exercise: &Assignment, work: &Work) -> Verdict {
    use Conclusion::{Identification, Inconclusive, SupportForSame};
    let non_mates = exercise.candidates.iter().filter(|&&id| Some(id) != exercise.mate);
    let on_non_mates = || non_mates.clone().map(|&id| work.conclusion(id));
    let on_mate = exercise.mate.and_then(|mate| work.conclusion(mate));
    match (on_non_mates().max().flatten(), on_mate) {
        (Some(Identification), _) => Verdict::ErroneousIdentification,
        (Some(SupportForSame), _) => Verdict::MisleadingSupport,
        (_, Some(Identification | SupportForSame)) => Verdict::Correct,
        (_, Some(Inconclusive)) => Verdict::Inconclusive,
        (_, Some(_)) => Verdict::ErroneousExclusion,
        _ if work.findings.value.is_some_and(|value| !value.comparable()) => Verdict::NoValue,
        _ if exercise.is_mated() || on_non_mates().any(|each| each.is_none()) => {
            Verdict::Unfinished
        }
        (Some(Inconclusive), None) => Verdict::Inconclusive,
        _ => Verdict::Correct,
    }
}

/// Pairs places one to one, each of `ours` taking the nearest free one within `reach`.
fn count_shared(ours: Vec<Point>, mut theirs: Vec<Point>, reach: f32) -> usize {
    let mut take = |at: &Point| {
        let distances = theirs.iter().map(|other| other.distance(*at)).enumerate();
        let nearest = distances.filter(|near| near.1 <= reach).min_by(|a, b| a.1.total_cmp(&b.1));
        nearest.map(|(index, _)| theirs.swap_remove(index))
    };
    ours.iter().filter_map(&mut take).count()
}
