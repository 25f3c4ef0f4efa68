//! Every print of a set against every other.

use rayon::prelude::*;

use crate::matching::Matcher;
use crate::progress::{Cancelled, Progress};

/// The score of the prints at places `a` and `b`, with `a < b`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PairScore {
    pub a: usize,
    pub b: usize,
    pub score: f32,
}

/// Scores every unordered pair. A score is the mean of both orders, so it is symmetric.
pub fn all_pairs<M: Matcher>(
    matcher: &M,
    features: &[M::Features],
    progress: &Progress,
) -> Result<Vec<PairScore>, Cancelled> {
    let count = features.len();
    progress.start(count * count.saturating_sub(1) / 2);
    let pairs = (0..count)
        .into_par_iter()
        .flat_map(|a| (a + 1..count).into_par_iter().map(move |b| (a, b)));
    let score = |(a, b): (usize, usize)| {
        progress.check()?;
        let one_way = |from: usize, to: usize| matcher.score(&features[from], &features[to]);
        let score = (one_way(a, b) + one_way(b, a)) / 2.0;
        progress.advance(1);
        Ok(PairScore { a, b, score })
    };
    pairs.map(score).collect()
}
