//! The case report and the comparison chart.
//!
//! A case gives the same bytes whenever it is reported. Only letters that the built-in font lacks
//! depend on the machine, whose fonts draw them.

mod chart;
mod content;
mod examination;
mod layout;
mod pdf;
mod plate;

use std::sync::Arc;

pub use chart::chart;
pub use content::{blocks, summary};
pub use examination::chapter;
use image::DynamicImage;

use crate::{Case, Error};

/// One piece of a report, from the top of the first page down.
#[derive(Debug, Clone)]
pub enum Block {
    /// Starts a page.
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

/// The whole report. Every page bears the case's standing and the journal's last hash.
pub fn pdf(case: &Case) -> Result<Vec<u8>, Error> {
    let frame = pdf::Frame {
        title: content::title(case),
        standing: case.overall_standing(),
        footer: format!("Journal entry {}, SHA-256 {}", case.revision(), case.journal().head()),
    };
    pdf::write(&frame, &blocks(case)?)
}
