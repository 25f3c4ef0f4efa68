//! The Lab's page on the pattern filters.

use std::sync::Arc;

use egui::Ui;
use engine::evaluation::Error;
use lab::studies::Findings;
use lab::studies::indexing::{Limits, Study};

use super::controls::slider;
use super::labelled::Fingers;
use super::{Bench, FindingsView, Live};
use crate::app::Shell;
use crate::app::kit::widgets;

#[derive(Default)]
pub struct Indexing {
    prints: Fingers,
    limits: Limits,
    study: Live<Fingers, Arc<Study>>,
    findings: Live<(Fingers, Limits), Findings>,
    view: FindingsView,
}

impl Bench for Indexing {
    fn question(&self) -> &'static str {
        "How much of a gallery can a search leave out and still reach the mate?"
    }

    fn controls(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let columns = "latent, mate: searched in the open gallery";
        self.prints.controls(ui, shell, "Load a table of mates…", columns);
        widgets::section(ui, "Limits");
        slider(ui, "Difference in class", &mut self.limits.class, 0.0..=1.0);
        slider(ui, "Difference in flow", &mut self.limits.flow, 0.0..=1.5);
        widgets::caption(
            ui,
            "A print that differs by more is left out. Both start at the limits that a filtered search uses.",
        );
    }

    fn results(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let (ppi, gallery) = (shell.ppi, shell.gallery().cloned());
        let ready = self.study.follow(ui, &self.prints, move |prints, progress| {
            let study = match (prints, gallery) {
                (Fingers::Generated { fingers, seed }, _) => {
                    Study::generated(fingers, seed, progress)
                }
                (Fingers::File(table), Some(gallery)) => {
                    Study::read(&gallery, &table.path, ppi, progress)
                }
                (Fingers::File(_), None) => Err(Error::Invalid("open a gallery first".into())),
            }?;
            Ok::<_, Error>(Arc::new(study))
        });
        if let Some(study) = ready.cloned() {
            let key = (self.prints.clone(), self.limits);
            self.findings
                .follow(ui, &key, move |(_, limits), _| Ok::<_, Error>(study.findings(limits)));
        }
        self.view.beneath(ui, shell, (&mut self.study, "Indexing"), self.findings.latest());
    }
}
