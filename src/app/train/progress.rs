//! Each trainee's and the class's error rates, set after set.

use casework::{Case, EXTENSION, History, Tally};
use egui::Ui;
use engine::formats;

use crate::app::acev::table;
use crate::app::kit::{Ask, Icon, widgets};
use crate::app::{Shell, chart};

const EARLIER: &str = "Choose your cases of earlier sets";

#[derive(Default)]
pub struct Progress {
    /// `None` for the class.
    trainee: Option<String>,
}

impl Progress {
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, history: &History) {
        shell.chooser.answers(EARLIER).into_iter().flatten().for_each(|path| recall(shell, path));
        let names = history.trainees();
        self.trainee.take_if(|name| !names.contains(&name.as_str()));
        widgets::centre(ui, 12, |ui| {
            if names.is_empty() {
                let text = "Collect returned work, or add the class's earlier sets.";
                return widgets::empty_state(ui, Icon::Chart, "No results yet", text, |ui| {
                    earlier(ui, shell)
                });
            }
            widgets::scrolling(ui, |ui| {
                let columns = |first| [first].into_iter().chain(Tally::COLUMNS);
                table(ui, "trainees", columns("All sets"), |ui| {
                    for who in [None].into_iter().chain(names.iter().map(|&name| Some(name))) {
                        let name = who.unwrap_or("The class");
                        ui.selectable_value(&mut self.trainee, who.map(Into::into), name);
                        cells(ui, &history.total(who));
                    }
                });
                widgets::caption(ui, Tally::MEANING);
                ui.add_space(6.0);
                let who = self.trainee.as_deref();
                if history.sets() > 1 {
                    chart::show(ui, shell, &history.chart(who), 280.0);
                    table(ui, "sets", columns(who.unwrap_or("The class")), |ui| {
                        for (_, name, tally) in history.by_set(who) {
                            ui.label(name);
                            cells(ui, &tally);
                        }
                    });
                } else {
                    ui.weak("With a second set, the rates are drawn over time.");
                }
                earlier(ui, shell);
            });
        });
    }
}

fn cells(ui: &mut Ui, tally: &Tally) {
    tally.cells().into_iter().for_each(|cell| _ = ui.label(cell));
    ui.end_row();
}

fn earlier(ui: &mut Ui, shell: &mut Shell) {
    if ui
        .button("Add earlier sets…")
        .on_hover_text("Your own cases, with the work collected")
        .clicked()
    {
        shell.ask(EARLIER, Ask::Files(&[EXTENSION]));
    }
}

fn recall(shell: &mut Shell, path: std::path::PathBuf) {
    let name = formats::print_name(&path);
    let read = move || Case::open(&path, "");
    shell.spawn_on_case(&format!("Reading {name}"), read, move |shell, other| {
        match shell.case.recall(&other) {
            Ok(command) => _ = shell.apply(command),
            Err(error) => shell.messages.error(format!("{name}: {error}")),
        }
    });
}
