//! The report, the bench notes and the comparison chart.
//!
//! What they say of a signed opinion comes from that opinion alone. A case gives the same bytes
//! whenever it is reported. Only letters that the built-in font lacks depend on the machine, whose
//! fonts draw them.

mod agencies;
mod chart;
mod debrief;
mod examination;
mod layout;
mod leaders;
mod markup_plate;
mod notes;
mod opinions;
mod pdf;
mod plate;
mod searches;
mod summary;
mod validation;
mod wording;

use std::sync::Arc;

pub use chart::chart;
pub use debrief::{debrief, debrief_file_name, debrief_pdf, write_debriefs};
pub use examination::chapter;
use image::DynamicImage;
pub use leaders::leader_ends;
pub use notes::notes;
pub use summary::summary;
pub use validation::{validation_blocks, validation_pdf};
pub use wording::{standing, verification};

use crate::{Case, Error, Standing};

/// One piece of a report, from the top of the first page down.
#[derive(Debug, Clone)]
pub enum Block {
    /// Starts a page, unless most of this one is free.
    Chapter(String),
    Heading(String),
    Text(String),
    /// Captions with their values.
    Facts(Vec<(String, String)>),
    /// Each column's title and its share of the width, then the rows.
    Table(Vec<(&'static str, f32)>, Vec<Vec<String>>),
    /// Side by side, each with its caption.
    Pictures(Vec<(Arc<DynamicImage>, String)>),
}

impl Block {
    /// Facts whose values are not empty.
    fn facts<'a>(all: impl IntoIterator<Item = (&'a str, String)>) -> Self {
        let given = all.into_iter().filter(|(_, value)| !value.trim().is_empty());
        Self::Facts(given.map(|(caption, value)| (caption.into(), value)).collect())
    }
}

/// The report for a detective or a judge.
pub fn pdf(case: &Case) -> Result<Vec<u8>, Error> {
    pdf::write(&frame(case, summary::TITLE), &summary(case))
}

/// The notes from which another examiner can replay the work.
pub fn notes_pdf(case: &Case) -> Result<Vec<u8>, Error> {
    pdf::write(&frame(case, notes::TITLE), &notes(case)?)
}

/// Every page bears the case's standing and the journal's last hash.
fn frame(case: &Case, document: &str) -> pdf::Frame {
    pdf::Frame {
        title: wording::title(case, document),
        standing: case.overall_standing().to_string(),
        is_sound: case.overall_standing() >= Standing::Resolved,
        footer: format!("Journal entry {}, SHA-256 {}", case.revision(), case.journal().head()),
        made: case.log.last().map(|step| step.stamp.time).unwrap_or_default(),
        attachment: None,
    }
}
