//! Choosing the mark to work on, and saying how it is shown.

use casework::MarkId;
use egui::{Key, Ui};

use crate::app::Shell;
use crate::app::kit::{Icon, keys, widgets};

/// A button that names the current mark and offers the others. Page Up and Page Down step through them.
pub fn mark_menu(ui: &mut Ui, shell: &mut Shell) {
    let marks: Vec<(MarkId, String)> =
        shell.case.latents_by_image().iter().map(|mark| (mark.id, mark.label.clone())).collect();
    let Some(place) = marks.iter().position(|(id, _)| Some(*id) == shell.mark) else { return };
    let mut chosen = None;
    let short: String = marks[place].1.chars().take(24).collect();
    widgets::menu(ui, &format!("Mark: {short}"), |ui| {
        egui::ScrollArea::vertical().max_height(400.0).show(ui, |ui| {
            widgets::follow_focus(ui, |ui| {
                for (index, (id, label)) in marks.iter().enumerate() {
                    if ui.selectable_label(index == place, label).clicked() {
                        chosen = Some(*id);
                    }
                }
            })
        });
        ui.separator();
        if ui.button("Another mark on this image").clicked() {
            chosen = shell.messages.report(shell.case.add_mark_beside(marks[place].0));
        }
        if ui.button("Open latents…").clicked() {
            super::menus::ask_for_latents(shell);
        }
    });
    for (key, step) in [(Key::PageDown, 1), (Key::PageUp, marks.len() - 1)] {
        if keys::pressed(ui, key) {
            chosen = Some(marks[(place + step) % marks.len()].0);
        }
    }
    if let Some(mark) = chosen {
        shell.turn_to(mark);
    }
}

/// Fills the space where a page needs a latent and the case has none.
pub fn no_latent(ui: &mut Ui, shell: &mut Shell) {
    if let Some(task) = shell.tasks.first() {
        return widgets::waiting(ui, &format!("{}…", task.doing));
    }
    let text = "Drop images, a folder, a transaction or a case on this window. The original is never changed.";
    widgets::empty_state(ui, Icon::Logo, "Open a latent to begin", text, |ui| {
        if widgets::primary(ui, "Open latents…", true).clicked() {
            super::menus::ask_for_latents(shell);
        }
        if ui.button("Open the practice case").clicked() {
            shell.open_practice();
        }
    });
}
