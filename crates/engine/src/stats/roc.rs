//! Verification errors: the receiver operating characteristic and the equal error rate.

use super::{Rate, Sample};

/// The errors made by accepting every score at or above a threshold.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct OperatingPoint {
    pub threshold: f64,
    pub false_accepts: Rate,
    pub false_rejects: Rate,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Roc {
    genuine: Sample,
    impostor: Sample,
}

impl Roc {
    /// `None` unless there are scores of both kinds.
    pub fn new(genuine: Sample, impostor: Sample) -> Option<Self> {
        (!genuine.is_empty() && !impostor.is_empty()).then_some(Self { genuine, impostor })
    }

    pub fn at(&self, threshold: f64) -> OperatingPoint {
        let (false_accepts, false_rejects) =
            (self.impostor.at_least(threshold), self.genuine.below(threshold));
        OperatingPoint { threshold, false_accepts, false_rejects }
    }

    /// The most accepting point with at most this share of false accepts.
    pub fn at_false_accepts(&self, share: f64) -> OperatingPoint {
        self.at(self.impostor.threshold_for(share).unwrap_or(f64::INFINITY))
    }

    /// The corners of the curve, from accepting nothing to accepting everything.
    pub fn points(&self) -> Vec<OperatingPoint> {
        let mut genuine = self.genuine.values().to_vec();
        genuine.dedup();
        // Between two genuine scores only the false accepts change, so the curve is straight there.
        let corners = genuine.into_iter().rev().flat_map(|score| [score.next_up(), score]);
        corners.chain([f64::NEG_INFINITY]).map(|threshold| self.at(threshold)).collect()
    }

    /// The rate at which both errors are equal, interpolated along the curve.
    pub fn equal_error_rate(&self) -> f64 {
        let mut before = (0.0, 1.0);
        for point in self.points() {
            let (accepts, rejects) = (point.false_accepts.share(), point.false_rejects.share());
            if accepts >= rejects {
                let (gap_before, gap_after) = (before.1 - before.0, accepts - rejects);
                return before.0 + (accepts - before.0) * gap_before / (gap_before + gap_after);
            }
            before = (accepts, rejects);
        }
        1.0
    }

    /// The corners, from the least rate of false accepts that the impostors can show.
    pub fn measurable_points(&self) -> Vec<OperatingPoint> {
        let mut points = self.points();
        let first = points.partition_point(|point| point.false_accepts.count == 0);
        let last_clean = points.drain(..first).next_back();
        let one = Rate { count: 1, total: self.impostor.len() };
        let start = last_clean.map(|point| OperatingPoint { false_accepts: one, ..point });
        let start = start.filter(|_| {
            self.impostor.values().last().is_some_and(|&top| self.impostor.at_least(top) == one)
        });
        start.into_iter().chain(points).collect()
    }
}
