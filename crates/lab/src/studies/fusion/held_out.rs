//! Fused scores from models that saw neither finger of the comparison.

use std::collections::BTreeMap;

use engine::matching::fusion::{Fusion, FusionError, Scored};
use engine::progress::Progress;
use rayon::prelude::*;

use super::Scores;
use crate::studies::StudyError;
use crate::studies::collection::finger_of;

const FOLDS: usize = 5;

/// One model for every two folds of fingers, trained on the other three.
pub(super) struct HeldOut<'a> {
    scores: &'a Scores,
    /// The folds of each comparison's fingers.
    folds: Vec<[usize; 2]>,
    /// With the first of those, this fold names the model that judges the comparison.
    others: Vec<usize>,
}

impl<'a> HeldOut<'a> {
    pub fn new(scores: &'a Scores) -> Self {
        let mut fingers = BTreeMap::new();
        let mut number = |key| {
            let next = fingers.len();
            *fingers.entry(key).or_insert(next)
        };
        // Rows without names are dealt out kind by kind: a table often repeats a pattern of kinds,
        // which could put every genuine row in one fold.
        let mut dealt = [0; 2];
        let folds = scores.comparisons.iter().map(|comparison| {
            let kind = usize::from(comparison.scored.genuine);
            let row = dealt[kind];
            dealt[kind] += 1;
            let [a, b] =
                comparison.prints.each_ref().map(|name| match (name.is_empty(), scores.searches) {
                    (true, _) => row,
                    (_, true) => number((&comparison.set, comparison.prints[0].as_str())),
                    _ => number((&comparison.set, finger_of(name))),
                });
            // Genuine pairs get a second fold too, so that both kinds are judged by the same models.
            let other = if a % FOLDS == b % FOLDS { a + 1 + a / FOLDS % (FOLDS - 1) } else { b };
            ([a % FOLDS, b % FOLDS], other % FOLDS)
        });
        let (folds, others): (Vec<_>, Vec<_>) = folds.unzip();
        Self { scores, folds, others }
    }

    /// For each comparison, `answer` by the model that `train` makes without its fingers.
    pub fn answers<M, A: Send>(
        &self,
        progress: &Progress,
        train: impl Fn(&[&Scored]) -> Result<M, FusionError> + Sync,
        answer: impl Fn(&M, &Scored) -> A + Sync,
    ) -> Result<Vec<A>, StudyError> {
        let pairs: Vec<[usize; 2]> = (0..FOLDS).flat_map(|a| (0..a).map(move |b| [a, b])).collect();
        progress.start(pairs.len());
        let rows = self.scores.rows();
        let run = |held: &[usize; 2]| {
            let unseen = (0..rows.len())
                .filter(|&row| self.folds[row].iter().all(|fold| !held.contains(fold)));
            let model = train(&unseen.map(|row| rows[row]).collect::<Vec<_>>())?;
            let judged = (0..rows.len()).filter(|&row| {
                held.contains(&self.folds[row][0]) && held.contains(&self.others[row])
            });
            Ok(judged.map(|row| (row, answer(&model, rows[row]))).collect::<Vec<_>>())
        };
        let parts = pairs
            .par_iter()
            .map(|held| progress.step(|| run(held))?)
            .collect::<Result<Vec<_>, StudyError>>()?;
        let mut answers: Vec<_> = parts.into_iter().flatten().collect();
        answers.sort_by_key(|(row, _)| *row);
        Ok(answers.into_iter().map(|(_, answer)| answer).collect())
    }

    /// The model of all the scores, for [`Self::answers`].
    pub fn fit_all(&self, training: &[&Scored]) -> Result<Fusion, FusionError> {
        Fusion::fit(&self.scores.names, &(0..self.scores.names.len()).collect::<Vec<_>>(), training)
    }
}
