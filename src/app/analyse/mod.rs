//! The Analyse page.

use egui::{Panel, Ui};

use super::kit::{Drag, Viewer, widgets};
use super::{Shell, acev};

#[derive(Default)]
pub struct Analyse {
    viewer: Viewer,
    acev: acev::Panel,
}

impl Analyse {
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let Some(mark) = shell.mark else { return };
        self.acev.keys(shell, mark, None);
        widgets::side_panel(ui, Panel::right("side"), 300.0, |ui| {
            self.acev.ui(ui, shell, mark, None)
        });
        widgets::toolbar(ui, "tools", |ui| self.acev.brush_options(ui));
        let Some(picture) = shell.picture(mark) else { return };
        let canvas =
            widgets::centre(ui, 0, |ui| self.viewer.show(ui, "Latent", &picture, Drag::Tool));
        self.acev.paint(&canvas, shell, mark);
        self.acev.brush(&canvas, shell, mark);
    }
}
