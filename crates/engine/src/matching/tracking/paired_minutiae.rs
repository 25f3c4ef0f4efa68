//! One-to-one pairs of minutiae, once the latent's have been carried onto the exemplar.

use super::tracker::bell;
use crate::print::Minutia;

/// The standard deviation between paired directions, in radians.
const TWIST: f32 = 0.3;

#[derive(Debug, Clone, Copy)]
pub struct PairedMinutiae {
    pub probe: usize,
    pub exemplar: usize,
    /// From 0 to 1, by nearness in place and direction.
    pub closeness: f32,
}

/// The closest pairs first. `slack` is the standard deviation between paired places, in pixels.
pub fn pair_up(carried: &[Minutia], exemplar: &[Minutia], slack: f32) -> Vec<PairedMinutiae> {
    let mut pairs = Vec::new();
    for (probe, ours) in carried.iter().enumerate() {
        for (exemplar, theirs) in exemplar.iter().enumerate() {
            let gap = ours.at - theirs.at;
            let square = gap.dot(gap) / (slack * slack);
            if square < 6.0 {
                let closeness =
                    bell(square + (ours.direction.minus(theirs.direction) / TWIST).powi(2));
                pairs.extend((closeness > 0.05).then_some(PairedMinutiae {
                    probe,
                    exemplar,
                    closeness,
                }));
            }
        }
    }
    pairs.sort_by(|a, b| b.closeness.total_cmp(&a.closeness));
    let (mut ours_free, mut theirs_free) = (vec![true; carried.len()], vec![true; exemplar.len()]);
    pairs.retain(|pair| {
        let free = ours_free[pair.probe] && theirs_free[pair.exemplar];
        if free {
            (ours_free[pair.probe], theirs_free[pair.exemplar]) = (false, false);
        }
        free
    });
    pairs
}
