//! Cases, the journal, ACE-V, exercises, reports.
//!
//! A [`Case`] is its originals and its journal, nothing else. Every change is a [`Command`]
//! appended to the journal, and the [`Record`] that the window draws is what those commands add up
//! to. Undo is one more command and saving appends to the file, so one mechanism serves the audit
//! trail, undo and autosave.

mod adjustments;
mod apply;
mod autosave;
mod case;
mod command;
mod comparison;
mod error;
mod file;
mod findings;
mod grading;
mod handout;
mod journal;
mod lists;
mod mark;
mod merge;
mod opinion;
mod original;
mod record;
pub mod report;
mod ridge_count;
mod rules;
mod search;
mod verification;

pub use adjustments::{Adjustments, Levels};
pub use autosave::{Autosave, Unsaved};
pub use case::Case;
pub use command::{Command, Edit, Purpose, Settings};
pub use comparison::{Alignment, Comparison, Conclusion, Pair, RidgeCount, Side, Steps, Trace};
pub use error::{Damage, Error};
pub use file::EXTENSION;
pub use findings::{Change, Findings, Gyro, Notes, Placement, Value, View};
pub use grading::{Assignment, Grade, Verdict};
pub use handout::{Alias, Handout};
pub use journal::{Entry, Journal, Stamp};
pub use lists::{Candidate, Coverage};
pub use mark::{Exemplar, Mark, MarkId, Processed};
pub use merge::Work;
pub use opinion::{Opinion, Snapshot, Viewing};
pub use original::{Digest, Evidence, ImageId, Original};
pub use record::{Record, Step};
pub use ridge_count::count_ridges;
pub use search::{Listed, Returned, Search};
pub use verification::{Agreement, Standing, at_odds};
