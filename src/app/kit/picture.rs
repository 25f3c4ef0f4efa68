//! An image ready for the screen: a pyramid of halvings, uploaded tile by tile as it is seen.

use std::collections::HashMap;
use std::sync::Arc;

use egui::epaint::Vertex;
use egui::mutex::Mutex;
use egui::{Color32, ColorImage, Mesh, Painter, TextureHandle, TextureOptions, pos2};
use engine::geometry::{Bounds, Point};
use engine::print::Field;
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

/// Clones share pixels and textures. Build a large one in a job.
#[derive(Clone)]
pub struct Picture {
    /// Eight bits deep, grey or with premultiplied alpha; full size first.
    levels: Arc<[DynamicImage]>,
    /// Where it lies, in the pixels of the print it belongs to.
    bounds: Bounds,
    /// Each with the frame that last drew it.
    textures: Arc<Mutex<HashMap<Tile, (TextureHandle, u64)>>>,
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

    fn pyramid(full: DynamicImage) -> Self {
        let max = Point::new(full.width() as f32, full.height() as f32);
        let smaller =
            |level: &DynamicImage| (level.width().max(level.height()) > 96).then(|| halved(level));
        Self {
            levels: std::iter::successors(Some(full), smaller).collect(),
            bounds: Bounds { min: Point::default(), max },
            textures: Arc::default(),
        }
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    pub(super) fn paint(&self, painter: &Painter, transform: &Transform, opacity: f32) {
        let (size, clip) = (self.bounds.size(), painter.clip_rect());
        let corners = [clip.left_top(), clip.right_top(), clip.left_bottom(), clip.right_bottom()];
        let seen =
            Bounds::around(corners.map(|corner| transform.to_image(corner) - self.bounds.min));
        let Some(seen) = seen.filter(|_| size.x * size.y * opacity > 0.0) else { return };

        let full_pixel = size.x / self.levels[0].width() as f32;
        let magnification = transform.zoom() * painter.pixels_per_point() * full_pixel;
        let level = ((0.25 - magnification.log2()) as usize).min(self.levels.len() - 1);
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
                if uploads > TILES_A_FRAME && !textures.contains_key(&tile) {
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
                for (across, down) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
                    let x = (((column + across) * TILE) as f32).min(size.x / pixel);
                    let y = (((row + down) * TILE) as f32).min(size.y / pixel);
                    mesh.vertices.push(Vertex {
                        pos: transform.to_screen(self.bounds.min + Point::new(x, y) * pixel),
                        uv: pos2(
                            (x * texels - left as f32) / extent.x,
                            (y * texels - top as f32) / extent.y,
                        ),
                        color: Color32::WHITE.gamma_multiply(opacity),
                    });
                }
                mesh.indices = vec![0, 1, 2, 2, 1, 3];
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
