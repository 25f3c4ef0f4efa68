//! What is wrong with a table of known answers, found before any search is spent on it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use engine::evaluation::{Folder, Trial, find_mate};
use engine::formats;
use engine::gallery::{Entry, Filter, Gallery, PrintId};
use engine::wording::counted;
use rayon::prelude::*;

use super::truth::images;
use super::{TruthTable, same_group};
use crate::{Digest, Error};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Fault {
    NoName,
    /// Several files could be meant.
    Ambiguous(String),
    /// The latent has a mate in one row and none in another, or the same mate in two groups.
    Contradicts,
    Repeats,
    Unusable(String),
    /// With the one print whose name is a slip of the finger away, if there is one.
    MateMissing(Option<String>),
    /// The latent's file is that of this other latent, byte for byte.
    SameImage(String),
    /// The latent's file is itself enrolled, as this print.
    Enrolled(String),
}

/// A fault in the row at this index.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Remark {
    pub row: usize,
    pub fault: Fault,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Check {
    /// In the order of the rows.
    pub remarks: Vec<Remark>,
    /// How many rows have their mate in the gallery, and how many state none.
    pub mated: usize,
    pub mateless: usize,
    /// Images beside the table that no row names.
    pub unlisted: Vec<String>,
}

/// A latent's file: its hash, and why it cannot be searched.
#[derive(Clone)]
struct Seen {
    digest: Option<Digest>,
    trouble: Option<String>,
}

/// Checks a table again after each edit, reading each latent only once.
pub struct Checker {
    gallery: Gallery,
    pub(super) prints: Vec<Entry>,
    /// With this, each latent is opened too, at the scale given for those that state none.
    opens: Option<Option<f32>>,
    seen: Mutex<BTreeMap<(String, Option<PathBuf>), Seen>>,
}

impl Checker {
    pub fn new(gallery: &Gallery, ppi: Option<f32>) -> Result<Self, Error> {
        Ok(Self { opens: Some(ppi), ..Self::without_opening(gallery)? })
    }

    /// For a run, whose searches will show which latents do not open.
    pub(super) fn without_opening(gallery: &Gallery) -> Result<Self, Error> {
        let prints = gallery.entries(&Filter::default(), 0, gallery.summary()?.prints)?;
        Ok(Self { gallery: gallery.clone(), prints, opens: None, seen: Mutex::default() })
    }

    pub fn check(&self, table: &TruthTable) -> Result<Check, Error> {
        let folder = Folder::around(&table.path);
        let found: Vec<_> = table.rows.iter().map(|row| folder.find(row.latent.trim())).collect();
        let trials: Vec<Trial> = (table.rows.iter().zip(&found))
            .map(|(row, file)| row.trial(file.clone().ok().flatten()))
            .collect();
        let seen: Vec<Seen> = trials.par_iter().map(|trial| self.see(trial)).collect();
        let enrolled: BTreeMap<&str, &str> =
            self.prints.iter().map(|print| (&*print.sha256, &*print.name)).collect();

        let mut check = Check { unlisted: unlisted(&table.path, &trials), ..Check::default() };
        let (mut answers, mut owners) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
        for (row, (trial, seen)) in trials.iter().zip(&seen).enumerate() {
            let mut note = |fault: Option<Fault>| {
                check.remarks.extend(fault.map(|fault| Remark { row, fault }));
            };
            if trial.latent.is_empty() {
                note(Some(Fault::NoName));
                continue;
            }
            let mate = find_mate(&self.gallery, trial)?;
            let above = answers.entry(&trial.latent).or_default();
            let clash = clash(above, (trial, mate));
            above.push((trial, mate));
            if clash.is_some() {
                note(clash);
                continue;
            }
            note(match &found[row] {
                Err(cause) => Some(Fault::Ambiguous(cause.clone())),
                Ok(_) => seen.trouble.clone().map(Fault::Unusable),
            });
            let missing = trial.mate.as_ref().filter(|_| mate.is_none());
            note(missing.map(|name| Fault::MateMissing(self.near(name))));
            if let Some(digest) = &seen.digest {
                // The marks of one transaction share its file, and are different marks.
                let owner: &Trial = owners.entry(digest).or_insert(trial);
                note((owner.path != trial.path).then(|| Fault::SameImage(owner.latent.clone())));
                note(enrolled.get(&*digest.0).map(|&print| Fault::Enrolled(print.into())));
            }
            check.mated += usize::from(mate.is_some());
            check.mateless += usize::from(trial.mate.is_none());
        }
        Ok(check)
    }

    pub(super) fn digest(&self, trial: &Trial) -> Option<Digest> {
        self.see(trial).digest
    }

    fn see(&self, trial: &Trial) -> Seen {
        let seen = || self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (trial.latent.clone(), trial.path.clone());
        if let Some(known) = seen().get(&key) {
            return known.clone();
        }
        let bytes = trial.path.as_deref().and_then(|file| formats::read_file(file).ok());
        let digest = bytes.map(|bytes| Digest::of(&bytes));
        let trouble = self.opens.and_then(|ppi| match trial.load(ppi) {
            Err(cause) => Some(cause),
            Ok(latent) => (latent.print.as_ref())
                .filter(|print| print.scale_with(&latent.markup).is_none())
                .map(|_| "scale unknown: calibrate it, or start with --ppi".into()),
        });
        seen().entry(key).or_insert(Seen { digest, trouble }).clone()
    }

    fn near(&self, name: &str) -> Option<String> {
        let mut near = self.prints.iter().filter(|print| is_one_slip_from(&print.name, name));
        near.next().filter(|_| near.next().is_none()).map(|print| print.name.clone())
    }
}

type Answer<'a> = (&'a Trial, Option<PrintId>);

/// An image of several marks has a row for each mate.
fn clash(above: &[Answer], (trial, mate): Answer) -> Option<Fault> {
    if above.first()?.0.mate.is_some() != trial.mate.is_some() {
        return Some(Fault::Contradicts);
    }
    let same_mate =
        |(other, its): &&Answer| other.mate == trial.mate || mate.is_some() && *its == mate;
    let (other, _) = above.iter().find(same_mate)?;
    let [one, two] = [other, trial].map(|it| it.group.as_deref().unwrap_or_default());
    let repeats = other.mate == trial.mate && same_group(one, two);
    Some(if repeats { Fault::Repeats } else { Fault::Contradicts })
}

fn unlisted(table: &Path, trials: &[Trial]) -> Vec<String> {
    let named: BTreeSet<_> = trials.iter().filter_map(|it| it.path.as_deref()).collect();
    let folder = table.parent().filter(|parent| parent.is_dir()).unwrap_or(Path::new("."));
    let others = images(folder).unwrap_or_default().into_iter();
    others.filter(|file| !named.contains(&**file)).map(|file| formats::print_name(&file)).collect()
}

/// One letter added, lost or changed, or two that have changed places.
fn is_one_slip_from(one: &str, other: &str) -> bool {
    if one.len().abs_diff(other.len()) > char::MAX.len_utf8() {
        return false;
    }
    let [one, other] = [one, other].map(|name| name.to_lowercase().chars().collect::<Vec<_>>());
    let start = one.iter().zip(&other).take_while(|(a, b)| a == b).count();
    let (one, other) = (&one[start..], &other[start..]);
    let end = one.iter().rev().zip(other.iter().rev()).take_while(|(a, b)| a == b).count();
    match (&one[..one.len() - end], &other[..other.len() - end]) {
        ([a, b], [c, d]) => a == d && b == c,
        (one, other) => one.len() <= 1 && other.len() <= 1,
    }
}

impl Fault {
    /// Whether a table with this fault cannot be run at all.
    pub fn stops_a_run(&self) -> bool {
        matches!(self, Self::NoName | Self::Ambiguous(_) | Self::Contradicts)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NoName => f.write_str("The latent has no name"),
            Self::Ambiguous(cause) => f.write_str(cause),
            Self::Contradicts => f.write_str("The latent has another answer above"),
            Self::Repeats => f.write_str("It repeats a row above, and counts once"),
            Self::Unusable(cause) => write!(f, "It cannot be searched: {cause}"),
            Self::MateMissing(_) => f.write_str("Its mate is not in the gallery"),
            Self::SameImage(other) => write!(f, "Its file is a copy of {other}, and counts again"),
            Self::Enrolled(print) => write!(f, "Its own file is in the gallery, as {print}"),
        }
    }
}

impl Check {
    pub fn of_row(&self, row: usize) -> impl Iterator<Item = &Fault> {
        let first = self.remarks.partition_point(|remark| remark.row < row);
        self.remarks[first..].iter().take_while(move |it| it.row == row).map(|it| &it.fault)
    }

    pub fn can_run(&self) -> bool {
        !self.remarks.iter().any(|remark| remark.fault.stops_a_run())
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let rows: BTreeSet<_> = self.remarks.iter().map(|remark| remark.row).collect();
        write!(f, "{} with a mate in the gallery, {} with none. ", self.mated, self.mateless)?;
        match rows.len() {
            0 => f.write_str("No faults."),
            count => write!(f, "Faults in {}.", counted(count, "row")),
        }
    }
}
