//! Yoon's (2014) model: the phase portrait of two polynomial differential equations.
//!
//! Her quartic `f` and cubic `g`, turned by her angle `r`, are the parts of `Σ c[i][j] z^i z̄^j`
//! for `i, j ≤ 2`. Those are 18 real numbers, less one for a scale that turns no ridge: her 17.

use std::ops::RangeInclusive;

use super::descent::{Family, Sums, Targets, Values};
use super::normal::Normal;
use super::observed::Plane;
use super::roots::{self, Table};
use super::{Complex, FlowModel, ModelParams, Observed, orientation_of, points_within};
use crate::geometry::{Bounds, Orientation, Point};
use crate::print::SingularPoints;

/// Yoon's ω: the weight of straight ridges, against 1 for the most curved.
const STRAIGHT_WEIGHT: f64 = 0.2;
/// In the linear start, how much a vector's length counts beside its angle.
const LENGTH_WEIGHT: f64 = 0.03;
/// A further core and delta must lower the misfit by this factor.
const PRICE_OF_A_PAIR: f64 = 1.1;

pub(super) struct Ode {
    pub plane: Plane,
    unknowns: Vec<f64>,
    misfit: f64,
}

impl FlowModel for Ode {
    fn orientation(&self, at: Point) -> Orientation {
        let (terms, table) = (terms(self.plane.number(at)), table(&self.unknowns));
        orientation_of(terms.iter().zip(table.as_flattened()).map(|(a, b)| a * b).sum())
    }

    fn parameters(&self) -> usize {
        17
    }

    fn singular(&self, within: Bounds) -> SingularPoints {
        let [cores, deltas] = roots::singular_points(&table(&self.unknowns))
            .map(|roots| roots.into_iter().map(|root| self.plane.point(root)).collect());
        points_within(&SingularPoints { cores, deltas }, within)
    }
}

impl Ode {
    /// Ways to place `pairs` cores and as many deltas: at this model's, or where a finger has them.
    pub fn placements(&self, pairs: usize) -> Vec<Vec<(Complex, Complex)>> {
        let [mut cores, mut deltas] = roots::singular_points(&table(&self.unknowns));
        let hub = cores.iter().copied().min_by(|a, b| a.norm_sqr().total_cmp(&b.norm_sqr()));
        let hub = hub.filter(|hub| hub.norm() < 2.0).unwrap_or_default();
        cores.extend([Complex::new(0.03, 0.05), Complex::new(-0.04, -0.3)].map(|z| hub + z));
        deltas.extend([Complex::new(-0.8, -0.9), Complex::new(0.81, -0.92)].map(|z| hub + z));
        let choices = |points: &[Complex]| -> Vec<Vec<Complex>> {
            let picks = (0_u32..1 << points.len()).filter(|set| set.count_ones() as usize == pairs);
            let members = |set: u32| (0..points.len()).filter(move |bit| set >> bit & 1 == 1);
            picks.map(|set| members(set).map(|index| points[index]).collect()).collect()
        };
        let (cores, deltas) = (choices(&cores), choices(&deltas));
        let paired = |(c, d): (usize, usize)| {
            cores[c].iter().copied().zip(deltas[d].iter().copied()).collect()
        };
        ndarray::indices((cores.len(), deltas.len())).into_iter().map(paired).collect()
    }
}

pub(super) fn free(observed: &Observed, params: &ModelParams) -> Ode {
    Problem::new(observed, params).free()
}

/// The best fit that has a number of core-delta pairs in `pairs`.
pub(super) fn constrained(
    observed: &Observed,
    pairs: RangeInclusive<usize>,
    params: &ModelParams,
) -> Ode {
    let problem = Problem::new(observed, params);
    let free = problem.free();
    let priced = |pairs: usize| {
        let fit = problem.constrained(&free, pairs);
        (fit.misfit * PRICE_OF_A_PAIR.powi(pairs as i32), fit)
    };
    pairs.map(priced).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(free, |(_, fit)| fit)
}

struct Problem {
    plane: Plane,
    targets: Targets,
    /// The unknowns are the coefficients' real parts, then their imaginary parts.
    sums: Sums,
    steps: usize,
}

impl Problem {
    fn new(observed: &Observed, params: &ModelParams) -> Self {
        let plane = Plane::over(observed.frame(1.0));
        let mut targets = Targets::new(&observed.samples);
        for (weight, sample) in targets.weights.iter_mut().zip(&observed.samples) {
            *weight *= STRAIGHT_WEIGHT + (1.0 - STRAIGHT_WEIGHT) * sample.bend;
        }
        let rows: Vec<_> = observed.samples.iter().map(|s| terms(plane.number(s.at))).collect();
        let column = |(part, term): (usize, usize)| {
            rows.iter().map(|row| row[term] * [Complex::ONE, Complex::I][part]).collect()
        };
        let terms = ndarray::indices((2, 9)).into_iter().map(column).collect();
        Self { plane, targets, sums: Sums { terms, softening: 1e-6 }, steps: params.steps }
    }

    /// Starts from the sum that is most nearly parallel to the samples, and as long.
    fn free(&self) -> Ode {
        let Targets { doubled, weights } = &self.targets;
        let asking = |turn: Complex, target: f64| {
            let factors: Values = doubled.iter().map(|sample| sample.conj() * turn).collect();
            Normal::new(
                &self.sums.imaginary_forms(&factors),
                [&vec![target; weights.len()]],
                weights,
            )
        };
        let (across, along) = (asking(Complex::ONE, 0.0), asking(Complex::I, 1.0));
        let normal = Normal {
            gram: across.gram + along.gram * LENGTH_WEIGHT,
            moments: along.moments.map(|moments| moments * LENGTH_WEIGHT),
        };
        let [start] = normal.solve(|own| 1e-7 * own);
        self.descend(start, |_| true)
    }

    /// Starts from a field that has the wanted points, and takes no step that changes their number.
    fn constrained(&self, free: &Ode, pairs: usize) -> Ode {
        let allowed = |unknowns: &[f64]| {
            roots::singular_points(&table(unknowns)).iter().all(|kind| kind.len() == pairs)
        };
        if allowed(&free.unknowns) {
            return Ode { unknowns: free.unknowns.clone(), ..*free };
        }
        let placed = free.placements(pairs).into_iter().map(|points| self.start(&points));
        let scored = placed.map(|start| (self.targets.misfit(&self.sums.values(&start)), start));
        let best = scored.min_by(|a, b| a.0.total_cmp(&b.0));
        self.descend(best.map_or_else(|| self.start(&[]), |(_, start)| start), allowed)
    }

    /// The product of two factors, each a core with its delta or else an arch, turned to fit.
    fn start(&self, pairs: &[(Complex, Complex)]) -> Vec<f64> {
        let factor = |index: usize| match pairs.get(index) {
            Some(&(core, delta)) => [[core * delta.conj(), -core], [-delta.conj(), Complex::ONE]],
            None => {
                let slope = Complex::new(0.0, -0.3 - 0.1 * index as f64);
                [[Complex::from(0.5 + 0.2 * index as f64), slope], [slope, Complex::ONE]]
            }
        };
        let (first, second) = (factor(0), factor(1));
        let mut product = [Complex::default(); 9];
        for (i, j, k, l) in ndarray::indices((2, 2, 2, 2)) {
            product[3 * (i + k) + j + l] += first[i][j] * second[k][l];
        }
        let turned = |by: Complex| {
            [product.map(|entry| (entry * by).re), product.map(|entry| (entry * by).im)].concat()
        };
        let plain = self.sums.values(&turned(Complex::ONE));
        let lengths = plain.with(&plain, |value, _| value.norm_sqr().sqrt());
        let length = ndarray::aview1(&lengths).mean().unwrap_or(1.0) + 1e-30;
        turned(Complex::from_polar(1.0 / length, self.targets.mean_turn(&plain).arg()))
    }

    fn descend(&self, start: Vec<f64>, allowed: impl Fn(&[f64]) -> bool) -> Ode {
        let (unknowns, misfit) = self.targets.descend(&self.sums, start, self.steps, allowed);
        Ode { plane: self.plane, unknowns, misfit }
    }
}

/// Every `z^i z̄^j`, over a positive factor that keeps the sum's length even across the print.
fn terms(z: Complex) -> [Complex; 9] {
    let powers = [Complex::ONE, z, z * z];
    let evening = (0.3 + z.norm_sqr()).powi(-2);
    std::array::from_fn(|term| powers[term / 3] * powers[term % 3].conj() * evening)
}

fn table(unknowns: &[f64]) -> Table {
    [0, 3, 6].map(|row| [0, 1, 2].map(|j| Complex::new(unknowns[row + j], unknowns[9 + row + j])))
}
