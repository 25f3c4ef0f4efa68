//! Files that are whole after a crash, on a local disk or a network share.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::disk::first_bytes;
use super::error::{Error, within};
use super::windows::{rename, whole_path};

/// A file that is built under another name, and gets its own in one step once it is on the disk.
/// If it is dropped before that, nothing is left.
pub struct Draft {
    file: NamedTempFile,
    target: PathBuf,
}

impl Draft {
    /// An empty draft in the folder of `target`.
    pub fn of(target: &Path) -> io::Result<Self> {
        let target = whole_path(target)?;
        // Unlike a plain temporary file, this one gets the permissions that colleagues expect.
        let file = tempfile::Builder::new()
            .prefix(".ridgeline-")
            .make_in(folder_of(&target), |name| File::create_new(name))?;
        Ok(Self { file, target })
    }

    /// Where to build it.
    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// Gives it its name, in place of any file that has it.
    pub fn replace(mut self) -> io::Result<()> {
        flush(self.file.as_file())?;
        rename(self.file.path(), &self.target)?;
        self.file.disable_cleanup(true);
        flush_name(self.file.as_file(), &self.target)
    }

    /// Gives it its name, unless a file has it.
    pub fn create(self) -> io::Result<()> {
        flush(self.file.as_file())?;
        let file = match self.file.persist_noclobber(&self.target) {
            Ok(file) => file,
            Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => {
                return Err(failure.error);
            }
            // Some shares can neither link nor rename without replacing. An empty file claims the
            // name there, and only that is replaced.
            Err(mut failure) => {
                File::create_new(&self.target)?;
                rename(failure.file.path(), &self.target)
                    .inspect_err(|_| _ = fs::remove_file(&self.target))?;
                failure.file.disable_cleanup(true);
                failure.file.into_file()
            }
        };
        flush_name(&file, &self.target)
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// As far as the volume can: many shares lack the full sync of macOS, and some have none at all.
#[cfg(unix)]
fn flush(file: &File) -> io::Result<()> {
    use rustix::io::Errno;
    let lacking = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOTTY, Errno::INVAL, Errno::NOSYS];
    let is_lacking =
        |error: &io::Error| Errno::from_io_error(error).is_some_and(|code| lacking.contains(&code));
    let plain = || rustix::fs::fsync(file).map_err(io::Error::from);
    let flushed = file.sync_all().or_else(|e| if is_lacking(&e) { plain() } else { Err(e) });
    flushed.or_else(|error| if is_lacking(&error) { Ok(()) } else { Err(error) })
}

/// As far as the volume can: some shares and redirected drives have no sync.
#[cfg(windows)]
fn flush(file: &File) -> io::Result<()> {
    const INVALID_FUNCTION: i32 = 1;
    const NOT_SUPPORTED: i32 = 50;
    file.sync_all().or_else(|error| match error.raw_os_error() {
        Some(INVALID_FUNCTION | NOT_SUPPORTED) => Ok(()),
        _ => Err(error),
    })
}

/// A new name must outlast a power cut too. Windows keeps it with the file. A folder that may be
/// written but not listed gives no way to see to that.
fn flush_name(file: &File, path: &Path) -> io::Result<()> {
    if cfg!(windows) {
        return flush(file);
    }
    File::open(folder_of(path)).map_or(Ok(()), |folder| flush(&folder))
}

/// Replaces `path` in one step. After a crash it holds its old bytes or the new ones, and once
/// this returns the new ones are on the disk. A case or a gallery is never replaced.
pub fn write_atomic(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    within(path.display(), || {
        // Writing through a symbolic link keeps the link.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let existing = fs::metadata(&target).ok();
        if existing.as_ref().is_some_and(|old| !old.is_file() || old.permissions().readonly()) {
            return Err(Error::invalid("not a file that may be replaced"));
        }
        if first_bytes(&target).starts_with(b"SQLite format 3\0") {
            return Err(Error::invalid("a case or gallery is stored there: choose another name"));
        }
        let mut draft = Draft::of(&target)?;
        if let Some(old) = existing {
            draft.file.as_file().set_permissions(old.permissions())?;
        }
        draft.file.as_file_mut().write_all(bytes)?;
        Ok(draft.replace()?)
    })
}
