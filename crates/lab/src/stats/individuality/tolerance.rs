//! How far a minutia moves and turns between two impressions of one finger.

use engine::geometry::Rigid;
use engine::print::Minutia;
use engine::stats::Sample;
use serde::{Deserialize, Serialize};

use super::Error;

/// The share of true correspondences that a tolerance admits (Prabhakar, 2001).
const ADMITTED: f64 = 0.975;

/// Two minutiae correspond when they are at most this far apart.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Tolerance {
    /// r₀, in pixels at 500 ppi.
    pub distance: f64,
    /// θ₀, in degrees.
    pub angle: f64,
}

impl Default for Tolerance {
    /// Prabhakar's (2001), from 450 pairs of live scans.
    fn default() -> Self {
        Self { distance: 15.0, angle: 22.5 }
    }
}

/// What is left between corresponding minutiae after the best rigid alignment of each pair.
#[derive(Debug, Clone, PartialEq)]
pub struct Displacements {
    /// In pixels at 500 ppi.
    pub distances: Sample,
    /// In degrees.
    pub angles: Sample,
    /// The mated pairs that had enough correspondences.
    pub pairs: usize,
    pub tolerance: Tolerance,
}

impl Displacements {
    /// Takes the corresponding minutiae of each mated pair.
    pub fn new(mated: &[Vec<(Minutia, Minutia)>]) -> Result<Self, Error> {
        let (mut distances, mut angles, mut pairs) = (Vec::new(), Vec::new(), 0);
        for pair in mated.iter().filter(|pair| pair.len() >= 3) {
            let places: Vec<_> = pair.iter().map(|(a, b)| (a.at, b.at)).collect();
            let Some(pose) = Rigid::fit(&places) else { continue };
            pairs += 1;
            for (a, b) in pair {
                distances.push(pose.apply(a.at).distance(b.at));
                angles
                    .push(a.direction.turned(pose.rotation).minus(b.direction).abs().to_degrees());
            }
        }
        let (distances, angles) = (Sample::new(distances), Sample::new(angles));
        let (distance, angle) = distances
            .quantile(ADMITTED)
            .zip(angles.quantile(ADMITTED))
            .ok_or(Error::TooFewCorrespondences)?;
        Ok(Self { distances, angles, pairs, tolerance: Tolerance { distance, angle } })
    }
}
