//! What every decoder gives, and the limits that it keeps.

use image::DynamicImage;

use crate::formats::Error;

/// The largest image accepted.
pub const MAX_PIXELS: u64 = 400_000_000;

/// Upright, opaque pixels and the scale that their file states.
pub struct Raster {
    pub pixels: DynamicImage,
    pub ppi: Option<f32>,
    pub warnings: Vec<String>,
}

impl Raster {
    pub fn new(pixels: DynamicImage, ppi: Option<f32>) -> Self {
        Self { pixels: on_white(pixels), ppi, warnings: Vec::new() }
    }
}

pub fn check_size(width: u32, height: u32) -> Result<(), Error> {
    match u64::from(width) * u64::from(height) {
        0 => Err(Error::invalid("the image has no pixels")),
        1..=MAX_PIXELS => Ok(()),
        _ => Err(Error::TooManyPixels { width, height }),
    }
}

/// Decoders end the program if they are denied memory, which a header of a few bytes can ask for.
pub(super) fn check_memory(bytes: u64) -> Result<(), Error> {
    let mut trial = Vec::<u8>::new();
    let granted = trial.try_reserve_exact(bytes.try_into().unwrap_or(usize::MAX));
    std::hint::black_box(trial);
    granted.map_err(|_| {
        Error::invalid(format!("the image needs {} MB, which is not free", bytes >> 20))
    })
}

/// The image as it looks on white paper.
pub(super) fn on_white(pixels: DynamicImage) -> DynamicImage {
    fn flatten<T: Copy + Into<u32> + TryFrom<u32>>(samples: &mut [T], channels: usize, white: T) {
        let full = white.into();
        for pixel in samples.chunks_exact_mut(channels) {
            let alpha = pixel[channels - 1].into();
            for sample in &mut pixel[..channels - 1] {
                let ink = ((full - (*sample).into()) * alpha + full / 2) / full;
                *sample = T::try_from(full - ink).unwrap_or(white);
            }
        }
    }
    match pixels {
        DynamicImage::ImageLumaA8(mut image) => {
            flatten(&mut image, 2, u8::MAX);
            DynamicImage::from(image).into_luma8().into()
        }
        DynamicImage::ImageRgba8(mut image) => {
            flatten(&mut image, 4, u8::MAX);
            DynamicImage::from(image).into_rgb8().into()
        }
        DynamicImage::ImageLumaA16(mut image) => {
            flatten(&mut image, 2, u16::MAX);
            DynamicImage::from(image).into_luma16().into()
        }
        DynamicImage::ImageRgba16(mut image) => {
            flatten(&mut image, 4, u16::MAX);
            DynamicImage::from(image).into_rgb16().into()
        }
        // Floating-point samples may be NaN, which nothing downstream should have to expect.
        DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_) => {
            on_white(pixels.into_rgba16().into())
        }
        opaque => opaque,
    }
}
