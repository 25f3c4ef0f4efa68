//! Setting exercises, handing them out and collecting them.

use std::ops::RangeInclusive;

use casework::{Assignment, Case, Command, Course, EXTENSION, Error, MarkId};
use egui::{Button, DragValue, Ui};
use engine::synth::Grade;

use crate::app::kit::{Job, apart, widgets};
use crate::app::{Page, Shell, frame};

#[derive(Default)]
pub struct Setting {
    course: Course,
    generating: Job<Result<Case, Error>>,
    /// The mark that `mate` was chosen for.
    mark: Option<(String, MarkId)>,
    mate: Option<MarkId>,
    mate_left_out: bool,
}

impl Setting {
    pub fn poll(&mut self, shell: &mut Shell) {
        match self.generating.poll() {
            None | Some(Err(Error::Cancelled(_))) => {}
            Some(Err(error)) => shell.messages.error(error),
            Some(Ok(case)) => {
                shell.replace_case(case, None);
                shell.go(Page::Train);
            }
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell) {
        widgets::section(ui, "Exercises");
        number(ui, "Prints in a list", &mut self.course.candidates, 2..=20);
        egui::CollapsingHeader::new("From generated prints")
            .default_open(true)
            .show_unindented(ui, |ui| self.generated(ui, shell));
        egui::CollapsingHeader::new("From this case's prints")
            .show_unindented(ui, |ui| self.own(ui, shell));
        widgets::section(ui, "Trainees");
        ui.vertical_centered_justified(|ui| {
            if widgets::primary(ui, "Hand out…", shell.case.exercises().next().is_some()).clicked()
            {
                shell.hand_out(&format!("For trainees.{EXTENSION}"), Case::write_exercises);
            }
            if ui
                .add_enabled(!shell.case.handouts.is_empty(), Button::new("Collect returned work…"))
                .clicked()
            {
                shell.collect_returned();
            }
        });
        widgets::caption(
            ui,
            "The file holds no answers, names or seed. Save this case: it is the only key to it.",
        );
    }

    fn generated(&mut self, ui: &mut Ui, shell: &Shell) {
        let course = &mut self.course;
        number(ui, "How many", &mut course.exercises, 1..=50);
        number(ui, "Without a mate", &mut course.mateless, 0..=course.exercises);
        let grades =
            Grade::ALL.iter().enumerate().map(|(index, grade)| (Some(index), grade.name()));
        widgets::choice(
            ui,
            "Quality",
            &mut course.grade,
            [(None, "mixed")].into_iter().chain(grades),
        );
        widgets::row(ui, "Seed", |ui| ui.add(DragValue::new(&mut course.seed)));
        if self.generating.is_running() {
            widgets::progress(ui, "Generating", self.generating.progress());
        } else if ui.button("Generate").on_hover_text("Opens them as a new case").clicked() {
            let (course, examiner) = (course.clone(), shell.preferences.examiner.clone());
            self.generating
                .start(ui, move |progress| apart(|| course.generate(&examiner, progress)));
        }
    }

    fn own(&mut self, ui: &mut Ui, shell: &mut Shell) {
        frame::mark_menu(ui, shell);
        let Some(mark) = shell.mark else { return };
        let (case, set) = (&shell.case, shell.case.assignments.get(&mark));
        if self.mark.replace((case.id.clone(), mark)) != self.mark {
            self.mate = set.and_then(|exercise| exercise.mate);
        }
        let prints = case
            .exemplars()
            .filter(|print| !print.is_elimination())
            .map(|print| (Some(print.id), print.title()));
        widgets::choice(
            ui,
            "Its mate",
            &mut self.mate,
            [(None, "Not in the case".into())].into_iter().chain(prints),
        );
        ui.add_enabled(
            self.mate.is_some(),
            egui::Checkbox::new(&mut self.mate_left_out, "Leave the mate out"),
        );
        widgets::caption(ui, "The non-mates are the top of the mark's latest search.");
        let exercise = case.exercise(mark, self.mate, !self.mate_left_out, self.course.candidates);
        let is_set = set.is_some_and(|exercise| !exercise.candidates.is_empty());
        ui.horizontal(|ui| {
            let button =
                ui.add_enabled(!exercise.candidates.is_empty(), Button::new("Set exercise"));
            if button.on_disabled_hover_text("Search the mark or add prints first").clicked() {
                shell.apply(Command::Assign(mark, exercise));
            }
            if is_set && ui.button("Withdraw").clicked() {
                shell.apply(Command::Assign(
                    mark,
                    Assignment { candidates: Vec::new(), mate: self.mate },
                ));
            }
        });
    }
}

fn number(ui: &mut Ui, name: &str, value: &mut usize, range: RangeInclusive<usize>) {
    widgets::row(ui, name, |ui| ui.add(DragValue::new(value).range(range).speed(0.1)));
}
