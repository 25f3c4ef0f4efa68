//! A square view of a print, drawn into a picture.

use engine::geometry::Point;
use engine::print::Print;
use engine::render::{Canvas, Lettering};
use image::{Rgb, RgbImage, imageops};
use tiny_skia::{ColorU8, Rect};

use crate::{Adjustments, Error};

pub const INK: [u8; 3] = [20, 20, 20];
const PIXELS_PER_POINT: f32 = 2.0;
/// Where a plate reaches beyond its image.
const BEYOND: Rgb<u8> = Rgb([228, 230, 234]);

/// A white picture of this size in points, after `draw` has been at it.
pub fn sheet(
    width: f32,
    height: f32,
    draw: impl FnOnce(&mut Canvas) -> Result<(), Error>,
) -> Result<RgbImage, Error> {
    let [width, height] = [width, height].map(|length| (length * PIXELS_PER_POINT) as u32);
    let mut canvas = Canvas::new(width, height, PIXELS_PER_POINT).ok_or(Error::Drawing("chart"))?;
    draw(&mut canvas)?;
    let rgb = canvas.pixmap.pixels().iter().flat_map(|p| [p.red(), p.green(), p.blue()]);
    RgbImage::from_vec(width, height, rgb.collect()).ok_or(Error::Drawing("chart"))
}

pub struct Plate {
    /// Its top left on the sheet and its width, in points.
    pub corner: Point,
    pub side: f32,
    /// The place in the image that lies in its middle.
    pub centre: Point,
    /// Points to the image pixel.
    pub zoom: f32,
    pub adjustments: Adjustments,
}

impl Plate {
    pub fn middle(&self) -> Point {
        self.corner + Point::new(self.side, self.side) * 0.5
    }

    /// Where a place in the image lies on the sheet.
    pub fn place(&self, at: Point) -> Point {
        self.middle() + self.adjustments.turn(at - self.centre) * self.zoom
    }

    pub fn path(&self, points: &[Point]) -> Vec<[f32; 2]> {
        points.iter().map(|&at| self.place(at)).map(|at| [at.x, at.y]).collect()
    }

    /// Draws with whatever leaves the plate cut off.
    pub fn inside(&self, canvas: &mut Canvas, draw: impl FnOnce(&mut Canvas)) {
        canvas.clip(Rect::from_xywh(self.corner.x, self.corner.y, self.side, self.side));
        draw(canvas);
        canvas.clip(None);
    }

    /// Draws the adjusted print, and a scale bar if its scale is known.
    pub fn draw(&self, canvas: &mut Canvas, print: &Print) {
        let mut pixels = self.adjustments.render(print).to_rgb8();
        // Sampling a much finer image would alias its ridges.
        let shrink = (self.zoom * PIXELS_PER_POINT).min(1.0);
        if shrink < 1.0 {
            let reduced = |length: u32| ((length as f32 * shrink).ceil() as u32).max(1);
            let (width, height) = (reduced(pixels.width()), reduced(pixels.height()));
            pixels = imageops::resize(&pixels, width, height, imageops::FilterType::Triangle);
        }
        let (width, height) = (print.pixels.width() as f32, print.pixels.height() as f32);
        let stride = canvas.pixmap.width() as usize;
        let span = |from: f32| {
            (from * PIXELS_PER_POINT) as usize..((from + self.side) * PIXELS_PER_POINT) as usize
        };
        let sheet = canvas.pixmap.pixels_mut();
        for (y, x) in span(self.corner.y).flat_map(|y| span(self.corner.x).map(move |x| (y, x))) {
            let on_sheet = Point::new(x as f32 + 0.5, y as f32 + 0.5) * PIXELS_PER_POINT.recip();
            let step = self.adjustments.turn_back(on_sheet - self.middle());
            let at = self.centre + step * self.zoom.recip();
            let tone = imageops::sample_bilinear(&pixels, at.x / width, at.y / height);
            let Rgb([r, g, b]) = tone.unwrap_or(BEYOND);
            sheet[y * stride + x] = ColorU8::from_rgba(r, g, b, u8::MAX).premultiply();
        }
        if let Some(scale) = print.scale {
            self.scale_bar(canvas, scale.ppi / 25.4 * self.zoom);
        }
    }

    fn scale_bar(&self, canvas: &mut Canvas, points_per_mm: f32) {
        let lengths = [1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0].into_iter();
        let mm = lengths.rev().find(|mm| mm * points_per_mm < self.side / 5.0).unwrap_or(1.0);
        let (label, lettering) =
            (format!("{mm} mm"), Lettering { size: 13.0, bold: false, rgb: INK });
        let (x, y) = (self.corner.x + 8.0, self.corner.y + self.side - 11.0);
        let end = x + mm * points_per_mm;
        let right = end + 12.0 + canvas.width_of(&label, lettering);
        canvas.rectangle([x - 8.0, y - 11.0], [right, y + 11.0], [255; 3], 0.9);
        canvas.rectangle([x, y - 1.5], [end, y + 1.5], INK, 1.0);
        canvas.text(&label, [end + 6.0, y], lettering);
    }
}
