//! Least-squares polynomials for the cosine and sine of the doubled residual orientation.

use nalgebra::{SMatrix, SVector};

use super::{Element, singular_orientation};
use crate::geometry::{Bounds, Point};
use crate::print::SingularPoints;
use crate::signal::simd::{LANES, vectorised};

/// Monomials of total degree up to 4 (Yoon, 2014).
pub(super) const TERMS: usize = 15;
/// Compact groups leave most terms undetermined; this pulls the higher ones towards zero.
const RIDGE: f64 = 0.004;

/// One column for the cosine and one for the sine.
pub(super) type Coefficients = SMatrix<f32, TERMS, 2>;

/// Maps the region onto -1..1, which keeps the fit well conditioned.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Basis {
    centre: Point,
    radius: f32,
}

impl Basis {
    pub fn around(elements: &[Element]) -> Self {
        let bounds = Bounds::around(elements.iter().map(|element| element.at)).unwrap_or_default();
        Self {
            centre: bounds.centre(),
            radius: (0.5 * bounds.size().x.max(bounds.size().y)).max(96.0),
        }
    }

    pub fn terms(&self, at: Point) -> SVector<f32, TERMS> {
        let Point { x, y } = (at - self.centre) * self.radius.recip();
        let (xx, xy, yy) = (x * x, x * y, y * y);
        [
            1.0,
            x,
            y,
            xx,
            xy,
            yy,
            xx * x,
            xx * y,
            x * yy,
            yy * y,
            xx * xx,
            xx * xy,
            xx * yy,
            xy * yy,
            yy * yy,
        ]
        .into()
    }
}

/// The normal equations of a set of elements. Those of disjoint sets add up.
#[derive(Debug, Clone, Default)]
pub(super) struct Normal {
    gram: SMatrix<f64, TERMS, TERMS>,
    moments: SMatrix<f64, TERMS, 2>,
}

impl Normal {
    pub fn add(&mut self, other: &Self) {
        self.gram += &other.gram;
        self.moments += &other.moments;
    }

    pub fn solve(&self) -> Coefficients {
        const DEGREES: [f64; TERMS] = [0., 1., 1., 2., 2., 2., 3., 3., 3., 3., 4., 4., 4., 4., 4.];
        let mut gram = self.gram;
        for (term, degree) in DEGREES.into_iter().enumerate() {
            gram[(term, term)] += RIDGE * (0.01 + degree * degree);
        }
        gram.cholesky()
            .map_or_else(Coefficients::zeros, |factor| factor.solve(&self.moments).cast())
    }
}

/// [`LANES`] elements, side by side.
#[derive(Clone, Default)]
struct Batch {
    terms: [[f32; LANES]; TERMS],
    target: [[f32; LANES]; 2],
    weight: [f32; LANES],
}

/// The elements less a singular field, laid out to test a fit against all of them at once.
pub(super) struct Residuals {
    pub basis: Basis,
    batches: Vec<Batch>,
    count: usize,
}

impl Residuals {
    pub fn new(elements: &[Element], singular: &SingularPoints) -> Self {
        let basis = Basis::around(elements);
        let mut batches = vec![Batch::default(); elements.len().div_ceil(LANES)];
        for (index, element) in elements.iter().enumerate() {
            let (batch, lane) = (&mut batches[index / LANES], index % LANES);
            let residual =
                element.orientation.turned(-singular_orientation(singular, element.at).radians());
            [batch.target[0][lane], batch.target[1][lane]] = residual.doubled();
            batch.weight[lane] = element.strength;
            for (lanes, &term) in batch.terms.iter_mut().zip(basis.terms(element.at).iter()) {
                lanes[lane] = term;
            }
        }
        Self { basis, batches, count: elements.len() }
    }

    pub fn normal(&self, members: &[usize]) -> Normal {
        let mut normal = Normal::default();
        for &index in members {
            let (batch, lane) = (&self.batches[index / LANES], index % LANES);
            let terms = SVector::<f64, TERMS>::from_fn(|term, _| batch.terms[term][lane].into());
            let target = SVector::<f64, 2>::from_fn(|part, _| batch.target[part][lane].into());
            let weighted = terms * f64::from(batch.weight[lane]);
            normal.gram += weighted * terms.transpose();
            normal.moments += weighted * target.transpose();
        }
        normal
    }

    /// Sets `agreement` to the cosine of twice each element's angle to the fit.
    pub fn test(&self, fit: &Coefficients, agreement: &mut Vec<f32>) {
        agreement.resize(self.batches.len() * LANES, 0.0);
        vectorised!(agree(&self.batches, &fit.data.0, agreement.as_chunks_mut().0));
        agreement.truncate(self.count);
    }
}

#[inline(always)]
fn agree(batches: &[Batch], fit: &[[f32; TERMS]; 2], agreement: &mut [[f32; LANES]]) {
    for (batch, agreement) in batches.iter().zip(agreement) {
        let (mut cos, mut sin) = ([0.0; LANES], [0.0; LANES]);
        for (term, values) in batch.terms.iter().enumerate() {
            for lane in 0..LANES {
                cos[lane] += fit[0][term] * values[lane];
                sin[lane] += fit[1][term] * values[lane];
            }
        }
        for lane in 0..LANES {
            let length = (cos[lane] * cos[lane] + sin[lane] * sin[lane] + 1e-12).sqrt();
            agreement[lane] =
                (cos[lane] * batch.target[0][lane] + sin[lane] * batch.target[1][lane]) / length;
        }
    }
}
