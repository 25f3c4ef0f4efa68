//! The worklist: every mark of a case against every person in it, and against other marks.
//!
//! It is derived, and none of it is stored. [`Worklist::next`] says what is most worth doing, and
//! [`Worklist::advanced`] does that one step, so a window can run it in the background and show each
//! result as it comes. `table` says what of it an examiner may see.

mod links;
mod marks;
mod people;
mod prints;
mod table;

use std::collections::BTreeMap;
use std::sync::Arc;

use engine::gallery::{Gallery, SearchRequest};
use engine::matching::Depth;
use engine::progress::Progress;
use links::UnsolvedMarks;
pub use links::{Link, Linked};
use marks::Entry;
use people::Checked;
pub use people::Note;
use prints::Prints;
use rayon::prelude::*;
pub use table::{Cell, Column, Row, RowState, Table};

use crate::{Case, MarkId};

/// So many marks are analysed before the first of them is ranked.
const BATCH: usize = 4;

/// Clones are cheap.
#[derive(Clone, Default)]
pub struct Worklist {
    prints: Arc<Prints>,
    checked: Arc<Checked>,
    marks: BTreeMap<MarkId, Entry>,
    unsolved: Arc<UnsolvedMarks>,
}

/// All that a worklist follows.
#[derive(Clone)]
pub struct Inputs {
    pub case: Case,
    pub request: SearchRequest,
    /// The hypothesis that the examiner has chosen for each mark that has one.
    pub hypotheses: BTreeMap<MarkId, usize>,
    /// The gallery whose unsolved latents are linked to, with a number that changes when they do.
    pub gallery: Option<(Gallery, u64)>,
    /// A mark that is being worked on. It is not analysed again until it is left or committed.
    pub in_hand: Option<MarkId>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Work {
    ReadPrints,
    Analyse(Vec<MarkId>),
    Rank(MarkId, Depth),
    CheckPeople,
    ReadUnsolved,
    Link(MarkId),
}

impl Worklist {
    /// `None` once it is complete. Every mark gets a quick pass before any gets a thorough one.
    /// Committed marks come first, and then the most promising.
    pub fn next(&self, inputs: &Inputs) -> Option<Work> {
        let Inputs { case, in_hand, .. } = inputs;
        if !self.prints.is_current(case) {
            return Some(Work::ReadPrints);
        }
        let is_committed = |mark: &MarkId| case.snapshots.contains_key(mark);
        let mut marks: Vec<MarkId> = case.latents().map(|mark| mark.id).collect();
        let promise = |mark: &MarkId| self.marks.get(mark).map_or(0.0, Entry::promise);
        marks.sort_by(|a, b| {
            is_committed(b).cmp(&is_committed(a)).then(promise(b).total_cmp(&promise(a)))
        });
        let (ready, mut stale): (Vec<_>, Vec<_>) =
            marks.into_iter().partition(|&mark| self.entry(inputs, mark).is_some());
        stale.retain(|mark| {
            Some(*mark) != *in_hand || is_committed(mark) || !self.marks.contains_key(mark)
        });
        stale.truncate(BATCH);
        let searchable = || ready.iter().copied().filter(|mark| self.marks[mark].ready.is_ok());
        let rank = |depth: Depth| {
            let is_due = |mark: &MarkId| {
                self.ranking(inputs, *mark)
                    .is_none_or(|done| done.depth != depth && depth == Depth::Thorough)
            };
            searchable()
                .find(is_due)
                .filter(|_| case.own_prints().next().is_some())
                .map(|mark| Work::Rank(mark, depth))
        };
        rank(Depth::Quick)
            .or((!stale.is_empty()).then_some(Work::Analyse(stale)))
            .or_else(|| (!self.checked.is_current(case, &self.prints)).then_some(Work::CheckPeople))
            .or_else(|| rank(Depth::Thorough))
            .or_else(|| (!self.unsolved.is_current(inputs)).then_some(Work::ReadUnsolved))
            .or_else(|| {
                searchable().find(|&mark| self.links(inputs, mark).is_none()).map(Work::Link)
            })
    }

    /// The worklist with `work` done. What fails is kept with its cause, and shown in its place.
    pub fn advanced(mut self, work: &Work, inputs: &Inputs, progress: &Progress) -> Self {
        let case = &inputs.case;
        match *work {
            Work::ReadPrints => self.prints = self.prints.brought_up_to(case, progress).into(),
            Work::Analyse(ref marks) => {
                let analyse = |&mark: &MarkId| Some((mark, Entry::of(inputs, mark, progress)?));
                self.marks.extend(marks.par_iter().filter_map(analyse).collect::<Vec<_>>());
            }
            Work::Rank(mark, depth) => {
                self.marks
                    .entry(mark)
                    .and_modify(|entry| entry.rank(&self.prints, depth, progress));
            }
            Work::CheckPeople => self.checked = Checked::of(case, &self.prints).into(),
            Work::ReadUnsolved => self.unsolved = UnsolvedMarks::of(inputs, progress).into(),
            Work::Link(mark) => {
                let links = self.find_links(inputs, mark, progress).into();
                self.marks.entry(mark).and_modify(|entry| entry.links = Some(links));
            }
        }
        self
    }
}
