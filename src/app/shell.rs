//! What all pages share: the open case, the current page and mark, messages and dialogs.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use std::sync::Arc;

use egui::Context;

use super::displays::Displays;
use super::kit::{Ask, Chooser, Job, Messages, Picture};
use super::preferences::Preferences;
use super::source::Source;
use super::storage::{Event, Storage, Task};
use super::workbench::Workbench;
use super::{Options, Page, practice};
use crate::analysis::{Analysis, Params};
use crate::casework::{self, Adjustments, Case, Command, Edit, Evidence, MarkId, Purpose};
use crate::matching::SearchOptions;
use crate::print::Scale;

/// What a background task does to the window when it ends.
type Sequel = Box<dyn FnOnce(&mut Shell) + Send>;
type Export = Box<dyn FnOnce(&Path) -> Result<(), String> + Send>;

const EXPORT: &str = "Export";

pub struct Shell {
    pub ctx: Context,
    pub case: Case,
    /// The latent being worked on.
    pub mark: Option<MarkId>,
    /// What it is being compared with.
    pub against: Option<MarkId>,
    pub page: Page,
    /// The scale of prints whose files state none.
    pub ppi: Option<f32>,
    pub params: Params,
    pub options: SearchOptions,
    pub(super) workbench: Workbench,
    pub(super) source: Source,
    pub(super) preferences: Preferences,
    /// The preferences' file, and what it holds.
    stored_preferences: (PathBuf, Preferences),
    pub(super) wants_search: bool,
    /// Files dropped on the window in this frame, for a page to claim. The rest are opened.
    pub(super) dropped: Vec<PathBuf>,
    pub messages: Messages,
    pub chooser: Chooser,
    /// The case's own file, and the revision that it holds.
    pub(super) file: Option<(PathBuf, usize)>,
    pub(super) storage: Storage,
    /// The status bar is drawn before the page, so it shows the hint of the frame before.
    pub(super) hint: String,
    next_hint: String,
    tasks: Vec<(String, Job<Sequel>)>,
    export: Option<Export>,
    displays: Displays,
}

impl Shell {
    pub(super) fn new(ctx: &Context, options: &Options) -> Self {
        let path = Preferences::path(&options.data_folder);
        let preferences = Preferences::read(&path);

        ctx.set_zoom_factor(preferences.magnification);
        let mut shell = Self {
            ctx: ctx.clone(),
            case: Case::default(),
            mark: None,
            against: None,
            page: Page::Analyse,
            ppi: options.ppi,
            params: Params::default(),
            options: SearchOptions::default(),
            workbench: Workbench::default(),
            source: Source::default(),
            stored_preferences: (path, preferences.clone()),
            preferences,
            wants_search: false,
            dropped: Vec::new(),
            messages: Messages::default(),
            chooser: Chooser::new(options.desktop_dialogs),
            file: None,
            storage: Storage::new(options.data_folder.clone()),
            hint: String::new(),
            next_hint: String::new(),
            tasks: Vec::new(),
            export: None,
            displays: Displays::default(),
        };
        shell.case.examiner = shell.preferences.examiner.clone();
        shell.new_case();
        shell
    }

    pub fn go(&mut self, page: Page) {
        self.page = page;
        self.ctx.request_repaint();
    }

    /// Says in the status bar what to do next. Call it on every frame.
    pub fn hint(&mut self, text: impl Into<String>) {
        self.next_hint = text.into();
    }

    /// Gives the case a command. A refusal is shown, and makes this false.
    pub fn apply(&mut self, command: Command) -> bool {
        let revision = self.case.revision();
        let applied = self.messages.report(self.case.apply(command)).is_some();
        if self.case.revision() != revision {
            self.ctx.request_repaint();
        }
        applied
    }

    pub fn edit(&mut self, mark: MarkId, edit: Edit) -> bool {
        self.apply(Command::Edit(mark, edit))
    }

    /// The scale in force for a mark.
    pub fn scale(&self, mark: MarkId) -> Option<Scale> {
        let mark = self.case.mark(mark).ok()?;
        Scale::in_force(self.case.original(mark.image).ok()?.scale, mark.markup())
    }

    /// Whether a mark came as minutiae alone.
    pub fn is_imageless(&self, mark: MarkId) -> bool {
        let original = self.case.mark(mark).and_then(|mark| self.case.original(mark.image));
        original.is_ok_and(|original| original.imageless)
    }

    /// The analysis of the current mark as it is marked now, once that is ready. Asking starts it.
    pub fn analysis(&mut self) -> Option<Arc<Analysis>> {
        let Some(mark) = self.mark.filter(|&mark| !self.is_imageless(mark)) else {
            self.workbench = Workbench::default();
            return None;
        };
        if self.workbench.follow(&self.ctx, &self.case, mark, &self.params) {
            self.options.hypothesis = None;
        }
        Some(self.workbench.current()?.ok()?.analysis.clone())
    }

    /// Turns to Search and searches the current mark.
    pub fn search(&mut self) {
        self.wants_search = true;
        self.go(Page::Search);
    }

    /// Opens a fresh practice case.
    pub fn open_practice(&mut self) {
        let examiner = self.case.examiner.clone();
        self.spawn(
            "Making the practice case",
            move || practice::case(&examiner),
            |shell, case| shell.replace_case(case, None),
        );
    }

    /// The name of the gallery print that a practice mark comes from, if the gallery has it.
    pub fn practice_mate(&self, mark: MarkId) -> Option<String> {
        practice::mate(&self.case, mark)
    }

    /// A mark with its display adjustments, once it is rendered.
    pub fn picture(&mut self, mark: MarkId) -> Option<Picture> {
        let adjustments = self.case.mark(mark).ok()?.adjustments;
        self.picture_with(mark, Some(adjustments))
    }

    /// A mark with other adjustments, or with `None` as it was received.
    pub fn picture_with(
        &mut self,
        mark: MarkId,
        adjustments: Option<Adjustments>,
    ) -> Option<Picture> {
        self.messages.report(self.displays.get(&self.ctx, &self.case, mark, adjustments))?
    }

    /// Runs `work` in the background, with `doing` in the status bar, and then `sequel` on the
    /// window. An error is shown instead.
    pub fn spawn<T: Send + 'static, E: Display>(
        &mut self,
        doing: &str,
        work: impl FnOnce() -> Result<T, E> + Send + 'static,
        sequel: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        let mut job = Job::<Sequel>::default();
        job.start(&self.ctx, |_| {
            let result = work().map_err(|error| error.to_string());
            Box::new(|shell: &mut Self| match result {
                Ok(value) => sequel(shell, value),
                Err(error) => shell.messages.error(error),
            })
        });
        self.tasks.push((doing.into(), job));
    }

    pub(super) fn doing(&self) -> Option<&str> {
        self.tasks.first().map(|(doing, _)| doing.as_str())
    }

    /// Asks where to save `file_name`, calls `write` in the background, and says how it went.
    pub fn export<E: Display>(
        &mut self,
        file_name: &str,
        write: impl FnOnce(&Path) -> Result<(), E> + Send + 'static,
    ) {
        self.export = Some(Box::new(|path| write(path).map_err(|error| error.to_string())));
        self.ask(EXPORT, Ask::Save(file_name.into()));
    }

    /// Asks for files. Collect them with `chooser.answer(title)` on a later frame.
    pub fn ask(&mut self, title: &str, ask: Ask) {
        self.chooser.ask(&self.ctx, title, ask);
    }

    pub(super) fn new_case(&mut self) {
        if let Some(case) = self.messages.report(Case::new(&self.case.examiner, Purpose::Casework))
        {
            self.replace_case(case, None);
        }
    }

    /// Puts another case in the window, read from `file` if it has one. Unsaved work on the case
    /// before stays recoverable; the new one is autosaved from its next change.
    pub fn replace_case(&mut self, case: Case, file: Option<PathBuf>) {
        self.storage.keep(&self.case);
        self.storage.push(match &file {
            Some(path) => Task::Opened(case.clone(), path.clone()),
            None => Task::Skip(case.clone()),
        });
        self.file = file.map(|path| (path, case.revision()));
        (self.case, self.mark, self.against) = (case, None, None);
        self.displays = Displays::default();
        self.options = SearchOptions::default();
        self.settle_marks();
        self.go(match self.case.purpose {
            Purpose::Review => Page::Review,
            Purpose::Exercise => Page::Train,
            Purpose::Casework | Purpose::Practice => Page::Analyse,
        });
    }

    /// Opens a case, or adds latents to the open one.
    pub fn open(&mut self, paths: Vec<PathBuf>) {
        let is_case = |path: &PathBuf| {
            path.extension().is_some_and(|found| found.eq_ignore_ascii_case(casework::EXTENSION))
        };
        let (cases, latents): (Vec<_>, Vec<_>) = paths.into_iter().partition(is_case);
        if let Some(path) = cases.into_iter().next() {
            let examiner = self.case.examiner.clone();
            let read = move || Case::open(&path, &examiner).map(|case| (case, path));
            self.spawn("Opening the case", read, |shell, (case, path)| {
                shell.replace_case(case, Some(path));
                shell.open(latents);
            });
        } else if !latents.is_empty() {
            let ppi = self.ppi;
            let read = move || {
                let files = latents.iter().map(|path| Evidence::read(path, ppi));
                Ok::<Vec<_>, String>(files.collect())
            };
            self.spawn("Reading", read, |shell, files| {
                let read = files.into_iter().filter_map(|file| shell.messages.report(file));
                let evidence = read.flatten().collect();
                shell.add_latents(evidence, Purpose::Casework);
            });
        }
    }

    /// Adds latents to the open case, or to a new one if the open case has another purpose: real
    /// and practice prints never share a case.
    pub fn add_latents(&mut self, latents: Vec<Evidence>, purpose: Purpose) {
        if latents.is_empty() {
            return;
        }
        if self.case.purpose != purpose {
            let Some(case) = self.messages.report(Case::new(&self.case.examiner, purpose)) else {
                return;
            };
            self.replace_case(case, None);
        }
        let was_empty = self.case.marks.is_empty();
        let mut added = Vec::new();
        for evidence in latents {
            let name = &evidence.item.name;
            evidence
                .item
                .warnings
                .iter()
                .for_each(|text| self.messages.error(format!("{name}: {text}")));
            added.extend(self.messages.report(self.case.add_latent(evidence)));
        }
        if was_empty {
            // Merely looking at a file leaves no work to recover.
            self.storage.push(Task::Skip(self.case.clone()));
        }
        (self.mark, self.against) = (added.first().copied(), None);
        self.go(Page::Analyse);
    }

    /// Keeps the current marks ones that exist.
    fn settle_marks(&mut self) {
        let exists = |id: &MarkId| self.case.mark(*id).is_ok_and(|mark| !mark.removed);
        self.mark = self.mark.filter(exists).or(self.case.latents().next().map(|mark| mark.id));
        self.against = self.against.filter(exists);
    }

    pub(super) fn begin_frame(&mut self) {
        self.ctx.set_theme(self.preferences.appearance);
        let sequels: Vec<_> =
            self.tasks.iter_mut().flat_map(|(_, job)| std::iter::from_fn(|| job.poll())).collect();
        self.tasks.retain(|(_, job)| job.is_running());
        sequels.into_iter().for_each(|sequel| sequel(self));
        if let Some(path) = self.chooser.answer(EXPORT)
            && let Some(write) = self.export.take()
        {
            let case = self.case.clone();
            let spared = move || {
                case.spare(&path).map_err(|error| error.to_string())?;
                write(&path).map(|()| path)
            };
            self.spawn("Exporting", spared, |shell, path| {
                shell.messages.info(format!("Exported {}", path.display()));
            });
        }
        self.settle_marks();
    }

    fn store_preferences(&mut self) {
        self.preferences.magnification = self.ctx.zoom_factor();
        if !self.ctx.text_edit_focused() {
            self.preferences.examiner.clone_from(&self.case.examiner);
        }
        if self.preferences != self.stored_preferences.1 && self.tasks.is_empty() {
            self.stored_preferences.1 = self.preferences.clone();
            let (path, preferences) = self.stored_preferences.clone();
            self.spawn("Saving preferences", move || preferences.write(&path), |_, ()| ());
        }
    }

    pub(super) fn end_frame(&mut self) {
        let dropped = std::mem::take(&mut self.dropped);
        self.open(dropped);
        self.poll_gallery();
        self.store_preferences();
        self.storage.keep(&self.case);
        match self.messages.report(self.storage.poll(&self.ctx)).flatten() {
            Some(Event::Saved { case_id, revision, path }) => {
                self.messages.info(format!("Saved {}", path.display()));
                if case_id == self.case.id {
                    self.file = Some((path, revision));
                }
            }
            Some(Event::Recovered(case)) => self.replace_case(*case, None),
            None => {}
        }
        let hint = std::mem::take(&mut self.next_hint);
        if hint != self.hint {
            self.hint = hint;
            self.ctx.request_repaint();
        }
        self.chooser.show(&self.ctx);
        self.messages.show(&self.ctx);
    }
}
