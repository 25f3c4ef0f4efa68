//! Models that expand the cosine and the sine of the doubled orientation in a basis.

use super::descent::{Normal, Sums, descend};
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

    /// Descends on the angles, which frees the vectors' lengths to vanish at singular points.
    pub(super) fn refined(self, observed: &Observed, steps: usize) -> Self {
        let terms_at = |at| self.terms_at(at).into_iter().map(Complex::from).collect();
        let sums = Sums { terms: observed.samples.iter().map(|s| terms_at(s.at)).collect() };
        let start = self.coefficients.concat();
        let (mut cosine, _) = descend(&sums, &observed.samples, start, steps, |_| true);
        let sine = cosine.split_off(self.terms.len());
        Self { coefficients: [cosine, sine], ..self }
    }
}

impl<B: Basis> FlowModel for Series<B> {
    fn orientation(&self, at: Point) -> Orientation {
        let terms = self.terms_at(at);
        let [cos, sin] = (self.coefficients.each_ref())
            .map(|part| part.iter().zip(&terms).map(|(a, b)| a * b).sum());
        orientation_of(Complex::new(cos, sin))
    }

    fn parameters(&self) -> usize {
        self.coefficients.iter().flatten().filter(|&&coefficient| coefficient != 0.0).count()
    }
}
