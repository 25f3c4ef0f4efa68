use std::fmt;
use std::path::Path;
use std::sync::Arc;

use engine::formats;
use engine::formats::ansi_nist::Transaction;
use engine::formats::{ImageFormat, Item};
use engine::gallery::{Gallery, PrintId, Source};
use engine::geometry::Bounds;
use engine::print::{ANALYSIS_PPI, Markup, Print, Scale, ScaleSource};
use image::{GrayImage, Luma};
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

use crate::Error;

/// A SHA-256, in hexadecimal.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Digest(pub(crate) String);

impl Digest {
    pub fn of(bytes: &[u8]) -> Self {
        Self(hex::encode(Sha256::digest(bytes)))
    }

    /// Enough of it to recognise.
    pub fn short(&self) -> &str {
        self.0.get(..12).unwrap_or(&self.0)
    }

    /// One of the sixteen numbers that it consists of.
    pub(crate) fn number(&self, index: usize) -> u16 {
        let digits = self.0.get(4 * index..4 * index + 4);
        digits.and_then(|digits| u16::from_str_radix(digits, 16).ok()).unwrap_or_default()
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// An index into [`Record::originals`](crate::Record::originals).
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ImageId(pub usize);

/// What the journal says about an image as it was received.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Original {
    pub file_name: String,
    /// Of the whole file.
    pub sha256: Digest,
    /// Which of the file's images, from 0: a transaction holds several.
    pub part: usize,
    /// Width and height in pixels.
    pub size: (u32, u32),
    pub scale: Option<Scale>,
    /// The file holds no image. Any markup in it is shown on a blank sheet.
    pub imageless: bool,
    /// The SHA-256 of the card that Ridgeline cut it from, if it was never a file of its own.
    #[serde(default)]
    pub cut_from: Option<Digest>,
}

impl Original {
    pub(crate) fn shares_file_with(&self, other: &Self) -> bool {
        (&self.file_name, &self.sha256) == (&other.file_name, &other.sha256)
    }

    /// Every image of its file, if that is a transaction. One takes as long to decode as all, and a
    /// candidate list may hold a hundred.
    pub(crate) fn decode_together(&self, bytes: &[u8]) -> Vec<Option<Print>> {
        let name = formats::print_name(Path::new(&self.file_name));
        let is_transaction = Transaction::recognises_either_encoding(bytes);
        let items = is_transaction.then(|| formats::decode(&name, bytes, None).ok()).flatten();
        items.into_iter().flatten().map(|item| item.print).collect()
    }

    pub(crate) fn decode(&self, bytes: &[u8]) -> Result<Print, Error> {
        let name = formats::print_name(Path::new(&self.file_name));
        // Markup alone may have needed a scale from the user, so its file is not read again.
        let print = match self.imageless {
            true => blank_sheet(name, self.size),
            false => {
                let item = formats::reopen(&name, bytes, self.part, Some(self.size), None)?;
                item.print.ok_or(Error::Missing("image"))?
            }
        };
        Ok(Print { scale: self.scale, ..print })
    }
}

/// A file on its way into a case.
#[derive(Debug, Clone)]
pub struct Evidence {
    /// Without its folder.
    pub file_name: String,
    /// The file, untouched.
    pub bytes: Arc<[u8]>,
    /// Which of the file's items this is, from 0.
    pub part: usize,
    pub item: Item,
    /// Of `bytes`. It is taken on reading, which happens off the window's thread.
    sha256: Digest,
    cut_from: Option<Digest>,
}

impl Evidence {
    /// Every image in the file at `path`, each with the markup that lies beside it.
    pub fn read(path: &Path, given_ppi: Option<f32>) -> Result<Vec<Self>, Error> {
        Self::of_file(path, formats::read_file(path)?.into(), given_ppi)
    }

    /// As [`Self::read`], for a file whose `bytes` are at hand.
    pub(crate) fn of_file(
        path: &Path,
        bytes: Arc<[u8]>,
        given_ppi: Option<f32>,
    ) -> Result<Vec<Self>, Error> {
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        let mut all = Self::decode(&file_name, bytes, given_ppi)?;
        all.iter_mut().try_for_each(|evidence| evidence.item.read_markup_beside(path))?;
        Ok(all)
    }

    /// Every image in a file's `bytes`.
    pub fn decode(
        file_name: &str,
        bytes: Arc<[u8]>,
        given_ppi: Option<f32>,
    ) -> Result<Vec<Self>, Error> {
        let items = formats::decode(&formats::print_name(Path::new(file_name)), &bytes, given_ppi)
            .map_err(|error| error.within(file_name))?;
        Ok(Self::of_items(file_name, &bytes, items))
    }

    pub(crate) fn of_items(file_name: &str, bytes: &Arc<[u8]>, items: Vec<Item>) -> Vec<Self> {
        let sha256 = Digest::of(bytes);
        let evidence = |(part, item)| Self {
            file_name: file_name.into(),
            bytes: bytes.clone(),
            part,
            item,
            sha256: sha256.clone(),
            cut_from: None,
        };
        items.into_iter().enumerate().map(evidence).collect()
    }

    /// Wraps a print that has no file, such as a generated one, as a PNG without markup.
    pub fn of_print(print: Print) -> Result<Self, Error> {
        let ppi = print.scale.map(|scale| scale.ppi);
        let bytes = formats::encode_image(ImageFormat::Png, &print.pixels, ppi)?;
        Ok(Self {
            file_name: format!("{}.png", print.name),
            sha256: Digest::of(&bytes),
            bytes: bytes.into(),
            part: 0,
            cut_from: None,
            item: Item { name: print.name.clone(), print: Some(print), ..Item::default() },
        })
    }

    /// The file that was enrolled if the print is the whole of one of its items, else the print's box.
    pub fn of_enrolled(gallery: &Gallery, id: PrintId) -> Result<Self, Error> {
        let Source { original: bytes, part, item } = gallery.source(id)?;
        let Some(part) = part else {
            let cut = Self::of_print(item.print.ok_or(Error::Missing("image"))?)?;
            return Ok(Self { cut_from: Some(Digest::of(&bytes)), ..cut });
        };
        let (file_name, sha256) = (item.name.clone(), Digest::of(&bytes));
        Ok(Self { file_name, sha256, bytes, part, item, cut_from: None })
    }

    /// Whether it is the image that a case holds as `original`, under whatever name.
    pub(crate) fn repeats(&self, original: &Original) -> bool {
        (&self.sha256, self.part) == (&original.sha256, original.part)
    }

    pub fn with_markup(mut self, markup: Markup) -> Self {
        self.item.markup = markup;
        self
    }

    pub(crate) fn open(&self) -> (Original, Print) {
        let print = print_of(&self.item);
        let original = Original {
            file_name: self.file_name.clone(),
            sha256: self.sha256.clone(),
            part: self.part,
            size: (print.pixels.width(), print.pixels.height()),
            scale: print.scale,
            imageless: self.item.print.is_none(),
            cut_from: self.cut_from.clone(),
        };
        (original, print)
    }
}

/// The item's image, or a blank sheet that its minutiae fit on.
fn print_of(item: &Item) -> Print {
    item.print.clone().unwrap_or_else(|| {
        let extent = Bounds::around(item.markup.minutiae.iter().map(|m| m.at)).unwrap_or_default();
        let side = |furthest: f32| (furthest + 50.0) as u32;
        blank_sheet(item.name.clone(), (side(extent.max.x), side(extent.max.y)))
    })
}

fn blank_sheet(name: String, (width, height): (u32, u32)) -> Print {
    let [width, height] = [width, height].map(|side| side.clamp(500, 8000));
    let pixels = Arc::new(GrayImage::from_pixel(width, height, Luma([u8::MAX])).into());
    Print { name, pixels, scale: Scale::new(ANALYSIS_PPI, ScaleSource::File) }
}
