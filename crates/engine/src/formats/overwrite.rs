//! The one rule for results: unless the user asks, one replaces only an earlier result of its kind.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;

use image::DynamicImage;

use super::disk::{extension, first_bytes};
use super::find::Holds;
use super::{Error, raster, read_file, write_atomic};

/// The keyword and text by which a PNG is known to be one of our own drawings.
const FIGURE: (&str, &str) = ("Source", "Ridgeline figure");

/// Whether a result may replace any file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Overwrite {
    Never,
    Asked,
}

/// What a command is about to write.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ResultKind<'a> {
    /// A chart, as a picture or as its points.
    Plot,
    Report,
    /// A table whose header begins with this text.
    Table(&'a str),
    Model,
    /// An image, a transaction, a template or markup, any of which may be evidence.
    Print,
}

impl Overwrite {
    /// Fails if the file at `path` must stay.
    pub fn check(self, path: &Path, kind: ResultKind) -> Result<(), Error> {
        if self == Self::Asked || length(path) == 0 || kind.is_at(path) {
            return Ok(());
        }
        Err(Error::MayBeEvidence.within(path.display()))
    }

    /// As [`Self::check`], but writing the same bytes again loses nothing.
    pub fn check_bytes(self, path: &Path, kind: ResultKind, new: &[u8]) -> Result<(), Error> {
        let same = new.len() as u64 == length(path) && fs::read(path).is_ok_and(|old| old == new);
        if same { Ok(()) } else { self.check(path, kind) }
    }

    /// As [`write_atomic`], after [`Self::check_bytes`].
    pub fn write(self, path: &Path, kind: ResultKind, bytes: &[u8]) -> Result<(), Error> {
        self.check_bytes(path, kind, bytes)?;
        write_atomic(path, bytes)
    }
}

impl ResultKind<'_> {
    /// Whether the file is an earlier result of this kind.
    fn is_at(self, path: &Path) -> bool {
        match self {
            Self::Plot => is_figure(path) || Self::Table("series,").is_at(path),
            Self::Report => read_file(path).is_ok_and(|pdf| raster::is_our_pdf(&pdf)),
            Self::Table(start) => first_bytes(path).starts_with(start.as_bytes()),
            Self::Model => extension(path) == "model" && Holds::of(path) == Holds::NoPrint,
            Self::Print => false,
        }
    }
}

fn length(path: &Path) -> u64 {
    fs::metadata(path).ok().filter(fs::Metadata::is_file).map_or(0, |file| file.len())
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
