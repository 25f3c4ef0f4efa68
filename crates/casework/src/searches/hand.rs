//! Marks that different fingers of one hand left, searched together against subjects' cards.

use engine::gallery;
use engine::gallery::{Gallery, HandCandidate, SearchRequest};
use engine::matching::fusion::Fusion;
use engine::progress::Progress;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::recorded::copy_out;
use crate::{
    Case, Command, Error, Evidence, Exemplar, Listed, MarkId, Record, RecordedSearch, Stamp,
};

/// One search of several marks. `P` is how a print is held: by default, as the case's own copy.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct HandSearch<P = Listed> {
    pub marks: Vec<MarkId>,
    pub gallery: String,
    /// How many prints were searched.
    pub size: usize,
    /// As [`RecordedSearch::parameters`].
    pub parameters: String,
    /// Best first.
    pub hands: Vec<ListedHand<P>>,
}

/// A row of a list of hands.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ListedHand<P = Listed> {
    pub subject: String,
    /// "right" or "left".
    pub side: String,
    /// It orders the list, and is no statement of the weight of evidence.
    pub score: f32,
    /// One for each mark; `None` where the subject's card lacks the finger.
    pub prints: Vec<Option<P>>,
}

/// A [`HandSearch`] with its prints' files, not yet in the case.
pub type ReturnedHands = HandSearch<(Evidence, Exemplar, f32)>;

impl HandSearch {
    /// One mark's share of the list, so that it is compared and reported as after any search.
    pub(crate) fn list_of(&self, place: usize, record: &Record) -> RecordedSearch {
        let labels: Vec<_> = self.marks.iter().map(|id| &*record.marks[id.0].label).collect();
        let note = format!(
            "Searched as one hand: {}. The order is that of the hands; the scores are this mark's.",
            labels.join(", ")
        );
        RecordedSearch {
            mark: self.marks[place],
            gallery: self.gallery.clone(),
            size: self.size,
            standing_out: None,
            remarks: Vec::new(),
            parameters: format!("{}\n{note}", self.parameters),
            candidates: self.hands.iter().filter_map(|hand| *hand.prints.get(place)?).collect(),
        }
    }
}

impl Record {
    /// The search of several marks that was entered at `stamp`, if it was one.
    pub fn hand_search(&self, stamp: &Stamp) -> Option<&HandSearch> {
        self.hand_searches.get(&stamp.entry)
    }
}

impl Case {
    /// Ranks the hands of `gallery`'s subjects against `marks`, each from a different finger.
    pub fn search_hand(
        &self,
        marks: &[MarkId],
        gallery: &Gallery,
        request: &SearchRequest,
        progress: &Progress,
    ) -> Result<ReturnedHands, Error> {
        let mut request = self.request_for(marks, request)?;
        // A chosen hypothesis belongs to one mark only.
        request.options.hypothesis = None;
        let query = |&id: &MarkId| {
            let latent = self.latent(id)?;
            request.query(&latent, progress).map_err(|cause| Error::Search(latent.name, cause))
        };
        let queries: Vec<_> = marks.iter().map(query).collect::<Result<_, Error>>()?;
        let model = Fusion::of_latent_scores()
            .map_err(|cause| gallery::Error::Invalid(cause.to_string()))?;
        let found = gallery.search_hand(&queries, &model, &request, progress)?;
        let list = found.lists.first().filter(|_| !found.candidates.is_empty());
        let list = list.ok_or(Error::Refused(
            "no candidate has a subject and a finger: give them to the gallery's prints first",
        ))?;
        let fetch = |hand: &HandCandidate| {
            let prints = hand.prints.iter().map(|print| {
                print
                    .as_ref()
                    .map(|it| copy_out(gallery, &it.entry, &it.segment, it.score))
                    .transpose()
            });
            Ok(ListedHand {
                subject: hand.subject.clone(),
                side: hand.hand.into(),
                score: hand.score,
                prints: prints.collect::<Result<_, Error>>()?,
            })
        };
        Ok(HandSearch {
            marks: marks.into(),
            gallery: list.gallery.location.clone(),
            size: list.searched,
            parameters: RecordedSearch::parameters(&request, RecordedSearch::notes(list))?,
            hands: found.candidates.par_iter().map(fetch).collect::<Result<_, Error>>()?,
        })
    }

    /// Records the search, which snapshots each of its marks. Call it before showing the list.
    pub fn record_hand_search(&mut self, found: ReturnedHands) -> Result<(), Error> {
        let HandSearch { marks, gallery, size, parameters, hands } = found;
        let keep = |ListedHand { subject, side, score, prints }| {
            let kept = prints.into_iter().map(|print| print.map(|p| self.keep(p)).transpose());
            Ok(ListedHand { subject, side, score, prints: kept.collect::<Result<_, Error>>()? })
        };
        let hands = hands.into_iter().map(keep).collect::<Result<_, Error>>()?;
        self.apply(Command::SearchHand(HandSearch { marks, gallery, size, parameters, hands }))
    }
}
