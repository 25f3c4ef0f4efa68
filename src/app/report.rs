//! The Report page.

use egui::Ui;

use crate::app::Shell;
use crate::app::kit::widgets;

#[derive(Default)]
pub struct Report {}

impl Report {
    pub fn ui(&mut self, ui: &mut Ui, _shell: &mut Shell) {
        widgets::centre(ui, 16, |ui| ui.heading("Report"));
    }
}
