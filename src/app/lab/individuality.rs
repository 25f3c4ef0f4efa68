//! The Lab's page on individuality.

use std::sync::Arc;

use egui::Ui;
use lab::stats::individuality::{
    Chance, ChanceParams, Displacements, Overlap, RIDGE_PERIOD, Tolerance, cells,
};
use lab::studies::individuality::{Measured, Population, Study, twelve_points};

use super::controls::{Chosen, load_table, slider};
use super::{Bench, FindingsView, Live};
use crate::app::kit::{theme, widgets};
use crate::app::{Shell, source};

const COLUMNS: &str = "Prints: a, b\nMarked minutiae: pair, x1, y1, angle1, x2, y2, angle2";
const MOST_MINUTIAE: u32 = 100;
const GENERATED_FINGERS: usize = 16;

#[derive(Clone, PartialEq)]
enum Mated {
    Generated,
    File(Chosen),
}

pub struct Individuality {
    overlap: Overlap,
    matched: u32,
    /// In pixels at 500 ppi. With it, the cells follow from the tolerance and the period.
    area: Option<f64>,
    period: f64,
    tolerance: Tolerance,
    trials: usize,
    mated: Option<Mated>,
    displacements: Live<Mated, Measured<Displacements>>,
    /// By the open gallery's revision.
    population: Live<u64, Arc<Population>>,
    chance: Live<(u64, ChanceParams), Measured<Chance>>,
    view: FindingsView,
}

impl Default for Individuality {
    fn default() -> Self {
        let (overlap, matched) = twelve_points();
        Self {
            overlap,
            matched,
            area: None,
            period: RIDGE_PERIOD,
            tolerance: Tolerance::default(),
            trials: 3000,
            mated: None,
            displacements: Live::default(),
            population: Live::default(),

            chance: Live::default(),
            view: FindingsView::default(),
        }
    }
}

impl Individuality {
    fn model_controls(&mut self, ui: &mut Ui) {
        widgets::section(ui, "Model");
        let overlap = &mut self.overlap;
        slider(ui, "Minutiae in the probe", &mut overlap.probe, 3..=MOST_MINUTIAE);
        slider(ui, "Minutiae in the exemplar", &mut overlap.exemplar, 3..=MOST_MINUTIAE);
        let most = overlap.probe.min(overlap.exemplar);
        self.matched = self.matched.min(most);
        slider(ui, "Corresponding (q)", &mut self.matched, 1..=most);
        slider(ui, "Chance that directions agree", &mut overlap.agreement, 0.05..=1.0);

        let mut from_area = self.area.is_some();
        if ui.checkbox(&mut from_area, "Cells from the area").changed() {
            self.area = from_area.then(|| {
                (f64::from(overlap.cells) * self.period * 2.0 * self.tolerance.distance).round()
            });
        }
        if let Some(area) = &mut self.area {
            slider(ui, "Overlap (pixels at 500 ppi)", area, 2000.0..=400_000.0);
            slider(ui, "Ridge period (pixels)", &mut self.period, 5.0..=15.0);
            overlap.cells = cells(*area, self.tolerance.distance, self.period);
            widgets::fact(ui, "Cells in the overlap", overlap.cells);
        } else {
            slider(ui, "Cells in the overlap", &mut overlap.cells, 10..=2000);
        }
        if ui.button("The twelve-point guideline").clicked() {
            ((self.overlap, self.matched), self.area) = (twelve_points(), None);
        }
    }

    fn tolerance_controls(&mut self, ui: &mut Ui, shell: &mut Shell) {
        widgets::section(ui, "Tolerance");
        slider(ui, "Distance (pixels)", &mut self.tolerance.distance, 2.0..=40.0);
        slider(ui, "Direction (degrees)", &mut self.tolerance.angle, 2.0..=90.0);
        widgets::caption(ui, "Estimate both from mated pairs:");
        ui.horizontal(|ui| {
            let generated = ui.button("Generated pairs").clicked().then_some(Mated::Generated);
            if let Some(mated) =
                load_table(ui, shell, "Load mated pairs…", COLUMNS).map(Mated::File).or(generated)
            {
                self.mated = Some(mated);
                self.view = FindingsView { chart: "tolerance", table: "tolerance" };
            }
        });
        let Some(mated) = &self.mated else { return };
        let ppi = shell.ppi;
        let found = self.displacements.follow(ui, mated, move |mated, progress| match mated {
            Mated::Generated => Measured::generated(GENERATED_FINGERS, 1, progress),
            Mated::File(table) => Measured::read(&table.path, ppi, progress),
        });
        if let Some(estimate) = found.map(|found| found.value.tolerance)
            && ui
                .button(format!("Use {:.1} px and {:.1}°", estimate.distance, estimate.angle))
                .clicked()
        {
            self.tolerance = estimate;
        }
    }

    /// Keeps the measurement on the open gallery in step with the controls. True once it is.
    fn measure(&mut self, ui: &mut Ui, shell: &mut Shell) -> bool {
        let Some(gallery) = shell.gallery().cloned() else {
            let wanted = if shell.source.is_opening() {
                "The gallery is opening."
            } else {
                "Open a gallery to see the measured rate beside the model's."
            };
            widgets::notice(ui, theme::palette(ui).warning, wanted);
            return false;
        };
        let key = shell.source.revision;
        let population = self
            .population
            .follow(ui, &key, move |_, progress| Population::of(&gallery, progress).map(Arc::new));
        let Some(population) = population.cloned() else {
            self.population.status(ui, "Reading the gallery");
            return false;
        };
        let params = ChanceParams {
            probe: self.overlap.probe,
            tolerance: self.tolerance,
            trials: self.trials,
            seed: 1,
        };
        let current = self
            .chance
            .follow(ui, &(key, params), move |(_, params), progress| {
                population.measure(params, progress)
            })
            .is_some();
        self.chance.status(ui, "Measuring");
        current
    }
}

impl Bench for Individuality {
    fn question(&self) -> &'static str {
        "How likely is a chance correspondence?"
    }

    fn controls(&mut self, ui: &mut Ui, shell: &mut Shell) {
        self.model_controls(ui);
        self.tolerance_controls(ui, shell);
        widgets::section(ui, "Gallery to measure on");
        source::menu(ui, shell);
        slider(ui, "Trials", &mut self.trials, 500..=100_000);
    }

    fn results(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let measured = self.measure(ui, shell);
        self.displacements.status(ui, "Aligning mated pairs");
        let aligned = !self.displacements.is_running();
        let chance = self.chance.latest().filter(|_| measured).map(|chance| &*chance);
        let displacements = self.displacements.latest().filter(|_| aligned).map(|found| &*found);
        match (Study { overlap: self.overlap, matched: self.matched, chance, displacements })
            .findings()
        {
            // The first chart shows the same, as a tail.
            Ok(findings) => self.view.ui(ui, shell, &findings.without(&["distribution"]), false),
            Err(cause) => {
                widgets::notice(ui, theme::palette(ui).error, format!("No result: {cause}"))
            }
        }
    }
}
