//! The search for an altered print: whole, masked and restored, fused by highest rank (Yoon, 2014).

use crate::analysis;
use crate::gallery::{Candidate, CandidateList, Error, Gallery, SearchRequest};
use crate::matching::fusion::highest_rank;
use crate::matching::{Probe, Template};
use crate::pattern::alteration::Reading;
use crate::print::{Markup, Print};
use crate::progress::Progress;

#[derive(Debug, Clone, PartialEq)]
pub struct AlteredList {
    /// Each candidate has its highest score under any reading.
    pub fused: CandidateList,
    /// A reading that left too little to search has no list.
    pub lists: Vec<(Reading, CandidateList)>,
}

impl AlteredList {
    /// The first `top` prints by their highest rank on any of the lists.
    pub fn fuse(lists: Vec<(Reading, CandidateList)>, top: usize) -> Result<Self, Error> {
        let scored = |(_, list): &(Reading, CandidateList)| {
            list.candidates.iter().map(|c| (c.entry.id, c.score)).collect()
        };
        let order = highest_rank(&lists.iter().map(scored).collect::<Vec<_>>());
        let candidates = order.into_iter().filter_map(|(id, score)| {
            let rows = lists.iter().flat_map(|(_, list)| &list.candidates);
            let best =
                rows.filter(|c| c.entry.id == id).min_by(|a, b| a.chance.total_cmp(&b.chance))?;
            // Each reading is one more try.
            let chance = (best.chance * lists.len() as f32).min(1.0);
            Some(Candidate { score, chance, ..best.clone() })
        });
        let mut candidates: Vec<Candidate> = candidates.collect();
        // As on every list, the rows that stand out lead.
        candidates.sort_by_key(|row| !row.stands_out());
        candidates.truncate(top);
        (1..).zip(&mut candidates).for_each(|(rank, row)| row.rank = rank);
        let (_, first) = lists.first().ok_or(analysis::Error::TooLittle)?;
        let fused = CandidateList { candidates, ..first.clone() };
        Ok(Self { fused, lists })
    }

    /// The rank of a candidate under one reading, if it is on that list.
    pub fn rank(&self, reading: Reading, candidate: &Candidate) -> Option<usize> {
        let (_, list) = self.lists.iter().find(|(own, _)| *own == reading)?;
        list.candidates
            .iter()
            .find(|other| other.entry.id == candidate.entry.id)
            .map(|other| other.rank)
    }
}

impl Gallery {
    /// `readings` come from [`Reading::all_of`].
    pub fn search_altered(
        &self,
        readings: &[(Reading, Print, Markup)],
        request: &SearchRequest,
        progress: &Progress,
    ) -> Result<AlteredList, Error> {
        let (searcher, mut lists) = (self.searcher(request, progress)?, Vec::new());
        for (reading, print, markup) in readings {
            let probe = match Template::extract(print, markup) {
                Err(analysis::Error::TooLittle) => continue,
                template => Probe::from_template(&template?, &request.options),
            };
            lists.push((*reading, searcher.search(&probe.into(), progress)?));
        }
        AlteredList::fuse(lists, request.top)
    }
}
