//! A PDF's image object as pixels.

use image::{DynamicImage, GrayImage};
use lopdf::{Dictionary, Document, Object, Stream};

use super::{damaged, entry, explained, integer, members, numbers, unread};
use crate::formats::Error;
use crate::formats::raster::fax::{self, Group};
use crate::formats::raster::pixels::{check_memory, check_size};
use crate::formats::raster::samples::{self, Layout};
use crate::formats::raster::{ImageFormat, common, jpeg2000};

/// The filters that give pixels, where the others give bytes.
const CODECS: [&[u8]; 6] =
    [b"DCTDecode", b"DCT", b"JPXDecode", b"CCITTFaxDecode", b"CCF", b"JBIG2Decode"];

/// Room for a codec's tables, or a palette, beyond the size of the pixels.
const TABLES: usize = 1 << 20;

enum Colours {
    /// With this many channels.
    Direct(usize),
    /// The amount of one ink.
    Ink,
    Palette(Vec<[u8; 3]>),
}

pub(super) fn size(pdf: &Document, image: &Stream) -> Result<(u32, u32), Error> {
    let side = |key| integer(pdf, &image.dict, key).and_then(|side| u32::try_from(side).ok());
    let (width, height) =
        side("Width").zip(side("Height")).ok_or_else(|| damaged("a picture has no size"))?;
    check_size(width, height).map(|()| (width, height))
}

pub(super) fn decode(pdf: &Document, image: &Stream) -> Result<DynamicImage, Error> {
    let masks = ["Mask", "SMask"]
        .map(|key| entry(pdf, &image.dict, key).and_then(|mask| mask.as_stream().ok()));
    let is_opaque = |mask| {
        opaque(pdf, mask).is_ok_and(|mask| mask.to_luma8().iter().all(|&alpha| alpha == u8::MAX))
    };
    if masks[0].is_some() || !masks[1].is_none_or(is_opaque) {
        return Err(unread("this PDF page shows its picture through a mask"));
    }
    opaque(pdf, image)
}

fn opaque(pdf: &Document, image: &Stream) -> Result<DynamicImage, Error> {
    let size = size(pdf, image)?;
    let part = |key| entry(pdf, &image.dict, key);
    let list = |key| part(key).map(|value| members(pdf, value)).unwrap_or_default();
    let (mut filters, mut settings) = (list("Filter"), list("DecodeParms"));
    let codec = filters.pop_if(|last| last.as_name().is_ok_and(|name| CODECS.contains(&name)));
    let (empty, own) = (Dictionary::new(), settings.split_off(filters.len().min(settings.len())));
    let own = own.first().and_then(|own| own.as_dict().ok()).unwrap_or(&empty);

    let colours =
        part("ColorSpace").map_or(Ok(Colours::Direct(1)), |space| colours(pdf, space, true))?;
    let channels = if let Colours::Direct(channels) = colours { channels } else { 1 };
    let depth = integer(pdf, &image.dict, "BitsPerComponent").unwrap_or(1).clamp(0, 255) as u8;
    let layout = Layout::plain(size, channels, depth);
    let data = if filters.is_empty() {
        image.content.clone()
    } else {
        let mut bytes = Stream::new(Dictionary::new(), image.content.clone());
        bytes.dict.set("Filter", filters.into_iter().cloned().collect::<Vec<_>>());
        bytes.dict.set("DecodeParms", settings.into_iter().cloned().collect::<Vec<_>>());
        // A predictor adds a byte to each row.
        let most = layout.length()? + size.1 as usize + TABLES;
        check_memory(2 * most as u64)?;
        bytes.decompressed_content_with_limit(most).map_err(explained)?
    };
    let mut pixels = match (codec.and_then(|name| name.as_name().ok()), &colours) {
        (None, Colours::Palette(palette)) => {
            let pixels = samples::from_palette(size, &layout.values("PDF", &data)?, palette);
            return pixels.ok_or_else(|| damaged("a picture's palette is too short"));
        }
        (None, _) => layout.unpack("PDF", &data)?,
        (Some(b"CCITTFaxDecode" | b"CCF"), _) => decode_fax(pdf, &data, size, own)?,
        (Some(b"JBIG2Decode"), _) => decode_jbig2(pdf, &data, own)?,
        (Some(_), Colours::Palette(_)) => return Err(unread("this PDF page has unusual colours")),
        (Some(b"JPXDecode"), _) => jpeg2000::decode_pixels(&data)?,
        (Some(_), _) => common::decode_as_stored(ImageFormat::Jpeg, &data)?,
    };
    if (pixels.width(), pixels.height()) != size {
        return Err(damaged("a picture is not of the size that its page states"));
    }
    // The JPEG decoder has already undone the reversal that is usual for CMYK.
    let reversed = channels < 4
        && part("Decode").is_some_and(|range| numbers(pdf, range).starts_with(&[1.0, 0.0]));
    let zero_is_light = match &colours {
        Colours::Direct(_) => false,
        Colours::Ink => true,
        Colours::Palette(palette) => palette.first() > palette.get(1),
    };
    if reversed != zero_is_light {
        pixels.invert();
    }
    Ok(pixels)
}

fn colours(pdf: &Document, space: &Object, may_be_palette: bool) -> Result<Colours, Error> {
    let unusual = || unread("this PDF page has unusual colours");
    let parts = members(pdf, space);
    let (name, details) = parts.split_first().ok_or_else(unusual)?;
    Ok(match (name.as_name().unwrap_or_default(), details) {
        (b"DeviceGray" | b"CalGray", _) => Colours::Direct(1),
        (b"DeviceRGB" | b"CalRGB", _) => Colours::Direct(3),
        (b"DeviceCMYK", _) => Colours::Direct(4),
        (b"Separation", _) => Colours::Ink,
        (b"ICCBased", [Object::Stream(profile)]) => match integer(pdf, &profile.dict, "N") {
            Some(channels @ (1 | 3 | 4)) => Colours::Direct(channels as usize),
            _ => return Err(unusual()),
        },
        (b"Indexed", [base, _, table]) if may_be_palette => {
            let table = match table {
                Object::Stream(table) => {
                    table.decompressed_content_with_limit(TABLES).map_err(explained)?
                }
                other => other.as_str().map_err(explained)?.to_vec(),
            };
            Colours::Palette(match colours(pdf, base, false)? {
                Colours::Direct(1) => table.iter().map(|&grey| [grey; 3]).collect(),
                Colours::Direct(3) => table.as_chunks().0.to_vec(),
                _ => return Err(unusual()),
            })
        }
        _ => return Err(unusual()),
    })
}

fn decode_fax(
    pdf: &Document,
    data: &[u8],
    (width, height): (u32, u32),
    settings: &Dictionary,
) -> Result<DynamicImage, Error> {
    let flag = |key| entry(pdf, settings, key).and_then(|flag| flag.as_bool().ok()) == Some(true);
    let group = match integer(pdf, settings, "K").unwrap_or(0) {
        ..0 => Group::Group4,
        0 => Group::Group3_1D,
        _ => Group::Group3_2D,
    };
    let columns = integer(pdf, settings, "Columns").unwrap_or(1728).try_into().unwrap_or(0);
    let rows = fax::decode("PDF", data, (columns, height), group, flag("EncodedByteAlign"))?;
    let mut pixels = DynamicImage::from(rows).crop_imm(0, 0, width, height);
    if flag("BlackIs1") {
        pixels.invert();
    }
    Ok(pixels)
}

fn decode_jbig2(pdf: &Document, data: &[u8], settings: &Dictionary) -> Result<DynamicImage, Error> {
    use hayro_jbig2::{DecodeSettings, Globals, Page};
    let strict = DecodeSettings { strict: true, ..DecodeSettings::default() };
    let shared = entry(pdf, settings, "JBIG2Globals").and_then(|shared| shared.as_stream().ok());
    let shared = shared.map(|shared| shared.decompressed_content_with_limit(16 * TABLES));
    let shared = shared.transpose().map_err(explained)?;
    let globals =
        shared.map(|shared| Globals::new(&shared, &strict)).transpose().map_err(damaged)?;
    let page = Page::new_embedded(data, globals.as_ref(), &strict).map_err(damaged)?;
    check_size(page.width(), page.height())?;
    let bitmap = page.decode().map_err(damaged)?;
    let pixels = bitmap
        .data_u8()
        .ok()
        .and_then(|greys| GrayImage::from_raw(bitmap.width(), bitmap.height(), greys));
    pixels.map(Into::into).ok_or_else(|| damaged("a picture's rows do not fill it"))
}
