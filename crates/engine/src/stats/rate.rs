//! A count out of a total, with its confidence interval.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The standard normal deviate that leaves 2.5% above it.
pub const Z_95: f64 = 1.959_963_984_540_054;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rate {
    pub count: usize,
    pub total: usize,
}

impl Rate {
    /// How many of the trials are true.
    pub fn of(trials: impl IntoIterator<Item = bool>) -> Self {
        trials.into_iter().fold(Self::default(), |r, hit| Self {
            count: r.count + usize::from(hit),
            total: r.total + 1,
        })
    }

    /// From 0 to 1; 0 when there were no trials.
    pub fn share(self) -> f64 {
        self.count as f64 / self.total.max(1) as f64
    }

    /// Wilson's (1927) 95% interval, which stays sound near 0 and 1. It takes the trials as independent.
    pub fn interval(self) -> [f64; 2] {
        let (hits, n, z2) = (self.count as f64, self.total as f64, Z_95 * Z_95);
        let centre = (hits + z2 / 2.0) / (n + z2);
        let half = Z_95 * (hits * (1.0 - self.share()) + z2 / 4.0).sqrt() / (n + z2);
        [
            if self.count == 0 { 0.0 } else { centre - half },
            if self.count == self.total { 1.0 } else { centre + half },
        ]
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.total == 0 {
            return f.write_str("no cases");
        }
        write!(f, "{:.2}% ({} of {})", 100.0 * self.share(), self.count, self.total)
    }
}
