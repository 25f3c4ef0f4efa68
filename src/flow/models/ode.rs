//! Yoon's (2014) model: the phase portrait of two polynomial differential equations.
//!
//! Her quartic `f` and cubic `g`, turned by her angle `r`, are the parts of `Σ c[i][j] z^i z̄^j`
//! for `i, j ≤ 2`. Those are 18 real numbers, less one for a scale that turns no ridge: her 17.

use std::ops::RangeInclusive;

use super::descent::{Family, Normal, descend, misfit};
use super::observed::{Plane, Sample};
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
        orientation_of(Sums::sum(terms(self.plane.number(at)), &self.unknowns))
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
    samples: Vec<Sample>,
    sums: Sums,
    steps: usize,
}

impl Problem {
    fn new(observed: &Observed, params: &ModelParams) -> Self {
        let plane = Plane::over(observed.frame(1.0));
        let weighted = |sample: &Sample| Sample {
            weight: sample.weight * (STRAIGHT_WEIGHT + (1.0 - STRAIGHT_WEIGHT) * sample.bend),
            ..*sample
        };
        let samples: Vec<Sample> = observed.samples.iter().map(weighted).collect();
        let terms = samples.iter().map(|sample| terms(plane.number(sample.at)).into()).collect();
        Self { plane, samples, sums: Sums { terms }, steps: params.steps }
    }

    fn free(&self) -> Ode {
        let (mut normal, mut row) = (Normal::new(18), [0.0; 18]);
        for (index, sample) in self.samples.iter().enumerate() {
            self.sums.imaginary_form(index, sample.doubled.conj(), &mut row);
            normal.add(&row, [0.0], sample.weight);
            self.sums.imaginary_form(index, sample.doubled.conj() * Complex::I, &mut row);
            normal.add(&row, [1.0], sample.weight * LENGTH_WEIGHT);
        }
        let [start] = normal.solve(|_, own| 1e-7 * own);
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
        let scored = placed.map(|start| (misfit(&self.sums, &self.samples, &start), start));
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
        let (plain, mut agreement, mut length) = (turned(Complex::ONE), Complex::default(), 0.0);
        for (index, sample) in self.samples.iter().enumerate() {
            let value = self.sums.value(&plain, index);
            let size = value.norm_sqr().sqrt().max(1e-30);
            agreement += sample.doubled * value.conj() * (sample.weight / size);
            length += size / self.samples.len() as f64;
        }
        turned(Complex::from_polar(1.0 / length, agreement.arg()))
    }

    fn descend(&self, start: Vec<f64>, allowed: impl Fn(&[f64]) -> bool) -> Ode {
        let (unknowns, misfit) = descend(&self.sums, &self.samples, start, self.steps, allowed);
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

/// Fields that are sums of fixed terms. The unknowns are the coefficients' real parts, then their
/// imaginary parts.
struct Sums {
    /// For each sample, its terms.
    terms: Vec<Vec<Complex>>,
}

impl Sums {
    fn sum(terms: impl IntoIterator<Item = Complex>, unknowns: &[f64]) -> Complex {
        let (real, imaginary) = unknowns.split_at(unknowns.len() / 2);
        let coefficients = real.iter().zip(imaginary).map(|(&re, &im)| Complex::new(re, im));
        coefficients.zip(terms).map(|(coefficient, term)| coefficient * term).sum()
    }

    /// Sets `row` to the imaginary part of `factor` times the sum, as a linear form of the unknowns.
    fn imaginary_form(&self, index: usize, factor: Complex, row: &mut [f64]) {
        let (real, imaginary) = row.split_at_mut(row.len() / 2);
        for ((term, real), imaginary) in self.terms[index].iter().zip(real).zip(imaginary) {
            let product = term * factor;
            (*real, *imaginary) = (product.im, product.re);
        }
    }
}

impl Family for Sums {
    fn value(&self, unknowns: &[f64], index: usize) -> Complex {
        Self::sum(self.terms[index].iter().copied(), unknowns)
    }

    fn slopes(&self, _: &[f64], index: usize, value: Complex, slopes: &mut [f64]) {
        self.imaginary_form(index, value.conj() / (value.norm_sqr() + 1e-6), slopes);
    }
}
