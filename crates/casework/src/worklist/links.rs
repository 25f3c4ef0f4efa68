//! Marks against marks: those of this case, and a gallery's unsolved latents.

use std::sync::Arc;

use engine::gallery::Gallery;
use engine::matching::{Depth, Template};
use engine::progress::Progress;

use super::marks::{Hit, Ready};
use super::{Inputs, Worklist};
use crate::{Case, Error, Mark, MarkId};

/// So many of the best are kept for each mark.
const KEPT: usize = 8;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Linked {
    Mark(MarkId),
    /// By its name in the gallery.
    Unsolved(String),
}

/// Another mark that the software ranks against this one.
#[derive(Debug, Clone, PartialEq)]
pub struct Link {
    pub to: Linked,
    pub score: f32,
    pub stands_out: bool,
}

#[derive(Default)]
pub(super) struct UnsolvedMarks {
    gallery: Option<(String, u64)>,
    templates: Vec<(String, Template)>,
    /// Why some or all of them are not linked to.
    pub failures: Vec<String>,
}

pub(super) struct Links {
    /// What it was ranked against.
    marks: Vec<(MarkId, Arc<Ready>)>,
    unsolved: Arc<UnsolvedMarks>,
    pub outcome: Result<Vec<(Linked, Hit)>, String>,
}

fn gallery_of(inputs: &Inputs) -> Option<(String, u64)> {
    inputs.gallery.as_ref().map(|(gallery, revision)| (gallery.location().into(), *revision))
}

impl UnsolvedMarks {
    pub fn is_current(&self, inputs: &Inputs) -> bool {
        self.gallery == gallery_of(inputs)
    }

    pub fn of(inputs: &Inputs, progress: &Progress) -> Self {
        let mut found = Self { gallery: gallery_of(inputs), ..Self::default() };
        if let Some((gallery, _)) = &inputs.gallery
            && let Err(cause) = found.read(gallery, &inputs.case, progress)
        {
            found.failures.push(format!("The unsolved latents were not ranked: {cause}"));
        }
        found
    }

    fn read(&mut self, gallery: &Gallery, case: &Case, progress: &Progress) -> Result<(), Error> {
        // Real and practice marks never meet.
        if gallery.summary()?.practice != case.is_practice() {
            return Ok(());
        }
        for name in gallery
            .unsolved()?
            .into_iter()
            .map(|entry| entry.name)
            .take_while(|_| progress.check().is_ok())
        {
            match gallery.query_of(&name).map(|query| query.probe) {
                Ok(probe) => {
                    self.templates.extend(probe.template().map(|template| (name, template)))
                }
                Err(cause) => self
                    .failures
                    .push(format!("The unsolved latent {name} was not ranked: {cause}")),
            }
        }
        Ok(())
    }
}

/// Whether two marks may hold the same pixels, and so would agree whoever left them.
fn overlap(case: &Case, one: &Mark, other: &Mark) -> bool {
    let pixels = |mark: &Mark| case.originals.get(mark.image.0).map(|it| (&it.sha256, it.part));
    let [ours, theirs] = [one, other].map(|mark| &mark.markup().roi);
    let enters = |a: &engine::geometry::Polygon, b: &engine::geometry::Polygon| {
        a.0.iter().any(|&at| b.contains(at))
    };
    pixels(one) == pixels(other)
        && (ours.is_empty()
            || theirs.is_empty()
            || ours == theirs
            || enters(ours, theirs)
            || enters(theirs, ours))
}

/// Whether the unsolved latent is one of the case's own images.
fn is_from_case(inputs: &Inputs, name: &str) -> bool {
    let Inputs { case, gallery, .. } = inputs;
    let kept =
        gallery.as_ref().and_then(|(gallery, _)| gallery.unsolved_latent(name).ok()?.latent().ok());
    kept.is_some_and(|kept| {
        case.latents().any(|mark| match &kept.print {
            Some(print) => case.print(mark.id).is_ok_and(|own| own.pixels == print.pixels),
            None => mark.markup().minutiae == kept.markup.minutiae,
        })
    })
}

impl Worklist {
    /// The other marks that one can be ranked against.
    fn others(&self, inputs: &Inputs, mark: MarkId) -> Vec<(MarkId, Arc<Ready>)> {
        let case = &inputs.case;
        let others = case.latents().filter(|other| !overlap(case, other, &case.marks[mark.0]));
        others
            .filter_map(|other| Some((other.id, self.entry(inputs, other.id)?.ready.clone().ok()?)))
            .collect()
    }

    /// A mark's links, unless there is a mark that they do not take in as it is now.
    pub(super) fn links(&self, inputs: &Inputs, mark: MarkId) -> Option<&Links> {
        let links = self.entry(inputs, mark)?.links.as_deref()?;
        let is_ranked = |(&id, entry): (&MarkId, &super::marks::Entry)| {
            let held = links.marks.iter().find(|held| held.0 == id);
            match (&entry.ready, held) {
                (Ok(ready), Some(held)) => Arc::ptr_eq(ready, &held.1),
                (Ok(_), None) => self.others(inputs, mark).iter().all(|other| other.0 != id),
                (Err(_), held) => held.is_none(),
            }
        };
        let is_current =
            Arc::ptr_eq(&links.unsolved, &self.unsolved) && self.unsolved.is_current(inputs);
        (is_current && self.marks.iter().all(is_ranked)).then_some(links)
    }

    pub(super) fn find_links(&self, inputs: &Inputs, mark: MarkId, progress: &Progress) -> Links {
        let marks = self.others(inputs, mark);
        let own = marks.iter().filter_map(|(id, ready)| {
            Some((Linked::Mark(*id), ready.template.as_ref()?, ready.zoom))
        });
        let unsolved = self
            .unsolved
            .templates
            .iter()
            .map(|(name, template)| (Linked::Unsolved(name.clone()), template, 1.0));
        let others: Vec<_> = own.chain(unsolved).collect();
        let ready = self.marks.get(&mark).and_then(|entry| entry.ready.as_ref().ok());
        let ranked =
            ready.map(|ready| ready.rank(&others, (Depth::Quick, KEPT), progress)).transpose();
        let outcome = ranked.map_err(|cause| cause.to_string()).map(|ranked| {
            let mut hits = ranked.map(|ranked| ranked.hits).unwrap_or_default();
            hits.retain(
                |(to, _)| !matches!(to, Linked::Unsolved(name) if is_from_case(inputs, name)),
            );
            hits
        });
        Links { marks, unsolved: self.unsolved.clone(), outcome }
    }
}
