//! The band that leads through the guided walk.

use std::sync::{Arc, OnceLock};

use casework::walk::{self, LESSONS, Phase};
use egui::{Button, Label, RichText, Ui};

use crate::app::kit::{Icon, theme, widgets};
use crate::app::{Page, Shell};

#[derive(Default)]
pub struct Walk {
    lesson: Option<usize>,
    /// The id of the walk's own case, once that is made. No other case shows the band.
    case: Arc<OnceLock<String>>,
}

fn name_and_page(phase: Phase) -> (&'static str, Page) {
    match phase {
        Phase::Analysis => ("Analysis", Page::Analyse),
        Phase::Search => ("Search", Page::Search),
        Phase::Comparison => ("Comparison", Page::Compare),
        Phase::Evaluation => ("Evaluation", Page::Compare),
        Phase::Signing => ("Evaluation", Page::Report),
        Phase::Verification => ("Verification", Page::Review),
    }
}

impl Walk {
    pub fn start(&mut self, shell: &mut Shell) {
        *self = Self { lesson: Some(0), case: Arc::default() };
        let (examiner, id) = (shell.preferences.examiner.clone(), self.case.clone());
        shell.spawn(
            "Making the practice mark",
            move || walk::case(&examiner),
            move |shell, case| {
                _ = id.set(case.id.clone());
                shell.replace_case(case, None);
            },
        );
    }

    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let Some(index) = self.lesson.filter(|_| self.case.get() == Some(&shell.case.id)) else {
            return;
        };
        let (lesson, palette) = (&LESSONS[index], theme::palette(ui));
        let mark = shell.mark.and_then(|id| shell.case.mark(id).ok());
        let done = mark.is_some_and(|mark| (lesson.is_done)(&shell.case, mark));
        let may_leave = mark.is_some_and(|mark| walk::may_leave(index, mark));
        super::strip(ui, "walk", 68.0, |ui| {
            let (phase, _) = name_and_page(lesson.phase);
            let heading = format!("{} of {}\n{phase}", index + 1, LESSONS.len());
            ui.add_sized(
                [130.0, 56.0],
                Label::new(RichText::new(heading).font(theme::semibold(19.0))),
            );
            widgets::trailing(ui, |ui| {
                if widgets::icon_button(ui, Icon::Close, "End the walk", "").clicked() {
                    self.lesson = None;
                }
                let last = index + 1 == LESSONS.len();
                let name = if last { "Finish" } else { "Next step" };
                let next = match done {
                    true => widgets::primary(ui, name, true),
                    false => ui.add_enabled(may_leave, Button::new(name)),
                };
                if next
                    .on_disabled_hover_text("The value is decided before any print is seen")
                    .clicked()
                {
                    self.lesson = (!last).then_some(index + 1);
                }
                if ui.add_enabled(index > 0, Button::new("Back")).clicked() {
                    self.lesson = Some(index - 1);
                }
                if done {
                    ui.label(RichText::new("Done").font(theme::semibold(17.0)).color(palette.good));
                }
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                    ui.add(Label::new(RichText::new(lesson.text).size(21.0)).wrap());
                });
            });
        });
        if let Some(next) = self.lesson.filter(|&next| next != index) {
            shell.go(name_and_page(LESSONS[next].phase).1);
        }
    }
}
