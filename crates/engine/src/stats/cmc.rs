//! The cumulative match characteristic: how often the mate is among the first candidates.

use serde::{Deserialize, Serialize};

use super::Rate;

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

    /// The first rank, the last, and those between at which the curve rises. Empty without a mated
    /// latent.
    pub fn corners(&self, last_rank: usize) -> Vec<usize> {
        let rises = self.ranks.iter().copied().filter(|&rank| rank < last_rank);
        let mut ranks: Vec<usize> =
            [1].into_iter().chain(rises).chain([last_rank.max(1)]).collect();
        ranks.dedup();
        ranks.retain(|_| self.mated() > 0);
        ranks
    }
}
