//! Models that expand the cosine and the sine of the doubled orientation in a basis.

use super::descent::{Family, Normal, descend};
use super::{Complex, FlowModel, Observed, orientation_of};
use crate::geometry::{Bounds, Orientation, Point};

/// Pulls coefficients that no sample decides towards zero, as a share of the samples' weight.
const SHRINKAGE: f64 = 2e-6;

/// Products of a function of x and a function of y, each over -1..1.
pub trait Basis: Send + Sync {
    /// The functions of one coordinate.
    fn along(&self, position: f64) -> Vec<f64>;

    /// Which function of x and which of y make each term.
    fn terms(&self) -> Vec<(usize, usize)>;

    /// How much more than the constant a term is held back where samples are lacking.
    fn roughness(&self, _term: (usize, usize)) -> f64 {
        1.0
    }
}

/// The terms of total degree up to `order`.
pub(super) fn up_to_degree(order: usize) -> Vec<(usize, usize)> {
    (0..=order).flat_map(|degree| (0..=degree).map(move |y| (degree - y, y))).collect()
}

#[derive(Debug, Clone, PartialEq)]
pub struct Series<B> {
    basis: B,
    terms: Vec<(usize, usize)>,
    frame: Bounds,
    /// Of the cosine, and of the sine.
    pub coefficients: [Vec<f64>; 2],
}

impl<B: Basis> Series<B> {
    /// The series over `frame` whose coefficients are all zero.
    pub fn new(basis: B, frame: Bounds) -> Self {
        let terms = basis.terms();
        Self { coefficients: [0; 2].map(|_| vec![0.0; terms.len()]), basis, terms, frame }
    }

    /// The value of every term.
    pub fn terms_at(&self, at: Point) -> Vec<f64> {
        let (offset, size) = (at - self.frame.centre(), self.frame.size());
        let [across, down] = [offset.x / size.x, offset.y / size.y]
            .map(|share| self.basis.along(2.0 * f64::from(share)));
        self.terms.iter().map(|&(x, y)| across[x] * down[y]).collect()
    }

    /// By weighted linear least squares.
    pub fn fitted(self, observed: &Observed) -> Self {
        let coefficients = self.normal(observed).solve(|_, _| 0.0);
        Self { coefficients, ..self }
    }

    pub(super) fn normal(&self, observed: &Observed) -> Normal<2> {
        let mut normal = Normal::new(self.terms.len());
        for sample in &observed.samples {
            let Complex { re, im } = sample.doubled;
            normal.add(&self.terms_at(sample.at), [re, im], sample.weight);
        }
        self.shrink(&mut normal, observed);
        normal
    }

    pub(super) fn shrink(&self, normal: &mut Normal<2>, observed: &Observed) {
        let weight: f64 = observed.samples.iter().map(|sample| sample.weight).sum();
        for (index, &term) in self.terms.iter().enumerate() {
            normal.gram[(index, index)] += SHRINKAGE * weight * self.basis.roughness(term);
        }
    }

    /// Descends on the angles along the coefficients that are not zero. That frees the vectors'
    /// lengths, which must vanish at singular points.
    pub(super) fn refined(mut self, observed: &Observed, steps: usize) -> Self {
        let used = (self.coefficients.each_ref())
            .map(|part| (0..part.len()).filter(|&term| part[term] != 0.0).collect::<Vec<_>>());
        let pick = |[cosine, sine]: [&Vec<f64>; 2]| -> Vec<f64> {
            used[0]
                .iter()
                .map(|&term| cosine[term])
                .chain(used[1].iter().map(|&term| sine[term]))
                .collect()
        };
        let terms = observed.samples.iter().map(|sample| pick([&self.terms_at(sample.at); 2]));
        let parts = Parts { terms: terms.collect(), cosines: used[0].len() };
        let start = pick(self.coefficients.each_ref());
        let (values, _) = descend(&parts, &observed.samples, start, steps, |_| true);
        let places = self.coefficients.iter_mut().flatten().filter(|value| **value != 0.0);
        places.zip(values).for_each(|(place, value)| *place = value);
        self
    }

    /// The cosine and the sine. Their length falls towards a singular point.
    pub fn vector(&self, at: Point) -> [f32; 2] {
        let value = self.value(at);
        [value.re as f32, value.im as f32]
    }

    pub(super) fn value(&self, at: Point) -> Complex {
        let terms = self.terms_at(at);
        let [cos, sin] = self.coefficients.each_ref().map(|part| dot(part, &terms));
        Complex::new(cos, sin)
    }
}

/// For each sample, the terms of the cosine and then those of the sine.
struct Parts {
    terms: Vec<Vec<f64>>,
    cosines: usize,
}

impl Family for Parts {
    fn value(&self, unknowns: &[f64], index: usize) -> Complex {
        let (terms, unknowns) =
            (self.terms[index].split_at(self.cosines), unknowns.split_at(self.cosines));
        Complex::new(dot(terms.0, unknowns.0), dot(terms.1, unknowns.1))
    }

    fn slopes(&self, _: &[f64], index: usize, value: Complex, slopes: &mut [f64]) {
        let pull = value / (value.norm_sqr() + 1e-4);
        for (place, (slope, term)) in slopes.iter_mut().zip(&self.terms[index]).enumerate() {
            *slope = term * if place < self.cosines { -pull.im } else { pull.re };
        }
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl<B: Basis> FlowModel for Series<B> {
    fn orientation(&self, at: Point) -> Orientation {
        orientation_of(self.value(at))
    }

    fn parameters(&self) -> usize {
        self.coefficients.iter().flatten().filter(|&&coefficient| coefficient != 0.0).count()
    }
}
