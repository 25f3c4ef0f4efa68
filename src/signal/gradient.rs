use ndarray::Array2;

use super::{blur, pool};

/// Scharr's derivatives along x and along y (downwards), per pixel.
pub fn gradients(grey: &Array2<f32>) -> (Array2<f32>, Array2<f32>) {
    let (rows, columns) = grey.dim();
    let (mut along_x, mut along_y) = (Array2::zeros(grey.dim()), Array2::zeros(grey.dim()));
    for row in 1..rows.saturating_sub(1) {
        let [above, here, below] = [row - 1, row, row + 1].map(|row| grey.row(row));
        for column in 1..columns.saturating_sub(1) {
            let (left, right) = (column - 1, column + 1);
            let (falling, rising) = (below[right] - above[left], above[right] - below[left]);
            along_x[(row, column)] =
                (3.0 * (falling + rising) + 10.0 * (here[right] - here[left])) / 32.0;
            along_y[(row, column)] =
                (3.0 * (falling - rising) + 10.0 * (below[column] - above[column])) / 32.0;
        }
    }
    (along_x, along_y)
}

/// For each `cell` by `cell` block, the doubled orientation of the lines in it, averaged over
/// `sigma` pixels. A vector's length is their coherence, from 0 to 1.
pub fn structure_tensor(grey: &Array2<f32>, cell: usize, sigma: f32) -> Array2<[f32; 2]> {
    let (dx, dy) = gradients(grey);
    let [xx, yy, xy] =
        [&dx * &dx, &dy * &dy, &dx * &dy].map(|part| blur(&pool(&part, cell), sigma / cell as f32));
    Array2::from_shape_fn(xx.dim(), |at| {
        let energy = xx[at] + yy[at] + 1e-9;
        [(yy[at] - xx[at]) / energy, 2.0 * xy[at] / energy]
    })
}
