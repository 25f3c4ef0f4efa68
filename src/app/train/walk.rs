//! ACE-V step by step. A step counts as done when the case shows that it is.

use casework::{Mark, Purpose, Record};
use egui::{Label, RichText, Ui};

use crate::app::kit::{Icon, theme, widgets};
use crate::app::{Page, Shell};

struct Lesson {
    phase: &'static str,
    text: &'static str,
    page: Page,
    is_done: fn(&Record, &Mark) -> bool,
}

const LESSONS: [Lesson; 8] = [
    Lesson {
        phase: "Analysis",
        text: "Study the mark alone. Outline the ridges you can use, and place the core and any delta.",
        page: Page::Analyse,
        is_done: |_, mark| !mark.markup().roi.is_empty(),
    },
    Lesson {
        phase: "Analysis",
        text: "Mark at least three minutiae (M). Say how sure you are of each: G high, Y medium, R low.",
        page: Page::Analyse,
        is_done: |_, mark| mark.markup().minutiae.len() >= 3,
    },
    Lesson {
        phase: "Analysis",
        text: "Decide what the mark is good for before you see any exemplar: 1 of value, 2 exclusion only, 3 no value.",
        page: Page::Analyse,
        is_done: |_, mark| mark.findings.value.is_some(),
    },
    Lesson {
        phase: "Search",
        text: "Search. Your analysis is snapshotted now, and later changes turn orange. Rank 1 is not an answer.",
        page: Page::Search,
        is_done: |case, mark| case.searches_of(mark.id).next().is_some(),
    },
    Lesson {
        phase: "Comparison",
        text: "Step through the list with the arrows, ridge flow first. Where it agrees, pair features (P) and count ridges (C).",
        page: Page::Compare,
        is_done: |_, mark| mark.comparisons.values().any(|comparison| comparison.pairs.len() >= 3),
    },
    Lesson {
        phase: "Evaluation",
        text: "Give your own conclusion on each print you viewed. It is an opinion, and inconclusive is a proper one.",
        page: Page::Compare,
        is_done: |_, mark| {
            mark.comparisons.values().any(|comparison| comparison.conclusion.is_some())
        },
    },
    Lesson {
        phase: "Evaluation",
        text: "Sign the opinion and read the report. It says unverified until a second examiner agrees.",
        page: Page::Report,
        is_done: |case, mark| case.standing_opinion(mark.id).is_some(),
    },
    Lesson {
        phase: "Verification",
        text: "Write a blind package for a colleague, who repeats the work without yours. Then merge the returned file.",
        page: Page::Review,
        is_done: |case, _| !case.handouts.is_empty(),
    },
];

/// The lesson being shown.
#[derive(Default)]
pub struct Walk(Option<usize>);

impl Walk {
    pub fn start(&mut self, shell: &mut Shell) {
        shell.open_practice();
        self.0 = Some(0);
    }

    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let Some(index) = self.0.filter(|_| shell.case.purpose == Purpose::Practice) else {
            return;
        };
        let (lesson, palette) = (&LESSONS[index], theme::palette(ui));
        let mark = shell.mark.and_then(|id| shell.case.mark(id).ok());
        let done = mark.is_some_and(|mark| (lesson.is_done)(&shell.case, mark));
        super::strip(ui, "walk", 68.0, |ui| {
            let heading = format!("{} of {}\n{}", index + 1, LESSONS.len(), lesson.phase);
            ui.add_sized(
                [130.0, 56.0],
                Label::new(RichText::new(heading).font(theme::semibold(19.0))),
            );
            widgets::trailing(ui, |ui| {
                if widgets::icon_button(ui, Icon::Close, "End the walk", "").clicked() {
                    self.0 = None;
                }
                let last = index + 1 == LESSONS.len();
                let name = if last { "Finish" } else { "Next step" };
                if if done { widgets::primary(ui, name, true) } else { ui.button(name) }.clicked() {
                    self.0 = (!last).then_some(index + 1);
                }
                if ui.add_enabled(index > 0, egui::Button::new("Back")).clicked() {
                    self.0 = Some(index - 1);
                }
                if done {
                    ui.label(RichText::new("Done").font(theme::semibold(17.0)).color(palette.good));
                }
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                    ui.add(Label::new(RichText::new(lesson.text).size(21.0)).wrap());
                });
            });
        });
        if let Some(next) = self.0.filter(|&next| next != index) {
            shell.go(LESSONS[next].page);
        }
    }
}
