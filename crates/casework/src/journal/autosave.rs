//! Unsaved work and the list of recent files, both in the user's data folder.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use engine::formats;
use jiff::Timestamp;

use crate::{Case, Digest, EXTENSION, Error, Ledger};

const RECENT_FILES: usize = 10;

/// Keeps a copy of the open case up to date until the user has saved it.
#[derive(Debug)]
pub struct Autosave {
    folder: PathBuf,
    /// The open case's copy, and a lock that tells other windows it is not abandoned.
    copy: Option<(PathBuf, File)>,
    /// The revision that is on disk, here or in the user's own file, and its hash.
    safe: (usize, Digest),
}

/// A case that was open, with unsaved work, when a window closed or was killed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unsaved {
    pub path: PathBuf,
    pub changed: Timestamp,
}

impl Autosave {
    /// `RIDGELINE_DATA` if it is set, else the platform's folder for a program's data.
    pub fn user_folder() -> Option<PathBuf> {
        std::env::var_os("RIDGELINE_DATA")
            .filter(|folder| !folder.is_empty())
            .map(PathBuf::from)
            .or_else(|| {
                Some(directories::ProjectDirs::from("", "", "Ridgeline")?.data_local_dir().into())
            })
    }

    pub fn new(folder: PathBuf) -> Self {
        Self { folder, copy: None, safe: Default::default() }
    }

    /// Writes whatever is new in `case`. Free when nothing is. The copy of a case that was open
    /// before stays behind, to be offered by [`Self::unsaved`].
    pub fn keep(&mut self, case: &Case) -> Result<(), Error> {
        self.follow(case);
        if self.safe.0 == case.revision() {
            return Ok(());
        }
        let (path, _) = match &mut self.copy {
            Some(copy) => copy,
            copy => {
                let folder = self.folder.join("autosave");
                fs::create_dir_all(&folder).map_err(Error::io(&folder))?;
                // It holds evidence. Windows keeps a user's data folder private by itself.
                #[cfg(unix)]
                fs::set_permissions(&folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))
                    .map_err(Error::io(&folder))?;
                let path = folder.join(format!("{:016x}.{EXTENSION}", rand::random::<u64>()));
                let lock = lock(&path).map_err(Error::io(&path))?;
                copy.insert((path, lock))
            }
        };
        case.save(path)?;
        self.skip(case);
        Ok(())
    }

    /// Says that `case` needs no copy as it stands: it is untouched practice data, say.
    pub fn skip(&mut self, case: &Case) {
        self.follow(case);
        self.safe = (case.revision(), case.journal().head());
    }

    /// Says that `case` was just opened from, or saved to, the user's own file. Its copy goes, the
    /// ledger notes how far it went, and the file heads the recent ones.
    pub fn saved(&mut self, case: &Case, path: &Path) -> Result<(), Error> {
        self.skip(case);
        if let Some((copy, _lock)) = self.copy.take() {
            remove(&copy)?;
        }
        Ledger::new(&self.folder).enter(case)?;
        let path = std::path::absolute(path).map_err(Error::io(path))?;
        let others = self.recent().into_iter().filter(|other| *other != path);
        // The list is text, which not every path is.
        let all = [path.clone()].into_iter().chain(others).filter(|path| path.to_str().is_some());
        let list = ron::to_string(&all.take(RECENT_FILES).collect::<Vec<_>>())?;
        fs::create_dir_all(&self.folder).map_err(Error::io(&self.folder))?;
        Ok(formats::write_atomic(&self.folder.join("recent.ron"), list.as_bytes())?)
    }

    /// Lets go of a copy that holds work which `case` lacks, as an older save of it does.
    fn follow(&mut self, case: &Case) {
        let (revision, hash) = &self.safe;
        let continues =
            |last: usize| case.journal().lines().get(last).is_some_and(|line| line.1 == *hash);
        if !revision.checked_sub(1).is_none_or(continues) {
            (self.copy, self.safe) = Default::default();
        }
    }

    /// Files that were opened or saved and still exist, latest first.
    pub fn recent(&self) -> Vec<PathBuf> {
        let text = fs::read_to_string(self.folder.join("recent.ron")).unwrap_or_default();
        let recent: Vec<PathBuf> = ron::from_str(&text).unwrap_or_default();
        recent.into_iter().filter(|path| path.exists()).collect()
    }

    /// The copies that no running window is keeping, latest first.
    pub fn unsaved(&self) -> Vec<Unsaved> {
        let entries = fs::read_dir(self.folder.join("autosave")).into_iter().flatten().flatten();
        let mut unsaved: Vec<_> = (entries.map(|entry| entry.path()))
            .filter(|path| path.extension().is_some_and(|found| found == EXTENSION))
            .filter(|path| lock(path).is_ok())
            .filter_map(|path| {
                let changed = fs::metadata(&path).ok()?.modified().ok()?.try_into().ok()?;
                Some(Unsaved { path, changed })
            })
            .collect();
        unsaved.sort_by(|a, b| (b.changed, &a.path).cmp(&(a.changed, &b.path)));
        unsaved
    }

    /// Opens an abandoned copy and goes on keeping it.
    pub fn recover(&mut self, unsaved: &Unsaved, examiner: &str) -> Result<Case, Error> {
        let lock = lock(&unsaved.path).map_err(Error::io(&unsaved.path))?;
        let case = Case::open(&unsaved.path, examiner)?;
        self.skip(&case);
        self.copy = Some((unsaved.path.clone(), lock));
        Ok(case)
    }

    /// Deletes a copy for good, unless a window has taken it up again.
    pub fn discard(copy: &Path) -> Result<(), Error> {
        let _lock = lock(copy).map_err(Error::io(copy))?;
        remove(copy)
    }
}

/// A save that was cut short leaves SQLite's journal, with pages of the case in it.
fn remove(copy: &Path) -> Result<(), Error> {
    let files =
        [EXTENSION, &format!("{EXTENSION}-journal"), "lock"].map(|e| copy.with_extension(e));
    let mut present = files.iter().filter(|path| path.exists());
    present.try_for_each(|path| fs::remove_file(path).map_err(Error::io(path)))
}

fn lock(copy: &Path) -> std::io::Result<File> {
    let file = File::create(copy.with_extension("lock"))?;
    file.try_lock()?;
    Ok(file)
}
