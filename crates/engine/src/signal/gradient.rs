use ndarray::Array2;

use super::blur;
use super::resample::pool_rows;
use super::simd::vectorised;

/// Block means of the products of an image's derivatives: along x twice, along y twice, and both.
pub struct Slopes {
    cell: usize,
    products: [Array2<f32>; 3],
}

impl Slopes {
    /// From Scharr's derivatives, with y downwards, in blocks of `cell` by `cell` pixels.
    pub fn new(grey: &Array2<f32>, cell: usize) -> Self {
        let (rows, columns) = grey.dim();
        let grey = grey.as_standard_layout();
        let pixels = grey.as_slice().unwrap_or_default();
        let products = pool_rows((rows, columns), cell, |row, [xx, yy, xy]| {
            if row > 0 && row + 1 < rows && columns > 2 {
                let lines = &pixels[(row - 1) * columns..][..3 * columns];
                vectorised!(add_products(lines, &mut xx[1..], &mut yy[1..], &mut xy[1..]));
            }
        });
        Self { cell, products }
    }

    /// The same in blocks of twice the side.
    pub fn halved(&self) -> Self {
        Self { cell: 2 * self.cell, products: self.products.each_ref().map(|p| super::pool(p, 2)) }
    }

    /// The mean square of the slope in each block.
    pub fn power(&self) -> Array2<f32> {
        &self.products[0] + &self.products[1]
    }

    /// For each block, the doubled orientation of the lines in it, averaged over `sigma` pixels.
    /// A vector's length is their coherence, from 0 to 1.
    pub fn orientations(&self, sigma: f32) -> Array2<[f32; 2]> {
        let [xx, yy, xy] = self.products.each_ref().map(|p| blur(p, sigma / self.cell as f32));
        ndarray::Zip::from(&xx).and(&yy).and(&xy).map_collect(|xx, yy, xy| {
            let energy = xx + yy + 1e-9;
            [(yy - xx) / energy, 2.0 * xy / energy]
        })
    }
}

/// Adds the products along the middle one of three lines, from its second pixel on.
#[inline(always)]
fn add_products(lines: &[f32], xx: &mut [f32], yy: &mut [f32], xy: &mut [f32]) {
    let (columns, count) = (lines.len() / 3, lines.len() / 3 - 2);
    let [[top_left, top, top_right], [left, _, right], [low_left, low, low_right]] =
        [0, 1, 2].map(|row| [0, 1, 2].map(|column| &lines[row * columns + column..][..count]));
    let (xx, yy, xy) = (&mut xx[..count], &mut yy[..count], &mut xy[..count]);
    for at in 0..count {
        let (falling, rising) = (low_right[at] - top_left[at], top_right[at] - low_left[at]);
        let x = (3.0 * (falling + rising) + 10.0 * (right[at] - left[at])) / 32.0;
        let y = (3.0 * (falling - rising) + 10.0 * (low[at] - top[at])) / 32.0;
        xx[at] += x * x;
        yy[at] += y * y;
        xy[at] += x * y;
    }
}
