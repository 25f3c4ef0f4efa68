//! The Lab's page on persistence.

use std::sync::Arc;

use egui::Ui;
use engine::print::Position;
use engine::stats::Sample;
use lab::studies::persistence::{
    Error, Fingers, ModelName, Options, Published, Scores, Simulation, Study,
};
use lab::studies::{Findings, in_words};

use super::controls::{Chosen, export_table, load_table, slider};
use super::{Bench, FindingsView, Live};
use crate::app::Shell;
use crate::app::kit::widgets;

const COLUMNS: &str = "Scores: subject, interval, score, and perhaps age, quality, sex, race, finger, pair\n\
    Prints: print, subject, date, and perhaps finger, born, age, quality, sex, race";
const BOOTSTRAP: usize = 1000;
/// The threshold starts where this share of genuine pairs is rejected.
const USUAL_REJECTS: f64 = 0.02;
const LISTED_SUBJECTS: usize = 200;

#[derive(Clone, PartialEq)]
enum Data {
    Simulated(Simulation),
    File(Chosen),
}

struct Loaded {
    scores: Arc<Scores>,
    fingers: Vec<Position>,
}

struct Fitted {
    study: Study,
    findings: Findings,
    /// The lowest score, the usual threshold and the median.
    thresholds: [f64; 3],
    /// The farthest from the population first.
    subjects: Vec<String>,
    subject: usize,
}

pub struct Persistence {
    data: Data,
    options: Options,
    loaded: Live<Data, Loaded>,
    fitted: Live<(Data, Options), Fitted>,
    view: FindingsView,
}

impl Default for Persistence {
    fn default() -> Self {
        let (data, options) =
            (Data::Simulated(Simulation::default()), Options { seed: 1, ..Options::default() });
        Self {
            data,
            options,
            loaded: Live::default(),
            fitted: Live::default(),
            view: FindingsView::default(),
        }
    }
}

impl Persistence {
    fn data_controls(&mut self, ui: &mut Ui, shell: &mut Shell) {
        widgets::section(ui, "Data");
        let mut other = None;
        if let Data::Simulated(simulation) = &mut self.data {
            slider(
                ui,
                "Simulated subjects",
                &mut simulation.subjects,
                20..=Simulation::MAX_SUBJECTS,
            );
            widgets::choice(
                ui,
                "Driven by",
                &mut simulation.truth,
                Published::ALL.map(|truth| (truth, in_words(truth.model().title()))),
            );
            ui.horizontal(|ui| {
                if ui.checkbox(&mut simulation.ten_fingers, "Ten fingers").changed() {
                    (self.options.fingers, self.options.threshold) = (Fingers::Usual, None);
                }
                simulation.seed +=
                    u64::from(widgets::trailing(ui, |ui| ui.button("Draw again").clicked()));
            });
        } else if ui.button("Back to simulated scores").clicked() {
            other = Some(Data::Simulated(Simulation::default()));
        }
        ui.horizontal(|ui| {
            if let Some(data) =
                load_table(ui, shell, "Load a table…", COLUMNS).map(Data::File).or(other)
            {
                (self.data, self.options.fingers, self.options.threshold) =
                    (data, Fingers::Usual, None);
            }
            if let Some(loaded) =
                self.loaded.latest().filter(|_| ui.button("Save the scores…").clicked())
            {
                let scores = Arc::clone(&loaded.scores);
                export_table(shell, "persistence-scores", move |out| scores.write_csv(out));
            }
        });
    }

    fn model_controls(&mut self, ui: &mut Ui) {
        widgets::section(ui, "Model");
        let options = &mut self.options;
        widgets::choice(
            ui,
            "Explained by",
            &mut options.model,
            ModelName::ALL.map(|model| (model, in_words(model.title()))),
        );
        if let Some(Loaded { fingers, .. }) =
            self.loaded.latest().filter(|loaded| loaded.fingers.len() > 1)
        {
            let single = fingers.iter().map(|&finger| (Fingers::One(finger), finger.to_string()));
            let choices = [
                (Fingers::Usual, "The usual finger".to_owned()),
                (Fingers::Fused, "All, summed".to_owned()),
            ];
            if widgets::choice(
                ui,
                "Finger",
                &mut options.fingers,
                choices.into_iter().chain(single),
            ) {
                options.threshold = None;
            }
        }
        if matches!(self.data, Data::File(_)) {
            ui.checkbox(&mut options.standardise, "Standardise the scores");
        } else {
            options.standardise = false;
        }

        let Some(Fitted {
            study,
            findings,
            thresholds: [lowest, usual, median],
            subjects,
            subject,
        }) = self.fitted.latest()
        else {
            return;
        };
        widgets::section(ui, "Decision");
        let mut decides = options.threshold.is_some();
        if ui.checkbox(&mut decides, "Model the decision at a threshold").changed() {
            options.threshold = decides.then_some(*usual);
            (self.view.chart, self.view.table) = ("decision", "decision");
        }
        if let Some(threshold) = &mut options.threshold {
            slider(ui, "Threshold", threshold, lowest.min(*threshold)..=median.max(*threshold));
        }
        widgets::section(ui, "One subject");
        if widgets::choice(ui, "Farthest first", subject, subjects.iter().enumerate())
            && let Ok(chart) = study.subject_chart(&subjects[*subject])
        {
            findings.chart("subject", chart);
            self.view.chart = "subject";
        }
    }
}

impl Bench for Persistence {
    fn question(&self) -> &'static str {
        "Do a finger's scores fall as the years pass?"
    }

    fn controls(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let before = (self.data.clone(), self.options.clone());
        self.data_controls(ui, shell);
        self.model_controls(ui);
        // A bootstrap takes long, so it runs only when asked for, and once.
        if before != (self.data.clone(), self.options.clone()) || self.fitted.was_cancelled() {
            self.options.bootstrap = 0;
        }
        widgets::section(ui, "Intervals");
        if widgets::primary(
            ui,
            &format!("Bootstrap {} samples", widgets::count(BOOTSTRAP)),
            self.options.bootstrap == 0,
        )
        .clicked()
        {
            self.options.bootstrap = BOOTSTRAP;
        }
    }

    fn results(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let ppi = shell.ppi;
        let loaded = self.loaded.follow(ui, &self.data, move |data, progress| {
            let scores = match data {
                Data::Simulated(simulation) => simulation.scores(),
                Data::File(table) => Scores::read(&table.path, ppi, progress)?,
            };
            Ok::<_, Error>(Loaded { fingers: scores.fingers(), scores: Arc::new(scores) })
        });
        if let Some(scores) = loaded.map(|loaded| Arc::clone(&loaded.scores)) {
            self.fitted.follow(
                ui,
                &(self.data.clone(), self.options.clone()),
                move |(data, options), progress| {
                    let study = Study::run(&scores, &options, progress)?;
                    let all = Sample::new(
                        scores.select(options.fingers)?.0.pairs.iter().map(|pair| pair.score),
                    );
                    let thresholds = [0.0, USUAL_REJECTS, 0.5]
                        .map(|share| (all.quantile(share).unwrap_or_default() * 1e3).round() / 1e3);
                    let subjects = study
                        .subjects_by_distance()
                        .into_iter()
                        .take(LISTED_SUBJECTS)
                        .map(String::from)
                        .collect();
                    // Simulated scores are normal by design, so these checks teach nothing of them.
                    let idle: &[&str] = match data {
                        Data::Simulated(_) => &["residuals", "normality", "outliers"],
                        Data::File(_) => &[],
                    };
                    Ok::<_, Error>(Fitted {
                        findings: study.findings().without(idle),
                        study,
                        thresholds,
                        subjects,
                        subject: 0,
                    })
                },
            );
            self.fitted
                .status(ui, if self.options.bootstrap > 0 { "Bootstrapping" } else { "Fitting" });
        } else {
            self.loaded.status(ui, "Reading");
        }
        let stale = self.loaded.is_running() || self.fitted.is_running();
        if self.loaded.has_failed() {
            self.fitted = Live::default();
        } else if let Some(fitted) = self.fitted.latest() {
            self.view.ui(ui, shell, &fitted.findings, stale);
        }
    }
}
