//! Several latents of one hand against subjects' cards. Each score becomes a likelihood ratio, and
//! the ratios of different fingers multiply.

use std::collections::BTreeSet;

use rayon::prelude::*;

use crate::gallery::{CandidateList, Entry, Error, Filter, Gallery, Query, SearchRequest};
use crate::matching::fusion::{Fusion, FusionError, Rule, best_assignment};
use crate::print::Position;
use crate::progress::Progress;

const FINGERS: usize = 5;
/// A subject's card is read if any of its prints is among this many candidates of any latent.
const SHORTLIST: usize = 30;
/// More prints of one subject than this are not read.
const CARD_PRINTS: usize = 200;
/// The evidence for a finger that a latent's file rules out. No other evidence makes up for it.
const RULED_OUT: f32 = -1e6;

#[derive(Debug, Clone, PartialEq)]
pub struct HandCandidate {
    pub subject: String,
    /// "right" or "left".
    pub hand: &'static str,
    /// The sum of the fingers' base-10 log likelihood ratios. It orders the list, and is no
    /// statement of the weight of evidence in a case.
    pub score: f32,
    /// For each latent, its print and their score; `None` if the card lacks the finger.
    pub prints: Vec<Option<(Entry, f32)>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct HandList {
    /// Each latent's own list.
    pub lists: Vec<CandidateList>,
    /// Best first.
    pub candidates: Vec<HandCandidate>,
}

impl Gallery {
    /// Each of `queries` must come from a different finger. `model` is of the cascade's scores.
    pub fn search_hand(
        &self,
        queries: &[Query],
        model: &Fusion,
        request: &SearchRequest,
        progress: &Progress,
    ) -> Result<HandList, Error> {
        if !(1..=FINGERS).contains(&queries.len()) {
            return Err(Error::Invalid(format!(
                "a hand leaves from 1 to {FINGERS} different fingers"
            )));
        } else if let Some(other) = model.names().find(|&name| name != "cascade") {
            return Err(Error::Invalid(FusionError::Unavailable(other.into()).to_string()));
        }
        let wide = SearchRequest { top: request.top.max(SHORTLIST), ..request.clone() };
        let searcher = self.searcher(&wide, progress)?;
        let lists: Vec<_> = queries
            .iter()
            .map(|query| searcher.search(query, progress))
            .collect::<Result<_, _>>()?;
        let listed =
            lists.iter().flat_map(|list| &list.candidates).map(|candidate| &candidate.entry);
        let named = listed
            .filter(|entry| place(entry).is_some())
            .filter_map(|entry| entry.details.subject.as_ref());
        let subjects: BTreeSet<String> =
            named.map(|subject| subject.to_ascii_lowercase()).collect();
        progress.start(subjects.len());
        let read = |subject: String| {
            let filter = Filter { subject: Some(subject), ..request.filter.clone() };
            progress.step(|| self.better_hand(queries, model, &filter, &lists))?
        };
        let cards: Vec<_> = subjects.into_par_iter().map(read).collect::<Result<_, Error>>()?;
        let mut candidates: Vec<HandCandidate> = cards.into_iter().flatten().collect();
        candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
        candidates.truncate(request.top);
        Ok(HandList { lists, candidates })
    }

    fn better_hand(
        &self,
        queries: &[Query],
        model: &Fusion,
        card: &Filter,
        lists: &[CandidateList],
    ) -> Result<Option<HandCandidate>, Error> {
        let mut entries = self.entries(card, 0, CARD_PRINTS)?;
        entries.retain(|entry| {
            lists.iter().flat_map(|list| &list.skipped).all(|skipped| skipped.name != entry.name)
        });
        // For each latent and finger, the impression that scores highest.
        let mut best = vec![[None::<(&Entry, f32)>; 2 * FINGERS]; queries.len()];
        for (entry, place) in entries.iter().filter_map(|entry| Some((entry, place(entry)?))) {
            let template = self.template(entry.id)?;
            for (query, best) in queries.iter().zip(&mut best) {
                let score = query.probe.compare(&template).score;
                if best[place].is_none_or(|(_, other)| score > other) {
                    best[place] = Some((entry, score));
                }
            }
        }
        let evidence = |found: &Option<(&Entry, f32)>| {
            found.map_or(0.0, |(_, score)| model.fuse(Rule::LikelihoodRatio, &[score]))
        };
        let hands = [("right", 0), ("left", FINGERS)].into_iter().filter_map(|(hand, first)| {
            let row = |(query, all): (&Query, &[Option<(&Entry, f32)>; 2 * FINGERS])| {
                let fingers = Position::fingers().zip(all).skip(first).take(FINGERS);
                let weighed = |(finger, found)| {
                    if query.may_be_of(finger) { evidence(found) } else { RULED_OUT }
                };
                fingers.map(weighed).collect()
            };
            let table: Vec<Vec<f32>> = queries.iter().zip(&best).map(row).collect();
            let (score, fingers) =
                Some(best_assignment(&table)).filter(|it| it.0 > RULED_OUT / 2.0)?;
            let print = |(all, finger): (&[Option<(&Entry, f32)>; 2 * FINGERS], usize)| {
                all[first + finger].map(|(entry, score)| (entry.clone(), score))
            };
            let prints: Vec<_> = best.iter().zip(fingers).map(print).collect();
            let shown = best.first()?[first..first + FINGERS].iter().flatten().next()?;
            let subject = shown.0.details.subject.clone()?;
            Some(HandCandidate { subject, hand, score, prints })
        });
        Ok(hands.max_by(|a, b| a.score.total_cmp(&b.score)))
    }
}

/// From 0 for the right thumb to 9 for the left little finger.
fn place(entry: &Entry) -> Option<usize> {
    Some(usize::from(entry.details.finger?.sole_finger()?.code()) - 1)
}
