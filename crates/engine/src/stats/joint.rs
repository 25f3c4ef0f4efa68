//! Parzen's estimate of a density in several dimensions.

use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

/// A Gaussian window, held as the rows of the matrix that makes it round and of width 1.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Kernel(Vec<Vec<f32>>);

impl Kernel {
    /// A window shaped as the mean covariance of `classes`, and `width` times as wide. `None` if a
    /// class is empty.
    pub fn shaped_as(classes: &[&[Vec<f32>]], width: f64) -> Option<Self> {
        let size = classes.first()?.first()?.len();
        let mut pooled = DMatrix::<f64>::zeros(size, size);
        for points in classes {
            let mut columns =
                DMatrix::from_fn(size, points.len(), |row, at| f64::from(points[at][row]));
            let mean: DVector<f64> = points.first().map(|_| columns.column_mean())?;
            columns.column_iter_mut().for_each(|mut column| column -= &mean);
            pooled += &columns * columns.transpose() / (points.len() * classes.len()) as f64;
        }
        // Measures that are constant, or copies of each other, must still give a window.
        let ridge =
            DMatrix::from_diagonal(&pooled.diagonal().map(|variance| 0.01 * variance + 1e-6));
        let factor = ((pooled + ridge) * width * width).cholesky()?.l();
        let inverse = factor.solve_lower_triangular(&DMatrix::identity(size, size))?;
        Some(Self(inverse.row_iter().map(|row| row.iter().map(|&v| v as f32).collect()).collect()))
    }

    fn whiten(&self, point: &[f32]) -> Vec<f32> {
        self.0.iter().map(|row| row.iter().zip(point).map(|(a, b)| a * b).sum()).collect()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct JointDensity {
    window: Kernel,
    /// Whitened, each with the logarithm of its share of the mass.
    centres: Vec<(Vec<f32>, f32)>,
}

impl JointDensity {
    /// Points within a fraction of the window of each other are merged, so the cost of the estimate
    /// grows with the space that they fill and not with their number.
    pub fn new(points: &[Vec<f32>], window: Kernel) -> Self {
        const CELLS_PER_WIDTH: f32 = 1.5;
        let mut cells = std::collections::BTreeMap::<Vec<i32>, (Vec<f32>, f32)>::new();
        for point in points.iter().map(|point| window.whiten(point)) {
            let key = point.iter().map(|part| (part * CELLS_PER_WIDTH).floor() as i32).collect();
            let (sum, count) = cells.entry(key).or_insert_with(|| (vec![0.0; point.len()], 0.0));
            sum.iter_mut().zip(point).for_each(|(sum, part)| *sum += part);
            *count += 1.0;
        }
        let centre = |(sum, count): (Vec<f32>, f32)| {
            (sum.iter().map(|part| part / count).collect(), (count / points.len() as f32).ln())
        };
        Self { centres: cells.into_values().map(centre).collect(), window }
    }

    /// The logarithm of the density, up to a constant that depends only on the window. It stays
    /// finite far from the data.
    pub fn log_at(&self, point: &[f32]) -> f32 {
        let point = self.window.whiten(point);
        let exponent = |(centre, mass): &(Vec<f32>, f32)| {
            mass - 0.5 * centre.iter().zip(&point).map(|(a, b)| (a - b) * (a - b)).sum::<f32>()
        };
        let exponents: Vec<f32> = self.centres.iter().map(exponent).collect();
        let top = exponents.iter().copied().fold(f32::MIN, f32::max);
        let near = exponents.iter().filter(|&&exponent| exponent > top - 12.0);
        top + near.map(|exponent| (exponent - top).exp()).sum::<f32>().ln()
    }
}

/// Pearson's coefficient. `None` unless both measures vary.
pub fn correlation(pairs: &[[f64; 2]]) -> Option<f64> {
    let [x, y] = [0, 1].map(|part| pairs.iter().map(|p| p[part]).sum::<f64>() / pairs.len() as f64);
    let sum =
        |term: fn(f64, f64) -> f64| pairs.iter().map(|p| term(p[0] - x, p[1] - y)).sum::<f64>();
    Some(sum(|a, b| a * b) / (sum(|a, _| a * a) * sum(|_, b| b * b)).sqrt())
        .filter(|r| r.is_finite())
}
