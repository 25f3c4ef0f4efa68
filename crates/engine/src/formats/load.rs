//! The one way in: any supported file as a list of [`Item`]s.

use std::path::{Path, PathBuf};

use file_format::FileFormat;

use super::ansi_nist::Transaction;
use super::error::within;
use super::item::Gathered;
use super::template::{fmr, xyt};
use super::{
    Error, ImageFormat, Item, finger_image, foreign, markup, print_name, raster, read_file,
    scale_choice,
};
use crate::geometry::{Bounds, Point};
use crate::print::{ANALYSIS_PPI, Flattening, Markup, Print, Scale, ScaleSource};

/// Everything in the file at `path`, never an empty list. An item's `NAME.markup.ron`, if it lies
/// beside the file, is its markup. `given_ppi` is the scale of images that state none.
pub fn load(path: &Path, given_ppi: Option<f32>) -> Result<Vec<Item>, Error> {
    let mut items = load_unmarked(path, given_ppi)?;
    for item in &mut items {
        item.read_markup_beside(path)?;
    }
    Ok(items)
}

impl Item {
    /// Where its markup is kept, if the item is in `file`.
    pub fn markup_path(&self, file: &Path) -> PathBuf {
        match self.name.strip_prefix(&print_name(file)) {
            Some(number) => markup::path_beside(file, number),
            None => file.with_file_name(self.name.clone() + markup::SUFFIX),
        }
    }

    /// Takes the markup from this item's `NAME.markup.ron`, if there is one beside `file`.
    pub fn read_markup_beside(&mut self, file: &Path) -> Result<(), Error> {
        let path = self.markup_path(file);
        if let Some(print) = self.print.as_ref().filter(|_| path.exists()) {
            if let Some(image) =
                uncropped_original(file, print).filter(|_| path == markup::markup_path(file))
            {
                let [path, image] =
                    [&path, &image].map(|it| it.file_name().unwrap_or_default().display());
                self.warnings
                    .push(format!("{path} is not applied, since it is the markup of {image}"));
                return Ok(());
            }
            let (markup, warnings) = markup::read_with_warnings(&path)?;
            if let Some(ppi) = markup.ppi {
                self.warnings.retain(|text| !text.starts_with(scale_choice::TOPIC));
                self.warnings.extend(scale_choice::unused(self.given_ppi, ppi, "its markup"));
            }
            self.markup = markup;
            self.warnings.extend(warnings);
        }
        Ok(())
    }
}

/// An image of the same name beside a transaction, if it has other pixels than `print`. A request holds
/// a crop of its image, on which that image's markup would lie in the wrong place.
fn uncropped_original(file: &Path, print: &Print) -> Option<PathBuf> {
    let kinds = || super::EXTENSIONS.iter().take_while(|&&kind| kind != "an2");
    let own = file.extension()?;
    kinds().all(|kind| !own.eq_ignore_ascii_case(kind)).then_some(())?;
    let size = |print: &Print| (print.pixels.width(), print.pixels.height());
    let differs = |image: &PathBuf| {
        let items = load_unmarked(image, None).unwrap_or_default();
        items.first().and_then(|item| item.print.as_ref()).is_some_and(|it| size(it) != size(print))
    };
    let spellings = kinds().flat_map(|kind| [kind.to_string(), kind.to_uppercase()]);
    spellings.map(|kind| file.with_extension(kind)).find(differs)
}

/// As [`load`], without looking for markup files.
pub fn load_unmarked(path: &Path, given_ppi: Option<f32>) -> Result<Vec<Item>, Error> {
    let bytes = read_file(path)?;
    within(path.display(), || decode(&print_name(path), &bytes, given_ppi))
}

/// The first image in the file at `path`, with its markup.
pub fn load_print(path: &Path, given_ppi: Option<f32>) -> Result<(Print, Markup), Error> {
    let items = load(path, given_ppi)?;
    within(path.display(), || first_image(items))
}

/// Everything in a file's `bytes`, never an empty list, and always in the same order.
pub fn decode(name: &str, bytes: &[u8], given_ppi: Option<f32>) -> Result<Vec<Item>, Error> {
    if ImageFormat::of_content(bytes).is_some() {
        let mut pages = Gathered::default();
        raster::each_page(bytes, &mut |page| {
            let item = page.map(|raster| Item::of_image(raster, given_ppi));
            pages.add(format!("page {}", pages.count() + 1), item)
        })?;
        pages.named(name)
    } else if Transaction::recognises_either_encoding(bytes) {
        Transaction::salvage_items(bytes, name, given_ppi)
    } else if bytes.starts_with(finger_image::SIGNATURE) {
        finger_image::decode(bytes, given_ppi)?.named(name)
    } else if bytes.starts_with(fmr::SIGNATURE) {
        Gathered::from(fmr::decode(bytes, given_ppi)?).named(name)
    } else {
        let item = decode_text(bytes, given_ppi).map_err(|error| match error {
            Error::Unrecognised => foreign::refusal(FileFormat::from_bytes(bytes)),
            other => other,
        })?;
        Gathered::from(vec![item]).named(name.strip_suffix(".markup").unwrap_or(name))
    }
}

/// The item at `index` of a file that a gallery or a case has stored. Markup was made on those very
/// pixels, so where a TIFF's preview was once taken for its picture, the preview it stays. `size`
/// is the stored width and height, if they are known. The scale is the caller's to restore.
pub fn reopen(
    name: &str,
    bytes: &[u8],
    index: usize,
    size: Option<(u32, u32)>,
    given_ppi: Option<f32>,
) -> Result<Item, Error> {
    let found = decode(name, bytes, given_ppi).and_then(|items| {
        items.into_iter().nth(index).ok_or_else(|| Error::damaged("original", "a print is missing"))
    });
    let fits = |item: &Item| {
        let own = item.print.as_ref().map(|print| (print.pixels.width(), print.pixels.height()));
        size.is_none() || size == own
    };
    if index == 0
        && !found.as_ref().is_ok_and(fits)
        && let Some(raster) = raster::decode_as_once(bytes)
        && let Ok(mut first) = Gathered::from(vec![Item::of_image(raster, given_ppi)]).named(name)
    {
        return Ok(first.remove(0));
    }
    found
}

/// The features alone, laid flat as on an image that is just large enough for them.
fn without_image(markup: &Markup, given_ppi: Option<f32>) -> Markup {
    let places = markup.minutiae.iter().map(|minutia| minutia.at).chain(markup.roi.0.clone());
    let Point { x, y } = Bounds::around(places).unwrap_or_default().max;
    let given = given_ppi.and_then(|ppi| Scale::new(ppi, ScaleSource::Given));
    Flattening::of(markup, given, (x.ceil() as u32, y.ceil() as u32)).features(markup)
}

/// A markup file on its own, or an `.xyt`.
fn decode_text(bytes: &[u8], given_ppi: Option<f32>) -> Result<Item, Error> {
    if bytes.is_empty() {
        return Err(Error::invalid("the file is empty"));
    }
    let text = markup::text(bytes).map_err(|_| Error::Unrecognised)?;
    if xyt::recognises(&text) {
        return xyt::decode(&text, given_ppi, None);
    }
    if !text.contains("Markup") {
        return Err(Error::Unrecognised);
    }
    let (markup, mut warnings) = markup::decode_with_warnings(bytes)?;
    let markup = without_image(&markup, given_ppi);
    warnings.extend(markup.ppi.and_then(|ppi| scale_choice::unused(given_ppi, ppi, "the file")));
    let ppi = markup.ppi.or(given_ppi).filter(|ppi| Scale::BELIEVABLE_PPI.contains(ppi));
    let zoom = ANALYSIS_PPI / ppi.ok_or(Error::ScaleUnknown)?;
    Ok(Item { markup: markup.map(|at| at * zoom), warnings, ..Item::default() }.without_image())
}

/// The first image in a file's `bytes`.
pub fn decode_print(name: &str, bytes: &[u8], given_ppi: Option<f32>) -> Result<Print, Error> {
    Ok(first_image(decode(name, bytes, given_ppi)?)?.0)
}

fn first_image(items: Vec<Item>) -> Result<(Print, Markup), Error> {
    // What comes first here might not be first in the file.
    if let Some(cause) = items.iter().flat_map(|item| &item.refused).next() {
        return Err(Error::invalid(cause));
    }
    let found = items.into_iter().find_map(|item| Some((item.print?, item.markup)));
    found.ok_or_else(|| Error::invalid("the file holds markup but no image"))
}

/// The markup in a file's `bytes`, laid on the image that it was made from. Of the image's own
/// markup only the calibration is used.
pub fn decode_onto(
    bytes: &[u8],
    (print, calibration): &(Print, Markup),
    given_ppi: Option<f32>,
) -> Result<Vec<Item>, Error> {
    let scale = print.scale_with(calibration).ok_or(Error::ScaleUnknown)?;
    let height = print.pixels.height() as f32 * scale.zoom();
    let mut items = match markup::text(bytes) {
        Ok(text) if xyt::recognises(&text) => {
            // NBIS writes the image's own pixels and Ridgeline 500 ppi ones: only there do they agree.
            let agreed = (scale.ppi == ANALYSIS_PPI).then_some(ANALYSIS_PPI);
            vec![xyt::decode(&text, given_ppi.or(agreed), Some(height))?]
        }
        _ => decode(&print.name, bytes, Some(scale.ppi))?,
    };
    for item in &mut items {
        if item.print.is_some() {
            return Err(Error::invalid("the file has an image of its own"));
        }
        // The image's scale was offered only for a file that states none.
        item.warnings.retain(|text| !text.starts_with(&format!("{}--ppi", scale_choice::TOPIC)));
        let Markup { ppi, ppi_estimated, .. } = *calibration;
        let growth = scale.zoom().recip();
        item.markup = Markup { ppi, ppi_estimated, ..item.markup.map(|at| at * growth) };
        item.efs.correspondences.iter_mut().for_each(|one| one.at = one.at * growth);
        if let Some(map) = &mut item.efs.quality {
            (map.origin, map.step) = (map.origin * growth, map.step * growth);
        }
        item.print = Some(print.clone());
    }
    let refused = items.first().map(|first| first.refused.clone()).unwrap_or_default();
    if !refused.is_empty() {
        return Err(Error::invalid(refused.join("\n")));
    }
    Gathered::from(items).named(&print.name)
}
