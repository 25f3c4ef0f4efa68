//! The cumulative match characteristic: how often the mate is among the first candidates.

use serde::{Deserialize, Serialize};

use super::Rate;
use crate::formats::chart::{Axis, Chart, Series};

/// What became of one latent's search.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    /// The mate's rank, from 1.
    Rank(usize),
    /// The mate is in the gallery, but the search failed or did not list it.
    Miss,
    /// The gallery holds no mate.
    NoMate,
}

impl Outcome {
    /// Ranks the mate's score among those of the non-mates. Ties count against the mate.
    pub fn ranked(mate: f32, non_mates: impl IntoIterator<Item = f32>) -> Self {
        if mate.is_nan() {
            return Self::Miss;
        }
        Self::Rank(1 + non_mates.into_iter().filter(|&score| score >= mate).count())
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Cmc {
    /// Ascending.
    ranks: Vec<usize>,
    /// Latents that count against every rank.
    pub misses: usize,
    /// Latents left out of every rate.
    pub mateless: usize,
}

impl Cmc {
    pub fn new(outcomes: impl IntoIterator<Item = Outcome>) -> Self {
        let mut cmc = Self::default();
        for outcome in outcomes {
            match outcome {
                Outcome::Rank(rank) => cmc.ranks.push(rank),
                Outcome::Miss => cmc.misses += 1,
                Outcome::NoMate => cmc.mateless += 1,
            }
        }
        cmc.ranks.sort_unstable();
        cmc
    }

    /// The latents that have a mate in the gallery.
    pub fn mated(&self) -> usize {
        self.ranks.len() + self.misses
    }

    /// The latents whose mate is at `rank` or better.
    pub fn at(&self, rank: usize) -> Rate {
        Rate { count: self.ranks.partition_point(|&r| r <= rank), total: self.mated() }
    }

    /// The curve up to `last_rank`, with its pointwise 95% band. Empty without a mated latent.
    pub fn series(&self, name: impl Into<String>, last_rank: usize) -> Series {
        let rises = self.ranks.iter().copied().filter(|&rank| rank < last_rank);
        let mut ranks: Vec<usize> =
            [1].into_iter().chain(rises).chain([last_rank.max(1)]).collect();
        ranks.dedup();
        ranks.retain(|_| self.mated() > 0);
        Series::step(name, ranks.iter().map(|&rank| [rank as f64, self.at(rank).share()]))
            .band(ranks.iter().map(|&rank| self.at(rank).interval()))
    }

    /// Named curves on one chart. Long lists get a log scale, since the first ranks matter most.
    pub fn chart<'a>(
        curves: impl IntoIterator<Item = (&'a str, &'a Self)>,
        last_rank: usize,
    ) -> Chart {
        let ranks =
            Axis { log: last_rank > 50, ..Axis::count("Rank").range(1.0, last_rank.max(2) as f64) };
        let curves = curves
            .into_iter()
            .map(|(name, cmc)| cmc.series(format!("{name} (n = {})", cmc.mated()), last_rank));
        Chart::new("Cumulative match characteristic", ranks, Axis::percent("Mate at this rank or better").range(0.0, 1.0))
            .note("Bands are 95% Wilson intervals. Ties count against the mate, and a failed search is a miss.")
            .all_series(curves)
    }
}
