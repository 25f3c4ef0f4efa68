//! The Lab's page on the pattern filters.

use egui::Ui;

use super::classes::Prints;
use super::controls::slider;
use super::{Bench, FindingsView, Live};
use crate::app::Shell;
use crate::app::kit::widgets;
use crate::evaluation::indexing::{Limits, Study};
use crate::evaluation::{Error, Findings};

#[derive(Default)]
pub struct Indexing {
    prints: Prints,
    limits: Limits,
    /// The study, and its findings at the limits last asked for.
    study: Live<Prints, (Study, Limits, Findings)>,
    view: FindingsView,
}

impl Bench for Indexing {
    fn question(&self) -> &'static str {
        "How much of a gallery can a search leave out?"
    }

    fn controls(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let columns = "latent, mate: searched in the open gallery";
        self.prints.controls(ui, shell, "Load a table of mates…", columns);
        widgets::section(ui, "Limits");
        slider(ui, "Class distance", &mut self.limits.class, 0.0..=1.0);
        slider(ui, "Flow distance", &mut self.limits.flow, 0.0..=1.5);
        widgets::caption(ui, "They start at the limits that a filtered search uses.");
    }

    fn results(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let (ppi, gallery, limits) = (shell.ppi, shell.gallery().cloned(), self.limits);
        self.study.follow(ui, &self.prints, move |prints, progress| {
            let study = match (prints, gallery) {
                (Prints::Generated { fingers, seed }, _) => {
                    Study::generated(fingers, seed, progress)
                }
                (Prints::File(table), Some(gallery)) => {
                    Study::read(&gallery, &table.path, ppi, progress)
                }
                (Prints::File(_), None) => Err(Error::Invalid("open a gallery first".into())),
            }?;
            let findings = study.findings(limits);
            Ok::<_, Error>((study, limits, findings))
        });
        self.study.status(ui, "Indexing");
        let stale = self.study.is_running();
        if let Some((study, shown, findings)) = self.study.latest() {
            if std::mem::replace(shown, limits) != limits {
                *findings = study.findings(limits);
            }
            self.view.ui(ui, shell, findings, stale);
        }
    }
}
