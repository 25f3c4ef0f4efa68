//! Weighted linear least squares.

use nalgebra::{DMatrix, DVector};

use crate::signal::simd::vectorised;

/// The values in one vector register, and the columns whose sums are kept at once.
const RUN: usize = 8;
const GROUP: usize = 4;

/// The normal equations of a least-squares problem with `N` right-hand sides.
#[derive(Debug, Clone)]
pub(super) struct Normal<const N: usize> {
    /// Only the lower triangle is sure to be filled.
    pub gram: DMatrix<f64>,
    pub moments: [DVector<f64>; N],
}

impl<const N: usize> Normal<N> {
    /// Asks that the columns, each times its unknown, add up to each of `targets`.
    pub fn new(columns: &[Vec<f64>], targets: [&[f64]; N], weights: &[f64]) -> Self {
        let mut weighted = Vec::new();
        let mut against = |others: &[Vec<f64>], own: &[f64], sums: &mut [f64]| {
            weighted.clear();
            weighted.extend(own.iter().zip(weights).map(|(a, b)| a * b));
            for (group, sums) in others.chunks(GROUP).zip(sums.chunks_mut(GROUP)) {
                let group = std::array::from_fn(|index| &group[index.min(group.len() - 1)][..]);
                sums.copy_from_slice(&vectorised!(dots(group, &weighted))[..sums.len()]);
            }
        };
        let count = columns.len();
        let mut gram = DMatrix::zeros(count, count);
        for (index, sums) in gram.as_mut_slice().chunks_exact_mut(count.max(1)).enumerate() {
            against(&columns[index..], &columns[index], &mut sums[index..]);
        }
        let moments = targets.map(|target| {
            let mut moments = DVector::zeros(count);
            against(columns, target, moments.as_mut_slice());
            moments
        });
        Self { gram, moments }
    }

    /// The unknowns, with `extra(diagonal entry)` added along the diagonal.
    pub fn solve(&self, extra: impl Fn(f64) -> f64) -> [Vec<f64>; N] {
        let mut gram = self.gram.clone();
        for index in 0..gram.nrows() {
            gram[(index, index)] += extra(gram[(index, index)]) + 1e-12;
        }
        let factor = gram.cholesky();
        self.moments.each_ref().map(|moments| match &factor {
            Some(factor) => factor.solve(moments).data.into(),
            None => vec![0.0; moments.len()],
        })
    }
}

#[inline(always)]
fn dots(columns: [&[f64]; GROUP], other: &[f64]) -> [f64; GROUP] {
    let (runs, rest) = other.as_chunks::<RUN>();
    let [a, b, c, d] = columns;
    let whole = |column| &<[f64]>::as_chunks::<RUN>(column).0[..runs.len()];
    let (a, b, c, d) = (whole(a), whole(b), whole(c), whole(d));
    let mut sums = [[0.0; RUN]; GROUP];
    for (run, values) in runs.iter().enumerate() {
        for (sums, column) in sums.iter_mut().zip([&a[run], &b[run], &c[run], &d[run]]) {
            for lane in 0..RUN {
                sums[lane] += column[lane] * values[lane];
            }
        }
    }
    // The sums leave the loop whole, or the compiler vectorises it across the columns instead.
    let sums = std::hint::black_box(sums);
    std::array::from_fn(|index| {
        let tail = columns[index][runs.len() * RUN..].iter().zip(rest).map(|(a, b)| a * b);
        sums[index].iter().sum::<f64>() + tail.sum::<f64>()
    })
}
