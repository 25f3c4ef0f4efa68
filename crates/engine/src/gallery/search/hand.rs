//! Several latents of one hand against subjects' cards. Each score becomes a likelihood ratio, and
//! the ratios of different fingers multiply.

use std::collections::BTreeSet;

use rayon::prelude::*;

use crate::gallery::{CandidateList, Entry, Error, Filter, Gallery, Query, SearchRequest};
use crate::matching::fusion::{Fusion, FusionError, Rule, best_assignment};
use crate::print::{ANALYSIS_PPI, Position, Segment};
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
    /// One for each latent; `None` if the card lacks the finger.
    pub prints: Vec<Option<HandPrint>>,
}

/// The impression of one finger that scores highest against a latent.
#[derive(Debug, Clone, PartialEq)]
pub struct HandPrint {
    pub entry: Entry,
    /// The finger's part of a card or slap.
    pub segment: Option<Segment>,
    pub finger: Position,
    pub score: f32,
}

#[derive(Debug, Clone, PartialEq)]
pub struct HandList {
    /// Each latent's own list.
    pub lists: Vec<CandidateList>,
    /// Best first.
    pub candidates: Vec<HandCandidate>,
}

/// From the right thumb to the left little finger.
type Fingers = [Option<HandPrint>; 2 * FINGERS];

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
        let named = (lists.iter().flat_map(|list| &list.candidates))
            .filter(|row| row.position().and_then(Position::sole_finger).is_some())
            .filter_map(|row| row.entry.details.subject.as_ref());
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
        let mut best = vec![Fingers::default(); queries.len()];
        for entry in &entries {
            self.improve(&mut best, queries, entry)?;
        }
        let evidence = |found: &Option<HandPrint>| {
            found.as_ref().map_or(0.0, |print| model.fuse(Rule::LikelihoodRatio, &[print.score]))
        };
        let hands = [("right", 0), ("left", FINGERS)].into_iter().filter_map(|(hand, first)| {
            let row = |(query, all): (&Query, &Fingers)| {
                let fingers = Position::fingers().zip(all).skip(first).take(FINGERS);
                let weighed = |(finger, found)| {
                    if query.may_be_of(finger) { evidence(found) } else { RULED_OUT }
                };
                fingers.map(weighed).collect()
            };
            let table: Vec<Vec<f32>> = queries.iter().zip(&best).map(row).collect();
            let (score, fingers) =
                Some(best_assignment(&table)).filter(|it| it.0 > RULED_OUT / 2.0)?;
            let print = |(all, finger): (&Fingers, usize)| all[first + finger].clone();
            let prints: Vec<_> = best.iter().zip(fingers).map(print).collect();
            let shown =
                best.iter().flat_map(|all| &all[first..first + FINGERS]).flatten().next()?;
            let subject = shown.entry.details.subject.clone()?;
            Some(HandCandidate { subject, hand, score, prints })
        });
        Ok(hands.max_by(|a, b| a.score.total_cmp(&b.score)))
    }

    /// Puts each finger that `entry` shows among each latent's `best`, if it scores higher.
    fn improve(&self, best: &mut [Fingers], queries: &[Query], entry: &Entry) -> Result<(), Error> {
        let segments = self.segments(entry.id)?;
        let stated = entry.details.finger.and_then(Position::sole_finger);
        if stated.is_none() && segments.iter().all(|own| own.position.sole_finger().is_none()) {
            return Ok(());
        }
        let template = self.template(entry.id)?;
        for (query, best) in queries.iter().zip(best) {
            for fit in query.probe.in_each_zone(&template) {
                let place = fit.place * (entry.ppi / ANALYSIS_PPI);
                let segment = Segment::at(&segments, place).map(|at| segments[at].clone());
                let finger = segment.as_ref().map_or(stated, |own| own.position.sole_finger());
                let Some(finger) = finger else { continue };
                let held = &mut best[usize::from(finger.code()) - 1];
                if held.as_ref().is_none_or(|other| fit.score > other.score) {
                    *held =
                        Some(HandPrint { entry: entry.clone(), segment, finger, score: fit.score });
                }
            }
        }
        Ok(())
    }
}
