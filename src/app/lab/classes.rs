//! The Lab's page on pattern classes.

use egui::Ui;

use super::controls::{Chosen, load_table, slider};
use super::{Bench, FindingsView, Live};
use crate::app::Shell;
use crate::app::kit::widgets;
use crate::evaluation::classes::{Entrant, FOLDS, Labelled, Study, entrant_name, entrants};
use crate::pattern::Design;

/// What a study of many prints runs on.
#[derive(Clone, PartialEq)]
pub enum Prints {
    Generated { fingers: usize, seed: u64 },
    File(Chosen),
}

impl Default for Prints {
    fn default() -> Self {
        Self::Generated { fingers: 25, seed: 1 }
    }
}

impl Prints {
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

#[derive(Default)]
pub struct Classes {
    prints: Prints,
    entrant: Entrant,
    reject: f32,
    study: Live<Prints, Study>,
    view: FindingsView,
}

impl Bench for Classes {
    fn question(&self) -> &'static str {
        "How well can a machine name the pattern?"
    }

    fn controls(&mut self, ui: &mut Ui, shell: &mut Shell) {
        self.prints.controls(
            ui,
            shell,
            "Load labelled prints…",
            "print, class, and perhaps source",
        );
        widgets::section(ui, "Confusion and rates");
        widgets::choice(
            ui,
            "Classifier",
            &mut self.entrant,
            entrants().map(|e| (e, entrant_name(e))),
        );
        slider(ui, "Reject below", &mut self.reject, 0.0..=1.0);
        widgets::caption(ui, "A print whose confidence is below this gets no class.");
    }

    fn results(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let ppi = shell.ppi;
        self.study.follow(ui, &self.prints, move |prints, progress| {
            let designs = &Design::ALL;
            let labelled = match prints {
                Prints::Generated { fingers, seed } => {
                    Labelled::generated(fingers, seed, designs, progress)
                }
                Prints::File(table) => Labelled::read(&table.path, ppi, designs, progress),
            };
            Study::new(labelled?, FOLDS, progress)
        });
        self.study.status(ui, "Classifying");
        let stale = self.study.is_running();
        if let Some(study) = self.study.latest() {
            self.view.ui(ui, shell, &study.findings(self.entrant, self.reject), stale);
        }
    }
}
