//! The untouched original, read a rectangle at a time, at full size or reduced.

use std::ops::Range;
use std::sync::Arc;

use image::{DynamicImage, ImageBuffer};
use ndarray::{Array2, ArrayView2, s};

use crate::geometry::{Bounds, Point};
use crate::print::Print;

/// Frames begin on multiples of this, so that coarse grids fall alike in all of them.
pub(super) const GRID: usize = 64;
/// Steps are carried out at no less than this many pixels per inch, unless they are only previewed.
const WORKING_PPI: f32 = 990.0;

/// A rectangle of an image that has been halved `level` times, in that image's pixels.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Frame {
    pub level: u32,
    pub(super) rows: Range<usize>,
    pub(super) columns: Range<usize>,
}

impl Frame {
    /// The original's pixels to one of its own, each way.
    pub fn pitch(&self) -> f32 {
        (1_u32 << self.level) as f32
    }

    pub fn shape(&self) -> (usize, usize) {
        (self.rows.len(), self.columns.len())
    }

    pub fn pixels(&self) -> usize {
        self.rows.len() * self.columns.len()
    }

    /// In the original's pixels.
    pub fn bounds(&self) -> Bounds {
        let corner = |x: usize, y: usize| Point::new(x as f32, y as f32) * self.pitch();
        Bounds {
            min: corner(self.columns.start, self.rows.start),
            max: corner(self.columns.end, self.rows.end),
        }
    }

    pub fn holds(&self, other: &Self) -> bool {
        let holds = |own: &Range<usize>, other: &Range<usize>| {
            own.start <= other.start && other.end <= own.end
        };
        self.level == other.level
            && holds(&self.rows, &other.rows)
            && holds(&self.columns, &other.columns)
    }

    /// Its own rows and columns that `inner` covers.
    pub(super) fn place_of(&self, inner: &Self) -> [Range<usize>; 2] {
        [(&self.rows, &inner.rows), (&self.columns, &inner.columns)]
            .map(|(own, inner)| inner.start - own.start..inner.end - own.start)
    }
}

/// Tones from 0 to 1 over a frame.
#[derive(Debug, Clone)]
pub(super) struct Sheet {
    pub frame: Frame,
    pub tones: Array2<f32>,
}

impl Sheet {
    pub fn part(&self, inner: &Frame) -> ArrayView2<'_, f32> {
        let [rows, columns] = self.frame.place_of(inner);
        self.tones.slice(s![rows, columns])
    }
}

/// Clones share the pixels.
#[derive(Debug, Clone)]
pub struct Negative {
    /// Each with its level, the original first. They are grey or RGB, of 8 or 16 bits.
    copies: Vec<(u32, Arc<DynamicImage>)>,
    /// The original's value of white.
    white: f32,
}

impl Negative {
    pub fn new(print: &Print) -> Self {
        use DynamicImage::{ImageLuma8, ImageLuma16, ImageRgb8, ImageRgb16};
        let (pixels, white) = match &*print.pixels {
            ImageLuma8(_) | ImageRgb8(_) => (print.pixels.clone(), u16::from(u8::MAX)),
            ImageLuma16(_) | ImageRgb16(_) => (print.pixels.clone(), print.deep_white()),
            other => (Arc::new(other.to_rgb16().into()), u16::MAX),
        };
        Self { copies: vec![(0, pixels)], white: f32::from(white) }
    }

    /// The same, quicker to preview when it is large.
    pub fn with_reductions(mut self) -> Self {
        for level in [2, 4] {
            let whole = self.whole(level);
            if whole.pixels() < 1 << 16 {
                break;
            }
            let (planes, (rows, columns)) = (self.planes(&whole), whole.shape());
            let mut samples = vec![0; planes.len() * whole.pixels()];
            for (part, plane) in planes.iter().enumerate() {
                let slots = samples.iter_mut().skip(part).step_by(planes.len());
                slots.zip(plane).for_each(|(to, tone)| *to = (tone * 65535.0 + 0.5) as u16);
            }
            let (width, height) = (columns as u32, rows as u32);
            let copy = match planes.len() {
                1 => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageLuma16),
                _ => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageRgb16),
            };
            self.copies.extend(copy.map(|copy| (level, Arc::new(copy))));
        }
        self
    }

    pub fn has_colour(&self) -> bool {
        self.copies[0].1.color().has_color()
    }

    pub fn whole(&self, level: u32) -> Frame {
        let (original, level) = (&self.copies[0].1, level.min(12));
        let all = |length: u32| 0..length.div_ceil(1 << level) as usize;
        Frame { level, rows: all(original.height()), columns: all(original.width()) }
    }

    /// The frame that covers what the image has of `bounds`, which are in the original's pixels.
    pub fn frame(&self, bounds: Bounds, level: u32) -> Frame {
        let whole = self.whole(level);
        let span = |from: f32, to: f32, length: usize| {
            let [from, to] = [from, to].map(|at| (at / whole.pitch()).clamp(0.0, length as f32));
            let start = from as usize / GRID * GRID;
            start..(to.ceil() as usize).next_multiple_of(GRID).clamp(start, length)
        };
        Frame {
            rows: span(bounds.min.y, bounds.max.y, whole.rows.end),
            columns: span(bounds.min.x, bounds.max.x, whole.columns.end),
            ..whole
        }
    }

    /// The finest frame over `bounds` that has at most about so many `pixels`.
    pub fn frame_of_at_most(&self, bounds: Bounds, pixels: usize) -> Frame {
        let mut frames = (0..12).map(|level| self.frame(bounds, level));
        frames.find(|frame| frame.pixels() <= pixels).unwrap_or_else(|| self.whole(12))
    }

    /// The level at which to work for a result of `wanted` pixels per inch.
    pub(super) fn working_level(ppi: f32, wanted: f32) -> u32 {
        (ppi / wanted.max(WORKING_PPI)).log2() as u32
    }

    pub(super) fn widened(&self, frame: &Frame, reach: usize) -> Frame {
        self.frame(frame.bounds().padded(reach as f32 * frame.pitch(), 1.0), frame.level)
    }

    /// Grey alone, or red, green and blue, from 0 to 1. A reduced pixel is the mean of its block.
    pub(super) fn planes(&self, frame: &Frame) -> Vec<Array2<f32>> {
        let nearest = self.copies.iter().rfind(|copy| copy.0 <= frame.level);
        let (level, copy) = nearest.unwrap_or(&self.copies[0]);
        let block = 1 << (frame.level - level);
        let (white, width) =
            (if *level == 0 { self.white } else { 65535.0 }, copy.width() as usize);
        match &**copy {
            DynamicImage::ImageLuma8(image) => means::<_, 1>(image, width, frame, block, white),
            DynamicImage::ImageLuma16(image) => means::<_, 1>(image, width, frame, block, white),
            DynamicImage::ImageRgb8(image) => means::<_, 3>(image, width, frame, block, white),
            DynamicImage::ImageRgb16(image) => means::<_, 3>(image, width, frame, block, white),
            _ => vec![Array2::zeros(frame.shape())],
        }
    }
}

fn means<T: Copy + Into<u32>, const N: usize>(
    samples: &[T],
    width: usize,
    frame: &Frame,
    block: usize,
    white: f32,
) -> Vec<Array2<f32>> {
    let height = samples.len() / (N * width).max(1);
    let [left, right] = [frame.columns.start, frame.columns.end].map(|x| (x * block).min(width));
    let mut planes = [(); N].map(|()| Vec::with_capacity(frame.pixels()));
    let mut sums = vec![0_u32; N * (right - left)];
    for row in frame.rows.clone() {
        let lines = row * block..((row + 1) * block).min(height);
        sums.fill(0);
        for line in lines.clone() {
            let line = &samples[N * (line * width + left)..][..sums.len()];
            sums.iter_mut().zip(line).for_each(|(sum, &sample)| *sum += sample.into());
        }
        let (columns, full) = (sums.as_chunks::<N>().0, white * lines.len() as f32);
        for (part, plane) in planes.iter_mut().enumerate() {
            let tone = |sum: &[u32; N]| sum[part] as i32 as f32;
            if block == 1 {
                plane.extend(columns.iter().map(|sum| tone(sum) / full));
            } else {
                let mean = |sums: &[[u32; N]]| {
                    sums.iter().map(tone).sum::<f32>() / (full * sums.len() as i32 as f32)
                };
                plane.extend(columns.chunks(block).map(mean));
            }
        }
    }
    let shaped = |plane| Array2::from_shape_vec(frame.shape(), plane);
    planes.map(|plane| shaped(plane).unwrap_or_else(|_| Array2::zeros(frame.shape()))).into()
}
