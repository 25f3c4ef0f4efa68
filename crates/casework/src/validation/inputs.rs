//! The hashes of all that a run reads, taken before its first search.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use engine::evaluation::Trial;
use engine::formats::{self, Item};
use engine::gallery::{Gallery, Summary};
use rayon::prelude::*;

use super::truth::file_name;
use super::{Checker, Fault, TruthTable};
use crate::{Digest, Error};

/// Builds of one version can differ, and this tells them apart. The networks are part of it.
static PROGRAM: LazyLock<Option<Digest>> =
    LazyLock::new(|| Some(Digest::of(&std::fs::read(std::env::current_exe().ok()?).ok()?)));

/// A file's name and its SHA-256.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hashed {
    pub name: String,
    pub sha256: Digest,
}

#[derive(Debug, Clone)]
pub struct Inputs {
    pub program: Option<Digest>,
    pub gallery: Summary,
    /// Of a line for each print, with its original's hash, its name and its scale.
    pub gallery_sha256: Digest,
    /// `None` if the program made the latents.
    pub table: Option<Hashed>,
    /// By latent: its file, its markup and any given orientation field.
    pub files: BTreeMap<String, Vec<Hashed>>,
    /// The latent of each faulty row, with the fault.
    pub faults: Vec<(String, Fault)>,
    pub unused: Option<String>,
    /// Images beside the table that it does not name.
    pub unlisted: Vec<String>,
}

impl Hashed {
    pub(super) fn of(path: &Path, bytes: &[u8]) -> Self {
        Self { name: file_name(path), sha256: Digest::of(bytes) }
    }

    fn read(path: &Path) -> Result<Self, Error> {
        Ok(Self::of(path, &std::fs::read(path).map_err(Error::io(path))?))
    }
}

impl Inputs {
    /// `trials` were read from `table`. `flow` is the folder of given orientation fields.
    pub fn take(
        gallery: &Gallery,
        table: Option<&Path>,
        trials: &[Trial],
        flow: Option<&Path>,
    ) -> Result<Self, Error> {
        let checker = Checker::without_opening(gallery)?;
        let mut prints: Vec<_> = checker.prints.iter().collect();
        prints.sort_by_key(|print| &print.name);
        let lines = prints.iter().map(|it| format!("{}  {}  {}\n", it.sha256, it.name, it.ppi));
        let mut inputs = Self {
            program: PROGRAM.clone(),
            gallery: gallery.summary()?,
            gallery_sha256: Digest::of(lines.collect::<String>().as_bytes()),
            table: table.map(Hashed::read).transpose()?,
            files: BTreeMap::new(),
            faults: Vec::new(),
            unused: None,
            unlisted: Vec::new(),
        };
        let Some(path) = table else { return Ok(inputs) };
        let table = TruthTable::read(path)?;
        if !table.states(trials) {
            return Err(Error::Refused("the table has changed since it was read: choose it again"));
        }
        let check = checker.check(&table)?;
        let named =
            check.remarks.into_iter().map(|it| (table.rows[it.row].latent.clone(), it.fault));
        (inputs.faults, inputs.unlisted) = (named.collect(), check.unlisted);
        inputs.unused = table.unused;
        let files = |trial: &Trial| {
            let (file, sha256) = trial.path.as_deref().zip(checker.digest(trial))?;
            let own = Hashed { name: file_name(file), sha256 };
            let others = companions(trial, file, flow).filter_map(|file| Hashed::read(&file).ok());
            Some((trial.latent.clone(), [own].into_iter().chain(others).collect()))
        };
        inputs.files = trials.par_iter().filter_map(files).collect();
        Ok(inputs)
    }

    /// Each file once, in the order of their names.
    pub fn every_file(&self) -> Vec<&Hashed> {
        let mut files: Vec<_> = self.files.values().flatten().collect();
        files.sort();
        files.dedup();
        files
    }

    /// One hash for all the latents and their markup. `None` if there are no files.
    pub fn latents_sha256(&self) -> Option<Digest> {
        (!self.files.is_empty()).then(|| list_digest(self.every_file()))
    }
}

/// The hash of what `sha256sum` prints for these files.
pub(super) fn list_digest<'a>(files: impl IntoIterator<Item = &'a Hashed>) -> Digest {
    let lines = files.into_iter().map(|file| format!("{}  {}\n", file.sha256, file.name));
    Digest::of(lines.collect::<String>().as_bytes())
}

/// The other files that are read for a latent. They go by the name that the loader gives it, which
/// in a file of several prints is not the file's.
fn companions(trial: &Trial, file: &Path, flow: Option<&Path>) -> impl Iterator<Item = PathBuf> {
    let name = trial.load(None).map_or_else(|_| formats::print_name(file), |latent| latent.name);
    let field = flow.map(|folder| folder.join(format!("{name}.csv")));
    [Item { name, ..Item::default() }.markup_path(file)].into_iter().chain(field)
}
