//! Cases, the journal, ACE-V, exercises, reports.
//!
//! A [`Case`] is its originals and its journal, nothing else. Every change is a [`Command`]
//! appended to the journal, and the [`Record`] that the window draws is what those commands add up
//! to. Undo is one more command and saving appends to the file, so one mechanism serves the audit
//! trail, undo and autosave.
//!
//! This library is not a stable interface.

mod acev;
mod error;
mod exchange;
mod journal;
pub mod report;
mod searches;
mod signing;
mod tables;
mod training;
pub mod validation;
pub mod worklist;

pub use acev::adjustments::{Adjustments, AdjustmentsOfFormat1};
pub use acev::agenda::Due;
pub use acev::challenges::Challenge;
pub use acev::clarity::BrushStroke;
pub use acev::comparison::{
    Alignment, Annotation, Comparison, Conclusion, Detail, Pair, RidgeCount, Side, Steps, Trace,
};
pub use acev::exemplar::Exemplar;
pub use acev::findings::{Change, Findings, Gyro, Notes, Placement, Skin, Value, View};
pub use acev::help::{Aid, Showing};
pub use acev::lists::Candidate;
pub use acev::mark::{Mark, MarkId, Processed, Ruler};
pub use acev::opinion::{Opinion, Signed, Snapshot, Viewing};
pub use acev::persons::{Outcome, Person, Role};
pub use acev::ridge_count::count_ridges;
pub use acev::ridge_presence::shows_ridges;
pub use acev::statement::{Compared, Feature, PersonOutcome, Pictured, Statement};
pub use acev::verification::{Agreement, Dispute, Pairing, SideBySide, Standing};
pub use error::{Damage, Error, SALVAGE};
pub use exchange::agency::{Outgoing, Request, Searched, Sent};
pub use exchange::described::PATTERNS;
pub use exchange::handout::{Alias, Handout};
pub use exchange::intake::Intake;
pub use exchange::merge::{OwnCopy, Work};
pub use exchange::received::{Received, SendersPair};
pub use exchange::repeats::Description;
pub use exchange::sorting::{Sorted, Sorting};
pub use journal::amendment::{Amendment, Splice};
pub use journal::autosave::{Autosave, Unsaved};
pub use journal::case::Case;
pub use journal::chain::{Entry, Journal, Stamp};
pub use journal::command::{Browsed, Command, Edit, Purpose, Settings};
pub use journal::file::EXTENSION;
pub use journal::ledger::{Checkpoint, Ledger};
pub use journal::original::{Digest, Evidence, ImageId, Original};
pub use journal::record::{Record, Step};
pub use journal::salvage::{Losses, Salvage};
pub use searches::agency_list::{AgencyCandidate, AgencyList, Answer};
pub use searches::hand::{HandSearch, ListedHand, ReturnedHands};
pub use searches::ranking::{Lineup, Placing};
pub use searches::recorded::{Listed, RecordedSearch, Returned};
pub use signing::keys::{Key, Keyring, Seal};
pub use signing::profile::{Member, Profile};
pub use signing::trust::Trust;
pub use training::assignment::{Assignment, Help};
pub use training::course::{Course, ExerciseSet};
pub use training::difficulty::{Difficulty, Level};
pub use training::grading::{Grade, Overlap, Verdict};
pub use training::history::{History, Score, Tally};
pub use training::papers::{Attempt, Paper, Topic};
pub use training::spread::{Pane, Spread};
pub use training::{practice, walk};
