//! The case's heading and the laboratory's rules.

use casework::{Command, Settings};
use egui::Ui;

use crate::app::acev::{text_area, text_field};
use crate::app::kit::widgets;
use crate::app::{Shell, frame};

pub fn ui(ui: &mut Ui, shell: &mut Shell) {
    widgets::section(ui, "Case");
    field(ui, shell, "Case number", |settings| &mut settings.title);
    field(ui, shell, "Requested by", |settings| &mut settings.requested_by);
    let request = shell.case.settings.request.clone();
    text_area(ui, shell, ("What was requested", "case"), &request, |case, request| {
        Some(Command::Settings(Settings { request, ..case.settings.clone() }))
    });
    field(ui, shell, "Context given", |settings| &mut settings.context);
    if shell.case.profile.as_ref().is_none_or(|profile| profile.laboratory.trim().is_empty()) {
        field(ui, shell, "Laboratory", |settings| &mut settings.laboratory);
    }
    if shell.case.purpose.is_handout() {
        return;
    }
    widgets::section(ui, "Rules");
    let mut settings = shell.case.settings.clone();
    if frame::rules(ui, &mut settings.steps, &mut settings.blind_lists, &mut settings.withhold_help)
    {
        shell.apply(Command::Settings(settings));
    }
    widgets::section(ui, "ANSI/NIST files");
    field(ui, shell, "Our agency", |settings| &mut settings.agency);
    field(ui, shell, "Destination", |settings| &mut settings.destination);
    widgets::caption(ui, "Left empty, these are the laboratory profile's.");
}

fn field(ui: &mut Ui, shell: &mut Shell, caption: &str, line: fn(&mut Settings) -> &mut String) {
    let text = line(&mut shell.case.settings.clone()).clone();
    text_field(ui, shell, (caption, "case"), &text, move |case, text| {
        let mut settings = case.settings.clone();
        *line(&mut settings) = text;
        Some(Command::Settings(settings))
    });
}
