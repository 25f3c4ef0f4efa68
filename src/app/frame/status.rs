//! The status bar, and the case's name.

use egui::{Label, RichText, Ui};

use crate::app::Shell;
use crate::app::kit::{Icon, theme, widgets};
use crate::print::{Scale, ScaleSource};

pub fn bar(ui: &mut Ui, shell: &mut Shell) {
    let palette = theme::palette(ui);
    widgets::trailing(ui, |ui| {
        let mut fact = |text: String, doubtful: bool| {
            ui.label(RichText::new(text).size(12.0).color(if doubtful {
                palette.warning
            } else {
                palette.weak
            }));
            ui.add(egui::Separator::default().shrink(7.0));
        };
        match shell.mark.map(|mark| shell.scale(mark)) {
            Some(Some(scale)) => fact(describe_scale(scale), scale.source == ScaleSource::Estimate),
            Some(None) => fact("Scale unknown".into(), true),
            None => {}
        }
        if let Some(open) = shell.source.current() {
            fact(
                format!("{}: {} prints", open.name(), widgets::count(open.summary.prints)),
                open.summary.practice,
            );
        }
        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
            let text = shell.doing().map_or(shell.hint.clone(), |doing| format!("{doing}…"));
            if !text.is_empty() {
                widgets::icon(ui, Icon::Info, palette.accent);
                ui.add(Label::new(RichText::new(text).size(12.0)).truncate());
            }
        });
    });
}

pub fn describe_scale(scale: Scale) -> String {
    let source = match scale.source {
        ScaleSource::Calibration => "calibrated",
        ScaleSource::File => "from the file",
        ScaleSource::Given => "given with --ppi",
        ScaleSource::Estimate => "estimated from the ridges",
    };
    format!("{:.0} ppi, {source}", scale.ppi)
}

/// The case's name and whether it is saved, from the right.
pub fn case_name(ui: &mut Ui, shell: &Shell) {
    if shell.case.marks.is_empty() {
        return;
    }
    let state = match &shell.file {
        Some((_, revision)) if *revision == shell.case.revision() => "Saved",
        _ if shell.storage.failure.is_some() => "Not saved",
        _ if shell.storage.is_writing() => "Autosaving",
        _ => "Autosaved",
    };
    ui.label(RichText::new(state).small().weak());
    ui.add(Label::new(widgets::strong(super::menus::case_title(shell))).truncate());
}
