//! A white sheet that takes lines, fills and text, measured in points.

use ab_glyph::{Font, FontRef, GlyphId, OutlineCurve};
use tiny_skia::{
    Color, FillRule, LineJoin, Mask, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, StrokeDash,
    Transform,
};

use super::{Lettering, Line, typeset};

/// A chart's lettering is sized by its whole height, which is this many ems.
const HEIGHT: f32 = 1.21;
/// How far the baseline lies below the middle of the text, in ems.
const BASELINE: f32 = 0.364;

/// Beyond every sheet, in points. `tiny-skia` panics on paths that reach much further.
const REACH: f32 = 4000.0;

pub struct Canvas {
    pub pixmap: Pixmap,
    /// Pixels to the point.
    zoom: f32,
    clip: Option<Mask>,
}

impl Canvas {
    pub fn new(width: u32, height: u32, zoom: f32) -> Option<Self> {
        let mut pixmap = Pixmap::new(width, height)?;
        pixmap.fill(Color::WHITE);
        Some(Self { pixmap, zoom, clip: None })
    }

    /// Confines lines and fills to a rectangle, or frees them.
    pub fn clip(&mut self, area: Option<Rect>) {
        self.clip = area.and_then(|area| {
            let mut mask = Mask::new(self.pixmap.width(), self.pixmap.height())?;
            mask.fill_path(
                &PathBuilder::from_rect(area),
                FillRule::Winding,
                false,
                self.transform(),
            );
            Some(mask)
        });
    }

    pub fn line(
        &mut self,
        points: &[[f32; 2]],
        rgb: [u8; 3],
        opacity: f32,
        width: f32,
        dashed: bool,
    ) {
        let dash = if dashed { StrokeDash::new(vec![6.0, 4.0], 0.0) } else { None };
        let stroke = Stroke { width, dash, line_join: LineJoin::Round, ..Stroke::default() };
        if let Some(path) = within_reach(points) {
            self.pixmap.stroke_path(
                &path,
                &paint(rgb, opacity),
                &stroke,
                self.transform(),
                self.clip.as_ref(),
            );
        }
    }

    pub fn polygon(&mut self, corners: &[[f32; 2]], rgb: [u8; 3], opacity: f32) {
        let corners: Vec<_> = corners.iter().map(|at| at.map(|v| v.clamp(-REACH, REACH))).collect();
        self.fill(within_reach(&corners), rgb, opacity);
    }

    pub fn rectangle(
        &mut self,
        [x0, y0]: [f32; 2],
        [x1, y1]: [f32; 2],
        rgb: [u8; 3],
        opacity: f32,
    ) {
        self.polygon(&[[x0, y0], [x1, y0], [x1, y1], [x0, y1]], rgb, opacity);
    }

    pub fn dot(&mut self, [x, y]: [f32; 2], radius: f32, rgb: [u8; 3], opacity: f32) {
        let near = x.abs().max(y.abs()) <= REACH;
        self.fill(PathBuilder::from_circle(x, y, radius).filter(|_| near), rgb, opacity);
    }

    pub fn width_of(&self, text: &str, lettering: Lettering) -> f32 {
        one_line(text, lettering).width
    }

    /// Writes from `[x, y]`, the left end of the text's middle line.
    pub fn text(&mut self, text: &str, [x, y]: [f32; 2], lettering: Lettering) {
        self.write(text, lettering, Transform::from_translate(x, y));
    }

    /// Writes upwards from `[x, y]`.
    pub fn upright_text(&mut self, text: &str, [x, y]: [f32; 2], lettering: Lettering) {
        self.write(text, lettering, Transform::from_row(0.0, -1.0, 1.0, 0.0, x, y));
    }

    fn write(&mut self, text: &str, lettering: Lettering, placement: Transform) {
        let (em, ink) = (lettering.size / HEIGHT, paint(lettering.rgb, 1.0));
        let line = self.transform().pre_concat(placement).pre_translate(0.0, BASELINE * em);
        for run in one_line(text, lettering).runs {
            let font = FontRef::try_from_slice_and_index((*run.face.data).as_ref(), run.face.index);
            let Ok(font) = font else { continue };
            let unit = em / font.units_per_em().unwrap_or(1000.0);
            let mut pen = run.x;
            for glyph in run.glyphs {
                let [right, up] = glyph.offset.map(|ems| ems * em);
                let place = line.pre_translate(pen + right, -up).pre_scale(unit, -unit);
                if let Some(path) = outline(&font, glyph.id) {
                    self.pixmap.fill_path(&path, &ink, FillRule::Winding, place, None);
                }
                pen += glyph.advance * em;
            }
        }
    }

    fn fill(&mut self, path: Option<Path>, rgb: [u8; 3], opacity: f32) {
        if let Some(path) = path {
            self.pixmap.fill_path(
                &path,
                &paint(rgb, opacity),
                FillRule::Winding,
                self.transform(),
                self.clip.as_ref(),
            );
        }
    }

    fn transform(&self) -> Transform {
        Transform::from_scale(self.zoom, self.zoom)
    }
}

fn paint([r, g, b]: [u8; 3], opacity: f32) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(r, g, b, (opacity * 255.0) as u8);
    paint
}

/// The line through `points`, without its parts beyond [`REACH`].
fn within_reach(points: &[[f32; 2]]) -> Option<Path> {
    let mut path = PathBuilder::new();
    for [from, to] in points.windows(2).filter_map(|ends| clipped(ends[0], ends[1])) {
        if path.last_point().is_none_or(|last| [last.x, last.y] != from) {
            path.move_to(from[0], from[1]);
        }
        path.line_to(to[0], to[1]);
    }
    path.finish()
}

fn clipped(from: [f32; 2], to: [f32; 2]) -> Option<[[f32; 2]; 2]> {
    let mut ends = [from, to].map(|at| at.map(f64::from));
    for (axis, sign) in [(0, 1.0), (0, -1.0), (1, 1.0), (1, -1.0)] {
        let [first, second] = ends.map(|at| sign * at[axis] - f64::from(REACH));
        let share = first / (first - second);
        let crossing = [0, 1].map(|axis| ends[0][axis] + share * (ends[1][axis] - ends[0][axis]));
        match (first > 0.0, second > 0.0) {
            (true, true) => return None,
            (true, false) => ends[0] = crossing,
            (false, true) => ends[1] = crossing,
            (false, false) => {}
        }
    }
    // Rounding, or an end that is no number, can still leave it outside.
    let near = ends.as_flattened().iter().all(|value| value.abs() <= f64::from(2.0 * REACH));
    near.then(|| ends.map(|at| at.map(|value| value as f32)))
}

fn one_line(text: &str, lettering: Lettering) -> Line {
    let lettering = Lettering { size: lettering.size / HEIGHT, ..lettering };
    typeset(&text.replace('\n', " "), lettering, None).pop().unwrap_or_default()
}

fn outline(font: &FontRef, glyph: u16) -> Option<Path> {
    use OutlineCurve::{Cubic, Line, Quad};
    let mut path = PathBuilder::new();
    for curve in font.outline(GlyphId(glyph))?.curves {
        let (Line(from, ..) | Quad(from, ..) | Cubic(from, ..)) = curve;
        if path.last_point().is_none_or(|last| (last.x, last.y) != (from.x, from.y)) {
            path.move_to(from.x, from.y);
        }
        match curve {
            Line(_, to) => path.line_to(to.x, to.y),
            Quad(_, a, to) => path.quad_to(a.x, a.y, to.x, to.y),
            Cubic(_, a, b, to) => path.cubic_to(a.x, a.y, b.x, b.y, to.x, to.y),
        }
    }
    path.finish()
}
