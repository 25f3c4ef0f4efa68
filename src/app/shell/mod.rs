//! What all pages share: the open case, the current page and mark, messages and dialogs.

mod bookmark;
mod choices;
mod opening;
mod record;
mod tasks;
mod writing;

use std::path::PathBuf;
use std::sync::Arc;

pub(super) use bookmark::{Bookmark, Framing};
use casework::{Case, Command, Edit, Keyring, MarkId};
use egui::Context;
use engine::analysis::Analysis;
use engine::gallery::SearchRequest;
use engine::print::Scale;

use super::analyse::Layers;
use super::darkroom::Look;
use super::displays::Displays;
use super::kit::{self, Ask, Chooser, Messages, Picture};
use super::preferences::Preferences;
use super::source::Source;
use super::storage::{Event, Storage};
use super::upkeep::Upkeep;
use super::workbench::Workbench;
use super::worklist::Arrivals;
use super::{Options, Page};

pub struct Shell {
    pub ctx: Context,
    pub case: Case,
    /// The latent being worked on.
    pub mark: Option<MarkId>,
    /// What it is being compared with.
    pub against: Option<MarkId>,
    /// A mark whose list Compare is to open at its first print, once it has a list.
    pub(super) wants_first_print: Option<MarkId>,
    pub page: Page,
    /// How the layers of Analyse are set in this case, once it has shown them.
    pub(super) layers: Option<Layers>,
    pub(super) framing: Option<Framing>,
    /// The scale of prints whose files state none.
    pub ppi: Option<f32>,
    /// How marks are analysed and searched, on every page.
    pub request: SearchRequest,
    pub(super) choices: choices::Choices,
    pub(super) workbench: Workbench,
    pub(super) source: Source,
    pub(super) upkeep: Upkeep,
    pub(super) preferences: Preferences,
    /// The preferences' file, and what it holds.
    stored_preferences: (PathBuf, Preferences),
    pub(super) keyring: Keyring,
    ledger: casework::Ledger,
    aids: record::Aids,
    pub(super) wants_search: bool,
    /// Evaluate is to draw the CMC of the open gallery.
    pub(super) wants_cmc: bool,
    /// Marks to offer on the Search page as the fingers of one hand.
    pub(super) wants_hand: Option<Vec<MarkId>>,
    /// The mark for which a request to another agency is to be made.
    pub(super) wants_request: Option<MarkId>,
    /// The mark and the print whose comparison is to be sent.
    pub(super) wants_comparison: Option<(MarkId, MarkId)>,
    /// Responses that were read, and wait for their marks.
    pub(super) answers: Vec<casework::Answer>,
    /// Files dropped on the window in this frame, for a page to claim. The rest are opened.
    pub(super) dropped: Vec<PathBuf>,
    pub(super) arrivals: Option<Arrivals>,
    pub messages: Messages,
    pub chooser: Chooser,
    /// The case's own file, and the revision that it holds.
    pub(super) file: Option<(PathBuf, usize)>,
    pub(super) storage: Storage,
    /// The status bar is drawn before the page, so it shows the hint of the frame before.
    pub(super) hint: String,
    next_hint: String,
    pub(super) tasks: tasks::Tasks,
    /// What to do once the user has said where.
    write: Option<writing::Write>,
    displays: Displays,
    was_busy: bool,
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
            wants_first_print: None,
            page: Page::Analyse,
            layers: None,
            framing: None,
            ppi: options.ppi,
            request: SearchRequest::default(),
            choices: choices::Choices::default(),
            workbench: Workbench::default(),
            source: Source::default(),
            upkeep: Upkeep::new(ctx),
            stored_preferences: (path, preferences.clone()),
            preferences,
            keyring: Keyring::new(&options.data_folder),
            ledger: casework::Ledger::new(&options.data_folder),
            aids: record::Aids::default(),
            wants_search: false,
            wants_cmc: false,
            wants_hand: None,
            wants_request: None,
            wants_comparison: None,
            answers: Vec::new(),
            dropped: Vec::new(),
            arrivals: None,
            messages: Messages::default(),
            chooser: Chooser::new(options.desktop_dialogs),
            file: None,
            storage: Storage::new(options.data_folder.clone()),
            hint: String::new(),
            next_hint: String::new(),
            tasks: tasks::Tasks::default(),
            write: None,
            displays: Displays::default(),
            was_busy: false,
        };
        shell.new_case();
        shell
    }

    pub fn go(&mut self, page: Page) {
        if std::mem::replace(&mut self.page, page) != page {
            self.messages.leave(&self.ctx);
        }
        self.ctx.request_repaint();
    }

    /// Makes `mark` the one being worked on.
    pub fn turn_to(&mut self, mark: MarkId) {
        (self.mark, self.against, self.wants_hand) = (Some(mark), None, None);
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
        self.workbench.follow(&self.ctx, &self.case, mark, &self.request.params);
        self.choices.follow(&self.case, self.mark, &mut self.request);
        Some(self.workbench.current()?.ok()?.analysis.clone())
    }

    /// Turns to Search and searches the current mark.
    pub fn search(&mut self) {
        self.wants_search = true;
        self.go(Page::Search);
    }

    /// A mark as its steps leave it, once it is developed.
    pub fn picture(&mut self, mark: MarkId) -> Option<Picture> {
        let look = Look::of(self.case.mark(mark).ok()?);
        self.picture_with(mark, Some(&look))
    }

    /// A mark with another look, or with `None` as it was received.
    pub(super) fn picture_with(&mut self, mark: MarkId, look: Option<&Look>) -> Option<Picture> {
        self.messages.report(self.displays.get(&self.ctx, &self.case, mark, look))?
    }

    /// What a mark's steps are carried out on, once it is ready.
    pub(super) fn negative(&mut self, mark: MarkId) -> Option<engine::darkroom::Negative> {
        self.displays.negative(&self.ctx, &self.case, mark)
    }

    /// Fills the space of a mark's picture until there is one.
    pub(super) fn await_picture(&self, ui: &mut egui::Ui, mark: MarkId) {
        match self.displays.failure(&self.case, mark) {
            Some(cause) => _ = ui.centered_and_justified(|ui| ui.label(cause)),
            None => kit::widgets::waiting(ui, "Preparing the image…"),
        }
    }

    /// Asks for files. Collect them with `chooser.answer(title)` on a later frame.
    pub fn ask(&mut self, title: &str, ask: Ask) {
        self.chooser.ask(&self.ctx, title, ask);
    }

    /// Keeps the current marks ones that exist.
    fn settle_marks(&mut self) {
        let exists = |id: &MarkId| self.case.mark(*id).is_ok_and(|mark| !mark.removed);
        self.mark = self.mark.filter(exists).or(self.case.latents().next().map(|mark| mark.id));
        self.against = self.against.filter(exists);
        self.choices.follow(&self.case, self.mark, &mut self.request);
    }

    pub(super) fn begin_frame(&mut self) {
        self.ctx.set_theme(self.preferences.appearance);
        self.finish_a_task();
        self.collect_files();
        self.settle_marks();
    }

    fn store_preferences(&mut self) {
        self.preferences.magnification = self.ctx.zoom_factor();
        if self.preferences != self.stored_preferences.1 && self.tasks.first().is_none() {
            self.stored_preferences.1 = self.preferences.clone();
            let (path, preferences) = self.stored_preferences.clone();
            self.spawn("Saving preferences", move || preferences.write(&path), |_, ()| ());
        }
    }

    pub(super) fn end_frame(&mut self) {
        if !self.dropped.is_empty() {
            let dropped = std::mem::take(&mut self.dropped);
            self.open(dropped);
        }
        self.aids.end_frame();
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
        // The trainer's comment boxes lie along the bottom.
        self.messages.show(&self.ctx, if self.page == Page::Train { 140.0 } else { 40.0 });
        let busy = kit::jobs_running(&self.ctx) > 0;
        if !std::mem::replace(&mut self.was_busy, busy) && busy {
            // A job that this frame started must get a frame in which to be announced.
            self.ctx.request_repaint();
        }
    }
}
