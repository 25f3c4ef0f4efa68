use engine::geometry::Point;
use engine::pattern::alteration::ZCut;
use engine::print::{Markup, Step};
use serde::{Deserialize, Serialize};

use crate::{
    Adjustments, AdjustmentsOfFormat1, Aid, Assignment, BrushStroke, Comparison, Digest, Exemplar,
    Gyro, HandSearch, Handout, ImageId, MarkId, Notes, Original, Processed, Profile, Received,
    RecordedSearch, Ruler, Signed, Steps, Value, View,
};

/// Everything that can happen to a case.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Command {
    /// The first entry of every journal. `id` is random and says nothing about the case.
    Open {
        id: String,
        purpose: Purpose,
        /// Every showing of the software's help is journalled, which format 1 did not do.
        #[serde(default)]
        journals_help: bool,
    },
    Settings(Settings),
    /// The laboratory's roster, rules and letterhead from here on.
    Adopt(Profile),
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
    /// An edit as the journal keeps it where it would repeat much of the mark.
    Amend(MarkId, crate::Amendment),
    /// What its gallery now says of a print that the case holds.
    Redescribe(MarkId, crate::Description),
    Undo,
    Redo,
    /// Snapshots the mark's analysis. To be given before any exemplar pixel is drawn; `Search` and
    /// `View` imply it.
    Commit(MarkId),
    Search(RecordedSearch),
    /// Several marks searched together, as fingers of one hand.
    SearchHand(HandSearch),
    /// A request or a comparison was written for another agency.
    Send(crate::Sent),
    /// Made by [`Case::record_answer`](crate::Case::record_answer), or by ranking its list.
    AgencyList(crate::AgencyList),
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
    /// Something that the software made of the mark came on screen.
    Assist {
        mark: MarkId,
        aid: Aid,
    },
    /// The examiner asked for the software's pairings.
    ShowPairings {
        mark: MarkId,
        against: MarkId,
    },
    /// The examiner asked for the names on a mark's list, and for the ranks of a blind one.
    Reveal(MarkId),
    /// Something was written out of the case.
    Export {
        mark: Option<MarkId>,
        file_name: String,
        sha256: Digest,
    },
    /// A typed name under an opinion, in format 1.
    Sign(MarkId),
    /// Made by [`Case::sign`](crate::Case::sign).
    SignStatement(Signed),
    /// A consultation, or anything else that belongs on record.
    Remark(MarkId, String),
    /// How a difference of opinion was settled. Both opinions stay on record.
    Resolve(MarkId, String),
    /// Sets the list that a mark is to be compared with.
    Assign(MarkId, Assignment),
    /// A blind package or an exercise was handed out.
    Issue(Handout),
    /// A trainer's comment, in place of any earlier one on its topic.
    Comment(crate::Topic, String),
    /// A class's results in other sets of exercises, in place of any held from the same sets.
    Recall(Vec<crate::Score>),
    /// In a handout, a place on the impression that is to be examined.
    PointOut(MarkId, Point),
    /// The whole journal of a handout that came back.
    Collect(Vec<String>),
    /// The same in format 1, where a typed name could verify.
    Merge(Vec<String>),
    /// The entries before this one were taken from a damaged file.
    Salvage(crate::Losses),
    /// The file that was opened lacked this earlier save of the case.
    FallShort(crate::Checkpoint),
}

/// A change to one mark.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    /// The whole new markup, and what was on screen while it was made.
    #[serde(rename = "Marked")]
    Markup {
        markup: Markup,
        view: View,
    },
    /// The same in format 1, where markup held only some of the steps.
    #[serde(rename = "Markup")]
    MarkupOfFormat1 {
        markup: Markup,
        view: View,
    },
    /// All the darkroom's steps from here on.
    Develop(Vec<Step>),
    /// The examiner's confidence in the minutia at this place.
    Grade(Point, Gyro),
    Calibrate(Ruler),
    /// The scars of a Z-cut, which searches of a gallery undo.
    Cut(Option<ZCut>),
    #[serde(rename = "Turn")]
    Adjust(Adjustments),
    #[serde(rename = "Adjust")]
    AdjustOfFormat1(AdjustmentsOfFormat1),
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
    /// Who asked for the examination, and what they asked.
    pub requested_by: String,
    pub request: String,
    /// What the examiner was told about the case.
    pub context: String,
    pub steps: Steps,
    /// Shuffle candidate lists and withhold rank, score and name from first examiners too.
    pub blind_lists: bool,
    /// Show nothing that the software makes of a mark until its value is decided.
    pub withhold_help: bool,
    /// Set in exercises that are to be done without it altogether.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unaided: bool,
    /// Set in a handout from a practice case, which keeps its banner.
    pub generated: bool,
}
