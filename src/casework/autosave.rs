//! Unsaved work and the list of recent files, both in the user's data folder.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::{Case, EXTENSION, Error};

const RECENT_FILES: usize = 10;

/// Keeps a copy of the open case up to date until the user has saved it.
#[derive(Debug)]
pub struct Autosave {
    folder: PathBuf,
    /// The open case's copy, and a lock that tells other windows it is not abandoned.
    copy: Option<(PathBuf, File)>,
    /// The case and revision that are on disk, here or in the user's own file.
    safe: (String, usize),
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
        std::env::var_os("RIDGELINE_DATA").map(PathBuf::from).or_else(|| {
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
        if self.safe.1 == case.revision() {
            return Ok(());
        }
        let (path, _) = match &mut self.copy {
            Some(copy) => copy,
            copy => {
                let folder = self.folder.join("autosave");
                fs::create_dir_all(&folder).map_err(Error::io(&folder))?;
                let path = folder.join(format!("{:016x}.{EXTENSION}", rand::random::<u64>()));
                let lock = lock(&path).map_err(Error::io(&path))?;
                copy.insert((path, lock))
            }
        };
        case.save(path)?;
        self.safe.1 = case.revision();
        Ok(())
    }

    /// Says that `case` needs no copy as it stands: it is untouched practice data, say.
    pub fn skip(&mut self, case: &Case) {
        self.follow(case);
        self.safe.1 = case.revision();
    }

    /// Says that `case` was just opened from, or saved to, the user's own file. Its copy goes, and
    /// the file heads the recent ones.
    pub fn saved(&mut self, case: &Case, path: &Path) -> Result<(), Error> {
        self.skip(case);
        if let Some((copy, _)) = self.copy.take() {
            Self::discard(&copy)?;
        }
        let path = std::path::absolute(path).map_err(Error::io(path))?;
        let others = self.recent().into_iter().filter(|other| *other != path);
        let recent: Vec<_> = [path.clone()].into_iter().chain(others).take(RECENT_FILES).collect();
        let list = self.folder.join("recent.ron");
        fs::create_dir_all(&self.folder).map_err(Error::io(&self.folder))?;
        fs::write(&list, ron::to_string(&recent)?).map_err(Error::io(&list))
    }

    fn follow(&mut self, case: &Case) {
        if self.safe.0 != case.id {
            (self.copy, self.safe) = (None, (case.id.clone(), 0));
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

    /// Deletes a copy for good.
    pub fn discard(copy: &Path) -> Result<(), Error> {
        let files = [copy.to_path_buf(), copy.with_extension("lock")];
        let mut present = files.iter().filter(|path| path.exists());
        present.try_for_each(|path| fs::remove_file(path).map_err(Error::io(path)))
    }
}

fn lock(copy: &Path) -> std::io::Result<File> {
    let file = File::create(copy.with_extension("lock"))?;
    file.try_lock()?;
    Ok(file)
}
