//! Open-set identification: a threshold on candidate lists, when the mate may be absent.

use super::{Rate, Sample};

/// One search, as the open-set rates see it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Searched {
    /// The mate's score, if the search listed it within the rank that counts.
    Mated(Option<f32>),
    /// The best score in a gallery without the mate, if the search listed anything.
    Mateless(Option<f32>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct OpenSet {
    mates: Sample,
    mated: usize,
    alarms: Sample,
    mateless: usize,
}

impl OpenSet {
    /// `None` unless there are searches of both kinds.
    pub fn new(searches: impl IntoIterator<Item = Searched>) -> Option<Self> {
        let (mut mates, mut alarms) = (Vec::new(), Vec::new());
        for search in searches {
            match search {
                Searched::Mated(score) => mates.push(score),
                Searched::Mateless(score) => alarms.push(score),
            }
        }
        let (mated, mateless) = (mates.len(), alarms.len());
        let [mates, alarms] =
            [mates, alarms].map(|scores| Sample::new(scores.into_iter().flatten()));
        (mated > 0 && mateless > 0).then_some(Self { mates, mated, alarms, mateless })
    }

    /// FPIR: the mateless searches that return a candidate at or above the threshold.
    pub fn false_positives(&self, threshold: f64) -> Rate {
        Rate { total: self.mateless, ..self.alarms.at_least(threshold) }
    }

    /// FNIR: the mated searches that do not return the mate at or above the threshold.
    pub fn false_negatives(&self, threshold: f64) -> Rate {
        Rate { count: self.mated - self.mates.at_least(threshold).count, total: self.mated }
    }

    /// The lowest threshold whose FPIR is at most this share.
    pub fn threshold_for(&self, false_positives: f64) -> f64 {
        let of_listed = false_positives * self.mateless as f64 / self.alarms.len().max(1) as f64;
        self.alarms
            .threshold_for(of_listed)
            .filter(|_| of_listed < 1.0)
            .unwrap_or(f64::NEG_INFINITY)
    }

    /// The thresholds that give the least FNIR at each FPIR, strictest first.
    pub fn thresholds(&self) -> Vec<f64> {
        let mut thresholds: Vec<f64> =
            self.alarms.values().iter().rev().map(|score| score.next_up()).collect();
        thresholds.dedup();
        thresholds.push(f64::NEG_INFINITY);
        thresholds
    }
}
