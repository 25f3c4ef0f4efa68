//! What there is to compare with a mark, and what remains to be done.

use std::collections::BTreeSet;

use crate::{Conclusion, Digest, Mark, MarkId, Person, Record};

/// An exemplar as the examiner may see it.
#[derive(Debug, Clone, PartialEq)]
pub struct Candidate {
    pub id: MarkId,
    pub name: String,
    /// Ridgeline's rank and score in the latest search, unless the list is blind.
    pub listed: Option<(usize, f32)>,
    /// Likewise its person's rank, if the latest list is another agency's.
    pub agency_rank: Option<usize>,
    pub viewed: bool,
    pub conclusion: Option<Conclusion>,
}

/// Four characters that say nothing, from an alphabet in which none can be misread. It has no
/// vowels, or a label could spell a name.
pub(crate) fn code(number: u16) -> String {
    const ALPHABET: &[u8] = b"347CDFHJKMNPRTWX";
    let digits = [12, 8, 4, 0].map(|shift| usize::from(number >> shift & 15));
    digits.into_iter().map(|digit| char::from(ALPHABET[digit])).collect()
}

impl Record {
    /// Whether ranks, scores and names are being withheld from whoever examines this mark.
    pub fn is_blind(&self, mark: MarkId) -> bool {
        self.settings.blind_lists && self.is_veiled(mark)
    }

    /// Whether persons go by neutral labels for this mark. A handout has no names to withhold.
    pub fn withholds_names(&self, mark: MarkId) -> bool {
        self.is_veiled(mark) && !self.purpose.is_handout()
    }

    /// Whether that holds for any mark.
    pub fn withholds_any_names(&self) -> bool {
        self.latents().any(|mark| self.withholds_names(mark.id))
    }

    /// Whether a table of marks by persons must leave this mark's row empty. Its names are known, and
    /// would tell who heads each column for the marks whose names are not.
    pub fn would_unmask(&self, mark: MarkId) -> bool {
        !self.is_veiled(mark) && self.withholds_any_names()
    }

    fn is_veiled(&self, mark: MarkId) -> bool {
        !self.unveiled.contains_key(&mark)
    }

    /// Whether a mark's conclusions may have been swayed by names that were shown for another, under
    /// labels that the examiner had by then seen on both.
    pub(crate) fn may_know_names(&self, mark: MarkId) -> bool {
        let listed = |mark| self.snapshots.get(&mark).map_or(usize::MAX, |it| it.stamp.entry);
        let concluded = self.concluded.get(&mark).copied().unwrap_or_default();
        let tells = |(&other, &shown)| listed(mark).max(listed(other)) < shown && shown < concluded;
        self.withholds_names(mark) && !self.is_blind(mark) && self.unveiled.iter().any(tells)
    }

    /// The list of a mark's latest search, and then the case's own exemplars.
    pub(crate) fn found(&self, mark: MarkId) -> impl Iterator<Item = MarkId> {
        let latest = self.searches_of(mark).next_back().map(|(_, search)| &search.candidates);
        // A card is compared finger by finger.
        let divided: BTreeSet<_> = self.exemplars().filter_map(Mark::whole).collect();
        let own = self.exemplars().filter(|each| !each.is_from_gallery()).map(|each| each.id);
        let own = own.filter(move |id| !divided.contains(id));
        latest.into_iter().flatten().map(|row| row.exemplar).chain(own)
    }

    /// The prints to compare with a mark: those assigned to it or else those found, and then any
    /// other that it has been viewed beside.
    pub(crate) fn pool(&self, mark: MarkId) -> Vec<MarkId> {
        let assigned = self.assignments.get(&mark).map(|each| match self.purpose.is_handout() {
            true => each.candidates.clone(),
            false => self.class_list(mark),
        });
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
        let latest = self.searches_of(mark).next_back().filter(|_| !blind);
        if blind {
            pool.sort_by_cached_key(|&id| self.lot(mark, id));
        } else if self.withholds_names(mark) && !self.assignments.contains_key(&mark) {
            let rows = latest.map_or(&[][..], |(_, search)| &search.candidates);
            let ranked = pool.iter().take_while(|&&id| rows.iter().any(|row| row.exemplar == id));
            let ranked = ranked.count();
            self.sort_by_label(&mut pool[ranked..]);
        }
        let outside = latest.and_then(|(stamp, _)| self.agency_list(stamp));
        let ranking = outside.map_or(latest.map(|(_, search)| search), |list| list.own.as_ref());
        let candidate = |id| Candidate {
            id,
            name: self.name(mark, id),
            agency_rank: outside.and_then(|list| list.candidate_of(id)?.rank),
            listed: ranking.and_then(|search| {
                let mut rows = (1..).zip(&search.candidates);
                rows.find(|(_, row)| row.exemplar == id).map(|(rank, row)| (rank, row.score))
            }),
            viewed: self.viewing(mark, id).is_some(),
            conclusion: self.conclusion(mark, id),
        };
        pool.into_iter().map(candidate).collect()
    }

    /// The case's exemplars, in an order that may be shown while `mark` is being examined.
    pub fn exemplars_for(&self, mark: MarkId) -> Vec<MarkId> {
        let mut prints: Vec<_> = self.exemplars().map(|print| print.id).collect();
        if self.is_blind(mark) {
            prints.sort_by_cached_key(|&id| self.lot(mark, id));
        } else if self.withholds_names(mark) {
            self.sort_by_label(&mut prints);
        }
        prints
    }

    /// Random to the eye, yet the same whenever the case is opened.
    pub(crate) fn lot(&self, mark: MarkId, against: MarkId) -> Digest {
        Digest::of(format!("{} {} {}", self.id, mark.0, against.0).as_bytes())
    }

    /// What to call `against` while `mark` is being examined.
    pub fn name(&self, mark: MarkId, against: MarkId) -> String {
        match self.mark(against) {
            Ok(other) if other.exemplar.is_none() || !self.withholds_names(mark) => other.title(),
            Ok(other) if !self.is_blind(mark) => {
                self.class_label(mark, against).unwrap_or_else(|| self.neutral_label(other))
            }
            _ => format!("Candidate {}", code(self.lot(mark, against).number(0))),
        }
    }

    pub fn conclusion(&self, mark: MarkId, against: MarkId) -> Option<Conclusion> {
        self.mark(mark).ok()?.comparisons.get(&against)?.conclusion
    }

    /// The columns of the table of marks by persons: everyone named in the case, and those from
    /// candidate lists who have not simply been excluded.
    pub fn persons_of_interest(&self) -> Vec<Person> {
        let is_open = |mark: &&Mark| !self.is_blind(mark.id) && !self.would_unmask(mark.id);
        let open = self.latents().filter(is_open);
        let not_excluded: BTreeSet<_> = (open.flat_map(|mark| &mark.comparisons))
            .filter(|(_, each)| each.conclusion > Some(Conclusion::Exclusion))
            .map(|(&against, _)| against)
            .collect();
        let mut persons = self.persons();
        persons.retain(|it| {
            it.is_named_in_case || it.prints.iter().any(|id| not_excluded.contains(id))
        });
        persons
    }
}
