//! The files that a list of items becomes, worked out before any is written.

use std::path::{Path, PathBuf};

use super::ansi_nist::{self, Envelope, Transaction};
use super::resolution::{Density, INCH};
use super::scale_choice::DOUBTFUL_BELOW;
use super::{
    Error, ImageFormat, Item, TemplateFormat, disk, encode_image, encode_markup, encode_template,
    markup_path,
};
use crate::print::Markup;

/// What an output path asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Target {
    /// Every image as PNG, with its markup.
    Folder,
    Image(ImageFormat),
    Markup,
    Template(TemplateFormat),
    FeatureSearch,
    ImageSearch,
    /// Any other ANSI/NIST transaction.
    Transaction,
}

/// A file to be written.
#[derive(Debug)]
pub struct Output {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    /// What had to be assumed or changed in making it.
    pub remarks: Vec<String>,
}

impl Output {
    pub fn new(path: &Path, bytes: Vec<u8>) -> Self {
        Self { path: path.to_owned(), bytes, remarks: Vec::new() }
    }
}

impl Target {
    /// By extension. A folder is one that exists, ends in a separator, or has no extension.
    pub fn of(path: &Path) -> Option<Self> {
        if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return Some(Self::Folder);
        }
        match disk::extension(path).as_str() {
            "" => Some(Self::Folder),
            "ron" => Some(Self::Markup),
            "lffs" | "lff" => Some(Self::FeatureSearch),
            "lfis" => Some(Self::ImageSearch),
            "an2" | "an2k" | "eft" | "ebts" | "nist" | "nst" => Some(Self::Transaction),
            _ => ImageFormat::of_extension(path)
                .filter(|&format| format != ImageFormat::Jpeg2000)
                .map(Self::Image)
                .or(TemplateFormat::of_extension(path).map(Self::Template)),
        }
    }

    pub fn is_request(self) -> bool {
        matches!(self, Self::FeatureSearch | Self::ImageSearch)
    }

    pub fn needs_minutiae(self) -> bool {
        matches!(self, Self::Template(_) | Self::FeatureSearch)
    }

    /// Whether `transaction` is already of this kind, and so can be saved whole.
    pub fn accepts(self, transaction: &Transaction) -> bool {
        match self {
            Self::FeatureSearch => transaction.purpose() == "LFFS",
            Self::ImageSearch => transaction.purpose() == "LFIS",
            other => other == Self::Transaction,
        }
    }

    /// The files that hold `items` at `path`. Only transactions use the `envelope`.
    pub fn outputs(
        self,
        items: &[Item],
        path: &Path,
        envelope: &Envelope,
    ) -> Result<Vec<Output>, Error> {
        let only = || match items {
            [item] => Ok(item),
            _ => Err(Error::invalid(format!(
                "holds {} prints: pick one with --item, or convert to a folder",
                items.len()
            ))),
        };
        let built = |transaction: Transaction| {
            let bytes = transaction.to_bytes();
            vec![Output { remarks: transaction.remarks, ..Output::new(path, bytes) }]
        };
        let bytes = match self {
            Self::Folder => {
                let each = items.iter().map(|item| in_folder(item, path));
                return Ok(each.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect());
            }
            Self::Image(format) => return image_with_markup(only()?, format, path),
            Self::Markup => {
                let item = only()?;
                encode_markup(&Markup { ppi: item.ppi(), ..item.markup.clone() })?.into_bytes()
            }
            Self::Template(format @ TemplateFormat::Xyt) => {
                encode_template(format, std::slice::from_ref(only()?))?
            }
            Self::Template(format) => encode_template(format, items)?,
            Self::FeatureSearch => return ansi_nist::feature_search(envelope, only()?).map(built),
            Self::ImageSearch => return ansi_nist::image_search(envelope, only()?).map(built),
            Self::Transaction => return ansi_nist::collection(envelope, items).map(built),
        };
        Ok(vec![Output::new(path, bytes)])
    }
}

fn in_folder(item: &Item, folder: &Path) -> Result<Vec<Output>, Error> {
    let path = folder.join(format!("{}.png", item.name));
    match item.print {
        Some(_) => image_with_markup(item, ImageFormat::Png, &path),
        None => Ok(vec![markup_beside(&path, &item.markup)?]),
    }
}

fn image_with_markup(item: &Item, format: ImageFormat, path: &Path) -> Result<Vec<Output>, Error> {
    let print = item.print.as_ref().ok_or_else(|| Error::invalid("holds markup but no image"))?;
    // An estimate must not come back as a scale that a file states.
    let ppi = item.ppi().filter(|_| !item.markup.ppi_estimated);
    let bytes = encode_image(format, &print.pixels, ppi)?;
    let mut markup = item.markup.clone();
    // A true 300 ppi would be read back as a camera's placeholder, so the markup states it too.
    if let Some(ppi) = ppi.filter(|&ppi| {
        ppi < DOUBTFUL_BELOW || Density::new(ppi, ppi, INCH).measured_axes().is_none()
    }) {
        markup.ppi = Some(ppi);
    }
    let mut outputs = vec![Output::new(path, bytes)];
    if markup != Markup::default() {
        outputs.push(markup_beside(path, &markup)?);
    }
    Ok(outputs)
}

fn markup_beside(image: &Path, markup: &Markup) -> Result<Output, Error> {
    Ok(Output::new(&markup_path(image), encode_markup(markup)?.into_bytes()))
}
