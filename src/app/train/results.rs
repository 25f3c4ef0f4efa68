//! The exercises with their answers, and each trainee's work over the trainer's.

use casework::{Case, Change, MarkId, Verdict, Work};
use egui::{Button, Panel, RichText, Ui};

use crate::app::Shell;
use crate::app::acev::{SecondLook, table};
use crate::app::kit::{Icon, theme, widgets};

#[derive(Default)]
pub struct Results {
    look: SecondLook,
    /// The exercise and the trainee whose work is shown.
    chosen: Option<(MarkId, String)>,
}

impl Results {
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell) {
        if shell.case.exercises().next().is_none() {
            let text = "Generate a set with look-alikes and mateless lists, or search a mark of \
                        your own and say which print is its mate.";
            return widgets::centre(ui, 16, |ui| {
                widgets::empty_state(ui, Icon::Chart, "No exercises yet", text, |_| ())
            });
        }
        let case = &shell.case;
        let chosen = self.chosen.as_ref().and_then(|(mark, name)| {
            case.attempts(*mark).into_iter().find(|work| work.examiner == *name)
        });
        let first =
            || case.exercises().find_map(|(mark, _)| case.attempts(mark.id).first().copied());
        let Some(work) = chosen.or_else(first).cloned() else {
            return widgets::centre(ui, 16, |ui| self.table(ui, case, None));
        };
        let height =
            (64.0 + 30.0 * case.exercises().count() as f32).min(ui.available_height() * 0.4);
        let frame = egui::Frame::new().fill(theme::palette(ui).panel).inner_margin(12);
        Panel::top("scores")
            .exact_size(height)
            .resizable(false)
            .frame(frame)
            .show(ui, |ui| self.table(ui, case, Some(&work)));
        widgets::toolbar(ui, "attempt", |ui| {
            summary(ui, &shell.case, &work);
            if widgets::trailing(ui, |ui| ui.button("Scores as CSV…").clicked()) {
                shell.export_from_case(None, "Scores.csv", |case| case.scores());
            }
        });
        widgets::centre(ui, 0, |ui| self.look.ui(ui, shell, &work, true));
    }

    fn table(&mut self, ui: &mut Ui, case: &Case, shown: Option<&Work>) {
        let attempts = case.exercises().flat_map(|(mark, _)| case.attempts(mark.id));
        let trainees: std::collections::BTreeSet<_> =
            attempts.map(|work| work.examiner.as_str()).collect();
        let columns = ["Exercise", "List", "Answer"].into_iter().chain(trainees.iter().copied());
        let rows = |ui: &mut Ui| {
            for (mark, exercise) in case.exercises() {
                ui.label(&mark.label);
                ui.weak(format!("{} prints", exercise.candidates.len()));
                let mate = exercise.mate.filter(|_| exercise.is_mated());
                ui.label(
                    mate.map_or("No mate in the list".into(), |mate| case.name(mark.id, mate)),
                );
                for trainee in &trainees {
                    match case.attempts(mark.id).into_iter().find(|work| work.examiner == *trainee)
                    {
                        Some(work) => self.cell(ui, case, work, shown == Some(work)),
                        None => _ = ui.weak("Not begun"),
                    }
                }
                ui.end_row();
            }
        };
        widgets::scrolling_both(ui, |ui| table(ui, "exercises", columns, rows));
    }

    fn cell(&mut self, ui: &mut Ui, case: &Case, work: &Work, shown: bool) {
        let (Some(grade), palette) = (case.grade(work), theme::palette(ui)) else { return };
        let colour = match grade.verdict {
            Verdict::Correct => palette.good,
            verdict if verdict.is_error() => palette.error,
            _ => palette.warning,
        };
        let late = if grade.late > 0 { ", changed late" } else { "" };
        let text = RichText::new(format!("{}{late}", grade.verdict)).color(colour);
        if ui.add(Button::selectable(shown, text)).clicked() {
            self.chosen = Some((work.mark, work.examiner.clone()));
        }
    }
}

fn summary(ui: &mut Ui, case: &Case, work: &Work) {
    let Some(grade) = case.grade(work) else { return };
    ui.label(widgets::strong(format!("{}, {}", work.examiner, case.marks[work.mark.0].label)));
    ui.weak(format!(
        "Minutiae: {} shared, {} missed, {} extra",
        grade.shared, grade.missed, grade.extra
    ));
    if !work.late.is_empty() {
        let late = format!("After seeing an exemplar: {}", Change::summary(&work.late));
        ui.colored_label(theme::palette(ui).warning, late);
    }
}
