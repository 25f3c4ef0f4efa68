//! What a network is shown of an image, as in `training/network.py`.

use ndarray::{Array2, ArrayView2};
use rustfft::FftDirection;
use rustfft::num_complex::Complex32;

use super::tensor::Tensor;
use super::{BLOCK, COARSEST};
use crate::signal::simd::vectorised;
use crate::signal::{Fft2, blur, enlarge, fft2, pool_of, signed_frequency};

/// Contrast below this, two grey levels in 255, is not amplified.
const CONTRAST_FLOOR: f32 = 0.008;
/// Rings of the spectrum to one cycle a pixel.
const RINGS: f32 = 128.0;
/// A frequency with this many times the usual power of its ring is halved.
const PROMINENCE: f32 = 5.0;

/// The image at even contrast and, if `whitened`, once more without its repeating patterns. Each
/// block of pixels becomes channels, and zeros pad the image to whole cells of the coarsest level.
pub fn views(grey: ArrayView2<f32>, whitened: bool) -> Tensor {
    let mut detail = grey.as_standard_layout().into_owned();
    detail -= &local_mean(&detail, 1.0, |grey| grey);
    let [rows, columns] = [grey.nrows(), grey.ncols()].map(|side| side.next_multiple_of(COARSEST));
    let mut views = vec![level(&detail, 1.5, CONTRAST_FLOOR)];
    if whitened {
        views.push(level(&whiten(&level(&detail, 5.0, CONTRAST_FLOOR), (rows, columns)), 1.5, 0.1));
    }
    let channels = views.len() * BLOCK * BLOCK;
    let mut blocks = Tensor::zeros(rows / BLOCK, columns / BLOCK, channels);
    for (index, view) in views.iter().enumerate() {
        for (y, line) in view.rows().into_iter().enumerate() {
            let row = &mut blocks.row_mut(y / BLOCK)[(index * BLOCK + y % BLOCK) * BLOCK..];
            let (quads, rest) = line.as_slice().unwrap_or_default().as_chunks::<BLOCK>();
            let mut blocks = row.chunks_mut(channels);
            quads.iter().zip(&mut blocks).for_each(|(quad, to)| to[..BLOCK].copy_from_slice(quad));
            blocks.take(1).for_each(|to| to[..rest.len()].copy_from_slice(rest));
        }
    }
    blocks
}

/// Divides by the local contrast.
fn level(detail: &Array2<f32>, sigma: f32, floor: f32) -> Array2<f32> {
    let mut levelled = local_mean(detail, sigma, |value| value * value);
    vectorised!(
        levelled.zip_mut_with(detail, |power, detail| *power =
            detail / (*power + floor * floor).sqrt())
    );
    levelled
}

/// A blur of `sigma` blocks over a function of the values, computed on blocks.
fn local_mean(values: &Array2<f32>, sigma: f32, function: impl Fn(f32) -> f32) -> Array2<f32> {
    let means = pool_of([values], BLOCK, |[value]| function(value));
    enlarge(&blur(&means, sigma), BLOCK, values.dim())
}

/// Suppresses the frequencies that stand out from the others of the same wavelength. Ruling,
/// hatching and brushing span the image and so have sharp spectra; a mark's spectrum is diffuse.
fn whiten(detail: &Array2<f32>, shape: (usize, usize)) -> Array2<f32> {
    let (rows, columns) = shape;
    let own = ndarray::s![..detail.nrows(), ..detail.ncols()];
    let mut padded = Array2::zeros(shape);
    padded.slice_mut(own).assign(detail);
    let mut spectrum = fft2(&padded).as_standard_layout().into_owned();
    let power = smooth_rows(&smooth_rows(&spectrum.map(Complex32::norm_sqr))) + 1e-6;
    let rings = Array2::from_shape_fn(shape, |(row, column)| {
        let (down, across) = (signed_frequency(row, rows), signed_frequency(column, columns));
        ((down * down + across * across).sqrt() * RINGS) as u8
    });
    let mut sums = [(0.0, 0.0); 256];
    for (&ring, power) in rings.iter().zip(&power) {
        let (logs, count) = &mut sums[usize::from(ring)];
        (*logs, *count) = (*logs + f64::from(power.ln()), *count + 1.0);
    }
    let limits = sums.map(|(logs, count): (f64, f64)| PROMINENCE * (logs / count).exp() as f32);
    ndarray::Zip::from(&mut spectrum).and(&power).and(&rings).for_each(|value, power, &ring| {
        *value /= (1.0 + (power / limits[usize::from(ring)]).powi(2)) * (rows * columns) as f32;
    });
    let whitened = Fft2::new(shape, FftDirection::Inverse).apply(spectrum);
    whitened.slice(own).as_standard_layout().map(|value| value.re)
}

/// A 1-2-1 filter from row to row that wraps around, transposed.
fn smooth_rows(values: &Array2<f32>) -> Array2<f32> {
    let (rows, mut smooth) = (values.nrows(), values * 0.5);
    for (row, mut line) in smooth.rows_mut().into_iter().enumerate() {
        line.scaled_add(0.25, &values.row((row + 1) % rows));
        line.scaled_add(0.25, &values.row((row + rows - 1) % rows));
    }
    smooth.t().as_standard_layout().into_owned()
}
