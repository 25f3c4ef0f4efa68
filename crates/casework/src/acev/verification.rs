//! The "V" of ACE-V: whether a second examiner agrees.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt;

use engine::geometry::Point;

use crate::signing::keys::same_name;
use crate::{
    Comparison, Conclusion, Mark, MarkId, Opinion, Pair, Purpose, Record, Stamp, Trust, Value, Work,
};

/// Two examiners' features within this many inches (0.5 mm, about one ridge) are the same one.
pub(crate) const SAME_FEATURE: f32 = 0.02;

/// How far an opinion has come. A report has the least of its marks'.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// A verifier differed, and that is not resolved. No edit hides it.
    Disputed,
    /// Not signed, or changed since.
    Draft,
    Unverified,
    /// Someone agrees, but the roster does not show that it is another person.
    Unconfirmed,
    /// Verified, and an earlier difference is on record with its end.
    Resolved,
    Verified,
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Draft => "Draft",
            Self::Disputed => "Disputed",
            Self::Unverified => "Unverified",
            Self::Unconfirmed => "Second signature, signer not confirmed",
            Self::Resolved => "Verified after a difference of opinion",
            Self::Verified => "Verified",
        })
    }
}

/// What returned work means for the opinion that was sent.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Agreement {
    Agrees,
    /// It agrees, but the roster does not give the two keys to two people.
    Unconfirmed,
    Differs,
    /// It leaves a conclusion that matters without one of its own.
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
            Self::Unconfirmed => "Second signature, signer not confirmed",
            Self::Differs => "Difference of opinion",
            Self::Incomplete => "Incomplete: a conclusion was not re-examined",
            Self::Unsigned => "Not signed",
            Self::SameExaminer => "Not independent: signed by the first examiner",
            Self::Void => "Void: the opinion was changed after it was sent",
        })
    }
}

/// What became of a difference of opinion.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Dispute<'a> {
    Open,
    /// The first examiner signed the verifier's conclusions on all that they differed over.
    Conceded,
    Resolved(&'a Stamp, &'a str),
}

/// What two examiners said about one print.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SideBySide {
    pub against: MarkId,
    pub name: String,
    pub first: String,
    pub second: String,
    /// They differ in a way that matters.
    pub differs: bool,
    /// The verifier had to conclude on it, and did not.
    pub is_missed: bool,
    /// One of them did more than exclude it.
    pub is_notable: bool,
}

/// How one examiner's pair stands to another examiner's pairs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pairing {
    Shared,
    /// The other did not use this feature.
    Alone,
    /// The other took the same feature of one image to a different one of the other.
    Conflicting,
}

impl Pairing {
    /// `ppi` is the mark's scale, then the exemplar's.
    pub fn of(pair: &Pair, others: &[Pair], ppi: [f32; 2]) -> Self {
        let near = |one: Point, other, ppi: f32| one.distance(other) <= SAME_FEATURE * ppi;
        let ends = others.iter().map(|other| {
            (near(pair.mark, other.mark, ppi[0]), near(pair.exemplar, other.exemplar, ppi[1]))
        });
        match ends.map(|(mark, exemplar)| u8::from(mark) + u8::from(exemplar)).max() {
            Some(2) => Self::Shared,
            Some(1) => Self::Conflicting,
            _ => Self::Alone,
        }
    }
}

/// An opinion and a verifier's work on the same mark.
struct Both<'a> {
    record: &'a Record,
    first: &'a Opinion,
    second: &'a Work,
}

impl Both<'_> {
    fn print(&self, id: MarkId) -> &Mark {
        self.first.prints.get(&id).unwrap_or(&self.record.marks[id.0])
    }

    /// The prints among `comparisons` that are identified.
    fn identified<'a>(
        comparisons: impl IntoIterator<Item = (&'a MarkId, &'a Comparison)>,
    ) -> impl Iterator<Item = MarkId> {
        let all = comparisons.into_iter();
        all.filter(|it| it.1.conclusion == Some(Conclusion::Identification)).map(|it| *it.0)
    }

    /// Whether `print`, or another print that may show the same skin, is among `others`.
    fn is_among(&self, print: MarkId, mut others: impl Iterator<Item = MarkId>) -> bool {
        others.any(|other| self.print(other).may_share_skin(self.print(print)))
    }

    fn agree_on_a_source(&self) -> bool {
        Self::identified(&self.first.examined.comparisons)
            .any(|print| self.is_among(print, Self::identified(&self.second.comparisons)))
    }

    fn differ_on_value(&self) -> bool {
        let comparable = |value: Option<Value>| value.is_some_and(Value::comparable);
        comparable(self.first.statement.value) != comparable(self.second.findings.value)
    }

    fn differ_on(&self, print: MarkId) -> bool {
        let ours = &self.first.examined.comparisons;
        let part = |comparison: Option<&Comparison>| comparison?.position;
        let parts = part(ours.get(&print)).zip(part(self.second.comparisons.get(&print)));
        let same_source = |conclusion| conclusion > Conclusion::Inconclusive;
        match (self.first.conclusion(print), self.second.conclusion(print)) {
            (_, None) => false,
            // Finding a source where the first examiner found none counts. Excluding does not.
            (None, Some(second)) => {
                same_source(second) && !self.is_among(print, Self::identified(ours))
            }
            (Some(first), Some(second)) if first == second => {
                same_source(first) && parts.is_some_and(|(one, other)| one != other)
            }
            // Once both have found the source, it hardly matters how each set the others aside.
            (Some(first), Some(second)) => {
                same_source(first.max(second)) || !self.agree_on_a_source()
            }
        }
    }

    fn differences(&self) -> impl Iterator<Item = MarkId> {
        self.second.comparisons.keys().copied().filter(|&print| self.differ_on(print))
    }

    fn is_missed(&self, print: MarkId) -> bool {
        let Some(first) = self.first.conclusion(print) else { return false };
        self.second.conclusion(print).is_none()
            && match first {
                Conclusion::Identification | Conclusion::SupportForSame => {
                    !self.is_among(print, Self::identified(&self.second.comparisons))
                }
                _ => !self.agree_on_a_source(),
            }
    }

    /// Whether the two signatures are one person's, as far as names, keys and roster tell.
    fn are_one_examiner(&self, trust: &[Trust; 2]) -> bool {
        let names = |typed: &str, trust: &Trust| match trust {
            Trust::Confirmed(name) => [typed.to_owned(), name.clone()],
            _ => [typed.to_owned(), typed.to_owned()],
        };
        let (first, second) =
            (names(&self.first.stamp.examiner, &trust[0]), names(&self.second.examiner, &trust[1]));
        let keys = self.first.seal.as_ref().zip(self.second.seal.as_ref());
        keys.is_some_and(|(one, other)| one.key == other.key)
            || first.iter().any(|one| second.iter().any(|other| same_name(one, other)))
    }
}

impl Record {
    /// The opinion that a verifier was sent.
    pub fn sent_opinion(&self, review: &Work) -> Option<&Opinion> {
        let mut all = self.opinions.iter();
        all.rfind(|it| it.mark == review.mark && review.verifies.contains(&it.stamp.hash))
    }

    fn both<'a>(&'a self, review: &'a Work) -> Option<Both<'a>> {
        Some(Both { record: self, first: self.sent_opinion(review)?, second: review })
    }

    /// The prints that either examiner viewed, those that they differ over first.
    pub fn side_by_side(&self, review: &Work) -> Vec<SideBySide> {
        let Some(both) = self.both(review) else { return Vec::new() };
        let first = both.first;
        let mut seen =
            Vec::from_iter(BTreeSet::from_iter(first.prints.keys().chain(&review.viewed)));
        let strongest = |print| first.conclusion(print).max(review.conclusion(print));
        seen.sort_by_cached_key(|&&it| {
            Reverse((both.differ_on(it), both.is_missed(it), strongest(it)))
        });
        let said = |comparison: Option<&Comparison>, viewed| match comparison {
            Some(comparison) => comparison.verdict(),
            None if viewed => "No conclusion".into(),
            None => "Not viewed".into(),
        };
        let line = |&against: &MarkId| SideBySide {
            against,
            name: both.print(against).title(),
            first: said(
                first.examined.comparisons.get(&against),
                first.prints.contains_key(&against),
            ),
            second: said(review.comparisons.get(&against), review.viewed.contains(&against)),
            differs: both.differ_on(against),
            is_missed: both.is_missed(against),
            is_notable: strongest(against) > Some(Conclusion::Exclusion),
        };
        seen.into_iter().map(line).collect()
    }

    /// Every verifier's work on a mark, oldest first.
    pub fn reviews(&self, mark: MarkId) -> impl Iterator<Item = &Work> {
        self.returned.iter().filter(move |w| w.mark == mark && w.purpose == Purpose::Review)
    }

    pub fn agreement(&self, review: &Work) -> Agreement {
        let Some(both) = self.both(review) else { return Agreement::Void };
        let Some(signed) = &review.signed else { return Agreement::Unsigned };
        let trust = [
            self.trust(both.first.seal.as_deref(), &both.first.stamp),
            self.trust(review.seal.as_deref(), signed),
        ];
        // A first key that the roster lacks could be the verifier's own, under another name.
        let confirmed =
            matches!(trust, [Trust::Confirmed(_) | Trust::TypedName, Trust::Confirmed(_)]);
        let standing = self.standing_opinion(review.mark).map(|opinion| &opinion.stamp);
        if both.are_one_examiner(&trust) {
            Agreement::SameExaminer
        } else if both.differ_on_value() || both.differences().next().is_some() {
            Agreement::Differs
        } else if standing != Some(&both.first.stamp) {
            Agreement::Void
        } else if both.first.prints.keys().any(|&print| both.is_missed(print)) {
            Agreement::Incomplete
        } else if review.needs_key && !confirmed {
            Agreement::Unconfirmed
        } else {
            Agreement::Agrees
        }
    }

    /// `None` unless the verifier differed.
    pub fn dispute(&self, review: &Work) -> Option<Dispute<'_>> {
        let both = self.both(review).filter(|_| self.agreement(review) == Agreement::Differs)?;
        let latest = Both { first: self.opinion(review.mark)?, ..both };
        let is_adopted = |print| {
            latest.first.conclusion(print) == review.conclusion(print) && !latest.differ_on(print)
        };
        let mut resolutions = self.resolutions.iter();
        let resolution = resolutions
            .find(|(at, mark, _)| *mark == review.mark && at.entry > review.merged.entry);
        Some(match resolution {
            Some((stamp, _, how)) => Dispute::Resolved(stamp, how),
            None if !latest.differ_on_value() && both.differences().all(is_adopted) => {
                Dispute::Conceded
            }
            None => Dispute::Open,
        })
    }

    pub(crate) fn has_review(&self, mark: MarkId, agreement: Agreement) -> bool {
        self.reviews(mark).any(|review| self.agreement(review) == agreement)
    }

    pub fn standing(&self, mark: MarkId) -> Standing {
        let disputes: Vec<_> = self.reviews(mark).filter_map(|it| self.dispute(it)).collect();
        if disputes.contains(&Dispute::Open) {
            Standing::Disputed
        } else if self.standing_opinion(mark).is_none() {
            Standing::Draft
        } else if self.has_review(mark, Agreement::Agrees) {
            if disputes.is_empty() { Standing::Verified } else { Standing::Resolved }
        } else if self.has_review(mark, Agreement::Unconfirmed) {
            Standing::Unconfirmed
        } else {
            Standing::Unverified
        }
    }

    /// The marks that a report covers. One that has been signed never drops out.
    pub fn reported(&self) -> impl Iterator<Item = &Mark> {
        let is_listed = |mark: &Mark| !mark.removed && mark.exemplar.is_none();
        let signed: BTreeSet<_> = self.opinions.iter().map(|opinion| opinion.mark).collect();
        self.marks.iter().filter(move |mark| is_listed(mark) || signed.contains(&mark.id))
    }

    /// The standing of the case as a whole.
    pub fn overall_standing(&self) -> Standing {
        let all = self.reported().map(|mark| (mark.removed, self.standing(mark.id)));
        let counted = all.filter(|&(removed, standing)| !removed || standing == Standing::Disputed);
        counted.map(|(_, standing)| standing).min().unwrap_or(Standing::Draft)
    }

    /// Whether a signature that the mark's standing counts on was made without a key.
    pub fn rests_on_typed_names(&self, mark: MarkId) -> bool {
        let mut agreeing = self.reviews(mark).filter(|it| self.agreement(it) == Agreement::Agrees);
        self.opinion(mark).is_some_and(|opinion| opinion.seal.is_none())
            || agreeing.any(|review| review.seal.is_none())
    }
}
