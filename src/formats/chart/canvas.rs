//! A white sheet that takes lines, fills and text, measured in points.

use ab_glyph::{Font, FontRef, ScaleFont, point};
use tiny_skia::{
    Color, FillRule, LineJoin, Mask, Paint, Path, PathBuilder, Pixmap, PixmapPaint,
    PremultipliedColorU8, Rect, Stroke, StrokeDash, Transform,
};

const REGULAR: &[u8] = include_bytes!("../../../assets/fonts/Inter-Regular.otf");
const BOLD: &[u8] = include_bytes!("../../../assets/fonts/Inter-SemiBold.otf");
pub const FONTS: [&[u8]; 2] = [REGULAR, BOLD];

#[derive(Clone, Copy)]
pub struct Lettering {
    /// In points.
    pub size: f32,
    pub bold: bool,
    pub rgb: [u8; 3],
}

pub struct Canvas {
    pub pixmap: Pixmap,
    /// Pixels to the point.
    zoom: f32,
    fonts: [FontRef<'static>; 2],
    clip: Option<Mask>,
}

impl Canvas {
    pub fn new(width: u32, height: u32, zoom: f32) -> Option<Self> {
        let mut pixmap = Pixmap::new(width, height)?;
        pixmap.fill(Color::WHITE);
        let fonts = [FontRef::try_from_slice(REGULAR).ok()?, FontRef::try_from_slice(BOLD).ok()?];
        Some(Self { pixmap, zoom, fonts, clip: None })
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
        if let Some(path) = through(points) {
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
        self.fill(through(corners), rgb, opacity);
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
        self.fill(PathBuilder::from_circle(x, y, radius), rgb, opacity);
    }

    pub fn width_of(&self, text: &str, lettering: Lettering) -> f32 {
        let font = self.fonts[usize::from(lettering.bold)].as_scaled(lettering.size);
        text.chars().map(|c| font.h_advance(font.glyph_id(c))).sum()
    }

    /// Writes from `[x, y]`, the left end of the text's middle line.
    pub fn text(&mut self, text: &str, [x, y]: [f32; 2], lettering: Lettering) {
        let corner = [x, y - lettering.size / 2.0].map(|v| (v * self.zoom).round());
        self.stamp(text, lettering, Transform::from_translate(corner[0], corner[1]));
    }

    /// Writes upwards from `[x, y]`.
    pub fn upright_text(&mut self, text: &str, [x, y]: [f32; 2], lettering: Lettering) {
        let corner = [x - lettering.size / 2.0, y].map(|v| (v * self.zoom).round());
        self.stamp(text, lettering, Transform::from_row(0.0, -1.0, 1.0, 0.0, corner[0], corner[1]));
    }

    fn stamp(&mut self, text: &str, lettering: Lettering, placement: Transform) {
        let font = self.fonts[usize::from(lettering.bold)].as_scaled(lettering.size * self.zoom);
        let width =
            (self.width_of(text, lettering) * self.zoom).min(self.pixmap.width() as f32) as u32 + 2;
        let Some(mut strip) = Pixmap::new(width, font.height() as u32 + 2) else { return };
        let mut pen = 0.0;
        for letter in text.chars() {
            let id = font.glyph_id(letter);
            if let Some(glyph) = font.outline_glyph(
                id.with_scale_and_position(font.scale(), point(pen, font.ascent().round())),
            ) {
                let corner = glyph.px_bounds().min;
                glyph.draw(|x, y, cover| {
                    let (x, y) = ((corner.x + x as f32) as usize, (corner.y + y as f32) as usize);
                    let [r, g, b] = lettering.rgb;
                    let ink: PremultipliedColorU8 =
                        tiny_skia::ColorU8::from_rgba(r, g, b, (cover * 255.0) as u8).premultiply();
                    let pixel = strip.pixels_mut().get_mut(y * width as usize + x);
                    if let Some(pixel) =
                        pixel.filter(|old| x < width as usize && old.alpha() < ink.alpha())
                    {
                        *pixel = ink;
                    }
                });
            }
            pen += font.h_advance(id);
        }
        self.pixmap.draw_pixmap(0, 0, strip.as_ref(), &PixmapPaint::default(), placement, None);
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

fn through(points: &[[f32; 2]]) -> Option<Path> {
    let (first, rest) = points.split_first()?;
    let mut path = PathBuilder::new();
    path.move_to(first[0], first[1]);
    rest.iter().for_each(|p| path.line_to(p[0], p[1]));
    path.finish()
}
