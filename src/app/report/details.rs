//! The case's heading and the laboratory's rules.

use casework::{Command, Settings, Steps};
use egui::Ui;

use crate::app::Shell;
use crate::app::acev::text_field;
use crate::app::kit::widgets;

pub fn ui(ui: &mut Ui, shell: &mut Shell) {
    widgets::section(ui, "Case");
    field(ui, shell, "Case number", |settings| &mut settings.title);
    field(ui, shell, "Laboratory", |settings| &mut settings.laboratory);
    field(ui, shell, "Context given", |settings| &mut settings.context);
    widgets::section(ui, "You");
    widgets::row(ui, "Examiner", |ui| {
        ui.add(egui::TextEdit::singleline(&mut shell.case.examiner).desired_width(170.0))
    });
    widgets::caption(ui, "Every entry from now on carries this name.");
    if shell.case.purpose.is_handout() {
        return;
    }
    widgets::section(ui, "Laboratory rules");
    let mut settings = shell.case.settings.clone();
    let scales = [(Steps::Three, "Three steps"), (Steps::Five, "Five steps")];
    let rescaled = widgets::choice(ui, "Conclusions", &mut settings.steps, scales);
    if ui.checkbox(&mut settings.blind_lists, "Blind candidate lists").changed() || rescaled {
        shell.apply(Command::Settings(settings));
    }
    widgets::caption(ui, "Shuffled, with no rank, score or name until the opinion is signed.");
    widgets::section(ui, "ANSI/NIST files");
    field(ui, shell, "Our agency", |settings| &mut settings.agency);
    field(ui, shell, "Destination", |settings| &mut settings.destination);
}

fn field(ui: &mut Ui, shell: &mut Shell, caption: &str, line: fn(&mut Settings) -> &mut String) {
    let text = line(&mut shell.case.settings.clone()).clone();
    text_field(ui, shell, (caption, "case"), &text, move |case, text| {
        let mut settings = case.settings.clone();
        *line(&mut settings) = text;
        Some(Command::Settings(settings))
    });
}
