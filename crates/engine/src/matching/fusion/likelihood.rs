//! Prabhakar's (2001) fusion of scores: the Neyman-Pearson ratio of Parzen densities.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::learn::Stored;
use crate::stats::{JointDensity, Kernel, Sample};

/// Selection tries every subset, and a density in more dimensions needs more scores than labs have.
pub const MOST_COLUMNS: usize = 6;
const FEWEST_SCORES: usize = 5;
/// The window's width over that of Scott's rule. Errors are made in the tails, where a few stray
/// scores would otherwise shape the ratio.
const SMOOTHING: f64 = 2.5;
/// Scores are compressed from three times this many of the impostors' standard deviations. With a
/// later start, the genuine scores' spread makes the window too wide for the impostors' peak;
/// with an earlier one, the ratio leans towards genuine.
const SPREAD: f32 = 0.7;
/// Class separation is averaged over at most this many scores of each kind.
const SEPARATION_SAMPLES: usize = 1000;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum FusionError {
    #[error(
        "fusion needs at least {FEWEST_SCORES} genuine and {FEWEST_SCORES} impostor comparisons"
    )]
    TooFew,
    #[error("fusion takes from 1 to {MOST_COLUMNS} scores a comparison, each a finite number")]
    Columns,
    #[error("the fusion model needs scores of `{0}`, which are not available here")]
    Unavailable(String),
    #[error(transparent)]
    Model(#[from] crate::learn::Error),
}

/// The scores that several matchers, impressions or fingers gave to one comparison.
#[derive(Debug, Clone, PartialEq)]
pub struct Scored {
    pub scores: Vec<f32>,
    pub genuine: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rule {
    /// The base-10 logarithm of the genuine density over the impostor density.
    LikelihoodRatio,
    /// Of the scores, each scaled so that its training range is 0 to 1.
    Sum,
    Product,
}

impl Rule {
    pub const ALL: [Self; 3] = [Self::LikelihoodRatio, Self::Sum, Self::Product];

    pub fn name(self) -> &'static str {
        ["likelihood ratio", "sum rule", "product rule"][self as usize]
    }
}

/// One source of scores, and how its values were spread in training.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Column {
    name: String,
    /// Its place among the scores that training was given.
    place: usize,
    range: (f32, f32),
    /// The impostors' median, and [`SPREAD`] times their standard deviation.
    usual: (f32, f32),
}

impl Column {
    /// Linear among the impostors and logarithmic far above them, so that one window suits both
    /// the narrow impostor peak and the wide spread of genuine scores.
    fn compressed(&self, score: f32) -> f32 {
        ((score.max(self.range.0) - self.usual.0) / (3.0 * self.usual.1)).asinh()
    }

    fn scaled(&self, score: f32) -> f32 {
        ((score - self.range.0) / (self.range.1 - self.range.0).max(1e-6)).max(0.0)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fusion {
    columns: Vec<Column>,
    genuine: JointDensity,
    impostor: JointDensity,
}

impl Stored for Fusion {
    const KIND: &'static str = "fusion model";
    const VERSION: u32 = 1;
}

impl Fusion {
    /// Fits the scores at the places `chosen`. `names` has a name for every place.
    pub fn fit(
        names: &[String],
        chosen: &[usize],
        training: &[&Scored],
    ) -> Result<Self, FusionError> {
        let sound = |row: &&Scored| {
            row.scores.len() == names.len() && row.scores.iter().all(|score| score.abs() < 1e15)
        };
        let known = chosen.iter().all(|&place| place < names.len());
        if !(known && (1..=MOST_COLUMNS).contains(&chosen.len()) && training.iter().all(sound)) {
            return Err(FusionError::Columns);
        }
        let of = |genuine: bool| training.iter().filter(move |row| row.genuine == genuine);
        let rarer = of(true).count().min(of(false).count());
        if rarer < FEWEST_SCORES {
            return Err(FusionError::TooFew);
        }
        let column = |&place: &usize| {
            let all = Sample::new(training.iter().map(|row| row.scores[place]));
            let impostors = Sample::new(of(false).map(|row| row.scores[place]));
            let [least, most, median, deviation] = [
                all.quantile(0.0),
                all.quantile(1.0),
                impostors.quantile(0.5),
                impostors.deviation(),
            ]
            .map(|value| value.unwrap_or(0.0) as f32);
            let usual = (median, (SPREAD * deviation).max(1e-3 * (most - least)).max(1e-9));
            Column { name: names[place].clone(), place, range: (least, most), usual }
        };
        let columns: Vec<Column> = chosen.iter().map(column).collect();
        let [genuine, impostor] = [true, false].map(|kind| {
            let point =
                |row: &&Scored| columns.iter().map(|c| c.compressed(row.scores[c.place])).collect();
            of(kind).map(point).collect::<Vec<Vec<f32>>>()
        });
        // With one window for both, neither density wins far from the data just by being wider.
        let width = SMOOTHING * (rarer as f64).powf(-1.0 / (chosen.len() + 4) as f64);
        let window =
            Kernel::shaped_as(&[&genuine, &impostor], width).ok_or(FusionError::Columns)?;
        Ok(Self {
            genuine: JointDensity::new(&genuine, window.clone()),
            impostor: JointDensity::new(&impostor, window),
            columns,
        })
    }

    /// Every subset of the scores with its class separation, the best separated first.
    pub fn subsets(
        names: &[String],
        training: &[&Scored],
    ) -> Result<Vec<(Self, f32)>, FusionError> {
        if !(1..=MOST_COLUMNS).contains(&names.len()) {
            return Err(FusionError::Columns);
        }
        let fit = |members: usize| {
            let chosen: Vec<usize> =
                (0..names.len()).filter(|place| members >> place & 1 == 1).collect();
            let fusion = Self::fit(names, &chosen, training)?;
            let separation = fusion.separation(training);
            Ok((fusion, separation))
        };
        let mut all: Vec<_> =
            (1..1 << names.len()).into_par_iter().map(fit).collect::<Result<_, FusionError>>()?;
        all.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(all)
    }

    /// The fusion of the subset that separates the classes best.
    pub fn select(names: &[String], training: &[&Scored]) -> Result<Self, FusionError> {
        let best = Self::subsets(names, training)?.into_iter().next();
        best.map(|(fusion, _)| fusion).ok_or(FusionError::Columns)
    }

    /// The integral of the absolute difference between the two densities, from 0 to 2. It equals
    /// the difference between the classes' mean signs of the log ratio, which needs no grid.
    pub fn separation(&self, rows: &[&Scored]) -> f32 {
        let mean_sign = |genuine: bool| {
            let own: Vec<_> = rows.iter().filter(|row| row.genuine == genuine).collect();
            let some = own.iter().step_by(own.len().div_ceil(SEPARATION_SAMPLES).max(1));
            let signs = some.map(|row| self.fuse_row(Rule::LikelihoodRatio, row).signum());
            Sample::new(signs).mean().unwrap_or(0.0) as f32
        };
        mean_sign(true) - mean_sign(false)
    }

    /// The names of the scores that [`Self::fuse`] takes, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|column| column.name.as_str())
    }

    pub fn fuse(&self, rule: Rule, scores: &[f32]) -> f32 {
        let each = self.columns.iter().zip(scores);
        match rule {
            Rule::Sum => each.map(|(column, &score)| column.scaled(score)).sum(),
            Rule::Product => each.map(|(column, &score)| column.scaled(score)).product(),
            Rule::LikelihoodRatio => {
                let point: Vec<f32> =
                    each.map(|(column, &score)| column.compressed(score)).collect();
                (self.genuine.log_at(&point) - self.impostor.log_at(&point))
                    * std::f32::consts::LOG10_E
            }
        }
    }

    /// As [`Self::fuse`], for a row laid out like those of training.
    pub fn fuse_row(&self, rule: Rule, row: &Scored) -> f32 {
        let scores = self.columns.iter().filter_map(|column| row.scores.get(column.place).copied());
        self.fuse(rule, &scores.collect::<Vec<_>>())
    }
}
