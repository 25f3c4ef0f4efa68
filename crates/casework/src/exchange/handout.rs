//! Blind packages and exercises: files for someone who must not know the answer.
//!
//! A handout is a new case, built from an allow-list: cropped pixels, scale, random labels, a
//! point on each mark, the laboratory's rules and whether the prints are generated.
//! The key that leads back stays in the journal of the case that issued it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use engine::geometry::{Bounds, Point, Polygon};
use engine::print::{Print, Scale, ScaleSource, Step};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::uniform::Uniform;
use crate::acev::lists::code;
use crate::acev::mark::pixels_around;
use crate::error::require;
use crate::{
    Assignment, Case, Command, Digest, Error, Evidence, Exemplar, Mark, MarkId, Purpose, Settings,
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
    /// One of its prints could be told from the others by its size.
    #[serde(default)]
    pub is_uneven: bool,
}

/// What one of a handout's marks is in the issuing case.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Alias {
    pub mark: MarkId,
    pub label: String,
    /// Where the crop begins in the original.
    pub corner: Point,
    /// The original's pixels to one of the copy's, if the copy was resampled.
    #[serde(default)]
    pub step: Option<f32>,
}

impl Alias {
    /// A place in the copy, in the original's pixels.
    pub(crate) fn home(&self, at: Point) -> Point {
        self.corner + at * self.step.unwrap_or(1.0)
    }
}

/// A place well inside a region, which tells nothing of its shape.
fn middle(region: &Polygon) -> Option<Point> {
    let y = region.bounds()?.centre().y;
    let (from, to) =
        region.spans(y).into_iter().max_by(|a, b| (a.1 - a.0).total_cmp(&(b.1 - b.0)))?;
    Some(Point::new(((from + to) / 2.0).round(), y.round()))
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
        let (Settings { steps, withhold_help, .. }, generated) =
            (&self.settings, self.is_practice());
        let (steps, withhold_help) = (*steps, *withhold_help);
        out.apply(Command::Settings(Settings {
            steps,
            withhold_help,
            generated,
            ..Settings::default()
        }))?;
        let prints: BTreeSet<_> = lists.iter().flat_map(|list| &list.1).collect();
        let windows = prints.into_iter().map(|&print| self.handed_out(print));
        let uniform = Uniform::of(&windows.collect::<Result<Vec<_>, _>>()?);
        let uniform = Some(&uniform).filter(|_| purpose == Purpose::Review);
        let mut aliases = Vec::new();
        let mut exemplars = BTreeMap::new();
        lists.shuffle(&mut rand::rng());
        for (mark, mut pool) in lists {
            let latent = self.copy_into(&mut out, mark, None, None, &mut aliases)?;
            let &Mark { image, ref findings, .. } = self.mark(mark)?;
            match middle(&findings.markup.roi) {
                Some(at) => out.apply(Command::PointOut(latent, at - aliases[latent.0].corner))?,
                None => require(
                    self.latents().filter(|other| other.image == image).count() < 2,
                    "outline each mark of an image that has several, so that it can be pointed out",
                )?,
            }
            pool.shuffle(&mut rand::rng());
            let mut candidates = Vec::new();
            for id in pool {
                let copy = match exemplars.get(&id) {
                    Some(&copy) => copy,
                    None => self.copy_into(
                        &mut out,
                        id,
                        Some(Exemplar::default()),
                        uniform,
                        &mut aliases,
                    )?,
                };
                exemplars.insert(id, copy);
                candidates.push(copy);
            }
            out.apply(Command::Assign(latent, Assignment { candidates, mate: None }))?;
        }
        out.save(path)?;
        let is_uneven = uniform.is_some_and(|uniform| uniform.is_uneven);
        Ok(Handout {
            purpose,
            head: out.journal().head(),
            aliases,
            opinions: Vec::new(),
            is_uneven,
        })
    }

    /// A mark's scale, and the `[x, y, width, height]` of it that a handout gets.
    fn handed_out(&self, id: MarkId) -> Result<(f32, [u32; 4]), Error> {
        let (mark, print) = (self.mark(id)?, self.print(id)?);
        let has_image = !self.original(mark.image)?.imageless;
        require(has_image, "markup without an image cannot be examined by another")?;
        let ppi = self.ppi(mark).ok_or(Error::ScaleUnknown(mark.label.clone()))?;
        // A mark may lie across the parts of a palm, so a palm goes whole.
        let of_palm =
            mark.whole().filter(|_| mark.segment().is_some_and(|part| part.position.is_palm()));
        let shown = of_palm.map_or(Ok(mark), |palm| self.mark(palm))?;
        let flattening = self.flattening(mark);
        let [x, y, width, height] = shown.window(&print, MARGIN * ppi).map(|length| length as f32);
        let (min, max) = (Point::new(x, y), Point::new(x + width, y + height));
        // The pixels go untouched, at their scale around the mark. Whatever the geometry was measured
        // on goes with them, so that the verifier can measure it herself.
        let on = Step::in_force(&mark.markup().steps).into_iter();
        let gauges = on.flat_map(|step| step.apply.gauges());
        let rooms = gauges.map(|at| Bounds { min: at, max: at }.padded(MARGIN * ppi, 1.0));
        let all = Bounds::around(rooms.flat_map(|room| [room.min, room.max]).chain([min, max]));
        let size = self.original(mark.image)?.size;
        let window = all.and_then(|all| pixels_around(all, 0.0, size));
        Ok((
            ppi * flattening.density_at((min + max) * 0.5),
            window.unwrap_or([0, 0, size.0, size.1]),
        ))
    }

    /// Copies a mark's pixels and scale, and nothing else, under a new random label.
    fn copy_into(
        &self,
        out: &mut Case,
        mark: MarkId,
        exemplar: Option<Exemplar>,
        uniform: Option<&Uniform>,
        aliases: &mut Vec<Alias>,
    ) -> Result<MarkId, Error> {
        let (print, (ppi, window @ [x, y, width, height])) =
            (self.print(mark)?, self.handed_out(mark)?);
        let (pixels, corner) = match uniform.map(|uniform| uniform.apply(&print, ppi, window)) {
            Some((grey, corner)) => (grey.into(), corner),
            None => (print.pixels.crop_imm(x, y, width, height), Point::new(x as f32, y as f32)),
        };
        let kind = if exemplar.is_some() { "Candidate" } else { "Latent" };
        let mut label = String::new();
        while label.is_empty() || aliases.iter().any(|alias| alias.label == label) {
            label = format!("{kind} {}", code(&Digest::of(&rand::random::<[u8; 16]>())));
        }
        let image = out.receive(Evidence::of_print(Print {
            name: label.clone(),
            pixels: Arc::new(pixels),
            scale: Scale::new(uniform.map_or(ppi, |uniform| uniform.ppi), ScaleSource::File),
        })?)?;
        let step = uniform.map(|uniform| ppi / uniform.ppi);
        aliases.push(Alias { mark, label: label.clone(), corner, step });
        out.add_mark(image, label, exemplar)
    }
}
