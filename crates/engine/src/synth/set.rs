//! A generated population on disk, with its answers.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Alteration, Finger, Grade, Impression, Surgery};
use crate::formats::{self, CsvWriter, ImageFormat};
use crate::geometry::Orientation;
use crate::print::{ANALYSIS_PPI, Field, Markup};
use crate::progress::{Cancelled, Progress};

/// The live scans are a verification set in the manner of FVC's sets B.
const SCANNED_FINGERS: u64 = 10;
const SCANS: u64 = 8;

/// What to generate. `docs/generator.md` lists the files.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Set {
    pub seed: u64,
    /// Numbered from 1.
    pub fingers: u64,
    /// Whether to write nothing but the first rolled print of each finger.
    pub only_gallery: bool,
    /// Whether to add each image's flow, frequency, region and minutiae.
    pub truth: bool,
    /// Whether to add altered prints.
    pub altered: bool,
    /// Whether to add a card, slaps and palms for each ten fingers.
    pub cards: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum SetError {
    #[error("{}: already holds something else; choose an empty folder", .0.display())]
    Occupied(PathBuf),
    #[error("{}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Table(#[from] io::Error),
    #[error(transparent)]
    Encode(#[from] formats::Error),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Set {
    /// Writes the set under `root`. No file is ever replaced, so a folder of real prints comes to
    /// no harm, and a run that was stopped can be repeated.
    pub fn write(&self, root: &Path, progress: &Progress) -> Result<(), SetError> {
        if !self.only_gallery {
            self.write_answers(root)?;
        }
        if self.cards {
            self.write_cards(root, progress)?;
        }
        progress.start(self.fingers as usize);
        (1..=self.fingers).into_par_iter().try_for_each(|number| {
            progress.check()?;
            self.write_finger(root, &Finger::new(self.seed, number))?;
            progress.advance(1);
            Ok(())
        })
    }

    fn write_answers(&self, root: &Path) -> Result<(), SetError> {
        let mut classes = CsvWriter::new(Vec::new(), ["print", "class"])?;
        let mut rolled = CsvWriter::new(Vec::new(), ["latent", "mate"])?;
        let mut staged = CsvWriter::new(Vec::new(), ["latent", "mate", "group"])?;
        for number in 1..=self.fingers {
            let Names { first, second, latent, grade } = Names::of(number);
            let class = Finger::class_of(self.seed, number).letter().to_string();
            classes.row([&format!("gallery/{first}.png"), &class])?;
            classes.row([&format!("rolled/{second}.png"), &class])?;
            rolled.row([&second, &first])?;
            staged.row([&latent, &first, grade.name()])?;
        }
        create(&root.join("classes.csv"), &classes.finish()?)?;
        create(&root.join("rolled/truth.csv"), &rolled.finish()?)?;
        create(&root.join("staged/truth.csv"), &staged.finish()?)
    }

    fn write_finger(&self, root: &Path, finger: &Finger) -> Result<(), SetError> {
        let (number, names) = (finger.number(), Names::of(finger.number()));
        self.write_image(root, &format!("gallery/{}", names.first), &finger.rolled(0))?;
        if self.only_gallery {
            return Ok(());
        }
        self.write_image(root, &format!("rolled/{}", names.second), &finger.rolled(1))?;
        if self.altered {
            self.write_altered(root, finger)?;
        }
        let (name, latent) = (names.latent, finger.latent(0, names.grade));
        self.write_image(root, &format!("staged/{name}"), &latent)?;
        let markup = formats::encode_markup(&latent.markup)?;
        create(&root.join(format!("staged/{name}.markup.ron")), markup.as_bytes())?;
        create(&root.join(format!("flow/{name}.csv")), &field_table(&latent)?)?;
        for scan in (1..=SCANS).filter(|_| number <= SCANNED_FINGERS) {
            self.write_image(
                root,
                &format!("plain/generated/{number}_{scan}"),
                &finger.plain(scan),
            )?;
        }
        Ok(())
    }

    /// Beside a Z-cut lies the course of its scars, as `altered --z-cut` takes it.
    fn write_altered(&self, root: &Path, finger: &Finger) -> Result<(), SetError> {
        let (stem, natural) =
            (format!("altered/{}", Names::of(finger.number()).second), finger.rolled(1));
        self.write_image(root, &format!("{stem}-natural"), &natural)?;
        for kind in Alteration::ALL {
            let altered = kind.apply(
                &natural.print,
                &Surgery { seed: self.seed ^ finger.number(), ..Surgery::default() },
            );
            let png =
                formats::encode_image(ImageFormat::Png, &altered.print.pixels, Some(ANALYSIS_PPI))?;
            create(&root.join(format!("{stem}-{}.png", kind.name())), &png)?;
            if let Some(cuts) = altered.cuts {
                let points = cuts.map(|at| format!("{:.1},{:.1}", at.x, at.y)).join(" ");
                create(&root.join(format!("{stem}-{}.txt", kind.name())), points.as_bytes())?;
            }
        }
        Ok(())
    }

    /// `stem` is the image's path within the set, without the extension.
    fn write_image(
        &self,
        root: &Path,
        stem: &str,
        impression: &Impression,
    ) -> Result<(), SetError> {
        let png =
            formats::encode_image(ImageFormat::Png, &impression.print.pixels, Some(ANALYSIS_PPI))?;
        create(&root.join(format!("{stem}.png")), &png)?;
        if self.truth {
            // Apart from the image, where a search would take it for an examiner's markup.
            let markup =
                Markup { minutiae: impression.truth.minutiae.clone(), ..impression.markup.clone() };
            let text = formats::encode_markup(&markup)?;
            create(&root.join(format!("truth/{stem}.markup.ron")), text.as_bytes())?;
            create(&root.join(format!("truth/{stem}.csv")), &field_table(impression)?)?;
        }
        Ok(())
    }
}

/// What one finger's two rolled prints and its latent are called.
pub(super) struct Names {
    first: String,
    second: String,
    pub latent: String,
    grade: Grade,
}

impl Names {
    pub fn of(number: u64) -> Self {
        let grade = Grade::ALL[(number as usize - 1) % Grade::ALL.len()];
        let latent = format!("{}-{number:06}", grade.name());
        Self { first: format!("r{number:06}"), second: format!("s{number:06}"), latent, grade }
    }
}

/// The flow, and the frequency in ridges a pixel, inside the region at x, y = 8, 24, 40...
fn field_table(Impression { markup, truth, .. }: &Impression) -> io::Result<Vec<u8>> {
    let mut table = CsvWriter::new(Vec::new(), ["x", "y", "degrees", "frequency"])?;
    let samples = Field::from_fn(truth.region.bounds(), 16.0, |at| truth.period.get(at).copied());
    for (at, period) in samples.iter().filter(|&(at, _)| markup.roi.contains(at)) {
        if let Some(period) = period.filter(|&period| period > 0.0) {
            let tenths = (truth.flow.orientation(at).degrees() * 10.0).round();
            let degrees = Orientation::from_degrees(tenths / 10.0).degrees();
            let [x, y] = [at.x, at.y].map(|value| value.to_string());
            table.row([x, y, format!("{degrees:.1}"), format!("{:.4}", period.recip())])?;
        }
    }
    table.finish()
}

/// Writes a new file and its folders, or accepts one that already holds these bytes.
pub(super) fn create(path: &Path, bytes: &[u8]) -> Result<(), SetError> {
    if path.exists() {
        let same = formats::read_file(path).is_ok_and(|held| held == bytes);
        return if same { Ok(()) } else { Err(SetError::Occupied(path.into())) };
    }
    let write = || {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        File::create_new(path)?.write_all(bytes)
    };
    write().map_err(|cause| SetError::Write { path: path.into(), cause })
}
