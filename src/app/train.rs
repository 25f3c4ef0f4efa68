//! The Train page.

use egui::Ui;

use crate::app::Shell;
use crate::app::kit::widgets;

#[derive(Default)]
pub struct Train {}

impl Train {
    pub fn ui(&mut self, ui: &mut Ui, _shell: &mut Shell) {
        widgets::centre(ui, 16, |ui| ui.heading("Train"));
    }

    /// Called on every page, before it: room for a `Panel::top` with the guided walk.
    pub fn guide(&mut self, _ui: &mut Ui, _shell: &mut Shell) {}
}
