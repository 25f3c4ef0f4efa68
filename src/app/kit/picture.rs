//! An image ready for the screen: a pyramid of halvings, uploaded tile by tile as it is seen.

use std::collections::HashMap;
use std::sync::Arc;

use egui::epaint::Vertex;
use egui::mutex::Mutex;
use egui::{Color32, ColorImage, Mesh, Painter, TextureHandle, TextureOptions, pos2};
use engine::geometry::{Bounds, Point};
use engine::print::{Field, Flattening};
use image::{DynamicImage, GrayImage, Luma, RgbaImage};
use ndarray::Array2;

use super::Transform;

const TILE: u32 = 512;
/// More than any screen shows at once.
const TILES_KEPT: usize = 192;
/// Uploaded for one picture in one frame. The rest follow in the next frames.
const TILES_A_FRAME: usize = 16;
/// The magnification from which pixels are drawn as squares instead of blended.
const SQUARE_PIXELS: f32 = 3.0;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Tile {
    level: usize,
    column: u32,
    row: u32,
    square_pixels: bool,
}

impl Tile {
    /// A border of one pixel lets neighbouring tiles blend without a seam.
    fn corner(self) -> [usize; 2] {
        [self.column, self.row].map(|index| (index * TILE).saturating_sub(1) as usize)
    }
}

/// Where a picture was last looked at most closely: which of its pixels, and halved how often.
#[derive(Clone, Default)]
pub struct Sight(Arc<Mutex<Option<(u64, Bounds, u32)>>>);

impl Sight {
    pub fn last(&self) -> Option<(Bounds, u32)> {
        self.0.lock().map(|(_, bounds, level)| (bounds, level))
    }

    fn note(&self, painter: &Painter, bounds: Bounds, level: u32) {
        let (frame, mut seen) = (painter.ctx().cumulative_frame_nr(), self.0.lock());
        if seen.is_none_or(|(when, _, closest)| when != frame || level < closest) {
            let is_first = seen.is_none_or(|(when, ..)| when != frame);
            let before = seen.replace((frame, bounds, level));
            if is_first && before.is_none_or(|it| (it.1, it.2) != (bounds, level)) {
                painter.ctx().request_repaint();
            }
        }
    }
}

/// Clones share pixels and textures. Build a large one in a job.
#[derive(Clone)]
pub struct Picture {
    /// Eight bits deep, grey or with premultiplied alpha; full size first.
    levels: Arc<[DynamicImage]>,
    /// Where it lies, in the pixels of the print it belongs to.
    bounds: Bounds,
    /// Each with the frame that last drew it.
    textures: Arc<Mutex<HashMap<Tile, (TextureHandle, u64)>>>,
    flattening: Flattening,
    /// The whole image, parts of it that are drawn over this, and who is told which part is seen.
    details: Option<(Bounds, Arc<[Self]>, Sight)>,
}

impl Picture {
    pub fn new(image: &DynamicImage) -> Self {
        if image.color().has_color() {
            Self::pyramid(DynamicImage::from(image.to_rgb8()).into_rgba8().into())
        } else {
            Self::pyramid(image.to_luma8().into())
        }
    }

    /// From 0 for black to 1 for white.
    pub fn grey(values: &Array2<f32>) -> Self {
        let (rows, columns) = values.dim();
        let level = |x, y| Luma([(values[(y as usize, x as usize)] * 255.0 + 0.5) as u8]);
        Self::pyramid(GrayImage::from_fn(columns as u32, rows as u32, level).into())
    }

    /// An overlay. `zoom` is the field's pixels to one of the print's.
    pub fn field<T>(field: &Field<T>, zoom: f32, colour: impl Fn(&T) -> Color32) -> Self {
        Self::placed_field(field, zoom, |_, cell| colour(cell))
    }

    /// The same, with colours that depend on the cell's centre too.
    pub fn placed_field<T>(
        field: &Field<T>,
        zoom: f32,
        colour: impl Fn(Point, &T) -> Color32,
    ) -> Self {
        let (rows, columns) = field.cells.dim();
        let colours: Vec<[u8; 4]> =
            field.iter().map(|(at, cell)| colour(at, cell).to_array()).collect();
        let image = RgbaImage::from_raw(columns as u32, rows as u32, colours.into_flattened());
        let Bounds { min, max } = field.bounds();
        let bounds = Bounds { min: min * zoom.recip(), max: max * zoom.recip() };
        Self { bounds, ..Self::pyramid(image.unwrap_or_default().into()) }
    }

    /// Grey pixels that cover `bounds` of an image.
    pub fn part(pixels: GrayImage, bounds: Bounds) -> Self {
        let levels = Arc::new([pixels.into()]);
        Self {
            levels,
            bounds,
            textures: Arc::default(),
            flattening: Flattening::default(),
            details: None,
        }
    }

    /// The same with the halvings that let it be shown small.
    pub fn reducible(pixels: GrayImage, bounds: Bounds) -> Self {
        Self { bounds, ..Self::pyramid(pixels.into()) }
    }

    /// As a stand-in for the image `whole`, of which `details` show parts better, the best last.
    pub fn with_details(self, whole: Bounds, details: Arc<[Self]>, sight: &Sight) -> Self {
        Self { details: Some((whole, details, sight.clone())), ..self }
    }

    /// A viewer shows it so.
    pub fn laid_flat(self, flattening: Flattening) -> Self {
        Self { flattening, ..self }
    }

    pub fn flattening(&self) -> Flattening {
        self.flattening
    }

    fn pyramid(full: DynamicImage) -> Self {
        let max = Point::new(full.width() as f32, full.height() as f32);
        let smaller =
            |level: &DynamicImage| (level.width().max(level.height()) > 96).then(|| halved(level));
        Self {
            levels: std::iter::successors(Some(full), smaller).collect(),
            bounds: Bounds { min: Point::default(), max },
            textures: Arc::default(),
            flattening: Flattening::default(),
            details: None,
        }
    }

    pub fn bounds(&self) -> Bounds {
        self.details.as_ref().map_or(self.bounds, |details| details.0)
    }

    pub(super) fn paint(&self, painter: &Painter, transform: &Transform, opacity: f32) {
        let Some((whole, details, sight)) = &self.details else {
            return self.paint_own(painter, transform, opacity);
        };
        let seen = transform.seen(painter.clip_rect()).clipped(*whole);
        let level = level_for(transform.zoom() * painter.pixels_per_point());
        sight.note(painter, seen, level as u32);
        // A thumbnail does better with the halvings of the whole.
        let suits = |detail: &&Self| 4.0 * detail.pixel() > (1_u64 << level.min(32)) as f32;
        let layers: Vec<&Self> = [self].into_iter().chain(details.iter().filter(suits)).collect();
        let covering = layers.iter().rposition(|layer| seen.clipped(layer.bounds) == seen);
        for layer in &layers[covering.unwrap_or(0)..] {
            layer.paint_own(painter, transform, opacity);
        }
    }

    /// The width of one of its pixels, in the print's.
    fn pixel(&self) -> f32 {
        self.bounds.size().x / self.levels[0].width() as f32
    }

    fn paint_own(&self, painter: &Painter, transform: &Transform, opacity: f32) {
        let (size, seen) = (self.bounds.size(), transform.seen(painter.clip_rect()));
        if size.x * size.y * opacity <= 0.0 {
            return;
        }
        let seen = Bounds { min: seen.min - self.bounds.min, max: seen.max - self.bounds.min };
        // A tile that is laid flat bends, so it is drawn in many pieces.
        let pieces: u32 = if transform.flattening().reshapes() { 32 } else { 1 };

        let full_pixel = self.pixel();
        let magnification = transform.zoom() * painter.pixels_per_point() * full_pixel;
        let level = level_for(magnification).min(self.levels.len() - 1);
        let image = &self.levels[level];
        let pixel = full_pixel * (1 << level) as f32;
        let tiles = |from: f32, to: f32, length: u32| {
            let tile = pixel * TILE as f32;
            (from / tile) as u32..((to / tile).ceil() as u32).min(length.div_ceil(TILE))
        };

        let frame = painter.ctx().cumulative_frame_nr();
        let square_pixels = magnification >= SQUARE_PIXELS;
        let (mut textures, mut uploads) = (self.textures.lock(), 0);
        for row in tiles(seen.min.y, seen.max.y, image.height()) {
            for column in tiles(seen.min.x, seen.max.x, image.width()) {
                let mut tile = Tile { level, column, row, square_pixels };
                uploads += usize::from(!textures.contains_key(&tile));
                if uploads > TILES_A_FRAME && self.levels.len() > 1 && !textures.contains_key(&tile)
                {
                    // The smallest level, which is one tile, stands in meanwhile.
                    tile = Tile { level: self.levels.len() - 1, ..Tile::default() };
                    painter.ctx().request_repaint();
                }
                let (texture, drawn) =
                    textures.entry(tile).or_insert_with(|| (self.upload(painter, tile), frame));
                *drawn = frame;

                let mut mesh = Mesh::with_texture(texture.id());
                let ([left, top], extent) = (tile.corner(), texture.resolution_vec2());
                let texels = 0.5_f32.powi((tile.level - level) as i32);
                for (down, across) in (0..=pieces).flat_map(|y| (0..=pieces).map(move |x| (y, x))) {
                    let x = ((column * TILE + across * TILE / pieces) as f32).min(size.x / pixel);
                    let y = ((row * TILE + down * TILE / pieces) as f32).min(size.y / pixel);
                    mesh.vertices.push(Vertex {
                        pos: transform.to_screen(self.bounds.min + Point::new(x, y) * pixel),
                        uv: pos2(
                            (x * texels - left as f32) / extent.x,
                            (y * texels - top as f32) / extent.y,
                        ),
                        color: Color32::WHITE.gamma_multiply(opacity),
                    });
                }
                for first in
                    (0..pieces).flat_map(|y| (0..pieces).map(move |x| y * (pieces + 1) + x))
                {
                    let below = first + pieces + 1;
                    mesh.indices.extend([first, first + 1, below, below, first + 1, below + 1]);
                }
                painter.add(mesh);
            }
        }
        if textures.len() > TILES_KEPT {
            textures.retain(|_, (_, drawn)| *drawn == frame);
        }
    }

    fn upload(&self, painter: &Painter, tile: Tile) -> TextureHandle {
        let (image, [left, top]) = (&self.levels[tile.level], tile.corner());
        let (width, depth) = (image.width() as usize, image.color().bytes_per_pixel() as usize);
        let size =
            [width - left, image.height() as usize - top].map(|rest| rest.min(TILE as usize + 2));
        let rows = image.as_bytes().chunks(width * depth).skip(top).take(size[1]);
        let bytes =
            rows.map(|row| &row[left * depth..][..size[0] * depth]).collect::<Vec<_>>().concat();
        let part = match depth {
            1 => ColorImage::from_gray(size, &bytes),
            _ => ColorImage::from_rgba_premultiplied(size, &bytes),
        };
        let filter =
            if tile.square_pixels { TextureOptions::NEAREST } else { TextureOptions::LINEAR };
        painter.ctx().load_texture("tile", part, filter)
    }
}

/// How often an image may be halved at this many screen pixels to one of its own.
fn level_for(magnification: f32) -> usize {
    (0.25 - magnification.log2()) as usize
}

/// Averages blocks of two by two pixels, so that every level lines up exactly with the first.
fn halved(image: &DynamicImage) -> DynamicImage {
    fn blocks<const N: usize>(bytes: &[u8], width: usize) -> Vec<u8> {
        let mut half = Vec::with_capacity(bytes.len() / N / 4 + width);
        for rows in bytes.as_chunks::<N>().0.chunks(2 * width.max(1)) {
            let (upper, lower) = (&rows[..width], &rows[rows.len() - width..]);
            half.extend(upper.chunks(2).zip(lower.chunks(2)).map(|(a, b)| {
                let block = [a[0], a[a.len() - 1], b[0], b[b.len() - 1]];
                let sum =
                    |part: usize| block.iter().map(|pixel| u16::from(pixel[part])).sum::<u16>();
                std::array::from_fn::<u8, N, _>(|part| ((sum(part) + 2) / 4) as u8)
            }));
        }
        half.into_flattened()
    }
    let (bytes, columns) = (image.as_bytes(), image.width() as usize);
    let (width, height) = (image.width().div_ceil(2), image.height().div_ceil(2));
    if image.color().has_color() {
        RgbaImage::from_raw(width, height, blocks::<4>(bytes, columns)).unwrap_or_default().into()
    } else {
        GrayImage::from_raw(width, height, blocks::<1>(bytes, columns)).unwrap_or_default().into()
    }
}
