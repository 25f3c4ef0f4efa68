//! The table of known answers as it is written, faults and all, so that it can be mended.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use engine::evaluation::Trial;
use engine::formats::{self, Table};
use engine::gallery::{Filter, Gallery, Latent};
use rayon::prelude::*;

use super::group_key;
use crate::Error;
use crate::tables::save_csv;

const COLUMNS: [&str; 3] = ["latent", "mate", "group"];

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TruthRow {
    pub latent: String,
    /// Empty for a latent whose source is not in the gallery.
    pub mate: String,
    pub group: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TruthTable {
    /// The latents lie beside it. It need not exist yet.
    pub path: PathBuf,
    pub rows: Vec<TruthRow>,
    /// Names the file's other columns, which are neither read nor written.
    pub unused: Option<String>,
}

impl TruthRow {
    pub fn of(latent: impl Into<String>) -> Self {
        Self { latent: latent.into(), ..Self::default() }
    }

    pub(super) fn trial(&self, path: Option<PathBuf>) -> Trial {
        let given = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        let (mate, group) = (given(&self.mate), given(&self.group));
        Trial { latent: self.latent.trim().into(), path, mate, group }
    }
}

impl TruthTable {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let table = Table::read(path, &COLUMNS[..2])?;
        let rows = table.rows().map(|row| {
            let [latent, mate, group] = COLUMNS.map(|column| row.get(column).to_owned());
            TruthRow { latent, mate, group }
        });
        Ok(Self { path: path.into(), rows: rows.collect(), unused: table.unused(&COLUMNS) })
    }

    /// A row for each latent in the folder, with no mates yet. A file that does not open gets a
    /// row too, so that the check names it.
    pub fn of_folder(folder: &Path, ppi: Option<f32>) -> Result<Self, Error> {
        let files = images(folder)?;
        let stem = |file: &Path| formats::print_name(file).to_lowercase();
        let mut namesakes = BTreeMap::<_, usize>::new();
        files.iter().for_each(|file| *namesakes.entry(stem(file)).or_default() += 1);
        let names = |file: &PathBuf| match Latent::open(file, ppi) {
            Ok(marks) if marks.len() > 1 => marks.into_iter().map(|mark| mark.name).collect(),
            _ if namesakes[&stem(file)] > 1 => vec![file_name(file)],
            _ => vec![formats::print_name(file)],
        };
        let rows = files.par_iter().flat_map_iter(names).map(TruthRow::of).collect();
        Ok(Self { path: folder.join("truth.csv"), rows, unused: None })
    }

    /// Gives each latent without a mate the one print whose name is the latent's with an ending
    /// added or taken off, as `c12-mate` is for `c12`. Returns how many were filled.
    ///
    /// Names alone decide: answers that came from a search could not test the search.
    pub fn fill_mates_by_name(&mut self, gallery: &Gallery) -> Result<usize, Error> {
        let prints = gallery.entries(&Filter::default(), 0, gallery.summary()?.prints)?;
        let prints: Vec<_> = prints.iter().map(|it| (it.name.to_lowercase(), &it.name)).collect();
        let extends = |long: &str, short: &str| {
            long.strip_prefix(short).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
        };
        let fill = |row: &mut TruthRow| {
            let latent = row.latent.trim().to_lowercase();
            let mut alike =
                prints.iter().filter(|(name, _)| extends(name, &latent) || extends(&latent, name));
            let only = alike.next().filter(|_| alike.next().is_none());
            only.map(|(_, name)| row.mate.clone_from(name))
        };
        Ok(self
            .rows
            .par_iter_mut()
            .filter(|row| row.mate.trim().is_empty())
            .filter_map(fill)
            .count())
    }

    /// Whether its answers are those of `trials`, repeated rows aside.
    pub(super) fn states(&self, trials: &[Trial]) -> bool {
        let answer = |it: Trial| (it.latent, it.mate, it.group.as_deref().map(group_key));
        let own: BTreeSet<_> = self.rows.iter().map(|row| answer(row.trial(None))).collect();
        own == trials.iter().cloned().map(answer).collect()
    }

    /// The file beside the latents that `name` stands for.
    pub fn beside(&self, name: &str) -> PathBuf {
        let path = self.path.with_file_name(formats::portable_name(name.trim()));
        match path.extension().is_some_and(|it| it.eq_ignore_ascii_case("csv")) {
            true => path,
            false => path.with_added_extension("csv"),
        }
    }

    /// The name to save it under: its own, unless that would lose the file's other columns.
    pub fn proposed_name(&self) -> String {
        let ending = if self.unused.is_some() { "-checked" } else { "" };
        format!("{}{ending}.csv", formats::print_name(&self.path))
    }

    pub fn write(&self, path: &Path) -> Result<(), Error> {
        let rows = self.rows.iter().map(|row| [&row.latent, &row.mate, &row.group]);
        save_csv(path, COLUMNS, rows.map(|cells| cells.map(|cell| cell.trim())))
    }
}

/// The prints in a folder, without the reports that are often filed with them.
pub(super) fn images(folder: &Path) -> Result<Vec<PathBuf>, formats::Error> {
    let is_pdf = |file: &Path| file.extension().is_some_and(|it| it.eq_ignore_ascii_case("pdf"));
    let mut files = formats::expand(folder)?;
    files.retain(|file| !is_pdf(file) || formats::load(file, None).is_ok());
    Ok(files)
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
