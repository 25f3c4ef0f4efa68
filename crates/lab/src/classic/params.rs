use engine::geometry::Rigid;
use engine::matching::{PairedMinutiae, pair_up};
use engine::print::{Minutia, MinutiaKind};
use serde::{Deserialize, Serialize};

/// The constants of the Hough, string and dynamic matchers. Lengths are analysis pixels and angles
/// radians. The papers give few values; these were chosen on the `plain` sets.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ClassicParams {
    pub max_rotation: f32,
    /// Pair endings only with endings, and bifurcations only with bifurcations.
    pub typed: bool,
    /// How many alignments are scored in full.
    pub poses: usize,
    /// The standard deviation between paired minutiae under a rigid motion.
    pub rigid_slack: f32,
    /// Added to the count of minutiae in an overlap, so that a small one proves little.
    pub doubt: f32,
    /// The scales that the Hough transform tries.
    pub scales: [f32; 3],
    /// The most that two anchors' ridges may lie apart, on average.
    pub ridge_tolerance: f32,
    /// The half side of the string matcher's box at the anchor, and its growth with the radius.
    pub box_side: f32,
    pub box_growth: f32,
    /// The share of a pair's error by which the box moves for the next pair.
    pub adaptation: f32,
    /// What the dynamic matcher pays, in pairs, for stretching the skin between neighbours by 100%.
    pub stiffness: f32,
    /// The standard deviation between paired minutiae after warping.
    pub warped_slack: f32,
    /// What the dynamic matcher pays, in pairs, for each minutia of the overlap that stays alone.
    pub unpaired: f32,
}

impl Default for ClassicParams {
    fn default() -> Self {
        Self {
            max_rotation: std::f32::consts::PI,
            typed: false,
            poses: 4,
            rigid_slack: 7.0,
            doubt: 12.0,
            scales: [0.94, 1.0, 1.06],
            ridge_tolerance: 3.0,
            box_side: 8.0,
            box_growth: 0.04,
            adaptation: 0.4,
            stiffness: 1.5,
            warped_slack: 4.0,
            unpaired: 0.1,
        }
    }
}

impl ClassicParams {
    pub(super) fn may_pair(&self, ours: &Minutia, theirs: &Minutia) -> bool {
        let unknown = [ours.kind, theirs.kind].contains(&MinutiaKind::Unknown);
        !self.typed || unknown || ours.kind == theirs.kind
    }

    pub(super) fn pairs(
        &self,
        carried: &[Minutia],
        theirs: &[Minutia],
        slack: f32,
    ) -> Vec<PairedMinutiae> {
        let mut pairs = pair_up(carried, theirs, slack);
        pairs.retain(|pair| self.may_pair(&carried[pair.probe], &theirs[pair.exemplar]));
        pairs
    }

    /// `pose`, fitted again to the minutiae that it pairs.
    pub(super) fn refitted(&self, pose: Rigid, ours: &[Minutia], theirs: &[Minutia]) -> Rigid {
        let pairs = self.pairs(&carried(ours, pose), theirs, self.rigid_slack);
        let ends: Vec<_> =
            pairs.iter().map(|pair| (ours[pair.probe].at, theirs[pair.exemplar].at)).collect();
        Rigid::fit(&ends).filter(|_| ends.len() > 3).unwrap_or(pose)
    }

    /// From 0 to 99, as in the dissertation: the pairs against the minutiae that could have paired.
    pub(super) fn share(&self, pairs: f32, counts: [usize; 2]) -> f32 {
        let [ours, theirs] = counts.map(|count| (count as f32).max(pairs) + self.doubt.max(1.0));
        99.0 * pairs.max(0.0) / (ours * theirs).sqrt()
    }
}

pub(super) fn carried(minutiae: &[Minutia], pose: Rigid) -> Vec<Minutia> {
    let carry = |m: &Minutia| Minutia {
        at: pose.apply(m.at),
        direction: m.direction.turned(pose.rotation),
        ..*m
    };
    minutiae.iter().map(carry).collect()
}
