//! The vectorised filters against their definitions, at widths on both sides of a whole vector.

use engine::signal::{Slopes, blur, enlarge, pool};
use ndarray::{Array2, s};

const WIDTHS: [usize; 9] = [1, 3, 15, 16, 17, 33, 63, 64, 83];

fn speckle(columns: usize) -> Array2<f32> {
    Array2::from_shape_fn((11, columns), |(row, column)| {
        ((row * 31 + column * column * 7) % 13) as f32
    })
}

#[test]
fn a_blur_is_the_weighted_mean_with_the_edges_extended() {
    for image in WIDTHS.map(speckle) {
        for ((row, column), value) in blur(&image, 1.2).indexed_iter() {
            let (mut sum, mut total) = (0.0, 0.0);
            for (down, across) in ndarray::indices((7, 7)) {
                let weight =
                    (-((down.abs_diff(3).pow(2) + across.abs_diff(3).pow(2)) as f32) / 2.88).exp();
                let row = (row + down).saturating_sub(3).min(image.nrows() - 1);
                let column = (column + across).saturating_sub(3).min(image.ncols() - 1);
                (sum, total) = (sum + weight * image[(row, column)], total + weight);
            }
            assert!((value - sum / total).abs() < 1e-4);
        }
    }
}

#[test]
fn pooling_takes_the_mean_of_whole_and_broken_blocks() {
    for (image, cell) in
        WIDTHS.into_iter().flat_map(|width| [2, 3, 4].map(|cell| (speckle(width), cell)))
    {
        for ((row, column), mean) in pool(&image, cell).indexed_iter() {
            let rest = image.slice(s![row * cell.., column * cell..]);
            let block = rest.slice(s![..cell.min(rest.nrows()), ..cell.min(rest.ncols())]);
            assert!((mean - block.mean().unwrap()).abs() < 1e-5);
        }
    }
}

#[test]
fn a_ramp_survives_pooling_and_has_its_own_slope() {
    let ramp =
        Array2::from_shape_fn((24, 40), |(row, column)| 3.0 * row as f32 + 4.0 * column as f32);
    let restored = enlarge(&pool(&ramp, 4), 4, ramp.dim());
    assert!((restored - &ramp).slice(s![2..22, 2..38]).iter().all(|miss| miss.abs() < 1e-3));
    assert!((Slopes::new(&ramp, 2).halved().power()[(2, 3)] - 25.0).abs() < 1e-3);
}
