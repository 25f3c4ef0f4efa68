//! A study's table, and the prints that it names, which lie beside it.

use std::fmt::Display;
use std::path::Path;

use engine::evaluation::{Folder, Trial, find_mate};
use engine::formats;
use engine::formats::Table;
use engine::gallery::{self, Gallery, PrintId};
use engine::print::{Markup, Print};

use super::Source;

/// Reads a table, and names it as the source of a study.
pub(super) fn read_table(
    path: &Path,
    required: &[&str],
) -> Result<(Table, Source), formats::Error> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Ok((Table::read(path, required)?, Source::Given(name)))
}

/// Each trial with its mate in the gallery, if it states one. One whose stated mate is not there is
/// left out and named in `problems`: it is probably mistyped, and the true mate would pass for a stranger.
pub(super) fn with_mates<'a>(
    trials: &'a [Trial],
    gallery: &Gallery,
    problems: &mut Vec<String>,
) -> Result<Vec<(&'a Trial, Option<PrintId>)>, gallery::Error> {
    let mut kept = Vec::new();
    for trial in trials {
        match (&trial.mate, find_mate(gallery, trial)?) {
            (Some(name), None) => {
                problems.push(format!("{}: its mate {name} is not in the gallery", trial.latent));
            }
            (_, mate) => kept.push((trial, mate)),
        }
    }
    Ok(kept)
}

pub(super) struct Beside<'a> {
    folder: Folder<'a>,
    ppi: Option<f32>,
}

impl<'a> Beside<'a> {
    /// `ppi` is the scale of prints whose files state none.
    pub fn new(table: &'a Path, ppi: Option<f32>) -> Self {
        Self { folder: Folder::around(table), ppi }
    }

    /// Opens a print by its name or its path, and gives it to `work`. An error names the print.
    pub fn with_print<T, E: Display>(
        &self,
        name: &str,
        work: impl FnOnce(&Print, &Markup) -> Result<T, E>,
    ) -> Result<T, String> {
        let path = self
            .folder
            .find(name)?
            .ok_or_else(|| format!("{name}: no such print beside the table"))?;
        let (print, markup) =
            formats::load_print(&path, self.ppi).map_err(|error| error.to_string())?;
        work(&print, &markup).map_err(|error| format!("{name}: {error}"))
    }
}
