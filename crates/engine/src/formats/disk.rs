//! Files, their names and their text, read within a limit. Nothing here knows a format.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::Error;

pub(super) const MEGABYTE: u64 = 1 << 20;

/// A print's name: its file name without the extension. Accents are composed, as in all text that
/// is read, since macOS stores them apart from their letters.
pub fn print_name(path: &Path) -> String {
    name_text(path.file_stem().unwrap_or_default().as_encoded_bytes()).nfc().collect()
}

/// A name in UTF-8, else in Latin-1. Names that differ stay different even if that is the wrong
/// alphabet, since the bytes that would show as nothing, or as a space, are spelt out.
pub(super) fn name_text(bytes: &[u8]) -> String {
    let letter = |&byte: &u8| match byte {
        0x80..=0xA0 | 0xAD => format!("%{byte:02X}"),
        _ => char::from(byte).to_string(),
    };
    str::from_utf8(bytes).map_or_else(|_| bytes.iter().map(letter).collect(), str::to_owned)
}

/// `text` as a file name that Windows accepts too.
pub fn portable_name(text: &str) -> String {
    let options = sanitize_filename::Options { windows: true, truncate: true, replacement: "-" };
    sanitize_filename::sanitize_with_options(text, options)
}

/// XML may have long comments before it says what it is.
pub(super) const START: usize = 16 << 10;

/// Enough of a file to recognise it by; nothing if it cannot be read.
pub(super) fn first_bytes(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    _ = File::open(path).and_then(|file| file.take(START as u64).read_to_end(&mut start));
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
pub fn text(bytes: &[u8]) -> Result<String, Error> {
    let mut text = String::new();
    encoding_rs_io::DecodeReaderBytes::new(bytes)
        .read_to_string(&mut text)
        .map_err(|_| Error::invalid("not UTF-8 text: save it as UTF-8"))?;
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    Ok(if text.is_ascii() { text } else { text.nfc().collect() })
}
