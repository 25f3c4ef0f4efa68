//! Hypothesise and test by randomised RANSAC (Yoon, 2014).

use std::f32::consts::PI;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::residual::{Coefficients, Normal, Residuals, TERMS};
use super::{Element, FlowFit, GroupParams, group_elements};
use crate::print::{Mask, SingularPoints};
use crate::progress::{Cancelled, Progress};

/// Trials between two looks at the stopping rule. Fixed, so that threads cannot change the result.
const ROUND: usize = 16;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RansacParams {
    pub groups: GroupParams,
    /// How far an element may differ from a fit and agree with it, in radians (Yoon).
    pub tolerance: f32,
    /// The most trials, shared among the placements of the singular points.
    pub trials: usize,
    /// The most groups that one trial draws. Drawn by area, those left over are small.
    pub draws: usize,
    /// The chance of one clean sample at which the search stops early.
    pub certainty: f32,
    /// Two fits are one hypothesis if their root mean square difference is less, in radians.
    pub distinct: f32,
}

impl Default for RansacParams {
    fn default() -> Self {
        Self {
            groups: GroupParams::default(),
            tolerance: PI / 8.0,
            trials: 320,
            draws: 48,
            certainty: 0.999,
            distinct: PI / 36.0,
        }
    }
}

/// The elements as seen under one placement of the singular points.
struct Problem<'a> {
    singular: &'a SingularPoints,
    residuals: Residuals,
    groups: Vec<(Vec<usize>, Normal)>,
}

/// The `count` distinct fits with the largest consensus, best first; fewer if there are no more.
/// `elements` of one block must be adjacent.
pub fn ransac(
    elements: &[Element],
    placements: &[SingularPoints],
    region: &Mask,
    (count, seed): (usize, u64),
    params: &RansacParams,
    progress: &Progress,
) -> Result<Vec<FlowFit>, Cancelled> {
    let problems: Vec<Problem> =
        placements.par_iter().map(|singular| Problem::new(elements, singular, params)).collect();
    let blocks = block_numbers(elements);
    let mut fits: Vec<FlowFit> = Vec::new();
    for first in (0..params.trials).step_by(ROUND).filter(|_| !problems.is_empty()) {
        progress.check()?;
        fits.par_extend((first..first + ROUND).into_par_iter().filter_map(|trial| {
            let mut random =
                Pcg64Mcg::seed_from_u64(seed.wrapping_mul(1_000_003).wrapping_add(trial as u64));
            let problem = &problems[trial % problems.len()];
            let coefficients = problem.trial(elements, &blocks, params, &mut random)?;
            problem.polished(elements, coefficients, region, params.tolerance)
        }));
        let clean =
            fits.iter().map(|fit| fit.support).fold(0.0, f32::max).min(0.999).powi(TERMS as i32);
        // Each hypothesis asked for, and each placement, gets its own chance of a clean sample.
        let needed =
            (1.0 - params.certainty).ln() / (-clean).ln_1p() * count.max(problems.len()) as f32;
        if clean > 0.0 && (first + ROUND) as f32 >= needed {
            break;
        }
    }
    fits.sort_by(|a, b| b.support.total_cmp(&a.support));
    Ok(distinct(fits, elements, count, params.distinct))
}

fn block_numbers(elements: &[Element]) -> Vec<usize> {
    let blocks = elements.chunk_by(|a, b| a.block() == b.block());
    blocks
        .enumerate()
        .flat_map(|(number, block)| std::iter::repeat_n(number, block.len()))
        .collect()
}

impl<'a> Problem<'a> {
    fn new(elements: &[Element], singular: &'a SingularPoints, params: &RansacParams) -> Self {
        let residuals = Residuals::new(elements, singular);
        let with_normal = |members: Vec<usize>| {
            let normal = residuals.normal(&members);
            (members, normal)
        };
        let groups = group_elements(elements, singular, &params.groups)
            .into_iter()
            .map(with_normal)
            .collect();
        Self { singular, residuals, groups }
    }

    /// The groups in a random order, the larger ones tending to come first.
    fn shuffled(&self, random: &mut Pcg64Mcg) -> Vec<(f32, usize)> {
        let arrival = |(index, (members, _)): (usize, &(Vec<usize>, Normal))| {
            (-(1.0 - random.random::<f32>()).ln() / members.len() as f32, index)
        };
        let mut order: Vec<(f32, usize)> = self.groups.iter().enumerate().map(arrival).collect();
        order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        order
    }

    /// Grows one sample group by group, and returns the fit that had the largest consensus.
    fn trial(
        &self,
        elements: &[Element],
        blocks: &[usize],
        params: &RansacParams,
        random: &mut Pcg64Mcg,
    ) -> Option<Coefficients> {
        let least = (2.0 * params.tolerance).cos();
        let (mut sample, mut normal) = (Vec::new(), Normal::default());
        let (mut taken, mut agreement) = (vec![false; elements.len()], Vec::new());
        let (mut best, mut draws) = (None::<(f32, Coefficients)>, 0);
        for (_, group) in self.shuffled(random) {
            let (members, group_normal) = &self.groups[group];
            if members.iter().any(|&index| taken[blocks[index]]) {
                continue;
            }
            draws += 1;
            let mut grown = normal.clone();
            grown.add(group_normal);
            if sample.len() + members.len() > TERMS {
                let fit = grown.solve();
                self.residuals.test(&fit, &mut agreement);
                // The pre-test: a fit must explain its own sample before the rest is counted.
                let explains =
                    |members: &[usize]| members.iter().all(|&index| agreement[index] >= least);
                if draws > params.draws || !explains(&sample) {
                    break;
                } else if !explains(members) {
                    continue;
                }
                let agreeing = elements
                    .iter()
                    .zip(&agreement)
                    .map(|(e, &cos)| if cos >= least { e.strength } else { 0.0 });
                let consensus: f32 = agreeing.sum();
                if best.is_none_or(|(largest, _)| consensus > largest) {
                    best = Some((consensus, fit));
                }
            }
            normal = grown;
            sample.extend(members);
            members.iter().for_each(|&index| taken[blocks[index]] = true);
        }
        best.map(|(_, fit)| fit)
    }

    /// Fits again to the whole consensus, unless that gives the residual a singular point.
    fn polished(
        &self,
        elements: &[Element],
        fit: Coefficients,
        region: &Mask,
        tolerance: f32,
    ) -> Option<FlowFit> {
        let tested = |fit| FlowFit::of(elements, self.singular, &self.residuals, fit, tolerance);
        let rough = tested(fit);
        let fine = tested(self.residuals.normal(&rough.consensus).solve());
        [fine, rough].into_iter().find(|fit| !fit.model.has_stray_singularity(region))
    }
}

/// Keeps the first `count` fits that differ from all kept before them.
fn distinct(
    fits: Vec<FlowFit>,
    elements: &[Element],
    count: usize,
    least_difference: f32,
) -> Vec<FlowFit> {
    let mut kept: Vec<(FlowFit, Vec<_>)> = Vec::new();
    for fit in fits {
        if kept.len() == count {
            break;
        }
        let probes = elements.iter().step_by(elements.len().div_ceil(150).max(1));
        let flow: Vec<_> = probes.map(|element| fit.model.orientation(element.at)).collect();
        let differs = |(_, other): &(FlowFit, Vec<_>)| {
            let squares: f32 =
                flow.iter().zip(other).map(|(here, &there)| here.minus(there).powi(2)).sum();
            squares >= least_difference.powi(2) * flow.len() as f32
        };
        if kept.iter().all(differs) {
            kept.push((fit, flow));
        }
    }
    kept.into_iter().map(|(fit, _)| fit).collect()
}
