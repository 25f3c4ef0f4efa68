//! Yoon's flow model: a zero-pole singular field plus a polynomial residual.

use super::residual::{Basis, Coefficients, Residuals};
use super::{BLOCK, Element, find_singular_points, singular_orientation};
use crate::geometry::{Bounds, Orientation, Point};
use crate::print::{Field, FlowField, Mask, SingularPoints};

#[derive(Debug, Clone, PartialEq)]
pub struct ZeroPoleModel {
    pub singular: SingularPoints,
    pub(super) basis: Basis,
    pub(super) coefficients: Coefficients,
}

impl ZeroPoleModel {
    fn residual(&self, at: Point) -> [f32; 2] {
        let value = self.coefficients.tr_mul(&self.basis.terms(at));
        [value[0], value[1]]
    }

    pub fn orientation(&self, at: Point) -> Orientation {
        Orientation::from_doubled(self.residual(at))
            .turned(singular_orientation(&self.singular, at).radians())
    }

    pub fn field(&self, bounds: Bounds, step: f32) -> FlowField {
        Field::from_fn(bounds, step, |at| self.orientation(at).doubled())
    }

    /// Whether the polynomial has a core or delta of its own in `region`, as no finger's residual does.
    pub(super) fn has_stray_singularity(&self, region: &Mask) -> bool {
        let known = |at| if region.contains(at) { self.residual(at) } else { [0.0; 2] };
        let stray = find_singular_points(&Field::from_fn(region.bounds(), BLOCK, known), |_| true);
        stray != SingularPoints::default()
    }
}

/// A model, and the elements that agree with it.
#[derive(Debug, Clone, PartialEq)]
pub struct FlowFit {
    pub model: ZeroPoleModel,
    /// Indices into the elements.
    pub consensus: Vec<usize>,
    /// The consensus's share of the strength of all elements.
    pub support: f32,
}

/// The baseline: one fit to each block's strongest element. `tolerance`, in radians, only decides
/// what is reported as its consensus.
pub fn least_squares(elements: &[Element], singular: &SingularPoints, tolerance: f32) -> FlowFit {
    let strongest: Vec<usize> = (0..elements.len())
        .filter(|&i| i == 0 || elements[i - 1].block() != elements[i].block())
        .collect();
    refit(elements, singular, &strongest, tolerance)
}

/// Fits the model to `members`, and finds the elements within `tolerance` radians of it.
pub fn refit(
    elements: &[Element],
    singular: &SingularPoints,
    members: &[usize],
    tolerance: f32,
) -> FlowFit {
    let residuals = Residuals::new(elements, singular);
    let coefficients = residuals.normal(members).solve();
    FlowFit::of(elements, singular, &residuals, coefficients, tolerance)
}

impl FlowFit {
    pub(super) fn of(
        elements: &[Element],
        singular: &SingularPoints,
        residuals: &Residuals,
        coefficients: Coefficients,
        tolerance: f32,
    ) -> Self {
        let mut agreement = Vec::new();
        residuals.test(&coefficients, &mut agreement);
        let least = (2.0 * tolerance).cos();
        let (consensus, support) = consensus(elements, |index| agreement[index] >= least);
        let model =
            ZeroPoleModel { singular: singular.clone(), basis: residuals.basis, coefficients };
        Self { model, consensus, support }
    }
}

/// The indices of the elements that agree, and their share of the strength of all.
pub fn consensus(elements: &[Element], agrees: impl Fn(usize) -> bool) -> (Vec<usize>, f32) {
    let members: Vec<usize> = (0..elements.len()).filter(|&index| agrees(index)).collect();
    let agreeing: f32 = members.iter().map(|&index| elements[index].strength).sum();
    let total: f32 = elements.iter().map(|element| element.strength).sum();
    (members, agreeing / total.max(f32::MIN_POSITIVE))
}
