//! A candidate list that another agency's system returned. Its ranks and scores stay that
//! system's, and any that Ridgeline gives the same prints are kept beside them.

use std::path::Path;
use std::sync::Arc;

use engine::formats::ansi_nist::{Respondent, Response, Transaction};
use engine::formats::{self, Item};
use engine::gallery::SearchRequest;
use engine::print::Position;
use engine::progress::Progress;
use engine::wording::counted;
use serde::{Deserialize, Serialize};

use crate::error::require;
use crate::{
    Case, Command, Digest, Error, Evidence, Exemplar, Listed, MarkId, Record, RecordedSearch, Stamp,
};

/// A response on its way into a case.
#[derive(Debug, Clone)]
pub struct Answer {
    pub file_name: String,
    /// Its items have become `prints`.
    pub response: Response,
    pub prints: Vec<Evidence>,
    bytes: Arc<[u8]>,
}

/// A list as it stood at one entry. A further message of it, or a ranking, enters it again.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AgencyList {
    pub mark: MarkId,
    pub agency: String,
    /// The control number of the request that it says it answers; may be empty.
    pub answers: String,
    /// Whether that is a request of this mark. If not, the examiner chose the mark.
    pub is_tied: bool,
    pub files: Vec<(String, Digest)>,
    /// How many candidates the agency announced, where it sends them one by one.
    pub total: Option<usize>,
    /// In the agency's order.
    pub candidates: Vec<AgencyCandidate>,
    /// What could not be read or told.
    pub remarks: Vec<String>,
    /// Ridgeline's ranking of the same prints.
    pub own: Option<RecordedSearch>,
}

/// A person on such a list.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AgencyCandidate {
    /// `None` for a print that its file ties to no place on the list.
    pub rank: Option<usize>,
    pub subject: String,
    pub score: Option<f32>,
    /// The finger or palm that the agency's system hit.
    pub position: Option<Position>,
    /// Any of that position come first. There are none if only the name came.
    pub prints: Vec<MarkId>,
}

impl Answer {
    /// `None` for a file of any other kind.
    pub fn decode(
        file_name: &str,
        bytes: &Arc<[u8]>,
        given_ppi: Option<f32>,
    ) -> Result<Option<Self>, Error> {
        let read = Response::read(&formats::print_name(Path::new(file_name)), bytes, given_ppi);
        Ok(read.map_err(|error| error.within(file_name))?.map(|mut response| {
            let prints = Evidence::of_items(file_name, bytes, std::mem::take(&mut response.items));
            Self { file_name: file_name.into(), response, prints, bytes: bytes.clone() }
        }))
    }

    /// The mark that was searched, if the agency sent it back.
    pub fn latent(&self) -> Option<&Evidence> {
        self.prints.iter().find(|print| print.item.latent)
    }

    /// What could not be read or told. It names records, and no person.
    pub fn remarks(&self) -> Vec<String> {
        let items = self.prints.iter().map(|print| &print.item);
        let of_items = items.flat_map(|item| item.refused.iter().chain(&item.warnings));
        let mut all: Vec<_> = self.response.warnings.iter().chain(of_items).cloned().collect();
        all.dedup();
        all.into_iter().map(|remark| format!("{}: {remark}", self.file_name)).collect()
    }
}

impl AgencyCandidate {
    /// The agency's rank and score, in words.
    pub fn place(&self) -> String {
        let rank = self.rank.map_or("no rank".into(), |rank| format!("rank {rank}"));
        self.score.map_or(rank.clone(), |score| format!("{rank}, score {score}"))
    }
}

impl AgencyList {
    pub fn prints(&self) -> impl Iterator<Item = MarkId> {
        self.candidates.iter().flat_map(|candidate| candidate.prints.iter().copied())
    }

    pub fn candidate_of(&self, print: MarkId) -> Option<&AgencyCandidate> {
        self.candidates.iter().find(|candidate| candidate.prints.contains(&print))
    }

    /// Ridgeline's rank and score for a print.
    pub fn own_place(&self, print: MarkId) -> Option<(usize, f32)> {
        let mut rows = (1..).zip(&self.own.as_ref()?.candidates);
        rows.find(|(_, row)| row.exemplar == print).map(|(rank, row)| (rank, row.score))
    }

    /// How many people it lists, with or without prints.
    pub fn length(&self) -> usize {
        let ranked = self.candidates.iter().filter(|it| it.rank.is_some()).count();
        if ranked > 0 { ranked } else { self.candidates.len() }
    }

    /// Each way in which the list is not all there, or not surely this mark's. None names anybody.
    pub fn cautions(&self) -> Vec<String> {
        let count =
            |test: fn(&&AgencyCandidate) -> bool| self.candidates.iter().filter(test).count();
        let (bare, loose) = (count(|it| it.prints.is_empty()), count(|it| it.rank.is_none()));
        let (length, total) = (self.length(), self.total.unwrap_or(0));
        let cautions = [
            (
                total > length,
                format!("Only {length} of the {total} candidates announced have come"),
            ),
            (
                bare > 0 && loose == 0,
                format!("Candidates that came without prints, and so cannot be compared: {bare}"),
            ),
            (loose > 0, format!("Prints that the response ties to no name or rank: {loose}")),
            (
                !self.is_tied,
                "The response names no request of this mark, so the examiner chose the mark".into(),
            ),
        ];
        cautions.into_iter().filter_map(|(holds, caution)| holds.then_some(caution)).collect()
    }

    /// Its prints in the agency's order, so that they are compared as after any search.
    pub(crate) fn as_search(&self) -> RecordedSearch {
        let row = |exemplar| {
            let score = self.candidate_of(exemplar).and_then(|candidate| candidate.score);
            Listed { exemplar, score: score.unwrap_or(0.0) }
        };
        let files: Vec<_> = self.files.iter().map(|(name, _)| name.as_str()).collect();
        RecordedSearch {
            mark: self.mark,
            gallery: self.agency.clone(),
            size: self.prints().count(),
            parameters: format!("The list of {}, from {}", self.agency, files.join(", ")),
            candidates: self.prints().map(row).collect(),
            standing_out: None,
            remarks: Vec::new(),
        }
    }

    /// The journal's words for this entry.
    pub(crate) fn account(&self) -> String {
        let (agency, length) = (&self.agency, counted(self.length(), "candidate"));
        let prints = counted(self.prints().count(), "print");
        match (&self.own, self.files.last()) {
            (None, Some((file, sha256))) => format!(
                "List of {agency} received in {file}, SHA-256 {}: {length} with {prints}, in its own order",
                sha256.short()
            ),
            _ => format!("Ridgeline ranked the {prints} on the list of {agency}"),
        }
    }
}

impl Record {
    /// The other agency's list that was entered at `stamp`, if it was one.
    pub fn agency_list(&self, stamp: &Stamp) -> Option<&AgencyList> {
        self.agency_lists.get(&stamp.entry)
    }

    /// The mark's latest list, if that is another agency's.
    pub fn latest_agency_list(&self, mark: MarkId) -> Option<&AgencyList> {
        self.agency_list(&self.searches_of(mark).next_back()?.0)
    }

    /// Who ranked a mark's candidates, in sentences.
    pub(crate) fn rankers(&self, mark: MarkId) -> Vec<String> {
        let lists: Vec<_> =
            self.searches_of(mark).map(|(stamp, _)| self.agency_list(stamp)).collect();
        let is_own = lists.iter().any(Option::is_none);
        let mut said = Vec::from_iter(is_own.then(|| "The software ranked the candidates".into()));
        let lists: Vec<_> = lists.into_iter().flatten().collect();
        for (place, list) in lists.iter().enumerate() {
            if lists[place + 1..].iter().any(|later| later.files.starts_with(&list.files)) {
                continue;
            }
            let (agency, length) = (&list.agency, list.length());
            said.push(match length {
                0 => format!("The system of {agency} returned no candidate"),
                _ => format!("The system of {agency} chose and ranked a list of {length}"),
            });
            if lists.iter().any(|it| it.own.is_some() && list.files.starts_with(&it.files)) {
                said.push(format!(
                    "Ridgeline ranked the prints from {agency} again; the notes give both ranks"
                ));
            }
            said.extend(list.cautions());
        }
        said
    }
}

impl Case {
    /// The mark whose request a response names: one that left this case, or that the mark came in.
    pub fn mark_answered(&self, answer: &Answer) -> Option<MarkId> {
        let number = Some(&answer.response.answers).filter(|number| !number.is_empty())?;
        let sent = self
            .latents()
            .find(|mark| self.sent_of(mark.id).any(|it| it.1.control_number == *number));
        let mut came = self.latents().filter(|mark| {
            let own = self.bytes(mark.image).ok().and_then(|it| Transaction::control_number_of(it));
            own.as_ref() == Some(number)
        });
        sent.or_else(|| came.next().filter(|_| came.next().is_none())).map(|mark| mark.id)
    }

    /// Enters a response as the mark's list, which snapshots its analysis. A further message of
    /// a list joins the earlier ones.
    pub fn record_answer(&mut self, mark: MarkId, answer: Answer) -> Result<(), Error> {
        require(!self.purpose.is_handout(), "a handout keeps the candidates that it came with")?;
        require(self.mark(mark)?.exemplar.is_none(), "only a mark has a list")?;
        let (is_tied, remarks) = (self.mark_answered(&answer) == Some(mark), answer.remarks());
        let Answer { file_name, response, prints, bytes } = answer;
        let (Response { agency, answers, total, candidates, .. }, sha256) =
            (response, Digest::of(&bytes));
        let earlier = || self.agency_lists.values().rev().filter(|list| list.mark == mark);
        let is_new = earlier().flat_map(|list| &list.files).all(|(_, held)| *held != sha256);
        require(is_new, "the mark has that response already")?;
        let begun = earlier().find(|list| {
            total.and(list.total).is_some()
                && !answers.is_empty()
                && (&list.agency, &list.answers) == (&agency, &answers)
        });
        let mut list = begun.cloned().unwrap_or(AgencyList {
            mark,
            agency,
            answers,
            is_tied,
            files: Vec::new(),
            total,
            candidates: Vec::new(),
            remarks: Vec::new(),
            own: None,
        });
        if candidates.iter().all(|candidate| candidate.prints.is_empty()) {
            // No print brings the file into the case, yet it is kept as it came.
            let mut bare = Evidence::of_items(&file_name, &bytes, vec![Item::default()]);
            self.receive(bare.remove(0))?;
        }
        for found in candidates {
            list.candidates.push(self.keep_candidate(found, &prints, &file_name)?);
        }
        list.candidates.sort_by_key(|candidate| candidate.rank.unwrap_or(usize::MAX));
        list.files.push((file_name, sha256));
        list.remarks.extend(remarks);
        self.apply(Command::AgencyList(AgencyList {
            total: total.max(list.total),
            own: None,
            ..list
        }))
    }

    fn keep_candidate(
        &mut self,
        found: Respondent,
        prints: &[Evidence],
        file_name: &str,
    ) -> Result<AgencyCandidate, Error> {
        let Respondent { rank, subject, score, position, prints: own } = found;
        // Prints are one person's only by sharing a subject.
        let nameless =
            rank.filter(|_| own.len() > 1).map(|rank| format!("Candidate {rank} of {file_name}"));
        let subject = subject.or(nameless).unwrap_or_default();
        let mut own: Vec<_> = own.iter().filter_map(|&print| prints.get(print)).collect();
        let is_hit =
            |print: &Evidence| print.item.finger.zip(position).is_some_and(|(a, b)| a.may_show(b));
        own.sort_by_key(|print| (!is_hit(print), print.item.finger != position));
        let finger = position.filter(|_| own.len() == 1);
        let source = Exemplar {
            subject: subject.clone(),
            finger,
            from_gallery: true,
            ..Exemplar::default()
        };
        let kept = own.into_iter().map(|print| self.add_print(print.clone(), source.clone()));
        Ok(AgencyCandidate {
            rank,
            subject,
            score,
            position,
            prints: kept.collect::<Result<_, _>>()?,
        })
    }

    /// The list with Ridgeline's own ranking of its prints, for [`Command::AgencyList`].
    pub fn rank_agency_list(
        &self,
        list: &AgencyList,
        request: &SearchRequest,
        progress: &Progress,
    ) -> Result<AgencyList, Error> {
        let prints: Vec<_> = list.prints().collect();
        let found = self.search_among(list.mark, &prints, request, progress)?;
        // These are the closest of millions, so how they compare with strangers would mislead.
        let own = RecordedSearch { standing_out: None, gallery: list.agency.clone(), ..found };
        Ok(AgencyList { own: Some(own), ..list.clone() })
    }
}
