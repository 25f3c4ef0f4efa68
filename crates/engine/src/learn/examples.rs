//! What every classifier learns from and answers with.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Error;

/// A feature vector and its class. Classes are numbered from 0.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Example {
    pub features: Vec<f32>,
    pub label: usize,
}

pub trait Classifier {
    /// The support for each class, up to the highest label seen in training. It sums to 1.
    fn scores(&self, features: &[f32]) -> Vec<f32>;

    fn predict(&self, features: &[f32]) -> usize {
        ranked(&self.scores(features)).first().copied().unwrap_or_default()
    }
}

/// Indices from the highest score to the lowest; ties keep their order.
pub fn ranked(scores: &[f32]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..scores.len()).collect();
    order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    order
}

/// Answers for every item from a model that never saw its group, such as its finger. Groups are
/// dealt to the `folds` in sorted order.
pub fn cross_validate<T: Sync, G: Ord, M, A: Send, E: Send>(
    items: &[T],
    group: impl Fn(&T) -> G,
    folds: usize,
    train: impl Fn(&[&T]) -> Result<M, E> + Sync,
    answer: impl Fn(&M, &T) -> A + Sync,
) -> Result<Vec<A>, E> {
    let groups: Vec<G> = items.iter().map(&group).collect::<BTreeSet<_>>().into_iter().collect();
    let folds = folds.clamp(1, groups.len().max(1));
    let fold_of: Vec<usize> =
        items.iter().map(|item| groups.binary_search(&group(item)).unwrap_or(0) % folds).collect();
    let run = |fold: usize| {
        let (held, rest): (Vec<usize>, Vec<usize>) =
            (0..items.len()).partition(|&index| fold_of[index] == fold);
        let model = train(&rest.iter().map(|&index| &items[index]).collect::<Vec<_>>())?;
        Ok(held.into_iter().map(|index| (index, answer(&model, &items[index]))).collect())
    };
    let parts: Vec<Vec<(usize, A)>> =
        (0..folds).into_par_iter().map(run).collect::<Result<_, E>>()?;
    let mut answers: Vec<_> = parts.into_iter().flatten().collect();
    answers.sort_by_key(|(index, _)| *index);
    Ok(answers.into_iter().map(|(_, answer)| answer).collect())
}

/// The number of features and of classes, if the examples can be learnt from.
pub fn dimensions(examples: &[Example]) -> Result<(usize, usize), Error> {
    let labels: BTreeSet<usize> = examples.iter().map(|example| example.label).collect();
    let (Some(first), Some(last), 2..) = (examples.first(), labels.last(), labels.len()) else {
        return Err(Error::TooFewClasses);
    };
    let width = first.features.len();
    let sound = |example: &Example| {
        example.features.len() == width && example.features.iter().all(|value| value.is_finite())
    };
    (width > 0 && examples.iter().all(sound)).then_some((width, last + 1)).ok_or(Error::Ragged)
}

/// Scales scores so that they sum to 1.
pub fn shares(mut scores: Vec<f32>) -> Vec<f32> {
    let total = scores.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    scores.iter_mut().for_each(|score| *score /= total);
    scores
}
