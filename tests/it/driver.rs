//! Drives the window without a display, as a user would: by control names, keys and the pointer.

use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use ridgeline::app::{App, Options, Shell, kit};
use tempfile::TempDir;

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

/// Every action ends when the window is at rest, and checks that each control then has a name for
/// screen readers.
pub struct Window {
    harness: Harness<'static, App>,
    _data: Option<TempDir>,
}

impl Deref for Window {
    type Target = Harness<'static, App>;
    fn deref(&self) -> &Self::Target {
        &self.harness
    }
}

impl DerefMut for Window {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.harness
    }
}

impl Window {
    pub fn open(file: Option<&Path>) -> Self {
        let data = TempDir::new().unwrap();
        let harness = Self::open_with_data(file, data.path()).harness;
        Self { harness, _data: Some(data) }
    }

    pub fn open_with_data(file: Option<&Path>, data_folder: &Path) -> Self {
        let (file, data_folder) = (file.map(Path::to_owned), data_folder.to_owned());
        let options = Options { file, ppi: None, data_folder, desktop_dialogs: false };
        let builder = Harness::builder().with_size([1366.0, 768.0]).with_step_dt(0.02);
        let harness = builder.build_eframe(|context| App::new(&context.egui_ctx, options));
        let mut window = Self { harness, _data: None };
        window.settle();
        window
    }

    pub fn shell(&mut self) -> &mut Shell {
        &mut self.harness.state_mut().shell
    }

    /// Draws frames until no job is left.
    pub fn settle(&mut self) -> &mut Self {
        let mut quiet_frames = 0;
        while quiet_frames < 4 {
            self.harness.step();
            quiet_frames += 1;
            while kit::jobs_running(&self.harness.ctx) > 0 {
                std::thread::sleep(Duration::from_millis(2));
                quiet_frames = 0;
            }
        }
        self.harness.check_accessibility();
        self
    }

    /// Clicks the control called `name`. Of several, the one drawn last: a dialog's, say.
    pub fn click(&mut self, name: &str) -> &mut Self {
        let named = self.harness.get_all_by_label(name).last().unwrap();
        named.click_accesskit();
        self.settle()
    }

    /// Chooses `choice` in the drop-down called `name`.
    pub fn pick(&mut self, name: &str, choice: &str) -> &mut Self {
        self.harness.get_by_role_and_label(Role::ComboBox, name).click_accesskit();
        self.settle().get_by_role_and_label(Role::Button, choice).click_accesskit();
        self.settle()
    }

    pub fn press(&mut self, key: Key) -> &mut Self {
        self.chord(Modifiers::NONE, key)
    }

    pub fn chord(&mut self, modifiers: Modifiers, key: Key) -> &mut Self {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle()
    }

    /// Replaces the text of the field called `name`.
    pub fn fill(&mut self, name: &str, text: &str) -> &mut Self {
        self.harness.get_all_by_label(name).last().unwrap().focus();
        self.settle().chord(Modifiers::COMMAND, Key::A);
        self.harness.event(Event::Text(text.into()));
        self.settle()
    }

    /// Clicks `name` and draws a few frames, without waiting for the work that it starts.
    pub fn start(&mut self, name: &str) -> &mut Self {
        self.harness.get_all_by_label(name).last().unwrap().click_accesskit();
        self.harness.run_steps(3);
        self
    }

    pub fn drop_files(&mut self, paths: &[PathBuf]) -> &mut Self {
        let dropped = paths.iter().map(|path| Arc::new(Dropped(path.clone())) as _);
        self.harness.input_mut().dropped_files.extend(dropped);
        self.settle()
    }

    /// Answers the open file dialog.
    pub fn choose(&mut self, path: &Path) -> &mut Self {
        self.fill("Path", path.to_str().unwrap()).press(Key::Enter)
    }

    /// Presses the primary button at the first point, moves through the rest and lets go.
    pub fn drag(&mut self, points: &[Pos2]) -> &mut Self {
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        let press = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers };
        self.harness.event(Event::PointerMoved(points[0]));
        self.harness.event(press(points[0], true));
        points.iter().for_each(|&at| self.harness.event(Event::PointerMoved(at)));
        self.harness.event(press(points[points.len() - 1], false));
        self.settle()
    }

    pub fn click_at(&mut self, at: Pos2) -> &mut Self {
        self.drag(&[at])
    }

    /// Whether any text or control name contains `text`.
    pub fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }
}
