//! Draws a chart on white, for a report or a slide.

use image::RgbImage;
use tiny_skia::Rect;

use super::{Callout, Canvas, Chart, Drawn, Layout, Lettering, Shape};

/// The sheet's width in points, whatever its pixels.
const SHEET: f32 = 800.0;
const EDGE: f32 = 22.0;
const LINE_HEIGHT: f32 = 18.0;
const LEGEND_ROWS: usize = 5;
const BAND_OPACITY: f32 = 0.15;
const GRID: [u8; 3] = [228, 231, 235];
const RULE: [u8; 3] = [110, 116, 125];
const TITLE: Lettering = Lettering { size: 21.0, bold: true, rgb: [24, 28, 34] };
const LABEL: Lettering = Lettering { size: 15.0, bold: false, rgb: [40, 45, 52] };
const SMALL: Lettering = Lettering { size: 13.5, bold: false, rgb: [88, 95, 105] };

impl Chart {
    /// The chart as a picture. Lettering and lines scale with the width. `None` for an empty size.
    pub fn picture(&self, width: u32, height: u32) -> Option<RgbImage> {
        let zoom = width as f32 / SHEET;
        let mut canvas = Canvas::new(width, height, zoom)?;
        let layout = self.layout();

        canvas.text(&self.title, [EDGE, EDGE + 6.0], TITLE);
        let below_note = paragraph(&mut canvas, &self.note, EDGE + 30.0);
        let top = legend(&mut canvas, &layout, below_note + 4.0) + 2.0;
        let frame = self.axes(&mut canvas, &layout, top, height as f32 / zoom);

        canvas.clip(Rect::from_ltrb(
            frame.left - 1.0,
            frame.top - 4.0,
            frame.right + 4.0,
            frame.bottom + 1.0,
        ));
        layout.series.iter().for_each(|drawn| band(&mut canvas, &frame, drawn));
        layout.series.iter().for_each(|drawn| series(&mut canvas, &frame, drawn));
        markers(&mut canvas, &frame, &layout);
        canvas.clip(None);
        layout.callouts.iter().for_each(|each| callout(&mut canvas, &frame, each));

        let rgb =
            canvas.pixmap.pixels().iter().flat_map(|p| [p.red(), p.green(), p.blue()]).collect();
        RgbImage::from_raw(width, height, rgb)
    }

    fn axes(&self, canvas: &mut Canvas, layout: &Layout, top: f32, sheet_height: f32) -> Frame {
        let (x_ticks, y_ticks) = (self.x.ticks(layout.x, 9), self.y.ticks(layout.y, 6));
        let widest =
            y_ticks.iter().map(|tick| canvas.width_of(&tick.text, SMALL)).fold(0.0, f32::max);
        let (left, right, bottom) =
            (EDGE + 30.0 + widest, SHEET - EDGE - 8.0, sheet_height - EDGE - 38.0);
        let frame = Frame { left, right, top, bottom, x: layout.x, y: layout.y };

        for tick in &x_ticks {
            let x = frame.at([tick.at, 0.0])[0];
            canvas.line(&[[x, top], [x, bottom]], GRID, 1.0, 1.0, false);
            canvas.text(
                &tick.text,
                [x - canvas.width_of(&tick.text, SMALL) / 2.0, bottom + 13.0],
                SMALL,
            );
        }
        for tick in &y_ticks {
            let y = frame.at([0.0, tick.at])[1];
            canvas.line(&[[left, y], [right, y]], GRID, 1.0, 1.0, false);
            canvas.text(&tick.text, [left - 8.0 - canvas.width_of(&tick.text, SMALL), y], SMALL);
        }
        canvas.line(&[[left, top], [left, bottom], [right, bottom]], RULE, 1.0, 1.0, false);
        let (x_width, y_width) =
            (canvas.width_of(&self.x.label, LABEL), canvas.width_of(&self.y.label, LABEL));
        canvas.text(&self.x.label, [(left + right - x_width) / 2.0, bottom + 36.0], LABEL);
        canvas.upright_text(&self.y.label, [EDGE + 6.0, (top + bottom + y_width) / 2.0], LABEL);
        frame
    }
}

/// Where the plot lies on the sheet, and what it spans.
struct Frame {
    left: f32,
    right: f32,
    top: f32,
    bottom: f32,
    x: [f64; 2],
    y: [f64; 2],
}

impl Frame {
    fn at(&self, [x, y]: [f64; 2]) -> [f32; 2] {
        // Far-off points are drawn in, because the rasteriser drops a path with huge coordinates.
        let share =
            |v: f64, [from, to]: [f64; 2]| ((v - from) / (to - from)).clamp(-50.0, 50.0) as f32;
        [
            self.left + share(x, self.x) * (self.right - self.left),
            self.bottom + share(y, self.y) * (self.top - self.bottom),
        ]
    }
}

/// Writes wrapped text, and returns the y of the next free line.
fn paragraph(canvas: &mut Canvas, text: &str, mut y: f32) -> f32 {
    for line in text.lines() {
        let mut x = EDGE;
        for word in line.split_inclusive(' ') {
            let width = canvas.width_of(word, SMALL);
            if x > EDGE && x + width > SHEET - EDGE {
                (x, y) = (EDGE, y + LINE_HEIGHT - 2.0);
            }
            canvas.text(word, [x, y], SMALL);
            x += width;
        }
        y += LINE_HEIGHT - 2.0;
    }
    y
}

/// Lists the named series in rows above the plot, where they hide no data. Returns the next free y.
fn legend(canvas: &mut Canvas, layout: &Layout, first_row: f32) -> f32 {
    let named: Vec<&Drawn> = layout.series.iter().filter(|drawn| !drawn.name.is_empty()).collect();
    let (mut x, mut row) = (EDGE, 0);
    for (index, drawn) in named.iter().enumerate() {
        let width = 26.0 + canvas.width_of(&drawn.name, LABEL);
        if x > EDGE && x + width > SHEET - EDGE {
            (x, row) = (EDGE, row + 1);
        }
        let y = first_row + row as f32 * LINE_HEIGHT;
        if row == LEGEND_ROWS {
            canvas.text(&format!("and {} more", named.len() - index), [x, y], SMALL);
            break;
        }
        match drawn.shape {
            Shape::Line { width, dashed, .. } => {
                canvas.line(&[[x, y], [x + 20.0, y]], drawn.rgb, 1.0, width + 0.6, dashed)
            }
            Shape::Dots { .. } => canvas.dot([x + 13.0, y], 4.0, drawn.rgb, 1.0),
            Shape::Bars { .. } => {
                canvas.rectangle([x + 8.0, y - 5.0], [x + 20.0, y + 5.0], drawn.rgb, 0.75)
            }
        }
        canvas.text(&drawn.name, [x + 26.0, y], LABEL);
        x += width + 18.0;
    }
    first_row + if named.is_empty() { 0.0 } else { (row + 1) as f32 * LINE_HEIGHT }
}

fn band(canvas: &mut Canvas, frame: &Frame, drawn: &Drawn) {
    if let Shape::Line { .. } = drawn.shape {
        let lower = drawn.band.iter().map(|&[x, low, _]| frame.at([x, low]));
        let upper = drawn.band.iter().rev().map(|&[x, _, high]| frame.at([x, high]));
        canvas.polygon(&lower.chain(upper).collect::<Vec<_>>(), drawn.rgb, BAND_OPACITY);
    } else {
        for &[x, low, high] in &drawn.band {
            canvas.line(&[frame.at([x, low]), frame.at([x, high])], drawn.rgb, 0.8, 1.4, false);
        }
    }
}

fn series(canvas: &mut Canvas, frame: &Frame, drawn: &Drawn) {
    let points: Vec<[f32; 2]> = drawn.points.iter().map(|&p| frame.at(p)).collect();
    match drawn.shape {
        Shape::Line { width, opacity, dashed } => {
            canvas.line(&points, drawn.rgb, opacity, width, dashed)
        }
        Shape::Dots { radius, opacity } => {
            points.iter().for_each(|&p| canvas.dot(p, radius, drawn.rgb, opacity))
        }
        Shape::Bars { width, base } => {
            for &[x, y] in &drawn.points {
                canvas.rectangle(
                    frame.at([x - width / 2.0, base]),
                    frame.at([x + width / 2.0, y]),
                    drawn.rgb,
                    0.75,
                );
            }
        }
    }
}

fn callout(canvas: &mut Canvas, frame: &Frame, callout: &Callout) {
    let lettering = Lettering { bold: true, rgb: callout.rgb, ..SMALL };
    let [x, y] = frame.at([callout.at[0], callout.text_y]);
    canvas.dot(frame.at(callout.at), 4.5, callout.rgb, 1.0);
    canvas.text(&callout.text, [x - 8.0 - canvas.width_of(&callout.text, lettering), y], lettering);
}

fn markers(canvas: &mut Canvas, frame: &Frame, layout: &Layout) {
    let mut label_y = frame.top + 9.0;
    for marker in &layout.markers {
        let [x, y] = frame.at([marker.at; 2]);
        if !(if marker.vertical {
            (frame.left..=frame.right).contains(&x)
        } else {
            (frame.top..=frame.bottom).contains(&y)
        }) {
            continue;
        }
        let width = canvas.width_of(&marker.label, SMALL);
        if marker.vertical {
            canvas.line(&[[x, frame.top], [x, frame.bottom]], RULE, 1.0, 1.2, true);
            let left = if x + 6.0 + width > frame.right { x - 6.0 - width } else { x + 6.0 };
            canvas.text(&marker.label, [left, label_y], SMALL);
            label_y += LINE_HEIGHT;
        } else {
            canvas.line(&[[frame.left, y], [frame.right, y]], RULE, 1.0, 1.2, true);
            canvas.text(&marker.label, [frame.right - 4.0 - width, y - 10.0], SMALL);
        }
    }
}
