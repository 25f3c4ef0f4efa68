//! The table of known answers, and the latents that lie beside it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Error, Outcome};
use crate::formats::{self, Table};
use crate::gallery::Latent;

/// One latent and its known source.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Trial {
    pub latent: String,
    /// `None` if no file has the latent's name.
    pub path: Option<PathBuf>,
    /// The name of its source in the gallery, if it has one.
    pub mate: Option<String>,
    pub group: Option<String>,
}

impl Trial {
    pub fn load(&self, given_ppi: Option<f32>) -> Result<Latent, String> {
        let path = self.path.as_ref().ok_or("no image of this name lies beside the table")?;
        let mut latents = Latent::open(path, given_ppi).map_err(|cause| cause.to_string())?;
        let count = latents.len();
        latents.retain(|latent| count == 1 || latent.name.eq_ignore_ascii_case(&self.latent));
        latents.pop().ok_or_else(|| format!("the file holds {count} marks: name one, as NAME-01"))
    }
}

/// Reads a table with the columns `latent`, `mate` and, optionally, `group`.
pub fn read_truth(path: &Path) -> Result<Vec<Trial>, Error> {
    let table = Table::read(path, &["latent", "mate"])?;
    let folder = Folder::around(path);
    let mut trials: Vec<Trial> = Vec::new();
    let (mut places, mut groups, mut mated) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
    for row in table.rows() {
        let cell = |column| Some(row.get(column).to_owned()).filter(|text| !text.is_empty());
        let latent = cell("latent").ok_or_else(|| row.error("the latent has no name"))?;
        let path = folder.find(&latent).map_err(|cause| row.error(cause))?;
        // `Good` and `good.` are one group, spelt as it first was.
        let key = |group: &str| group.trim_end_matches('.').to_lowercase();
        let group = cell("group").map(|new| groups.entry(key(&new)).or_insert(new).clone());
        let trial = Trial { latent, path, mate: cell("mate"), group };
        // An image of several marks has a row for each mate.
        let is_mated = *mated.entry(trial.latent.clone()).or_insert(trial.mate.is_some());
        let answer = (trial.latent.clone(), trial.mate.clone());
        let place = *places.entry(answer).or_insert(trials.len());
        match trials.get(place) {
            None if is_mated == trial.mate.is_some() => trials.push(trial),
            Some(earlier) if *earlier == trial => {}
            _ => {
                return Err(row.error(format!("{} has another answer above", trial.latent)).into());
            }
        }
    }
    if trials.is_empty() {
        return Err(formats::Error::Invalid("no latents".into()).within(path.display()).into());
    }
    Ok(trials)
}

/// A warning that names the columns of such a table that [`read_truth`] passes over.
pub fn unused_truth(path: &Path) -> Option<String> {
    Table::read(path, &["latent", "mate"]).ok()?.unused(&["latent", "mate", "group"])
}

/// Each latent whose stated mate is not in the gallery, with that name. It is probably mistyped.
pub fn missing_mates(outcomes: &[Outcome]) -> Vec<(&str, &str)> {
    let trials = outcomes.iter().filter(|outcome| !outcome.mated).map(|outcome| &outcome.trial);
    trials.filter_map(|trial| Some((&*trial.latent, trial.mate.as_deref()?))).collect()
}

/// What a chart must say about them, since its rates are over the other latents alone.
pub fn missing_mates_note(outcomes: &[Outcome]) -> Option<String> {
    let (missing, all) = (missing_mates(outcomes).len(), outcomes.len());
    (missing > 0).then(|| {
        format!("NOT COUNTED AS MATED: {missing} of {all} latents, whose stated mate is not in the gallery.")
    })
}

pub struct Folder<'a> {
    path: &'a Path,
    /// By name in lower case.
    images: BTreeMap<String, Vec<PathBuf>>,
}

impl<'a> Folder<'a> {
    pub fn around(file: &'a Path) -> Self {
        let path = file.parent().filter(|parent| parent.is_dir()).unwrap_or(Path::new("."));
        let mut images = BTreeMap::<_, Vec<_>>::new();
        // A folder with no images gives each latent its own failure.
        for image in formats::expand(path).unwrap_or_default() {
            images.entry(formats::print_name(&image).to_lowercase()).or_default().push(image);
        }
        Self { path, images }
    }

    /// `name` is a print's name, a file's, or that of one mark in a transaction.
    pub fn find(&self, name: &str) -> Result<Option<PathBuf>, String> {
        let mut files = self.images.get(&name.to_lowercase()).cloned().unwrap_or_default();
        if files.iter().any(|file| formats::print_name(file) == name) {
            files.retain(|file| formats::print_name(file) == name);
        }
        if let [first, second, ..] = &files[..] {
            let [first, second] = [first, second].map(|file| file.display());
            return Err(format!("{name} could be {first} or {second}: add the extension"));
        }
        let as_written = || Some(self.path.join(name)).filter(|file| file.is_file());
        let transaction = || {
            let (stem, number) = name.rsplit_once('-')?;
            let mut files = self.images.get(&stem.to_lowercase())?.iter();
            let several =
                |file: &&PathBuf| formats::load(file, None).is_ok_and(|all| all.len() > 1);
            number.parse::<u16>().ok().and_then(|_| files.find(several)).cloned()
        };
        Ok(files.pop().or_else(as_written).or_else(transaction))
    }
}
