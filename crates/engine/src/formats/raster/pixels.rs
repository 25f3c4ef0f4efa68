//! What every decoder gives, and the limits that it keeps.

use image::DynamicImage;
use image::imageops::FilterType;
use image::metadata::Orientation;

use crate::formats::Error;
use crate::formats::resolution::Density;
use crate::formats::scale_choice::{Stated, agree};

/// The largest image accepted.
pub const MAX_PIXELS: u64 = 400_000_000;

/// No method but the faxes' packs a picture further than this.
pub(super) const MOST_COMPRESSION: u32 = 5000;

/// Opaque, square pixels and the scales that their file states.
pub struct Raster {
    pub pixels: DynamicImage,
    pub(in crate::formats) stated: Stated,
    pub warnings: Vec<String>,
}

impl Raster {
    pub fn new(pixels: DynamicImage) -> Self {
        Self { pixels: on_white(pixels), stated: Stated::default(), warnings: Vec::new() }
    }

    /// With what a general image format states, its own field first. Placeholders are ignored.
    pub(in crate::formats) fn stating(
        self,
        densities: impl IntoIterator<Item = Density>,
    ) -> Result<Self, Error> {
        densities.into_iter().try_fold(self, |raster, density| {
            raster
                .with(density.measured_axes())?
                .with(density.mislabelled_ppi().map(|ppi| [ppi; 2]))
        })
    }

    /// With the scale of its place on a page, where 300 ppi is no placeholder.
    pub(in crate::formats) fn laid_out_at(self, density: Density) -> Result<Self, Error> {
        self.with(density.axes())
    }

    /// With the scale in a fingerprint record, which prevails over any inside the image.
    pub(in crate::formats) fn recorded_at(
        mut self,
        density: Option<Density>,
    ) -> Result<Self, Error> {
        let inner =
            std::mem::replace(&mut self.stated, Stated { vouched: true, ..Stated::default() });
        let mislabelled = density.and_then(Density::mislabelled_ppi).map(|ppi| [ppi; 2]);
        let axes = density.and_then(Density::axes);
        // An image that states oblong pixels itself has been made square already.
        let axes = axes.map(|[x, y]| if inner.resampled { [x.max(y); 2] } else { [x, y] });
        self = self.with(axes)?.with(mislabelled)?;
        let outer = self.stated.ppi.first().copied();
        if let Some(inner) =
            inner.ppi.first().filter(|&&inner| !outer.is_some_and(|ppi| agree(ppi, inner)))
        {
            let outer = outer.map_or("no scale".to_owned(), |ppi| format!("{ppi} ppi"));
            self.warnings
                .push(format!("the record states {outer}, though its image says {inner} ppi"));
        }
        Ok(self)
    }

    /// The first statement decides the shape of the pixels. Oblong ones are resampled to the finer
    /// of their two resolutions.
    fn with(mut self, axes: Option<[f32; 2]>) -> Result<Self, Error> {
        let Some([across, down]) = axes else { return Ok(self) };
        let ppi = across.max(down);
        if across != down && self.stated.ppi.is_empty() {
            let side =
                |pixels: u32, own: f32| (f64::from(pixels) * f64::from(ppi / own)).round() as u32;
            let (width, height) =
                (side(self.pixels.width(), across), side(self.pixels.height(), down));
            check_size(width, height)?;
            // The filter works on four floating-point channels.
            check_memory(24 * u64::from(width) * u64::from(height))?;
            self.pixels = self.pixels.resize_exact(width, height, FilterType::CatmullRom);
            self.stated.resampled = true;
            self.warnings.push(format!(
                "its pixels are not square ({across} x {down} ppi), so it is resampled to {ppi} ppi"
            ));
        }
        if !self.stated.ppi.iter().any(|&known| agree(known, ppi)) {
            self.stated.ppi.push(ppi);
        }
        Ok(self)
    }

    pub(super) fn turned(mut self, turn: Orientation) -> Self {
        self.pixels.apply_orientation(turn);
        self
    }
}

pub fn check_size(width: u32, height: u32) -> Result<(), Error> {
    match u64::from(width) * u64::from(height) {
        0 => Err(Error::invalid("the image has no pixels")),
        1..=MAX_PIXELS => Ok(()),
        _ => Err(Error::TooManyPixels { width, height }),
    }
}

/// Refuses a header that declares more than `most` to each byte that is `held`. A decoder would take
/// the memory first, and some would make up the pixels.
pub(super) fn check_held(
    format: &'static str,
    declared: u128,
    held: usize,
    most: u32,
) -> Result<(), Error> {
    match declared <= held as u128 * u128::from(most) {
        true => Ok(()),
        false => Err(Error::damaged(format, "its header declares more than the file can hold")),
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
        // Programs that do not use the channel leave it at 0, and nobody saves an invisible image.
        if samples.chunks_exact(channels).all(|pixel| pixel[channels - 1].into() == 0) {
            return;
        }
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
