//! The prints of a study: the user's folders, or generated ones.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;

use engine::matching::fusion::FusionError;
use engine::print::{Markup, Print};
use engine::progress::{Cancelled, Progress};
use engine::synth::Finger;
use engine::{formats, gallery, learn};
use image::imageops::FilterType;
use rayon::prelude::*;

use super::Source;

/// Generated live scans are cut to a square of this side, since whole ones are never confused.
const SMALL_SENSOR: u32 = 150;
const SCANS: u64 = 5;
/// Each scan of a finger is shifted and stretched in its own way, across and down.
const PLACINGS: [[i32; 2]; SCANS as usize] = [[0, 0], [-1, -1], [1, -1], [-1, 1], [1, 1]];
/// By this many pixels.
const SHIFT: i32 = 10;
const STRETCH: i32 = 15;

#[derive(Debug, thiserror::Error)]
pub enum StudyError {
    #[error(transparent)]
    Table(#[from] formats::Error),
    #[error(transparent)]
    Gallery(#[from] gallery::Error),
    #[error(transparent)]
    Fusion(#[from] FusionError),
    #[error(transparent)]
    Model(#[from] learn::Error),
    /// What the data lacks, or has too much of.
    #[error("{0}")]
    Unfit(String),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

#[derive(Debug, Clone)]
enum Origin {
    File(PathBuf, Option<f32>),
    /// A second file of one name, which would pass for another impression of its finger.
    Namesake(PathBuf),
    Scan {
        seed: u64,
        number: u64,
        scan: u64,
    },
    Rolled {
        seed: u64,
        number: u64,
    },
}

/// One print of a collection.
#[derive(Debug, Clone)]
pub struct Member {
    /// The name of its folder. Prints of different sets are never compared.
    pub set: String,
    pub name: String,
    origin: Origin,
}

#[derive(Debug, Clone)]
pub struct Collection {
    pub source: Source,
    pub members: Vec<Member>,
}

/// The finger of a print named `FINGER_IMPRESSION`. Any other name is a finger of its own.
pub(super) fn finger_of(name: &str) -> &str {
    name.rsplit_once('_').map_or(name, |(finger, _)| finger)
}

impl Collection {
    /// `ppi` is the scale of prints whose files state none.
    pub fn of_folders(folders: &[PathBuf], ppi: Option<f32>) -> Result<Self, StudyError> {
        let (mut sets, mut members) = (Vec::new(), Vec::new());
        for folder in folders {
            let whole = folder.canonicalize().unwrap_or_else(|_| folder.clone());
            let set = whole.file_name().unwrap_or_default().to_string_lossy().into_owned();
            if !folder.is_dir() {
                return Err(StudyError::Unfit(format!(
                    "{}: not a folder of prints",
                    folder.display()
                )));
            } else if sets.contains(&set) {
                return Err(StudyError::Unfit(format!("two folders are named {set}")));
            }
            let mut names = BTreeSet::new();
            members.extend(formats::expand(folder)?.into_iter().map(|path| {
                let name = formats::print_name(&path);
                let origin = match names.insert(name.to_lowercase()) {
                    true => Origin::File(path, ppi),
                    false => Origin::Namesake(path),
                };
                Member { set: set.clone(), name, origin }
            }));
            sets.push(set);
        }
        Ok(Self { source: Source::Given(sets.join(", ")), members })
    }

    /// Several small live scans of each finger.
    pub fn scans(fingers: usize, seed: u64) -> Self {
        let scans = |number: u64| {
            (1..=SCANS).map(move |scan| Member {
                set: "generated".into(),
                name: format!("{number}_{scan}"),
                origin: Origin::Scan { seed, number, scan },
            })
        };
        let how =
            format!("{SCANS} small, stretched live scans of each of {fingers} generated fingers");
        Self {
            source: Source::Simulated(how),
            members: (1..=fingers as u64).flat_map(scans).collect(),
        }
    }

    /// One rolled print of each finger.
    pub fn rolled(fingers: usize, seed: u64) -> Self {
        let member = |number: u64| Member {
            set: "generated".into(),
            name: number.to_string(),
            origin: Origin::Rolled { seed, number },
        };
        let source = Source::Simulated(format!("rolled prints of {fingers} generated fingers"));
        Self { source, members: (1..=fingers as u64).map(member).collect() }
    }

    /// Runs `work` on each print, with its place. Those that fail go to `problems`.
    pub fn each<T: Send, E: Display>(
        &self,
        problems: &mut Vec<String>,
        progress: &Progress,
        work: impl Fn(usize, &Print, &Markup) -> Result<T, E> + Sync,
    ) -> Result<Vec<(&Member, T)>, Cancelled> {
        progress.start(self.members.len());
        let attempt = |place: usize, member: &Member| {
            let (print, markup) = member.open().map_err(|cause| cause.to_string())?;
            work(place, &print, &markup).map_err(|cause| format!("{}: {cause}", member.name))
        };
        let results = self
            .members
            .par_iter()
            .enumerate()
            .map(|(place, m)| progress.step(|| attempt(place, m)));
        let results = self.members.iter().zip(results.collect::<Result<Vec<_>, _>>()?);
        Ok(results
            .filter_map(|(member, result)| {
                Some((member, result.map_err(|cause| problems.push(cause)).ok()?))
            })
            .collect())
    }
}

impl Member {
    fn open(&self) -> Result<(Print, Markup), formats::Error> {
        let print = match &self.origin {
            Origin::File(path, ppi) => return formats::load_print(path, *ppi),
            Origin::Namesake(path) => {
                let cause = format!("another file is already named {}", self.name);
                return Err(formats::Error::Invalid(cause).within(path.display()));
            }
            Origin::Rolled { seed, number } => Finger::new(*seed, *number).rolled(0).print,
            Origin::Scan { seed, number, scan } => {
                let print = Finger::new(*seed, *number).plain(*scan).print;
                let placing = PLACINGS[(scan - 1) as usize % PLACINGS.len()];
                let sides = [print.pixels.width(), print.pixels.height()];
                let [(left, width), (top, height)] = [0, 1].map(|axis| {
                    let length = SMALL_SENSOR.saturating_add_signed(placing[axis] * STRETCH);
                    let middle = (sides[axis] - length) / 2;
                    (middle.saturating_add_signed(placing[axis] * SHIFT), length)
                });
                let seen = print.pixels.crop_imm(left, top, width, height);
                let scan = seen.resize_exact(SMALL_SENSOR, SMALL_SENSOR, FilterType::CatmullRom);
                Print { pixels: Arc::new(scan), ..print }
            }
        };
        Ok((print, Markup::default()))
    }
}

/// The places of every two prints of one set.
pub(super) fn pairs<T>(prints: &[(&Member, T)]) -> Result<Vec<(usize, usize)>, StudyError> {
    const MOST_PRINTS: usize = 2000;
    if prints.len() > MOST_PRINTS {
        return Err(StudyError::Unfit(format!(
            "{} prints, and a study of all pairs takes {MOST_PRINTS}",
            prints.len()
        )));
    }
    let all = (0..prints.len()).flat_map(|a| (a + 1..prints.len()).map(move |b| (a, b)));
    Ok(all.filter(|&(a, b)| prints[a].0.set == prints[b].0.set).collect())
}
