//! What Windows asks of file names and renames. On other systems these add nothing.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use sanitize_filename::{OptionsForCheck, is_sanitized_with_options};

/// Windows stops at 260 characters, and a draft's or a journal's name must fit beside the file.
const LONGEST_PLAIN_PATH: usize = 200;

const ACCESS_DENIED: i32 = 5;
const SHARING_VIOLATION: i32 = 32;
const RENAME_TRIES: u32 = 20;
const RENAME_PAUSE: Duration = Duration::from_millis(100);

/// `file` from the root, in a form that SQLite and `tempfile` can use however long it is.
pub fn whole_path(file: &Path) -> io::Result<PathBuf> {
    let whole = std::path::absolute(file)?;
    if !cfg!(windows) {
        return Ok(whole);
    }
    // `CON` is a device, and `a:b` is hidden inside the file `a`, where a copy may leave it behind.
    let rules = OptionsForCheck { windows: true, truncate: false };
    let name = file.file_name().unwrap_or_default();
    if !is_sanitized_with_options(name.to_string_lossy(), rules) && !whole.is_file() {
        let cause = "Windows does not allow this file name: choose another";
        return Err(io::Error::new(ErrorKind::InvalidFilename, cause));
    }
    let folder = whole.parent().filter(|_| whole.as_os_str().len() > LONGEST_PLAIN_PATH);
    let unlimited = folder.and_then(|folder| folder.canonicalize().ok());
    Ok(unlimited.map_or(whole, |folder| folder.join(name)))
}

/// Windows may refuse to replace a file that is open: for a moment in a virus scanner, or for good
/// in a viewer.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let is_open = |error: &io::Error| {
        cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
    };
    for _ in 0..RENAME_TRIES {
        match std::fs::rename(from, to) {
            Err(error) if is_open(&error) => std::thread::sleep(RENAME_PAUSE),
            outcome => return outcome,
        }
    }
    let cause = "it is open in another program, or you may not change it";
    Err(io::Error::new(ErrorKind::PermissionDenied, cause))
}
