//! The status bar, and the case's name.

use egui::{Label, RichText, Ui};
use engine::print::{Scale, ScaleSource};

use crate::app::kit::{self, Icon, theme, widgets};
use crate::app::{Page, Shell};

/// Work that ends sooner than this, in seconds, is not announced.
const PATIENCE: f64 = 0.1;

#[derive(Default)]
pub struct Status {
    /// When the window last went from no job to some.
    busy_since: Option<f64>,
    examiner: super::examiner::Examiner,
}

impl Status {
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let palette = theme::palette(ui);
        self.examiner.show(shell);
        widgets::trailing(ui, |ui| {
            self.examiner.button(ui, shell);
            ui.add(egui::Separator::default().shrink(7.0));
            let mut fact = |text: String, doubtful: bool| {
                ui.label(RichText::new(text).size(12.0).color(if doubtful {
                    palette.warning
                } else {
                    palette.weak
                }));
                ui.add(egui::Separator::default().shrink(7.0));
            };
            match shell.mark.map(|mark| shell.scale(mark)) {
                Some(Some(scale)) => {
                    fact(describe_scale(scale), scale.source == ScaleSource::Estimate)
                }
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
                let is_waiting = self.is_waiting(ui);
                let has_task = is_waiting && shell.tasks.first().is_some();
                if let Some(text) = shell.messages.notice().filter(|_| !has_task) {
                    notice(ui, text);
                } else if is_waiting {
                    activity(ui, shell);
                } else if !shell.hint.is_empty() {
                    widgets::icon(ui, Icon::Info, palette.accent);
                    line(ui, &shell.hint);
                }
            });
        });
    }

    fn is_waiting(&mut self, ui: &Ui) -> bool {
        let now = ui.input(|input| input.time);
        self.busy_since = (kit::jobs_running(ui) > 0).then(|| self.busy_since.unwrap_or(now));
        let Some(left) = self.busy_since.map(|since| since + PATIENCE - now) else { return false };
        if left > 0.0 {
            ui.request_repaint_after_secs(left as f32);
        }
        left <= 0.0
    }
}

fn line(ui: &mut Ui, text: &str) {
    ui.add(Label::new(RichText::new(text).size(12.0)).truncate());
}

fn notice(ui: &mut Ui, text: &str) {
    let palette = theme::palette(ui);
    let frame = egui::Frame::new().fill(palette.accent).corner_radius(4);
    frame.inner_margin(egui::Margin::symmetric(8, 0)).show(ui, |ui| {
        let text = RichText::new(text).size(12.0).color(palette.on_accent);
        let label = ui.add(Label::new(text).truncate());
        ui.accesskit_node_builder(label.id, |node| node.set_live(egui::accesskit::Live::Polite));
    });
}

/// Any job at all shows here, so that none can run unannounced.
fn activity(ui: &mut Ui, shell: &Shell) {
    widgets::spinner(ui);
    let Some(task) = shell.tasks.first() else {
        let analysing = shell.page == Page::Analyse && shell.workbench.is_busy();
        return line(ui, if analysing { "Analysing…" } else { &shell.hint });
    };
    line(ui, &format!("{}…", task.doing));
    if let Some(progress) = task.progress() {
        widgets::steps(ui, progress);
        if ui.small_button("Cancel").accessible_name(format!("Cancel: {}", task.doing)).clicked() {
            progress.cancel();
        }
    }
}

pub fn describe_scale(scale: Scale) -> String {
    let source = match scale.source {
        ScaleSource::Calibration => "calibrated",
        ScaleSource::File => "from the file",
        ScaleSource::Given => "given with --ppi",
        ScaleSource::Estimate => "estimated from the ridges",
        ScaleSource::Geometry => "set by a step of geometry",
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
        _ if shell.storage.is_untouched(&shell.case) => "Unchanged",
        _ if shell.storage.is_writing() => "Autosaving",
        _ => "Autosaved",
    };
    ui.label(RichText::new(state).small().weak());
    ui.add(Label::new(widgets::strong(super::menus::case_title(shell))).truncate());
}
