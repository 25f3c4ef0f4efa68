//! Blind packages and exercises: files for someone who must not know the answer.
//!
//! A handout is a new case, built from an allow-list: cropped pixels, scale, neutral labels, a
//! point on each mark, the laboratory's rules and whether the prints are generated.
//! The key that leads back stays in the journal of the case that issued it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use engine::geometry::{Point, Polygon};
use engine::print::{Print, Scale, ScaleSource};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::excerpt::Excerpt;
use super::uniform::Uniform;
use crate::acev::lists::code;
use crate::error::require;
use crate::training::assignment::print_label;
use crate::{
    Assignment, Case, Command, Digest, Error, Evidence, Exemplar, Help, MarkId, Purpose, Settings,
};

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
    /// The condition that exercises were set under. Format 1 had none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub help: Option<Help>,
}

impl Handout {
    /// What it calls `print` in the list of `mark`, or with `mark` for both, the mark itself.
    pub fn label(&self, mark: MarkId, print: MarkId) -> Option<&str> {
        // A list follows its mark, but format 1 wrote a print of several lists only with the first.
        let (before, from) =
            self.aliases.split_at(self.aliases.iter().position(|it| it.mark == mark)?);
        from.iter().chain(before).find(|alias| alias.mark == print).map(|alias| &*alias.label)
    }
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
    /// it holds does not tell what was concluded. Gives the command that records it here.
    pub fn write_package(&self, marks: &[MarkId], path: &Path) -> Result<Command, Error> {
        let signed = |&mark| {
            let opinion = self.standing_opinion(mark).map(|opinion| opinion.stamp.hash.clone());
            opinion.ok_or(Error::Refused("sign the opinion before sending it for verification"))
        };
        let opinions = marks.iter().map(signed).collect::<Result<_, _>>()?;
        let mut lists: Vec<_> = marks.iter().map(|&mark| (mark, self.to_verify(mark))).collect();
        let prints: BTreeSet<_> = lists.iter().flat_map(|list| list.1.clone()).collect();
        let uniform = self.uniform(prints)?;
        let mut out = Parcel::new(self, Purpose::Review, Help::On)?;
        let mut copies = BTreeMap::new();
        lists.shuffle(&mut rand::rng());
        for (mark, mut pool) in lists {
            let latent = out.add_latent(mark, out.random_label("Latent"))?;
            pool.shuffle(&mut rand::rng());
            let mut candidates = Vec::new();
            for print in pool {
                let copy = match copies.get(&print) {
                    Some(&copy) => copy,
                    None => out.add(print, out.random_label("Candidate"), Some(&uniform))?,
                };
                copies.insert(print, copy);
                candidates.push(copy);
            }
            out.assign(latent, candidates)?;
        }
        Ok(Command::Issue(Handout { opinions, is_uneven: uniform.is_uneven, ..out.save(path)? }))
    }

    /// Writes the case's exercises without their answers, under the labels that the trainer sees
    /// too. Gives the command that records it here.
    pub fn write_exercises(&self, path: &Path, help: Help) -> Result<Command, Error> {
        let help = self.allowed(help);
        let mut out = Parcel::new(self, Purpose::Exercise, help)?;
        for (mark, exercise) in self.exercises() {
            self.check_key(mark.id, exercise)?;
            let (number, list) = (self.exercise_number(mark.id), self.class_list(mark.id));
            let latent = out.add_latent(mark.id, format!("Exercise {number}"))?;
            let uniform = self.uniform(list.iter().copied())?;
            let copies = list.into_iter().enumerate();
            let copies = copies
                .map(|(place, print)| out.add(print, print_label(number, place), Some(&uniform)));
            let candidates = copies.collect::<Result<_, _>>()?;
            out.assign(latent, candidates)?;
        }
        Ok(Command::Issue(Handout { help: Some(help), ..out.save(path)? }))
    }

    /// A card whose fingers go one by one stays behind, with all that is written on it, unless the
    /// examiner concluded on the card itself.
    fn to_verify(&self, mark: MarkId) -> Vec<MarkId> {
        let pool = self.pool(mark);
        let has_listed_part = |whole| self.parts(whole).any(|part| pool.contains(&part.id));
        let is_spare =
            |&print: &MarkId| self.conclusion(mark, print).is_none() && has_listed_part(print);
        pool.iter().copied().filter(|print| !is_spare(print)).collect()
    }

    fn uniform(&self, prints: impl IntoIterator<Item = MarkId>) -> Result<Uniform, Error> {
        let window = |print| Excerpt::of(self, print).map(|it| (it.ppi, it.window));
        Ok(Uniform::of(&prints.into_iter().map(window).collect::<Result<Vec<_>, _>>()?))
    }
}

/// A handout that is being built.
struct Parcel<'a> {
    home: &'a Case,
    case: Case,
    aliases: Vec<Alias>,
}

impl<'a> Parcel<'a> {
    fn new(home: &'a Case, purpose: Purpose, help: Help) -> Result<Self, Error> {
        let mut case = Case::new("", purpose)?;
        case.apply(Command::Settings(Settings {
            steps: home.settings.steps,
            withhold_help: home.settings.withhold_help || help != Help::On,
            unaided: help == Help::Off,
            generated: home.is_practice(),
            ..Settings::default()
        }))?;
        Ok(Self { home, case, aliases: Vec::new() })
    }

    fn random_label(&self, kind: &str) -> String {
        let mut label = String::new();
        while label.is_empty() || self.aliases.iter().any(|alias| alias.label == label) {
            label = format!("{kind} {}", code(rand::random()));
        }
        label
    }

    /// Copies a mark's pixels and scale, and nothing else. With `uniform` it is a candidate.
    fn add(
        &mut self,
        mark: MarkId,
        label: String,
        uniform: Option<&Uniform>,
    ) -> Result<MarkId, Error> {
        let excerpt = Excerpt::of(self.home, mark)?;
        let (print, ppi) = (excerpt.cut(self.home)?, excerpt.ppi);
        let (pixels, shift) = match uniform.map(|uniform| uniform.apply(&print, ppi)) {
            Some((grey, shift)) => (Arc::new(grey.into()), shift),
            None => (print.pixels, Point::default()),
        };
        let image = self.case.receive(Evidence::of_print(Print {
            name: label.clone(),
            pixels,
            scale: Scale::new(uniform.map_or(ppi, |uniform| uniform.ppi), ScaleSource::File),
        })?)?;
        let (corner, step) = (excerpt.corner() + shift, uniform.map(|uniform| ppi / uniform.ppi));
        self.aliases.push(Alias { mark, label: label.clone(), corner, step });
        self.case.add_mark(image, label, uniform.map(|_| Exemplar::default()))
    }

    fn add_latent(&mut self, mark: MarkId, label: String) -> Result<MarkId, Error> {
        let latent = self.add(mark, label, None)?;
        if let Some(at) = middle(&self.home.mark(mark)?.markup().roi) {
            self.case.apply(Command::PointOut(latent, at - self.aliases[latent.0].corner))?;
        }
        Ok(latent)
    }

    fn assign(&mut self, latent: MarkId, candidates: Vec<MarkId>) -> Result<(), Error> {
        self.case.apply(Command::Assign(latent, Assignment { candidates, ..Assignment::default() }))
    }

    fn save(self, path: &Path) -> Result<Handout, Error> {
        require(!self.aliases.is_empty(), "there is nothing to hand out")?;
        self.case.save(path)?;
        Ok(Handout {
            purpose: self.case.purpose,
            head: self.case.journal().head(),
            aliases: self.aliases,
            opinions: Vec::new(),
            is_uneven: false,
            help: None,
        })
    }
}
