//! The one way in: any supported file as a list of prints with what is known about them.

use std::path::Path;
use std::sync::Arc;

use super::error::within;
use super::raster::{self, Raster};
use super::{Error, markup, print_name, read_file};
use crate::print::{Markup, Print, Scale, ScaleSource};

/// The usual extensions of images and transactions, for folders and file dialogues.
pub const EXTENSIONS: &[&str] = &[
    "png", "jpg", "jpeg", "tif", "tiff", "bmp", "wsq", "jp2", "j2k", "j2c", "an2", "an2k", "eft",
    "ebts", "nist", "nst", "lff", "lffs", "lfis", "comp",
];

/// One print or mark in a file.
#[derive(Debug, Clone, Default)]
pub struct Item {
    /// The file's name without its extension, and `-01`, `-02`... if the file holds several.
    pub name: String,
    /// `None` for markup that came without an image. Its coordinates are then 500 ppi pixels.
    pub print: Option<Print>,
    pub markup: Markup,
    /// The ANSI/NIST position code: 1 to 5 right thumb to little finger, 6 to 10 left, and so on.
    pub finger: Option<u8>,
    pub subject: Option<String>,
    /// What the user should know about the file, though it loaded.
    pub warnings: Vec<String>,
}

impl Item {
    pub(super) fn of_image(name: &str, raster: Raster, given_ppi: Option<f32>) -> Self {
        let stated = raster.ppi.and_then(|ppi| Scale::new(ppi, ScaleSource::File));
        let scale = stated.or_else(|| Scale::new(given_ppi?, ScaleSource::Given));
        let print = Print { name: name.to_owned(), pixels: Arc::new(raster.pixels), scale };
        Self {
            name: name.to_owned(),
            print: Some(print),
            warnings: raster.warnings,
            ..Self::default()
        }
    }
}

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
    /// Takes the markup from this item's `NAME.markup.ron`, if there is one beside `file`.
    pub fn read_markup_beside(&mut self, file: &Path) -> Result<(), Error> {
        let path = file.with_file_name(format!("{}{}", self.name, markup::SUFFIX));
        if self.print.is_some() && path.exists() {
            let (markup, warnings) = markup::read_with_warnings(&path)?;
            self.markup = markup;
            self.warnings.extend(warnings);
        }
        Ok(())
    }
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
    Ok(vec![Item::of_image(name, raster::decode(bytes)?, given_ppi)])
}

/// The first image in a file's `bytes`.
pub fn decode_print(name: &str, bytes: &[u8], given_ppi: Option<f32>) -> Result<Print, Error> {
    Ok(first_image(decode(name, bytes, given_ppi)?)?.0)
}

fn first_image(items: Vec<Item>) -> Result<(Print, Markup), Error> {
    let found = items.into_iter().find_map(|item| Some((item.print?, item.markup)));
    found.ok_or_else(|| Error::invalid("the file holds markup but no image"))
}
