//! The zero-pole model (Sherlock and Monro, 1993): the singular points, and one angle.
//!
//! As published it must be given the points. Here the marked ones stay where they are, and the
//! others are fitted, starting from those of the differential-equation model.

use super::descent::{Family, Targets, Values};
use super::observed::Plane;
use super::{Complex, FlowModel, ModelParams, Observed, ode, points_within};
use crate::flow::singular_orientation;
use crate::geometry::{Bounds, Orientation, Point};
use crate::print::SingularPoints;

/// A further core and delta must lower the misfit by this factor.
const PRICE_OF_A_PAIR: f64 = 1.25;

pub(super) struct Rational {
    singular: SingularPoints,
    /// The orientation far from every point, in radians.
    far: f32,
    fitted_points: usize,
}

impl FlowModel for Rational {
    fn orientation(&self, at: Point) -> Orientation {
        singular_orientation(&self.singular, at).turned(self.far)
    }

    fn parameters(&self) -> usize {
        1 + 2 * self.fitted_points
    }

    fn singular(&self, within: Bounds) -> SingularPoints {
        points_within(&self.singular, within)
    }
}

pub(super) fn fit(observed: &Observed, params: &ModelParams) -> Rational {
    let guide = ode::free(observed, params);
    let (samples, marked) = (&observed.samples, &observed.marked);
    let places: Vec<Complex> = samples.iter().map(|sample| guide.plane.number(sample.at)).collect();
    let given: Vec<Complex> = (samples.iter())
        .map(|sample| super::observed::doubled(singular_orientation(marked, sample.at)))
        .collect();
    let targets = Targets::new(samples);
    let fewest = marked.cores.len().max(marked.deltas.len());
    let with_pairs = |pairs: usize| {
        let (cores, deltas) = (pairs - marked.cores.len(), pairs - marked.deltas.len());
        let family = Poles { places: &places, given: &given, cores };
        let start = |placement: &Vec<(Complex, Complex)>| {
            let points = placement.iter().map(|pair| pair.0).take(cores);
            let points = points.chain(placement.iter().map(|pair| pair.1).take(deltas));
            let mut unknowns: Vec<f64> = points.flat_map(|z| [z.re, z.im]).chain([0.0]).collect();
            let turn = targets.mean_turn(&family.values(&unknowns)).arg();
            unknowns.splice(unknowns.len() - 1.., [turn]);
            (targets.misfit(&family.values(&unknowns)), unknowns)
        };
        let placements = guide.placements(cores.max(deltas).min(2));
        let (_, start) = placements.iter().map(start).min_by(|a, b| a.0.total_cmp(&b.0))?;
        let (unknowns, cost) = targets.descend(&family, start, params.steps, |_| true);
        let price = PRICE_OF_A_PAIR.powi(pairs as i32);
        Some(((cost + 1e-5) * price, family.model(&unknowns, guide.plane, marked)))
    };
    let best = (fewest..=fewest.max(2)).filter_map(with_pairs).min_by(|a, b| a.0.total_cmp(&b.0));
    let unfitted = || Rational { singular: marked.clone(), far: 0.0, fitted_points: 0 };
    best.map_or_else(unfitted, |(_, model)| model)
}

/// The unknowns are the free cores' coordinates, the free deltas', then the doubled angle.
struct Poles<'a> {
    places: &'a [Complex],
    /// The field of the marked points at each place.
    given: &'a [Complex],
    cores: usize,
}

impl Poles<'_> {
    /// Each free point, and whether it is a core.
    fn points(&self, unknowns: &[f64]) -> impl Iterator<Item = (Complex, bool)> {
        let pairs = unknowns.as_chunks().0.iter().enumerate();
        pairs.map(|(index, &[re, im])| (Complex::new(re, im), index < self.cores))
    }

    fn model(&self, unknowns: &[f64], plane: Plane, marked: &SingularPoints) -> Rational {
        let mut singular = marked.clone();
        for (point, is_core) in self.points(unknowns) {
            let kind = if is_core { &mut singular.cores } else { &mut singular.deltas };
            kind.push(plane.point(point));
        }
        let far = 0.5 * unknowns[unknowns.len() - 1] as f32;
        Rational { singular, far, fitted_points: unknowns.len() / 2 }
    }
}

impl Family for Poles<'_> {
    fn values(&self, unknowns: &[f64]) -> Values {
        let far = Complex::cis(unknowns[unknowns.len() - 1]);
        let value = |(place, given): (&Complex, &Complex)| {
            self.points(unknowns).fold(given * far, |product, (point, is_core)| {
                product * if is_core { place - point } else { (place - point).conj() }
            })
        };
        self.places.iter().zip(self.given).map(value).collect()
    }

    fn slopes(&self, unknowns: &[f64], _: &Values) -> Vec<Vec<f64>> {
        let of_point = |(point, is_core): (Complex, bool)| {
            let pull = |place: &Complex| {
                let offset = place - point;
                offset * (if is_core { 1.0 } else { -1.0 } / (offset.norm_sqr() + 1e-3))
            };
            let pulls = || self.places.iter().map(pull);
            [pulls().map(|pull| pull.im).collect(), pulls().map(|pull| -pull.re).collect()]
        };
        self.points(unknowns).flat_map(of_point).chain([vec![1.0; self.places.len()]]).collect()
    }
}
