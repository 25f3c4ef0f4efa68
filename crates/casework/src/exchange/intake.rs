//! Taking the files that an examiner opens into a case.

use std::path::{Path, PathBuf};

use engine::formats::{self, Listing};
use engine::gallery::Gallery;
use engine::print::{Markup, Stage};
use engine::progress::{Cancelled, Progress};
use rayon::prelude::*;

use crate::{Answer, Case, Edit, Error, Evidence, Exemplar, MarkId, Purpose, Received, View};

/// Files that were read, and why the others could not be.
#[derive(Debug, Default)]
pub struct Intake {
    /// The images of each file.
    pub files: Vec<Vec<Evidence>>,
    /// Other agencies' responses, whose prints belong to no one person.
    pub answers: Vec<Answer>,
    /// Refusals and warnings, each naming its file.
    pub remarks: Vec<String>,
}

impl Intake {
    /// A folder stands for the images in it. Markup that lies beside a chosen image is read with
    /// that image, not as a print of its own.
    pub fn read(
        paths: &[PathBuf],
        given_ppi: Option<f32>,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let mut intake = Self::default();
        let mut files = Vec::new();
        for path in paths {
            let Some(listing) = intake.note(Listing::of(path)) else { continue };
            files.extend(listing.files);
            intake.remarks.extend(listing.left_out);
        }
        let beside = |file: &Path| Some(formats::markup_path(file)).filter(|path| path != file);
        let markup: std::collections::BTreeSet<_> =
            files.iter().filter_map(|file| beside(file)).collect();
        files.retain(|file| !markup.contains(file));
        progress.start(files.len());
        let read = files.par_iter().map(|file| progress.step(|| read_one(file, given_ppi)));
        for file in read.collect::<Result<Vec<_>, _>>()? {
            let Some((answer, images)) = intake.note(file) else { continue };
            if let Some(answer) = answer {
                intake.remarks.extend(answer.remarks());
                intake.answers.push(answer);
                continue;
            }
            for item in images.iter().map(|evidence| &evidence.item) {
                let named = item
                    .refused
                    .iter()
                    .chain(&item.warnings)
                    .map(|text| format!("{}: {text}", item.name));
                intake.remarks.extend(named);
            }
            intake.files.push(images);
        }
        Ok(intake)
    }

    fn note<T>(&mut self, result: Result<T, impl std::fmt::Display>) -> Option<T> {
        result.map_err(|error| self.remarks.push(error.to_string())).ok()
    }
}

/// A response, or else the file's images.
fn read_one(path: &Path, given_ppi: Option<f32>) -> Result<(Option<Answer>, Vec<Evidence>), Error> {
    let bytes = formats::read_file(path)?.into();
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    Ok(match Answer::decode(&file_name, &bytes, given_ppi)? {
        None => (None, Evidence::of_file(path, bytes, given_ppi)?),
        answer => (answer, Vec::new()),
    })
}

impl Evidence {
    /// A latent that was left in `gallery` as unsolved, with its markup.
    pub fn of_unsolved(gallery: &Gallery, name: &str) -> Result<Vec<Self>, Error> {
        let kept = gallery.unsolved_latent(name)?;
        let (file_name, bytes) = if kept.original.is_empty() {
            (format!("{name}.markup.ron"), formats::encode_markup(&kept.markup)?.into_bytes())
        } else {
            (format!("{name}.png"), kept.original)
        };
        let images = Self::decode(&file_name, bytes.into(), None)?;
        Ok(images.into_iter().map(|image| image.with_markup(kept.markup.clone())).collect())
    }
}

impl Case {
    /// A new case of a latent that was left in `gallery` as unsolved.
    pub fn of_unsolved(gallery: &Gallery, name: &str, examiner: &str) -> Result<Self, Error> {
        let practice = gallery.summary()?.practice;
        let mut case =
            Self::new(examiner, if practice { Purpose::Practice } else { Purpose::Casework })?;
        for evidence in Evidence::of_unsolved(gallery, name)? {
            case.add_latent(evidence)?;
        }
        Ok(case)
    }

    /// Adds the images of one file, and gives its marks. A mark that the case has already is not
    /// added again, and one whose name is taken is numbered. The known prints of a transaction
    /// that has latents become exemplars, so that they are not seen before the analysis.
    pub fn add_file(&mut self, images: Vec<Evidence>) -> Result<Vec<MarkId>, Error> {
        let has_latents = images.iter().any(|evidence| evidence.item.latent);
        let items: Vec<_> = images.iter().map(|evidence| evidence.item.clone()).collect();
        // `added` has what each item became.
        let (mut marks, mut added, before) = (Vec::new(), Vec::new(), self.marks.len());
        for mut evidence in images {
            if has_latents && !evidence.item.latent {
                let subject = evidence.item.subject.clone().unwrap_or_default();
                added.push(self.add_print(evidence, Exemplar { subject, ..Exemplar::default() })?);
                continue;
            }
            let image = self.receive(evidence.clone())?;
            let held = self.latents().find(|mark| mark.image == image).map(|mark| mark.id);
            evidence.item.name = self.free_label(&evidence.item.name);
            let mark = held.map_or_else(|| self.add_latent(evidence), Ok)?;
            added.push(mark);
            marks.push(mark);
        }
        let all = || added.iter().copied().zip(&items);
        for (mark, item) in all().filter(|(id, _)| id.0 >= before && marks.contains(id)) {
            let others = all().filter(|(other, _)| *other != mark);
            for received in others.filter_map(|other| Received::comparison(item, other)) {
                self.edit(mark, Edit::Received(received))?;
            }
        }
        Ok(marks)
    }

    /// Adds a print of known source, under the finger and with the parts that its file states.
    pub fn add_print(&mut self, print: Evidence, source: Exemplar) -> Result<MarkId, Error> {
        let finger = print.item.finger.or(source.finger);
        let segments = print.item.segments.clone();
        let added = self.add_exemplar(print, Exemplar { finger, ..source })?;
        if !segments.is_empty() && !self.is_split(self.mark(added)?) {
            self.set_parts(added, &segments)?;
        }
        Ok(added)
    }

    /// A further mark on the image of `other`. It shares that mark's calibration and geometry, and
    /// nothing else.
    pub fn add_mark_beside(&mut self, other: MarkId) -> Result<MarkId, Error> {
        let other = self.mark(other)?;
        let (image, &Markup { ppi, ppi_estimated, .. }) = (other.image, other.markup());
        let (ruler, mut steps) = (other.ruler, other.markup().steps.clone());
        steps.retain(|step| step.apply.stage() == Stage::Geometry);
        let first = self.marks.iter().find(|mark| mark.image == image).unwrap_or(other);
        let added = self.add_mark(image, self.free_label(&first.label), None)?;
        let markup = Markup { ppi, ppi_estimated, ..Markup::default() };
        self.edit(
            added,
            ruler.map_or(Edit::Markup { markup, view: View::Original }, Edit::Calibrate),
        )?;
        self.edit(added, Edit::Develop(steps))?;
        Ok(added)
    }

    /// `wanted`, or `wanted (2)` and so on if a latent is called that.
    pub(crate) fn free_label(&self, wanted: &str) -> String {
        let numbered = (2..).map(|number| format!("{wanted} ({number})"));
        let mut labels = [wanted.to_owned()].into_iter().chain(numbered);
        labels.find(|label| self.latents().all(|mark| mark.label != *label)).unwrap_or_default()
    }
}
