//! The choice between generated prints and the user's own, for the pages that study matchers.

use std::path::PathBuf;

use egui::Ui;
use lab::studies::{Collection, StudyError};

use super::controls::slider;
use crate::app::Shell;
use crate::app::kit::{Ask, widgets};

#[derive(Debug, Clone, PartialEq)]
pub enum Prints {
    Generated {
        fingers: usize,
        seed: u64,
    },
    /// A folder of prints, or a table.
    Chosen(PathBuf),
}

impl Default for Prints {
    fn default() -> Self {
        Self::Generated { fingers: 10, seed: 1 }
    }
}

impl Prints {
    /// `question` is the title of the page's file dialog.
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, question: &str) {
        widgets::section(ui, "Data");
        if ui.radio(matches!(self, Self::Generated { .. }), "Generated live scans").clicked() {
            *self = Self::default();
        }
        if let Self::Generated { fingers, seed } = self {
            slider(ui, "Fingers", fingers, 5..=60);
            *seed += u64::from(ui.button("Draw again").clicked());
        }
        let hover = "Several prints of each finger, named FINGER_IMPRESSION";
        if ui.button("Load a folder of prints…").on_hover_text(hover).clicked() {
            shell.ask(question, Ask::Folder);
        }
        if let Some(folder) = shell.chooser.answer(question) {
            *self = Self::Chosen(folder);
        }
    }

    pub fn collection(self, ppi: Option<f32>) -> Result<Collection, StudyError> {
        match self {
            Self::Generated { fingers, seed } => Ok(Collection::scans(fingers, seed)),
            Self::Chosen(folder) => Collection::of_folders(&[folder], ppi),
        }
    }
}
