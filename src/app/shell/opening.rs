//! Putting a case, or more latents, in the window.

use std::convert::Infallible;
use std::path::{Path, PathBuf};

use casework::{self, Case, Evidence, Intake, Purpose, Sorting, practice};
use engine::matching::SearchOptions;
use engine::progress::Cancelled;

use super::Shell;
use crate::app::Page;
use crate::app::storage::Task;
use crate::app::upkeep::Damaged;
use crate::app::worklist::Arrivals;

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|e| found.eq_ignore_ascii_case(e)))
}

fn is_case(path: &Path) -> bool {
    has_extension(path, &[casework::EXTENSION])
}

fn is_gallery(path: &Path) -> bool {
    has_extension(path, &["gallery", "db"]) || path.to_string_lossy().contains("://")
}

impl Shell {
    pub(in crate::app) fn new_case(&mut self) {
        self.start_case(Purpose::Casework);
    }

    fn start_case(&mut self, purpose: Purpose) -> Option<()> {
        let case = self.messages.report(Case::new(&self.preferences.examiner, purpose))?;
        self.replace_case(case, None);
        Some(())
    }

    /// Opens a fresh practice case.
    pub fn open_practice(&mut self) {
        let examiner = self.preferences.examiner.clone();
        self.spawn(
            "Making the practice case",
            move || practice::case(&examiner),
            |shell, case| shell.replace_case(case, None),
        );
    }

    /// Puts another case in the window, read from `file` if it has one. Unsaved work on the case
    /// before stays recoverable; the new one is autosaved from its next change.
    pub fn replace_case(&mut self, case: Case, file: Option<PathBuf>) {
        self.messages.leave(&self.ctx);
        self.leave_bookmark();
        (self.layers, self.wants_first_print) = (None, None);
        self.storage.keep(&self.case);
        self.storage.push(match &file {
            Some(path) => Task::Opened(case.clone(), path.clone()),
            None => Task::Skip(case.clone()),
        });
        self.file = file.map(|path| (path, case.revision()));
        (self.case, self.mark, self.against, self.framing) = (case, None, None, None);
        self.case.examiner.clone_from(&self.preferences.examiner);
        (self.displays, self.aids, self.choices) = Default::default();
        let is_unsigned = |mark: &casework::Mark| self.case.opinion(mark.id).is_none();
        if self.case.opinions.is_empty() || self.case.latents().any(is_unsigned) {
            self.adopt_profile();
        }
        self.request.options = SearchOptions::default();
        self.settle_marks();
        self.go(match self.case.purpose {
            Purpose::Review => Page::Review,
            Purpose::Exercise => Page::Train,
            Purpose::Casework | Purpose::Practice => Page::Analyse,
        });
        if self.file.is_some() {
            self.return_to_bookmark();
        }
    }

    /// Opens a case and a gallery, and adds the other files to the case as latents.
    pub fn open(&mut self, mut paths: Vec<PathBuf>) {
        let cases: Vec<_> = paths.extract_if(.., |path| is_case(path)).collect();
        if let Some(path) = cases.first().cloned() {
            if cases.len() > 1 {
                self.messages.info(format!("A window holds one case. Opening {}", path.display()));
            }
            let (examiner, ledger) = (self.case.examiner.clone(), self.ledger.clone());
            let read = move || {
                let case = Case::open(&path, &examiner);
                let missing = case.as_ref().ok().and_then(|case| ledger.missing_from(case));
                Ok::<_, Infallible>((case, missing, path))
            };
            return self.spawn("Opening the case", read, |shell, (case, missing, path)| {
                if let Err(casework::Error::Damaged(_)) = case {
                    shell.upkeep.offer = Some(Damaged::Case(path.clone()));
                }
                let Some(case) = shell.messages.report(case) else { return };
                shell.replace_case(case, Some(path));
                if let Some(saved) = missing {
                    shell.apply_in_passing(casework::Command::FallShort(saved));
                }
                shell.open(paths);
            });
        }
        if let Some(gallery) = paths.extract_if(.., |path| is_gallery(path)).last() {
            self.open_gallery(gallery);
            self.go(if self.page == Page::Search { Page::Search } else { Page::Gallery });
        }
        if !paths.is_empty() {
            self.sort(paths, false);
        }
    }

    /// Reads files for the case. If there are prints among them, the examiner is asked whose.
    pub(in crate::app) fn sort(&mut self, paths: Vec<PathBuf>, as_prints: bool) {
        let sort = move |files| Sorting::of(files, as_prints);
        self.read_prints(paths, sort, move |shell, mut sorting| {
            if !sorting.people.is_empty() {
                shell.arrivals = Some(Arrivals { sorting, as_prints });
            } else if !sorting.files.is_empty() {
                shell.add_latents(sorting.take_marks(), Purpose::Casework);
            }
        });
    }

    /// Reads files and folders, and names those that are refused. `sequel` gets what `look` makes of
    /// the rest in the background.
    pub(in crate::app) fn read_prints<T: Send + 'static>(
        &mut self,
        paths: Vec<PathBuf>,
        look: impl FnOnce(Vec<Vec<Evidence>>) -> T + Send + 'static,
        sequel: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        let ppi = self.ppi;
        let read = move |progress: &_| {
            let Intake { files, answers, remarks } = Intake::read(&paths, ppi, progress)?;
            Ok::<_, Cancelled>((look(files), answers, remarks))
        };
        self.spawn_long("Reading", read, |shell, (seen, answers, remarks)| {
            shell.answers.extend(answers);
            remarks.iter().for_each(|remark| shell.messages.error(remark));
            sequel(shell, seen);
        });
    }

    /// The prints among the files just dropped on the window. What is left is opened.
    pub(in crate::app) fn take_dropped_prints(&mut self) -> Vec<PathBuf> {
        self.dropped.extract_if(.., |path| !is_case(path) && !is_gallery(path)).collect()
    }

    /// Adds the latents of each file to the open case, or to a new one if the open case has
    /// another purpose: real and practice prints never share a case.
    pub fn add_latents(&mut self, files: Vec<Vec<Evidence>>, purpose: Purpose) {
        if self.case.purpose != purpose && self.start_case(purpose).is_none() {
            return;
        }
        let held = self.case.marks.len();
        let (mut marks, mut repeats) = (Vec::new(), Vec::new());
        for file in files {
            repeats.extend(self.case.repeat_notice(&file, true));
            marks.extend(self.messages.report(self.case.add_file(file)).unwrap_or_default());
        }
        if !repeats.is_empty() {
            self.messages.info(repeats.join("\n"));
        }
        if held == 0 {
            // Merely looking at a file leaves no work to recover.
            self.storage.push(Task::Skip(self.case.clone()));
        }
        (self.mark, self.against) = (marks.first().copied(), None);
        self.go(Page::Analyse);
    }
}
