//! One score for each pair of visits: that of one finger, or the sum over all.

use std::collections::{BTreeMap, BTreeSet};

use engine::formats::Error::MissingColumn;
use engine::print::Position;
use engine::stats::Sample;
use serde::{Deserialize, Serialize};

use super::{Covariate, Error, Pair, Scores};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fingers {
    /// The right index, as in the dissertation; failing that, the first finger in the table.
    #[default]
    Usual,
    One(Position),
    /// The sum rule, over every finger in the table.
    Fused,
}

impl Scores {
    /// The finger positions that occur, in order.
    pub fn fingers(&self) -> Vec<Position> {
        self.pairs
            .iter()
            .filter_map(|pair| pair.finger)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    }

    /// The scores that a study of these fingers uses, and what a reader should know of the choice.
    pub fn select(&self, choice: Fingers) -> Result<(Self, Vec<String>), Error> {
        let fingers = self.fingers();
        let unnamed = self.pairs.iter().filter(|pair| pair.finger.is_none()).count();
        if self.pairs.is_empty() {
            return Err(self
                .refused
                .first()
                .map_or(Error::Empty, |cause| Error::NothingScored(cause.clone())));
        } else if unnamed > 0 && !fingers.is_empty() {
            return Err(Error::Blanks { column: "finger", rows: unnamed });
        }
        let of = |finger: Option<Position>| {
            self.pairs.iter().filter(|pair| pair.finger == finger).cloned().collect()
        };
        let usual = if fingers.contains(&Position::RIGHT_INDEX) {
            Some(Position::RIGHT_INDEX)
        } else {
            fingers.first().copied()
        };
        let (pairs, which): (Vec<Pair>, String) = match choice {
            Fingers::Usual => (
                of(usual),
                usual.map(|finger| format!(", finger {}", finger.code())).unwrap_or_default(),
            ),
            Fingers::One(finger) if fingers.contains(&finger) => {
                (of(Some(finger)), format!(", finger {}", finger.code()))
            }
            Fingers::One(finger) => return Err(Error::NoSuchFinger(finger)),
            Fingers::Fused if fingers.is_empty() => {
                return Err(MissingColumn("finger".into()).into());
            }
            Fingers::Fused => (
                self.fuse(fingers.len())?,
                format!(", each the sum over {} fingers", fingers.len()),
            ),
        };
        let chosen = self.with_only(pairs, choice);
        let mut notes = vec![format!(
            "{} scores of {} subjects{which}.",
            chosen.pairs.len(),
            chosen.subjects.len()
        )];
        let incomplete = self.pairs.len().saturating_sub(chosen.pairs.len() * fingers.len());
        if choice == Fingers::Fused && incomplete > 0 {
            notes.push(format!(
                "{incomplete} scores are left out, because their pair of visits lacks a finger."
            ));
        }
        Ok((chosen, notes))
    }

    fn fuse(&self, fingers: usize) -> Result<Vec<Pair>, Error> {
        let mut groups: BTreeMap<_, Vec<&Pair>> = BTreeMap::new();
        for pair in &self.pairs {
            let times = [Covariate::Interval, Covariate::Age]
                .map(|covariate| pair.get(covariate).map(f64::to_bits));
            let group = groups.entry((pair.subject, pair.visits, times)).or_default();
            if group.iter().any(|other| other.finger == pair.finger) {
                return Err(Error::AmbiguousPair(self.subjects[pair.subject].clone()));
            }
            group.push(pair);
        }
        let complete = groups.values().filter(|group| group.len() == fingers && fingers > 1);
        let fused = complete.map(|group| Pair {
            finger: None,
            score: group.iter().map(|pair| pair.score).sum(),
            ..group[0].clone()
        });
        Some(fused.collect::<Vec<_>>())
            .filter(|pairs| !pairs.is_empty())
            .ok_or(Error::NothingToFuse)
    }

    /// Drops the subjects who have none of these pairs.
    fn with_only(&self, mut pairs: Vec<Pair>, choice: Fingers) -> Self {
        let kept: Vec<usize> =
            pairs.iter().map(|pair| pair.subject).collect::<BTreeSet<_>>().into_iter().collect();
        pairs.iter_mut().for_each(|pair| {
            pair.subject = kept.partition_point(|&subject| subject < pair.subject)
        });
        let subjects = kept.iter().map(|&subject| self.subjects[subject].clone()).collect();
        Self {
            source: self.source.clone(),
            truth: self.truth.filter(|_| choice != Fingers::Fused),
            subjects,
            pairs,
            refused: self.refused.clone(),
        }
    }

    /// Brings the scores to mean 0 and deviation 1, and says how.
    pub(super) fn standardise(&mut self) -> Option<String> {
        let all = Sample::new(self.pairs.iter().map(|pair| pair.score));
        let (mean, deviation) =
            (all.mean()?, all.deviation().filter(|&deviation| deviation > 0.0)?);
        self.pairs.iter_mut().for_each(|pair| pair.score = (pair.score - mean) / deviation);
        self.truth = None;
        Some(format!("Scores are standardised: less {mean:.4}, over {deviation:.4}."))
    }
}
