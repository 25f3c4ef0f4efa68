//! Scanned PDFs. A page's picture is taken out as it is stored, and never drawn again, so that its
//! pixels are the scanner's own.

mod drawing;
mod picture;

use drawing::{Drawing, Placed};
use image::metadata::Orientation;
use image::{DynamicImage, imageops};
use lopdf::{DecompressError, Dictionary, Document, LoadOptions, Object, ObjectId};

use super::EachPage;
use super::pixels::{Raster, check_memory, check_size};
use crate::formats::Error;
use crate::formats::disk::MEGABYTE;
use crate::formats::error::contained;
use crate::formats::resolution::{Density, INCH};

/// What a file's page descriptions, or one of its lists of objects, may expand to.
const MAX_MEGABYTES: u64 = 16;
const POINTS_PER_INCH: f64 = 72.0;

/// Writing on a page is a stamp or recognised text only if pictures cover this share of it.
const SCAN_SHARE: f64 = 0.8;

fn damaged(detail: impl std::fmt::Display) -> Error {
    Error::damaged("PDF", detail)
}

fn unread(what: &str) -> Error {
    Error::invalid(format!("{what}: ask for the original image, or scan it again as TIFF"))
}

fn explained(error: lopdf::Error) -> Error {
    match error {
        lopdf::Error::Decompress(DecompressError::MemoryLimitExceeded { .. }) => {
            Error::invalid("a part of the PDF expands past its limit")
        }
        other => damaged(other),
    }
}

fn open(bytes: &[u8]) -> Result<Document, Error> {
    // The library would rebuild what is left of a truncated file, and lose pages in silence.
    if !bytes.windows(5).rev().take(4096).any(|end| end == b"%%EOF") {
        return Err(damaged("the file ends too soon"));
    }
    let options = LoadOptions::with_max_decompressed_size((MAX_MEGABYTES * MEGABYTE) as usize);
    let pdf = Document::load_mem_with_options(bytes, options).map_err(explained)?;
    if pdf.is_encrypted() {
        return Err(Error::invalid("the PDF needs a password: save a copy without one"));
    }
    Ok(pdf)
}

pub(super) fn each_page(bytes: &[u8], take: EachPage) -> Result<(), Error> {
    let pdf = open(bytes)?;
    let (mut room, mut count) = ((MAX_MEGABYTES * MEGABYTE) as usize, 0);
    for page in pdf.page_iter() {
        count += 1;
        take(contained("PDF", || scan(&pdf, page, &mut room)))?;
    }
    let tree = pdf.catalog().ok().and_then(|root| entry(&pdf, root, "Pages")?.as_dict().ok());
    match tree.and_then(|tree| integer(&pdf, tree, "Count")) {
        Some(stated) if stated > count => {
            take(Err(damaged(format_args!("only {count} of its {stated} pages can be found"))))
        }
        _ => Ok(()),
    }
}

/// Whether Ridgeline wrote it.
pub fn is_our_pdf(bytes: &[u8]) -> bool {
    let is_ours = || {
        let pdf = open(bytes)?;
        let details = pdf.trailer.get_deref(b"Info", &pdf).and_then(Object::as_dict);
        let creator = details.and_then(|details| details.get(b"Creator")?.as_str());
        Ok(creator.is_ok_and(|creator| creator == b"Ridgeline"))
    };
    contained("PDF", is_ours).unwrap_or(false)
}

fn is_scan(pdf: &Document, page: ObjectId, drawing: &Drawing) -> bool {
    let corners = inherited(pdf, page, "MediaBox").map(|corners| numbers(pdf, corners));
    let area = match corners.as_deref() {
        Some(&[left, bottom, right, top]) => ((right - left) * (top - bottom)).abs(),
        _ => 0.0,
    };
    let covered: f64 = drawing.pictures.iter().map(Placed::area).sum();
    !drawing.pictures.is_empty() && (!drawing.has_writing || covered >= SCAN_SHARE * area)
}

fn scan(pdf: &Document, page: ObjectId, room: &mut usize) -> Result<Raster, Error> {
    let mut drawing = Drawing::of(pdf, page, room)?;
    if !is_scan(pdf, page, &drawing) {
        return Err(unread("this PDF page is a document, not a scan"));
    }
    let (pixels, [a, b, c, d, ..]) = joined(pdf, &mut drawing.pictures)?;
    let unit =
        inherited(pdf, page, "UserUnit").and_then(|unit| unit.as_float().ok()).unwrap_or(1.0);
    let ppi = |pixels: u32, points: f64| {
        (f64::from(pixels) * POINTS_PER_INCH / points / f64::from(unit)).round()
    };
    let density =
        Density::new(ppi(pixels.width(), a.hypot(b)), ppi(pixels.height(), c.hypot(d)), INCH);

    // Where the picture's rows and columns run on the screen, whose y points down.
    let (mut along, mut down) = ([a, -b], [-c, d]);
    let degrees = inherited(pdf, page, "Rotate").and_then(|turn| turn.as_i64().ok()).unwrap_or(0);
    for _ in 0..(degrees / 90).rem_euclid(4) {
        [along, down] = [along, down].map(|[x, y]| [-y, x]);
    }
    let turn = match along[0].abs() >= along[1].abs() {
        true => match (along[0] > 0.0, down[1] > 0.0) {
            (true, true) => Orientation::NoTransforms,
            (false, true) => Orientation::FlipHorizontal,
            (true, false) => Orientation::FlipVertical,
            (false, false) => Orientation::Rotate180,
        },
        false => match (along[1] > 0.0, down[0] > 0.0) {
            (true, false) => Orientation::Rotate90,
            (false, true) => Orientation::Rotate270,
            (true, true) => Orientation::Rotate90FlipH,
            (false, false) => Orientation::Rotate270FlipH,
        },
    };
    Ok(Raster::new(pixels).laid_out_at(density)?.turned(turn))
}

/// The page's one picture and its place. Some scanners write it as bands, one below the other.
fn joined(pdf: &Document, pictures: &mut [Placed]) -> Result<(DynamicImage, [f64; 6]), Error> {
    let layered =
        || unread("this PDF page is built of several pictures or layers, which alter the ridges");
    pictures.sort_by(|upper, lower| lower.place[5].total_cmp(&upper.place[5]));
    let sizes = pictures.iter().map(|band| picture::size(pdf, band.image));
    let sizes = sizes.collect::<Result<Vec<_>, _>>()?;
    let (top, mut place) = (&pictures[0], pictures[0].place);
    let (width, mut height) = sizes[0];
    let row = place[3] / f64::from(height);
    for (band, &(columns, rows)) in pictures.iter().zip(&sizes).skip(1) {
        let tall = row * f64::from(rows);
        let next = [place[0], 0.0, 0.0, tall, place[4], place[5] - tall];
        if columns != width || !band.place.iter().zip(next).all(|(is, due)| (is - due).abs() < row)
        {
            return Err(layered());
        }
        (place[3], place[5], height) =
            (place[3] + tall, band.place[5], height.saturating_add(rows));
    }
    check_size(width, height)?;
    let first = picture::decode(pdf, top.image)?;
    if pictures.len() == 1 {
        return Ok((first, place));
    }
    check_memory(
        u64::from(width) * u64::from(height) * u64::from(first.color().bytes_per_pixel()),
    )?;
    let (mut whole, mut y) = (DynamicImage::new(width, height, first.color()), 0);
    for band in pictures.iter() {
        let band = picture::decode(pdf, band.image)?;
        if band.color() != whole.color() {
            return Err(layered());
        }
        imageops::replace(&mut whole, &band, 0, y);
        y += i64::from(band.height());
    }
    Ok((whole, place))
}

fn entry<'a>(pdf: &'a Document, dictionary: &'a Dictionary, key: &str) -> Option<&'a Object> {
    dictionary.get_deref(key.as_bytes(), pdf).ok().filter(|value| !value.is_null())
}

fn integer(pdf: &Document, dictionary: &Dictionary, key: &str) -> Option<i64> {
    entry(pdf, dictionary, key)?.as_i64().ok()
}

/// The members of an array, or the one value that stands for it.
fn members<'a>(pdf: &'a Document, value: &'a Object) -> Vec<&'a Object> {
    let members = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    members.iter().map(|member| pdf.dereference(member).map_or(member, |found| found.1)).collect()
}

fn numbers(pdf: &Document, array: &Object) -> Vec<f64> {
    members(pdf, array).iter().filter_map(|number| number.as_float().ok()).map(f64::from).collect()
}

/// A page's entry, or that of the nearest group of pages above it.
fn inherited<'a>(pdf: &'a Document, page: ObjectId, key: &str) -> Option<&'a Object> {
    let parent = |node: &&'a Dictionary| entry(pdf, node, "Parent")?.as_dict().ok();
    let line = std::iter::successors(pdf.get_dictionary(page).ok(), parent);
    line.take(64).find_map(|node| entry(pdf, node, key))
}
