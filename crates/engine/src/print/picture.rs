use image::{DynamicImage, GrayImage, Luma};
use ndarray::Array2;

/// Greys from 0 (black) to 1 (white) as an eight-bit image.
pub fn picture(grey: &Array2<f32>) -> DynamicImage {
    let level = |x, y| Luma([(255.0 * grey[(y as usize, x as usize)] + 0.5) as u8]);
    GrayImage::from_fn(grey.ncols() as u32, grey.nrows() as u32, level).into()
}
