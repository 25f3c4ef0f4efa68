//! How likely a gallery without the source is to hold a print that scores as high.

use rayon::prelude::*;

use super::hits::Hit;
use crate::matching::{Depth, Probe, STRANGERS, Stage, stranger};
use crate::stats::Tail;

/// A row stands out when its chance is under this.
pub const STANDS_OUT: f32 = 0.01;

/// Among the best of a larger gallery, this many scores show the tail.
const ENOUGH_OF_THE_BEST: usize = 30;

/// Estimated from each mark's own final scores, so it covers every mark, scale and view that was tried.
/// Each tail comes with the share of its scores that are the gallery's.
#[derive(Default)]
pub(super) struct Chances(Vec<(Tail, f64)>);

impl Chances {
    /// From a matcher's scores of every print.
    pub fn of_scores(scores: impl IntoIterator<Item = f32>) -> Self {
        Self(vec![(Tail::of(scores), 1.0)])
    }

    /// `hits` have their final scores, and are the best of more if the list `is_cut`.
    pub fn of_hits(hits: &[Hit], is_cut: bool, probe: &Probe, depth: Depth) -> Self {
        // Minutiae alone score differently from ridges, so each kind has a tail of its own.
        let tail = |by_ridges: bool| {
            let alike = hits.iter().filter(|hit| hit.by_ridges == by_ridges);
            let mut scores: Vec<f32> = alike.map(|hit| hit.score).collect();
            let own = Some(scores.len()).filter(|&own| own > 0)?;
            if !is_cut || own < ENOUGH_OF_THE_BEST {
                let score = |number| {
                    Some(
                        probe
                            .rescore((depth, Stage::FullTrace), stranger(number, by_ridges)?, 0)
                            .score,
                    )
                };
                scores.par_extend((own..STRANGERS).into_par_iter().filter_map(score));
            }
            let share = own as f64 / scores.len() as f64;
            Some((Tail::of(scores), share))
        };
        Self([true, false].into_iter().filter_map(tail).collect())
    }

    /// Each further mark of the image is one more try.
    pub fn add(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn of(&self, score: f32) -> f32 {
        let expected: f64 = self.0.iter().map(|(tail, share)| share * tail.expected(score)).sum();
        -(-expected).exp_m1() as f32
    }
}
