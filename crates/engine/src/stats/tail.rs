//! The upper tail of one mark's scores against strangers, from its highest scores.

/// The most scores that the tail is fitted to, and the largest share of all that they may be.
const FITTED: usize = 40;
const FITTED_SHARE: usize = 3;
/// The most impressions of the source that can be told from the strangers.
const MOST_OF_SOURCE: usize = 100;
/// No group is set aside on the word of fewer scores than this.
const FEWEST_LEFT: usize = 48;
/// A print that fewer strangers than this would reach may be the source's, and stays out of the fit.
const APART: f64 = 0.05;

/// An exponential tail above the lowest of the fitted scores.
#[derive(Debug, Clone, PartialEq)]
pub struct Tail {
    /// Highest first.
    strangers: Vec<f32>,
    /// The mean excess of the fitted scores.
    spread: f64,
    fitted: usize,
}

impl Tail {
    /// The highest score never takes part, nor any group that lies far above the rest.
    pub fn of(scores: impl IntoIterator<Item = f32>) -> Self {
        let mut scores: Vec<f32> = scores.into_iter().filter(|score| score.is_finite()).collect();
        scores.sort_unstable_by(|a, b| b.total_cmp(a));
        // Copies of one print are one draw.
        scores.dedup();
        let apart =
            |&count: &usize| Self::fit(&scores[count..]).expected(scores[count - 1]) < APART;
        let leading =
            (2..=MOST_OF_SOURCE.min(scores.len().saturating_sub(FEWEST_LEFT))).rev().find(apart);
        Self::fit(scores.get(leading.unwrap_or(1)..).unwrap_or_default())
    }

    fn fit(strangers: &[f32]) -> Self {
        let fitted = FITTED.min(strangers.len() / FITTED_SHARE);
        let excess: f32 = strangers[..fitted].iter().map(|score| score - strangers[fitted]).sum();
        Self { strangers: strangers.to_vec(), spread: f64::from(excess) / fitted as f64, fitted }
    }

    /// How many strangers, among as many as gave the scores, are expected to reach `score`.
    pub fn expected(&self, score: f32) -> f64 {
        match self.strangers.get(self.fitted).filter(|&&floor| self.fitted > 0 && score > floor) {
            Some(floor) => {
                // A spread that rests on few scores is uncertain, which makes the tail heavier.
                let shape = (self.fitted as f64).recip();
                let excess = f64::from(score - floor) / self.spread;
                (self.fitted + 1) as f64 * (1.0 + shape * excess).powf(-shape.recip())
            }
            None => (1 + self.strangers.partition_point(|&other| other >= score)) as f64,
        }
    }
}
