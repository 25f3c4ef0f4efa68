//! Models that expand the cosine and the sine of the doubled orientation in a basis.

use super::descent::{Sums, Targets, Values};
use super::normal::Normal;
use super::{Complex, FlowModel, Observed, orientation_of};
use crate::geometry::{Bounds, Orientation, Point};

/// Pulls coefficients that no sample decides towards zero, as a share of the samples' weight.
const SHRINKAGE: f64 = 2e-6;

/// The functions of one coordinate, and then zeros. The longest are a Fourier series' of order 8.
pub type Factors = [f64; 17];

/// Products of a function of x and a function of y, each over -1..1.
pub trait Basis: Send + Sync {
    fn along(&self, position: f64) -> Factors;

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
        let [across, down] = self.factors_at(at);
        self.terms.iter().map(|&(x, y)| across[x] * down[y]).collect()
    }

    /// The functions of x, and those of y.
    fn factors_at(&self, at: Point) -> [Factors; 2] {
        let (offset, size) = (at - self.frame.centre(), self.frame.size());
        [offset.x / size.x, offset.y / size.y].map(|share| self.basis.along(2.0 * f64::from(share)))
    }

    /// For each term, its value at every sample.
    fn columns(&self, observed: &Observed) -> Vec<Vec<f64>> {
        let factors: Vec<_> = observed.samples.iter().map(|s| self.factors_at(s.at)).collect();
        let used = self.terms.iter().map(|&(x, y)| 1 + x.max(y)).max().unwrap_or(0);
        let [across, down] = [0, 1].map(|axis| -> Vec<Vec<f64>> {
            (0..used).map(|index| factors.iter().map(|own| own[axis][index]).collect()).collect()
        });
        let column =
            |&(x, y): &(usize, usize)| across[x].iter().zip(&down[y]).map(|(a, b)| a * b).collect();
        self.terms.iter().map(column).collect()
    }

    /// By weighted linear least squares.
    pub fn fitted(self, observed: &Observed) -> Self {
        let coefficients = self.normal(observed).solve(|_| 0.0);
        Self { coefficients, ..self }
    }

    pub(super) fn normal(&self, observed: &Observed) -> Normal<2> {
        let Targets { doubled, weights } = Targets::new(&observed.samples);
        let mut normal = Normal::new(&self.columns(observed), [&doubled.re, &doubled.im], &weights);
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
        let (columns, zeros) = (self.columns(observed), vec![0.0; observed.samples.len()]);
        let (mut terms, mut start) = (Vec::new(), Vec::new());
        for (part, coefficients) in self.coefficients.iter().enumerate() {
            for (&coefficient, column) in
                coefficients.iter().zip(&columns).filter(|(c, _)| **c != 0.0)
            {
                let (re, im) = if part == 0 { (column, &zeros) } else { (&zeros, column) };
                terms.push(Values { re: re.clone(), im: im.clone() });
                start.push(coefficient);
            }
        }
        if terms.is_empty() {
            return self;
        }
        let family = Sums { terms, softening: 1e-4 };
        let (values, _) = Targets::new(&observed.samples).descend(&family, start, steps, |_| true);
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
        let ([across, down], [cos, sin]) = (self.factors_at(at), &self.coefficients);
        let terms = self.terms.iter().zip(cos.iter().zip(sin));
        terms.map(|(&(x, y), (&cos, &sin))| Complex::new(cos, sin) * (across[x] * down[y])).sum()
    }
}

impl<B: Basis> FlowModel for Series<B> {
    fn orientation(&self, at: Point) -> Orientation {
        orientation_of(self.value(at))
    }

    fn parameters(&self) -> usize {
        self.coefficients.iter().flatten().filter(|&&coefficient| coefficient != 0.0).count()
    }
}
