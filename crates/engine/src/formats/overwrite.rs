//! The one rule for results: unless the user asks, one replaces only an earlier result of its kind.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;

use image::DynamicImage;

use super::disk::{extension, first_bytes};
use super::find::Holds;
use super::{Error, ImageFormat, raster, read_file, write_atomic};

/// The keyword and text by which a PNG is known to be one of our own drawings.
const FIGURE: (&str, &str) = ("Source", "Ridgeline figure");

/// Whether a result may replace any file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Overwrite {
    Never,
    Asked,
}

impl Overwrite {
    /// Fails if the file at `path` must stay. `new` is the result, if it is known already: writing
    /// the same bytes again loses nothing.
    pub fn check(self, path: &Path, new: Option<&[u8]>) -> Result<(), Error> {
        let length = fs::metadata(path).ok().filter(fs::Metadata::is_file).map_or(0, |f| f.len());
        let same =
            |new: &[u8]| new.len() as u64 == length && fs::read(path).is_ok_and(|old| old == new);
        if self == Self::Asked || length == 0 || new.is_some_and(same) || is_result(path, new) {
            return Ok(());
        }
        Err(Error::MayBeEvidence.within(path.display()))
    }

    /// As [`write_atomic`], after [`Self::check`].
    pub fn write(self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        self.check(path, Some(bytes))?;
        write_atomic(path, bytes)
    }
}

/// Whether the file is one of our plots or reports, or a table or model, which `new` makes again.
/// A known result is a plot or a print, and only a plot makes another again.
fn is_result(path: &Path, new: Option<&[u8]>) -> bool {
    match ImageFormat::of_content(&first_bytes(path)) {
        Some(ImageFormat::Png) => is_figure(path),
        _ if new.is_some() => false,
        Some(ImageFormat::Pdf) => read_file(path).is_ok_and(|pdf| raster::is_our_pdf(&pdf)),
        _ => ["csv", "model"].contains(&&*extension(path)) && Holds::of(path) == Holds::NoPrint,
    }
}

fn is_figure(path: &Path) -> bool {
    let png = File::open(path).ok().map(|file| png::Decoder::new(BufReader::new(file)));
    png.and_then(|png| png.read_info().ok()).is_some_and(|png| {
        let mut texts = png.info().uncompressed_latin1_text.iter();
        texts.any(|text| (text.keyword.as_str(), text.text.as_str()) == FIGURE)
    })
}

/// A plot or a chart as a PNG that says so, and that a later one may therefore replace.
pub fn encode_figure(pixels: &DynamicImage) -> Result<Vec<u8>, Error> {
    raster::encode_labelled_png(pixels, FIGURE)
}
