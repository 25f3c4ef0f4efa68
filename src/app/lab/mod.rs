//! The Lab page.

use egui::Ui;

use crate::app::Shell;
use crate::app::kit::widgets;

#[derive(Default)]
pub struct Lab {}

impl Lab {
    pub fn ui(&mut self, ui: &mut Ui, _shell: &mut Shell) {
        widgets::centre(ui, 16, |ui| ui.heading("Lab"));
    }
}
