use image::{DynamicImage, GrayImage};

use super::Error;
use super::raster::Raster;

pub(super) fn decode(bytes: &[u8]) -> Result<Raster, Error> {
    let image = wsq_codec::decode(bytes).map_err(|error| Error::damaged("WSQ", error))?;
    let pixels = GrayImage::from_raw(image.width as u32, image.height as u32, image.pixels);
    let pixels = DynamicImage::ImageLuma8(pixels.ok_or(Error::Unrecognised)?);
    Ok(Raster::new(pixels, image.ppi.map(|ppi| ppi as f32)))
}
