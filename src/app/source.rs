//! The open gallery, which Search, Evaluate and Gallery share, and the menu that changes it.

use std::path::{Path, PathBuf};

use casework::{Purpose, practice};
use egui::{Key, TextEdit, Ui};
use engine::gallery::{Error, Gallery, Summary};
use engine::progress::Progress;

use super::Shell;
use super::kit::{self, Ask, Icon, Job, widgets};

const OPEN: &str = "Open a gallery";
const CREATE: &str = "Create a gallery";

#[derive(Clone)]
pub struct OpenGallery {
    pub gallery: Gallery,
    pub summary: Summary,
    /// The generated one, which lives in memory.
    pub built_in: bool,
}

#[derive(Default)]
pub struct Source {
    open: Option<OpenGallery>,
    job: Job<Result<OpenGallery, Error>>,
    /// Grows whenever the gallery or its contents change.
    pub revision: u64,
    /// The kind of case that the gallery was last chosen for: practice or not.
    chosen_for_practice: Option<bool>,
    /// The address being typed.
    address: Option<String>,
}

impl OpenGallery {
    fn new(gallery: Gallery, built_in: bool) -> Result<Self, Error> {
        Ok(Self { summary: gallery.summary()?, gallery, built_in })
    }

    pub fn is_file(&self) -> bool {
        !self.built_in && !self.gallery.location().contains("://")
    }

    /// Without its folder.
    pub fn name(&self) -> String {
        let location = if self.built_in { "Practice" } else { self.gallery.location() };
        let file = Path::new(location).file_name().filter(|_| !location.contains("://"));
        file.map_or(location.into(), |name| name.to_string_lossy().into_owned())
    }
}

impl Source {
    pub fn current(&self) -> Option<&OpenGallery> {
        self.open.as_ref()
    }

    pub fn is_opening(&self) -> bool {
        self.job.is_running()
    }
}

impl Shell {
    /// The open gallery. The first call for a practice case starts making the practice gallery,
    /// and the first for any other case reopens the gallery last used.
    pub fn gallery(&mut self) -> Option<&Gallery> {
        let practice = self.case.purpose == Purpose::Practice;
        if self.source.chosen_for_practice != Some(practice) {
            let built_in = self.source.current().map(|open| open.built_in);
            match self.preferences.galleries.first() {
                _ if practice && built_in != Some(true) => self.open_practice_gallery(),
                Some(last) if !practice && built_in != Some(false) => {
                    self.open_gallery(last.into())
                }
                _ => self.source.chosen_for_practice = Some(practice),
            }
        }
        self.source.current().map(|open| &open.gallery)
    }

    /// Opens a gallery file or a `nats://` address.
    pub fn open_gallery(&mut self, location: PathBuf) {
        let location = self.watch(location);
        self.change_gallery(move |_| OpenGallery::new(Gallery::open(location)?, false));
    }

    /// Listens to this gallery from now on, and gives the location to open it by.
    fn watch(&mut self, location: PathBuf) -> PathBuf {
        let location = whole(location);
        (self.upkeep.watched, self.upkeep.offered) = (location.display().to_string(), false);
        location
    }

    fn open_practice_gallery(&mut self) {
        self.change_gallery(|progress| {
            OpenGallery::new(kit::apart(|| practice::gallery(progress))?, true)
        });
    }

    /// Starts on the gallery of a practice case that is itself still being made.
    pub(super) fn prepare_practice_gallery(&mut self) {
        self.open_practice_gallery();
        self.source.chosen_for_practice = Some(true);
    }

    fn change_gallery(
        &mut self,
        open: impl FnOnce(&Progress) -> Result<OpenGallery, Error> + Send + 'static,
    ) {
        self.source.chosen_for_practice = Some(self.case.purpose == Purpose::Practice);
        self.source.open = None;
        self.source.job.start(&self.ctx, open);
    }

    /// Says that prints were added, changed or removed.
    pub(super) fn gallery_changed(&mut self) {
        if let Some(OpenGallery { gallery, built_in, .. }) = self.source.open.clone() {
            self.source.job.start(&self.ctx, move |_| OpenGallery::new(gallery, built_in));
        }
    }

    pub(super) fn poll_gallery(&mut self) {
        if let Some(path) = self.chooser.answer(OPEN) {
            self.open_gallery(path);
        }
        if let Some(path) = self.chooser.answer(CREATE) {
            let path = self.watch(path);
            self.change_gallery(move |_| OpenGallery::new(Gallery::open_or_create(path)?, false));
        }
        if self.source.job.progress().check().is_err() {
            // Connecting cannot be interrupted, but nobody need wait for it.
            self.source.job = Job::default();
            self.ctx.request_repaint();
        }
        match self.source.job.poll() {
            Some(Ok(open)) => {
                if !open.built_in {
                    self.preferences.remember_gallery(open.gallery.location());
                }
                self.source.open = Some(open);
                self.source.revision += 1;
            }
            Some(Err(Error::Cancelled(_))) | None => {}
            Some(Err(error)) => self.messages.error(error),
        }
        self.ask_for_address();
        self.poll_upkeep();
    }

    fn ask_for_address(&mut self) {
        let Some(mut address) = self.source.address.take() else { return };
        let answer = widgets::dialog(&self.ctx, "Connect to a gallery", |ui| {
            ui.weak("The address at which the gallery is served.");
            let field = TextEdit::singleline(&mut address).hint_text("nats://host:4222/name");
            widgets::focus_first(
                &ui.add(field.desired_width(f32::INFINITY)).accessible_name("Address"),
            );
            let ready = address.contains("://");
            widgets::confirm(ui, "Connect", ready)
                || ready && ui.input(|input| input.key_pressed(Key::Enter))
        });
        match answer {
            Some(true) => self.open_gallery(address.trim().into()),
            Some(false) => self.source.address = Some(address),
            None => {}
        }
    }
}

/// A location that still holds when the window is next started from another folder.
fn whole(location: PathBuf) -> PathBuf {
    let is_address = location.to_string_lossy().contains("://");
    std::path::absolute(&location).ok().filter(|_| !is_address).unwrap_or(location)
}

/// A button that names the open gallery and offers others.
pub fn menu(ui: &mut Ui, shell: &mut Shell) {
    let name = shell.source.current().map_or("none".into(), OpenGallery::name);
    widgets::menu(ui, &format!("Gallery: {name}"), |ui| {
        choices(ui, shell);
        ui.separator();
        super::upkeep::menu(ui, shell);
        if !shell.preferences.galleries.is_empty() {
            ui.separator();
        }
        for location in shell.preferences.galleries.clone() {
            if ui.button(&location).clicked() {
                shell.open_gallery(location.into());
            }
        }
    });
}

fn choices(ui: &mut Ui, shell: &mut Shell) {
    let mut offer =
        |text| ui.add(egui::Button::new(text).min_size(egui::vec2(210.0, 0.0))).clicked();
    if offer("Open a gallery…") {
        shell.ask(OPEN, Ask::File(&[]));
    }
    if offer("Create a gallery…") {
        shell.ask(CREATE, Ask::Save("prints.gallery".into()));
    }
    if offer("Connect to a server…") {
        shell.source.address = Some(String::new());
    }
    if offer("Use the practice gallery") {
        shell.open_practice_gallery();
    }
}

/// Fills the space where a page needs a gallery and has none.
pub fn missing(ui: &mut Ui, shell: &mut Shell) {
    if shell.source.is_opening() {
        let text = "A practice gallery is generated afresh, which takes a few seconds.";
        let text = if shell.case.purpose == Purpose::Practice { text } else { "" };
        widgets::empty_state(ui, Icon::Folder, "Opening the gallery", text, |ui| {
            ui.allocate_ui(egui::vec2(320.0, 40.0), |ui| {
                widgets::progress(ui, "Opening", shell.source.job.progress())
            });
        });
    } else {
        let text = "A gallery holds the prints of known source that latents are searched against.";
        widgets::empty_state(ui, Icon::Folder, "No gallery is open", text, |ui| choices(ui, shell));
    }
}
