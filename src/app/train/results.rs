//! The exercises with their keys, and how each trainee did on them.

use casework::{Assignment, Command, Digest, Grade, History, Mark, MarkId, Paper, Verdict};
use egui::{Button, Panel, RichText, Ui};

use super::attempt::AttemptView;
use super::progress::Progress;
use crate::app::acev::table;
use crate::app::kit::{Icon, theme, widgets};
use crate::app::{Page, Shell};

#[derive(Default)]
pub struct Results {
    shows_progress: bool,
    /// The case and revision that were last graded, and what that gave.
    graded: (String, usize),
    papers: Vec<Paper>,
    history: History,
    /// The exercise and the paper whose attempt is shown.
    chosen: Option<(MarkId, Digest)>,
    attempt: AttemptView,
    progress: Progress,
}

impl Results {
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, remarks: &[String]) {
        if shell.case.exercises().next().is_none() {
            let text = "Generate a set, draw one from your laboratory's truth table, or make one \
                        of a mark that you have searched.";
            return widgets::centre(ui, 16, |ui| {
                widgets::empty_state(ui, Icon::Chart, "No exercises yet", text, |_| ())
            });
        }
        let state = (shell.case.id.clone(), shell.case.revision());
        if self.graded != state {
            (self.graded, self.papers, self.history) =
                (state, shell.case.papers(), shell.case.history());
        }
        widgets::toolbar(ui, "results", |ui| {
            for (shows_progress, name) in [(false, "Answers"), (true, "Error rates")] {
                let is_shown = self.shows_progress == shows_progress;
                if widgets::tab(ui, egui::vec2(96.0, 38.0), name, is_shown).clicked() {
                    self.shows_progress = shows_progress;
                }
            }
        });
        if self.shows_progress {
            return self.progress.ui(ui, shell, &self.history);
        }
        let Some((mark, paper)) = self.shown(shell) else {
            return widgets::centre(ui, 12, |ui| self.table(ui, shell, None, remarks));
        };
        let rows = shell.case.exercises().count() as f32;
        let height = (56.0 + 30.0 * rows).min(ui.available_height() * 0.33);
        let frame = egui::Frame::new().fill(theme::palette(ui).panel).inner_margin(12);
        let panel = Panel::top("scores").exact_size(height).resizable(false).frame(frame);
        panel.show(ui, |ui| self.table(ui, shell, Some((mark, &paper.id)), &[]));
        self.attempt.ui(ui, shell, &paper, mark);
    }

    /// The attempt that was chosen, or else the first error, or else the first of all.
    fn shown(&self, shell: &Shell) -> Option<(MarkId, Paper)> {
        let marks = shell.case.exercises().map(|(mark, _)| mark.id);
        let all = marks.flat_map(|mark| self.papers.iter().map(move |paper| (mark, paper)));
        let all = all.filter_map(|(mark, paper)| Some((mark, paper, paper.attempts.get(&mark)?)));
        let chosen = self.chosen.as_ref().map(|(mark, paper)| (*mark, paper));
        let first = all.min_by_key(|(mark, paper, attempt)| {
            (chosen != Some((*mark, &paper.id)), !attempt.grade.verdict.is_error())
        });
        first.map(|(mark, paper, _)| (mark, paper.clone()))
    }

    fn table(
        &mut self,
        ui: &mut Ui,
        shell: &mut Shell,
        shown: Option<(MarkId, &Digest)>,
        remarks: &[String],
    ) {
        let case = shell.case.clone();
        let titles: Vec<_> = self.papers.iter().map(|paper| case.paper_title(paper)).collect();
        let columns = ["Exercise", "Difficulty", "Expected value", "The mate"];
        let columns = columns.into_iter().chain(titles.iter().map(String::as_str));
        let rows = |ui: &mut Ui| {
            for (mark, exercise) in case.exercises() {
                key(ui, shell, mark, exercise);
                for paper in &self.papers {
                    match paper.attempts.get(&mark.id) {
                        None => _ = ui.weak("Not begun"),
                        Some(attempt) => {
                            if cell(ui, &attempt.grade, shown == Some((mark.id, &paper.id))) {
                                self.chosen = Some((mark.id, paper.id.clone()));
                            }
                        }
                    }
                }
                ui.end_row();
            }
        };
        let doubts = case.exercises().filter(|_| shown.is_none()).flat_map(|(mark, _)| {
            let name = case.class_name(mark.id);
            case.doubts(mark.id).into_iter().map(move |doubt| format!("{name}: {doubt}"))
        });
        let notices: Vec<_> = doubts.chain(remarks.iter().cloned()).collect();
        let width = ui.available_width();
        widgets::scrolling_both(ui, |ui| {
            if !notices.is_empty() {
                ui.allocate_ui(egui::vec2(width - 16.0, 0.0), |ui| {
                    widgets::notice(ui, theme::palette(ui).warning, notices.join("\n"));
                });
            }
            table(ui, "exercises", columns, rows);
        });
    }
}

/// An exercise's own four cells, under the labels that the class has.
fn key(ui: &mut Ui, shell: &mut Shell, mark: &Mark, exercise: &Assignment) {
    let case = shell.case.clone();
    let name = case.class_name(mark.id);
    let title = if name == mark.label { name.clone() } else { format!("{name}: {}", mark.label) };
    let file = case.original(mark.image).map_or("", |original| &original.file_name);
    if ui.link(title).on_hover_text(format!("Open the mark, from {file}")).clicked() {
        shell.turn_to(mark.id);
        shell.go(Page::Analyse);
    }
    match exercise.difficulty {
        Some(measured) => {
            ui.label(measured.level().to_string()).on_hover_text(measured.to_string())
        }
        None => ui.weak("Not measured"),
    };
    let (mut value, field) = (exercise.value, format!("Expected value of {name}"));
    let choice = widgets::bare_choice(ui, &field, &mut value, super::expected_values());
    if choice.accessible_name(field).changed() {
        shell.apply(Command::Assign(mark.id, Assignment { value, ..exercise.clone() }));
    }
    let mate = exercise.mate.and_then(|mate| case.class_label(mark.id, mate));
    let (mate, doubts) = (mate.unwrap_or("Not in the list".into()), case.doubts(mark.id));
    let mate = match doubts.is_empty() {
        true => RichText::new(mate),
        false => RichText::new(format!("{mate}: check")).color(theme::palette(ui).warning),
    };
    ui.label(mate).on_hover_ui(|ui| {
        doubts.into_iter().for_each(|doubt| _ = ui.label(doubt));
        // Generated prints are nobody's, so their names can sway no examination.
        let is_named = case.is_practice() || !case.withholds_names(mark.id);
        for print in case.candidates(mark.id).into_iter().filter(|_| is_named) {
            let label = case.class_label(mark.id, print.id);
            label.map(|label| ui.label(format!("{label} is {}", case.marks[print.id.0].title())));
        }
    });
}

/// True when it is clicked.
fn cell(ui: &mut Ui, grade: &Grade, is_shown: bool) -> bool {
    let palette = theme::palette(ui);
    let colour = match grade.verdict {
        Verdict::Correct => palette.good,
        verdict if verdict.is_error() => palette.error,
        _ => palette.warning,
    };
    ui.add(Button::selectable(is_shown, RichText::new(grade.to_string()).color(colour))).clicked()
}
