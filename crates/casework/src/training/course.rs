//! What a trainer asks of a set of exercises, and the case that holds them.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use crate::{
    Alignment, Assignment, Case, Command, Difficulty, Error, Evidence, Exemplar, Level, Purpose,
    Settings, Value,
};

/// The same course gives the same exercises.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Course {
    pub exercises: usize,
    /// How many of them have no mate in their list.
    pub mateless: usize,
    /// The length of every list; at least 2.
    pub candidates: usize,
    /// `None` takes marks as they come.
    pub level: Option<Level>,
    /// The value decision that is expected on each, if it is graded.
    pub value: Option<Value>,
    /// Whoever has it has the answers, so nobody chooses it.
    pub seed: u64,
}

/// Each has a seed of its own.
impl Default for Course {
    fn default() -> Self {
        let seed = rand::random();
        Self { exercises: 10, mateless: 3, candidates: 5, level: None, value: None, seed }
    }
}

/// The trainer's case, which is the key to the answers.
#[derive(Debug, Clone)]
pub struct ExerciseSet {
    pub case: Case,
    /// Whatever was left out, and where the set falls short of the course.
    pub remarks: Vec<String>,
}

pub(super) type Known = (Evidence, Exemplar);

/// An exercise on its way into the case.
pub(super) struct Drawn {
    pub latent: Evidence,
    pub source: Option<Known>,
    pub mated: bool,
    pub non_mates: Vec<Known>,
    pub difficulty: Difficulty,
    pub fit: Option<Alignment>,
}

impl Course {
    /// The same wishes for another set.
    pub fn afresh(&self) -> Self {
        Self { seed: rand::random(), ..self.clone() }
    }

    pub(super) fn length(&self) -> usize {
        self.candidates.max(2)
    }

    /// `salt` tells one shuffle from another.
    pub(super) fn shuffle<T>(&self, items: &mut [T], salt: u64) {
        items.shuffle(&mut rand_pcg::Pcg64::seed_from_u64(self.seed ^ salt));
    }

    /// `origin` says where the prints come from.
    pub(super) fn assemble(
        &self,
        (examiner, purpose): (&str, Purpose),
        origin: &str,
        drawn: Vec<Drawn>,
        remarks: Vec<String>,
    ) -> Result<ExerciseSet, Error> {
        let mut case = Case::new(examiner, purpose)?;
        let made = format!("{origin}: {}", ron::to_string(self)?);
        let context = [vec![made], remarks.clone()].concat().join("\n");
        let title = "Exercises".into();
        case.apply(Command::Settings(Settings { title, context, ..Settings::default() }))?;
        for (number, mut each) in (1..).zip(drawn) {
            each.latent.item.name = format!("Exercise {number}");
            let mark = case.add_latent(each.latent)?;
            let mut keep = |(print, source)| case.keep((print, source, 0.0)).map(|it| it.exemplar);
            let mate = each.source.map(&mut keep).transpose()?;
            let non_mates = each.non_mates.into_iter().map(keep).collect::<Result<Vec<_>, _>>()?;
            let exercise = Assignment {
                candidates: mate.filter(|_| each.mated).into_iter().chain(non_mates).collect(),
                mate,
                value: self.value,
                difficulty: Some(each.difficulty),
                fit: each.fit,
            };
            case.apply(Command::Assign(mark, exercise))?;
        }
        Ok(ExerciseSet { case, remarks })
    }
}
