//! Which hypotheses are worth an examiner's look, and where two of them part.

use std::f32::consts::FRAC_PI_8;

use super::Analysis;
use crate::print::Mask;

/// Two flows part where they differ by more than an element may differ from its fit.
const APART: f32 = FRAC_PI_8;
/// A hypothesis is a rival if it parts from each better one over this share of the mark.
const LEAST_SHARE: f32 = 0.15;
const MOST_FOR_A_MARK: usize = 3;

/// A hypothesis that truly differs from the better ones. All are indices into
/// [`Analysis::hypotheses`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rival {
    pub hypothesis: usize,
    /// The lesser hypotheses that are nearest to it. A search uses them too.
    pub variants: Vec<usize>,
}

/// Where the flows of two hypotheses part.
#[derive(Debug, Clone, PartialEq)]
pub struct Departure {
    pub area: Mask,
    /// Of the skin that both read, from 0 to 1.
    pub share: f32,
}

impl Analysis {
    /// Each mark's best hypothesis and its few real rivals, in the order of the hypotheses.
    pub fn rivals(&self) -> Vec<Rival> {
        let mut rivals: Vec<Rival> = Vec::new();
        for (index, hypothesis) in self.hypotheses.iter().enumerate() {
            let share = |other| self.departure(other, index).map_or(0.0, |found| found.share);
            let better: Vec<(f32, &mut Rival)> = (rivals.iter_mut())
                .filter(|rival| self.hypotheses[rival.hypothesis].mark == hypothesis.mark)
                .map(|rival| (share(rival.hypothesis), rival))
                .collect();
            let is_full = better.len() >= MOST_FOR_A_MARK;
            match better.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((share, nearest)) if is_full || share < LEAST_SHARE => {
                    nearest.variants.push(index)
                }
                _ => rivals.push(Rival { hypothesis: index, variants: Vec::new() }),
            }
        }
        rivals
    }

    /// `None` for hypotheses that share no skin, as those of separate marks.
    pub fn departure(&self, one: usize, other: usize) -> Option<Departure> {
        let (one, other) = (self.hypotheses.get(one)?, self.hypotheses.get(other)?);
        let (own, theirs) = (self.marks.get(one.mark)?, self.marks.get(other.mark)?);
        if one.mark != other.mark && own.crossed_by != Some(other.mark) {
            return None;
        }
        let shared = one.flow.map(|at, _| own.region.contains(at) && theirs.region.contains(at));
        let angle = |at| one.flow.orientation(at).minus(other.flow.orientation(at)).abs();
        let area = shared.map(|at, &is_shared| is_shared && angle(at) > APART);
        (shared.area() > 0.0).then(|| Departure { share: area.area() / shared.area(), area })
    }
}
