//! The Compare page: a mark beside one exemplar at a time, and the examiner's conclusion.

mod evaluation;
pub(super) mod exemplar;
mod features;
mod list;
mod panes;
mod toolbar;
mod tools;

use casework::{Command, Comparison, Edit, MarkId};
use egui::{Panel, Ui};

use super::acev::{Signer, onward};
use super::kit::{Icon, widgets};
use super::worklist::Worklist;
use super::{Page, Shell, frame};

#[derive(Default)]
pub struct Compare {
    /// The case and the two marks that the panes and tools are set up for.
    shown: Option<(String, MarkId, MarkId)>,
    panes: panes::Panes,
    tools: tools::Tools,
    evaluation: evaluation::Evaluation,
    signer: Signer,
    worklist: Worklist,
}

/// The two marks on screen, with a copy of their comparison to change.
struct Both {
    mark: MarkId,
    against: MarkId,
    comparison: Comparison,
}

impl Compare {
    /// Called on every frame, so that the worklist fills whichever page is open.
    pub fn tick(&mut self, shell: &mut Shell) {
        self.worklist.tick(shell);
        self.worklist.open_first_print(shell);
    }

    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell) {
        if self.worklist.shows_card(ui, shell) {
            return;
        }
        let Some(mark) = shell.mark else {
            return widgets::centre(ui, 16, |ui| frame::no_latent(ui, shell));
        };
        if shell.case.purpose.is_handout() && !shell.case.snapshots.contains_key(&mark) {
            let text = "The candidates appear once you have decided the mark's value and \
                        committed your own analysis.";
            return empty(ui, "Analyse the mark first", text, |ui| {
                if widgets::primary(ui, "Go to Analyse", true).clicked() {
                    shell.go(Page::Analyse);
                }
            });
        }
        if onward::is_pressed(ui) {
            onward::leave_comparison(shell, mark);
            return ui.request_discard("another mark or page comes up");
        }
        widgets::side_panel(ui, Panel::left("candidates"), 236.0, |ui| {
            let panning = shell.against.is_some() && self.panes.has_focus();
            list::ui(ui, shell, mark, panning, &mut self.worklist)
        });
        match shell.against.filter(|&against| against != mark && shell.mark == Some(mark)) {
            Some(against) => self.compare(ui, shell, mark, against),
            None if self.worklist.is_offered(shell) => self.worklist.ui(ui, shell),
            None if shell.case.viewed_of(mark).1 == 0 => {
                shell.hint("Search a gallery (Ctrl+F), or drop a suspect's or a householder's prints here.");
                let text = "Search a gallery for candidates, or add known prints to the case with Add prints, below on the left.";
                empty(ui, "Nothing to compare with yet", text, |ui| {
                    if widgets::primary(ui, "Search this mark", true).clicked() {
                        shell.search();
                    }
                });
            }
            None => {
                shell.hint("Down arrow: first candidate");
                let text = "Choose a print on the left, or press the down arrow. Your analysis is \
                            snapshotted before the first one appears.";
                empty(ui, "Choose a print", text, |_| ());
            }
        }
        self.signer.show(shell);
    }

    fn compare(&mut self, ui: &mut Ui, shell: &mut Shell, mark: MarkId, against: MarkId) {
        let Ok(first) = shell.case.mark(mark) else { return };
        let recorded = first.comparisons.get(&against).cloned().unwrap_or_default();
        let mut both = Both { mark, against, comparison: recorded.clone() };
        let shown = (shell.case.id.clone(), mark, against);
        let before = self.shown.replace(shown.clone());
        if before.as_ref() != Some(&shown) {
            let same_mark =
                before.is_some_and(|(case, earlier, _)| (case, earlier) == (shown.0, mark));
            self.panes.start(&shell.case, &both, same_mark);
            self.tools.start();
        }

        let pictures = self.panes.pictures(shell, &both, self.evaluation.adjusting.as_ref());
        let is_first_sight = shell.case.viewing(mark, against).is_none();
        // Recorded before its first pixel is drawn, and only if that is about to happen.
        let pictures = pictures.filter(|_| shell.apply(Command::View { mark, against }));
        if is_first_sight && pictures.is_some() {
            both.comparison.alignment = self.worklist.alignment(shell, mark, against);
        }
        widgets::side_panel(ui, Panel::right("evaluation"), 252.0, |ui| {
            let viewed = pictures.is_some();
            ui.add_enabled_ui(viewed, |ui| {
                self.evaluation.ui(ui, shell, &mut both, &mut self.signer)
            });
        });
        widgets::toolbar(ui, "comparison tools", |ui| {
            toolbar::ui(ui, shell, &mut both, &mut self.panes, &mut self.tools);
        });
        widgets::centre(ui, 0, |ui| match pictures {
            Some(pictures) => self.panes.ui(ui, shell, &mut both, &pictures, &mut self.tools),
            None => shell.await_picture(ui, against),
        });
        if let Some(print) = self.evaluation.to_check.take() {
            self.worklist.check(shell, print);
        }
        self.tools.describe_note(ui, &mut both.comparison);
        if both.comparison != recorded {
            shell.edit(mark, Edit::Compare { against, comparison: both.comparison });
        }
    }
}

fn empty(ui: &mut Ui, title: &str, text: &str, actions: impl FnOnce(&mut Ui)) {
    widgets::centre(ui, 16, |ui| widgets::empty_state(ui, Icon::Eye, title, text, actions));
}
