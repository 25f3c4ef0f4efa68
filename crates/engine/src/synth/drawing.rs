//! Pen strokes and lettering, as coverage from 0 to 1.

use ab_glyph::{Font, FontRef, OutlineCurve};
use ndarray::Array2;
use tiny_skia::{FillRule, LineCap, Mask, Path, PathBuilder, Stroke, Transform};

use super::Shape;
use crate::geometry::Point;
use crate::render::FONTS;

/// How a line of text is set. Varying these makes one font stand for many.
#[derive(Clone, Copy)]
pub(super) struct Lettering {
    /// The height of the em, in pixels.
    pub size: f32,
    /// Width over the font's own width.
    pub stretch: f32,
    pub slant: f32,
    /// Added to every stem, as a share of the em.
    pub weight: f32,
    /// Radians, counterclockwise.
    pub angle: f32,
}

pub(super) struct Drawing {
    shape: Shape,
    /// Absent for an image without pixels.
    mask: Option<Mask>,
}

impl Drawing {
    pub fn new(shape: Shape) -> Self {
        Self { shape, mask: Mask::new(shape.1 as u32, shape.0 as u32) }
    }

    pub fn coverage(&self) -> Array2<f32> {
        let data = self.mask.as_ref().map_or(&[][..], Mask::data);
        let shares = data.iter().map(|&level| f32::from(level) / 255.0).collect();
        Array2::from_shape_vec(self.shape, shares).unwrap_or_default()
    }

    fn fill(&mut self, path: Option<Path>, transform: Transform) {
        if let (Some(mask), Some(path)) = (&mut self.mask, path) {
            mask.fill_path(&path, FillRule::Winding, true, transform);
        }
    }

    pub fn dot(&mut self, at: Point, radius: f32) {
        self.fill(PathBuilder::from_circle(at.x, at.y, radius), Transform::identity());
    }

    /// A smooth stroke from the first point to the last, drawn towards those between.
    pub fn curve(&mut self, points: &[Point], width: f32) {
        let [first, .., last] = points else { return };
        let mut path = PathBuilder::new();
        path.move_to(first.x, first.y);
        for pair in points[1..].windows(2) {
            let middle = (pair[0] + pair[1]) * 0.5;
            path.quad_to(pair[0].x, pair[0].y, middle.x, middle.y);
        }
        path.line_to(last.x, last.y);
        self.fill(path.finish().and_then(|path| outline(&path, width)), Transform::identity());
    }

    /// Sets `text` on a baseline that begins at `start`.
    pub fn text(&mut self, text: &str, start: Point, lettering: Lettering) {
        let Ok(font) = FontRef::try_from_slice(FONTS[0]) else { return };
        let em = font.units_per_em().unwrap_or(1000.0);
        let scale = lettering.size / em;
        let along = Point::new(scale * lettering.stretch, 0.0).rotated(lettering.angle);
        let up = Point::new(scale * lettering.slant, -scale).rotated(lettering.angle);
        let middle = super::centre_of(self.shape) * 0.5;
        let mut pen = start;
        for glyph in text.chars().map(|letter| font.glyph_id(letter)) {
            let in_view = pen.distance(middle) < middle.length() + lettering.size;
            if let Some(shape) = in_view.then(|| font.outline(glyph)).flatten() {
                let transform = Transform::from_row(along.x, along.y, up.x, up.y, pen.x, pen.y);
                let path = glyph_path(&shape.curves);
                if lettering.weight > 0.0 {
                    self.fill(
                        path.as_ref().and_then(|path| outline(path, lettering.weight * em)),
                        transform,
                    );
                }
                self.fill(path, transform);
            }
            pen = pen + along * (font.h_advance_unscaled(glyph) + lettering.weight * em);
        }
    }
}

fn outline(path: &Path, width: f32) -> Option<Path> {
    path.stroke(&Stroke { width, line_cap: LineCap::Round, ..Stroke::default() }, 1.0)
}

fn glyph_path(curves: &[OutlineCurve]) -> Option<Path> {
    let mut path = PathBuilder::new();
    for curve in curves {
        let (OutlineCurve::Line(from, _)
        | OutlineCurve::Quad(from, ..)
        | OutlineCurve::Cubic(from, ..)) = curve;
        if path.last_point() != Some(tiny_skia::Point::from_xy(from.x, from.y)) {
            path.move_to(from.x, from.y);
        }
        match curve {
            OutlineCurve::Line(_, to) => path.line_to(to.x, to.y),
            OutlineCurve::Quad(_, a, to) => path.quad_to(a.x, a.y, to.x, to.y),
            OutlineCurve::Cubic(_, a, b, to) => path.cubic_to(a.x, a.y, b.x, b.y, to.x, to.y),
        }
    }
    path.finish()
}
