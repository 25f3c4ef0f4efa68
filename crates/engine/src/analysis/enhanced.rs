//! A hypothesis's enhanced ridges as an image.

use image::{GrayImage, Luma};

use super::Hypothesis;
use crate::geometry::{Bounds, Point};

impl Hypothesis {
    /// The ridges within `bounds`, at 500 ppi. Mid-grey wherever the print does not support them.
    pub fn enhanced_image(&self, bounds: Bounds) -> GrayImage {
        let (ridges, size) = (self.ridges.enhanced(), bounds.size());
        GrayImage::from_fn(size.x.round() as u32, size.y.round() as u32, |x, y| {
            let at = bounds.min + Point::new(x as f32 + 0.5, y as f32 + 0.5);
            Luma([(128.0 + 127.5 * ridges.get(at).unwrap_or(&0.0)) as u8])
        })
    }
}
