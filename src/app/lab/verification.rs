//! The Lab's page on minutia verification and typing.

use egui::Ui;
use lab::classic::MatcherKind;
use lab::studies::{Findings, verification};

use super::prints::Prints;
use super::{Bench, FindingsView, Live};
use crate::app::Shell;
use crate::app::kit::widgets;

pub struct Verification {
    prints: Prints,
    matcher: MatcherKind,
    study: Live<(Prints, MatcherKind), Findings>,
    view: FindingsView,
}

impl Default for Verification {
    fn default() -> Self {
        let (prints, study, view) = Default::default();
        Self { prints, matcher: MatcherKind::String, study, view }
    }
}

impl Bench for Verification {
    fn question(&self) -> &'static str {
        "Does a second look at each minutia help a plain extractor?"
    }

    fn controls(&mut self, ui: &mut Ui, shell: &mut Shell) {
        self.prints.ui(ui, shell, "Choose the prints to verify");
        widgets::section(ui, "Matching");
        widgets::choice(
            ui,
            "Matcher",
            &mut self.matcher,
            MatcherKind::OF_MINUTIAE.map(|kind| (kind, kind.title())),
        );
    }

    fn results(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let ppi = shell.ppi;
        self.study.follow(
            ui,
            &(self.prints.clone(), self.matcher),
            move |(prints, matcher), progress| {
                verification::study(&prints.collection(ppi)?, matcher, progress)
            },
        );
        self.study.status(ui, "Verifying");
        let stale = self.study.is_running();
        if let Some(findings) = self.study.latest() {
            self.view.ui(ui, shell, findings, stale);
        }
    }
}
