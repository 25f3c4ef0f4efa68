//! The case's own prints, each read once.

use std::collections::BTreeMap;
use std::sync::Arc;

use engine::analysis;
use engine::cards::{Fingertip, Split};
use engine::matching::Template;
use engine::print::{Markup, Position};
use engine::progress::Progress;
use engine::ridges::Ridges;
use rayon::prelude::*;

use super::Worklist;
use crate::{Case, Command, Error, Mark, MarkId, Record};

#[derive(Default)]
pub(super) struct Prints(BTreeMap<MarkId, Arc<Reading>>);

struct Reading {
    /// What it was read with.
    markup: Markup,
    stated: Option<Position>,
    outcome: Result<Read, String>,
}

pub(super) struct Read {
    pub template: Template,
    /// Analysis pixels to one of the image's.
    pub zoom: f32,
    pub split: Split,
    /// Kept so that its fingers can be checked again when their boxes move.
    ridges: Option<Ridges>,
}

fn stated(print: &Mark) -> Option<Position> {
    print.exemplar.as_ref()?.finger
}

impl Read {
    fn of(case: &Case, print: &Mark) -> Result<Self, Error> {
        let latent = case.latent(print.id)?;
        // Its boxes would not lie on its fingers.
        crate::error::require(
            !case.flattening(print).reshapes(),
            "a known print cannot have steps of geometry",
        )?;
        let zoom = case.zoom(print);
        let Some(image) = &latent.print else {
            return Ok(Self {
                template: latent.template()?,
                zoom,
                split: Split::default(),
                ridges: None,
            });
        };
        let exemplar = analysis::Exemplar::read(image, &latent.markup)?;
        Ok(Self {
            template: Template::of_ridges(&exemplar.ridges)?,
            split: Split::of(&exemplar, zoom, stated(print)),
            ridges: Split::applies_to(stated(print)).then_some(exemplar.ridges),
            zoom,
        })
    }

    /// Its fingers, as the case now names them.
    pub fn tips(&self, record: &Record, print: &Mark) -> Vec<Fingertip> {
        match &self.ridges {
            Some(ridges) => Fingertip::of_segments(ridges, self.zoom, &record.segments(print.id)),
            None => stated(print)
                .and_then(|it| Fingertip::whole(it, self.template.clone()))
                .into_iter()
                .collect(),
        }
    }
}

impl Prints {
    fn current(&self, print: &Mark) -> Option<&Arc<Reading>> {
        self.0
            .get(&print.id)
            .filter(|held| held.markup == *print.markup() && held.stated == stated(print))
    }

    pub fn is_current(&self, record: &Record) -> bool {
        record.own_prints().count() == self.0.len()
            && record.own_prints().all(|print| self.current(print).is_some())
    }

    pub fn brought_up_to(&self, case: &Case, progress: &Progress) -> Self {
        let read = |print: &&Mark| {
            let fresh = || {
                progress.check().ok()?;
                let outcome = Read::of(case, print).map_err(|cause| cause.to_string());
                Some(Arc::new(Reading {
                    markup: print.markup().clone(),
                    stated: stated(print),
                    outcome,
                }))
            };
            Some((print.id, self.current(print).cloned().or_else(fresh)?))
        };
        let prints: Vec<&Mark> = case.own_prints().collect();
        Self(prints.par_iter().with_max_len(1).filter_map(read).collect())
    }

    pub fn outcomes(&self) -> impl Iterator<Item = (MarkId, &Result<Read, String>)> {
        self.0.iter().map(|(&id, reading)| (id, &reading.outcome))
    }

    /// Those that could be read.
    pub fn read(&self) -> impl Iterator<Item = (MarkId, &Read)> {
        self.outcomes().filter_map(|(id, outcome)| Some((id, outcome.as_ref().ok()?)))
    }
}

impl Worklist {
    /// Gives each print that has just been read its parts in the case, and journals any doubt
    /// about them. Call it after each step.
    pub fn split_prints(&self, case: &mut Case) -> Result<(), Error> {
        for (id, Read { split, .. }) in self.prints.read() {
            let print = case.mark(id)?;
            if !split.segments.is_empty()
                && self.prints.current(print).is_some()
                && !case.is_split(print)
            {
                case.set_parts(id, &split.segments)?;
                for remark in &split.remarks {
                    case.apply(Command::Remark(id, format!("Split by the software: {remark}")))?;
                }
            }
        }
        Ok(())
    }
}
