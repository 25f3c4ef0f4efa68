//! Blind packages and exercises: files for someone who must not know the answer.
//!
//! A handout is a new case, built from an allow-list: cropped pixels, scale, random labels, the
//! scale of conclusions and whether the prints are generated.
//! The key that leads back stays in the journal of the case that issued it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use engine::geometry::Point;
use engine::print::{Print, Scale, ScaleSource};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use crate::acev::lists::code;
use crate::{
    Assignment, Case, Command, Digest, Error, Evidence, Exemplar, MarkId, Purpose, Settings,
};

/// How far beyond a mark's region the crop reaches, in inches (5 mm), so that the verifier draws
/// her own outline.
const MARGIN: f32 = 0.2;

/// The key to a handout.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Handout {
    pub purpose: Purpose,
    /// The handout's last hash as issued. Returned work must continue from it.
    pub head: Digest,
    /// Indexed by the handout's [`MarkId`]s.
    pub aliases: Vec<Alias>,
    /// The hash of each opinion that is to be verified.
    pub opinions: Vec<Digest>,
}

/// What one of a handout's marks is in the issuing case.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Alias {
    pub mark: MarkId,
    pub label: String,
    /// Where the crop begins in the original.
    pub corner: Point,
}

impl Case {
    /// Writes a package in which another examiner can verify the signed opinions on `marks`. What
    /// it holds does not depend on what was concluded. Gives the command that records it here.
    pub fn write_package(&self, marks: &[MarkId], path: &Path) -> Result<Command, Error> {
        let signed = |&mark| {
            let opinion = self.standing_opinion(mark).map(|opinion| opinion.stamp.hash.clone());
            opinion.ok_or(Error::Refused("sign the opinion before sending it for verification"))
        };
        let opinions = marks.iter().map(signed).collect::<Result<_, _>>()?;
        let lists = marks.iter().map(|&mark| (mark, self.pool(mark))).collect();
        let handout = self.write_handout(Purpose::Review, lists, path)?;
        Ok(Command::Issue(Handout { opinions, ..handout }))
    }

    /// Writes the case's exercises without their answers. Gives the command that records it here.
    pub fn write_exercises(&self, path: &Path) -> Result<Command, Error> {
        let lists = self.exercises().map(|(mark, each)| (mark.id, each.candidates.clone()));
        self.write_handout(Purpose::Exercise, lists.collect(), path).map(Command::Issue)
    }

    fn write_handout(
        &self,
        purpose: Purpose,
        mut lists: Vec<(MarkId, Vec<MarkId>)>,
        path: &Path,
    ) -> Result<Handout, Error> {
        if lists.is_empty() {
            return Err(Error::Refused("there is nothing to hand out"));
        }
        let mut out = Case::new("", purpose)?;
        let (steps, generated) = (self.settings.steps, self.is_practice());
        let settings = Settings { steps, generated, ..Settings::default() };
        out.apply(Command::Settings(settings))?;
        let mut aliases = Vec::new();
        let mut exemplars = BTreeMap::new();
        lists.shuffle(&mut rand::rng());
        for (mark, mut pool) in lists {
            let latent = self.copy_into(&mut out, mark, None, &mut aliases)?;
            pool.shuffle(&mut rand::rng());
            let mut candidates = Vec::new();
            for id in pool {
                let copy = match exemplars.get(&id) {
                    Some(&copy) => copy,
                    None => {
                        self.copy_into(&mut out, id, Some(Exemplar::default()), &mut aliases)?
                    }
                };
                exemplars.insert(id, copy);
                candidates.push(copy);
            }
            out.apply(Command::Assign(latent, Assignment { candidates, mate: None }))?;
        }
        out.save(path)?;
        Ok(Handout { purpose, head: out.journal().head(), aliases, opinions: Vec::new() })
    }

    /// Copies a mark's pixels and scale, and nothing else, under a new random label.
    fn copy_into(
        &self,
        out: &mut Case,
        mark: MarkId,
        exemplar: Option<Exemplar>,
        aliases: &mut Vec<Alias>,
    ) -> Result<MarkId, Error> {
        let (print, markup) = (self.print(mark)?, self.mark(mark)?.markup());
        if self.original(self.mark(mark)?.image)?.imageless {
            return Err(Error::Refused("markup without an image cannot be examined by another"));
        }
        let ppi = print.scale_with(markup).ok_or(Error::ScaleUnknown(print.name.clone()))?.ppi;
        let [x, y, width, height] = self.mark(mark)?.window(&print, MARGIN * ppi);
        let kind = if exemplar.is_some() { "Candidate" } else { "Latent" };
        let mut label = String::new();
        while label.is_empty() || aliases.iter().any(|alias| alias.label == label) {
            label = format!("{kind} {}", code(&Digest::of(&rand::random::<[u8; 16]>())));
        }
        let image = out.receive(Evidence::of_print(Print {
            name: label.clone(),
            pixels: Arc::new(print.pixels.crop_imm(x, y, width, height)),
            scale: Scale::new(ppi, ScaleSource::File),
        })?)?;
        aliases.push(Alias { mark, label: label.clone(), corner: Point::new(x as f32, y as f32) });
        out.add_mark(image, label, exemplar)
    }
}
