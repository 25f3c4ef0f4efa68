//! Which pictures of a TIFF are its pages, and what they state about themselves.

mod pixels;

use image::metadata::Orientation;
use tiff_reader::constants::{TAG_NEW_SUBFILE_TYPE, TAG_SUBFILE_TYPE};
use tiff_reader::{Ifd, OpenOptions, TagValue, TiffError, TiffFile};

use super::pixels::Raster;
use super::{EachPage, MAX_PIXELS, density, photoshop};
use crate::formats::error::contained;
use crate::formats::resolution::{CENTIMETRE, Density, INCH, METRE, MILLIMETRE};
use crate::formats::{Error, foreign};

const DESCRIPTION: u16 = 270;
const ORIENTATION: u16 = 274;
const RESOLUTION_ACROSS: u16 = 282;
const RESOLUTION_DOWN: u16 = 283;
const RESOLUTION_UNIT: u16 = 296;
const PHOTOSHOP: u16 = 34377;
const DNG_VERSION: u16 = 50706;

/// The photometric interpretations of a sensor's own values: a colour filter array, and linear raw.
const SENSOR_DATA: [u16; 2] = [32803, 34892];

/// A page has a few versions of itself at most.
const MAX_VERSIONS: usize = 16;

fn damaged(detail: impl std::fmt::Display) -> Error {
    Error::damaged("TIFF", detail)
}

fn unread(what: impl std::fmt::Display) -> Error {
    Error::invalid(format!(
        "a TIFF with {what} is not read: save it as PNG, or as TIFF with LZW compression"
    ))
}

fn explained(error: TiffError) -> Error {
    match error {
        TiffError::UnsupportedCompression(code) => unread(match code {
            32809 => "ThunderScan compression".to_owned(),
            33003 | 33005 | 34712 => "JPEG 2000 compression".to_owned(),
            34925 => "LZMA compression".to_owned(),
            50000 => "Zstandard compression".to_owned(),
            50001 => "WebP compression".to_owned(),
            _ => format!("compression number {code}"),
        }),
        TiffError::UnsupportedBitsPerSample(bits) => {
            unread(format_args!("unusual samples of {bits} bits"))
        }
        TiffError::UnsupportedSampleFormat(_) => unread("samples that are not brightnesses"),
        TiffError::Truncated { .. } => damaged("the file ends before the image does"),
        other => damaged(other),
    }
}

pub(super) fn each_page(bytes: &[u8], take: EachPage) -> Result<(), Error> {
    // Canon's second raw format is a TIFF with its own signature after the header.
    if bytes.get(8..11) == Some(b"CR\x02") {
        return Err(foreign::camera_raw());
    }
    let decode_output_bytes = usize::try_from(16 * MAX_PIXELS).unwrap_or(usize::MAX);
    let options =
        OpenOptions { block_cache_bytes: 0, decode_output_bytes, ..OpenOptions::default() };
    let file = TiffFile::from_bytes_with_options(bytes.to_vec(), options).map_err(explained)?;
    let mut pages = Vec::new();
    for listed in file.ifds() {
        let offsets = listed.sub_ifd_offsets().unwrap_or_default().into_iter().take(MAX_VERSIONS);
        let mut versions = offsets
            .map(|offset| file.read_ifd_at_offset(offset))
            .collect::<Result<Vec<_>, _>>()
            .map_err(explained)?;
        versions.push(listed.clone());
        if versions.iter().any(is_camera_raw) {
            return Err(foreign::camera_raw());
        }
        let area = |ifd: &Ifd| u64::from(ifd.width()) * u64::from(ifd.height());
        pages.extend(versions.into_iter().max_by_key(area));
    }
    // Some programs call their only picture a reduced one.
    if !pages.iter().all(is_accessory) {
        pages.retain(|page| !is_accessory(page));
    }
    pages.iter().try_for_each(|page| {
        take(contained("TIFF", || {
            let turn =
                number(page, ORIENTATION).and_then(|code| Orientation::from_exif(code as u8));
            let raster =
                Raster::new(pixels::decode(&file, bytes, page)?).stating(densities(page))?;
            Ok(raster.turned(turn.unwrap_or(Orientation::NoTransforms)))
        }))
    })
}

fn is_camera_raw(ifd: &Ifd) -> bool {
    let is_sensor_data =
        ifd.photometric_interpretation().is_some_and(|code| SENSOR_DATA.contains(&code));
    is_sensor_data || ifd.tag(DNG_VERSION).is_some()
}

/// Whether it is a preview or a mask of another picture.
fn is_accessory(ifd: &Ifd) -> bool {
    number(ifd, TAG_NEW_SUBFILE_TYPE).is_some_and(|flags| flags & 0b101 != 0)
        || number(ifd, TAG_SUBFILE_TYPE) == Some(2)
}

fn number(ifd: &Ifd, tag: u16) -> Option<u32> {
    ifd.tag(tag)?.value.as_u32()
}

fn densities(ifd: &Ifd) -> impl Iterator<Item = Density> {
    let count = |tag| match &ifd.tag(tag)?.value {
        TagValue::Rational(ratios) => ratios.first().map(|&[n, d]| f64::from(n) / f64::from(d)),
        other => other.as_f64(),
    };
    let own = count(RESOLUTION_ACROSS).and_then(|across| {
        let down = count(RESOLUTION_DOWN);
        density::tagged(across, down, number(ifd, RESOLUTION_UNIT))
            .or_else(|| Some(Density::new(across, down.unwrap_or(across), imagej_unit(ifd)?)))
    });
    let resources = ifd.tag(PHOTOSHOP).and_then(|tag| tag.value.as_bytes());
    own.into_iter().chain(resources.and_then(photoshop::density))
}

/// TIFF knows only inches and centimetres, so ImageJ names its unit in the description.
fn imagej_unit(ifd: &Ifd) -> Option<f64> {
    let text = ifd.tag(DESCRIPTION)?.value.as_str().filter(|text| text.starts_with("ImageJ="))?;
    match text.lines().find_map(|line| line.strip_prefix("unit="))?.trim() {
        "inch" | "inches" | "in" => Some(INCH),
        "m" | "meter" | "metre" => Some(METRE),
        "cm" => Some(CENTIMETRE),
        "mm" | "millimeter" | "millimetre" => Some(MILLIMETRE),
        "um" | "micron" | "microns" | "µm" | "\\u00B5m" => Some(1000.0 * MILLIMETRE),
        _ => None,
    }
}
