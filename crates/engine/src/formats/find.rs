//! Which files hold prints, and their bytes.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use super::ansi_nist::Transaction;
use super::disk::{MEGABYTE, extension, first_bytes, print_name, read_at_most};
use super::error::within;
use super::{Error, ImageFormat, markup, raster};

/// The usual extensions of images and transactions, for folders and file dialogues.
pub const EXTENSIONS: &[&str] = &[
    "png", "jpg", "jpeg", "tif", "tiff", "bmp", "wsq", "jp2", "j2k", "j2c", "an2", "an2k", "eft",
    "ebts", "nist", "nst", "lff", "lffs", "lfis", "comp",
];

/// Room for the largest image accepted, uncompressed, in 16-bit colour with alpha.
const MAX_PRINT_MEGABYTES: u64 = 3200;

/// The files that `path` stands for: itself, or the images and transactions directly inside a
/// folder, sorted by name. Hidden files are passed over, and a folder with no image is an error.
pub fn expand(path: &Path) -> Result<Vec<PathBuf>, Error> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    within(path.display(), || {
        let entries = fs::read_dir(path)?.map(|entry| entry.map(|entry| entry.path()));
        let mut files = entries.collect::<Result<Vec<_>, _>>()?;
        files.retain(|file| holds_prints(file));
        files.sort();
        if files.is_empty() { Err(Error::invalid("the folder holds no images")) } else { Ok(files) }
    })
}

fn holds_prints(path: &Path) -> bool {
    let looks_like_an_image = || ImageFormat::of_content(&first_bytes(path)).is_some();
    !print_name(path).starts_with('.')
        && !path.is_dir()
        && (EXTENSIONS.contains(&extension(path).as_str())
            || path.is_file() && looks_like_an_image())
}

/// The bytes of a print's file, for [`decode`](super::decode). A large file that is no print, or
/// an oversized one, is refused from its header.
pub fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    within(path.display(), || {
        if matches!(extension(path).as_str(), "ron" | "xyt") {
            return read_at_most(path, markup::MAX_MEGABYTES);
        }
        if fs::metadata(path)?.len() > markup::MAX_MEGABYTES * MEGABYTE {
            let (file, start) = (BufReader::new(File::open(path)?), first_bytes(path));
            if ImageFormat::of_content(&start).is_none() && !Transaction::recognises(&start) {
                return Err(Error::Unrecognised);
            }
            raster::check_header(file)?;
        }
        read_at_most(path, MAX_PRINT_MEGABYTES)
    })
}
