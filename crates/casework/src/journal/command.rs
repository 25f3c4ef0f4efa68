use engine::print::Markup;
use serde::{Deserialize, Serialize};

use crate::{
    Adjustments, Assignment, BrushStroke, Comparison, Digest, Exemplar, HandSearch, Handout,
    ImageId, MarkId, Notes, Original, Processed, Received, RecordedSearch, Steps, Value, View,
};

/// Everything that can happen to a case.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Command {
    /// The first entry of every journal. `id` is random and says nothing about the case.
    Open {
        id: String,
        purpose: Purpose,
    },
    Settings(Settings),
    /// Made by [`Case::add_latent`](crate::Case::add_latent) and its kin, which hold the bytes.
    Receive(Original),
    /// A further mark on an image.
    AddMark {
        image: ImageId,
        label: String,
        exemplar: Option<Exemplar>,
    },
    /// The changes that can be undone.
    Edit(MarkId, Edit),
    Undo,
    Redo,
    /// Snapshots the mark's analysis. To be given before any exemplar pixel is drawn; `Search` and
    /// `View` imply it.
    Commit(MarkId),
    Search(RecordedSearch),
    /// Several marks searched together, as fingers of one hand.
    SearchHand(HandSearch),
    /// A gallery's pictures were seen outside any comparison. It snapshots every mark.
    Browse(Browsed),
    /// `against` was opened beside `mark`.
    View {
        mark: MarkId,
        against: MarkId,
    },
    /// The examiner marked on, searched with or exported these synthesised ridges.
    RelyOnEnhanced {
        mark: MarkId,
        image: ImageId,
        parameters: String,
    },
    /// The examiner asked for the software's pairings.
    ShowPairings {
        mark: MarkId,
        against: MarkId,
    },
    /// The examiner asked for the ranks, scores and names of a blind list.
    Reveal(MarkId),
    /// Something was written out of the case.
    Export {
        mark: Option<MarkId>,
        file_name: String,
        sha256: Digest,
    },
    Sign(MarkId),
    /// A consultation, or anything else that belongs on record.
    Remark(MarkId, String),
    /// How a difference of opinion was settled. Both opinions stay on record.
    Resolve(MarkId, String),
    /// Sets the list that a mark is to be compared with.
    Assign(MarkId, Assignment),
    /// A blind package or an exercise was handed out.
    Issue(Handout),
    /// The whole journal of a handout that came back.
    Merge(Vec<String>),
}

/// A change to one mark.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    /// The whole new markup, and what was on screen while it was made.
    Markup {
        markup: Markup,
        view: View,
    },
    Adjust(Adjustments),
    Processed(Option<Processed>),
    Value(Option<Value>),
    Notes(Notes),
    Paint(BrushStroke),
    Received(Received),
    Label(String),
    Source(Exemplar),
    Remove,
    Compare {
        against: MarkId,
        comparison: Comparison,
    },
    /// "None of these": an exclusion of each.
    Exclude(Vec<MarkId>),
}

/// What was seen while browsing a gallery.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Browsed {
    pub gallery: String,
    /// The name and the SHA-256 of a print that was opened. `None` for the thumbnails.
    pub print: Option<(String, String)>,
}

/// What a case is for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    #[default]
    Casework,
    /// Generated prints, shown under a banner.
    Practice,
    /// A blind package in a verifier's hands.
    Review,
    /// An exercise in a trainee's hands.
    Exercise,
}

impl Purpose {
    /// Whether someone else holds the answers.
    pub fn is_handout(self) -> bool {
        matches!(self, Self::Review | Self::Exercise)
    }
}

/// The case's heading and the laboratory's rules.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The case number or name.
    pub title: String,
    pub laboratory: String,
    /// The identifiers of this agency and of the one that its ANSI/NIST files go to.
    pub agency: String,
    pub destination: String,
    /// What the examiner was told about the case.
    pub context: String,
    pub steps: Steps,
    /// Shuffle candidate lists and withhold rank, score and name from first examiners too.
    pub blind_lists: bool,
    /// Set in a handout from a practice case, which keeps its banner.
    pub generated: bool,
}
