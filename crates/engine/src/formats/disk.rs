//! Reading files within a limit, and writing them safely. Nothing here knows a format.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::error::{Error, within};

pub(super) const MEGABYTE: u64 = 1 << 20;

/// A print's name: its file name without the extension. Accents are composed, as in all text that
/// is read, since macOS stores them apart from their letters.
pub fn print_name(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().nfc().collect()
}

/// `text` as a file name that Windows accepts too.
pub fn portable_name(text: &str) -> String {
    let options = sanitize_filename::Options { windows: true, truncate: true, replacement: "-" };
    sanitize_filename::sanitize_with_options(text, options)
}

/// Enough of a file to recognise it by; nothing if it cannot be read.
pub(super) fn first_bytes(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    _ = File::open(path).and_then(|file| file.take(32).read_to_end(&mut start));
    start
}

/// In lower case; empty if there is none.
pub(super) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

pub(super) fn read_at_most(path: &Path, megabytes: u64) -> Result<Vec<u8>, Error> {
    // Windows would report a folder as "access is denied".
    if path.is_dir() {
        return Err(Error::invalid("a folder, not a file"));
    }
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    check_length(length, megabytes)?;
    // A pipe states no length, so the read is bounded too.
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(megabytes * MEGABYTE + 1).read_to_end(&mut bytes)?;
    check_length(bytes.len() as u64, megabytes)?;
    Ok(bytes)
}

pub(super) fn check_length(length: u64, megabytes: u64) -> Result<(), Error> {
    if length > megabytes * MEGABYTE { Err(Error::TooManyBytes { megabytes }) } else { Ok(()) }
}

/// UTF-8, or UTF-16 with a byte-order mark, with every line ending as `\n`.
pub(super) fn text(bytes: &[u8]) -> Result<String, Error> {
    let mut text = String::new();
    encoding_rs_io::DecodeReaderBytes::new(bytes)
        .read_to_string(&mut text)
        .map_err(|_| Error::invalid("not UTF-8 text: save it as UTF-8"))?;
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    Ok(if text.is_ascii() { text } else { text.nfc().collect() })
}

/// Replaces `path` in one step. After a crash it holds its old bytes or the new ones, and once
/// this returns the new ones are on the disk. A case or a gallery is never replaced.
pub fn write_atomic(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    within(path.display(), || {
        // Writing through a symbolic link keeps the link.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let existing = fs::metadata(&target).ok();
        if existing.as_ref().is_some_and(|old| !old.is_file() || old.permissions().readonly()) {
            return Err(Error::invalid("not a file that may be replaced"));
        }
        if first_bytes(&target).starts_with(b"SQLite format 3\0") {
            return Err(Error::invalid("a case or gallery is stored there: choose another name"));
        }
        let folder = target.parent().unwrap_or(&target);
        let mut draft = tempfile::Builder::new()
            .prefix(".ridgeline-")
            .make_in(folder, |name| File::create_new(name))?;
        if let Some(old) = existing {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.as_file_mut().write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(&target).map_err(|failure| failure.error)?;
        #[cfg(unix)]
        File::open(folder)?.sync_all()?;
        Ok(())
    })
}
