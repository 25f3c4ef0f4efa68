//! The Lab's page on the classic matchers and their fusion.

use std::sync::Arc;

use egui::Ui;
use engine::formats;
use engine::learn::Stored;
use lab::classic::MatcherKind;
use lab::studies::fusion::Scores;
use lab::studies::{Findings, StudyError};

use super::controls::{Chosen, export_table, load_table};
use super::prints::Prints;
use super::{Bench, FindingsView, Live};
use crate::app::Shell;
use crate::app::kit::widgets;

const COLUMNS: &str =
    "kind (genuine or impostor), a column for each matcher, and perhaps set, a, b";

#[derive(Default)]
pub struct Fusion {
    prints: Prints,
    /// It stands in for the prints until they are chosen again.
    table: Option<Chosen>,
    study: Live<(Prints, Option<Chosen>), (Arc<Scores>, Findings)>,
    view: FindingsView,
}

impl Bench for Fusion {
    fn question(&self) -> &'static str {
        "Do several matchers together err less than the best one?"
    }

    fn controls(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let before = self.prints.clone();
        self.prints.ui(ui, shell, "Choose the prints to match");
        self.table.take_if(|_| self.prints != before);
        if let Some(table) = load_table(ui, shell, "Load a table of scores…", COLUMNS) {
            (self.prints, self.table) = (Prints::Chosen(table.path.clone()), Some(table));
        }
        let Some((scores, _)) = self.study.latest() else { return };
        widgets::section(ui, "Results");
        if ui.button("Save the scores…").clicked() {
            let scores = Arc::clone(scores);
            export_table(shell, "matcher-scores", move |out| scores.write_csv(out));
        }
        if ui.button("Save the fusion model…").clicked() {
            let scores = Arc::clone(scores);
            shell.export("fusion.model", move |path| {
                Ok::<_, StudyError>(formats::write_atomic(path, &scores.fit(false)?.to_bytes())?)
            });
        }
        widgets::caption(ui, "Fusion gains most from matchers whose scores are least correlated.");
    }

    fn results(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let (ppi, data) = (shell.ppi, (self.prints.clone(), self.table.clone()));
        self.study.follow(ui, &data, move |(prints, table), progress| {
            let scores = match table {
                Some(table) => Scores::read(&table.path, &[])?,
                None => {
                    Scores::of_prints(&prints.collection(ppi)?, &MatcherKind::CLASSIC, progress)?
                }
            };
            let findings = scores.study(progress)?;
            Ok::<_, StudyError>((Arc::new(scores), findings))
        });
        self.study.status(ui, "Matching");
        let stale = self.study.is_running();
        if let Some((_, findings)) = self.study.latest() {
            self.view.ui(ui, shell, findings, stale);
        }
    }
}
