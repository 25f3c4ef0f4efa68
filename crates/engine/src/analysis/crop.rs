//! The part of an image that is analysed, at 500 ppi with dark ridges.

use super::{Error, Warning};
use crate::darkroom;
use crate::geometry::{Bounds, Point};
use crate::print::{ANALYSIS_PPI, Channel, Field, Flattening, Markup, Print, Scale, Step};
use crate::signal::{polarity, resample_window};

/// An image up to this many analysis pixels is read whole, so that no edit reads it again.
const WHOLE: f32 = 1.1e6;
/// The most analysis pixels in a crop: a card is 16 million, and a sheet of A4 is 24.
const LARGEST: f32 = 36.0e6;
/// A crop on a larger image moves in steps of this many pixels, so most edits keep it.
const GRID: f32 = 128.0;

/// Everything that decides the analysed pixels.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Crop {
    pub bounds: Bounds,
    pub zoom: f32,
    pub flattening: Flattening,
    ppi: f32,
    /// The scale and the steps in force, and the region if the choice of a colour rests on it.
    reading: Markup,
}

impl Crop {
    /// `markup` is in the image's own pixels.
    pub fn choose(print: &Print, markup: &Markup, scale: Scale) -> Result<Self, Error> {
        Step::check(&markup.steps).map_err(darkroom::Error::from)?;
        let (flattening, zoom) = (print.flattening(markup), scale.zoom());
        let size = print.flat_size(markup) * zoom;
        let image =
            Bounds { min: Point::default(), max: Point::new(size.x.round(), size.y.round()) };
        let area = |bounds: Bounds| bounds.size().x * bounds.size().y;
        let around_roi = markup
            .roi
            .map(|at| flattening.flat(at) * zoom)
            .bounds()
            .filter(|_| area(image) > WHOLE);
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
        // Reversing the finished tones changes nothing for the analysis.
        let (steps, _) = Step::before_last_inversion(&markup.steps);
        let mut reading = Markup { steps, ..markup.without_features() };
        if print.pixels.color().has_color() && Step::of_tones(&reading.steps).is_empty() {
            (reading.roi, reading.holes) = (markup.roi.clone(), markup.holes.clone());
        }
        Ok(Self { bounds, zoom, flattening, ppi: scale.ppi, reading })
    }

    /// Greys from -0.5 to 0.5. An image and its negative give the same values.
    pub fn read(&self, print: &Print) -> Field<f32> {
        self.read_through(print, &self.reading.steps)
    }

    /// The same for a latent, whose colours are read in the way that shows its ridges best.
    pub fn read_latent(&self, print: &Print) -> Result<(Field<f32>, Option<Warning>), Error> {
        let (steps, chosen) = darkroom::steps_read(print, &self.reading)?;
        let choice = steps[..chosen].first().map(|step| Warning::ColourChosen(step.to_string()));
        Ok((self.read_through(print, &steps), choice))
    }

    fn read_through(&self, print: &Print, steps: &[Step]) -> Field<f32> {
        let target = (self.flattening, self.zoom, self.bounds);
        let mut cells = match steps {
            [] => self.luminance(print),
            steps => darkroom::flat_grey(print, steps, self.ppi, target) - 0.5,
        };
        cells *= polarity(&cells);
        Field { origin: self.bounds.min, step: 1.0, cells }
    }

    fn luminance(&self, print: &Print) -> ndarray::Array2<f32> {
        let margin = if self.zoom == 1.0 { 0.0 } else { 2.0 * self.zoom.recip().max(1.0) };
        let source = Bounds {
            min: self.bounds.min * self.zoom.recip(),
            max: self.bounds.max * self.zoom.recip(),
        };
        let source = source.padded(margin, 1.0);
        let corner = Point::new(source.min.x.max(0.0), source.min.y.max(0.0));
        let size = source.max - corner;
        let grey = print.centred_grey(
            Channel::Luminance,
            [corner.x, corner.y, size.x, size.y].map(|at| at as u32),
        );
        let shape = (self.bounds.size().y as usize, self.bounds.size().x as usize);
        resample_window(grey.into(), self.zoom, self.bounds.min - corner * self.zoom, shape)
    }
}
