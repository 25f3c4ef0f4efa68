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

/// What one trial drew, and what came of it. Elements are given by their indices.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Trial {
    /// The elements that its best fit was made from.
    pub sample: Vec<usize>,
    /// Those of the groups that it drew and the pre-test turned away.
    pub refused: Vec<usize>,
    /// `None` if no sample passed the pre-test.
    pub fit: Option<FlowFit>,
    /// False if the fit needs a core or delta that its placement has not.
    pub is_plausible: bool,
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
    let trials = ransac_trials(elements, placements, region, (count, seed), params, progress)?;
    let plausible = trials.into_iter().filter(|trial| trial.is_plausible);
    let mut fits: Vec<FlowFit> = plausible.filter_map(|trial| trial.fit).collect();
    fits.sort_by(|a, b| b.support.total_cmp(&a.support));
    Ok(distinct(fits, elements, count, params.distinct))
}

/// The trials from which [`ransac`] chooses, in their order.
pub fn ransac_trials(
    elements: &[Element],
    placements: &[SingularPoints],
    region: &Mask,
    (count, seed): (usize, u64),
    params: &RansacParams,
    progress: &Progress,
) -> Result<Vec<Trial>, Cancelled> {
    let problems: Vec<Problem> =
        placements.par_iter().map(|singular| Problem::new(elements, singular, params)).collect();
    let blocks = block_numbers(elements);
    let mut trials: Vec<Trial> = Vec::new();
    for first in (0..params.trials).step_by(ROUND).filter(|_| !problems.is_empty()) {
        progress.check()?;
        trials.par_extend((first..first + ROUND).into_par_iter().map(|trial| {
            let mut random =
                Pcg64Mcg::seed_from_u64(seed.wrapping_mul(1_000_003).wrapping_add(trial as u64));
            let problem = &problems[trial % problems.len()];
            let (drawn, best) = problem.trial(elements, &blocks, params, &mut random);
            let Some(best) = best else { return drawn };
            let (fit, is_plausible) = problem.polished(elements, best, region, params.tolerance);
            Trial { fit: Some(fit), is_plausible, ..drawn }
        }));
        let fits = trials.iter().filter(|trial| trial.is_plausible).flat_map(|trial| &trial.fit);
        let clean = fits.map(|fit| fit.support).fold(0.0, f32::max).min(0.999).powi(TERMS as i32);
        // Each hypothesis asked for, and each placement, gets its own chance of a clean sample.
        let needed =
            (1.0 - params.certainty).ln() / (-clean).ln_1p() * count.max(problems.len()) as f32;
        if clean > 0.0 && (first + ROUND) as f32 >= needed {
            break;
        }
    }
    Ok(trials)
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

    /// Grows one sample group by group, and returns it with the fit that had the largest consensus.
    fn trial(
        &self,
        elements: &[Element],
        blocks: &[usize],
        params: &RansacParams,
        random: &mut Pcg64Mcg,
    ) -> (Trial, Option<Coefficients>) {
        let least = (2.0 * params.tolerance).cos();
        let (mut sample, mut normal) = (Vec::new(), Normal::default());
        let (mut taken, mut agreement) = (vec![false; elements.len()], Vec::new());
        let (mut best, mut draws) = (None::<(f32, Coefficients)>, 0);
        let (mut refused, mut best_size) = (Vec::new(), 0);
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
                    refused.extend(members);
                    continue;
                }
                let agreeing = elements
                    .iter()
                    .zip(&agreement)
                    .map(|(e, &cos)| if cos >= least { e.strength } else { 0.0 });
                let consensus: f32 = agreeing.sum();
                if best.is_none_or(|(largest, _)| consensus > largest) {
                    (best, best_size) = (Some((consensus, fit)), sample.len() + members.len());
                }
            }
            normal = grown;
            sample.extend(members);
            members.iter().for_each(|&index| taken[blocks[index]] = true);
        }
        sample.truncate(best_size);
        (Trial { sample, refused, ..Trial::default() }, best.map(|(_, fit)| fit))
    }

    /// Fits again to the whole consensus, unless that gives the residual a singular point.
    /// False if the first fit has one too.
    fn polished(
        &self,
        elements: &[Element],
        fit: Coefficients,
        region: &Mask,
        tolerance: f32,
    ) -> (FlowFit, bool) {
        let tested = |fit| FlowFit::of(elements, self.singular, &self.residuals, fit, tolerance);
        let rough = tested(fit);
        let fine = tested(self.residuals.normal(&rough.consensus).solve());
        if !fine.model.has_stray_singularity(region) {
            return (fine, true);
        }
        let is_plausible = !rough.model.has_stray_singularity(region);
        (rough, is_plausible)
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
