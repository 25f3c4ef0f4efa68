//! A set of numbers: its moments, quantiles, density, and its distance from another.

use std::f64::consts::{PI, TAU};

use super::Rate;

/// The points of a density curve.
const GRID: usize = 256;

/// Finite values in ascending order.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Sample(Vec<f64>);

impl Sample {
    /// Values that are not finite are left out.
    pub fn new(values: impl IntoIterator<Item = impl Into<f64>>) -> Self {
        let mut values: Vec<f64> =
            values.into_iter().map(Into::into).filter(|v| v.is_finite()).collect();
        values.sort_unstable_by(f64::total_cmp);
        Self(values)
    }

    pub fn values(&self) -> &[f64] {
        &self.0
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn mean(&self) -> Option<f64> {
        (!self.is_empty()).then(|| self.0.iter().sum::<f64>() / self.len() as f64)
    }

    /// The standard deviation, with n - 1 in the denominator.
    pub fn deviation(&self) -> Option<f64> {
        let mean = self.mean().filter(|_| self.len() > 1)?;
        Some(
            (self.0.iter().map(|v| (v - mean).powi(2)).sum::<f64>() / (self.len() - 1) as f64)
                .sqrt(),
        )
    }

    /// The value with this share of the sample below it, interpolated.
    pub fn quantile(&self, share: f64) -> Option<f64> {
        let place = share.clamp(0.0, 1.0) * self.len().checked_sub(1)? as f64;
        let (below, above) = (self.0[place.floor() as usize], self.0[place.ceil() as usize]);
        Some(below + (above - below) * place.fract())
    }

    /// The values at or above a threshold.
    pub fn at_least(&self, threshold: f64) -> Rate {
        Rate { count: self.len() - self.below(threshold).count, total: self.len() }
    }

    pub fn below(&self, threshold: f64) -> Rate {
        Rate { count: self.0.partition_point(|&v| v < threshold), total: self.len() }
    }

    /// The lowest threshold that at most this share of the values reach.
    pub fn threshold_for(&self, share: f64) -> Option<f64> {
        let allowed = (share * self.len() as f64 + 1e-9) as usize;
        self.0.iter().rev().nth(allowed).map(|v| v.next_up()).or(self.0.first().copied())
    }

    /// The width of a Gaussian kernel by Silverman's (1986) rule. `None` unless the values differ.
    pub fn bandwidth(&self) -> Option<f64> {
        let deviation = self.deviation().filter(|&d| d > 0.0 && d.is_finite())?;
        let robust = (self.quantile(0.75)? - self.quantile(0.25)?) / 1.34;
        Some(
            0.9 * if robust > 0.0 { robust.min(deviation) } else { deviation }
                * (self.len() as f64).powf(-0.2),
        )
    }

    /// The Gaussian kernel density at one value.
    pub fn density_at(&self, at: f64, bandwidth: f64) -> f64 {
        let near =
            &self.0[self.below(at - 6.0 * bandwidth).count..self.below(at + 6.0 * bandwidth).count];
        let sum: f64 = near.iter().map(|v| (-0.5 * ((v - at) / bandwidth).powi(2)).exp()).sum();
        sum / (self.len().max(1) as f64 * bandwidth * TAU.sqrt())
    }

    /// The kernel density as a curve of `[value, density]`. Empty unless the values differ.
    pub fn density(&self) -> Vec<[f64; 2]> {
        let (Some(bandwidth), Some(least), Some(most)) =
            (self.bandwidth(), self.0.first(), self.0.last())
        else {
            return Vec::new();
        };
        // A kernel narrower than the grid would fall between its points.
        let bandwidth = bandwidth.max((most - least) / GRID as f64);
        let (from, span) = (least - 3.0 * bandwidth, most - least + 6.0 * bandwidth);
        (0..=GRID)
            .map(|i| from + span * i as f64 / GRID as f64)
            .map(|at| [at, self.density_at(at, bandwidth)])
            .collect()
    }

    /// The two-sample Kolmogorov-Smirnov test: the widest gap between the distribution functions,
    /// and its asymptotic two-sided p-value. `None` if either sample is empty.
    pub fn kolmogorov_smirnov(&self, other: &Self) -> Option<(f64, f64)> {
        if self.is_empty() || other.is_empty() {
            return None;
        }
        let gaps = self
            .0
            .iter()
            .chain(&other.0)
            .map(|&v| (self.below(v).share() - other.below(v).share()).abs());
        let gap = gaps.fold(0.0, f64::max);
        let (n, m) = (self.len() as f64, other.len() as f64);
        Some((gap, kolmogorov_tail(gap * (n * m / (n + m)).sqrt())))
    }
}

/// The upper tail of Kolmogorov's distribution, by whichever of its two series converges at once.
fn kolmogorov_tail(x: f64) -> f64 {
    let terms = (1..=6).map(f64::from);
    if x <= 0.0 {
        1.0
    } else if x < 1.0 {
        1.0 - TAU.sqrt() / x
            * terms.map(|k| (-((2.0 * k - 1.0) * PI / x).powi(2) / 8.0).exp()).sum::<f64>()
    } else {
        2.0 * terms.map(|k| (-1f64).powf(k - 1.0) * (-2.0 * (k * x).powi(2)).exp()).sum::<f64>()
    }
}
