//! Files that hold a gallery's prints without being the gallery: its index, its journal, its
//! copies. Each is as private as the gallery itself.

use std::fs::{File, OpenOptions};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::formats;
use crate::gallery::Error;

/// For a file that nobody else can open before it has the gallery's permissions.
pub(super) fn private() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.read(true).write(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

/// Lets no more people read `file` than may read `gallery`, as far as this user can see to it.
#[cfg(unix)]
pub(super) fn take_permissions(file: &File, gallery: &Path) {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
    let (Ok(own), Ok(model)) = (file.metadata(), gallery.metadata()) else { return };
    let in_group = own.gid() == model.gid() || fchown(file, None, Some(model.gid())).is_ok();
    // In another group, the members get what everybody does.
    let group = if in_group { model.mode() & 0o060 } else { (model.mode() & 0o006) << 3 };
    let mode = 0o600 | group | model.mode() & 0o006;
    if own.mode() & 0o777 != mode {
        _ = file.set_permissions(PermissionsExt::from_mode(mode));
    }
    if own.uid() != model.uid() {
        _ = fchown(file, Some(model.uid()), None);
    }
}

/// Here a file inherits the permissions of its folder.
#[cfg(not(unix))]
pub(super) fn take_permissions(_file: &File, _gallery: &Path) {}

/// Whether its permissions keep some users of this computer from reading it, as far as is known.
#[cfg(all(feature = "cluster", unix))]
pub fn is_private(gallery: &Path) -> bool {
    gallery.metadata().is_ok_and(|file| std::os::unix::fs::MetadataExt::mode(&file) & 0o004 == 0)
}

#[cfg(all(feature = "cluster", not(unix)))]
pub fn is_private(_gallery: &Path) -> bool {
    false
}

/// Makes an empty file at `path`, which must not exist, for a copy of `gallery`.
pub fn create_like(path: &Path, gallery: Option<&Path>) -> io::Result<()> {
    let file = private().create_new(true).open(path)?;
    gallery.inspect(|gallery| take_permissions(&file, gallery));
    Ok(())
}

/// An empty file beside `target`, to become it once it is whole.
pub(super) fn draft(target: &Path, gallery: Option<&Path>) -> Result<TempPath, Error> {
    if target.symlink_metadata().is_ok() {
        let cause = Error::invalid("it exists, and was left alone: choose another name");
        return Err(cause.within(target.display()));
    }
    let whole =
        formats::whole_path(target).map_err(|cause| Error::from(cause).within(target.display()))?;
    let folder = whole.parent().unwrap_or(&whole);
    let draft = tempfile::Builder::new()
        .prefix(".ridgeline-")
        .make_in(folder, |draft| create_like(draft, gallery));
    Ok(draft.map_err(|cause| Error::from(cause).within(target.display()))?.into_temp_path())
}

pub(super) fn publish(mut draft: TempPath, target: &Path) -> Result<(), Error> {
    let folder = draft.parent().map(Path::to_owned).unwrap_or_default();
    // Not every share can rename without replacing, so the name is claimed first.
    File::create_new(target).map_err(|cause| Error::from(cause).within(target.display()))?;
    formats::rename(&draft, target).inspect_err(|_| _ = std::fs::remove_file(target))?;
    draft.disable_cleanup(true);
    // Not every system can open a folder for this.
    _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// SQLite's journal, while a transaction is writing it.
pub(super) fn open_journal(gallery: &Path) -> Option<File> {
    let mut path = PathBuf::from(gallery).into_os_string();
    path.push("-journal");
    OpenOptions::new().write(true).open(path).ok()
}

/// Deleting a file would leave its bytes on the disk.
pub(super) fn overwrite(mut file: &File) -> io::Result<()> {
    io::copy(&mut io::repeat(0).take(file.metadata()?.len()), &mut file)?;
    // A share that cannot sync still has the zeros.
    _ = file.sync_data();
    Ok(())
}
