//! The Train page: the guided walk, the demonstration, and exercises with their results.

mod attempt;
mod demonstration;
mod handing;
mod own_mark;
mod progress;
mod results;
mod setting;
mod walk;

use egui::{Panel, Ui};

use super::Shell;
use super::acev::Queue;
use super::kit::widgets;

#[derive(Default)]
pub struct Train {
    queue: Queue,
    walk: walk::Walk,
    demonstration: demonstration::Demonstration,
    setting: setting::Setting,
    handing: handing::Handing,
    results: results::Results,
}

impl Train {
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell) {
        if shell.case.purpose.is_handout() {
            return self.queue.ui(ui, shell);
        }
        widgets::side_panel(ui, Panel::left("training"), 280.0, |ui| {
            widgets::scrolling(ui, |ui| {
                widgets::section(ui, "In front of a class");
                ui.vertical_centered_justified(|ui| {
                    if ui
                        .button("Start the guided walk")
                        .on_hover_text("ACE-V step by step, on the practice case")
                        .clicked()
                    {
                        self.demonstration = Default::default();
                        self.walk.start(shell);
                    }
                    if ui
                        .button("Demonstrate")
                        .on_hover_text("The known mate's rank follows your markup")
                        .clicked()
                    {
                        self.walk = Default::default();
                        self.demonstration.start(shell);
                    }
                });
                self.setting.ui(ui, shell);
                self.handing.ui(ui, shell);
            });
        });
        shell.hint(
            "Set exercises, hand them out, collect the files, then comment and write the debriefs.",
        );
        self.results.ui(ui, shell, self.setting.remarks(shell));
    }

    /// Called on every page, before it.
    pub fn guide(&mut self, ui: &mut Ui, shell: &mut Shell) {
        self.setting.poll(shell);
        self.walk.ui(ui, shell);
        self.demonstration.ui(ui, shell);
    }
}

/// A band across the window, in type that reads at the back of a room.
fn strip(ui: &mut Ui, name: &str, height: f32, add: impl FnOnce(&mut Ui)) {
    let frame = egui::Frame::new()
        .fill(super::kit::theme::palette(ui).selected)
        .inner_margin(egui::Margin::symmetric(16, 6));
    Panel::top(name)
        .resizable(false)
        .exact_size(height)
        .frame(frame)
        .show(ui, |ui| ui.horizontal_centered(add));
}

/// The choices of an expected value decision.
fn expected_values() -> impl Iterator<Item = (Option<casework::Value>, String)> {
    let values = casework::Value::ALL.into_iter().map(|value| (Some(value), value.to_string()));
    [(None, "Not graded".into())].into_iter().chain(values)
}
