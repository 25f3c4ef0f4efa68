//! The Lab: models and statistics. It stands beside the examiner's path, and no page here
//! touches the case.
//!
//! A page implements [`Bench`] and takes one line in [`benches`]. [`Live`] keeps its results in
//! step with its controls, and [`FindingsView`] shows them.

mod altered;
mod classes;
mod controls;
mod findings;
mod fingercode;
mod fusion;
mod indexing;
mod individuality;
mod labelled;
mod live;
mod models;
mod persistence;
mod prints;
mod tiles;
mod twins;
mod verification;

use egui::{Panel, Ui, vec2};
use findings::FindingsView;
use live::Live;

use super::Shell;
use super::kit::widgets;

fn benches() -> Vec<(&'static str, Box<dyn Bench>)> {
    vec![
        ("Individuality", Box::<individuality::Individuality>::default()),
        ("Twins", Box::<twins::Twins>::default()),
        ("Persistence", Box::<persistence::Persistence>::default()),
        ("Flow models", Box::<models::Models>::default()),
        ("FingerCode", Box::<fingercode::Filterbank>::default()),
        ("Classes", Box::<classes::Classes>::default()),
        ("Indexing", Box::<indexing::Indexing>::default()),
        ("Fusion", Box::<fusion::Fusion>::default()),
        ("Minutia checks", Box::<verification::Verification>::default()),
        ("Altered prints", Box::<altered::Altered>::default()),
    ]
}

/// One page of the Lab.
trait Bench {
    /// The question that the page answers.
    fn question(&self) -> &'static str;

    /// Fills the scrolling panel on the left.
    fn controls(&mut self, ui: &mut Ui, shell: &mut Shell);

    /// Fills the rest.
    fn results(&mut self, ui: &mut Ui, shell: &mut Shell);
}

pub struct Lab {
    benches: Vec<(&'static str, Box<dyn Bench>)>,
    current: usize,
}

impl Default for Lab {
    fn default() -> Self {
        Self { benches: benches(), current: 0 }
    }
}

impl Lab {
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell) {
        widgets::toolbar(ui, "Lab pages", |ui| {
            for (index, (name, _)) in self.benches.iter().enumerate() {
                let width = 22.0 + 7.0 * name.len() as f32;
                if widgets::tab(ui, vec2(width, 38.0), name, index == self.current).clicked() {
                    self.current = index;
                }
            }
        });
        let (name, bench) = &mut self.benches[self.current];
        shell.hint("Lab results are for teaching and research. None enters a case or a report.");
        ui.push_id(*name, |ui| {
            widgets::side_panel(ui, Panel::left("Lab controls"), 290.0, |ui| {
                ui.label(widgets::strong(bench.question()));
                widgets::scrolling(ui, |ui| bench.controls(ui, shell));
            });
            widgets::centre(ui, 12, |ui| bench.results(ui, shell));
        });
    }
}
