//! Uncompressed samples, most significant bit first, as pixels.

use image::{DynamicImage, ImageBuffer, Luma, LumaA, Pixel, Rgb, Rgba};

use super::pixels::{check_memory, check_size};
use crate::formats::Error;

pub struct Layout {
    pub size: (u32, u32),
    /// Grey, RGB or CMYK.
    pub channels: usize,
    /// The bits of a sample that count, from 1 to 16.
    pub depth: u8,
    /// The bits that a sample takes up.
    pub stored: u8,
    /// Whether each row starts on a byte.
    pub padded_rows: bool,
}

impl Layout {
    /// With rows that start on a byte, and no unused bits in a sample.
    pub fn plain(size: (u32, u32), channels: usize, depth: u8) -> Self {
        Self { size, channels, depth, stored: depth, padded_rows: true }
    }

    fn row_bits(&self) -> usize {
        let bits = self.size.0 as usize * self.channels * usize::from(self.stored);
        if self.padded_rows { bits.next_multiple_of(8) } else { bits }
    }

    /// How many bytes the image takes up. Fails if it is beyond the limits.
    pub fn length(&self) -> Result<usize, Error> {
        check_size(self.size.0, self.size.1)?;
        if !(1..=self.stored).contains(&self.depth) || self.stored > 16 {
            let depth = self.depth;
            return Err(Error::invalid(format!(
                "{depth} bits a sample are not read: save it with 8 or 16"
            )));
        }
        Ok((self.row_bits() * self.size.1 as usize).div_ceil(8))
    }

    /// Each sample as the number that it is.
    pub fn values(&self, format: &'static str, data: &[u8]) -> Result<Vec<u16>, Error> {
        if data.len() < self.length()? {
            return Err(Error::damaged(format, "the data ends before the image does"));
        }
        let (across, down) = (self.size.0 as usize * self.channels, self.size.1 as usize);
        check_memory(4 * (across * down) as u64)?;
        let (row_bits, stored) = (self.row_bits(), usize::from(self.stored));
        let value = |bit: usize| {
            let byte = |index| u32::from(data.get(bit / 8 + index).copied().unwrap_or(0));
            ((byte(0) << 24 | byte(1) << 16 | byte(2) << 8) << (bit % 8) >> (32 - stored)) as u16
        };
        let row = |y| (0..across).map(move |x| value(y * row_bits + x * stored));
        Ok((0..down).flat_map(row).collect())
    }

    /// Grey or RGB pixels of 8 or 16 bits, whose white is the samples' greatest value.
    pub fn unpack(&self, format: &'static str, data: &[u8]) -> Result<DynamicImage, Error> {
        let mut values = self.values(format, data)?;
        let (most, white) = ((1u32 << self.depth) - 1, if self.depth > 8 { 65535 } else { 255 });
        for value in &mut values {
            *value = ((u32::from(*value).min(most) * white + most / 2) / most) as u16;
        }
        if self.channels == 4 {
            let left = |ink: u16| white - u32::from(ink);
            let light =
                |inks: &[u16; 4]| [0, 1, 2].map(|i| (left(inks[i]) * left(inks[3]) / white) as u16);
            values = values.as_chunks().0.iter().flat_map(light).collect();
        }
        let channels = self.channels.min(3);
        let pixels = match self.depth > 8 {
            true => wide(self.size, channels, values),
            false => narrow(self.size, channels, values.into_iter().map(|v| v as u8).collect()),
        };
        pixels.ok_or_else(|| Error::damaged(format, "its channels fit no colour space"))
    }
}

fn image<P: Pixel>((width, height): (u32, u32), samples: Vec<P::Subpixel>) -> Option<DynamicImage>
where
    DynamicImage: From<ImageBuffer<P, Vec<P::Subpixel>>>,
{
    ImageBuffer::<P, _>::from_raw(width, height, samples).map(Into::into)
}

/// Grey or RGB, with alpha if the number of channels is even.
pub(super) fn narrow(size: (u32, u32), channels: usize, samples: Vec<u8>) -> Option<DynamicImage> {
    match channels {
        1 => image::<Luma<u8>>(size, samples),
        2 => image::<LumaA<u8>>(size, samples),
        3 => image::<Rgb<u8>>(size, samples),
        4 => image::<Rgba<u8>>(size, samples),
        _ => None,
    }
}

/// As [`narrow`], with 16 bits.
pub(super) fn wide(size: (u32, u32), channels: usize, samples: Vec<u16>) -> Option<DynamicImage> {
    match channels {
        1 => image::<Luma<u16>>(size, samples),
        2 => image::<LumaA<u16>>(size, samples),
        3 => image::<Rgb<u16>>(size, samples),
        4 => image::<Rgba<u16>>(size, samples),
        _ => None,
    }
}

/// The colours that `indices` stand for; `None` if one is beyond the palette.
pub(super) fn from_palette(
    size: (u32, u32),
    indices: &[u16],
    palette: &[[u8; 3]],
) -> Option<DynamicImage> {
    let colours = indices.iter().map(|&index| palette.get(usize::from(index)).copied());
    narrow(size, 3, colours.collect::<Option<Vec<_>>>()?.into_flattened())
}
