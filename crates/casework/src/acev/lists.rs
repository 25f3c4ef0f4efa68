//! What there is to compare with a mark, and what remains to be done.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use crate::{Conclusion, Digest, Mark, MarkId, Record};

/// An exemplar as the examiner may see it.
#[derive(Debug, Clone, PartialEq)]
pub struct Candidate {
    pub id: MarkId,
    pub name: String,
    /// Rank and score in the latest search, unless the list is blind.
    pub listed: Option<(usize, f32)>,
    pub viewed: bool,
    pub conclusion: Option<Conclusion>,
}

/// How far one mark has been compared with one subject's prints.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Coverage {
    pub prints: usize,
    pub concluded: usize,
    /// The conclusion nearest to identification.
    pub strongest: Option<Conclusion>,
}

impl Coverage {
    pub fn is_done(self) -> bool {
        self.concluded == self.prints || self.strongest == Some(Conclusion::Identification)
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // Excluding the prints at hand is not excluding the person, so the count is always given.
        match self.strongest {
            _ if !self.is_done() => {
                write!(f, "{} of {} to do", self.prints - self.concluded, self.prints)
            }
            Some(Conclusion::Exclusion) => write!(f, "{0} of {0} excluded", self.prints),
            strongest => strongest.map_or(Ok(()), |conclusion| conclusion.fmt(f)),
        }
    }
}

/// Four characters that say nothing, from an alphabet in which none can be misread. It has no
/// vowels, or a label could spell a name.
pub(crate) fn code(digest: &Digest) -> String {
    const ALPHABET: &[u8] = b"347CDFHJKMNPRTWX";
    let digits = digest.0.chars().filter_map(|digit| digit.to_digit(16));
    digits.take(4).map(|digit| char::from(ALPHABET[digit as usize])).collect()
}

impl Record {
    /// Whether ranks, scores and names are being withheld from whoever examines this mark.
    pub fn is_blind(&self, mark: MarkId) -> bool {
        self.settings.blind_lists && !self.revealed.contains(&mark) && self.opinion(mark).is_none()
    }

    /// The list of a mark's latest search, and then the case's own exemplars.
    pub(crate) fn found(&self, mark: MarkId) -> impl Iterator<Item = MarkId> {
        let latest = self.searches_of(mark).next_back().map(|(_, search)| &search.candidates);
        let own = self.exemplars().filter(|each| !each.is_from_gallery()).map(|each| each.id);
        latest.into_iter().flatten().map(|row| row.exemplar).chain(own)
    }

    /// The prints to compare with a mark: those assigned to it or else those found, and then any
    /// other that it has been viewed beside.
    pub(crate) fn pool(&self, mark: MarkId) -> Vec<MarkId> {
        let assigned = self.assignments.get(&mark).map(|each| each.candidates.clone());
        let assigned = assigned.filter(|list| self.purpose.is_handout() || !list.is_empty());

        let mut pool = assigned.unwrap_or_else(|| self.found(mark).collect());
        pool.extend(self.viewed_beside(mark));
        let mut seen = BTreeSet::new();
        pool.retain(|&id| seen.insert(id));
        pool.retain(|&id| !self.marks[id.0].removed || self.viewing(mark, id).is_some());
        pool
    }

    /// How many of a mark's candidates have been viewed, and how many it has.
    pub fn viewed_of(&self, mark: MarkId) -> (usize, usize) {
        (self.viewed_beside(mark).count(), self.pool(mark).len())
    }

    /// The pool in the order to show it: by rank, or shuffled if the list is blind.
    pub fn candidates(&self, mark: MarkId) -> Vec<Candidate> {
        let mut pool = self.pool(mark);
        let blind = self.is_blind(mark);
        if blind {
            pool.sort_by_cached_key(|&id| self.lot(mark, id));
        }
        let latest = self.searches_of(mark).next_back().filter(|_| !blind);
        let candidate = |id| Candidate {
            id,
            name: self.name(mark, id),
            listed: latest.and_then(|(_, search)| {
                let mut rows = (1..).zip(&search.candidates);
                rows.find(|(_, row)| row.exemplar == id).map(|(rank, row)| (rank, row.score))
            }),
            viewed: self.viewing(mark, id).is_some(),
            conclusion: self.conclusion(mark, id),
        };
        pool.into_iter().map(candidate).collect()
    }

    /// Random to the eye, yet the same whenever the case is opened.
    fn lot(&self, mark: MarkId, against: MarkId) -> Digest {
        Digest::of(format!("{} {} {}", self.id, mark.0, against.0).as_bytes())
    }

    /// What to call `against` while `mark` is being examined.
    pub fn name(&self, mark: MarkId, against: MarkId) -> String {
        match self.mark(against) {
            Ok(other) if other.exemplar.is_none() || !self.is_blind(mark) => other.title(),
            _ => format!("Candidate {}", code(&self.lot(mark, against))),
        }
    }

    pub fn conclusion(&self, mark: MarkId, against: MarkId) -> Option<Conclusion> {
        self.mark(mark).ok()?.comparisons.get(&against)?.conclusion
    }

    /// A mark's conclusions, one to a line, with the exclusions only counted.
    pub fn outcome(&self, mark: &Mark) -> String {
        let concluded = mark.comparisons.iter().filter(|(_, each)| each.conclusion.is_some());
        let (excluded, others): (Vec<_>, Vec<_>) =
            concluded.partition(|(_, each)| each.conclusion == Some(Conclusion::Exclusion));
        let named = others
            .iter()
            .map(|(id, each)| format!("{}: {}", each.verdict(), self.name(mark.id, **id)));
        let counted =
            (!excluded.is_empty()).then(|| format!("Prints excluded: {}", excluded.len()));
        let lines: Vec<_> = named.chain(counted).collect();
        if lines.is_empty() { "No conclusions".into() } else { lines.join("\n") }
    }

    /// The columns of the table of marks by subjects: everyone whose prints were added to the
    /// case, and those from candidate lists who have not simply been excluded.
    pub fn subjects(&self) -> BTreeMap<&str, Vec<MarkId>> {
        let named = self.latents().filter(|mark| !self.is_blind(mark.id));
        let not_excluded: BTreeSet<_> = (named.flat_map(|mark| &mark.comparisons))
            .filter(|(_, each)| each.conclusion > Some(Conclusion::Exclusion))
            .map(|(&against, _)| against)
            .collect();
        let of_interest =
            |print: &&Mark| !print.is_from_gallery() || not_excluded.contains(&print.id);
        let mut subjects: BTreeMap<_, _> = self
            .exemplars()
            .filter(of_interest)
            .map(|print| (print.subject(), Vec::new()))
            .collect();
        for print in self.exemplars() {
            subjects.entry(print.subject()).and_modify(|prints| prints.push(print.id));
        }
        subjects
    }

    /// A cell of that table. `None` for a blind list, whose names it would give away.
    pub fn coverage(&self, mark: MarkId, prints: &[MarkId]) -> Option<Coverage> {
        let conclusions = || prints.iter().filter_map(|&print| self.conclusion(mark, print));
        (!self.is_blind(mark)).then(|| Coverage {
            prints: prints.len(),
            concluded: conclusions().count(),
            strongest: conclusions().max(),
        })
    }
}
