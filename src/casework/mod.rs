//! Cases, the journal, ACE-V, exercises, reports.
//!
//! A [`Case`] is its originals and its journal, nothing else. Every change is a [`Command`]
//! appended to the journal, and the [`Record`] that the window draws is what those commands add up
//! to. Undo is one more command and saving appends to the file, so one mechanism serves the audit
//! trail, undo and autosave.

mod adjustments;
mod agency;
mod apply;
mod autosave;
mod case;
mod clarity;
mod command;
mod comparison;
mod error;
mod exercises;
mod file;
mod findings;
mod grading;
mod hand;
mod handout;
mod intake;
mod journal;
mod lists;
mod mark;
mod merge;
mod opinion;
mod original;
pub mod practice;
mod ranking;
mod received;
mod record;
pub mod report;
mod ridge_count;
mod rules;
mod search;
mod verification;

pub use adjustments::{Adjustments, Levels};
pub use agency::Request;
pub use autosave::{Autosave, Unsaved};
pub use case::Case;
pub use clarity::BrushStroke;
pub use command::{Browsed, Command, Edit, Purpose, Settings};
pub use comparison::{Alignment, Comparison, Conclusion, Pair, RidgeCount, Side, Steps, Trace};
pub use error::{Damage, Error};
pub use exercises::Course;
pub use file::EXTENSION;
pub use findings::{Change, Findings, Gyro, Notes, Placement, Value, View};
pub use grading::{Assignment, Grade, Verdict};
pub use hand::{HandSearch, ListedHand, ReturnedHands};
pub use handout::{Alias, Handout};
pub use intake::Intake;
pub use journal::{Entry, Journal, Stamp};
pub use lists::{Candidate, Coverage};
pub use mark::{Exemplar, Mark, MarkId, Processed};
pub use merge::Work;
pub use opinion::{Opinion, Snapshot, Viewing};
pub use original::{Digest, Evidence, ImageId, Original};
pub use ranking::{Lineup, Placing};
pub use received::Received;
pub use record::{Record, Step};
pub use ridge_count::count_ridges;
pub use search::{Listed, Returned, Search};
pub use verification::{Agreement, SideBySide, Standing, at_odds};
