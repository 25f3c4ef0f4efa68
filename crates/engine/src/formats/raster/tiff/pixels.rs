//! One picture of a TIFF as grey or RGB pixels.

use image::{DynamicImage, GrayImage, imageops};
use tiff_reader::{ColorModel, ExtraSample, Ifd, TiffFile};

use super::{damaged, explained, number, unread};
use crate::formats::Error;
use crate::formats::raster::fax::{self, Group};
use crate::formats::raster::pixels::{MOST_COMPRESSION, check_held, check_memory, check_size};
use crate::formats::raster::{ImageFormat, common, samples};

const FAX_ROWS: u16 = 2;
const FAX_GROUP_3: u16 = 3;
const FAX_GROUP_4: u16 = 4;
const OLD_JPEG: u16 = 6;

const GROUP_3_OPTIONS: u16 = 292;
const JPEG_OFFSET: u16 = 513;

const UNSIGNED: u16 = 1;
const SIGNED: u16 = 2;

pub(super) fn decode(file: &TiffFile, bytes: &[u8], ifd: &Ifd) -> Result<DynamicImage, Error> {
    let size = (ifd.width(), ifd.height());
    check_size(size.0, size.1)?;
    match ifd.compression() {
        FAX_ROWS..=FAX_GROUP_4 => decode_fax(bytes, ifd),
        OLD_JPEG => {
            // Only the kind that wraps a whole JPEG file is well defined.
            let start = number(ifd, JPEG_OFFSET)
                .map(u64::from)
                .or_else(|| ifd.strip_offsets()?.first().copied());
            let jpeg = start.and_then(|start| bytes.get(start as usize..));
            let pixels =
                jpeg.and_then(|jpeg| common::decode_as_stored(ImageFormat::Jpeg, jpeg).ok());
            let whole = pixels.filter(|pixels| {
                (pixels.width(), pixels.height()) == size
                    && blocks(bytes, ifd).is_ok_and(|all| all.len() == 1)
            });
            whole.ok_or_else(|| unread("old-style JPEG compression"))
        }
        _ => {
            // The decoder would show a missing strip as black.
            let held: usize = blocks(bytes, ifd)?.iter().map(|block| block.len()).sum();
            let depth = ifd.bits_per_sample().map_err(explained)?.into_iter().max().unwrap_or(1);
            let bits = u128::from(size.0) * u128::from(size.1) * u128::from(depth);
            let declared = bits * u128::from(ifd.samples_per_pixel()) / 8;
            check_held("TIFF", declared, held, MOST_COMPRESSION)?;
            decode_samples(file, ifd)
        }
    }
}

/// The bytes of each strip or tile.
fn blocks<'a>(bytes: &'a [u8], ifd: &Ifd) -> Result<Vec<&'a [u8]>, Error> {
    let offsets = ifd.tile_offsets().or_else(|| ifd.strip_offsets()).unwrap_or_default();
    let counts = ifd.tile_byte_counts().or_else(|| ifd.strip_byte_counts()).unwrap_or_default();
    let block = |(offset, count): (u64, u64)| {
        let rest =
            bytes.get(usize::try_from(offset).ok()?..).filter(|_| offset > 0 && count > 0)?;
        rest.get(..usize::try_from(count).ok()?)
    };
    let blocks: Option<_> = offsets.into_iter().zip(counts).map(block).collect();
    blocks.ok_or_else(|| damaged("a part of the image is missing from the file"))
}

fn decode_fax(bytes: &[u8], ifd: &Ifd) -> Result<DynamicImage, Error> {
    let (width, height) = (ifd.width(), ifd.height());
    let group = match ifd.compression() {
        FAX_GROUP_4 => Group::Group4,
        FAX_GROUP_3 if number(ifd, GROUP_3_OPTIONS).is_some_and(|flags| flags & 1 != 0) => {
            Group::Group3_2D
        }
        _ => Group::Group3_1D,
    };
    let strip = (width, ifd.rows_per_strip().min(height));
    let (across, down) = ifd.tile_width().zip(ifd.tile_height()).unwrap_or(strip);
    check_size(across, down)?;
    check_memory(u64::from(width) * u64::from(height))?;
    let (mut page, mut blocks) = (GrayImage::new(width, height), blocks(bytes, ifd)?.into_iter());
    for top in (0..height).step_by(down as usize) {
        for left in (0..width).step_by(across as usize) {
            let mut block = blocks.next().ok_or_else(|| damaged("a strip is missing"))?.to_vec();
            if ifd.fill_order() == 2 {
                block.iter_mut().for_each(|byte| *byte = byte.reverse_bits());
            }
            let size = (across, down.min(height - top));
            let part = fax::decode("TIFF", &block, size, group, ifd.compression() == FAX_ROWS)?;
            imageops::replace(&mut page, &part, left.into(), top.into());
        }
    }
    // A fax's white is the value 0, which the file may call black.
    if ifd.photometric_interpretation() == Some(1) {
        imageops::invert(&mut page);
    }
    Ok(page.into())
}

fn decode_samples(file: &TiffFile, ifd: &Ifd) -> Result<DynamicImage, Error> {
    let model = ifd.color_model().map_err(|_| unread("this colour space"))?;
    let colours = match model {
        ColorModel::Grayscale { .. } | ColorModel::TransparencyMask => 1,
        ColorModel::Separated { .. } => return Err(unread("inks other than CMYK")),
        _ => 3,
    };
    let layout = ifd.decoded_raster_layout().map_err(explained)?;
    let (size, channels) = ((ifd.width(), ifd.height()), layout.samples_per_pixel);
    let (across, down) = ifd.tile_width().zip(ifd.tile_height()).unwrap_or(size);
    check_size(across, down)?;
    let area = u64::from(size.0) * u64::from(size.1) + u64::from(across) * u64::from(down);
    check_memory(area * (channels * layout.bytes_per_sample) as u64)?;
    let data = match layout.sample_format {
        UNSIGNED => file.read_decoded_image_bytes_from_ifd(ifd),
        _ => file.read_image_bytes_from_ifd(ifd),
    };
    let data = data.map_err(explained)?;

    // Any other extra channel is a saved selection or an ink, and no part of the picture.
    let extras = ifd.extra_samples().map_err(explained)?;
    let is_alpha = |extra: &ExtraSample| {
        matches!(extra, ExtraSample::AssociatedAlpha | ExtraSample::UnassociatedAlpha)
    };
    let alpha = extras.iter().position(is_alpha).filter(|extra| colours + extra < channels);
    let premultiplied = alpha.is_some_and(|extra| extras[extra] == ExtraSample::AssociatedAlpha);
    let choice = Channels {
        all: channels,
        colours,
        alpha: alpha.map(|extra| colours + extra),
        premultiplied,
    };
    let words = || data.as_chunks().0.iter().map(|&word| u16::from_ne_bytes(word));
    let pixels = match (layout.sample_format, layout.bytes_per_sample) {
        (UNSIGNED, 1) => samples::narrow(size, choice.count(), choice.pick(data, u8::MAX)),
        // A palette's colours have 8 bits, whether the writer repeated them or left the low byte 0.
        (UNSIGNED, 2) if matches!(model, ColorModel::Palette { .. }) => {
            let levels = words().map(|word| word.to_be_bytes()[0]).collect();
            samples::narrow(size, choice.count(), choice.pick(levels, u8::MAX))
        }
        (UNSIGNED, 2) => {
            samples::wide(size, choice.count(), choice.pick(words().collect(), u16::MAX))
        }
        (format, width) => {
            check_memory(2 * data.len() as u64)?;
            let mut levels = levels(&data, format, width);
            if format != UNSIGNED
                && matches!(model, ColorModel::Grayscale { white_is_zero: true, .. })
            {
                levels.iter_mut().step_by(channels).for_each(|level| *level = !*level);
            }
            samples::wide(size, choice.count(), choice.pick(levels, u16::MAX))
        }
    };
    pixels.ok_or_else(|| damaged("its samples do not fit its header"))
}

/// Which of a pixel's samples make the picture.
struct Channels {
    all: usize,
    colours: usize,
    alpha: Option<usize>,
    /// Whether the colours are already multiplied by the alpha.
    premultiplied: bool,
}

impl Channels {
    fn count(&self) -> usize {
        self.colours + usize::from(self.alpha.is_some() && !self.premultiplied)
    }

    fn pick<T: Copy + Ord + std::ops::Sub<Output = T>>(&self, samples: Vec<T>, white: T) -> Vec<T> {
        if self.all == self.count() {
            return samples;
        }
        let mut picked = Vec::with_capacity(samples.len() / self.all * self.count());
        for pixel in samples.chunks_exact(self.all) {
            let colours = pixel.iter().copied().take(self.colours);
            match self.alpha.map(|index| pixel[index]) {
                Some(alpha) if self.premultiplied => {
                    picked.extend(colours.map(|colour| white - (alpha - colour.min(alpha))));
                }
                alpha => picked.extend(colours.chain(alpha)),
            }
        }
        picked
    }
}

/// Signed, 32-bit and floating-point samples as 16-bit levels. Unless they lie between 0 and 1 they
/// have no agreed white, so their own range is taken.
fn levels(data: &[u8], format: u16, width: usize) -> Vec<u16> {
    let value = |bytes: &[u8]| {
        Some(match (format, width) {
            (UNSIGNED, 4) => f64::from(u32::from_ne_bytes(*bytes.first_chunk()?)),
            (UNSIGNED, _) => u64::from_ne_bytes(*bytes.first_chunk()?) as f64,
            (SIGNED, 1) => f64::from(i8::from_ne_bytes(*bytes.first_chunk()?)),
            (SIGNED, 2) => f64::from(i16::from_ne_bytes(*bytes.first_chunk()?)),
            (SIGNED, 4) => f64::from(i32::from_ne_bytes(*bytes.first_chunk()?)),
            (SIGNED, _) => i64::from_ne_bytes(*bytes.first_chunk()?) as f64,
            (_, 4) => f64::from(f32::from_ne_bytes(*bytes.first_chunk()?)),
            _ => f64::from_ne_bytes(*bytes.first_chunk()?),
        })
    };
    let values =
        || data.chunks_exact(width).map(|bytes| value(bytes).filter(|value| value.is_finite()));
    let (black, white) =
        values().flatten().fold((0.0, 1.0), |(low, high), v| (v.min(low), v.max(high)));
    values()
        .map(|value| ((value.unwrap_or(white) - black) / (white - black) * 65535.0).round() as u16)
        .collect()
}
