//! Images written with their resolution.

use std::io::Cursor;
use std::path::Path;

use image::codecs::jpeg::{JpegEncoder, PixelDensity};
use image::{ColorType, DynamicImage};
use tiff::encoder::{Compression, Rational, TiffEncoder, TiffValue, colortype};

use super::ImageFormat;
use super::pixels::on_white;
use crate::formats::error::within;
use crate::formats::resolution::METRE;
use crate::formats::{Error, write_atomic};

const JPEG_QUALITY: u8 = 95;

/// Writes `pixels` in the format that the extension of `path` names.
pub fn write_image(path: &Path, pixels: &DynamicImage, ppi: Option<f32>) -> Result<(), Error> {
    write_atomic(path, &encode_image_for(path, pixels, ppi)?)
}

/// The bytes that [`write_image`] would write.
pub fn encode_image_for(
    path: &Path,
    pixels: &DynamicImage,
    ppi: Option<f32>,
) -> Result<Vec<u8>, Error> {
    within(path.display(), || {
        let format = ImageFormat::of_extension(path)
            .ok_or_else(|| Error::invalid("name an image .png, .tif, .jpg, .bmp or .wsq"))?;
        encode_image(format, pixels, ppi)
    })
}

/// A PNG that carries a keyword and its text.
pub fn encode_labelled_png(pixels: &DynamicImage, label: (&str, &str)) -> Result<Vec<u8>, Error> {
    to_png(&on_white(pixels.clone()), None, Some(label))
        .map_err(|cause| Error::invalid(format!("cannot write PNG: {cause}")))
}

/// PNG and TIFF keep depth and colour, BMP and JPEG keep colour, and WSQ is 8-bit grey at 15:1.
pub fn encode_image(
    format: ImageFormat,
    pixels: &DynamicImage,
    ppi: Option<f32>,
) -> Result<Vec<u8>, Error> {
    if pixels.color().has_alpha() || pixels.color() == ColorType::Rgb32F {
        return encode_image(format, &on_white(pixels.clone()), ppi);
    }
    let encoded = match format {
        ImageFormat::Png => to_png(pixels, ppi, None),
        ImageFormat::Jpeg => to_jpeg(pixels, ppi),
        ImageFormat::Tiff => to_tiff(pixels, ppi),
        ImageFormat::Bmp => to_bmp(pixels, ppi),
        ImageFormat::Wsq => to_wsq(pixels, ppi),
        _ => Err("it is only read; use PNG or TIFF".into()),
    };
    encoded.map_err(|cause| Error::invalid(format!("cannot write {}: {cause}", format.name())))
}

type Encoded = Result<Vec<u8>, Box<dyn std::error::Error>>;

fn per_metre(ppi: f32) -> u32 {
    (f64::from(ppi) / METRE).round() as u32
}

fn eight_bit(pixels: &DynamicImage) -> DynamicImage {
    if pixels.color().has_color() { pixels.to_rgb8().into() } else { pixels.to_luma8().into() }
}

fn to_png(pixels: &DynamicImage, ppi: Option<f32>, label: Option<(&str, &str)>) -> Encoded {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixels.width(), pixels.height());
    let colour = pixels.color();
    let deep = matches!(colour, ColorType::L16 | ColorType::Rgb16);
    encoder.set_color(if colour.has_color() {
        png::ColorType::Rgb
    } else {
        png::ColorType::Grayscale
    });
    encoder.set_depth(if deep { png::BitDepth::Sixteen } else { png::BitDepth::Eight });
    encoder.set_compression(png::Compression::Fast);
    encoder.set_pixel_dims(ppi.map(per_metre).map(|count| png::PixelDimensions {
        xppu: count,
        yppu: count,
        unit: png::Unit::Meter,
    }));
    if let Some((keyword, text)) = label {
        encoder.add_text_chunk(keyword.into(), text.into())?;
    }
    let mut writer = encoder.write_header()?;
    match pixels.as_flat_samples_u16() {
        Some(wide) => {
            let samples: Vec<u8> = wide.samples.iter().flat_map(|s| s.to_be_bytes()).collect();
            writer.write_image_data(&samples)?;
        }
        None => writer.write_image_data(pixels.as_bytes())?,
    }
    writer.finish()?;
    Ok(bytes)
}

fn to_jpeg(pixels: &DynamicImage, ppi: Option<f32>) -> Encoded {
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY);
    if let Some(ppi) = ppi {
        encoder.set_pixel_density(PixelDensity::dpi(ppi.round() as u16));
    }
    eight_bit(pixels).write_with_encoder(encoder)?;
    Ok(bytes)
}

fn to_bmp(pixels: &DynamicImage, ppi: Option<f32>) -> Encoded {
    let mut bytes = Vec::new();
    eight_bit(pixels).write_to(Cursor::new(&mut bytes), image::ImageFormat::Bmp)?;
    let density = ppi.map_or(0, per_metre).to_le_bytes();
    bytes[38..46].copy_from_slice([density, density].as_flattened());
    Ok(bytes)
}

fn to_tiff(pixels: &DynamicImage, ppi: Option<f32>) -> Encoded {
    fn page<C: colortype::ColorType>(
        (width, height): (u32, u32),
        samples: &[C::Inner],
        ppi: Option<f32>,
    ) -> Encoded
    where
        [C::Inner]: TiffValue,
    {
        let mut bytes = Vec::new();
        let mut tiff =
            TiffEncoder::new(Cursor::new(&mut bytes))?.with_compression(Compression::Lzw);
        let mut page = tiff.new_image::<C>(width, height)?;
        if let Some(ppi) = ppi {
            let hundredths = Rational { n: (ppi * 100.0).round() as u32, d: 100 };
            page.resolution(tiff::tags::ResolutionUnit::Inch, hundredths);
        }
        page.write_data(samples)?;
        Ok(bytes)
    }
    let size = (pixels.width(), pixels.height());
    match pixels {
        DynamicImage::ImageLuma8(image) => page::<colortype::Gray8>(size, image, ppi),
        DynamicImage::ImageLuma16(image) => page::<colortype::Gray16>(size, image, ppi),
        DynamicImage::ImageRgb8(image) => page::<colortype::RGB8>(size, image, ppi),
        other => page::<colortype::RGB16>(size, &other.to_rgb16(), ppi),
    }
}

fn to_wsq(pixels: &DynamicImage, ppi: Option<f32>) -> Encoded {
    let options = wsq_codec::EncodeOptions::default().with_ppi(ppi.map(|ppi| ppi.round() as u32));
    let (width, height) = (pixels.width() as usize, pixels.height() as usize);
    Ok(wsq_codec::encode(&pixels.to_luma8(), width, height, &options)?)
}
