//! Making an exercise of one mark of the open case.

use casework::{Assignment, Command, MarkId};
use egui::{Button, Ui};

use crate::app::kit::widgets;
use crate::app::{Shell, frame};

#[derive(Default)]
pub struct OwnMark {
    /// The mark that `mate` was chosen for, and what the case then took for its mate.
    subject: Option<(String, MarkId, Option<MarkId>)>,
    mate: Option<MarkId>,
    mate_left_out: bool,
}

impl OwnMark {
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, length: usize) {
        frame::mark_menu(ui, shell);
        let Some(mark) = shell.mark else { return };
        let (case, known) = (&shell.case, shell.case.known_mate(mark));
        if self.subject.replace((case.id.clone(), mark, known)) != self.subject {
            self.mate = known;
        }
        let mut prints = case.exemplars_for(mark);
        prints.retain(|print| !case.marks[print.0].is_elimination());
        let prints = prints.into_iter().map(|print| (Some(print), case.name(mark, print)));
        let choices = [(None, "Not in the case".into())].into_iter().chain(prints);
        widgets::choice(ui, "Its mate", &mut self.mate, choices);
        let tick = egui::Checkbox::new(&mut self.mate_left_out, "Leave the mate out");
        ui.add_enabled(self.mate.is_some(), tick);
        widgets::caption(ui, "The non-mates are the top of the mark's latest search.");
        let exercise = case.exercise(mark, self.mate, !self.mate_left_out, length);
        let set = case.assignments.get(&mark).filter(|it| !it.candidates.is_empty()).cloned();
        ui.horizontal(|ui| {
            let button =
                ui.add_enabled(!exercise.candidates.is_empty(), Button::new("Set exercise"));
            if button.on_disabled_hover_text("Search the mark or add prints first").clicked() {
                let case = shell.case.clone();
                let measure = move || Ok(case.measured(mark, exercise));
                shell.spawn_on_case("Measuring the exercise", measure, move |shell, exercise| {
                    shell.apply(Command::Assign(mark, exercise));
                });
            }
            if let Some(set) = set
                && ui.button("Withdraw").clicked()
            {
                shell.apply(Command::Assign(mark, Assignment { candidates: Vec::new(), ..set }));
            }
        });
    }
}
