//! A print's flow as the few FOMFE coefficients that an index keeps.

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};

use super::index::{NODES, frame, node_offset};
use crate::flow::models::{Fourier, Series};
use crate::geometry::Point;
use crate::signal::simd::{add_scaled, vectorised};

/// The order and the sparsity of the sparse-FOMFE paper.
pub(super) const BASIS: Fourier = Fourier { order: 5 };
pub(super) const KEPT: usize = 20;
/// The largest coefficient is rounded up to a multiple of this.
const GRAIN: f64 = 1.0 / 32.0;

/// For the cosine and for the sine: which terms are kept, and their coefficients.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct SparseFlow {
    terms: [[u8; KEPT]; 2],
    /// In 127ths of `largest`.
    coefficients: [[i8; KEPT]; 2],
    largest: u8,
}

impl SparseFlow {
    /// `series` lies in the [`frame`] around the print's centre.
    pub fn of(series: &Series<Fourier>) -> Self {
        let largest = series.coefficients.iter().flatten().fold(GRAIN, |most, c| most.max(c.abs()));
        let mut flow = Self { largest: (largest / GRAIN).ceil() as u8, ..Self::zeroed() };
        for (part, coefficients) in series.coefficients.iter().enumerate() {
            let kept = (0..=u8::MAX).zip(coefficients).filter(|(_, value)| **value != 0.0);
            for (place, (term, value)) in kept.take(KEPT).enumerate() {
                flow.terms[part][place] = term;
                flow.coefficients[part][place] = (value / flow.unit()).round() as i8;
            }
        }
        flow
    }

    fn unit(&self) -> f64 {
        f64::from(self.largest) * GRAIN / 127.0
    }

    /// The cosine and the sine at each node of the index's grid, no longer than 1 together.
    pub fn on_grid(&self) -> [[f32; NODES]; 2] {
        static TERMS: LazyLock<Vec<[f32; NODES]>> = LazyLock::new(|| {
            let series = Series::new(BASIS, frame(Point::default()));
            let nodes: Vec<_> = (0..NODES).map(|node| series.terms_at(node_offset(node))).collect();
            let over_grid = |term: usize| std::array::from_fn(|node| nodes[node][term] as f32);
            (0..series.coefficients[0].len()).map(over_grid).collect()
        });
        vectorised!(self.summed(&TERMS))
    }

    #[inline(always)]
    fn summed(&self, terms: &[[f32; NODES]]) -> [[f32; NODES]; 2] {
        let (mut parts, unit) = ([[0.0; NODES]; 2], self.unit() as f32);
        for (sums, (kept, values)) in
            parts.iter_mut().zip(self.terms.iter().zip(&self.coefficients))
        {
            for (&term, &value) in kept.iter().zip(values) {
                if let Some(term) = terms.get(usize::from(term)) {
                    add_scaled(sums, unit * f32::from(value), term);
                }
            }
        }
        let [cos, sin] = &mut parts;
        for (cos, sin) in cos.iter_mut().zip(sin) {
            let scale = (*cos * *cos + *sin * *sin).max(1.0).sqrt().recip();
            (*cos, *sin) = (*cos * scale, *sin * scale);
        }
        parts
    }
}
