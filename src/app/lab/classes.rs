//! The Lab's page on pattern classes.

use std::sync::Arc;

use egui::Ui;
use engine::evaluation::Error;
use engine::pattern::Design;
use lab::studies::Findings;
use lab::studies::classes::{Entrant, FOLDS, Labelled, Study, entrant_title, entrants};

use super::controls::slider;
use super::labelled::Fingers;
use super::{Bench, FindingsView, Live};
use crate::app::Shell;
use crate::app::kit::widgets;

#[derive(Default)]
pub struct Classes {
    prints: Fingers,
    entrant: Entrant,
    reject: f32,
    study: Live<Fingers, Arc<Study>>,
    findings: Live<(Fingers, Entrant, f32), Findings>,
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
            entrants().map(|e| (e, entrant_title(e))),
        );
        slider(ui, "Reject below", &mut self.reject, 0.0..=1.0);
        widgets::caption(ui, "A print whose confidence is below this gets no class.");
    }

    fn results(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let ppi = shell.ppi;
        let ready = self.study.follow(ui, &self.prints, move |prints, progress| {
            let designs = &Design::ALL;
            let labelled = match prints {
                Fingers::Generated { fingers, seed } => {
                    Labelled::generated(fingers, seed, designs, progress)
                }
                Fingers::File(table) => Labelled::read(&table.path, ppi, designs, progress),
            };
            Study::new(labelled?, FOLDS, progress).map(Arc::new)
        });
        if let Some(study) = ready.cloned() {
            let key = (self.prints.clone(), self.entrant, self.reject);
            self.findings.follow(ui, &key, move |(_, entrant, reject), _| {
                Ok::<_, Error>(study.findings(entrant, reject))
            });
        }
        self.view.beneath(ui, shell, (&mut self.study, "Classifying"), self.findings.latest());
    }
}
