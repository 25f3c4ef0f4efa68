//! The page: its prose is written by hand, and what stands between two markers by this program.

use std::path::Path;

use crate::block::{MET, SHORT, UNMEASURED};
use crate::sheet::Sheet;
use crate::{Outcome, SECTIONS};

const END: &str = "<!-- end -->";

/// Replaces one section's figures, and brings the summary up to date.
pub fn replace(path: &Path, section: &str, text: &str) -> Outcome {
    let mut page = std::fs::read_to_string(path)?;
    page.replace_range(between_markers(&page, section)?, &format!("\n{text}\n"));
    page.replace_range(between_markers(&page, "summary")?, &format!("\n{}\n", summary(&page)?));
    Ok(engine::formats::write_atomic(path, page.as_bytes())?)
}

fn between_markers(page: &str, name: &str) -> Outcome<std::ops::Range<usize>> {
    let marker = format!("<!-- figures: {name} -->");
    let start = page.find(&marker).ok_or(format!("the page lacks {marker}"))? + marker.len();
    Ok(start..start + page[start..].find(END).ok_or(format!("{marker} has no {END}"))?)
}

fn summary(page: &str) -> Outcome<String> {
    let mut sheet = Sheet::new("", &["Section", "Targets met", "Short", "Not measured"]);
    for (section, _) in SECTIONS {
        let tables = Sheet::all_in(&page[between_markers(page, section)?]);
        let figures = tables.first().map_or(&[][..], |table| &table.rows);
        let [met, short, mut unmeasured] = [MET, SHORT, UNMEASURED].map(|verdict| {
            let own = figures.iter().filter(|row| row.last().is_some_and(|last| last == verdict));
            own.map(|row| row[0].as_str()).collect::<Vec<_>>()
        });
        let count = match met.len() + short.len() + unmeasured.len() {
            0 => String::new(),
            targets => format!("{} of {targets}", met.len()),
        };
        unmeasured.extend(tables.is_empty().then_some("All"));
        let link = format!("[{section}](#{section})");
        sheet.rows.push(vec![link, count, short.join("; "), unmeasured.join("; ")]);
    }
    Ok(sheet.markdown())
}
