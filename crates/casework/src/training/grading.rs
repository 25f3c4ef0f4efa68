//! How returned work measures up to the key.

use std::fmt;

use engine::geometry::Point;
use engine::print::ANALYSIS_PPI;

use crate::acev::verification::SAME_FEATURE;
use crate::{Assignment, Change, Conclusion, Findings, MarkId, Record, Value, View, Work};

/// With fewer pairs on features of the trainee's own analysis, a conclusion of same source is not
/// the trainee's. This is no standard of sufficiency.
pub(super) const LEAST_OWN_PAIRS: usize = 3;

/// A trainee's answer, held against the truth. The gravest fault names it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// Signed, and all that the mark allows: its mate found, every print of a mateless list set
    /// aside, or the limited value that the trainer expects.
    Correct,
    ErroneousIdentification,
    /// Support for the same source on a non-mate.
    MisleadingSupport,
    /// The mate excluded, or said to be more likely of another source.
    ErroneousExclusion,
    /// True as it happens, but beyond the mark's value or the trainee's own analysis.
    Unsupported,
    /// It would be correct if it were signed.
    Unsigned,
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
            Self::Unsupported => "Unsupported",
            Self::Unsigned => "Not signed",
            Self::Inconclusive => "Inconclusive",
            Self::NoValue => "Judged of no value",
            Self::Unfinished => "Unfinished",
        })
    }
}

/// How one trainee did on one exercise.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Grade {
    pub verdict: Verdict,
    /// Whether the list that the trainee was given held the mate.
    pub mated: bool,
    /// One answer can both take a non-mate for the source and set the mate aside.
    pub excludes_mate: bool,
    /// Whether the value decided before comparing is the expected one, if one is expected.
    pub value_as_expected: Option<bool>,
    /// `None` if the trainer marked no minutiae.
    pub minutiae: Option<Overlap>,
    /// Changes to the analysis after an exemplar was seen, and pairs on features that it lacks.
    pub late: usize,
    /// What there is to say about the work besides its verdict, in sentences.
    pub remarks: Vec<String>,
}

/// The trainee's own minutiae against the trainer's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Overlap {
    pub shared: usize,
    /// The trainer's alone.
    pub missed: usize,
    /// The trainee's alone.
    pub extra: usize,
}

impl fmt::Display for Overlap {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} shared, {} missed, {} extra", self.shared, self.missed, self.extra)
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let is_said = matches!(self.verdict, Verdict::NoValue);
        let value = self.value_as_expected == Some(false) && !is_said;
        let value = if value { ", other value" } else { "" };
        write!(f, "{}{value}{}", self.verdict, if self.late > 0 { ", changed late" } else { "" })
    }
}

impl Findings {
    /// The features that the examiner placed, or took from the software and graded.
    fn own_features(&self) -> impl Iterator<Item = Point> {
        let own = self.placements.iter().filter(|placed| match placed.view {
            View::Machine => placed.graded,
            view => view != View::Imported,
        });
        own.map(|placed| placed.at)
    }

    pub(super) fn own_minutiae(&self) -> impl Iterator<Item = Point> {
        self.own_features().filter(|&at| self.markup.minutiae.iter().any(|each| each.at == at))
    }
}

/// One trainee's work beside the key.
struct Marking<'a> {
    key: &'a Assignment,
    work: &'a Work,
    /// Two features within this many pixels are the same one.
    reach: f32,
}

impl Record {
    /// `None` unless the work's mark is an exercise. The list is the one that was handed out, and
    /// the key is today's, so correcting a key corrects the grades.
    pub fn grade(&self, work: &Work) -> Option<Grade> {
        let (mark, key) = (self.mark(work.mark).ok()?, self.assignments.get(&work.mark)?);
        let reach = SAME_FEATURE * self.ppi(mark).unwrap_or(ANALYSIS_PPI);
        let marking = Marking { key, work, reach };
        let ours: Vec<_> = mark.markup().minutiae.iter().map(|minutia| minutia.at).collect();
        let theirs: Vec<_> = work.findings.own_minutiae().collect();
        let shared = count_shared(&ours, theirs.clone(), reach);
        let overlap = Overlap { shared, missed: ours.len() - shared, extra: theirs.len() - shared };
        let shared_file = (self.names_in_copy(work).len() > 1)
            .then(|| "This file also holds work under another name, which is graded apart.".into());
        Some(Grade {
            verdict: marking.verdict(),
            mated: marking.mate().is_some(),
            excludes_mate: marking.on_mate().is_some_and(|it| it < Conclusion::Inconclusive),
            value_as_expected: marking.value_as_expected(),
            minutiae: Some(overlap).filter(|_| !ours.is_empty()),
            late: work.late.len() + marking.late_pairs(),
            remarks: marking.remarks().into_iter().chain(shared_file).collect(),
        })
    }
}

impl Marking<'_> {
    fn mate(&self) -> Option<MarkId> {
        self.key.mate.filter(|mate| self.work.list.contains(mate))
    }

    fn on_mate(&self) -> Option<Conclusion> {
        self.work.conclusion(self.mate()?)
    }

    fn on_non_mates(&self) -> impl Iterator<Item = Option<Conclusion>> {
        let non_mates = self.work.list.iter().filter(|&&print| Some(print) != self.key.mate);
        non_mates.map(|&print| self.work.conclusion(print))
    }

    fn value_as_expected(&self) -> Option<bool> {
        let (expected, decided) = self.key.value.zip(self.work.committed.value)?;
        Some(expected == decided || !expected.comparable() && !decided.comparable())
    }

    fn verdict(&self) -> Verdict {
        use Conclusion::{Identification, Inconclusive, SupportForSame};
        let verdict = match (self.on_non_mates().max().flatten(), self.on_mate()) {
            (Some(Identification), _) => Verdict::ErroneousIdentification,
            (Some(SupportForSame), _) => Verdict::MisleadingSupport,
            (_, Some(conclusion)) if conclusion < Inconclusive => Verdict::ErroneousExclusion,
            _ if self.overreach().is_some() => Verdict::Unsupported,
            (_, Some(Identification | SupportForSame)) => Verdict::Correct,
            _ if self.work.findings.value.is_some_and(|value| !value.comparable()) => {
                match self.key.value.is_some_and(|value| !value.comparable()) {
                    true => Verdict::Correct,
                    false => Verdict::NoValue,
                }
            }
            (_, Some(_)) if self.key.value != Some(Value::ExclusionOnly) => Verdict::Inconclusive,
            (_, None) if self.mate().is_some() => Verdict::Unfinished,
            _ if self.on_non_mates().any(|each| each.is_none()) => Verdict::Unfinished,
            (Some(Inconclusive), _) => Verdict::Inconclusive,
            _ => Verdict::Correct,
        };
        match verdict {
            Verdict::Correct if self.work.signed.is_none() => Verdict::Unsigned,
            verdict => verdict,
        }
    }

    /// How the conclusions go beyond what they rest on, if they do.
    fn overreach(&self) -> Option<String> {
        let all = || self.work.comparisons.values().filter_map(|each| each.conclusion);
        let exceeds = |value: &Value| match value {
            Value::Identification => false,
            Value::ExclusionOnly => all().any(|it| it == Conclusion::Identification),
            Value::NoValue | Value::NotAPrint => all().any(|it| it != Conclusion::Inconclusive),
        };
        let beyond = |whose, value: Value| {
            format!("The conclusions go beyond {whose} value decision, \"{value}\".")
        };
        let own = self.work.findings.value.filter(exceeds).map(|it| beyond("the trainee's", it));
        let expected = || self.key.value.filter(exceeds).map(|it| beyond("the expected", it));
        let borrowed = || {
            let comparisons = self.work.comparisons.values();
            let same = comparisons.filter(|it| it.conclusion > Some(Conclusion::Inconclusive));
            let features: Vec<_> = self.work.committed.own_features().collect();
            let rests = |pairs: Vec<Point>| count_shared(&pairs, features.clone(), self.reach);
            let own =
                same.map(|it| rests(it.pairs.iter().map(|pair| pair.mark).collect())).min()?;
            (own < LEAST_OWN_PAIRS).then(|| {
                format!("Too few paired features were the trainee's own, marked before comparing: {own}.")
            })
        };
        own.or_else(expected).or_else(borrowed)
    }

    /// Pairs on a feature that was neither marked in time nor added to the analysis since.
    fn late_pairs(&self) -> usize {
        let marked = [&self.work.committed, &self.work.findings].map(|it| &it.placements);
        let is_marked = |at: Point| {
            marked.iter().copied().flatten().any(|placed| placed.at.distance(at) <= self.reach)
        };
        let pairs = self.work.comparisons.values().flat_map(|each| &each.pairs);
        pairs.filter(|pair| !is_marked(pair.mark)).count()
    }

    fn remarks(&self) -> Vec<String> {
        let Self { key, work, .. } = self;
        let value = key.value.filter(|_| self.value_as_expected() == Some(false)).map(|expected| {
            let decided = work.committed.decision();
            format!("The value decision was \"{decided}\", and \"{expected}\" is expected.")
        });
        let changed = Some(&work.late).filter(|late| !late.is_empty());
        let changed =
            changed.map(|it| format!("After seeing an exemplar: {}.", Change::summary(it)));
        let paired = Some(self.late_pairs()).filter(|&count| count > 0);
        let paired = paired.map(|it| format!("Pairs on features first seen in comparison: {it}."));
        let all = work.comparisons.values().flat_map(|each| &each.pairs);
        let accepted = Some(all.filter(|pair| pair.machine).count()).filter(|&count| count > 0);
        let accepted = accepted.map(|it| format!("Pairs accepted from the software: {it}."));
        let unsigned = work.signed.is_none().then(|| "The opinion is not signed.".into());
        [self.overreach(), value, changed, paired, accepted, unsigned]
            .into_iter()
            .flatten()
            .collect()
    }
}

/// Pairs places one to one, each of `ours` taking the nearest free one within `reach`.
fn count_shared(ours: &[Point], mut theirs: Vec<Point>, reach: f32) -> usize {
    let mut take = |at: &Point| {
        let distances = theirs.iter().map(|other| other.distance(*at)).enumerate();
        let nearest = distances.filter(|near| near.1 <= reach).min_by(|a, b| a.1.total_cmp(&b.1));
        nearest.map(|(index, _)| theirs.swap_remove(index))
    };
    ours.iter().filter_map(&mut take).count()
}
