//! The "V" of ACE-V: whether a second examiner agrees.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt;

use crate::{Comparison, Conclusion, MarkId, Opinion, Purpose, Record, Value, Work};

/// How far an opinion has come. A report has the least of its marks'.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// Not signed, or changed since.
    Draft,
    Disputed,
    Unverified,
    /// One examiner differed, another agreed, and the resolution is on record.
    Resolved,
    Verified,
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Draft => "Draft",
            Self::Disputed => "Disputed",
            Self::Unverified => "Unverified",
            Self::Resolved => "Verified after a difference of opinion",
            Self::Verified => "Verified",
        })
    }
}

/// What returned work means for an opinion.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Agreement {
    Agrees,
    Differs,
    /// It leaves one of the opinion's conclusions without one of its own.
    Incomplete,
    Unsigned,
    SameExaminer,
    /// The opinion that was sent has been changed since.
    Void,
}

impl fmt::Display for Agreement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Agrees => "Agrees",
            Self::Differs => "Difference of opinion",
            Self::Incomplete => "Incomplete: not every conclusion was re-examined",
            Self::Unsigned => "Not signed",
            Self::SameExaminer => "Not independent: signed by the first examiner",
            Self::Void => "Void: the opinion was changed after it was sent",
        })
    }
}

/// Whether two examiners are at odds over one exemplar. Finding a source where the first examiner
/// reached no conclusion counts; excluding a print that she passed over does not.
pub fn at_odds(first: Option<Conclusion>, second: Option<Conclusion>) -> bool {
    match (first, second) {
        (Some(first), Some(second)) => first != second,
        (None, second) => second > Some(Conclusion::Inconclusive),
        (Some(_), None) => false,
    }
}

/// What two examiners said about one print.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SideBySide {
    pub against: MarkId,
    pub first: String,
    pub second: String,
}

impl Record {
    /// The prints that either examiner viewed, those that they differ over first.
    pub fn side_by_side(&self, review: &Work) -> Vec<SideBySide> {
        let mark = &self.marks[review.mark.0];
        let viewed = self.viewed_beside(mark.id);
        let seen: BTreeSet<_> = viewed.chain(review.viewed.iter().copied()).collect();
        let said = |comparison: Option<&Comparison>, viewed| match comparison {
            Some(comparison) => comparison.verdict(),
            None if viewed => "No conclusion".into(),
            None => "Not viewed".into(),
        };
        let mut lines: Vec<_> = (seen.into_iter())
            .map(|against| SideBySide {
                against,
                first: said(
                    mark.comparisons.get(&against),
                    self.viewing(mark.id, against).is_some(),
                ),
                second: said(review.comparisons.get(&against), review.viewed.contains(&against)),
            })
            .collect();
        lines.sort_by_key(|line| {
            let (first, second) =
                (self.conclusion(mark.id, line.against), review.conclusion(line.against));
            Reverse((at_odds(first, second), first.max(second)))
        });
        lines
    }

    /// The mark's signed opinion, unless it has been changed since.
    pub fn standing_opinion(&self, mark: MarkId) -> Option<&Opinion> {
        self.opinion(mark).filter(|opinion| opinion.stands_for(&self.marks[mark.0]))
    }

    /// Every verifier's work on a mark, oldest first.
    pub fn reviews(&self, mark: MarkId) -> impl Iterator<Item = &Work> {
        self.returned.iter().filter(move |w| w.mark == mark && w.purpose == Purpose::Review)
    }

    pub fn agreement(&self, review: &Work) -> Agreement {
        let sent = |opinion: &&Opinion| review.verifies.contains(&opinion.stamp.hash);
        let Some(opinion) = self.standing_opinion(review.mark).filter(sent) else {
            return Agreement::Void;
        };
        let first = |against| opinion.comparisons.get(&against).and_then(|each| each.conclusion);
        let name = |examiner: &str| examiner.trim().to_lowercase();
        let comparable = |value: Option<Value>| value.is_some_and(Value::comparable);
        let mut concluded = opinion.comparisons.keys().filter(|&&id| first(id).is_some());
        if review.signed.is_none() {
            Agreement::Unsigned
        } else if name(&review.examiner) == name(&opinion.stamp.examiner) {
            Agreement::SameExaminer
        } else if comparable(opinion.findings.value) != comparable(review.findings.value)
            || review.comparisons.iter().any(|(&id, second)| at_odds(first(id), second.conclusion))
        {
            Agreement::Differs
        } else if concluded.any(|&id| review.conclusion(id).is_none()) {
            Agreement::Incomplete
        } else {
            Agreement::Agrees
        }
    }

    /// The journal entry that brought the last review to say `agreement`.
    pub(crate) fn last_review(&self, mark: MarkId, agreement: Agreement) -> Option<usize> {
        let reviews = self.reviews(mark).filter(|review| self.agreement(review) == agreement);
        reviews.map(|review| review.merged.entry).max()
    }

    pub fn standing(&self, mark: MarkId) -> Standing {
        let resolutions = self.resolutions.iter().filter(|(_, resolved, _)| *resolved == mark);
        let resolved = resolutions.map(|(stamp, ..)| stamp.entry).max();
        match self.last_review(mark, Agreement::Differs) {
            _ if self.standing_opinion(mark).is_none() => Standing::Draft,
            differed @ Some(_) if resolved > differed => Standing::Resolved,
            Some(_) => Standing::Disputed,
            None if self.last_review(mark, Agreement::Agrees).is_some() => Standing::Verified,
            None => Standing::Unverified,
        }
    }

    /// The standing of the case as a whole.
    pub fn overall_standing(&self) -> Standing {
        self.latents().map(|mark| self.standing(mark.id)).min().unwrap_or(Standing::Draft)
    }
}
