//! A square view of a print, drawn into a picture.

use engine::geometry::{Bounds, Point};
use engine::print::Flattening;
use engine::render::{Canvas, Lettering};
use image::{DynamicImage, GenericImageView, Rgb, RgbImage, imageops};
use tiny_skia::{ColorU8, Rect};

use crate::acev::mark::pixels_around;
use crate::{Adjustments, Error};

pub const INK: [u8; 3] = [20, 20, 20];
pub const TRACE: [u8; 3] = [0, 130, 200];
/// A plate's side, in points.
pub const PLATE: f32 = 480.0;
/// The room around what a plate must show, in inches.
pub const FIELD_MARGIN: f32 = 0.08;
/// In pixels to the point.
pub const LEAST_DENSITY: f32 = 2.0;
/// Where a plate reaches beyond its image.
const BEYOND: Rgb<u8> = Rgb([228, 230, 234]);

/// A white picture of this size in points, after `draw` has been at it.
pub fn sheet(
    width: f32,
    height: f32,
    density: f32,
    draw: impl FnOnce(&mut Canvas) -> Result<(), Error>,
) -> Result<RgbImage, Error> {
    let [width, height] = [width, height].map(|length| (length * density) as u32);
    let mut canvas = Canvas::new(width, height, density).ok_or(Error::Drawing("chart"))?;
    draw(&mut canvas)?;
    let rgb = canvas.pixmap.pixels().iter().flat_map(|p| [p.red(), p.green(), p.blue()]);
    RgbImage::from_vec(width, height, rgb.collect()).ok_or(Error::Drawing("chart"))
}

pub struct Plate {
    /// Its top left on the sheet, in points.
    pub corner: Point,
    /// The place that lies in its middle, in flat pixels.
    pub centre: Point,
    /// Points to the flat pixel.
    pub zoom: f32,
    /// The sheet's pixels to the point.
    pub density: f32,
    pub adjustments: Adjustments,
    pub flattening: Flattening,
}

impl Plate {
    pub fn middle(&self) -> Point {
        self.corner + Point::new(PLATE, PLATE) * 0.5
    }

    /// Where a place in the image lies on the sheet.
    pub fn place(&self, at: Point) -> Point {
        self.middle() + self.adjustments.turn(self.flattening.flat(at) - self.centre) * self.zoom
    }

    pub fn path(&self, points: &[Point]) -> Vec<[f32; 2]> {
        points.iter().map(|&at| self.place(at)).map(|at| [at.x, at.y]).collect()
    }

    /// Draws with whatever leaves the plate cut off.
    pub fn inside(&self, canvas: &mut Canvas, draw: impl FnOnce(&mut Canvas)) {
        canvas.clip(Rect::from_xywh(self.corner.x, self.corner.y, PLATE, PLATE));
        draw(canvas);
        canvas.clip(None);
    }

    /// Draws the print as its tones are `shown`, and a scale bar if its scale is known.
    pub fn draw(&self, canvas: &mut Canvas, shown: &DynamicImage, ppi: Option<f32>) {
        // However the plate is turned, it shows nothing further from its centre.
        let reach = 0.75 * PLATE / self.zoom + 2.0;
        let seen = Bounds { min: self.centre, max: self.centre }.padded(reach, 1.0);
        let seen = pixels_around(self.flattening.original_bounds(seen), 0.0, shown.dimensions());
        let [left, top, width, height] = seen.unwrap_or([0, 0, 1, 1]);
        let mut pixels = shown.crop_imm(left, top, width, height).into_rgb8();
        // Sampling a much finer image would alias its ridges.
        let shrink = self.zoom * self.density;
        if shrink < 1.0 {
            let reduced = |length: u32| ((length as f32 * shrink).ceil() as u32).max(1);
            pixels = imageops::resize(
                &pixels,
                reduced(width),
                reduced(height),
                imageops::FilterType::Triangle,
            );
        }
        let corner = Point::new(left as f32, top as f32);
        let stride = canvas.pixmap.width() as usize;
        let span =
            |from: f32| (from * self.density) as usize..((from + PLATE) * self.density) as usize;
        let sheet = canvas.pixmap.pixels_mut();
        for (y, x) in span(self.corner.y).flat_map(|y| span(self.corner.x).map(move |x| (y, x))) {
            let on_sheet = Point::new(x as f32 + 0.5, y as f32 + 0.5) * self.density.recip();
            let step = self.adjustments.turn_back(on_sheet - self.middle());
            let at = self.flattening.original(self.centre + step * self.zoom.recip()) - corner;
            let tone =
                imageops::sample_bilinear(&pixels, at.x / width as f32, at.y / height as f32);
            let Rgb([r, g, b]) = tone.unwrap_or(BEYOND);
            sheet[y * stride + x] = ColorU8::from_rgba(r, g, b, u8::MAX).premultiply();
        }
        if let Some(ppi) = ppi {
            self.scale_bar(canvas, ppi / 25.4 * self.zoom);
        }
    }

    fn scale_bar(&self, canvas: &mut Canvas, points_per_mm: f32) {
        let lengths = [1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0].into_iter();
        let mm = lengths.rev().find(|mm| mm * points_per_mm < PLATE / 5.0).unwrap_or(1.0);
        let (label, lettering) =
            (format!("{mm} mm"), Lettering { size: 13.0, bold: false, rgb: INK });
        let (x, y) = (self.corner.x + 8.0, self.corner.y + PLATE - 11.0);
        let end = x + mm * points_per_mm;
        let right = end + 12.0 + canvas.width_of(&label, lettering);
        canvas.rectangle([x - 8.0, y - 11.0], [right, y + 11.0], [255; 3], 0.9);
        canvas.rectangle([x, y - 1.5], [end, y + 1.5], INK, 1.0);
        canvas.text(&label, [end + 6.0, y], lettering);
    }
}
