//! Which files hold prints, and their bytes.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use file_format::{FileFormat, Kind};

use super::ansi_nist::{Transaction, xml};
use super::disk::{MEGABYTE, extension, first_bytes, print_name, read_at_most};
use super::error::within;
use super::template::fmr;
use super::{Error, ImageFormat, TemplateFormat, finger_image, foreign, markup, raster};

/// The usual extensions of images and then, from `an2` on, of transactions, for folders and file dialogues.
pub const EXTENSIONS: &[&str] = &[
    "png", "jpg", "jpeg", "tif", "tiff", "bmp", "wsq", "jp2", "j2k", "j2c", "pgm", "ppm", "pbm",
    "pnm", "psd", "psb", "pdf", "pct", "fir", "an2", "an2k", "eft", "ebts", "nist", "nst", "lff",
    "lffs", "lfis", "comp", "srl", "sre", "mps", "xml",
];

const CAMERA_RAW: &[&str] =
    &["dng", "nef", "nrw", "cr2", "cr3", "arw", "orf", "pef", "raf", "rw2", "srw", "3fr", "iiq"];

/// Room for the largest image accepted, uncompressed, in 16-bit colour with alpha.
const MAX_PRINT_MEGABYTES: u64 = 3200;

/// What a file seems to hold, from the best source of a print to the worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Holds {
    Image,
    /// What often lies beside an image as its working copy.
    Document,
    Minutiae,
    ForeignImage,
    NoPrint,
}

impl Holds {
    pub fn of(path: &Path) -> Self {
        // Opening a pipe would wait for its writer.
        let start = if path.is_file() { first_bytes(path) } else { Vec::new() };
        let extension = extension(path);
        if CAMERA_RAW.contains(&extension.as_str()) {
            Self::ForeignImage
        } else if matches!(
            ImageFormat::of_content(&start),
            Some(ImageFormat::Pdf | ImageFormat::Psd)
        ) {
            Self::Document
        } else if starts_images(&start)
            // Most XML files beside prints are a camera's or an editor's notes.
            || extension != "xml" && EXTENSIONS.contains(&extension.as_str())
        {
            Self::Image
        } else if start.starts_with(fmr::SIGNATURE) || TemplateFormat::of_extension(path).is_some()
        {
            Self::Minutiae
        } else if !start.is_empty()
            && FileFormat::from_file(path).is_ok_and(|f| f.kind() == Kind::Image)
        {
            Self::ForeignImage
        } else {
            Self::NoPrint
        }
    }
}

fn starts_images(start: &[u8]) -> bool {
    ImageFormat::of_content(start).is_some()
        || Transaction::recognises_either_encoding(start)
        || start.starts_with(finger_image::SIGNATURE)
}

/// The files that a path stands for.
#[derive(Debug, Clone, Default)]
pub struct Listing {
    /// In order of name.
    pub files: Vec<PathBuf>,
    /// Each other entry of the folder, with the reason.
    pub left_out: Vec<String>,
}

impl Listing {
    /// `path` itself, or what lies directly inside a folder. Only hidden files, and markup that is
    /// read with its print, are not named. A folder with no print is an error.
    pub fn of(path: &Path) -> Result<Self, Error> {
        if !path.is_dir() {
            return Ok(Self { files: vec![path.to_owned()], left_out: Vec::new() });
        }
        within(path.display(), || {
            let entries = fs::read_dir(path)?.map(|entry| entry.map(|entry| entry.path()));
            let mut entries = entries.collect::<Result<Vec<_>, _>>()?;
            entries.retain(|entry| !print_name(entry).starts_with('.'));
            entries.sort();
            let listing = Self::sorted_out(entries);
            match (&listing.files[..], &listing.left_out[..]) {
                ([], []) => Err(Error::invalid("the folder holds no images")),
                ([], others) => Err(Error::invalid(format!(
                    "the folder holds no images\n{}",
                    others.join("\n")
                ))),
                _ => Ok(listing),
            }
        })
    }

    fn sorted_out(entries: Vec<PathBuf>) -> Self {
        let key = |path: &Path| print_name(path).to_lowercase();
        let held: Vec<_> = entries.iter().map(|entry| (entry, Holds::of(entry))).collect();
        let mut best = BTreeMap::new();
        for &(file, holds) in
            held.iter().filter(|(file, holds)| *holds != Holds::NoPrint && !file.is_dir())
        {
            let known = best.entry(key(file)).or_insert((holds, file));
            *known = (holds, file).min(*known);
        }
        let has_image = |name: &str| best.get(name).is_some_and(|best| best.0 <= Holds::Document);
        let mut listing = Self::default();
        for (entry, holds) in held {
            let name = key(entry);
            let marked = name.strip_suffix(".markup").filter(|_| extension(entry) == "ron");
            let reason = match (marked, best.get(&name)) {
                _ if entry.is_dir() => "a folder inside the folder".to_owned(),
                (Some(print), _) => {
                    let numbered = print.rsplit_once('-').filter(|(_, n)| n.parse::<u16>().is_ok());
                    if has_image(print) || numbered.is_some_and(|(file, _)| has_image(file)) {
                        continue;
                    }
                    "markup without its image".to_owned()
                }
                _ if holds == Holds::NoPrint => {
                    "not an image, a transaction or a template".to_owned()
                }
                (_, Some((better, file))) if *better < holds => {
                    format!("{} has the same name", file.file_name().unwrap_or_default().display())
                }
                _ => {
                    listing.files.push(entry.clone());
                    continue;
                }
            };
            listing.left_out.push(format!("{}: left out: {reason}", entry.display()));
        }
        listing
    }
}

/// The files of a [`Listing`], for a caller that only looks prints up among them.
pub fn expand(path: &Path) -> Result<Vec<PathBuf>, Error> {
    Ok(Listing::of(path)?.files)
}

/// The bytes of a print's file, for [`decode`](super::decode). A large file that is no print, or
/// an oversized one, is refused from its header.
pub fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    within(path.display(), || {
        if matches!(extension(path).as_str(), "ron" | "xyt") {
            return read_at_most(path, markup::MAX_MEGABYTES);
        }
        if fs::metadata(path)?.len() > markup::MAX_MEGABYTES * MEGABYTE {
            let start = first_bytes(path);
            if !starts_images(&start) {
                return Err(foreign::refusal(FileFormat::from_file(path)?));
            } else if xml::recognises(&start) {
                return read_at_most(path, xml::MAX_MEGABYTES);
            }
            raster::check_header(BufReader::new(File::open(path)?))?;
        }
        read_at_most(path, MAX_PRINT_MEGABYTES)
    })
}
