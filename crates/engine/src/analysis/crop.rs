//! The part of an image that is analysed, at 500 ppi with dark ridges.

use super::Error;
use crate::geometry::{Bounds, Point};
use crate::print::{ANALYSIS_PPI, Channel, Field, Markup, Print};
use crate::signal::{blur, pool, pool_of, remove_periodic, resample_window};

/// An image up to this many analysis pixels is read whole, so that no edit reads it again.
const WHOLE: f32 = 1.1e6;
/// The most analysis pixels in a crop: a card is 16 million, and a sheet of A4 is 24.
const LARGEST: f32 = 36.0e6;
/// A crop on a larger image moves in steps of this many pixels, so most edits keep it.
const GRID: f32 = 128.0;

/// Everything that decides the analysed pixels.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Crop {
    pub bounds: Bounds,
    pub zoom: f32,
    channel: Channel,
    remove_pattern: bool,
}

impl Crop {
    /// `markup` is in analysis pixels.
    pub fn choose(print: &Print, markup: &Markup, zoom: f32) -> Result<Self, Error> {
        let side = |pixels: u32| (pixels as f32 * zoom).round();
        let image = Bounds {
            min: Point::default(),
            max: Point::new(side(print.pixels.width()), side(print.pixels.height())),
        };
        let area = |bounds: Bounds| bounds.size().x * bounds.size().y;
        let around_roi = markup.roi.bounds().filter(|_| area(image) > WHOLE);
        let bounds = around_roi.map_or(image, |roi| roi.padded(GRID / 2.0, GRID).clipped(image));
        if area(bounds) > LARGEST {
            let square_centimetres = |pixels: f32| pixels * (2.54 / ANALYSIS_PPI).powi(2);
            return Err(Error::TooLarge {
                area: square_centimetres(area(bounds)),
                limit: square_centimetres(LARGEST),
            });
        } else if bounds.size().x.min(bounds.size().y) < 32.0 {
            return Err(Error::TooLittle);
        }
        Ok(Self { bounds, zoom, channel: markup.channel, remove_pattern: markup.remove_pattern })
    }

    /// Greys from -0.5 to 0.5. An image and its negative give the same values.
    pub fn read(&self, print: &Print) -> Field<f32> {
        let margin = if self.zoom == 1.0 { 0.0 } else { 2.0 * self.zoom.recip().max(1.0) };
        let source = Bounds {
            min: self.bounds.min * self.zoom.recip(),
            max: self.bounds.max * self.zoom.recip(),
        };
        let source = source.padded(margin, 1.0);
        let corner = Point::new(source.min.x.max(0.0), source.min.y.max(0.0));
        let size = source.max - corner;
        let grey = print
            .centred_grey(self.channel, [corner.x, corner.y, size.x, size.y].map(|at| at as u32));
        let shape = (self.bounds.size().y as usize, self.bounds.size().x as usize);
        let mut grey =
            resample_window(grey.into(), self.zoom, self.bounds.min - corner * self.zoom, shape);
        grey *= polarity(&grey);
        let cells = if self.remove_pattern { remove_periodic(&grey) } else { grey };
        Field { origin: self.bounds.min, step: 1.0, cells }
    }
}

/// The mean size of the fine detail in each block of `cell` pixels.
pub(super) fn texture(grey: &ndarray::Array2<f32>, cell: usize) -> ndarray::Array2<f32> {
    pool_of([grey, &blur(grey, 2.0)], cell, |[sharp, smooth]| (sharp - smooth).abs())
}

/// 1 if the ridges are dark, else -1. Whatever makes ridges also shifts the mean grey its own way, so
/// textured areas are darker than plain ones exactly when the ridges are dark.
fn polarity(grey: &ndarray::Array2<f32>) -> f32 {
    let texture = texture(grey, 16);
    let tone = pool(grey, 16);
    let covariance = ((&texture - texture.mean().unwrap_or(0.0)) * &tone).sum();
    -1.0_f32.copysign(covariance)
}
