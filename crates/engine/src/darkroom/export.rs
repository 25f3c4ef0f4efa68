//! The processed mark as a picture that explains itself.

use image::{DynamicImage, ImageBuffer, Luma, imageops};

use super::ProcessedMark;
use super::processed::deep;
use crate::render::{Canvas, Lettering};

/// The caption is laid out this many points wide, whatever the mark's size.
const WIDTH: f32 = 520.0;
const INSET: f32 = 12.0;
const LINE: f32 = 18.0;
/// A narrower mark gets white beside it, so that its caption can be read.
const LEAST_PIXELS: u32 = 640;
const INK: [u8; 3] = [0; 3];
const TEXT: Lettering = Lettering { size: 14.0, bold: false, rgb: INK };

/// The mark in 16 bits at the top left, pixel for pixel, and under it a scale bar and the recipe.
/// Saved with the mark's `ppi`, it prints at 1:1.
pub fn exhibit(mark: &ProcessedMark, title: &str) -> DynamicImage {
    let pixels = deep(&mark.grey);
    let width = pixels.width().max(LEAST_PIXELS);
    let caption = caption(mark, title, width);
    let height = pixels.height() + caption.as_ref().map_or(0, |canvas| canvas.pixmap.height());
    let mut sheet = ImageBuffer::from_pixel(width, height, Luma([u16::MAX]));
    imageops::replace(&mut sheet, &pixels, 0, 0);
    let below = sheet.pixels_mut().skip(width as usize * pixels.height() as usize);
    for (to, from) in below.zip(caption.iter().flat_map(|canvas| canvas.pixmap.pixels())) {
        *to = Luma([257 * u16::from(from.green())]);
    }
    sheet.into()
}

fn caption(mark: &ProcessedMark, title: &str, width: u32) -> Option<Canvas> {
    let estimated = if mark.markup.ppi_estimated { ", estimated from the ridges" } else { "" };
    let steps = (1..).zip(&mark.recipe).map(|(number, words)| format!("{number}. {words}"));
    let state = if mark.recipe.is_empty() { "Not processed" } else { "Processed" };
    let heading = [title.to_owned(), format!("{state}. 1:1 at {:.0} ppi{estimated}.", mark.ppi)];
    let gauge = Canvas::new(1, 1, 1.0)?;
    let mut lines: Vec<String> = Vec::new();
    for paragraph in heading.into_iter().chain(steps) {
        let mut line = String::new();
        for word in paragraph.split_inclusive(' ') {
            if gauge.width_of(&format!("{line}{word}"), TEXT) > WIDTH - 2.0 * INSET {
                lines.push(std::mem::replace(&mut line, "    ".into()));
            }
            line += word;
        }
        lines.push(line);
    }
    let zoom = width as f32 / WIDTH;
    let mut canvas = Canvas::new(width, ((lines.len() as f32 + 2.7) * LINE * zoom) as u32, zoom)?;
    let per_mm = mark.ppi / 25.4 / zoom;
    let fits = |mm: &f32| mm * per_mm <= 0.7 * WIDTH;
    let mm = [50.0, 20.0, 10.0, 5.0, 2.0, 1.0].into_iter().find(fits).unwrap_or(0.5);
    canvas.rectangle([INSET, LINE - 3.0], [INSET + mm * per_mm, LINE + 3.0], INK, 1.0);
    canvas.text(&format!("{mm} mm"), [INSET + mm * per_mm + 8.0, LINE], TEXT);
    for (row, line) in (0_u16..).zip(&lines) {
        canvas.text(line, [INSET, LINE * (2.5 + f32::from(row))], TEXT);
    }
    Some(canvas)
}
