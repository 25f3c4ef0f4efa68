//! The software's help: what was shown, when it may be, and how an opinion discloses it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::searches::restoration::RESTORED;
use crate::{Mark, MarkId, Record, Stamp, View};

/// Something that the software made of a mark, and that can sway an examiner who sees it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Aid {
    Ridges,
    /// Minutiae, cores, deltas, flow or a region.
    Proposals,
    /// The quality figure or the clarity map.
    Quality,
    Pairings,
    /// Not the software's own, but they sway as much: those of a comparison that was received.
    SendersPairs,
    /// Its row of the worklist, or a print laid as that row scored it.
    Worklist,
    /// The mark with the flaps of a Z-cut put back.
    Restoration,
}

impl Aid {
    pub const ALL: [Self; 7] = [
        Self::Ridges,
        Self::Proposals,
        Self::Quality,
        Self::Pairings,
        Self::SendersPairs,
        Self::Worklist,
        Self::Restoration,
    ];
}

impl fmt::Display for Aid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Ridges => "Synthesised ridges",
            Self::Proposals => "Proposed features",
            Self::Quality => "Estimates of quality",
            Self::Pairings => "Proposed pairings",
            Self::SendersPairs => "The sender's pairs",
            Self::Worklist => "The worklist's scores and alignments",
            Self::Restoration => "Restored flaps of skin",
        })
    }
}

/// One time that an aid came on screen.
#[derive(Debug, Clone, PartialEq)]
pub struct Showing {
    pub stamp: Stamp,
    pub mark: MarkId,
    pub aid: Aid,
}

impl Record {
    /// Whether the laboratory or a trainer keeps the software's help from this mark for now.
    pub fn withholds_help(&self, mark: MarkId) -> bool {
        let is_undecided = self.mark(mark).is_ok_and(|it| it.findings.value.is_none());
        self.settings.unaided || self.settings.withhold_help && is_undecided
    }

    /// What to say in the place of help that is withheld.
    pub fn why_withheld(&self) -> &'static str {
        match self.settings.unaided {
            true => "Your trainer has set these exercises without the software's help.",
            false => "The software's analysis is shown once you have decided the value.",
        }
    }

    /// The help that the examiner has had on a mark so far, in sentences.
    pub(crate) fn disclosure(&self, mark: &Mark) -> Vec<String> {
        let decided = self.decided.get(&mark.id).filter(|_| mark.findings.value.is_some());
        let shown = Aid::ALL.into_iter().filter_map(|aid| {
            let first = self.showings.iter().find(|it| (it.mark, it.aid) == (mark.id, aid))?;
            let early = decided.is_none_or(|&entry| first.stamp.entry < entry);
            let when = if early { "before" } else { "only after" };
            Some(format!("{aid} were shown {when} the value was decided"))
        });
        let placed = |view| mark.findings.placements.iter().any(|it| it.view == view);
        let minutiae = || mark.markup().minutiae.iter();
        let pairs = || mark.comparisons.values().flat_map(|comparison| &comparison.pairs);
        let others = [
            (
                !self.journals_help,
                "The case was begun in a release that did not record when ridges, proposals or \
                 quality were shown",
            ),
            (placed(View::Enhanced), "Features were marked while synthesised ridges were shown"),
            (placed(View::Machine), "Features were accepted from the software"),
            (
                minutiae().any(|minutia| mark.findings.is_ungraded(minutia.at)),
                "Some accepted minutiae were not graded by the examiner",
            ),
            (pairs().any(|pair| pair.machine), "Pairs were accepted from the software"),
            (
                self.journals_help && self.may_know_names(mark.id),
                "Names were shown for another mark after this one's list had been seen, and before \
                 its last conclusion",
            ),
            (self.searches_of(mark.id).any(|(_, search)| search.used_restoration()), RESTORED),
        ];
        let crossed = mark.markup().crossing.as_ref().map(|_| {
            let shared = minutiae().filter(|minutia| mark.markup().is_shared(minutia.at)).count();
            format!(
                "Another mark lies across this one, and the software separated them for searching; \
                 {shared} of its {} minutiae lie where both marks are",
                minutiae().count()
            )
        });
        let others = others.into_iter().filter(|it| it.0).map(|it| it.1.into());
        let revealed = self.revealed.contains(&mark.id);
        let revealed = revealed.then(|| "Names and ranks were revealed before signing".into());
        shown.chain(others).chain(self.rankers(mark.id)).chain(revealed).chain(crossed).collect()
    }
}
