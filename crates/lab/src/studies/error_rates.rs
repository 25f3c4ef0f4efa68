//! Equal error rates of scored pairs, set by set.

use std::collections::BTreeSet;

use engine::progress::{Cancelled, Progress};
use engine::stats::{Roc, Sample};
use rayon::prelude::*;

use super::Member;
use super::collection::finger_of;

/// The curve of scores that are marked genuine or not.
pub(super) fn roc(scores: impl Iterator<Item = (f32, bool)> + Clone) -> Option<Roc> {
    let of = |kind| {
        Sample::new(scores.clone().filter(|&(_, genuine)| genuine == kind).map(|(score, _)| score))
    };
    Roc::new(of(true), of(false))
}

/// In percent, or empty where there is no curve.
pub(super) fn equal_error(roc: Option<Roc>) -> String {
    roc.map(|roc| format!("{:.2}", 100.0 * roc.equal_error_rate())).unwrap_or_default()
}

fn sets<'a, T>(prints: &[(&'a Member, T)]) -> BTreeSet<&'a str> {
    prints.iter().map(|(member, _)| member.set.as_str()).collect()
}

/// The headings of [`ErrorRates::cells`].
pub(super) fn headings<'a, T>(prints: &[(&'a Member, T)]) -> Vec<&'a str> {
    sets(prints).into_iter().chain(["all"]).collect()
}

/// How one matcher did on prints named `FINGER_IMPRESSION`.
pub(super) struct ErrorRates {
    /// The equal error rate of each set, and then of them all.
    pub cells: Vec<String>,
    /// Of all the sets together.
    pub roc: Option<Roc>,
}

impl ErrorRates {
    /// A pair to which `score` gives nothing is not counted. `progress` advances by one a pair.
    pub fn measure<T: Sync>(
        prints: &[(&Member, T)],
        pairs: &[(usize, usize)],
        progress: &Progress,
        score: impl Fn(&T, &T) -> Option<f32> + Sync,
    ) -> Result<Self, Cancelled> {
        let compare = |&(a, b): &(usize, usize)| {
            let ((a, ours), (b, theirs)) = (&prints[a], &prints[b]);
            Some((a.set.as_str(), (score(ours, theirs)?, finger_of(&a.name) == finger_of(&b.name))))
        };
        let scores = pairs.par_iter().map(|pair| progress.step(|| compare(pair)));
        let scores: Vec<_> = scores.collect::<Result<_, _>>()?;
        let curve = |set: Option<&str>| {
            let own = scores.iter().flatten().filter(|(own, _)| set.is_none_or(|set| *own == set));
            roc(own.map(|&(_, scored)| scored))
        };
        let each = sets(prints).into_iter().map(Some).chain([None]);
        Ok(Self { cells: each.map(|set| equal_error(curve(set))).collect(), roc: curve(None) })
    }
}
