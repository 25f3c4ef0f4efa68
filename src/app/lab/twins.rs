//! The Lab's page on twins.

use std::sync::Arc;

use egui::Ui;
use lab::studies::Findings;
use lab::studies::twins::{Error, Scores, Study};

use super::controls::{Chosen, export_table, load_table, slider};
use super::{Bench, FindingsView, Live};
use crate::app::Shell;
use crate::app::kit::widgets;

const COLUMNS: &str = "Scores: kind, score, and perhaps class_a, class_b\nPrints: print, subject, twin, and perhaps finger, class";

#[derive(Clone, PartialEq)]
enum Data {
    Simulated { pairs: usize, seed: u64 },
    Generated { pairs: usize, seed: u64 },
    File(Chosen),
}

pub struct Twins {
    data: Data,
    /// `None` follows the data.
    threshold: Option<f64>,
    study: Live<Data, (Arc<Scores>, Arc<Study>)>,
    findings: Live<(Data, Option<f64>), Findings>,
    view: FindingsView,
}

const SIMULATED: Data = Data::Simulated { pairs: Scores::USUAL_PAIRS, seed: 1 };

impl Default for Twins {
    fn default() -> Self {
        Self {
            data: SIMULATED,
            threshold: None,
            study: Live::default(),
            findings: Live::default(),
            view: FindingsView::default(),
        }
    }
}

impl Bench for Twins {
    fn question(&self) -> &'static str {
        "Are twins' prints more alike than strangers'?"
    }

    fn controls(&mut self, ui: &mut Ui, shell: &mut Shell) {
        widgets::section(ui, "Data");
        let mut other = None;
        if ui.radio(matches!(self.data, Data::Simulated { .. }), "Simulated scores").clicked() {
            other = Some(SIMULATED);
        }
        if ui
            .radio(matches!(self.data, Data::Generated { .. }), "Generated twins, scored here")
            .clicked()
        {
            other = Some(Data::Generated { pairs: 12, seed: 1 });
        }
        let most = if matches!(self.data, Data::Generated { .. }) { 200 } else { 2000 };
        if let Data::Simulated { pairs, seed } | Data::Generated { pairs, seed } = &mut self.data {
            slider(ui, "Twin pairs", pairs, 2..=most);
            *seed += u64::from(ui.button("Draw again").clicked());
        }
        if let Some(data) =
            load_table(ui, shell, "Load a table of twins…", COLUMNS).map(Data::File).or(other)
        {
            (self.data, self.threshold) = (data, None);
        }

        let Some((scores, study)) = self.study.latest() else { return };
        if ui.button("Save the scores…").clicked() {
            let scores = Arc::clone(scores);
            export_table(shell, "twin-scores", move |out| scores.write_csv(out));
        }
        widgets::section(ui, "Decision");
        let mut threshold = self.threshold.unwrap_or_else(|| study.usual_threshold());
        let [lowest, highest] = study.overlapping_scores();
        let range = lowest.min(threshold)..=highest.max(threshold);
        if slider(ui, "Threshold", &mut threshold, range) {
            self.threshold = Some(threshold);
        }
        widgets::caption(
            ui,
            "Pairs at or above it are accepted. It starts at the score that 1% of unrelated pairs reach.",
        );
    }

    fn results(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let ppi = shell.ppi;
        let ready = self.study.follow(ui, &self.data, move |data, progress| {
            let scores = match data {
                Data::Simulated { pairs, seed } => Scores::simulated(pairs, seed),
                Data::Generated { pairs, seed } => Scores::generated(pairs, seed, progress)?,
                Data::File(table) => Scores::read(&table.path, ppi, progress)?,
            };
            let study = Study::new(&scores)?;
            Ok::<_, Error>((Arc::new(scores), Arc::new(study)))
        });
        if let Some(study) = ready.map(|(_, study)| Arc::clone(study)) {
            self.findings.follow(
                ui,
                &(self.data.clone(), self.threshold),
                move |(_, threshold), _| {
                    Ok::<_, Error>(
                        study.findings(threshold.unwrap_or_else(|| study.usual_threshold())),
                    )
                },
            );
        }
        self.view.beneath(ui, shell, (&mut self.study, "Scoring"), self.findings.latest());
    }
}
