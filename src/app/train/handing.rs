//! What goes to the trainees and comes back: the handout, their files, the debriefs.

use casework::{Command, EXTENSION, Help, report};
use egui::{Button, Ui};

use crate::app::Shell;
use crate::app::kit::{Ask, widgets};

const FOLDER: &str = "Choose a folder for the debriefs";

#[derive(Default)]
pub struct Handing {
    /// The case that `help` was chosen for.
    case: String,
    help: Help,
}

impl Handing {
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let last = shell.case.exercise_handouts().next_back().map(|handout| handout.help);
        if self.case != shell.case.id {
            (self.case, self.help) = (shell.case.id.clone(), last.flatten().unwrap_or(self.help));
        }
        widgets::section(ui, "Trainees");
        let offered = Help::ALL.into_iter().filter(|&help| help == shell.case.allowed(help));
        self.help = shell.case.allowed(self.help);
        widgets::choice(ui, "Software help", &mut self.help, offered.map(|help| (help, help)));
        let (is_set, help) = (shell.case.exercises().next().is_some(), self.help);
        let has_papers = shell.case.has_papers();
        ui.vertical_centered_justified(|ui| {
            // The next step of the day is the one that stands out.
            let mut step = |text: &str, is_open: bool, is_next: bool| match is_next {
                true => widgets::primary(ui, text, is_open).clicked(),
                false => ui.add_enabled(is_open, Button::new(text)).clicked(),
            };
            if step("Hand out…", is_set, last.is_none()) {
                let write = move |case: &casework::Case, path: &_| case.write_exercises(path, help);
                shell.hand_out(&format!("For trainees.{EXTENSION}"), write);
            }
            if step("Collect returned work…", last.is_some(), last.is_some() && !has_papers) {
                shell.collect_returned();
            }
            if step("Write the debriefs…", has_papers, has_papers) {
                shell.ask(FOLDER, Ask::Folder);
            }
            if step("Scores as CSV…", has_papers, false) {
                shell.export_from_case(None, "Scores.csv", |case| case.scores());
            }
        });
        widgets::caption(
            ui,
            "The handout holds no answers or names. Save this case: it is the only key to it.",
        );
        if let Some(folder) = shell.chooser.answer(FOLDER) {
            let case = shell.case.clone();
            let said = format!("Wrote a debrief for each trainee in {}", folder.display());
            let journal = shell.on_this_case(move |shell, written: Vec<Command>| {
                shell.messages.info(said);
                written.into_iter().for_each(|command| _ = shell.apply(command));
            });
            let write = move |progress: &_| report::write_debriefs(&case, &folder, progress);
            shell.spawn_long("Writing the debriefs", write, journal);
        }
    }
}
