//! Making exercises, from generated prints or from the trainer's own.

use engine::print::{Markup, Print};
use engine::progress::Progress;
use engine::synth::{Finger, Grade, Impression};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    Assignment, Case, Command, Error, Evidence, Exemplar, Mark, MarkId, Purpose, Settings,
};

/// A set of generated exercises. The same course gives the same prints.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Course {
    pub exercises: usize,
    /// How many of them have no mate in their list.
    pub mateless: usize,
    /// The length of every list; at least 2.
    pub candidates: usize,
    /// The quality of the latents, as an index into [`Grade::ALL`]. `None` takes each in turn.
    pub grade: Option<usize>,
    pub seed: u64,
}

impl Default for Course {
    fn default() -> Self {
        Self { exercises: 10, mateless: 3, candidates: 5, grade: None, seed: 1 }
    }
}

impl Course {
    /// The trainer's case: each latent with its true markup, its list and its answer.
    pub fn generate(&self, examiner: &str, progress: &Progress) -> Result<Case, Error> {
        let mut mated: Vec<_> = (0..self.exercises).map(|index| index >= self.mateless).collect();
        mated.shuffle(&mut rand_pcg::Pcg64::seed_from_u64(self.seed));
        progress.start(self.exercises);
        let drawn = (0..self.exercises).into_par_iter().map(|index| {
            progress.check()?;
            self.prints(index, mated[index]).inspect(|_| progress.advance(1))
        });
        let drawn: Vec<_> = drawn.collect::<Result<_, Error>>()?;

        let mut case = Case::new(examiner, Purpose::Practice)?;
        let context = format!("Generated: {}", ron::to_string(self)?);
        case.apply(Command::Settings(Settings {
            title: "Exercises".into(),
            context,
            ..Settings::default()
        }))?;
        for ((latent, exemplars), mated) in drawn.into_iter().zip(mated) {
            let mark = case.add_latent(latent)?;
            let added =
                exemplars.into_iter().map(|each| case.add_exemplar(each, Exemplar::default()));
            let mut candidates = added.collect::<Result<Vec<_>, _>>()?;
            let mate = Some(if mated { candidates[0] } else { candidates.remove(0) });
            case.apply(Command::Assign(mark, Assignment { candidates, mate }))?;
        }
        Ok(case)
    }

    /// A latent, then its mate and its non-mates. Mated or not, the list holds two prints with the
    /// latent's very flow, and no print serves in two lists, so a list's make-up tells nothing.
    fn prints(&self, index: usize, mated: bool) -> Result<(Evidence, Vec<Evidence>), Error> {
        let (number, length) = (index + 1, self.candidates.max(2));
        let first = (index * length) as u64;
        let source = Finger::new(self.seed, first);
        let mut fingers = vec![("look-alike".to_owned(), source.twin())];
        if !mated {
            fingers.push(("second look-alike".into(), fingers[0].1.twin()));
        }
        fingers.extend((2..length as u64).map(|other| {
            (
                format!("non-mate {}", other - 1),
                Finger::of_class(self.seed, first + other, source.class()),
            )
        }));
        let named = |print, name| Evidence::of_print(Print { name, ..print });
        let grade = Grade::ALL[self.grade.unwrap_or(index) % Grade::ALL.len()];
        let Impression { print, markup, truth } = source.latent(0, grade);
        let markup = Markup { minutiae: truth.minutiae, ..markup };
        let latent = named(print, format!("Exercise {number}"))?.with_markup(markup);
        let exemplars = [("mate".to_owned(), source)].into_iter().chain(fingers);
        let exemplars = exemplars
            .map(|(role, finger)| named(finger.rolled(0).print, format!("{number}: {role}")));
        Ok((latent, exemplars.collect::<Result<_, _>>()?))
    }
}

impl Case {
    /// An exercise of `length` prints on a mark whose source is `mate`, or is not in the case. The
    /// non-mates are the closest ones: those that the mark's latest search ranked highest.
    pub fn exercise(
        &self,
        mark: MarkId,
        mate: Option<MarkId>,
        mated: bool,
        length: usize,
    ) -> Assignment {
        let source = mate.and_then(|id| self.mark(id).ok());
        let finger = |print: &Mark| print.exemplar.as_ref().map(Exemplar::finger_name);
        // Another print of the mate's finger is no non-mate.
        let may_be_mate = |print: &Mark| {
            source.is_some_and(|source| {
                print.subject() == source.subject() && finger(print) == finger(source)
            })
        };
        let usable = |print: &&Mark| {
            print.exemplar.is_some() && !print.is_elimination() && !may_be_mate(print)
        };
        let non_mates =
            self.found(mark).map(|id| &self.marks[id.0]).filter(usable).map(|print| print.id);
        let mut seen = std::collections::BTreeSet::new();
        let candidates =
            mate.filter(|_| mated).into_iter().chain(non_mates).filter(|&id| seen.insert(id));
        Assignment { candidates: candidates.take(length).collect(), mate }
    }
}
