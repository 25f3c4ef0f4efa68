//! The row above the latent: which mark, what is selected, the view, and the search.

use casework::{Command, Mark};
use egui::{Key, Modifiers, Ui};
use engine::print::MinutiaKind;

use super::Analyse;
use super::editor::Outcome;
use super::handle::Handle;
use super::tool::Tool;
use crate::app::darkroom::Look;
use crate::app::kit::{Icon, View, keys, widgets};
use crate::app::{Shell, acev, frame};

impl Analyse {
    pub(super) fn toolbar(&mut self, ui: &mut Ui, shell: &mut Shell, mark: &Mark, look: &mut Look) {
        widgets::toolbar(ui, "analyse", |ui| {
            frame::mark_menu(ui, shell);
            ui.spacing_mut().item_spacing.x = 2.0;
            let steps = [
                (Icon::Undo, "Undo", "Ctrl+Z", Command::Undo, shell.case.undoable().is_some()),
                (Icon::Redo, "Redo", "Ctrl+Y", Command::Redo, shell.case.redoable().is_some()),
            ];
            for (icon, name, key, command, possible) in steps {
                if ui
                    .add_enabled_ui(possible, |ui| {
                        widgets::icon_button(ui, icon, name, key).clicked()
                    })
                    .inner
                {
                    frame::step_history(shell, command);
                }
            }
            ui.spacing_mut().item_spacing.x = 6.0;
            ui.add_space(6.0);
            if self.editor.tool == Tool::Brush {
                self.acev.brush_options(ui);
            } else if let Some(outcome) = self.selection(ui, mark) {
                self.carry_out(outcome, shell, mark);
            }
            widgets::trailing(ui, |ui| {
                search(ui, shell);
                let tip = "Let the software outline the print and place its cores and deltas, for you to correct  (A)";
                let propose = ui.add_enabled(
                    !shell.case.withholds_help(mark.id),
                    egui::Button::new("Propose markup"),
                );
                self.wants_proposal |=
                    propose.on_hover_text(tip).clicked() || keys::pressed(ui, Key::A);
                ui.add_space(8.0);
                ui.spacing_mut().item_spacing.x = 2.0;
                let eye = widgets::icon_toggle(
                    ui,
                    Icon::Eye,
                    "Original only",
                    "hold O",
                    self.original_only,
                );
                self.original_only ^= eye.clicked();
                look.buttons(ui);
                ui.add_space(8.0);
                self.zoom_buttons(ui, shell, mark);
            });
        });
    }

    fn zoom_buttons(&mut self, ui: &mut Ui, shell: &mut Shell, mark: &Mark) {
        if widgets::icon_button(ui, Icon::Fit, "Fit the region, then the image", "Z").clicked()
            || keys::pressed(ui, Key::Z)
        {
            let region = Some(acev::extent(&shell.case, mark))
                .filter(|&region| self.viewer.framed() != Some(region));
            if let Some(bounds) = region.or(shell.picture(mark.id).map(|picture| picture.bounds()))
            {
                self.viewer.fit(bounds);
            }
        }
        let true_size = ui.pixels_per_point().recip();
        let percent = format!("{:.0}%", self.viewer.view.zoom / true_size * 100.0);
        let button =
            egui::Button::new(percent).frame_when_inactive(false).min_size(egui::vec2(56.0, 0.0));
        let button = ui
            .add(button)
            .accessible_name("Actual pixels")
            .on_hover_text("Actual pixels  (Shift+Z)");
        if button.clicked() || keys::chord(ui, Modifiers::SHIFT, Key::Z) {
            self.viewer.set_view(View { zoom: true_size, ..self.viewer.view });
        }
    }

    /// What can be done to the selected feature.
    fn selection(&mut self, ui: &mut Ui, mark: &Mark) -> Option<Outcome> {
        let selected = self.editor.selected.filter(|_| self.editor.draft().is_none())?;
        let mut markup = mark.markup().clone();
        let mut outcome = None;
        if let Some(minutia) =
            self.editor.selected_minutia().and_then(|index| markup.minutiae.get_mut(index))
        {
            let before = *minutia;
            let (kind, next) = match minutia.kind {
                MinutiaKind::Unknown => ("Unknown type", MinutiaKind::Ending),
                MinutiaKind::Ending => ("Ending", MinutiaKind::Bifurcation),
                MinutiaKind::Bifurcation => ("Bifurcation", MinutiaKind::Unknown),
            };
            if ui.button(kind).on_hover_text("Change its type  (T)").clicked()
                || keys::pressed(ui, Key::T)
            {
                minutia.kind = next;
            }
            let reverse = ui
                .button("Reverse")
                .on_hover_text("Turn it around  (U). Comma and full stop turn it a little")
                .clicked();
            for (key, degrees) in [(Key::U, 180.0_f32), (Key::Comma, 5.0), (Key::Period, -5.0)] {
                if keys::pressed(ui, key) || reverse && key == Key::U {
                    minutia.direction = minutia.direction.turned(degrees.to_radians());
                }
            }
            outcome = (*minutia != before).then_some(Outcome::Marked(markup));
        } else if matches!(selected, Handle::Found(_)) && ui.button("Accept").clicked() {
            self.editor.selected = Some(selected.adopt(&mut markup));
            outcome = Some(Outcome::Accepted(markup));
        }
        let deleted =
            widgets::icon_button(ui, Icon::Trash, "Delete the selection", "Delete").clicked();
        if deleted { Some(self.editor.delete(selected, mark.markup())) } else { outcome }
    }
}

/// A handout brings its own candidates, and cannot be searched.
fn search(ui: &mut Ui, shell: &mut Shell) {
    if !shell.case.purpose.is_handout() {
        let search = widgets::leading(ui, "Search", !acev::onward::brings_prints(shell));
        if search.accessible_name("Search this mark").on_hover_text("Ctrl+F").clicked() {
            shell.search();
        }
    }
}
