//! The choice between generated fingers and a table of the user's prints.

use egui::Ui;

use super::controls::{Chosen, load_table, slider};
use crate::app::Shell;
use crate::app::kit::widgets;

/// What a study of many prints runs on.
#[derive(Clone, PartialEq)]
pub enum Fingers {
    Generated { fingers: usize, seed: u64 },
    File(Chosen),
}

impl Default for Fingers {
    fn default() -> Self {
        Self::Generated { fingers: 25, seed: 1 }
    }
}

impl Fingers {
    /// `load` labels the button that asks for a table of `columns`.
    pub fn controls(&mut self, ui: &mut Ui, shell: &mut Shell, load: &str, columns: &str) {
        widgets::section(ui, "Data");
        if let Self::Generated { fingers, seed } = self {
            slider(ui, "Generated fingers", fingers, 10..=300);
            *seed += u64::from(ui.button("Draw again").clicked());
        } else if ui.button("Use generated fingers").clicked() {
            *self = Self::default();
        }
        if let Some(table) = load_table(ui, shell, load, columns) {
            *self = Self::File(table);
        }
    }
}
