use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use engine::geometry::Point;
use engine::print::{ANALYSIS_PPI, Minutia};

use crate::acev::persons::Register;
use crate::{
    Assignment, Browsed, Change, Error, Gyro, HandSearch, Handout, ImageId, Mark, MarkId, Opinion,
    Original, Pair, Profile, Purpose, RecordedSearch, Settings, Showing, Snapshot, Stamp, Viewing,
    Work,
};

/// What a journal adds up to.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Record {
    pub id: String,
    pub purpose: Purpose,
    pub settings: Settings,
    /// The laboratory's profile as the case last adopted it.
    pub profile: Option<Arc<Profile>>,
    pub originals: Vec<Original>,
    /// Indexed by [`MarkId`], removed ones included.
    pub marks: Vec<Mark>,
    pub snapshots: BTreeMap<MarkId, Snapshot>,
    pub searches: Vec<(Stamp, RecordedSearch)>,
    /// By journal entry. Each is among `searches` too, once for each of its marks.
    pub hand_searches: BTreeMap<usize, HandSearch>,
    /// By journal entry. Each is among `searches` too.
    pub agency_lists: BTreeMap<usize, crate::AgencyList>,
    pub sent: Vec<(Stamp, crate::Sent)>,
    pub viewings: Vec<Viewing>,
    /// The place in `viewings` of each mark and exemplar.
    pub(crate) viewed: BTreeMap<(MarkId, MarkId), usize>,
    /// What was seen of galleries since the last mark was added.
    pub browsed: BTreeSet<Browsed>,
    /// Synthesised ridges that were relied on for a mark, with their parameters.
    pub enhanced: Vec<(MarkId, ImageId, String)>,
    /// The software's help, each time that it came on screen.
    pub showings: Vec<Showing>,
    /// Whether `showings` goes back to the case's first entry.
    pub(crate) journals_help: bool,
    /// The entry that last changed each mark's value.
    pub(crate) decided: BTreeMap<MarkId, usize>,
    /// The entry that last changed any of each mark's conclusions.
    pub(crate) concluded: BTreeMap<MarkId, usize>,
    pub(crate) register: Register,
    /// The entry from which each mark's names are shown, since it was signed or they were revealed.
    pub(crate) unveiled: BTreeMap<MarkId, usize>,
    /// Marks whose list was uncovered.
    pub revealed: BTreeSet<MarkId>,
    /// Every opinion ever signed, oldest first.
    pub opinions: Vec<Opinion>,
    pub remarks: Vec<(Stamp, MarkId, String)>,
    pub resolutions: Vec<(Stamp, MarkId, String)>,
    pub assignments: BTreeMap<MarkId, Assignment>,
    pub handouts: Vec<Handout>,
    /// In a handout, where each mark lies on its image.
    pub pointers: BTreeMap<MarkId, Point>,
    /// Verifiers' and trainees' work, oldest first.
    pub returned: Vec<Work>,
    /// A trainer's comments, as they stand.
    pub(crate) comments: BTreeMap<crate::Topic, String>,
    /// The class's results in other sets.
    pub(crate) recalled: Vec<crate::Score>,
    /// In a handout, its last entry as it was issued.
    pub(crate) issued: Option<usize>,
    pub salvages: Vec<(Stamp, crate::Losses)>,
    /// Saves that were known to have been made, and that the case's file did not reach.
    pub(crate) shortfalls: Vec<(Stamp, crate::Checkpoint)>,
    /// The journal in words, entry for entry.
    pub log: Vec<Step>,
    /// Marks as they were before each edit, with the edit in words.
    pub(crate) undo: History,
    pub(crate) redo: History,
}

/// Its steps are shared, since an edit copies the record while a job is still reading it.
pub(crate) type History = Vec<Arc<(Mark, String)>>;

/// A journal entry in words.
#[derive(Debug, Clone, PartialEq)]
pub struct Step {
    pub stamp: Stamp,
    pub mark: Option<MarkId>,
    /// Kept out of `text`, so that a blind list can show it under its neutral label.
    pub against: Option<MarkId>,
    /// What `against` was then called, so that relabelling it cannot reword the step.
    pub(crate) against_title: Option<String>,
    pub text: String,
    /// It only stored an image or an exemplar.
    pub routine: bool,
}

impl Record {
    pub fn mark(&self, id: MarkId) -> Result<&Mark, Error> {
        self.marks.get(id.0).ok_or(Error::Missing("mark"))
    }

    pub fn original(&self, id: ImageId) -> Result<&Original, Error> {
        self.originals.get(id.0).ok_or(Error::Missing("image"))
    }

    /// The scale in force on a mark, in pixels per inch.
    pub fn ppi(&self, mark: &Mark) -> Option<f32> {
        let set_anew = engine::print::Flattening::ppi_of(&mark.markup().steps);
        set_anew.or(mark.markup().ppi).or(self
            .original(mark.image)
            .ok()?
            .scale
            .map(|scale| scale.ppi))
    }

    /// Analysis pixels to one of a mark's own.
    pub(crate) fn zoom(&self, mark: &Mark) -> f32 {
        self.ppi(mark).map_or(1.0, |ppi| ANALYSIS_PPI / ppi)
    }

    /// Whether the prints are generated ones.
    pub fn is_practice(&self) -> bool {
        self.purpose == Purpose::Practice || self.settings.generated
    }

    /// Whether a file with this many entries is a handout that nobody has worked in.
    pub fn is_as_issued(&self, revision: usize) -> bool {
        self.issued == Some(revision)
    }

    pub fn latents(&self) -> impl Iterator<Item = &Mark> {
        self.marks.iter().filter(|mark| !mark.removed && mark.exemplar.is_none())
    }

    pub fn exemplars(&self) -> impl Iterator<Item = &Mark> {
        self.marks.iter().filter(|mark| !mark.removed && mark.exemplar.is_some())
    }

    /// A mark's searches, oldest first.
    pub fn searches_of(
        &self,
        mark: MarkId,
    ) -> impl DoubleEndedIterator<Item = &(Stamp, RecordedSearch)> {
        self.searches.iter().filter(move |(_, search)| search.mark == mark)
    }

    pub fn viewing(&self, mark: MarkId, against: MarkId) -> Option<&Viewing> {
        self.viewings.get(*self.viewed.get(&(mark, against))?)
    }

    /// What a mark has been viewed beside, in the order of viewing.
    pub(crate) fn viewed_beside(&self, mark: MarkId) -> impl Iterator<Item = MarkId> {
        let all = self.viewed.range((mark, MarkId(0))..=(mark, MarkId(usize::MAX)));
        let in_order: BTreeMap<_, _> = all.map(|(&(_, against), place)| (place, against)).collect();
        in_order.into_values()
    }

    /// The colour of one of a mark's minutiae: none while it is the software's, and else orange
    /// unless the snapshot has it just so.
    pub fn gyro(&self, mark: &Mark, minutia: &Minutia) -> Gyro {
        let is_late = |Snapshot { findings, .. }: &Snapshot| {
            !findings.markup.minutiae.contains(minutia) || findings.is_ungraded(minutia.at)
        };
        match self.snapshots.get(&mark.id) {
            _ if mark.findings.is_ungraded(minutia.at) => Gyro::Ungraded,
            Some(snapshot) if is_late(snapshot) => Gyro::Orange,
            _ => Gyro::of(minutia),
        }
    }

    /// Whether a pair rests on a feature that the mark's snapshot does not have.
    pub fn is_late(&self, mark: MarkId, pair: &Pair) -> bool {
        self.snapshots.get(&mark).is_some_and(|then| then.findings.placement(pair.mark).is_none())
    }

    /// What was changed in a mark's analysis after an exemplar had been shown.
    pub fn late_changes(&self, mark: &Mark) -> Vec<Change> {
        let snapshot = self.snapshots.get(&mark.id);
        snapshot.map_or(Vec::new(), |snapshot| mark.findings.changes_since(&snapshot.findings))
    }

    /// The latest opinion signed on a mark, whether or not it still stands.
    pub fn opinion(&self, mark: MarkId) -> Option<&Opinion> {
        self.opinions.iter().rfind(|opinion| opinion.mark == mark)
    }

    /// A step with the marks that it concerns.
    pub fn describe(&self, step: &Step) -> String {
        let Some(mark) = step.mark.and_then(|id| self.mark(id).ok()) else {
            return step.text.clone();
        };
        let then = step.against_title.clone().filter(|_| !self.withholds_names(mark.id));
        let against = then.or_else(|| step.against.map(|id| self.name(mark.id, id)));
        let against = against.map(|name| format!(" with {name}"));
        if mark.exemplar.is_some() && self.withholds_any_names() {
            return "An exemplar: its details or its display were edited".into();
        }
        format!("{}{}: {}", mark.label, against.unwrap_or_default(), step.text)
    }

    /// What [`Command::Undo`](crate::Command::Undo) would take back, and on which mark.
    pub fn undoable(&self) -> Option<(MarkId, &str)> {
        self.undo.last().map(|step| (step.0.id, step.1.as_str()))
    }

    pub fn redoable(&self) -> Option<(MarkId, &str)> {
        self.redo.last().map(|step| (step.0.id, step.1.as_str()))
    }
}
